//! All that a reader has told the learner.

use serde::{Deserialize, Serialize};

/// Up to this many verdicts, each is learnt from at once.
const EAGER_VERDICTS: usize = 100;
/// After that one verdict changes little, so learning waits until they have grown by one part in this many.
const GROWTH_PARTS: usize = 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub queries: Vec<String>,
    /// In the order given. A later one on the same unit replaces the earlier.
    pub judgements: Vec<Judgement>,
    /// A trained set's score for each unit, to start from. Only their order matters.
    pub prior: Option<Vec<f32>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judgement {
    /// An index into [`super::Pile::units`].
    pub unit: usize,
    pub relevant: bool,
    pub marked: Vec<Marked>,
}

/// A part of a unit that the reader picked out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Marked {
    pub text: String,
    pub relevant: bool,
}

impl Judgement {
    pub fn new(unit: usize, relevant: bool) -> Self {
        Self { unit, relevant, marked: Vec::new() }
    }
}

impl Evidence {
    pub fn from_query(query: impl Into<String>) -> Self {
        Self { queries: vec![query.into()], ..Self::default() }
    }

    /// The last judgement on each unit of a pile that has `units`, in the order given.
    pub(super) fn standing(&self, units: usize) -> Vec<&Judgement> {
        let mut is_judged = vec![false; units];
        let mut standing = Vec::new();
        for judgement in self.judgements.iter().rev() {
            if judgement.unit < units && !is_judged[judgement.unit] {
                is_judged[judgement.unit] = true;
                standing.push(judgement);
            }
        }
        standing.reverse();
        standing
    }
}

/// How many more verdicts it takes, from one learning at `verdicts`, until the next.
pub(super) fn verdicts_to_next_lesson(verdicts: usize) -> usize {
    if verdicts < EAGER_VERDICTS { 1 } else { verdicts / GROWTH_PARTS }
}

/// The judgements that have been learnt from by now. Marking a part takes trouble, so it never waits.
pub(super) fn learnt<'a, 'b>(standing: &'a [&'b Judgement]) -> &'a [&'b Judgement] {
    let mut scheduled = 0;
    while scheduled + verdicts_to_next_lesson(scheduled) <= standing.len() {
        scheduled += verdicts_to_next_lesson(scheduled);
    }
    let last_marked = standing.iter().rposition(|judgement| !judgement.marked.is_empty());
    &standing[..scheduled.max(last_marked.map_or(0, |at| at + 1))]
}
