//! What a user can do about an error or a notice. Each front end words it, or offers the choice.

use serde::{Deserialize, Serialize};

use crate::format::Format;

/// Most name an option to set before reading again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Remedy {
    NameFormat,
    ChooseFormat {
        candidates: Vec<Format>,
    },
    ReadAs(Format),
    NameEncoding,
    NameTextColumn {
        candidates: Vec<String>,
    },
    /// The same option as a table's text column, for a JSON record.
    NameTextKey {
        candidates: Vec<String>,
    },
    NameIdColumn {
        candidates: Vec<String>,
    },
    NameSheet {
        candidates: Vec<String>,
    },
    /// The account says what became of each file.
    SeeAccount,
    AddTitle,
    /// An empty name for the column of ids does that.
    NumberRows,
    NameTags,
    ChooseTagColumns {
        candidates: Vec<TagColumn>,
    },
    NameOffsets,
    TakeEmptyAsUnlabelled,
    /// Several scores files were pasted into one.
    MergeScoresFiles,
    RecogniseScans,
}

/// A column of a CoNLL file that holds tags.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TagColumn {
    /// From 1.
    pub number: usize,
    pub labels: Vec<String>,
}
