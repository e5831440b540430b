//! A large site's text, kept apart from its scores so that the page can fetch it on demand.

use std::fmt;
use std::num::NonZeroUsize;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use super::Scores;

/// With less text than this, one file is as quick.
const LEAST_BYTES: usize = 2_000_000;
const PART_BYTES: usize = 200_000;
pub const PREFIX: &str = "hare-text-";

/// Each part is a JSON array of the texts of consecutive documents.
#[derive(Clone, Debug, PartialEq)]
pub struct TextParts {
    /// Follows from the text, so that a cached part of another export is never taken for one of this.
    tag: String,
    pub documents_each: usize,
}

impl TextParts {
    /// Moves the text out of `scores`, if there is enough of it.
    pub fn split(scores: &mut Scores) -> Option<(Self, Vec<Vec<String>>)> {
        let bytes: usize = scores.documents.iter().map(|scored| scored.document.text.len()).sum();
        if bytes < LEAST_BYTES || scores.documents.iter().any(|scored| scored.text_withheld) {
            return None;
        }
        let documents_each = scores.documents.len().div_ceil(bytes / PART_BYTES);
        let mut digest = Sha256::new();
        let mut parts = Vec::new();
        for part in scores.documents.chunks_mut(documents_each) {
            let mut texts = Vec::new();
            for scored in part {
                scored.text_withheld = true;
                digest.update(Sha256::digest(&scored.document.text));
                texts.push(std::mem::take(&mut scored.document.text));
            }
            parts.push(texts);
        }
        Some((Self { tag: format!("{:.12x}", digest.finalize()), documents_each }, parts))
    }

    pub fn file_name(&self, part: usize) -> String {
        format!("{PREFIX}{}-{part}.json.gz", self.tag)
    }
}

impl fmt::Display for TextParts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.tag, self.documents_each)
    }
}

impl FromStr for TextParts {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (tag, each) = text.split_once(':').ok_or(())?;
        let each: NonZeroUsize = each.parse().map_err(drop)?;
        Ok(Self { tag: tag.to_owned(), documents_each: each.get() })
    }
}
