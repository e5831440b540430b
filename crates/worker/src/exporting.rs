//! The files that the page downloads.

use std::error::Error;

use serde::{Deserialize, Serialize};

use hare_core::report::table::Table;
use hare_core::report::wording::counted;
use hare_documents::readers::references::to_ris;
use hare_formats::input::notices::Notices;
use hare_formats::stored::corrections::{self, Target};
use hare_formats::stored::{marks, project, report_page, topics};
use hare_formats::tables::write::delimited;
use hare_review::export::Corrections;
use hare_review::report::methods::Methods;
use hare_review::report::results::sieve::Sieve;
use hare_review::report::results::tables::TableName;
use hare_review::workspace::{Seat, Workspace};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Export {
    /// With the column whose values are the rows of a sheet of groups.
    Workbook(Option<String>),
    Table(TableName, Option<String>),
    Passages(Sieve),
    Queue,
    Ris,
    Report {
        without_text: bool,
    },
    /// The seat's topic, to train or judge a model with.
    Gold(Target),
    Marks,
    /// To use on another pile.
    Topics,
    /// What comes before the documents in a project file.
    ProjectStart,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Exported {
    pub name: String,
    pub notices: Vec<String>,
    /// How many events the log had.
    pub events: usize,
}

type Made = Result<(String, Vec<u8>), Box<dyn Error>>;

fn csv(name: impl std::fmt::Display, table: &Table) -> Made {
    Ok((format!("{name}.csv"), delimited(table, b',')))
}

fn gold(workspace: &Workspace, seat: &Seat, target: Target, notices: &Notices, told: &mut Vec<String>) -> Made {
    let results = workspace.results(workspace.topic_at(seat).into_iter().collect(), Some(&seat.reviewer));
    let own = results.topics.first().ok_or("Start a topic first.")?;
    let corrections = Corrections::of(&own.tally, |index| results.documents[index].clone());
    if corrections.documents.is_empty() {
        return Err("There is nothing to export yet. Mark some text first.".into());
    }
    let (name, bytes) = corrections::write(&corrections.documents, &own.tally.topic.name, target, notices);
    told.push(format!("{name} holds the full text of {}.", counted(corrections.documents.len(), "document")));
    told.extend(
        own.hides_colleagues.then(|| "It has your marks alone, until you say under Results that you are done.".into()),
    );
    told.extend(corrections.warnings(&own.tally.topic));
    Ok((name, bytes))
}

fn of_results(workspace: &Workspace, seat: &Seat, wanted: &Export, notices: &Notices) -> Made {
    let (results, topic) = workspace.results_at(seat);
    match wanted {
        #[cfg(feature = "documents")]
        Export::Workbook(group_by) => {
            let sheets = results.workbook(group_by.as_deref())?;
            Ok(("results.xlsx".to_owned(), hare_formats::tables::excel::workbook(&sheets, notices)?))
        }
        Export::Table(name, group_by) => csv(name, &results.table(*name, group_by.as_deref())?),
        Export::Passages(sieve) => csv("passages", &results.passages_table(&results.sifted(sieve))),
        Export::Ris => Ok(("records.ris".to_owned(), results.records().iter().map(to_ris).collect::<String>().into())),
        Export::Report { without_text } => {
            let whole = Methods::of(&results, &results.topics[topic.ok_or("Nothing is marked yet.")?]);
            let methods = if *without_text { whole.without_text() } else { whole };
            Ok(("report.html".to_owned(), report_page::write(&methods).into()))
        }
        _ => Err(format!("the worker was built without {wanted:?}. {}", notices.take().join(" ")).into()),
    }
}

pub fn export(workspace: &mut Workspace, seat: &Seat, wanted: Export) -> Result<(Exported, Vec<u8>), Box<dyn Error>> {
    let notices = Notices::default();
    let mut told = Vec::new();
    let own = workspace.project();
    let events = own.log().events().len();
    let (name, bytes) = match wanted {
        Export::Marks => ("marks.json".to_owned(), marks::write(&own.events_to_save()).into()),
        Export::ProjectStart => {
            let review = project::Review { files: own.files.clone(), events: own.events_to_save() };
            ("project.hare".to_owned(), project::start(review, own.documents().len()).into())
        }
        Export::Topics => {
            let (plans, left_out) = workspace.plans();
            told.push(format!(
                "topics.json holds the names and words of {}, and no marks.",
                counted(plans.len(), "topic")
            ));
            told.extend(
                (left_out > 0)
                    .then(|| format!("Left out, as pasted from the documents: {}.", counted(left_out, "passage"))),
            );
            ("topics.json".to_owned(), topics::write(plans).into())
        }
        Export::Queue => csv("queue", &workspace.queue_table(seat))?,
        Export::Gold(target) => gold(workspace, seat, target, &notices, &mut told)?,
        _ => of_results(workspace, seat, &wanted, &notices)?,
    };
    told.extend(notices.take());
    Ok((Exported { name, notices: told, events }, bytes))
}
