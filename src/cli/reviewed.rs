//! Documents with their review, from projects or from a corpus and marks.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use hare_formats::ReadOptions;
use hare_formats::stored::project;
use hare_review::migration::StoredMarks;
use hare_review::topic::Topic;
use hare_review::workspace::Workspace;

use super::output::Guard;
use super::reading::ReadArgs;
use super::{inputs, marks};

#[derive(clap::Args)]
pub struct ReviewArgs {
    /// A project saved by the page, or the documents that --marks are on. Several projects are merged
    #[arg(required = true, value_name = "PROJECT|CORPUS")]
    pub corpus: Vec<PathBuf>,
    /// Marks saved by the page. May be repeated
    #[arg(long, value_name = "FILE")]
    pub marks: Vec<PathBuf>,
    /// Only this topic
    #[arg(long, value_name = "NAME")]
    pub topic: Option<String>,
    #[command(flatten)]
    read: ReadArgs,
}

impl ReviewArgs {
    pub fn guard(&self) -> Result<Guard> {
        self.read.guard(self.corpus.iter().chain(&self.marks))
    }

    /// With the topics that were asked for. With `one_topic`, it is an error if the choice is not clear.
    pub fn read(&self, one_topic: bool) -> Result<(Workspace, Vec<Topic>)> {
        let projects = marks::projects_among(&self.corpus);
        ensure!(!projects.is_empty() || !self.marks.is_empty(), "give a project, or the documents with their --marks");
        let reading = ReadOptions { names_files: true, ..self.read.reading() };
        let documents = inputs::corpus(&self.corpus, &reading)?;
        let mut logs = Vec::new();
        let mut made_from = Vec::new();
        for path in projects {
            let review = project::read_review(&inputs::named_file(&path))?;
            logs.push((path.display().to_string(), StoredMarks::Events(review.events)));
            made_from.push((path.display().to_string(), review.files));
        }
        logs.extend(self.marks.iter().map(|path| marks::read(path)).collect::<Result<Vec<_>>>()?);
        let mut workspace = marks::workspace(documents, logs)?;
        workspace.set_files(project::all_files(reading.account.entries(), made_from));

        let mut topics = workspace.marked_topics();
        if one_topic || self.topic.is_some() || topics.is_empty() {
            topics = vec![marks::topic(&workspace, self.topic.as_deref())?];
        }
        for topic in &topics {
            marks::warn_of_unused(&workspace, topic);
        }
        Ok((workspace, topics))
    }
}
