//! What all of a topic's reviewers together say of one document. Results, reports and gold are made of this.
//!
//! Where they disagree on a passage, none of them counts there until one's reading is chosen.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::answers::value_among;
use crate::catalog::Catalog;
use crate::event::{Decision, Event, Extent, Moment, Reached};
use crate::log::Log;
use crate::marks::Marks;
use crate::project::Project;
use crate::ranges::{any_overlaps, within, without};
use hare_core::corpus::metadata::value_key;
use hare_core::corpus::offsets::{CharRange, char_count, union};
use hare_core::corpus::sorting::sort_by_key;
use hare_core::ids::Id;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    Relevant,
    NotRelevant,
    Unsure,
    Conflict,
    Unread,
}

impl Status {
    pub fn word(self) -> &'static str {
        match self {
            Self::Relevant => "relevant",
            Self::NotRelevant => "not relevant",
            Self::Unsure => "unsure",
            Self::Conflict => "conflict",
            Self::Unread => "not read",
        }
    }

    pub fn is_decided(self) -> bool {
        matches!(self, Self::Relevant | Self::NotRelevant)
    }
}

/// What one reviewer says of one unit.
#[derive(Clone, Debug, PartialEq)]
pub struct Opinion {
    pub reviewer: String,
    pub status: Status,
    pub spans: Vec<CharRange>,
    pub codes: Vec<String>,
    pub note: Option<String>,
    /// What they give as the answer, if they found it relevant.
    pub value: Option<String>,
    /// Their latest decision on it. Settling in their favour names this.
    pub latest: Moment,
    /// When that was, by their clock.
    pub time: u64,
    /// When they first gave a verdict, and how they came to the unit.
    pub given: Option<(Moment, Reached)>,
    /// Whether it stands in the results.
    pub counts: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Settlement {
    pub event: Id,
    pub by: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TeamVerdict {
    pub unit: usize,
    pub status: Status,
    pub opinions: Vec<Opinion>,
    pub settlement: Option<Settlement>,
    /// When it first had a verdict.
    pub read_at: Option<Moment>,
    /// Whether it is of a duplicate, and its original has the same.
    pub is_folded: bool,
    /// Where it is one of a row's rival answers, the unit of the first of them.
    pub first_rival: Option<usize>,
}

/// The units of a row's rival answers, which are settled together.
pub struct Rivalry<'a> {
    units: Vec<usize>,
    settling: Option<(Settlement, &'a str)>,
}

impl<'a> Rivalry<'a> {
    pub fn of(project: &'a Project, catalog: &Catalog, topic: Id, units: Vec<usize>) -> Self {
        let mut on_units = Vec::new();
        for &unit in &units {
            let events = project.decisions_on(topic, catalog.entries()[unit].document);
            on_units.extend(events.into_iter().map(|event| (event, catalog.extent(unit))));
        }
        sort_by_key(&mut on_units, |(event, _)| event.moment());
        let settling = settling(project.log(), on_units.iter().map(|(event, extent)| (&**event, *extent)));
        Self { units, settling }
    }
}

/// What is known of a document's text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Findings {
    pub spans: Vec<CharRange>,
    /// The text whose relevance is known. `None` is all of it.
    pub reviewed: Option<Vec<CharRange>>,
    /// The verdict on the document as a whole.
    pub relevant: Option<bool>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TeamMarks {
    /// Of the units that anyone has said anything about.
    pub outcomes: Vec<TeamVerdict>,
    pub findings: Findings,
}

impl Findings {
    /// One reviewer's, less what they are unsure of.
    pub fn of(marks: &Marks, length: u32) -> Self {
        let relevant = marks.verdict(Extent::Document).map(|verdict| verdict.relevant);
        let all = Self { spans: marks.spans(), reviewed: marks.reviewed(length), relevant };
        all.outside(&marks.unsure_ranges(), length)
    }

    fn known(&self, length: u32) -> Vec<CharRange> {
        self.reviewed.clone().unwrap_or_else(|| union(vec![CharRange::new(0, length)]))
    }

    pub fn irrelevant(&self, length: u32) -> Vec<CharRange> {
        without(&self.known(length), &union(self.spans.clone()))
    }

    fn outside(self, holes: &[CharRange], length: u32) -> Self {
        if holes.is_empty() {
            return self;
        }
        let spans = without(&self.spans, holes);
        let reviewed = Some(without(&self.known(length), holes));
        Self { relevant: (!spans.is_empty()).then_some(true), spans, reviewed }
    }

    fn joined(self, other: Self) -> Self {
        Self {
            spans: union([self.spans, other.spans].concat()),
            reviewed: self.reviewed.zip(other.reviewed).map(|(own, other)| union([own, other].concat())),
            relevant: self.relevant.max(other.relevant),
        }
    }
}

struct ReviewerEvents<'a> {
    name: &'a str,
    events: Vec<&'a Event>,
    marks: Marks,
    findings: Findings,
    irrelevant: Vec<CharRange>,
}

impl ReviewerEvents<'_> {
    fn opinion(&self, extent: Extent) -> Option<Opinion> {
        let bears = |event: &&&Event| event.judging().is_some_and(|own| own.footprint().overlaps(extent.range()));
        let latest = self.events.iter().rev().find(bears)?;
        let verdict = self.marks.verdict(extent);
        let status = match verdict {
            Some(verdict) if verdict.relevant => Status::Relevant,
            Some(_) => Status::NotRelevant,
            None if any_overlaps(&self.marks.unsure_ranges(), extent.range()) => Status::Unsure,
            None => Status::Unread,
        };
        let (codes, note) = self.marks.remarks_in(extent);
        let spans = within(&self.findings.spans, extent.range());
        let has_said = status != Status::Unread
            || !codes.is_empty()
            || note.is_some()
            || any_overlaps(&self.irrelevant, extent.range());
        has_said.then(|| Opinion {
            reviewer: self.name.to_owned(),
            status,
            spans,
            codes,
            note,
            value: value_among(self.events.iter().copied(), extent).filter(|_| status == Status::Relevant),
            latest: latest.moment(),
            time: latest.time(),
            given: verdict.map(|own| (own.given, own.reached)),
            counts: true,
        })
    }
}

/// Different verdicts or values, or text that one marks and another has ruled out.
fn is_disputed(opinions: &[Opinion], reviewers: &[ReviewerEvents]) -> bool {
    let someone_says = |status| opinions.iter().any(|opinion| opinion.status == status);
    let is_ruled_out = |opinion: &Opinion| {
        let mut others = reviewers.iter().filter(|other| other.name != opinion.reviewer);
        others.any(|other| opinion.spans.iter().any(|&span| any_overlaps(&other.irrelevant, span)))
    };
    let values: BTreeSet<String> = opinions.iter().filter_map(|own| Some(value_key(own.value.as_ref()?))).collect();
    let differ = someone_says(Status::Relevant) && someone_says(Status::NotRelevant);
    differ || values.len() > 1 || opinions.iter().any(is_ruled_out)
}

/// The latest settling, and whom it favours. It lapses once a reviewer decides anything more there. Each event comes
/// with the disputed extent in its document.
fn settling<'a, 'b>(
    log: &'a Log,
    events: impl DoubleEndedIterator<Item = (&'b Event, Extent)>,
) -> Option<(Settlement, &'a str)> {
    for (event, extent) in events.rev() {
        let Some(judging) = event.judging() else { continue };
        match judging.decision {
            Decision::Settle(favoured) if judging.extent == extent => {
                let settlement = Settlement { event: event.id, by: log.reviewer_of(event).to_owned() };
                return Some((settlement, log.reviewer_of(log.get(favoured)?)));
            }
            Decision::Settle(_) | Decision::Code { .. } | Decision::Note(_) => {}
            _ if judging.footprint().overlaps(extent.range()) => return None,
            _ => {}
        }
    }
    None
}

fn outcome(
    log: &Log,
    events: &[&Event],
    reviewers: &[ReviewerEvents],
    catalog: &Catalog,
    unit: usize,
    rivalry: Option<&Rivalry>,
) -> Option<TeamVerdict> {
    let extent = catalog.extent(unit);
    let mut opinions: Vec<Opinion> = reviewers.iter().filter_map(|reviewer| reviewer.opinion(extent)).collect();
    if opinions.is_empty() {
        return None;
    }
    let rivalry = rivalry.filter(|own| own.units.contains(&unit));
    let is_disputed = rivalry.is_some() || is_disputed(&opinions, reviewers);
    let settling = match rivalry {
        Some(rivalry) => rivalry.settling.clone(),
        None if is_disputed => settling(log, events.iter().map(|&event| (event, extent))),
        None => None,
    };
    if is_disputed {
        for opinion in &mut opinions {
            opinion.counts = settling.as_ref().is_some_and(|(_, favoured)| *favoured == opinion.reviewer);
        }
    }
    let is_held = |status: &Status| opinions.iter().any(|opinion| opinion.counts && opinion.status == *status);
    let held = [Status::Relevant, Status::NotRelevant, Status::Unsure, Status::Unread].into_iter().find(is_held);
    // Whoever was chosen may never have read a rival's passage.
    let is_overruled = rivalry.is_some() && settling.is_some();
    Some(TeamVerdict {
        unit,
        status: held.unwrap_or(if is_overruled { Status::Unread } else { Status::Conflict }),
        settlement: settling.map(|(settlement, _)| settlement),
        read_at: reviewers.iter().filter_map(|reviewer| Some(reviewer.marks.verdict(extent)?.given)).min(),
        is_folded: catalog.is_folded(catalog.entries()[unit].document),
        first_rival: rivalry.map(|own| own.units[0]),
        opinions,
    })
}

impl TeamMarks {
    /// `None` where nobody has decided anything on the document. `only` is the one reviewer to count, if others are hidden.
    pub fn of(
        project: &Project,
        catalog: &Catalog,
        topic: Id,
        document: usize,
        only: Option<&str>,
        rivalry: Option<&Rivalry>,
    ) -> Option<Self> {
        let (log, text) = (project.log(), project.text(document));
        let events = project.decisions_on(topic, document);
        let mut events: Vec<&Event> = events.iter().map(AsRef::as_ref).collect();
        events.retain(|event| only.is_none_or(|name| log.reviewer_of(event) == name));
        let mut by_reviewer: BTreeMap<&str, Vec<&Event>> = BTreeMap::new();
        for event in events.iter().filter(|event| !event.is_settling()) {
            by_reviewer.entry(log.reviewer_of(event)).or_default().push(event);
        }
        if by_reviewer.is_empty() {
            return None;
        }
        let length = char_count(text);
        let mut reviewers = Vec::new();
        for (name, events) in by_reviewer {
            let marks = Marks::of(events.iter().copied(), text);
            let findings = Findings::of(&marks, length);
            reviewers.push(ReviewerEvents { name, events, marks, irrelevant: findings.irrelevant(length), findings });
        }
        reviewers.retain(|reviewer| !reviewer.marks.is_empty());

        let units = catalog.units_of(document);
        let outcomes: Vec<TeamVerdict> =
            units.filter_map(|unit| outcome(log, &events, &reviewers, catalog, unit, rivalry)).collect();
        let standing = |reviewer: ReviewerEvents| {
            let is_overruled =
                |own: &&TeamVerdict| own.opinions.iter().any(|own| own.reviewer == reviewer.name && !own.counts);
            let holes = outcomes.iter().filter(is_overruled).map(|own| catalog.extent(own.unit).range());
            reviewer.findings.outside(&union(holes.collect()), length)
        };
        let findings = reviewers.into_iter().map(standing).reduce(Findings::joined)?;
        Some(Self { outcomes, findings })
    }
}

impl TeamVerdict {
    /// In a conflict every opinion is shown, though none counts.
    fn shown(&self) -> impl Iterator<Item = &Opinion> {
        self.opinions.iter().filter(|opinion| opinion.counts || self.status == Status::Conflict)
    }

    /// The same for all the units of one conflict.
    pub fn dispute(&self) -> usize {
        self.first_rival.unwrap_or(self.unit)
    }

    /// As a table gives it.
    pub fn decision(&self) -> &'static str {
        if self.status == Status::Unread && self.settlement.is_some() { "overruled" } else { self.status.word() }
    }

    /// Whether a reviewer has set it aside, whatever the others say.
    pub fn is_doubted(&self) -> bool {
        self.opinions.iter().any(|opinion| opinion.status == Status::Unsure)
    }

    pub fn codes(&self) -> Vec<&str> {
        let mut codes: Vec<&str> = Vec::new();
        for code in self.shown().flat_map(|opinion| &opinion.codes) {
            if !codes.contains(&code.as_str()) {
                codes.push(code);
            }
        }
        codes
    }

    /// Everyone's, each under its writer's name where there are several reviewers.
    pub fn notes(&self) -> String {
        let signed = |opinion: &Opinion| {
            let note = opinion.note.clone()?;
            Some(if self.opinions.len() > 1 { format!("{}: {note}", name_of(&opinion.reviewer)) } else { note })
        };
        self.opinions.iter().filter_map(signed).collect::<Vec<_>>().join("\n")
    }

    pub fn reviewers(&self) -> Vec<&str> {
        self.shown().map(|opinion| opinion.reviewer.as_str()).filter(|name| !name.is_empty()).collect()
    }

    /// In milliseconds since 1970.
    pub fn time(&self) -> u64 {
        self.shown().map(|opinion| opinion.time).max().unwrap_or(0)
    }
}

/// A reviewer as a sentence names them.
pub fn name_of(reviewer: &str) -> &str {
    if reviewer.is_empty() { "(no name)" } else { reviewer }
}
