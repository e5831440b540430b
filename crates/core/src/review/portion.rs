//! The part of a pile that one reviewer takes on. Shares and samples follow from the texts and the topic.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::catalog::Catalog;
use super::event::Act;
use super::ids::Id;
use super::log::Log;
use super::marks::Marks;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Portion {
    #[default]
    All,
    /// `number` counts from 1. A document keeps its share when others join.
    Share { number: u32, of: u32 },
    /// So many documents, drawn at random.
    Sample(u32),
    /// The documents that other reviewers have not read to the end.
    Rest,
}

impl Portion {
    pub fn of(log: &Log, topic: Id, reviewer: &str) -> Self {
        Self::history(log, topic, reviewer).pop().unwrap_or_default()
    }

    /// Each portion that the reviewer has had, once, with the present one last.
    pub fn history(log: &Log, topic: Id, reviewer: &str) -> Vec<Self> {
        let mut portions = vec![Self::All];
        for event in log.descriptions(topic) {
            if let Act::Take(portion) = event.act
                && log.reviewer_of(event) == reviewer
            {
                portions.retain(|earlier| *earlier != portion);
                portions.push(portion);
            }
        }
        portions
    }

    /// Whether each document is in it. Duplicates stay together.
    pub fn members(self, log: &Log, catalog: &Catalog, topic: Id, reviewer: &str) -> Vec<bool> {
        let draw = |document| Id::derived_from(&format!("{topic} {}", catalog.identity(document))).0;
        let documents = 0..catalog.document_count();
        match self {
            Self::All => vec![true; documents.len()],
            Self::Share { number, of } => {
                documents.map(|document| draw(document) % u64::from(of.max(1)) + 1 == u64::from(number)).collect()
            }
            Self::Rest => {
                documents.map(|document| !is_read_by_others(log, catalog, topic, reviewer, document)).collect()
            }
            Self::Sample(size) => {
                let draws: Vec<u64> = documents.map(draw).collect();
                let mut distinct = draws.clone();
                distinct.sort_unstable();
                distinct.dedup();
                let first_left_out = distinct.get(size as usize);
                draws.iter().map(|draw| first_left_out.is_none_or(|limit| draw < limit)).collect()
            }
        }
    }
}

fn is_read_by_others(log: &Log, catalog: &Catalog, topic: Id, reviewer: &str, document: usize) -> bool {
    let events = catalog.decisions_on(log, topic, document);
    let marks = Marks::without_text(events.iter().filter(|event| log.reviewer_of(event) != reviewer));
    catalog.units_of(document).all(|unit| marks.verdict(catalog.extent(unit)).is_some())
}

impl fmt::Display for Portion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All => f.write_str("the whole pile"),
            Self::Rest => f.write_str("what no other reviewer has read"),
            Self::Share { number, of } => write!(f, "share {number} of {of}"),
            Self::Sample(size) => write!(f, "the shared sample of {size} documents"),
        }
    }
}
