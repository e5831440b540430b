//! Which documents are in the part of a pile that a reviewer takes on.
//!
//! That is recorded as it is drawn, so later files, duplicates and colleagues cannot rewrite it.

use std::collections::{BTreeSet, HashSet};

use crate::catalog::Catalog;
use crate::event::{Act, Event, Moment, Portion};
use crate::log::Log;
use crate::marks::Marks;
use crate::project::Project;
use hare_core::ids::Id;

const USUAL_SAMPLE: u32 = 50;

fn taken<'a>(log: &'a Log, topic: Id, reviewer: &'a str) -> impl Iterator<Item = (Moment, Portion)> {
    let own = log.descriptions(topic).filter(move |event| log.reviewer_of(event) == reviewer);
    own.filter_map(|event| if let Act::Take(portion) = event.act { Some((event.moment(), portion)) } else { None })
}

/// Each portion that the reviewer has read in, once, with the present one last.
pub fn history(log: &Log, topic: Id, reviewer: &str) -> Vec<Portion> {
    let taken: Vec<_> = taken(log, topic, reviewer).collect();
    let decided = || log.decisions(topic).filter(|event| log.reviewer_of(event) == reviewer).map(Event::moment);
    let mut portions = vec![Portion::All];
    for (index, &(since, portion)) in taken.iter().enumerate() {
        if taken.get(index + 1).is_none_or(|&(until, _)| decided().any(|moment| since < moment && moment < until)) {
            portions.retain(|earlier| *earlier != portion);
            portions.push(portion);
        }
    }
    portions
}

pub fn present(log: &Log, topic: Id, reviewer: &str) -> Portion {
    taken(log, topic, reviewer).last().map(|(_, portion)| portion).unwrap_or_default()
}

/// A sample is shared only by those who take one size, so that of the latest is offered.
pub fn sample_size(log: &Log, topic: Id) -> u32 {
    let size = |event: &Event| if let Act::Take(Portion::Sample(size)) = event.act { Some(size) } else { None };
    log.descriptions(topic).filter_map(size).last().unwrap_or(USUAL_SAMPLE)
}

/// Draws portions for one reviewer in one topic.
pub struct Dealer<'a> {
    pub project: &'a Project,
    pub catalog: &'a Catalog,
    pub topic: Id,
    pub reviewer: &'a str,
}

impl Dealer<'_> {
    /// Whether each document is in `portion`. Folded duplicates stay together.
    pub fn members(&self, portion: Portion) -> Vec<bool> {
        let mut texts = self.recorded(portion).unwrap_or_default();
        for act in self.unrecorded(portion) {
            match act {
                Act::Draw { portion: drawn, texts: more } if drawn == portion => texts.extend(more),
                _ => {}
            }
        }
        let is_listed = |document| self.group(document).any(|text| texts.contains(&text));
        let is_in = |document| match portion {
            Portion::All => true,
            Portion::Rest => !is_listed(document),
            Portion::Share { .. } | Portion::Sample(_) => is_listed(document),
        };
        self.documents().map(is_in).collect()
    }

    /// The draws that `portion` needs, and that the log lacks.
    pub fn unrecorded(&self, portion: Portion) -> Vec<Act> {
        match portion {
            Portion::All => Vec::new(),
            Portion::Share { of, .. } => self.deal(of),
            _ if self.recorded(portion).is_some() => Vec::new(),
            Portion::Rest => vec![self.draw(portion, self.documents().filter(|&own| self.is_read_by_others(own)))],
            Portion::Sample(size) => vec![self.sample(size)],
        }
    }

    fn documents(&self) -> std::ops::Range<usize> {
        0..self.project.documents().len()
    }

    fn text(&self, document: usize) -> Id {
        self.project.records().digests()[document].short()
    }

    fn group(&self, document: usize) -> impl Iterator<Item = Id> {
        self.project.duplicates().folded_with(document).chain([document]).map(|member| self.text(member))
    }

    /// The same for a document and its duplicates, in whatever order they were opened.
    fn lot(&self, document: usize) -> u64 {
        let members = self.project.duplicates().folded_with(document).chain([document]);
        let least = members.map(|member| self.project.records().digests()[member]).min();
        Id::derived_from(&format!("{} {}", self.topic, least.expect("it is its own member"))).0
    }

    fn draw(&self, portion: Portion, documents: impl Iterator<Item = usize>) -> Act {
        let texts: BTreeSet<Id> = documents.map(|document| self.text(document)).collect();
        Act::Draw { portion, texts: texts.into_iter().collect() }
    }

    /// A share has what any reviewer dealt to it. A sample and the rest are as this reviewer drew them.
    fn recorded(&self, wanted: Portion) -> Option<HashSet<Id>> {
        let log = self.project.log();
        let mut recorded: Option<HashSet<Id>> = None;
        for event in log.descriptions(self.topic) {
            let is_own = log.reviewer_of(event) == self.reviewer;
            match (&event.act, wanted) {
                (Act::Take(Portion::Rest), Portion::Rest) if is_own => recorded = None,
                (Act::Draw { portion, texts }, Portion::Share { .. }) if *portion == wanted => {
                    recorded.get_or_insert_default().extend(texts);
                }
                (Act::Draw { portion, texts }, _) if *portion == wanted && is_own => {
                    recorded.get_or_insert_with(|| texts.iter().copied().collect());
                }
                _ => {}
            }
        }
        recorded
    }

    /// Gives a share to each document that has none yet.
    fn deal(&self, of: u32) -> Vec<Act> {
        let mut dealt: HashSet<Id> = HashSet::new();
        for event in self.project.log().descriptions(self.topic) {
            match &event.act {
                Act::Draw { portion: Portion::Share { of: own, .. }, texts } if *own == of => dealt.extend(texts),
                _ => {}
            }
        }
        let undealt = self.documents().filter(|&own| !self.group(own).any(|text| dealt.contains(&text)));
        let mut numbered: Vec<(u32, usize)> =
            undealt.map(|own| ((self.lot(own) % u64::from(of.max(1))) as u32 + 1, own)).collect();
        numbered.sort_unstable();
        let share =
            |own: &[(u32, usize)]| self.draw(Portion::Share { number: own[0].0, of }, own.iter().map(|own| own.1));
        numbered.chunk_by(|a, b| a.0 == b.0).map(share).collect()
    }

    /// The one that a colleague drew first, if there is one of this size.
    fn sample(&self, size: u32) -> Act {
        let portion = Portion::Sample(size);
        let mut acts = self.project.log().descriptions(self.topic).map(|event| &event.act);
        if let Some(drawn) = acts.find(|act| matches!(act, Act::Draw { portion: own, .. } if *own == portion)) {
            return drawn.clone();
        }
        let lots: Vec<u64> = self.documents().map(|document| self.lot(document)).collect();
        let first_left_out = lots.iter().collect::<BTreeSet<_>>().into_iter().nth(size as usize);
        self.draw(portion, self.documents().filter(|&own| first_left_out.is_none_or(|limit| lots[own] < *limit)))
    }

    /// A text is left out only if every document that has it was read.
    fn is_read_by_others(&self, document: usize) -> bool {
        let is_read = |&twin: &usize| {
            let events = self.project.decisions_on(self.topic, twin);
            let others = events.iter().filter(|event| self.project.log().reviewer_of(event) != self.reviewer);
            let marks = Marks::without_text(others.map(AsRef::as_ref));
            self.catalog.units_of(twin).all(|unit| marks.verdict(self.catalog.extent(unit)).is_some())
        };
        let twins = self.project.records().twins(document);
        twins[0] == document && twins.iter().all(is_read)
    }
}
