//! A passage and a conflict, as the results list them.

use std::collections::BTreeMap;

use hare_core::corpus::offsets::CharRange;
use hare_core::ids::Id;
use serde::{Deserialize, Serialize};

use super::seat::Spot;
use crate::report::results::Results;
use crate::report::results::passages::Find;
use crate::team::{Opinion, Status, TeamVerdict, name_of};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PassageCard {
    pub topic: Id,
    /// Of its unit.
    pub spot: Spot,
    pub range: CharRange,
    pub reviewers: String,
    pub codes: Vec<String>,
    pub notes: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DisputeCard {
    /// Several, where reviewers answer one row from different passages.
    pub passages: Vec<(PassageCard, Vec<OpinionCard>)>,
    /// The settling, and who did it.
    pub settlement: Option<(Id, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpinionCard {
    pub reviewer: String,
    pub verdict: String,
    pub spans: Vec<CharRange>,
    pub remarks: String,
    /// What settling in its reviewer's favour names. One opinion of each reviewer has it.
    pub event: Option<Id>,
    pub counts: bool,
}

pub(super) fn passage_card(results: &Results, find: &Find) -> PassageCard {
    let own = &results.topics[find.topic];
    PassageCard {
        topic: own.tally.topic.id,
        spot: Spot { document: find.document, offset: own.catalog.entries()[find.outcome.unit].range.start },
        range: find.range,
        reviewers: find.outcome.reviewers().join(", "),
        codes: find.outcome.codes().into_iter().map(str::to_owned).collect(),
        notes: find.outcome.notes(),
    }
}

/// For each reviewer, the opinion that says most of their answer.
fn telling_opinions<'a>(outcomes: &[&'a TeamVerdict]) -> BTreeMap<&'a str, &'a Opinion> {
    let weight = |own: &Opinion| (own.value.is_some(), own.status == Status::Relevant);
    let mut telling = BTreeMap::new();
    for opinion in outcomes.iter().flat_map(|outcome| &outcome.opinions) {
        let kept = telling.entry(opinion.reviewer.as_str()).or_insert(opinion);
        if weight(opinion) > weight(kept) {
            *kept = opinion;
        }
    }
    telling
}

pub(super) fn dispute_card(results: &Results, topic: usize, outcomes: &[&TeamVerdict]) -> DisputeCard {
    let own = &results.topics[topic];
    let telling = telling_opinions(outcomes);
    let passage = |&outcome: &&TeamVerdict| {
        let entry = own.catalog.entries()[outcome.unit];
        let opinion = |own: &Opinion| OpinionCard {
            reviewer: name_of(&own.reviewer).to_owned(),
            verdict: if own.status == Status::Unread { "rejected a part" } else { own.status.word() }.to_owned(),
            spans: own.spans.iter().copied().filter(|&span| span != entry.range).collect(),
            remarks: own.value.iter().chain(&own.codes).chain(&own.note).cloned().collect::<Vec<_>>().join(" · "),
            event: std::ptr::eq(telling[own.reviewer.as_str()], own).then(|| own.latest.event()),
            counts: own.counts,
        };
        let find = Find { topic, document: entry.document, range: entry.range, outcome };
        (passage_card(results, &find), outcome.opinions.iter().map(opinion).collect())
    };
    DisputeCard {
        passages: outcomes.iter().map(passage).collect(),
        settlement: outcomes[0].settlement.as_ref().map(|own| (own.event, name_of(&own.by).to_owned())),
    }
}
