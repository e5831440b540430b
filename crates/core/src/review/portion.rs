//! The part of a pile that one reviewer takes on. It follows from the texts and the topic, so everyone gets the same.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::catalog::Catalog;
use super::event::Act;
use super::ids::Id;
use super::log::Log;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Portion {
    #[default]
    All,
    /// `number` counts from 1. A document keeps its share when others join.
    Share { number: u32, of: u32 },
    /// So many documents, drawn at random.
    Sample(u32),
}

impl Portion {
    pub fn of(log: &Log, topic: Id, reviewer: &str) -> Self {
        let own = log.descriptions(topic).filter(|event| log.reviewer_of(event) == reviewer);
        let taken = own.filter_map(|event| if let Act::Take(portion) = event.act { Some(portion) } else { None });
        taken.last().unwrap_or_default()
    }

    /// Whether each document is in it. Duplicates stay together.
    pub fn members(self, catalog: &Catalog, topic: Id) -> Vec<bool> {
        let draw = |document| Id::derived_from(&format!("{topic} {}", catalog.identity(document))).0;
        let documents = 0..catalog.document_count();
        match self {
            Self::All => vec![true; documents.len()],
            Self::Share { number, of } => {
                documents.map(|document| draw(document) % u64::from(of.max(1)) + 1 == u64::from(number)).collect()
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

impl fmt::Display for Portion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All => f.write_str("the whole pile"),
            Self::Share { number, of } => write!(f, "share {number} of {of}"),
            Self::Sample(size) => write!(f, "the shared sample of {size} documents"),
        }
    }
}
