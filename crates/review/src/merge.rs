//! Joins another log to this one, and says what that changed.

use std::collections::BTreeSet;

use crate::decisions::Decisions;
use crate::event::{Event, Extent, Judging, Moment, RecordKey};
use crate::log::Log;
use hare_core::corpus::offsets::CharRange;
use hare_core::ids::{Digest, Id};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Merged {
    /// The events that were new.
    pub added: Vec<Event>,
    /// How many decisions were here already.
    pub known_decisions: usize,
    pub conflicts: Vec<Conflict>,
}

/// Two decisions of one reviewer that disagree, where neither was made in knowledge of the other. Both stay in the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Conflict {
    pub ours: Id,
    pub theirs: Id,
    /// Where the disagreement starts.
    pub at: u32,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("two different events have the id {0}, so the file was edited or damaged")]
pub struct Altered(Id);

/// Leaves `ours` as it was if it fails.
pub fn merge(ours: &mut Log, events: Vec<Event>) -> Result<Merged, Altered> {
    let theirs: Log = events.iter().cloned().collect();
    let is_altered =
        |event: &&Event| [&*ours, &theirs].iter().any(|log| log.get(event.id).is_some_and(|own| own != *event));
    if let Some(altered) = events.iter().find(is_altered) {
        return Err(Altered(altered.id));
    }

    let mut known_decisions = 0;
    let mut changed = BTreeSet::new();
    for event in theirs.events() {
        match event.judging() {
            Some(own) if ours.get(event.id).is_some() => known_decisions += usize::from(own.stands_alone()),
            Some(judging) => {
                _ = changed.insert(Subject {
                    topic: event.topic,
                    text: judging.text,
                    twin: twin(judging),
                    reviewer: theirs.reviewer_of(event),
                })
            }
            None => {}
        }
    }
    let conflicts = changed.into_iter().flat_map(|subject| conflicts(ours, &theirs, subject)).collect();
    Ok(Merged { added: ours.extend(events).to_vec(), known_decisions, conflicts })
}

/// One reviewer's decisions on one document.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Subject<'a> {
    topic: Id,
    text: Digest,
    twin: Option<RecordKey>,
    reviewer: &'a str,
}

fn twin(judging: &Judging) -> Option<RecordKey> {
    judging.record.filter(|key| key.has_twin)
}

/// That some text is relevant, or is not, or that the reader is unsure.
struct Claim {
    event: Id,
    range: CharRange,
    relevant: Option<bool>,
    /// A document that is relevant need not be so in any given part.
    is_only_somewhere: bool,
}

impl Claim {
    fn contradicts(&self, other: &Self) -> bool {
        let (yes, no) = if self.relevant == Some(true) { (self, other) } else { (other, self) };
        let meet = if yes.is_only_somewhere { no.range.contains(yes.range) } else { no.range.overlaps(yes.range) };
        self.relevant != other.relevant && meet
    }
}

/// What stands in `own` on the strength of events that `other` lacks.
fn own_claims(own: &Log, other: &Log, subject: Subject) -> Vec<Claim> {
    let events = own.decisions_by(subject.topic, subject.text, subject.reviewer);
    let decisions = Decisions::of(events.filter(|event| event.judging().is_some_and(|own| twin(own) == subject.twin)));
    let claim =
        |moment: Moment, range, relevant| Claim { event: moment.event(), range, relevant, is_only_somewhere: false };
    let mut claims = Vec::new();
    for (extent, answer) in &decisions.answers {
        let is_only_somewhere = *extent == Extent::Document || decisions.strokes.iter().any(|own| own.accepted);
        claims.push(Claim { is_only_somewhere, ..claim(answer.last, extent.range(), Some(answer.relevant)) });
    }
    claims.extend(decisions.strokes.iter().map(|own| claim(own.occasion.moment, own.range, Some(own.accepted))));
    claims.extend(decisions.unsure.iter().map(|(extent, &moment)| claim(moment, extent.range(), None)));
    claims.retain(|claim| other.get(claim.event).is_none());
    claims
}

fn conflicts(ours: &Log, theirs: &Log, subject: Subject) -> Vec<Conflict> {
    let their_claims = own_claims(theirs, ours, subject);
    let conflict = |claim: Claim| {
        let opposed = their_claims.iter().find(|other| claim.contradicts(other))?;
        Some(Conflict { ours: claim.event, theirs: opposed.event, at: claim.range.start.max(opposed.range.start) })
    };
    own_claims(ours, theirs, subject).into_iter().filter_map(conflict).collect()
}

impl Conflict {
    /// The decision that was truly the later, where the log's order has the other stand. A time that is still to come
    /// at `now` is from a clock that runs fast, and says nothing.
    pub fn outranked(self, log: &Log, now: u64) -> Option<&Event> {
        const TOLERANCE_MS: u64 = 60_000;
        let trusted = |event: &Event| Some(event.time()).filter(|&time| time <= now.saturating_add(TOLERANCE_MS));
        let mut both = [log.get(self.ours)?, log.get(self.theirs)?];
        both.sort_by_key(|event| event.moment());
        (trusted(both[0]) > trusted(both[1])).then_some(both[0])
    }
}
