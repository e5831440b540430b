//! The tables by name.

use hare_core::report::table::Table;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use super::Results;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray, Serialize, Deserialize)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum TableName {
    Answers,
    Passages,
    Documents,
    Records,
    SetAside,
    Duplicates,
    Verdicts,
    Portions,
    Files,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NoSuchTable {
    #[error("records need a topic that is read by whole documents; these are read by passage")]
    NotScreening,
    #[error("only the tables of answers and of documents can be grouped")]
    NotGrouped,
    #[error("no document has {0:?} to group by")]
    NoColumn(String),
}

impl Results<'_> {
    fn check_column(&self, column: Option<&str>) -> Result<(), NoSuchTable> {
        match column.filter(|column| self.documents.iter().all(|document| document.column(column).is_none())) {
            Some(missing) => Err(NoSuchTable::NoColumn(missing.to_owned())),
            None => Ok(()),
        }
    }

    pub fn table(&self, name: TableName, group_by: Option<&str>) -> Result<Table, NoSuchTable> {
        self.check_column(group_by)?;
        Ok(match name {
            TableName::Answers => self.answers_table(group_by),
            TableName::Documents => self.documents_table(group_by),
            _ if group_by.is_some() => return Err(NoSuchTable::NotGrouped),
            TableName::Passages => self.passages_table(&self.found()),
            TableName::Records if self.is_screening() => self.records_table(),
            TableName::Records => return Err(NoSuchTable::NotScreening),
            TableName::SetAside => self.passages_table(&self.set_aside()),
            TableName::Duplicates => self.duplicates_table(),
            TableName::Verdicts => self.verdicts_table(),
            TableName::Portions => self.portions_table(),
            TableName::Files => self.files_table(),
        })
    }
}
