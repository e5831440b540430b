//! All that a reader has told the learner.

use hare_core::search::query::Query;
use serde::{Deserialize, Serialize};

/// Up to this many verdicts, each is learnt from at once.
const EAGER_VERDICTS: usize = 100;
/// After that one verdict changes little, so learning waits until they have grown by one part in this many.
const GROWTH_PARTS: usize = 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TrainingSet {
    pub queries: Vec<String>,
    /// In the order given. A later one on the same unit replaces the earlier.
    pub judgements: Vec<Judgement>,
    /// Texts that are no units of the pile, and show what the topic is or is not.
    #[serde(default)]
    pub examples: Vec<Marked>,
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

/// A text that the reader picked out.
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

impl TrainingSet {
    pub fn from_query(query: impl Into<String>) -> Self {
        Self { queries: vec![query.into()], ..Self::default() }
    }

    /// The texts whose vectors the learner can use, beside those of the units.
    pub fn texts_with_meaning(&self) -> Vec<String> {
        let wordings = self.queries.iter().map(|query| wording(query));
        let examples = self.examples.iter().map(|example| example.text.clone());
        wordings.chain(examples).filter(|text| !text.trim().is_empty()).collect()
    }

    /// Without the judgements that wait for the next training. Each unit must have one at most.
    pub fn as_learnt(mut self) -> Self {
        self.judgements.truncate(learnt(self.judgements.iter()));
        self
    }

    /// The last judgement on each unit of a pile that has `units`, in the order given.
    pub(super) fn latest(&self, units: usize) -> Vec<&Judgement> {
        let mut is_judged = vec![false; units];
        let mut latest = Vec::new();
        for judgement in self.judgements.iter().rev() {
            if judgement.unit < units && !is_judged[judgement.unit] {
                is_judged[judgement.unit] = true;
                latest.push(judgement);
            }
        }
        latest.reverse();
        latest
    }
}

/// Whether a query is words alone. Any other says just what a match must hold, so meaning cannot stand in for one.
pub fn is_plain(text: &str) -> bool {
    let query = Query::parse(text);
    query.exclusions.is_empty() && query.phrases.is_empty() && !Query::has_syntax(text)
}

/// What a query looks for, as an encoder should read it. To one, an excluded word would seem to be wanted.
pub(super) fn wording(text: &str) -> String {
    if is_plain(text) {
        return text.trim().to_owned();
    }
    let query = Query::parse(text);
    [query.phrases.concat(), query.words].concat().join(" ").replace(['*', '?'], "")
}

/// How many of so many verdicts the schedule has learnt from.
pub fn learnt_count(verdicts: usize) -> usize {
    let mut scheduled = verdicts.min(EAGER_VERDICTS);
    while scheduled >= EAGER_VERDICTS && scheduled + scheduled / GROWTH_PARTS <= verdicts {
        scheduled += scheduled / GROWTH_PARTS;
    }
    scheduled
}

/// How many of the judgements have been learnt from by now. Marking a part takes trouble, so it never waits.
pub(super) fn learnt<'a>(mut judgements: impl ExactSizeIterator<Item = &'a Judgement> + DoubleEndedIterator) -> usize {
    let scheduled = learnt_count(judgements.len());
    scheduled.max(judgements.rposition(|judgement| !judgement.marked.is_empty()).map_or(0, |last| last + 1))
}
