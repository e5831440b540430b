//! A parsed page.

use html5ever::{Attribute, QualName, ns};

pub enum Content {
    /// The document itself, a comment and the like.
    Other,
    Element(QualName, Vec<Attribute>),
    Text(String),
}

pub struct Slot {
    pub content: Content,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub previous_element: Option<usize>,
}

/// The document is the first slot.
pub struct Tree(pub Vec<Slot>);

#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree,
    slot: &'a Slot,
}

impl Tree {
    pub fn root(&self) -> Node<'_> {
        self.node(0)
    }

    fn node(&self, index: usize) -> Node<'_> {
        Node { tree: self, slot: &self.0[index] }
    }
}

impl<'a> Node<'a> {
    /// Empty for what is no element.
    pub fn name(self) -> &'a str {
        match &self.slot.content {
            Content::Element(name, _) => &name.local,
            _ => "",
        }
    }

    /// Not SVG or MathML.
    pub fn is_html(self) -> bool {
        matches!(&self.slot.content, Content::Element(name, _) if name.ns == ns!(html))
    }

    pub fn attribute(self, wanted: &str) -> Option<&'a str> {
        let Content::Element(_, attributes) = &self.slot.content else { return None };
        attributes.iter().find(|attribute| &*attribute.name.local == wanted).map(|attribute| &*attribute.value)
    }

    pub fn has(self, attribute: &str) -> bool {
        self.attribute(attribute).is_some()
    }

    pub fn number<T: std::str::FromStr>(self, attribute: &str) -> Option<T> {
        self.attribute(attribute)?.trim().parse().ok()
    }

    pub fn text(self) -> Option<&'a str> {
        match &self.slot.content {
            Content::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn all_text(self) -> String {
        self.descendants().filter_map(Self::text).collect()
    }

    pub fn parent(self) -> Option<Self> {
        self.slot.parent.map(|index| self.tree.node(index))
    }

    pub fn previous_element(self) -> Option<Self> {
        self.slot.previous_element.map(|index| self.tree.node(index))
    }

    pub fn children(self) -> impl DoubleEndedIterator<Item = Self> {
        self.slot.children.iter().map(move |&index| self.tree.node(index))
    }

    pub fn elements(self) -> impl DoubleEndedIterator<Item = Self> {
        self.children().filter(|child| !child.name().is_empty())
    }

    /// In the order of the page, itself first.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let node = waiting.pop()?;
            waiting.extend(node.children().rev());
            Some(node)
        })
    }
}
