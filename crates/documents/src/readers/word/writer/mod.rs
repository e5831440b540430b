//! Walks the body of a Word file, a note or a header, and writes what Word would show.

mod formula;

use std::collections::HashMap;

use roxmltree::Node;

use super::fields::Fields;
use super::forms;
use super::numbering::Numbering;
use super::styles::{Look, Style, Styles};
use super::values::{number, value};
use crate::extracted::{Doubt, Prose};
use crate::readers::blocks::{Blocks, Gap};
use crate::readers::field_codes::shown_by;
use crate::readers::package::{attribute, child, name};
use crate::readers::symbols::as_drawn;

/// A footnote or an endnote that the text refers to.
pub struct NoteId {
    /// The name of its element.
    pub kind: &'static str,
    pub id: String,
}

/// What all the parts of one file share.
pub struct Context<'s> {
    pub styles: Styles<'s>,
    pub numbering: Numbering,
    pub chunks: HashMap<String, Prose>,
    pub notes: Vec<NoteId>,
    pub doubts: Vec<Doubt>,
}

pub struct Writer<'c, 's, 'a, 'i> {
    context: &'c mut Context<'s>,
    blocks: Blocks,
    paragraph: Style<'s>,
    /// These follow the paragraph that anchors them.
    boxes: Vec<Node<'a, 'i>>,
    fields: Fields,
    column: usize,
    /// The last paragraph's mark was deleted.
    is_continuing: bool,
    is_in_prompt: bool,
}

fn is_mark_deleted(paragraph: Node) -> bool {
    ["del", "moveFrom"].iter().any(|change| child(paragraph, &["pPr", "rPr", change]).is_some())
}

fn symbol(node: Node) -> Option<String> {
    let code = char::from_u32(u32::from_str_radix(attribute(node, "char")?, 16).ok()?)?;
    let drawn = as_drawn(attribute(node, "font").unwrap_or_default(), &code.to_string());
    Some(drawn.replace(|sign| ('\u{e000}'..='\u{f8ff}').contains(&sign), "\u{fffd}"))
}

/// What an element holds as text, whatever its font and its style.
fn characters_of(node: Node) -> String {
    let characters = match name(node) {
        "t" => node.text().map(str::to_owned),
        "noBreakHyphen" => Some("-".to_owned()),
        "sym" if attribute(node, "font") == Some("Symbol") => symbol(node),
        _ => None,
    };
    characters.filter(|_| node.parent().is_none_or(|run| !Look::of(run).is_hidden())).unwrap_or_default()
}

impl<'c, 's, 'a, 'i> Writer<'c, 's, 'a, 'i> {
    pub fn blocks_of(root: Node<'a, 'i>, context: &'c mut Context<'s>) -> Blocks {
        let mut writer = Self {
            context,
            blocks: Blocks::default(),
            paragraph: Style::default(),
            boxes: Vec::new(),
            fields: Fields::default(),
            column: 0,
            is_continuing: false,
            is_in_prompt: false,
        };
        writer.children(root, Look::default());
        writer.blocks
    }

    fn children(&mut self, node: Node<'a, 'i>, look: Look) {
        for child in node.children().filter(Node::is_element) {
            self.element(child, look);
        }
    }

    fn element(&mut self, node: Node<'a, 'i>, look: Look) {
        let text = || node.text().unwrap_or_default();
        self.blocks.bare.add(&characters_of(node));
        match name(node) {
            "del" | "moveFrom" | "pPr" | "rPr" | "sdtPr" | "rt" => {}
            "tr" if child(node, &["trPr", "del"]).is_some() => {}
            "tc" if child(node, &["tcPr", "cellDel"]).is_some() => {}
            "p" => self.paragraph(node),
            "r" => self.children(node, self.context.styles.of_run(node, self.paragraph)),
            "fldChar" => self.field_mark(node, look),
            "instrText" => self.fields.instruct(&look.drawn(text())),
            _ if look.is_hidden() => {}
            "t" => self.write(&look.drawn(text()), look),
            "sym" => self.write(&symbol(node).unwrap_or_default(), look),
            "noBreakHyphen" => self.write("-", look),
            "tab" | "ptab" => self.blocks.tab(),
            "br" | "cr" => self.blocks.gap(Gap::Line),
            "footnoteReference" => self.refer("footnote", node),
            "endnoteReference" => self.refer("endnote", node),
            "txbxContent" | "relIds" => self.boxes.push(node),
            "altChunk" => self.chunk(attribute(node, "id")),
            "OLEObject" | "objectEmbed" | "control" | "subDoc" => self.doubt(Doubt::EmbeddedPart),
            "chart" => self.doubt(Doubt::LeftOut("a chart".into())),
            "tr" => self.row(node),
            "tc" => self.cell(node),
            "sdt" => self.control(node),
            "fldSimple" => self.children_or(node, attribute(node, "instr").and_then(shown_by)),
            "AlternateContent" => self.first_alternative(node, look),
            "f" | "rad" | "sup" | "sub" | "lim" | "d" | "nary" | "e" => self.formula(node),
            _ => self.children(node, look),
        }
    }

    fn write(&mut self, text: &str, look: Look) {
        if !self.fields.is_within_instruction() && !self.is_in_prompt {
            self.blocks.set_position(look.position_of(text));
            self.blocks.supplied(text);
        }
    }

    fn paragraph(&mut self, node: Node<'a, 'i>) {
        let outer_boxes = std::mem::take(&mut self.boxes);
        self.paragraph = self.context.styles.of_paragraph(node);
        if !self.is_continuing {
            self.number(node);
        }
        self.children(node, Look::default());
        self.fields.end_paragraph();
        // With its mark deleted, a paragraph runs into the next.
        let has_next = node.next_sibling_element().is_some_and(|next| name(next) != "tbl");
        self.is_continuing = is_mark_deleted(node) && has_next && self.boxes.is_empty();
        if !self.is_continuing {
            self.blocks.gap(Gap::Paragraph);
        }
        for text_box in std::mem::replace(&mut self.boxes, outer_boxes) {
            match name(text_box) {
                "relIds" => self.chunk(attribute(text_box, "dm")),
                _ => self.children(text_box, Look::default()),
            }
        }
    }

    /// Of paragraphs that run into each other, the last has the mark that counts.
    fn number(&mut self, first: Node) {
        let paragraphs = first.next_siblings().filter(|&node| name(node) == "p" || name(node) == "tbl");
        let Some(last) = paragraphs.take_while(|&node| name(node) == "p").find(|&node| !is_mark_deleted(node)) else {
            return;
        };
        let styles = &self.context.styles;
        let style = styles.of_paragraph(last);
        let is_mark_hidden = child(last, &["pPr"]).is_some_and(|mark| styles.of_run(mark, style).is_hidden());
        let is_shown = |run: Node| child(run, &["t"]).is_some() && !styles.of_run(run, style).is_hidden();
        if (is_mark_hidden || child(last, &["pPr", "sectPr"]).is_some()) && !last.descendants().any(is_shown) {
            return;
        }
        self.blocks.label(&self.context.numbering.next_label(style.listing).unwrap_or_default());
    }

    fn row(&mut self, node: Node<'a, 'i>) {
        let outer_column =
            std::mem::replace(&mut self.column, number::<u8>(node, &["trPr", "gridBefore"]).unwrap_or(0).into());
        self.blocks.row();
        self.children(node, Look::default());
        self.blocks.row();
        self.column = outer_column;
    }

    fn cell(&mut self, node: Node<'a, 'i>) {
        self.blocks.cell(self.column);
        self.column += usize::from(number::<u8>(node, &["tcPr", "gridSpan"]).unwrap_or(1).max(1));
        // Word shows only the first of the cells that are merged downwards.
        let is_covered =
            child(node, &["tcPr", "vMerge"]).is_some() && value(node, &["tcPr", "vMerge"]) != Some("restart");
        let has_row_above =
            node.parent().and_then(|row| row.prev_sibling_element()).is_some_and(|row| name(row) == "tr");
        if !(is_covered && has_row_above) {
            self.children(node, Look::default());
        }
    }

    fn control(&mut self, node: Node<'a, 'i>) {
        let was_in_prompt = std::mem::replace(&mut self.is_in_prompt, forms::is_unanswered(node));
        let is_empty = !node.descendants().any(|node| matches!(name(node), "t" | "sym"));
        self.children_or(node, forms::stored_answer(node).filter(|_| is_empty));
        self.is_in_prompt = was_in_prompt;
    }

    /// Writes `stored` if the children show nothing.
    fn children_or(&mut self, node: Node<'a, 'i>, stored: Option<String>) {
        let additions = self.blocks.additions();
        self.children(node, Look::default());
        if let Some(stored) = stored.filter(|_| self.blocks.additions() == additions) {
            self.blocks.stored(&stored);
        }
    }

    fn field_mark(&mut self, node: Node, look: Look) {
        let additions = self.blocks.additions();
        match attribute(node, "fldCharType") {
            Some("begin") => self.fields.begin(child(node, &["ffData"]).and_then(forms::legacy_answer), additions),
            Some("separate") => self.fields.start_result(),
            _ => {
                let stored = self.fields.end(additions).filter(|_| !look.is_hidden());
                self.blocks.stored(&stored.unwrap_or_default());
            }
        }
    }

    fn chunk(&mut self, id: Option<&str>) {
        let Some(chunk) = id.and_then(|id| self.context.chunks.remove(id)) else {
            return self.doubt(Doubt::EmbeddedPart);
        };
        self.blocks.paragraphs(&chunk.text);
        chunk.doubts.into_iter().for_each(|doubt| self.doubt(doubt));
    }

    fn doubt(&mut self, doubt: Doubt) {
        if !self.context.doubts.contains(&doubt) {
            self.context.doubts.push(doubt);
        }
    }

    /// Word writes a text box or an emoji twice, the second time for older programs.
    fn first_alternative(&mut self, node: Node<'a, 'i>, look: Look) {
        let written = self.blocks.additions() + self.boxes.len();
        for alternative in node.children().filter(Node::is_element) {
            self.children(alternative, look);
            if self.blocks.additions() + self.boxes.len() > written {
                break;
            }
        }
    }

    fn refer(&mut self, kind: &'static str, reference: Node) {
        self.context.notes.extend(attribute(reference, "id").map(|id| NoteId { kind, id: id.to_owned() }));
    }
}
