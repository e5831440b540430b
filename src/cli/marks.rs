//! Reads the marks that the page saved, by themselves or in a project.

use std::path::PathBuf;

use anyhow::{Result, bail};
use hare_core::review::catalog::Catalog;
use hare_core::review::log::Log;
use hare_core::review::merge::merge;
use hare_core::review::migration::{into_topic, migrate};
use hare_core::review::topic::Topic;
use hare_formats::stored::marks::{self, Stored};
use hare_formats::stored::project::is_project;

use super::{inputs, progress};

pub fn projects_among(paths: &[PathBuf]) -> Vec<PathBuf> {
    paths.iter().filter(|path| path.is_file() && is_project(&inputs::named_file(path))).cloned().collect()
}

/// The union of the files' logs.
pub fn read(paths: &[PathBuf]) -> Result<Log> {
    let mut log = Log::default();
    for path in paths {
        let file = inputs::named_file(path);
        let events = match marks::read(&file)? {
            Stored::Events(events) => events,
            Stored::Version1(old) => {
                let migrated = migrate(&log, old);
                let unlabelled = into_topic(&log, &migrated.ambiguous, &Topic::of_unlabelled_marks(&log));
                [migrated.events, unlabelled].concat()
            }
        };
        let conflicts = merge(&mut log, events).map_err(|cause| file.whole().error(cause))?.conflicts.len();
        if conflicts > 0 {
            progress::warn(format_args!(
                "documents on which {} conflicts with the files before it: {conflicts}",
                file.path
            ));
        }
    }
    Ok(log)
}

/// The topic with this name, or else the only one that has marks on these documents.
pub fn topic(log: &Log, name: Option<&str>, catalog: &Catalog) -> Result<Topic> {
    let marked = Topic::all_marked(log, catalog);
    let names: Vec<&String> = marked.iter().map(|topic| &topic.name).collect();
    let named = name.and_then(|name| Topic::named(log, name)).filter(|topic| marked.contains(topic));
    match (name, named, &marked[..]) {
        (_, _, []) => bail!("none of the marks is on these documents; marks follow a document's exact text"),
        (_, Some(topic), _) => Ok(topic),
        (Some(name), None, _) => {
            bail!("no topic named {name:?} has marks on these documents; those that do are {names:?}")
        }
        (None, _, [only]) => Ok(only.clone()),
        (None, _, _) => bail!("the marks on these documents are of several topics, {names:?}; choose one with --topic"),
    }
}
