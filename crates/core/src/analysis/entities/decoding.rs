//! The spans that a sequence model most believes in, each weighed whole: it begins here, goes on, and ends there.

use std::ops::Range;

use crate::corpus::bits::Bits;
use crate::corpus::sorting::sort_by_key;
use crate::scores::score::Score;
use crate::scores::{Annotation, LabelScores};

/// A span raises F1 if it is right more often than half of that F1, which is near 0.9 for a good tagger.
const LEAST_PROBABILITY: f64 = 0.45;
/// No choice of ends is likely for a span of so many tokens, so it is enough that its tokens are.
const LONG_SPAN: usize = 8;
const LEAST_MEAN_SCORE: f64 = 0.5;
/// A span is followed no further once it is this unlikely.
const HOPELESS: f64 = 0.01;

pub struct Found {
    pub label: usize,
    pub tokens: Range<usize>,
    /// The mean of its tokens'.
    pub score: Score,
    /// That it has exactly these ends.
    probability: Score,
}

/// One label's columns.
struct Rival {
    label: usize,
    scores: Vec<Score>,
    begins: Vec<Score>,
    stays: Vec<Score>,
}

impl Rival {
    fn new(label: usize, columns: &LabelScores) -> Option<Self> {
        let begins = columns.begins.as_ref()?.unpack();
        let stays = columns.transitions.as_ref()?.after_relevant.unpack();
        Some(Self { label, scores: columns.scores.unpack(), begins, stays })
    }

    /// The probability that a span which holds the token before this one holds this one too.
    /// The model says so twice, in its transition and in the two scores, and the geometric mean beats either.
    fn goes_on(&self, token: usize, breaks: &Bits) -> f64 {
        if token == self.scores.len() || breaks.get(token) {
            return 0.0;
        }
        let continuing = (self.scores[token].value() - self.begins[token].value()).max(0.0);
        let by_scores = (continuing / self.scores[token - 1].value().max(HOPELESS)).min(1.0);
        (self.stays[token].value() * by_scores).sqrt()
    }

    fn add_spans_from(&self, start: usize, breaks: &Bits, spans: &mut Vec<Found>) {
        let mut reached = self.begins[start].value();
        let mut score_sum = 0.0;
        let mut tokens = start..start;
        while reached > HOPELESS {
            score_sum += self.scores[tokens.end].value();
            tokens.end += 1;
            let goes_on = self.goes_on(tokens.end, breaks);
            let probability = reached * (1.0 - goes_on);
            let mean_score = score_sum / tokens.len() as f64;
            if probability >= LEAST_PROBABILITY || (tokens.len() >= LONG_SPAN && mean_score >= LEAST_MEAN_SCORE) {
                let (score, probability) = (Score::nearest(mean_score), Score::nearest(probability));
                spans.push(Found { label: self.label, tokens: tokens.clone(), score, probability });
            }
            reached *= goes_on;
        }
    }
}

/// A token takes at most one of `labels`: of spans that overlap, the likeliest stays.
pub fn decode(annotation: &Annotation, labels: &[usize], breaks: &Bits) -> Vec<Found> {
    let mut spans = Vec::new();
    for rival in labels.iter().filter_map(|&label| Rival::new(label, &annotation.labels[label])) {
        for start in 0..rival.scores.len() {
            rival.add_spans_from(start, breaks, &mut spans);
        }
    }
    sort_by_key(&mut spans, |span| std::cmp::Reverse(span.probability));
    let mut taken = Bits::zeros(annotation.tokens.len());
    spans.retain(|span| {
        let is_free = taken.count_in(span.tokens.clone()) == 0;
        if is_free {
            taken.fill(span.tokens.clone());
        }
        is_free
    });
    spans
}
