//! The ranking as a search result. Tied documents count as if in every order, so no id can help a model.

use super::evaluation::Evaluation;
use super::ranks::{self, descending};

/// Documents with one score.
struct Tie {
    /// How many documents rank above them.
    before: usize,
    size: usize,
    relevant: usize,
    gain: f64,
}

/// A document's gain is its number of gold segments, and it is relevant if it has any.
pub struct Retrieval {
    ties: Vec<Tie>,
    ideal_gain: f64,
    relevant: usize,
}

fn discount(place: usize) -> f64 {
    (place as f64 + 2.0).log2().recip()
}

impl Retrieval {
    pub fn of(evaluation: &Evaluation) -> Self {
        let mut keys = Vec::new();
        let mut gains = Vec::new();
        for judged in evaluation.outcomes.iter().filter_map(|outcome| outcome.judged) {
            keys.push(judged.model.key(evaluation.settings.model_scorer));
            gains.push(judged.gold.segments as f64);
        }
        Self::new(&keys, &gains)
    }

    fn new(keys: &[f64], gains: &[f64]) -> Self {
        let mut ties = Vec::new();
        let mut before = 0;
        for tied in ranks::ties(keys) {
            let relevant = tied.iter().filter(|&&at| gains[at] > 0.0).count();
            ties.push(Tie { before, size: tied.len(), relevant, gain: tied.iter().map(|&at| gains[at]).sum() });
            before += tied.len();
        }
        let ideal_gain = descending(gains).into_iter().enumerate().map(|(place, at)| gains[at] * discount(place)).sum();
        Self { relevant: ties.iter().map(|tie| tie.relevant).sum(), ties, ideal_gain }
    }

    fn share(&self, of_tie: impl FnMut(&Tie) -> f64, whole: f64) -> Option<f64> {
        (self.relevant > 0).then(|| self.ties.iter().map(of_tie).sum::<f64>() / whole)
    }

    pub fn ndcg(&self) -> Option<f64> {
        let gained =
            |tie: &Tie| tie.gain / tie.size as f64 * (tie.before..tie.before + tie.size).map(discount).sum::<f64>();
        self.share(gained, self.ideal_gain)
    }

    /// Each tie is one step of the precision-recall curve.
    pub fn average_precision(&self) -> Option<f64> {
        let mut found = 0;
        let step = |tie: &Tie| {
            found += tie.relevant;
            tie.relevant as f64 * found as f64 / (tie.before + tie.size) as f64
        };
        self.share(step, self.relevant as f64)
    }

    pub fn recall_at(&self, k: usize) -> Option<f64> {
        let found =
            |tie: &Tie| tie.relevant as f64 * k.saturating_sub(tie.before).min(tie.size) as f64 / tie.size as f64;
        self.share(found, self.relevant as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_count_in_every_order() {
        let retrieval = Retrieval::new(&[3.0, 2.0, 2.0, 1.0], &[0.0, 2.0, 0.0, 1.0]);
        let expected = (discount(1) + discount(2) + discount(3)) / (2.0 + discount(1));
        assert!((retrieval.ndcg().unwrap() - expected).abs() < 1e-12);
        assert!((retrieval.average_precision().unwrap() - (1.0 / 3.0 + 0.5) / 2.0).abs() < 1e-12);
        assert_eq!([1, 2, 3, 9].map(|k| retrieval.recall_at(k)), [0.0, 0.25, 0.5, 1.0].map(Some));
        assert_eq!(Retrieval::new(&[1.0], &[0.0]).ndcg(), None);
    }
}
