//! Asks for the vectors that the learner can use, and takes them in. Whoever hosts the workspace makes them.

use std::collections::{HashMap, HashSet};

use hare_core::corpus::offsets::TextIndex;
use serde::{Deserialize, Serialize};

use super::seat::Seat;
use super::state::Workspace;
use crate::learner::{Pile, TrainingSet};
use crate::meaning::TextVectors;
use crate::topic::Topic;
use crate::training::training_set;

/// In units. Both are 0 where meaning would not help.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EncodedCount {
    pub done: usize,
    pub wanted: usize,
}

impl Workspace {
    /// At most `most` texts that have no vector yet: the topics' own, and then the units, the likeliest first. There
    /// are none until the text is indexed.
    pub fn texts_to_encode(&mut self, seat: &Seat, most: usize) -> Vec<String> {
        let Some((reader, _)) = self.reader(seat) else { return Vec::new() };
        let Some((pile, model)) = reader.around.pile.clone().zip(reader.model()) else { return Vec::new() };
        let training = reader.training_set();
        let judged = training.judgements.iter().map(|judgement| judgement.unit);
        let (mut units, out_of_scope): (Vec<usize>, Vec<usize>) =
            judged.chain(model.order()).partition(|&unit| reader.scope.holds(pile.units()[unit].document));
        units.extend(out_of_scope);
        // The grid suggests answers for topics that nobody has opened.
        let others = Topic::living(self.project.log()).into_iter();
        let of_others = others.flat_map(|topic| training_set(&topic, Vec::new()).texts_with_meaning());
        let texts = training.texts_with_meaning().into_iter().chain(of_others).collect();
        self.without_vectors(&pile, texts, units, most)
    }

    /// Every text that has no vector yet, for a host that waits for them all. `pile` is this workspace's index.
    pub fn all_texts_to_encode(&self, pile: &Pile, training: &TrainingSet) -> Vec<String> {
        self.without_vectors(pile, training.texts_with_meaning(), (0..pile.units().len()).collect(), usize::MAX)
    }

    fn without_vectors(&self, pile: &Pile, mut texts: Vec<String>, units: Vec<usize>, most: usize) -> Vec<String> {
        if !pile.suits_meaning() {
            return Vec::new();
        }
        let mut is_new = HashSet::new();
        texts.retain(|text| !self.vectors().has(text) && is_new.insert(text.clone()));
        let mut is_new = HashSet::new();
        let is_wanted = |&unit: &usize| {
            pile.vector_key(unit).is_some_and(|key| self.vectors().get(key).is_none() && is_new.insert(key))
        };
        let mut indices = HashMap::new();
        let text_of = |unit: usize| {
            let place = pile.units()[unit];
            let index =
                indices.entry(place.document).or_insert_with(|| TextIndex::new(self.project.text(place.document)));
            index.slice(place.range).to_owned()
        };
        texts.into_iter().chain(units.into_iter().filter(is_wanted).map(text_of)).take(most).collect()
    }

    pub fn encoded_count(&self, seat: &Seat) -> EncodedCount {
        let Some(pile) = self.topic_at(seat).and_then(|topic| self.pile(topic.unit)) else {
            return EncodedCount::default();
        };
        let keys: Vec<_> = (0..pile.units().len()).filter_map(|unit| pile.vector_key(unit)).collect();
        EncodedCount { wanted: keys.len(), done: keys.iter().filter(|&&key| self.vectors().get(key).is_some()).count() }
    }

    /// All that were added, to be stored.
    pub fn vectors(&self) -> &TextVectors {
        &self.vectors
    }
}
