//! The likeliest tags for a run of tokens, among those in which every span has a beginning.

use std::ops::Range;

use crate::corpus::bits::Bits;
use crate::scores::Annotation;
use crate::scores::score::Score;

/// A token that scores less for every label is outside any span. That leaves little to search.
const LEAST_SCORE: f64 = 0.02;
/// A stored 0 is a rounded figure, and must not rule a path out.
const LEAST_PROBABILITY: f64 = 1e-5;

pub struct Found {
    pub label: usize,
    pub tokens: Range<usize>,
    /// The mean of its tokens'.
    pub score: Score,
}

/// One label's columns.
struct Rival {
    label: usize,
    scores: Vec<Score>,
    begins: Vec<Score>,
}

#[derive(Clone, Copy, PartialEq)]
enum Tag {
    Outside,
    /// With the rival's index.
    Begins(usize),
    GoesOn(usize),
}

impl Tag {
    fn all(rivals: usize) -> Vec<Self> {
        let inside = (0..rivals).flat_map(|rival| [Self::Begins(rival), Self::GoesOn(rival)]);
        [Self::Outside].into_iter().chain(inside).collect()
    }

    fn log_probability(self, rivals: &[Rival], token: usize) -> f64 {
        let probability = match self {
            Self::Outside => 1.0 - rivals.iter().map(|rival| rival.scores[token].value()).sum::<f64>(),
            Self::Begins(rival) => rivals[rival].begins[token].value(),
            Self::GoesOn(rival) => rivals[rival].scores[token].value() - rivals[rival].begins[token].value(),
        };
        libm::log(probability.max(LEAST_PROBABILITY))
    }
}

/// A token takes at most one of `labels`.
pub fn decode(annotation: &Annotation, labels: &[usize], breaks: &Bits) -> Vec<Found> {
    let unpacked = |&label: &usize| {
        let columns = &annotation.labels[label];
        Some(Rival { label, scores: columns.scores.unpack(), begins: columns.begins.as_ref()?.unpack() })
    };
    let rivals: Vec<Rival> = labels.iter().filter_map(unpacked).collect();
    let least = Score::nearest(LEAST_SCORE);
    let mut candidates = Bits::zeros(annotation.tokens.len());
    for rival in &rivals {
        for (token, _) in rival.scores.iter().enumerate().filter(|&(_, &score)| score >= least) {
            candidates.fill(token..token + 1);
        }
    }
    let mut found = Vec::new();
    for run in candidates.runs(breaks) {
        let path = best_path(&rivals, run.clone());
        let mut start = run.start;
        for span in path.chunk_by(|_, next| matches!(next, Tag::GoesOn(_))) {
            let tokens = start..start + span.len();
            start = tokens.end;
            if let Tag::Begins(rival) = span[0] {
                let Rival { label, scores, .. } = &rivals[rival];
                let sum: f64 = scores[tokens.clone()].iter().map(|score| score.value()).sum();
                found.push(Found { label: *label, score: Score::nearest(sum / span.len() as f64), tokens });
            }
        }
    }
    found
}

fn best_path(rivals: &[Rival], run: Range<usize>) -> Vec<Tag> {
    let tags = Tag::all(rivals.len());
    let best_of =
        |totals: &[f64], among: Range<usize>| among.max_by(|&a, &b| totals[a].total_cmp(&totals[b])).unwrap_or(0);
    let mut totals: Vec<f64> = tags.iter().map(|&tag| if tag == Tag::Outside { 0.0 } else { f64::MIN }).collect();
    // For each token and tag, the best tag before it.
    let mut before = Vec::with_capacity(run.len() * tags.len());
    for token in run {
        let earlier = totals.clone();
        let best = best_of(&earlier, 0..tags.len());
        for (at, tag) in tags.iter().enumerate() {
            // A span goes on from its own beginning, which is listed just before, or from itself.
            let from = if let Tag::GoesOn(_) = tag { best_of(&earlier, at - 1..at + 1) } else { best };
            totals[at] = earlier[from] + tag.log_probability(rivals, token);
            before.push(from);
        }
    }
    let mut at = best_of(&totals, 0..tags.len());
    let mut path = Vec::new();
    for choices in before.chunks(tags.len()).rev() {
        path.push(tags[at]);
        at = choices[at];
    }
    path.reverse();
    path
}
