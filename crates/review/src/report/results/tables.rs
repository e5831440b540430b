//! The tables by name, and the workbook that holds them all.

use hare_core::report::table::Table;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use super::Results;
use super::answers::key_table;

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

    /// Every table that has something to say, by its sheet's name.
    pub fn workbook(&self, group_by: Option<&str>) -> Result<Vec<(&'static str, Table)>, NoSuchTable> {
        let mut sheets =
            vec![("Passages", self.table(TableName::Passages, None)?), ("Documents", self.documents_table(None))];
        if self.seeks_answers() {
            sheets.splice(0..0, [("Answers", self.table(TableName::Answers, group_by)?), ("Key", key_table())]);
        }
        if group_by.is_some() {
            sheets.push(("Groups", self.table(TableName::Documents, group_by)?));
        }
        let others = [
            ("Records", TableName::Records),
            ("Set aside", TableName::SetAside),
            ("Duplicates", TableName::Duplicates),
            ("Verdicts", TableName::Verdicts),
            ("Portions", TableName::Portions),
            ("Files", TableName::Files),
        ];
        let others = others.into_iter().filter_map(|(sheet, name)| Some((sheet, self.table(name, None).ok()?)));
        sheets.extend(others.filter(|(_, table)| !table.rows.is_empty()));
        Ok(sheets)
    }
}
