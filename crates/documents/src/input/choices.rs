//! How one file is to be read, where that differs from the files beside it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choices {
    pub sheet: Option<String>,
    pub id_column: Option<String>,
    pub text_column: Option<String>,
    pub with_title: Option<bool>,
    /// For whoever prepares the file, which is UTF-8 from then on.
    pub encoding: Option<String>,
}
