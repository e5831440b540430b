//! The results as one reader may see them, a part and a screenful at a time.

use hare_core::report::wording::counted;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use super::cards::{DisputeCard, PassageCard, dispute_card, passage_card};
use super::seat::Seat;
use super::state::Workspace;
use crate::duplicates::differences::{ComparedField, side_by_side};
use crate::duplicates::{Duplicate, PairState};
use crate::report::agreement::AgreementReport;
use crate::report::methods::prose::Section;
use crate::report::methods::{Methods, agreement};
use crate::report::results::sieve::Sieve;
use crate::report::results::{Results, TopicResults};
use crate::report::sent_table::SentTable;
use crate::topic::Topic;
use hare_core::ids::Id;

const PAIR_STATES: [PairState; 3] = [PairState::Offered, PairState::Folded, PairState::Parted];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray, Serialize, Deserialize)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum ResultsPart {
    Answers,
    #[default]
    Passages,
    Documents,
    Reviewers,
    Duplicates,
    Report,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ResultsQuery {
    pub part: ResultsPart,
    pub sieve: Sieve,
    /// The column whose values are the rows of the table of documents.
    pub rows_by: Option<String>,
    pub without_text: bool,
    /// The most items of each list.
    pub most: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ResultsSnapshot {
    /// The names of those with marks.
    pub topics: Vec<(Id, String)>,
    /// The one that the parts about one topic show.
    pub topic: Option<Id>,
    /// Those in which colleagues' verdicts are left out, until the reader has finished.
    pub hiding: Vec<(Id, String)>,
    pub is_screening: bool,
    pub seeks_answers: bool,
    /// Whether anyone else has read in any topic.
    pub has_colleagues: bool,
    pub conflicts: usize,
    pub offered_duplicates: usize,
    pub has_duplicates: bool,
    pub body: ResultsBody,
}

/// Each list comes with its whole length.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ResultsBody {
    /// The grid is asked for by itself, a window at a time.
    Answers,
    Passages {
        cards: (usize, Vec<PassageCard>),
        codes: Vec<String>,
    },
    Documents(usize, SentTable),
    /// For each pair of reviewers a sentence, the figures and notes on them. Then the open and the settled conflicts.
    Reviewers {
        /// What can be said of the whole pile.
        statement: Option<String>,
        pairs: Vec<(String, Option<SentTable>, String)>,
        disputes: [(usize, Vec<DisputeCard>); 2],
    },
    /// The offered, the folded and the parted.
    Duplicates([(usize, Vec<PairCard>); 3]),
    Report {
        title: String,
        sections: Vec<Section>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PairCard {
    pub documents: [usize; 2],
    pub same: String,
    pub fields: Vec<ComparedField>,
}

fn first_of<T, U>(all: Vec<T>, most: usize, card: impl Fn(&T) -> U) -> (usize, Vec<U>) {
    (all.len(), all.iter().take(most).map(card).collect())
}

fn pair_card(results: &Results, pair: &Duplicate) -> PairCard {
    let documents = [pair.original, pair.document];
    let fields = side_by_side(documents.map(|index| &results.documents[index]));
    PairCard { documents, same: pair.same.join(", "), fields }
}

fn agreement_card(report: AgreementReport) -> (String, Option<SentTable>, String) {
    let AgreementReport { first, second, documents, .. } = &report;
    let shared = counted(*documents, "document");
    let about = format!("{first} and {second} both reviewed text in {shared}. These figures are from before settling.");
    (about, (*documents > 0).then(|| SentTable(report.table())), report.notes.join(" "))
}

fn body(results: &Results, topic: Option<usize>, query: &ResultsQuery) -> ResultsBody {
    let most = query.most;
    match (query.part, topic) {
        (ResultsPart::Answers, _) => ResultsBody::Answers,
        (ResultsPart::Duplicates, _) => {
            let listed = |state| results.project.duplicates().with_state(state).collect();
            ResultsBody::Duplicates(
                PAIR_STATES.map(|state| first_of(listed(state), most, |pair| pair_card(results, pair))),
            )
        }
        (ResultsPart::Documents, _) => {
            let mut table = results.documents_table(query.rows_by.as_deref());
            let count = table.rows.len();
            table.rows.truncate(most);
            ResultsBody::Documents(count, SentTable(table))
        }
        (ResultsPart::Reviewers, Some(topic)) => ResultsBody::Reviewers {
            statement: Methods::of(results, &results.topics[topic]).whole_pile_in_words(),
            pairs: agreement(results, &results.topics[topic]).into_iter().map(agreement_card).collect(),
            disputes: [false, true].map(|are_settled| {
                let disputes = results.topics[topic].tally.disputes(are_settled).collect();
                first_of(disputes, most, |units| dispute_card(results, topic, units))
            }),
        },
        (ResultsPart::Report, Some(topic)) => {
            let whole = Methods::of(results, &results.topics[topic]);
            let methods = if query.without_text { whole.without_text() } else { whole };
            ResultsBody::Report { title: methods.title(), sections: methods.sections() }
        }
        _ => {
            let cards = first_of(results.sifted(&query.sieve), most, |find| passage_card(results, find));
            ResultsBody::Passages { cards, codes: results.codes() }
        }
    }
}

impl Workspace {
    /// `viewer` is a reviewer, who sees colleagues' verdicts only once they have finished. `None` sees them all.
    pub fn results(&self, topics: Vec<Topic>, viewer: Option<&str>) -> Results<'_> {
        let of_topic = |topic: Topic| {
            let topic = match viewer {
                Some(name) => topic.as_read_by(self.project.log(), name),
                None => topic,
            };
            let only = viewer.filter(|name| self.hides_colleagues(topic.id, name));
            self.topic_results(topic, only)
        };
        let topics = topics.into_iter().map(of_topic).collect();
        Results { project: &self.project, documents: self.project.documents(), topics }
    }

    /// Of every marked topic, with the index of the seat's, or else of the first.
    pub fn results_at(&self, seat: &Seat) -> (Results<'_>, Option<usize>) {
        let topics = self.marked_topics();
        let own = self.topic_at(seat).and_then(|own| topics.iter().position(|topic| topic.id == own.id));
        let index = own.or((!topics.is_empty()).then_some(0));
        (self.results(topics, Some(&seat.reviewer)), index)
    }

    pub fn view_results(&self, seat: &Seat, query: &ResultsQuery) -> ResultsSnapshot {
        let (results, topic) = self.results_at(seat);
        let named = |own: &TopicResults| (own.tally.topic.id, own.tally.topic.name.clone());
        ResultsSnapshot {
            topics: results.topics.iter().map(named).collect(),
            topic: topic.map(|index| results.topics[index].tally.topic.id),
            hiding: results.topics.iter().filter(|own| own.hides_colleagues).map(named).collect(),
            is_screening: results.is_screening(),
            seeks_answers: results.seeks_answers(),
            has_colleagues: self.all_reviewers().iter().any(|name| *name != seat.reviewer),
            has_duplicates: PAIR_STATES
                .iter()
                .any(|&state| self.project.duplicates().with_state(state).next().is_some()),
            conflicts: results.topics.iter().map(|own| own.tally.disputes(false).count()).sum(),
            offered_duplicates: self.project.duplicates().with_state(PairState::Offered).count(),
            body: body(&results, topic, query),
        }
    }
}
