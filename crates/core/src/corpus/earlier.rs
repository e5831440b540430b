//! How earlier releases read a document, as far as its reader knows.

#[derive(Clone, Debug)]
pub(super) enum EarlierText {
    /// The text from this byte on, as an abstract is after its title.
    Tail(usize),
    Other(String),
}

/// It is never stored.
#[derive(Clone, Debug, Default)]
pub struct Earlier {
    pub(super) texts: Vec<EarlierText>,
    /// Whether the document's own text is such a reading.
    pub(super) is_own_text: bool,
}

/// It is no part of what a document is.
impl PartialEq for Earlier {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
