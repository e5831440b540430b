//! Our system at work: from text, and whatever a scenario gives, to scored phrases and relations.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::network::{Mention, Network, candidates};
use crate::Result;
use crate::features::Features;
use crate::input::{Input, batches};
use crate::nn::loss::probabilities;
use crate::nn::matrix::{Matrix, add_scaled};
use crate::nn::parameters::Parameters;
use crate::nn::tape::{Tape, Var};
use crate::sequence::{Passage, batch_rows, passages};
use hare_core::corpus::Document;
use hare_core::corpus::tokens::{Breaks, extent, overlapping};
use hare_core::kd::{Annotations, Link, Phrase, Scenario};
use hare_core::scores::score::Score;

/// Relations are found within a passage, and its pairs grow with the square of this.
const LONGEST_PASSAGE: usize = 160;
/// Tokens that are classified together.
pub const SCORING_BATCH: usize = 2000;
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

/// What a row of a classifier's probabilities says.
pub struct Guess {
    /// The likeliest output other than "none", counted from 0.
    pub label: usize,
    /// `None` where training saw no label at all.
    pub of_label: Option<f64>,
    /// The probability of not being "none".
    pub of_any: f64,
}

impl Guess {
    pub fn new(row: &[f32]) -> Self {
        let best = (1..row.len()).max_by(|&a, &b| row[a].total_cmp(&row[b])).unwrap_or(1);
        Self { label: best - 1, of_label: row.get(best).copied().map(f64::from), of_any: 1.0 - f64::from(row[0]) }
    }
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

    fn mean(&self, logits_of: impl Fn(&mut Tape, &Var) -> Var) -> Matrix {
        let share = (self.readings.len() as f32).recip();
        let mut mean = None;
        for (member, states) in &self.readings {
            let logits = logits_of(&mut Tape::predicting(member), states).into_matrix();
            let mean = mean.get_or_insert_with(|| Matrix::zeros(logits.rows, logits.cols));
            add_scaled(&mut mean.data, &probabilities(logits, mean.cols).data, share);
        }
        mean.unwrap_or_default()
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
    let mut moved = Vec::new();
    for (rows, spans) in batch_rows(passages).iter().zip(spans) {
        moved.extend(spans.iter().map(|span| rows.start + span.start..rows.start + span.end));
    }
    moved
}

/// A span to classify. Its tokens count from the start of its passage.
#[derive(Clone)]
struct Candidate {
    tokens: Range<usize>,
    /// `None` unless the scenario gives the phrase.
    id: Option<u64>,
    /// `None` unless it gives the class too.
    class: Option<usize>,
}

/// The phrases of one passage that relations may join.
#[derive(Clone, Default)]
struct Kept {
    ids: Vec<u64>,
    mentions: Vec<Mention>,
}

impl System {
    pub fn predict(&self, document: &Document, scenario: Scenario, given: &Annotations) -> Result<Annotations> {
        let input = input(document);
        let frozen = self.features.frozen(&[&input])?;
        let mut found = Annotations::default().completed(scenario, given);
        let wanted = self.candidates_by_passage(&input, scenario, given, &mut found);
        let mut passages: Vec<Passage> = passages(&[&input], &frozen).into_iter().map(|(_, passage)| passage).collect();
        passages.retain(|passage| !wanted[passage.index].is_empty());
        for batch in batches(&passages, SCORING_BATCH, |passage| passage.tokens().len()) {
            let ensemble = Ensemble::new(&self.network, &self.members, batch);
            let spans_of = |passage: &Passage| wanted[passage.index].iter().map(|own| own.tokens.clone()).collect();
            let scored = ensemble.spans(&batch.iter().map(spans_of).collect::<Vec<_>>());
            let mut guesses = scored.each_row().map(Guess::new);
            let mut kept = Vec::new();
            for passage in batch {
                let classified = wanted[passage.index].iter().zip(guesses.by_ref());
                kept.push(self.add_phrases(passage, classified, scenario, &mut found));
            }
            found.relations.extend(self.relations(&ensemble, &kept));
        }
        Ok(found)
    }

    /// In reading order. A given phrase that holds no token gets its class here, since nothing can classify it.
    fn candidates_by_passage(
        &self,
        input: &Input,
        scenario: Scenario,
        given: &Annotations,
        found: &mut Annotations,
    ) -> Vec<Vec<Candidate>> {
        let given_classes = given.class_by_id();
        let class_of = |id: u64| {
            let name = given_classes.get(&id)?;
            self.scheme.classes.iter().position(|own| own == name)
        };
        let mut wanted = vec![Vec::new(); input.passages.len()];
        for phrase in &found.phrases {
            if let Some((passage, tokens)) = locate(input, overlapping(&input.tokens, phrase.range)) {
                let class = if scenario == Scenario::Relations { class_of(phrase.id) } else { None };
                wanted[passage].push(Candidate { tokens, id: Some(phrase.id), class });
            } else if scenario == Scenario::Classes {
                found.classes.push((phrase.id, self.scheme.classes[0].clone()));
            }
        }
        for (wanted, passage) in wanted.iter_mut().zip(&input.passages) {
            if scenario == Scenario::Phrases {
                let spans = candidates(passage.len(), self.scheme.longest_phrase);
                wanted.extend(spans.map(|tokens| Candidate { tokens, id: None, class: None }));
            }
            wanted.sort_by_key(|candidate| (candidate.tokens.start, candidate.tokens.end));
        }
        wanted
    }

    /// Adds the likely enough of a passage's candidates to `found`, with their classes.
    fn add_phrases<'a>(
        &self,
        passage: &Passage,
        classified: impl Iterator<Item = (&'a Candidate, Guess)>,
        scenario: Scenario,
        found: &mut Annotations,
    ) -> Kept {
        let mut kept = Kept::default();
        for (candidate, guess) in classified {
            let confidence = match candidate.id {
                Some(_) => Score::ONE,
                None => confidence(guess.of_any, self.scheme.phrase_threshold),
            };
            if confidence.value() < LEAST_CONFIDENCE {
                continue;
            }
            let id = candidate.id.unwrap_or(found.phrases.len() as u64 + 1);
            if candidate.id.is_none() {
                let range = extent(&passage.input.tokens[passage.tokens()], &candidate.tokens);
                found.phrases.push(Phrase { id, range, confidence });
            }
            if scenario != Scenario::Relations {
                found.classes.push((id, self.scheme.classes[guess.label].clone()));
            }
            if confidence >= Score::HALF {
                let class = candidate.class.unwrap_or(guess.label);
                kept.ids.push(id);
                kept.mentions.push(Mention { tokens: candidate.tokens.clone(), class });
            }
        }
        kept
    }

    fn relations(&self, ensemble: &Ensemble, kept: &[Kept]) -> Vec<Link> {
        let mentions: Vec<Vec<Mention>> = kept.iter().map(|own| own.mentions.clone()).collect();
        let scored = ensemble.pairs(&mentions);
        let mut guesses = scored.each_row().map(Guess::new);
        let mut links = Vec::new();
        for Kept { ids, .. } in kept {
            for &from in ids {
                for (&to, guess) in ids.iter().zip(guesses.by_ref()) {
                    let Some(probability) = guess.of_label else { continue };
                    let confidence = confidence(probability, self.scheme.relation_threshold);
                    if from != to && confidence.value() >= LEAST_CONFIDENCE {
                        links.push(Link { label: self.scheme.relations[guess.label].clone(), from, to, confidence });
                    }
                }
            }
        }
        links
    }
}
