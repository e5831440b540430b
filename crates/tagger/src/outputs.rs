//! How labels map onto a network's softmaxes, from gold to targets and from probabilities to scores.

use crate::nn::loss::Target;
use crate::nn::matrix::Matrix;
use crate::recipe::{Preset, Recipe};
use hare_core::corpus::gold::TokenGold;
use hare_core::scores::set::Mode;

/// A label's classes in a sequence model, in order.
const BEGINS: usize = 0;
const GOES_ON: usize = 1;
const ENDED: usize = 2;

/// Class 0 of each softmax is "no label". A label then takes one class, or in a sequence model three:
/// a segment begins here, goes on here, or ended just before. Those give the transitions per token.
#[derive(Clone, Copy, Debug)]
pub struct Outputs {
    labels: usize,
    /// All of them where labels compete, and otherwise one.
    labels_per_softmax: usize,
    classes_per_label: usize,
}

/// One label's probabilities for one token.
#[derive(Clone, Copy, Debug)]
pub struct Belief {
    pub relevant: f32,
    pub begins: f32,
    ended: f32,
}

impl Belief {
    /// The probability of being relevant after an irrelevant token.
    pub fn enters(self) -> f32 {
        (self.begins + 1e-9) / (1.0 - self.was_relevant() + 2e-9).max(self.begins + 1e-9)
    }

    /// The probability of being relevant after a relevant token.
    pub fn stays(self) -> f32 {
        (self.goes_on() + 1e-9) / (self.was_relevant() + 2e-9)
    }

    fn goes_on(self) -> f32 {
        self.relevant - self.begins
    }

    fn was_relevant(self) -> f32 {
        self.goes_on() + self.ended
    }
}

impl Outputs {
    pub fn new(recipe: &Recipe, labels: usize) -> Self {
        let labels_per_softmax = if recipe.mode == Mode::Multiclass { labels } else { 1 };
        Self { labels, labels_per_softmax, classes_per_label: if recipe.preset == Preset::Paper { 1 } else { 3 } }
    }

    pub fn classes(self) -> usize {
        1 + self.labels_per_softmax * self.classes_per_label
    }

    pub fn width(self) -> usize {
        self.labels / self.labels_per_softmax * self.classes()
    }

    pub fn has_transitions(self) -> bool {
        self.classes_per_label == 3
    }

    /// One target per softmax. Where competing labels overlap, the first wins.
    pub fn targets(
        self,
        gold: &[Option<TokenGold>],
        token: usize,
        starts_afresh: bool,
        class_weight: f32,
    ) -> impl Iterator<Item = Target> {
        gold.chunks(self.labels_per_softmax).map(move |gold| {
            let label_at =
                |token: usize| gold.iter().position(|gold| gold.as_ref().is_some_and(|gold| gold.relevant.get(token)));
            let continues = self.has_transitions() && !starts_afresh && token > 0;
            let before = if continues { label_at(token - 1) } else { None };
            let class = |label: usize, part: usize| 1 + label * self.classes_per_label + part;
            let is_reviewed = |gold: &Option<TokenGold>| gold.as_ref().is_some_and(|gold| gold.get(token).is_some());
            match label_at(token) {
                Some(label) if before == Some(label) => Target { class: class(label, GOES_ON), weight: class_weight },
                Some(label) => Target { class: class(label, BEGINS), weight: class_weight },
                None if !gold.iter().all(is_reviewed) => Target::default(),
                None => Target { class: before.map_or(0, |label| class(label, ENDED)), weight: 1.0 },
            }
        })
    }

    pub fn beliefs(self, probabilities: &Matrix, label: usize) -> impl Iterator<Item = Belief> {
        let softmax = label / self.labels_per_softmax;
        let place_in_softmax = label % self.labels_per_softmax;
        let start = softmax * self.classes() + 1 + place_in_softmax * self.classes_per_label;
        probabilities.each_row().map(move |row| match row[start..start + self.classes_per_label] {
            [begins, goes_on, ended] => Belief { relevant: begins + goes_on, begins, ended },
            _ => Belief { relevant: row[start], begins: 0.0, ended: 0.0 },
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use hare_core::corpus::bits::Bits;

    #[test]
    fn unreviewed_tokens_and_uncovered_labels_are_no_target() {
        let outputs = Outputs::new(&Recipe { mode: Mode::Multilabel, ..Recipe::new(Preset::Fast, None) }, 2);
        let range = |start, end| Bits::from_ranges(5, std::iter::once(start..end));
        let gold = [Some(TokenGold { relevant: range(1, 3), reviewed: Some(range(0, 4)) }), None];
        let found: Vec<_> =
            (0..5).flat_map(|token| outputs.targets(&gold, token, false, 2.0)).map(|t| (t.class, t.weight)).collect();
        assert_eq!(
            found.iter().step_by(2).collect::<Vec<_>>(),
            [&(0, 1.0), &(1, 2.0), &(2, 2.0), &(3, 1.0), &(0, 0.0)]
        );
        assert!(found.iter().skip(1).step_by(2).all(|&(_, weight)| weight == 0.0));
    }
}
