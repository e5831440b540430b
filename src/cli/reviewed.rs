//! Documents with their review, from projects or from a corpus and marks.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use hare_core::corpus::Document;
use hare_core::passages::Unit;
use hare_core::report::methods::OpenedFile;
use hare_core::report::results::{Results, TopicResults};
use hare_core::review::catalog::Catalog;
use hare_core::review::duplicates::{self, Duplicate};
use hare_core::review::log::Log;
use hare_core::review::tally::Tally;
use hare_core::review::topic::Topic;
use hare_formats::stored::project;

use super::output::Guard;
use super::reading::ReadArgs;
use super::{inputs, marks, progress};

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

pub struct Reviewed {
    pub documents: Vec<Document>,
    pub files: Vec<OpenedFile>,
    pub log: Log,
    duplicates: Vec<Duplicate>,
    topics: Vec<(Tally, Catalog)>,
}

/// Catalogs documents as the page does.
pub fn catalog(documents: &[Document], unit: Unit, log: &Log) -> (Catalog, Vec<Duplicate>) {
    let mut catalog = Catalog::of(unit, documents.iter().map(|document| document.text.as_str()));
    let duplicates = duplicates::find(&documents.iter().collect::<Vec<_>>(), &catalog, &log.kept_apart());
    catalog.fold(&duplicates);
    (catalog, duplicates)
}

impl ReviewArgs {
    pub fn guard(&self) -> Result<Guard> {
        self.read.guard(self.corpus.iter().chain(&self.marks))
    }

    /// With `one_topic`, it is an error if the choice is not clear.
    pub fn read(&self, one_topic: bool) -> Result<Reviewed> {
        let projects = marks::projects_among(&self.corpus);
        ensure!(!projects.is_empty() || !self.marks.is_empty(), "give a project, or the documents with their --marks");
        let reading = self.read.reading();
        let documents = inputs::corpus(&self.corpus, &reading)?;
        let log = marks::read(&[&projects[..], &self.marks].concat())?;
        let stored = projects
            .iter()
            .map(|path| Ok((path.display().to_string(), project::read_review(&inputs::named_file(path))?.files)));
        let files = project::all_files(reading.account.entries(), stored.collect::<Result<_>>()?);

        let (by_document, duplicates) = catalog(&documents, Unit::Document, &log);
        let mut topics = Topic::all_marked(&log, &by_document);
        if one_topic || self.topic.is_some() || topics.is_empty() {
            topics = vec![marks::topic(&log, self.topic.as_deref(), &by_document)?];
        }
        let tally = |topic: Topic| {
            let elsewhere = topic.texts_marked_elsewhere(&log, &by_document);
            if elsewhere > 0 {
                progress::warn(format_args!(
                    "documents with marks in {:?} that are not among these: {elsewhere}",
                    topic.name
                ));
            }
            let (catalog, _) = catalog(&documents, topic.unit, &log);
            (Tally::of(&log, topic, &catalog, documents.iter().map(|document| document.text.as_str())), catalog)
        };
        let topics = topics.into_iter().map(tally).collect();
        Ok(Reviewed { documents, files, log, duplicates, topics })
    }
}

impl Reviewed {
    pub fn results(&self) -> Results<'_> {
        Results {
            documents: self.documents.iter().collect(),
            texts: self.documents.iter().map(|document| document.text.as_str()).collect(),
            duplicates: &self.duplicates,
            topics: self.topics.iter().map(|(tally, catalog)| TopicResults { tally, catalog }).collect(),
        }
    }
}
