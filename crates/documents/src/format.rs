//! The names of the formats. Annotation tools' are among them, since a remedy or the account may name any.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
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
    Pdf,
    Picture,
    Docx,
    Rtf,
    Odt,
    Markdown,
    Html,
    Excel,
    Parquet,
    Ris,
    Nbib,
    WebOfScience,
    Bibtex,
    Endnote,
    EndnoteXml,
    Eml,
    Mbox,
    Xmi,
    Bioc,
    Project,
}

/// A kind of file that needs a heavy reader. The page stores texts under these names, so none may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Pdf,
    Word,
    Rtf,
    Odt,
    Markdown,
    Html,
    Workbook,
    Parquet,
    Zip,
    Mail,
    Mailbox,
    Picture,
}
