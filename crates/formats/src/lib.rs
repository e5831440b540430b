//! Other tools' files and our own: bytes in, values out, one file per format.

pub mod columns;
pub mod input;
pub mod kd;
pub mod records;
pub mod standoff;
pub mod stored;
pub mod tables;
#[cfg(test)]
mod tests;

use strum::{Display, EnumString, VariantArray};

use hare_core::corpus::Document;
use hare_core::corpus::tokens::Breaks;
use hare_core::scores::ScoredDocument;
use hare_core::scores::set::SetInfo;
use input::error::ReadError;
use input::notices::Notices;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Format {
    Scores,
    Jsonl,
    Text,
    Brat,
    Knowtator,
    HareStandoff,
    HareTsv,
    Conll,
    Webanno,
    Pubtator,
    LabelStudio,
    HuggingFace,
    Csv,
}

/// What a reader may need to be told, and where it reports what it could not keep.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// Overrides recognition.
    pub format: Option<Format>,
    pub id_column: Option<String>,
    pub text_column: Option<String>,
    /// The names of numbered `ner_tags`.
    pub tag_names: Vec<String>,
    /// For sets made of another system's output.
    pub breaks: Breaks,
    pub notices: Notices,
}

/// A document, and the line of its file on which it starts.
pub type Record = (Option<usize>, ScoredDocument);

/// One source's sets, and its documents as they are read.
pub struct Stream {
    pub sets: Vec<SetInfo>,
    pub records: Box<dyn Iterator<Item = Result<Record, ReadError>>>,
}

impl Stream {
    fn of_documents(documents: impl Iterator<Item = Result<(Option<usize>, Document), ReadError>> + 'static) -> Self {
        let records = documents.map(|read| read.map(|(line, document)| (line, document.into())));
        Self { sets: Vec::new(), records: Box::new(records) }
    }

    fn of_list(documents: Vec<(usize, Document)>) -> Self {
        Self::of_documents(documents.into_iter().map(|(line, document)| Ok((Some(line), document))))
    }
}
