//! Documents, gold spans, tokens and offsets.

pub mod bits;
pub mod coverage;
pub mod earlier;
pub mod gold;
pub mod grouping;
pub mod metadata;
mod near_copies;
pub mod offsets;
pub mod origin;
pub mod rereading;
pub mod sorting;
#[cfg(any(test, feature = "strategies"))]
pub mod strategies;
pub mod tokens;
pub mod wrapping;

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::Value;

use earlier::Earlier;
use gold::Gold;
pub use metadata::groups;
use offsets::CharRange;

/// Columns that travel with a document, such as the patient or the note's type.
pub type Metadata = BTreeMap<String, Value>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    pub id: String,
    pub text: String,
    pub meta: Metadata,
    /// The tokens that the input came with, if any.
    pub given_tokens: Option<Vec<CharRange>>,
    /// `None` means unlabelled, which differs from labelled with no spans.
    pub gold: Option<Gold>,
    pub earlier: Earlier,
}

impl Document {
    pub fn new(id: impl Into<String>, text: impl Into<String>) -> Self {
        Self { id: id.into(), text: text.into(), ..Self::default() }
    }

    /// Whether it is labelled only in part, or only for some labels.
    pub fn has_partial_gold(&self) -> bool {
        self.gold.as_ref().is_some_and(|gold| !gold.coverage.is_whole())
    }

    pub fn tokens(&self) -> Vec<CharRange> {
        self.given_tokens.clone().unwrap_or_else(|| tokens::tokenize(&self.text))
    }

    /// A metadata value as text. Column names match in any letter case, and blanks count as absent.
    pub fn column(&self, name: &str) -> Option<Cow<'_, str>> {
        if name == origin::FILE && self.file().is_some_and(|file| self.listed_files() != [file]) {
            return Some(self.listed_files().join("; ").into());
        }
        let any_case = || self.meta.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
        match self.meta.get(name).or_else(|| any_case().map(|(_, value)| value))? {
            Value::Null => None,
            Value::String(text) if text.trim().is_empty() => None,
            Value::String(text) => Some(text.trim().into()),
            other => Some(other.to_string().into()),
        }
    }
}
