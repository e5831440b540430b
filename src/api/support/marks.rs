//! Opens documents with the marks that the page saved, by themselves or in a project.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, anyhow};
use hare_core::corpus::Document;
use hare_core::corpus::rereading::{HOW_TO_RECOVER, keep_marked_texts};
use hare_formats::stored::marks;
use hare_formats::stored::project::is_project;
use hare_review::migration::StoredMarks;
use hare_review::topic::Topic;
use hare_review::workspace::{Clock, Command, NoSuchTopic, Seat, Workspace};

use super::{inputs, progress};

pub fn projects_among(paths: &[PathBuf]) -> Vec<PathBuf> {
    paths.iter().filter(|path| path.is_file() && is_project(&inputs::named_file(path))).cloned().collect()
}

pub fn read(path: &Path) -> Result<(String, StoredMarks)> {
    Ok((path.display().to_string(), marks::read(&inputs::existing_file(path)?)?))
}

/// The documents with all the marks merged, as the page would have them.
pub fn workspace(mut documents: Vec<Document>, files: Vec<(String, StoredMarks)>) -> Result<Workspace> {
    keep_marked_texts(&mut documents, &files.iter().flat_map(|(_, marks)| marks.texts()).collect());
    let mut workspace = Workspace::new(documents);
    let clock = Clock { now: SystemTime::UNIX_EPOCH.elapsed()?.as_millis() as u64, seed: 0 };
    let mut seat = Seat::default();
    for (file, marks) in files {
        let merged = workspace.apply(&mut seat, clock, Command::Merge { file: file.clone(), marks })?.merged;
        if let Some(count) = merged.map(|report| report.conflicts.len()).filter(|&count| count > 0) {
            progress::warn(format_args!("places where {file} conflicts with the files before it: {count}"));
        }
        workspace.apply(&mut seat, clock, Command::AdoptOldMarks { into_seat: false })?;
    }
    Ok(workspace)
}

/// The topic with this name, or else the only one that has marks on the documents.
pub fn topic(workspace: &Workspace, name: Option<&str>) -> Result<Topic> {
    workspace.marked_topic(name).map_err(|error| match error {
        NoSuchTopic::NoneMarked => anyhow!("{error}, so {HOW_TO_RECOVER}"),
        NoSuchTopic::Several(_) if name.is_some() => anyhow!("{error}; join or rename them in the page"),
        NoSuchTopic::Several(_) => anyhow!("{error}; choose one with --topic"),
        NoSuchTopic::Unknown { .. } => error.into(),
    })
}

/// Says what of a topic's marks is in no table.
pub fn warn_of_unused(workspace: &Workspace, topic: &Topic) {
    let (project, name) = (workspace.project(), &topic.name);
    let elsewhere = topic.documents_marked_elsewhere(project.log(), project.records());
    if elsewhere > 0 {
        let told = format!("documents with marks in {name:?} that are not among these: {elsewhere}");
        progress::warn(format_args!("{told}; {HOW_TO_RECOVER}"));
    }
    let unfolded = workspace.unfolded(topic.id);
    if unfolded > 0 {
        progress::warn(format_args!(
            "records in {name:?} that are unread, since an earlier HARE wrongly took them for duplicates: {unfolded}"
        ));
    }
}
