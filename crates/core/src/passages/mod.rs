//! What a reader judges at one time: a passage, or a whole document.

mod paragraphs;
mod sentences;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use crate::corpus::offsets::{ByteRange, CharRange, char_count, chars_from_bytes};

/// The most that an abstract has. Its sections may be paragraphs, and its title is one more.
const ABSTRACT_BYTES: usize = 4000;
const ABSTRACT_PASSAGES: usize = 6;
/// Fewer documents than this leave too little to put in order.
const FEWEST_TO_SCREEN: usize = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Unit {
    /// A paragraph with its heading, or some sentences of a long one.
    #[default]
    Passage,
    Document,
}

impl Unit {
    /// Documents where four in five texts are as short and plain as an abstract, and otherwise passages.
    pub fn suited_to<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut count = 0;
        let mut abstracts = 0;
        for text in texts {
            count += 1;
            if text.len() <= ABSTRACT_BYTES && Self::Passage.byte_ranges(text).len() <= ABSTRACT_PASSAGES {
                abstracts += 1;
            }
        }
        if count >= FEWEST_TO_SCREEN && abstracts * 5 >= count * 4 { Self::Document } else { Self::Passage }
    }

    /// In order and apart. Passages hold all of the text but the white space around them.
    pub fn ranges(self, text: &str) -> Vec<CharRange> {
        match self {
            Self::Passage => chars_from_bytes(text, &self.byte_ranges(text)),
            Self::Document => vec![CharRange::new(0, char_count(text))],
        }
    }

    pub fn byte_ranges(self, text: &str) -> Vec<ByteRange> {
        let mut ranges = Vec::new();
        match self {
            Self::Passage => {
                for paragraph in paragraphs::paragraphs(text) {
                    sentences::cut(text, paragraph, &mut ranges);
                }
            }
            Self::Document => ranges.push(0..text.len()),
        }
        ranges
    }
}
