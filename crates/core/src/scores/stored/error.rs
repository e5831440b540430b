//! What can be wrong with a stored file that is valid JSON.

use thiserror::Error;

use crate::corpus::offsets::CharRange;
use crate::corpus::tokens::TokenError;
use crate::scores::packed::PackedError;
use crate::scores::score::ScoreError;

#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum HeaderError {
    #[error("the format is {found:?}, not {expected:?}")]
    OtherFormat { found: String, expected: String },
    #[error(
        "this is version {version} of {format}, newer than the version {newest} that this HARE reads; upgrade HARE"
    )]
    Newer { format: String, version: u32, newest: u32 },
    #[error("{format} has no version 0")]
    VersionZero { format: String },
    #[error("two sets are named {0:?}")]
    SetNamedTwice(String),
    #[error("set {0:?} needs at least one label, each named once")]
    BadLabels(String),
}

#[derive(Debug, Error)]
#[error("document {id:?}: {fault}")]
pub struct DocumentError {
    pub id: String,
    pub fault: Fault,
}

#[derive(Debug, Error)]
pub enum Fault {
    #[error("set {0:?} is not in the header")]
    UnknownSet(String),
    #[error("label {0:?} is not in the header")]
    UnknownLabel(String),
    #[error("set {set:?}: {fault}")]
    InSet { set: String, fault: Box<Fault> },
    #[error("a gold span has no offsets")]
    SpanWithoutOffsets,
    #[error("the span {range} is empty or outside the text's {length} characters")]
    SpanOutside { range: CharRange, length: u32 },
    #[error("there are \"entities\", and the set's header does not say \"entities\": \"typed\" or \"untyped\"")]
    UnannouncedEntities,
    #[error("a relation names a span that is not there")]
    LooseRelation,
    #[error("plain offsets need the document's \"text\"")]
    OffsetsWithoutText,
    #[error("expected \"starts\" and \"ends\" of equal length, or packed \"tokens\"")]
    NoTokens,
    #[error("expected \"scores\" for a set with one label, or else \"labels\"")]
    NoScores,
    #[error("there are {scores} scores for {tokens} tokens")]
    Uneven { scores: usize, tokens: usize },
    #[error("there is no token {token} among {count}")]
    NoSuchToken { token: usize, count: usize },
    #[error("{0}")]
    Tokens(TokenError),
    #[error("{0}")]
    Packed(PackedError),
    #[error("the score {0}")]
    Score(ScoreError),
}

pub(super) fn check_inside(ranges: impl IntoIterator<Item = CharRange>, length: u32) -> Result<(), Fault> {
    match ranges.into_iter().find(|range| range.is_empty() || range.end > length) {
        Some(range) => Err(Fault::SpanOutside { range, length }),
        None => Ok(()),
    }
}
