//! What became of each input file, over a whole command: the list of `--account`, and options that no file used.

use std::sync::OnceLock;

use anyhow::Result;

use super::inputs::ReadArgs;
use super::output::write_table;
use hare_formats::input::account::Account;

/// A command may read several inputs at several points, and they all go in the one list.
static KEPT: OnceLock<(ReadArgs, Account)> = OnceLock::new();

pub fn kept_for(args: &ReadArgs) -> Account {
    match &args.embedding {
        Some(embedding) => embedding.account.clone(),
        None => KEPT.get_or_init(|| (args.clone(), Account::default())).1.clone(),
    }
}

/// For a command that has read all that it will.
pub fn close() -> Result<()> {
    KEPT.get().map_or(Ok(()), |(args, _)| close_for(args))
}

pub fn close_for(args: &ReadArgs) -> Result<()> {
    let account = kept_for(args);
    args.warn_of_unused(&account.formats());
    save(args, &account)
}

/// The account may explain a failure, unless that came before any file was met.
pub fn save_after_failure() {
    if let Some((args, account)) = KEPT.get().filter(|(_, account)| !account.entries().is_empty()) {
        let _ = save(args, account);
    }
}

fn save(args: &ReadArgs, account: &Account) -> Result<()> {
    args.account.as_ref().map_or(Ok(()), |path| write_table(path, &account.table()))
}
