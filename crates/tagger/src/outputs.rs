//! How labels map onto a network's softmaxes, from gold to targets and from probabilities to scores.

use super::nn::loss::Target;
use super::nn::matrix::Matrix;
use super::recipe::{Preset, Recipe};
use hare_core::corpus::gold::TokenGold;
use hare_core::scores::set::Mode;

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
    /// The probability of being relevant after an irrelevant token, and after a relevant one.
    pub fn transitions(self) -> [f32; 2] {
        let goes_on = self.relevant - self.begins;
        let was_relevant = goes_on + self.ended;
        [
            (self.begins + 1e-9) / (1.0 - was_relevant + 2e-9).max(self.begins + 1e-9),
            (goes_on + 1e-9) / (was_relevant + 2e-9),
        ]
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
        follows_break: bool,
        class_weight: f32,
    ) -> impl Iterator<Item = Target> {
        gold.chunks(self.labels_per_softmax).map(move |gold| {
            let label_at =
                |token: usize| gold.iter().position(|gold| gold.as_ref().is_some_and(|gold| gold.relevant.get(token)));
            let before = token.checked_sub(1).filter(|_| self.has_transitions() && !follows_break).and_then(label_at);
            let class = |label: usize, part: usize| 1 + label * self.classes_per_label + part;
            match label_at(token) {
                Some(label) => Target { class: class(label, usize::from(before == Some(label))), weight: class_weight },
                None if gold.iter().any(|gold| gold.as_ref().and_then(|gold| gold.get(token)).is_none()) => {
                    Target::default()
                }
                None => Target { class: before.map_or(0, |label| class(label, 2)), weight: 1.0 },
            }
        })
    }

    pub fn beliefs(self, probabilities: &Matrix, label: usize) -> impl Iterator<Item = Belief> {
        let start = label / self.labels_per_softmax * self.classes()
            + 1
            + label % self.labels_per_softmax * self.classes_per_label;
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
