//! Documents as they are read.

use crate::input::error::ReadError;
use hare_core::corpus::Document;
use hare_core::scores::ScoredDocument;
use hare_core::scores::set::SetInfo;
use hare_core::scores::shards::Shards;

/// A document as a reader gives it.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// Where it starts in its file, if that holds more than its text.
    pub line: Option<usize>,
    pub scored: ScoredDocument,
}

impl Record {
    /// A document that has a file to itself.
    pub fn whole(document: Document) -> Self {
        Self { line: None, scored: document.into() }
    }

    pub fn at(line: usize, document: Document) -> Self {
        Self { line: Some(line), scored: document.into() }
    }
}

/// One source's sets, and its documents as they are read.
pub struct Stream {
    pub sets: Vec<SetInfo>,
    /// `None` unless it is a part of a divided run.
    pub shards: Option<Shards>,
    pub records: Box<dyn Iterator<Item = Result<Record, ReadError>> + Send>,
}

impl Stream {
    /// Documents that no set has scored.
    pub fn unscored(records: impl Iterator<Item = Result<Record, ReadError>> + Send + 'static) -> Self {
        Self { sets: Vec::new(), shards: None, records: Box::new(records) }
    }

    pub fn of_list(records: Vec<Record>) -> Self {
        Self::unscored(records.into_iter().map(Ok))
    }
}
