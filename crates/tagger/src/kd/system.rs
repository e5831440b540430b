//! Our system at work: from text, and whatever a scenario gives, to scored phrases and relations.

use std::ops::Range;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::network::{Mention, Network, candidates};
use crate::features::Features;
use crate::input::{Input, batches};
use crate::nn::loss::probabilities;
use crate::nn::matrix::{Matrix, add_scaled};
use crate::nn::parameters::Parameters;
use crate::nn::tape::{Tape, Var};
use crate::sequence::Passage;
use crate::tagger::passages;
use hare_core::corpus::Document;
use hare_core::corpus::tokens::{Breaks, extent, overlapping};
use hare_core::kd::Annotations;
use hare_core::kd::Link;
use hare_core::kd::Phrase;
use hare_core::kd::Scenario;
use hare_core::scores::score::Score;

/// Relations are found within a passage, and its pairs grow with the square of this.
const LONGEST_PASSAGE: usize = 160;
/// Less sure candidates are not kept even for the slider.
const LEAST_CONFIDENCE: f64 = 0.05;

/// What training found in the data, and chose on its held-out part.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scheme {
    pub classes: Vec<String>,
    pub relations: Vec<String>,
    /// In tokens.
    pub longest_phrase: usize,
    pub phrase_threshold: f64,
    pub relation_threshold: f64,
}

pub struct System {
    pub scheme: Scheme,
    pub features: Features,
    pub network: Network,
    pub members: Vec<Parameters>,
}

pub fn input(document: &Document) -> Input<'_> {
    Input::new(document, Breaks::Line, Some(LONGEST_PASSAGE))
}

/// The passage in which a run of tokens starts, and the part of the run within it.
pub fn locate(input: &Input, tokens: Range<usize>) -> Option<(usize, Range<usize>)> {
    let index = input.passages.partition_point(|passage| passage.end <= tokens.start);
    let passage = input.passages.get(index).filter(|_| !tokens.is_empty())?;
    Some((index, tokens.start - passage.start..tokens.end.min(passage.end) - passage.start))
}

/// The likeliest output other than "none", counted from 0, and the probability of not being none.
pub fn best_label(row: &[f32]) -> (usize, f64) {
    let best = (1..row.len()).max_by(|&a, &b| row[a].total_cmp(&row[b])).unwrap_or(1);
    (best - 1, 1.0 - f64::from(row[0]))
}

/// Shifts the odds so that `threshold` becomes one half.
fn confidence(probability: f64, threshold: f64) -> Score {
    let weight = probability * (1.0 - threshold);
    Score::nearest(weight / (weight + (1.0 - probability) * threshold))
}

/// Some networks' readings of a batch of passages.
pub struct Ensemble<'a> {
    network: &'a Network,
    passages: &'a [Passage<'a>],
    readings: Vec<(&'a Parameters, Var)>,
}

impl<'a> Ensemble<'a> {
    pub fn new(network: &'a Network, members: &'a [Parameters], passages: &'a [Passage<'a>]) -> Self {
        let readings =
            members.iter().map(|member| (member, network.read(&mut Tape::predicting(member), passages))).collect();
        Self { network, passages, readings }
    }

    fn mean(&self, logits: impl Fn(&mut Tape, &Var) -> Var) -> Matrix {
        let mut each = self
            .readings
            .iter()
            .map(|(member, states)| logits(&mut Tape::predicting(member), states).into_matrix())
            .peekable();
        let mut mean = each.peek().map(|first| Matrix::zeros(first.rows, first.cols)).unwrap_or_default();
        each.for_each(|logits| {
            add_scaled(&mut mean.data, &probabilities(logits, mean.cols).data, (self.readings.len() as f32).recip())
        });
        mean
    }

    /// A row of probabilities for each passage's spans in turn.
    pub fn spans(&self, spans: &[Vec<Range<usize>>]) -> Matrix {
        self.mean(|tape, states| self.network.span_logits(tape, states, &in_batch(self.passages, spans)))
    }

    pub fn pairs(&self, mentions: &[Vec<Mention>]) -> Matrix {
        if mentions.iter().all(Vec::is_empty) {
            return Matrix::zeros(0, 1);
        }
        self.mean(|tape, states| self.network.pair_logits(tape, states, self.passages, mentions))
    }
}

/// Each passage's spans, counted from the start of the batch.
pub fn in_batch(passages: &[Passage], spans: &[Vec<Range<usize>>]) -> Vec<Range<usize>> {
    let starts = crate::input::end_to_end(passages.iter().map(|passage| passage.tokens().len()));
    starts
        .iter()
        .zip(spans)
        .flat_map(|(passage, spans)| spans.iter().map(|span| passage.start + span.start..passage.start + span.end))
        .collect()
}

impl System {
    pub fn predict(&self, document: &Document, scenario: Scenario, given: &Annotations) -> Result<Annotations> {
        let (input, mut found) = (input(document), Annotations::default().completed(scenario, given));
        let (frozen, classes) = (self.features.frozen(&[&input])?, given.class_by_id());
        // For each passage, the spans to classify, with their ids if they are given.
        let mut wanted: Vec<Vec<(Range<usize>, Option<u64>)>> = vec![Vec::new(); input.passages.len()];
        for phrase in &found.phrases {
            match locate(&input, overlapping(&input.tokens, phrase.range)) {
                Some((passage, tokens)) => wanted[passage].push((tokens, Some(phrase.id))),
                None if scenario == Scenario::Classes => {
                    found.classes.push((phrase.id, self.scheme.classes[0].clone()))
                }
                None => {}
            }
        }
        for (wanted, passage) in wanted.iter_mut().zip(&input.passages) {
            wanted.extend(
                candidates(passage.len(), self.scheme.longest_phrase)
                    .filter(|_| scenario == Scenario::Phrases)
                    .map(|span| (span, None)),
            );
            wanted.sort_by_key(|(span, _)| (span.start, span.end));
        }
        let all: Vec<Passage> = passages(&[&input], &frozen)
            .map(|(_, passage)| passage)
            .filter(|passage| !wanted[passage.index].is_empty())
            .collect();
        for batch in batches(&all, 2000, |passage| passage.tokens().len()) {
            let ensemble = Ensemble::new(&self.network, &self.members, batch);
            let spans: Vec<Vec<_>> = batch
                .iter()
                .map(|passage| wanted[passage.index].iter().map(|(span, _)| span.clone()).collect())
                .collect();
            let (scored, mut kept) = (ensemble.spans(&spans), vec![Vec::new(); batch.len()]);
            let each = batch
                .iter()
                .enumerate()
                .flat_map(|(at, passage)| wanted[passage.index].iter().map(move |wanted| (at, passage, wanted)));
            for ((at, passage, (tokens, id)), row) in each.zip(scored.each_row()) {
                let ((class, probability), next_id) = (best_label(row), found.phrases.len() as u64 + 1);
                let confidence =
                    if id.is_some() { Score::ONE } else { confidence(probability, self.scheme.phrase_threshold) };
                if confidence.value() < LEAST_CONFIDENCE {
                    continue;
                }
                let range = extent(&input.tokens[passage.tokens()], tokens);
                found.phrases.extend(id.is_none().then_some(Phrase { id: next_id, range, confidence }));
                let id = id.unwrap_or(next_id);
                found
                    .classes
                    .extend((scenario != Scenario::Relations).then(|| (id, self.scheme.classes[class].clone())));
                let told = classes
                    .get(&id)
                    .filter(|_| scenario == Scenario::Relations)
                    .and_then(|told| self.scheme.classes.iter().position(|own| own == told));
                kept[at].extend(
                    (confidence >= Score::HALF)
                        .then(|| (id, Mention { tokens: tokens.clone(), class: told.unwrap_or(class) })),
                );
            }
            found.relations.extend(self.relations(&ensemble, &kept));
        }
        Ok(found)
    }

    fn relations(&self, ensemble: &Ensemble, kept: &[Vec<(u64, Mention)>]) -> Vec<Link> {
        let scored = ensemble.pairs(
            &kept.iter().map(|own| own.iter().map(|(_, mention)| mention.clone()).collect()).collect::<Vec<_>>(),
        );
        let pairs =
            kept.iter().flat_map(|own| own.iter().flat_map(move |from| own.iter().map(move |to| (from.0, to.0))));
        let link = |((from, to), row): ((u64, u64), &[f32])| {
            let best = best_label(row).0;
            let confidence = confidence((*row.get(best + 1)?).into(), self.scheme.relation_threshold);
            (from != to && confidence.value() >= LEAST_CONFIDENCE).then(|| Link {
                label: self.scheme.relations[best].clone(),
                from,
                to,
                confidence,
            })
        };
        pairs.zip(scored.each_row()).filter_map(link).collect()
    }
}
