//! The scores file, line by line. `docs/scores.schema.json` describes the same shapes.

mod annotation;
mod error;
mod gold;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::ScoredDocument;
use super::set::SetInfo;
use super::shards::Shards;
use crate::corpus::offsets::char_count;
use crate::corpus::{Document, Metadata};
use annotation::StoredAnnotation;
pub use error::{DocumentError, Fault, HeaderError};
use gold::StoredGold;

pub const FORMAT: &str = "hare-scores";
/// Version 2 adds entities. A file that lists none is written as version 1.
pub const VERSION: u32 = 2;
pub const HEADER_START: &str = "{\"format\":\"hare-scores\",\"version\":";
pub const CLOSING_LINE: &str = "]}";
/// Packed numbers hold 30 bits.
const MAX_OFFSET: u32 = 1 << 28;

/// The part of the header that every version shares, so that a newer file is known as such.
#[derive(Deserialize)]
pub struct Stamp {
    format: String,
    version: u32,
}

impl Stamp {
    pub fn check(&self, format: &str, newest: u32) -> Result<(), HeaderError> {
        let format = format.to_owned();
        if self.format != format {
            return Err(HeaderError::OtherFormat { found: self.format.clone(), expected: format });
        }
        match self.version {
            0 => Err(HeaderError::VersionZero { format }),
            version if version > newest => Err(HeaderError::Newer { format, version, newest }),
            _ => Ok(()),
        }
    }
}

pub fn check_sets(sets: &[SetInfo]) -> Result<(), HeaderError> {
    let mut names = BTreeSet::new();
    for set in sets {
        if !names.insert(&set.name) {
            return Err(HeaderError::SetNamedTwice(set.name.clone()));
        }
        let labels: BTreeSet<_> = set.labels.iter().map(|label| &label.name).collect();
        if labels.is_empty() || labels.len() != set.labels.len() {
            return Err(HeaderError::BadLabels(set.name.clone()));
        }
    }
    Ok(())
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("stored types have string keys only")
}

pub fn header_line(sets: &[SetInfo]) -> String {
    header_line_of_shards(sets, None)
}

/// The shards stand beside the sets, where a reader that does not know the key passes over it.
pub fn header_line_of_shards(sets: &[SetInfo], shards: Option<&Shards>) -> String {
    let shards = shards.filter(|shards| !shards.are_all());
    let shards = shards.map(|shards| format!("\"shards\":{},", json(shards))).unwrap_or_default();
    let version = if sets.iter().any(|set| set.entities.is_some()) { VERSION } else { 1 };
    format!("{HEADER_START}{version},{shards}\"sets\":{},\"documents\":[\n", json(&sets))
}

/// The comma leads, so a line is final once written and the file can be appended to.
pub fn document_line(scored: &ScoredDocument, sets: &[SetInfo], first: bool) -> String {
    let comma = if first { "" } else { "," };
    format!("{comma}{}\n", json(&StoredDocument::new(scored, sets)))
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredDocument<'a> {
    id: Id<'a>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    text: Option<Cow<'a, str>>,
    #[serde(default, skip_serializing_if = "Metadata::is_empty")]
    meta: Metadata,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    gold: Option<StoredGold>,
    #[serde(default)]
    sets: BTreeMap<Cow<'a, str>, StoredAnnotation<'a>>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "an id must be a string or a whole number")]
enum Id<'a> {
    Text(Cow<'a, str>),
    Number(i64),
}

impl<'a> StoredDocument<'a> {
    fn new(scored: &'a ScoredDocument, sets: &'a [SetInfo]) -> Self {
        let Document { id, text, meta, gold, .. } = &scored.document;
        let mut annotations = BTreeMap::new();
        for (index, set) in sets.iter().enumerate() {
            if let Some(annotation) = scored.annotation(index) {
                annotations.insert(Cow::from(&set.name), StoredAnnotation::new(annotation, set));
            }
        }
        Self {
            id: Id::Text(id.into()),
            text: (!scored.text_withheld).then(|| text.into()),
            meta: meta.clone(),
            gold: gold.as_ref().map(StoredGold::new),
            sets: annotations,
        }
    }

    pub fn check(self, sets: &[SetInfo]) -> Result<ScoredDocument, DocumentError> {
        let id = match &self.id {
            Id::Text(id) => id.to_string(),
            Id::Number(id) => id.to_string(),
        };
        self.named(&id, sets).map_err(|fault| DocumentError { id, fault })
    }

    fn named(self, id: &str, sets: &[SetInfo]) -> Result<ScoredDocument, Fault> {
        let length = self.text.as_deref().map_or(MAX_OFFSET, char_count);
        let gold = self.gold.map(|gold| gold.check(length)).transpose()?;
        let mut annotations = vec![None; sets.len()];
        for (name, stored) in self.sets {
            let Some(index) = sets.iter().position(|set| set.name == name) else {
                return Err(Fault::UnknownSet(name.into_owned()));
            };
            let in_set = |fault| Fault::InSet { set: name.into_owned(), fault: Box::new(fault) };
            annotations[index] = Some(stored.check(&sets[index], self.text.as_deref(), length).map_err(in_set)?);
        }
        let text_withheld = self.text.is_none();
        let text = self.text.unwrap_or_default().into_owned();
        let document = Document { meta: self.meta, gold, ..Document::new(id, text) };
        Ok(ScoredDocument { document, annotations, text_withheld })
    }
}
