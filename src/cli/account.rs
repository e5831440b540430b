//! The list of what became of each input file, which `--account` saves once the command has run.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::Result;

use super::output::write_table;
use hare_formats::input::account::Account;

/// A command may read several inputs at several points, and they all go in the one list.
static WANTED: OnceLock<(PathBuf, Account)> = OnceLock::new();

pub fn to_be_saved_at(path: &Path) -> Account {
    WANTED.get_or_init(|| (path.to_owned(), Account::default())).1.clone()
}

pub fn save() -> Result<()> {
    WANTED.get().map_or(Ok(()), |(path, account)| write_table(path, &account.table()))
}
