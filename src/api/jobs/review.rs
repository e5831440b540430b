//! Documents with their review, from projects or from a corpus and marks.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use hare_core::report::table::Table;
use hare_formats::ReadOptions;
use hare_formats::stored::project;
use hare_review::migration::StoredMarks;
use hare_review::report::methods::Methods;
use hare_review::report::results::Results;
use hare_review::report::results::tables::{NoSuchTable, TableName};
use hare_review::topic::Topic;
use hare_review::workspace::Workspace;

use crate::api::support::output::Guard;
use crate::api::support::reading::ReadArgs;
use crate::api::support::{inputs, marks};

#[derive(clap::Args)]
pub struct ReviewOptions {
    /// A project saved by the page, or the documents that --marks are on. Several projects are merged
    #[arg(required = true, value_name = "PROJECT|CORPUS")]
    pub corpus: Vec<PathBuf>,
    /// Marks saved by the page. May be repeated
    #[arg(long, value_name = "FILE")]
    pub marks: Vec<PathBuf>,
    #[command(flatten)]
    pub read: ReadArgs,
}

impl ReviewOptions {
    pub fn guard(&self) -> Result<Guard> {
        self.read.guard(self.corpus.iter().chain(&self.marks))
    }

    pub fn open(&self) -> Result<Review> {
        let projects = marks::projects_among(&self.corpus);
        let reading = ReadOptions { names_files: true, ..self.read.reading() };
        if projects.is_empty() && self.marks.is_empty() {
            // A mistyped path is told as that.
            inputs::sources(&self.corpus, &reading)?;
            bail!("give a project, or the documents with their --marks");
        }
        let documents = inputs::corpus(&self.corpus, &reading)?;
        let mut logs = Vec::new();
        let mut made_from = Vec::new();
        for path in projects {
            let review = project::read_review(&inputs::named_file(&path))?;
            logs.push((path.display().to_string(), StoredMarks::Project(review.events)));
            made_from.push((path.display().to_string(), review.files));
        }
        logs.extend(self.marks.iter().map(|path| marks::read(path)).collect::<Result<Vec<_>>>()?);
        let mut workspace = marks::workspace(documents, logs)?;
        workspace.set_files(project::all_files(reading.account.entries(), made_from));
        Ok(Review(workspace))
    }
}

/// Documents with all their marks merged. It shows every reviewer's verdicts.
pub struct Review(Workspace);

impl Review {
    /// The names of those that have marks on the documents.
    pub fn topics(&self) -> Vec<String> {
        self.0.marked_topics().into_iter().map(|topic| topic.name).collect()
    }

    /// Of the topic with this name, or else of all.
    pub fn results(&self, topic: Option<&str>) -> Result<Results<'_>> {
        let all = self.0.marked_topics();
        if topic.is_some() || all.is_empty() { self.results_of_one(topic) } else { Ok(self.results_of(all)) }
    }

    /// Of the topic with this name, or else of the only one.
    pub fn results_of_one(&self, topic: Option<&str>) -> Result<Results<'_>> {
        Ok(self.results_of(vec![marks::topic(&self.0, topic)?]))
    }

    fn results_of(&self, topics: Vec<Topic>) -> Results<'_> {
        for topic in &topics {
            marks::warn_of_unused(&self.0, topic);
        }
        self.0.results(topics, None)
    }

    pub fn report(&self, topic: Option<&str>, no_text: bool) -> Result<Methods> {
        let results = self.results_of_one(topic)?;
        let methods = Methods::of(&results, &results.topics[0]);
        Ok(if no_text { methods.without_text() } else { methods })
    }
}

/// With no `name`, that of passages, or that of documents if they are grouped.
pub fn table(results: &Results, name: Option<TableName>, group_by: Option<&str>) -> Result<Table> {
    let usual = if group_by.is_some() { TableName::Documents } else { TableName::Passages };
    results.table(name.unwrap_or(usual), group_by).map_err(|error| match error {
        NoSuchTable::NotGrouped => anyhow!("--group-by is for the tables of answers and of documents"),
        _ => error.into(),
    })
}
