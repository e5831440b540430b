//! From what the reader points at to the range that is marked.

use crate::event::Decision;
use hare_core::corpus::offsets::CharRange;
use hare_core::corpus::tokens::{extent, overlapping};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Resize {
    StartEarlier,
    StartLater,
    EndEarlier,
    EndLater,
}

/// The whole tokens that `range` touches. `None` if it holds only white space.
pub fn whole_words(tokens: &[CharRange], range: CharRange) -> Option<CharRange> {
    let run = overlapping(tokens, range);
    (!run.is_empty()).then(|| extent(tokens, &run))
}

/// The segment at the cursor, or else the one token there.
pub fn segment_at(tokens: &[CharRange], segments: &[CharRange], cursor: u32) -> Option<CharRange> {
    let token = *tokens.get(tokens.partition_point(|token| token.end <= cursor))?;
    Some(segments.iter().copied().find(|segment| segment.overlaps(token)).unwrap_or(token))
}

/// `range` with one end moved by a token. `None` where it would vanish or leave the text.
pub fn resized(tokens: &[CharRange], range: CharRange, resize: Resize) -> Option<CharRange> {
    let mut run = overlapping(tokens, range);
    match resize {
        Resize::StartEarlier => run.start = run.start.checked_sub(1)?,
        Resize::StartLater => run.start += 1,
        Resize::EndEarlier => run.end = run.end.checked_sub(1)?,
        Resize::EndLater => run.end += 1,
    }
    (!run.is_empty() && run.end <= tokens.len()).then(|| extent(tokens, &run))
}

/// Accepts `new` in place of `old`. A word that is cut off is thereby rejected.
pub fn replacing(old: CharRange, new: CharRange) -> Vec<Decision> {
    vec![Decision::Reject(old), Decision::Accept(new)]
}
