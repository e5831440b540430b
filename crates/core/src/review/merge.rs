//! Joins another log to this one, and says what that changed.

use std::collections::BTreeSet;

use super::decisions::Decisions;
use super::event::{Event, Extent};
use super::ids::{Digest, Id};
use super::log::Log;
use crate::corpus::offsets::CharRange;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Merged {
    /// The events that were new.
    pub added: Vec<Event>,
    /// How many decisions were here already.
    pub known_decisions: usize,
    pub conflicts: Vec<Conflict>,
}

/// A text on which one reviewer's two logs disagree, where neither decision was made in knowledge of the other. The
/// later stands, and both stay in the log.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Conflict {
    pub topic: Id,
    pub text: Digest,
    /// Where the first disagreement starts.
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
            Some(_) if ours.get(event.id).is_some() => known_decisions += 1,
            Some(judging) => _ = changed.insert((event.topic, judging.text, theirs.reviewer_of(event))),
            None => {}
        }
    }
    let conflicts = changed
        .into_iter()
        .filter_map(|(topic, text, reviewer)| conflict(ours, &theirs, topic, text, reviewer))
        .collect();
    Ok(Merged { added: ours.extend(events).to_vec(), known_decisions, conflicts })
}

/// That some text is relevant, or that it is not.
struct Claim {
    range: CharRange,
    relevant: bool,
    /// A document that is relevant need not be so in any given part.
    is_only_somewhere: bool,
}

impl Claim {
    fn contradicts(&self, other: &Self) -> bool {
        let (yes, no) = if self.relevant { (self, other) } else { (other, self) };
        let meet = if yes.is_only_somewhere { no.range.contains(yes.range) } else { no.range.overlaps(yes.range) };
        self.relevant != other.relevant && meet
    }
}

/// What stands in `own` on the strength of events that `other` lacks.
fn own_claims(own: &Log, other: &Log, topic: Id, text: Digest, reviewer: &str) -> Vec<Claim> {
    let decisions = Decisions::of(own.decisions_by(topic, text, reviewer));
    let mut claims = Vec::new();
    for (extent, answer) in decisions.answers.iter().filter(|(_, answer)| other.get(answer.last.event()).is_none()) {
        let is_only_somewhere = *extent == Extent::Document || decisions.strokes.iter().any(|own| own.accepted);
        claims.push(Claim { range: extent.range(), relevant: answer.relevant, is_only_somewhere });
    }
    for stroke in decisions.strokes.iter().filter(|stroke| other.get(stroke.occasion.moment.event()).is_none()) {
        claims.push(Claim { range: stroke.range, relevant: stroke.accepted, is_only_somewhere: false });
    }
    claims
}

fn conflict(ours: &Log, theirs: &Log, topic: Id, text: Digest, reviewer: &str) -> Option<Conflict> {
    let their_claims = own_claims(theirs, ours, topic, text, reviewer);
    let disputed_at = |claim: &Claim| {
        let opposed = their_claims.iter().find(|other| claim.contradicts(other))?;
        Some(claim.range.start.max(opposed.range.start))
    };
    let at = own_claims(ours, theirs, topic, text, reviewer).iter().filter_map(disputed_at).min()?;
    Some(Conflict { topic, text, at })
}
