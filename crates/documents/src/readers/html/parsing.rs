//! Builds a page's tree as a browser does, which decides where an unclosed element ends.

use std::borrow::Cow;
use std::cell::{Cell, Ref, RefCell};

use html5ever::interface::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::tendril::StrTendril;
use html5ever::tokenizer::{BufferQueue, Tag, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer};
use html5ever::tree_builder::TreeBuilder;
use html5ever::{Attribute, LocalName, QualName, TokenizerResult};

use super::tree::{Content, Slot, Tree};
use crate::refusal::Refusal;

/// Deeper elements become siblings, as in browsers. The parser's time for a tag grows with the depth.
const MAX_DEPTH: usize = 256;
/// The parser opens misnested elements again and again, so a page can make more of them than it has bytes.
const SPARE_NODES: usize = 1000;
const VOID: [&str; 12] = ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"];

#[derive(Default)]
struct Sink {
    slots: RefCell<Vec<Slot>>,
    depths: RefCell<Vec<usize>>,
    /// The element that was last added, or added to.
    current: Cell<usize>,
}

impl Sink {
    fn create(&self, content: Content) -> usize {
        let mut slots = self.slots.borrow_mut();
        slots.push(Slot { content, parent: None, children: Vec::new(), previous_element: None });
        self.depths.borrow_mut().push(0);
        slots.len() - 1
    }

    fn insert(&self, parent: usize, before: Option<usize>, child: NodeOrText<usize>) {
        let child = match child {
            NodeOrText::AppendNode(child) => child,
            NodeOrText::AppendText(text) => self.create(Content::Text(text.into())),
        };
        self.remove_from_parent(&child);
        let mut slots = self.slots.borrow_mut();
        let siblings = &mut slots[parent].children;
        let place = before.and_then(|before| siblings.iter().rposition(|&sibling| sibling == before));
        siblings.insert(place.unwrap_or(siblings.len()), child);
        slots[child].parent = Some(parent);
        let mut depths = self.depths.borrow_mut();
        depths[child] = depths[parent] + 1;
        let is_open = matches!(&slots[child].content, Content::Element(name, _) if !VOID.contains(&&*name.local));
        self.current.set(if is_open { child } else { parent });
    }

    /// The name of the current element, if nothing may lie within it.
    fn too_deep(&self) -> Option<LocalName> {
        let current = self.current.get();
        (self.depths.borrow()[current] >= MAX_DEPTH).then(|| self.elem_name(&current).local.clone())
    }
}

impl TreeSink for Sink {
    type Handle = usize;
    type Output = Tree;
    type ElemName<'a> = Ref<'a, QualName>;

    fn finish(self) -> Tree {
        let mut slots = self.slots.into_inner();
        for parent in 0..slots.len() {
            let mut previous = None;
            for child in slots[parent].children.clone() {
                if matches!(slots[child].content, Content::Element(..)) {
                    slots[child].previous_element = previous.replace(child);
                }
            }
        }
        Tree(slots)
    }

    fn parse_error(&self, _: Cow<'static, str>) {}

    fn get_document(&self) -> usize {
        0
    }

    fn elem_name<'a>(&'a self, target: &usize) -> Ref<'a, QualName> {
        Ref::map(self.slots.borrow(), |slots| match &slots[*target].content {
            Content::Element(name, _) => name,
            _ => unreachable!("only elements are asked their names"),
        })
    }

    fn create_element(&self, name: QualName, attributes: Vec<Attribute>, _: ElementFlags) -> usize {
        self.create(Content::Element(name, attributes))
    }

    fn create_comment(&self, _: StrTendril) -> usize {
        self.create(Content::Other)
    }

    fn create_pi(&self, _: StrTendril, _: StrTendril) -> usize {
        self.create(Content::Other)
    }

    fn append(&self, parent: &usize, child: NodeOrText<usize>) {
        self.insert(*parent, None, child);
    }

    fn append_based_on_parent_node(&self, element: &usize, previous: &usize, child: NodeOrText<usize>) {
        let parent = self.slots.borrow()[*element].parent;
        self.insert(parent.unwrap_or(*previous), parent.and(Some(*element)), child);
    }

    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}

    fn get_template_contents(&self, template: &usize) -> usize {
        *template
    }

    fn same_node(&self, one: &usize, other: &usize) -> bool {
        one == other
    }

    fn set_quirks_mode(&self, _: QuirksMode) {}

    fn append_before_sibling(&self, sibling: &usize, child: NodeOrText<usize>) {
        self.append_based_on_parent_node(sibling, &0, child);
    }

    fn add_attrs_if_missing(&self, _: &usize, _: Vec<Attribute>) {}

    fn remove_from_parent(&self, target: &usize) {
        let mut slots = self.slots.borrow_mut();
        if let Some(parent) = slots[*target].parent.take()
            && let Some(place) = slots[parent].children.iter().rposition(|child| child == target)
        {
            slots[parent].children.remove(place);
        }
    }

    fn reparent_children(&self, node: &usize, new_parent: &usize) {
        let mut slots = self.slots.borrow_mut();
        for child in std::mem::take(&mut slots[*node].children) {
            slots[child].parent = Some(*new_parent);
            slots[*new_parent].children.push(child);
        }
    }
}

/// Stands between the tokenizer and the builder, to hold the limits and to let XHTML close any element in its start tag.
struct Gate {
    builder: TreeBuilder<usize, Sink>,
    max_nodes: usize,
}

impl Gate {
    fn is_full(&self) -> bool {
        self.builder.sink.slots.borrow().len() > self.max_nodes
    }

    fn close(&self, name: LocalName, line: u64) {
        let tag = Tag {
            kind: TagKind::EndTag,
            name,
            self_closing: false,
            attrs: Vec::new(),
            had_duplicate_attributes: false,
        };
        _ = self.builder.process_token(Token::TagToken(tag), line);
    }
}

impl TokenSink for Gate {
    type Handle = usize;

    fn process_token(&self, token: Token, line: u64) -> TokenSinkResult<usize> {
        let mut tag = match token {
            _ if self.is_full() => return TokenSinkResult::Continue,
            Token::TagToken(tag) if tag.kind == TagKind::StartTag && !VOID.contains(&&*tag.name) => tag,
            other => return self.builder.process_token(other, line),
        };
        if let Some(name) = self.builder.sink.too_deep() {
            self.close(name, line);
        }
        let closed = std::mem::take(&mut tag.self_closing).then(|| tag.name.clone());
        let result = self.builder.process_token(Token::TagToken(tag), line);
        let Some(name) = closed else { return result };
        self.close(name, line);
        TokenSinkResult::Continue
    }

    fn end(&self) {
        self.builder.end();
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&self) -> bool {
        self.builder.adjusted_current_node_present_but_not_in_html_namespace()
    }
}

pub fn parse(html: &str) -> Result<Tree, Refusal> {
    let sink = Sink::default();
    sink.create(Content::Other);
    let gate = Gate { builder: TreeBuilder::new(sink, Default::default()), max_nodes: html.len() + SPARE_NODES };
    let tokenizer = Tokenizer::new(gate, Default::default());
    let input = BufferQueue::default();
    input.push_back(html.into());
    while !matches!(tokenizer.feed(&input), TokenizerResult::Done) {}
    tokenizer.end();
    if tokenizer.sink.is_full() {
        return Err(Refusal::Damaged("its tags are left open too often".to_owned()));
    }
    Ok(tokenizer.sink.builder.sink.finish())
}
