//! Builds plain text from the paragraphs, lines and cells of marked-up text.

use super::bare::Bare;
use super::scripts::{Position, placed};

/// A cell of up to this many bytes stays on its row's line. A longer one is prose that a table lays out.
const MAX_SHORT_CELL: usize = 200;
/// So that a few bytes cannot stand for a great many tabs.
const MAX_SPAN: usize = 64;

/// What parts two stretches of text. Where several meet, the strongest stands.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    #[default]
    None,
    /// A space, but only before a letter or a digit.
    Apart,
    Space,
    Line,
    Paragraph,
}

#[derive(Default)]
pub struct Blocks {
    text: String,
    gap: Gap,
    /// These follow the gap, or stand in place of a space.
    tabs: usize,
    /// The length of the text when the current row of a table began.
    row_start: usize,
    /// That of the current cell. `None` outside a table.
    column: Option<usize>,
    /// A cell has begun and is still empty, so the paragraph that opens it stays in its row.
    is_at_cell_start: bool,
    position: Position,
    /// Where the raised or lowered text starts that is yet to be rewritten, once it is whole.
    script: Option<(Position, usize)>,
    additions: usize,
    pub bare: Bare,
}

impl Blocks {
    pub fn gap(&mut self, gap: Gap) {
        self.bare.gap(match gap {
            Gap::None | Gap::Apart => "",
            Gap::Space => " ",
            Gap::Line => "\n",
            Gap::Paragraph => "\n\n",
        });
        self.widen(gap);
    }

    fn widen(&mut self, gap: Gap) {
        if self.is_at_cell_start {
            return;
        }
        if gap >= Gap::Line {
            self.tabs = 0;
        }
        // Two line breaks make a blank line.
        self.gap = if gap == Gap::Line && self.gap == Gap::Line { Gap::Paragraph } else { self.gap.max(gap) };
    }

    /// A typed tab. An indent is left out, and in a cell it would pass for the next column.
    pub fn tab(&mut self) {
        self.bare.gap("\t");
        if self.column.is_some() {
            self.widen(Gap::Space);
        } else if self.gap < Gap::Line && !self.text.is_empty() {
            self.tabs += 1;
        }
    }

    /// Marks the start or the end of a table's row. Each row is a paragraph.
    pub fn row(&mut self) {
        self.bare.row();
        self.finish_script();
        if self.column.take().is_some_and(|column| column > 0) {
            self.unwrap_short_cells();
        }
        self.is_at_cell_start = false;
        self.row_start = self.text.len();
        self.gap = Gap::Paragraph;
        self.tabs = 0;
    }

    /// Starts the cell at a column, from 0. Each column before it gets its tab, though empty or merged.
    pub fn cell(&mut self, column: usize) {
        self.bare.cell();
        let last = self.column.replace(column).unwrap_or(0);
        self.tabs += column.saturating_sub(last).min(MAX_SPAN);
        self.is_at_cell_start = true;
        if self.text.len() > self.row_start {
            self.gap = Gap::Space;
        }
    }

    fn unwrap_short_cells(&mut self) {
        let cells = self.text[self.row_start..].trim_start_matches('\n');
        let unwrapped = |cell: &str| match cell.len() {
            ..=MAX_SHORT_CELL => cell.replace("\n\n", " ").replace('\n', " "),
            _ => cell.to_owned(),
        };
        let row = cells.split('\t').map(unwrapped).collect::<Vec<_>>().join("\t");
        self.text.replace_range(self.text.len() - cells.len().., &row);
    }

    /// For the text that follows.
    pub fn set_position(&mut self, position: Position) {
        self.position = position;
    }

    fn finish_script(&mut self) {
        let Some((position, start)) = self.script.take() else { return };
        let script = self.text.split_off(start);
        let written = placed(&self.text, position, &script);
        if written != script && written.ends_with(|last: char| last.is_ascii_alphabetic()) {
            self.gap = self.gap.max(Gap::Apart);
        }
        self.text.push_str(&written);
    }

    /// Adds text in which any run of white space is one space.
    pub fn words(&mut self, text: &str) {
        for (index, word) in text.split(|character: char| character.is_ascii_whitespace()).enumerate() {
            if index > 0 {
                self.gap(Gap::Space);
            }
            self.exact(word);
        }
    }

    /// Adds what has a box of its own, such as a form's answer or a fraction, so that it joins no word or number.
    pub fn apart(&mut self, text: &str) {
        if text.is_empty() {
            return;
        } else if self.text.ends_with(|last: char| last.is_alphanumeric() || last == ':') {
            self.widen(Gap::Space);
        }
        self.supplied(text);
        self.widen(Gap::Apart);
    }

    /// Adds what a file stores apart from its text. A lone sign is part of its word, as the μ of μg is.
    pub fn stored(&mut self, text: &str) {
        self.set_position(Position::Level);
        let is_sign = text.chars().nth(1).is_none()
            && !is_tick(text)
            && !text.starts_with(|first: char| first.is_ascii_alphanumeric());
        if is_sign { self.supplied(text) } else { self.apart(text) }
    }

    /// Adds the rest of what was last added apart.
    pub fn attached(&mut self, text: &str) {
        self.gap = Gap::None;
        self.supplied(text);
        self.widen(Gap::Apart);
    }

    /// Adds a list item's number, which the item's first paragraph follows on the same line.
    pub fn label(&mut self, label: &str) {
        if label.trim().is_empty() {
            return;
        }
        self.set_position(Position::Level);
        self.supplied(label.trim());
        self.widen(Gap::Space);
    }

    /// Adds the text of a note, a text box or an embedded file.
    pub fn paragraphs(&mut self, text: &str) {
        self.set_position(Position::Level);
        self.gap(Gap::Paragraph);
        self.supplied(text.trim_start_matches(' '));
        self.gap(Gap::Paragraph);
    }

    /// Adds text with its white space as it is.
    pub fn exact(&mut self, text: &str) {
        self.bare.add(text);
        self.supplied(text);
    }

    /// The same for text that the file does not hold as it stands. Soft hyphens show nowhere but would hide a word
    /// from a search.
    pub fn supplied(&mut self, text: &str) {
        let is_parted = self.gap >= Gap::Line || self.tabs > 0;
        if text.is_empty() || (text.trim().is_empty() && (is_parted || self.text.is_empty())) {
            return;
        }
        if is_parted || self.script.is_some_and(|(position, _)| position != self.position) {
            self.finish_script();
        }
        self.write_gap(text);
        if self.position != Position::Level && self.script.is_none() {
            self.script = Some((self.position, self.text.len()));
        }
        self.text.extend(text.split('\u{ad}'));
        self.is_at_cell_start = false;
        self.additions += 1;
    }

    fn write_gap(&mut self, next: &str) {
        let is_spaced = self.tabs > 0 || self.text.ends_with(' ') || next.starts_with(' ');
        self.text.push_str(match std::mem::take(&mut self.gap) {
            _ if self.text.is_empty() => "",
            Gap::Paragraph => "\n\n",
            Gap::Line => "\n",
            Gap::Space if !is_spaced => " ",
            Gap::Apart if !is_spaced && next.starts_with(char::is_alphanumeric) => " ",
            _ => "",
        });
        self.text.extend(std::iter::repeat_n('\t', std::mem::take(&mut self.tabs)));
    }

    /// Grows whenever text is added.
    pub fn additions(&self) -> usize {
        self.additions
    }

    pub fn finish(mut self) -> String {
        self.row();
        self.text.truncate(self.text.trim_end().len());
        self.text
    }
}

/// A document's headers and footers, each once. One without letters is only a page's number.
pub fn worded_once(margins: &[String]) -> impl Iterator<Item = &String> {
    let mut seen = std::collections::HashSet::new();
    margins.iter().filter(move |margin| margin.contains(char::is_alphabetic) && seen.insert(*margin))
}

pub fn add_margins(blocks: &mut Blocks, margins: &[String]) {
    for margin in worded_once(margins) {
        blocks.paragraphs(margin);
    }
}

pub fn tick_box(is_ticked: bool) -> &'static str {
    if is_ticked { "☒" } else { "☐" }
}

/// Whether a list's bullet is an answer, and so part of the text.
pub fn is_tick(bullet: &str) -> bool {
    matches!(bullet.trim(), "☐" | "☑" | "☒" | "✓" | "✔" | "✗" | "✘")
}
