//! eHealth-KD (TASS-2018 Task 3): key phrases, their classes and their relations.

pub mod bundle;
pub mod document;
pub mod matching;
pub mod report;
pub mod sentences;
mod side;

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use crate::corpus::offsets::CharRange;
use crate::scores::score::Score;

/// What a system must find, given the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray)]
pub enum Scenario {
    #[default]
    #[strum(serialize = "1")]
    Phrases,
    #[strum(serialize = "2")]
    Classes,
    #[strum(serialize = "3")]
    Relations,
}

impl Scenario {
    pub const ALL: [Self; 3] = [Self::Phrases, Self::Classes, Self::Relations];

    /// The subtasks that it scores.
    pub fn subtasks(self) -> &'static str {
        &"ABC"[self as usize..]
    }

    pub fn folder(self) -> String {
        format!("scenario{self}-{}", self.subtasks())
    }
}

fn certain() -> Score {
    Score::ONE
}

fn is_certain(confidence: &Score) -> bool {
    *confidence == Score::ONE
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Phrase {
    pub id: u64,
    pub range: CharRange,
    #[serde(default = "certain", skip_serializing_if = "is_certain")]
    pub confidence: Score,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub label: String,
    pub from: u64,
    pub to: u64,
    #[serde(default = "certain", skip_serializing_if = "is_certain")]
    pub confidence: Score,
}

/// One topic's three files, each in its own order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Annotations {
    pub phrases: Vec<Phrase>,
    pub classes: Vec<(u64, String)>,
    pub relations: Vec<Link>,
}

impl Annotations {
    /// Without the phrases and relations that are less sure than `threshold`, or that lose an end.
    pub fn at(&self, threshold: Score) -> Self {
        let (phrases, dropped): (Vec<_>, Vec<_>) =
            self.phrases.iter().cloned().partition(|phrase| phrase.confidence >= threshold);
        let dropped: HashSet<u64> = dropped.iter().map(|phrase| phrase.id).collect();
        let stays =
            |link: &&Link| link.confidence >= threshold && !dropped.contains(&link.from) && !dropped.contains(&link.to);
        Self {
            phrases,
            classes: self.classes.iter().filter(|(id, _)| !dropped.contains(id)).cloned().collect(),
            relations: self.relations.iter().filter(stays).cloned().collect(),
        }
    }

    /// With the subtasks that `scenario` is given taken from `gold`.
    pub fn completed(mut self, scenario: Scenario, gold: &Self) -> Self {
        if scenario != Scenario::Phrases {
            self.phrases.clone_from(&gold.phrases);
        }
        if scenario == Scenario::Relations {
            self.classes.clone_from(&gold.classes);
        }
        self
    }

    pub fn class_by_id(&self) -> HashMap<u64, &str> {
        self.classes.iter().map(|(id, class)| (*id, class.as_str())).collect()
    }
}
