//! How earlier releases read a document, as far as its reader knows.

use super::offsets::{ByteRange, char_count, chars_from_bytes};

/// From today's text, the parts that may have read otherwise, each with what it was. They are in order and apart.
pub type Undoing = fn(&str) -> Vec<(ByteRange, String)>;

#[derive(Clone, Debug)]
pub(super) enum EarlierText {
    /// The text from this byte on, as an abstract is after its title.
    Tail(usize),
    Other(String),
    /// It is made only when it is asked for.
    Undone(Undoing),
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

pub(super) fn undone(text: &str, changes: &[(ByteRange, String)]) -> String {
    let mut earlier = String::with_capacity(text.len());
    let mut reached = 0;
    for (range, was) in changes {
        earlier.extend([&text[reached..range.start], was]);
        reached = range.end;
    }
    earlier + &text[reached..]
}

/// Where offsets of today's text lie once the changes are undone. They are in order, and in code points.
pub(super) fn offsets_undone(text: &str, changes: &[(ByteRange, String)], offsets: &[u32]) -> Vec<u32> {
    let ranges: Vec<ByteRange> = changes.iter().map(|(range, _)| range.clone()).collect();
    let mut changes = chars_from_bytes(text, &ranges).into_iter().zip(changes).peekable();
    let (mut removed, mut added) = (0, 0);
    let moved = |&offset: &u32| {
        while let Some((range, (_, was))) = changes.next_if(|(range, _)| range.end <= offset) {
            removed += range.end - range.start;
            added += char_count(was);
        }
        changes.peek().map_or(offset, |(range, _)| offset.min(range.start)) - removed + added
    };
    offsets.iter().map(moved).collect()
}
