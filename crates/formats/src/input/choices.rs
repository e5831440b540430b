//! How one file is to be read, where that differs from the files beside it.

use serde::{Deserialize, Serialize};

use crate::ReadOptions;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choices {
    pub sheet: Option<String>,
    pub id_column: Option<String>,
    pub text_column: Option<String>,
    pub with_title: Option<bool>,
    /// For whoever prepares the file, which is UTF-8 from then on.
    pub encoding: Option<String>,
}

impl Choices {
    pub fn over(&self, shared: &ReadOptions) -> ReadOptions {
        let mut reading = shared.clone();
        reading.sheet = self.sheet.clone().or(reading.sheet);
        reading.id_column = self.id_column.clone().or(reading.id_column);
        reading.text_column = self.text_column.clone().or(reading.text_column);
        reading.with_title = self.with_title.unwrap_or(reading.with_title);
        reading
    }
}
