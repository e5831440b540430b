//! A trained set's scores, as a review of what the set finds starts from them.

use hare_core::analysis::prepared::{PreparedSet, ScoresHandle};
use hare_core::corpus::sorting::sort_by;
use hare_core::corpus::tokens::overlapping;
use hare_core::passages::Unit;
use hare_core::scores::set::SetInfo;
use serde::{Deserialize, Serialize};

use crate::catalog::{Catalog, Scope};
use crate::event::Queue;
use hare_core::ids::Id;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Guide {
    pub set: SetInfo,
    pub label: usize,
    /// By document: what the set ranks it by. `None` where it was not scored.
    pub keys: Vec<Option<f64>>,
    /// By document, as [`passage_scores`] gives them.
    pub passages: Vec<Vec<u16>>,
    /// Where the ranking is rolled up or ordered jointly.
    pub arranged: Option<Arranged>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Arranged {
    pub is_joint: bool,
    pub documents: Vec<usize>,
    /// Each with how many documents come before it.
    pub headings: Vec<(usize, Heading)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heading {
    pub title: String,
    pub about: String,
}

/// The score of each passage's best token.
pub fn passage_scores<S: ScoresHandle>(set: &PreparedSet<S>, row: usize, text: &str) -> Vec<u16> {
    let tokens = set.annotation(row).tokens.ranges();
    let best = |range| overlapping(&tokens, range).map(|token| set.tracks[row][0].score(token).units()).max();
    Unit::Passage.ranges(text).into_iter().map(|range| best(range).unwrap_or(0)).collect()
}

impl Guide {
    pub(crate) fn has_scored(&self, document: usize) -> bool {
        self.keys.get(document).is_some_and(Option::is_some)
    }

    /// A score for each unit, of which only the order matters.
    pub(crate) fn prior(&self, catalog: &Catalog) -> Vec<f32> {
        // Keys are too fine for single precision.
        let mut keys: Vec<f64> = self.keys.iter().flatten().copied().collect();
        sort_by(&mut keys, f64::total_cmp);
        let mut prior = vec![f32::MIN; catalog.entries().len()];
        for (document, key) in self.keys.iter().enumerate().filter_map(|(at, key)| Some((at, (*key)?))) {
            let own = &mut prior[catalog.units_of(document)];
            match catalog.unit() {
                Unit::Document => own.fill(keys.partition_point(|&other| other < key) as f32),
                Unit::Passage => own.iter_mut().zip(&self.passages[document]).for_each(|(to, &from)| *to = from.into()),
            }
        }
        prior
    }

    /// The set's own order of a scope's units, and the headings with how many units come before each. Ties are in an
    /// order that `seed` draws, since ids may follow what is relevant.
    pub(crate) fn order(
        &self,
        catalog: &Catalog,
        scope: &Scope,
        seed: Id,
    ) -> (Queue, Vec<usize>, Vec<(usize, Heading)>) {
        let Some(arranged) = &self.arranged else {
            let lot = |document: usize| catalog.units_of(document).next().map(|unit| catalog.lot(unit, seed));
            let mut ranked: Vec<_> =
                (0..self.keys.len()).filter_map(|at| Some((self.keys[at]?, lot(at), at))).collect();
            sort_by(&mut ranked, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            let documents = ranked.into_iter().map(|(.., document)| document).filter(|&own| scope.holds(own));
            // Passages are then rolled up by their document.
            let queue = if catalog.unit() == Unit::Passage { Queue::RollUp } else { Queue::Ranking };
            return (queue, documents.flat_map(|document| catalog.units_of(document)).collect(), Vec::new());
        };
        let mut units = Vec::new();
        let mut starts = Vec::new();
        for &document in &arranged.documents {
            starts.push(units.len());
            units.extend(catalog.units_of(document).filter(|_| scope.holds(document)));
        }
        let headings = arranged.headings.iter().filter_map(|(at, heading)| Some((*starts.get(*at)?, heading.clone())));
        (if arranged.is_joint { Queue::Joint } else { Queue::RollUp }, units, headings.collect())
    }
}
