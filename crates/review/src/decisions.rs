//! The latest decision on each part of one text. It needs no text, so logs can be compared without any.

use std::collections::{BTreeMap, BTreeSet};

use crate::event::{Decision, Event, Extent, Moment, Reached};
use crate::ranges::without;
use hare_core::corpus::offsets::CharRange;

/// When a decision was made, and what the reader was reading.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Occasion {
    pub moment: Moment,
    pub extent: Extent,
    pub reached: Reached,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Answer {
    pub relevant: bool,
    /// A correction keeps the extent's place in the order of reading.
    pub first: Occasion,
    pub last: Moment,
}

/// A stretch of text that was accepted or rejected.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    pub range: CharRange,
    pub accepted: bool,
    pub occasion: Occasion,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Decisions {
    pub answers: BTreeMap<Extent, Answer>,
    pub complete: BTreeMap<Extent, Occasion>,
    /// No two overlap.
    pub strokes: Vec<Stroke>,
    pub unsure: BTreeMap<Extent, Moment>,
    pub codes: BTreeSet<(Extent, String)>,
    pub notes: BTreeMap<Extent, String>,
}

impl Decisions {
    /// `events` are in order of time.
    pub fn of<'a>(events: impl Iterator<Item = &'a Event>) -> Self {
        let mut decisions = Self::default();
        for event in events {
            let Some(judging) = event.judging() else { continue };
            let occasion = Occasion { moment: event.moment(), extent: judging.extent, reached: judging.reached };
            decisions.apply(&judging.decision, occasion);
        }
        decisions
    }

    fn apply(&mut self, decision: &Decision, occasion: Occasion) {
        let extent = occasion.extent;
        if matches!(decision, Decision::Relevant(_) | Decision::Complete(true) | Decision::Accept(_)) {
            self.unsure.remove(&extent);
        }
        match *decision {
            Decision::Relevant(relevant) => {
                let first = self.answers.get(&occasion.extent).map_or(occasion, |earlier| earlier.first);
                self.answers.insert(occasion.extent, Answer { relevant, first, last: occasion.moment });
            }
            Decision::Complete(true) => _ = self.complete.entry(occasion.extent).or_insert(occasion),
            Decision::Complete(false) => _ = self.complete.remove(&occasion.extent),
            Decision::Accept(range) => self.paint(Stroke { range, accepted: true, occasion }),
            Decision::Reject(range) => self.paint(Stroke { range, accepted: false, occasion }),
            Decision::Unmark(range) => self.erase(range),
            Decision::Unsure => {
                self.answers.remove(&extent);
                self.unsure.insert(extent, occasion.moment);
            }
            Decision::Code { ref code, applies: true } => _ = self.codes.insert((extent, code.clone())),
            Decision::Code { ref code, applies: false } => _ = self.codes.remove(&(extent, code.clone())),
            Decision::Note(ref note) if note.is_empty() => _ = self.notes.remove(&extent),
            Decision::Note(ref note) => _ = self.notes.insert(extent, note.clone()),
            Decision::Settle(_) | Decision::Value(_) | Decision::NoneSeen { .. } => {}
        }
    }

    fn paint(&mut self, stroke: Stroke) {
        self.erase(stroke.range);
        self.strokes.push(stroke);
    }

    fn erase(&mut self, hole: CharRange) {
        for stroke in std::mem::take(&mut self.strokes) {
            let left = without(&[stroke.range], &[hole]);
            self.strokes.extend(left.into_iter().map(|range| Stroke { range, ..stroke }));
        }
    }
}
