//! Other tools' files and our own: bytes in, values out, one file per format.

pub mod brat;
pub mod comparisons;
pub mod conll;
pub mod corrections;
pub mod detect;
pub mod error;
pub mod file;
pub mod hare_standoff;
pub mod hare_tsv;
pub mod json;
pub mod jsonl;
pub mod knowtator;
pub mod label_studio;
pub mod marks;
pub mod notices;
pub mod predictions;
pub mod pubtator;
pub mod reports;
pub mod scores_file;
pub mod source;
pub mod spans;
pub mod table;
pub mod tagged;
#[cfg(test)]
mod tests;
pub mod webanno;

use strum::{Display, EnumString, VariantArray};

use crate::corpus::Document;
use crate::corpus::tokens::Breaks;
use crate::scores::ScoredDocument;
use crate::scores::set::SetInfo;
use error::ReadError;
use notices::Notices;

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
pub struct Reading {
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
