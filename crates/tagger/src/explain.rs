//! Rationales: the words whose removal lowers a segment's score most, and the nearest training examples.

use std::ops::Range;

use rayon::prelude::*;

use crate::Result;
use crate::hashing::ngram_hashes;
use crate::input::{Input, Sentence, batches};
use crate::tagger::{GROUP_TOKENS, Tagger};
use hare_core::analysis::metrics::mean;
use hare_core::analysis::settings::Choices;
use hare_core::analysis::track::tracks;
use hare_core::corpus::Document;
use hare_core::corpus::offsets::{CharRange, TextIndex};
use hare_core::corpus::tokens::extent;
use hare_core::scores::{Annotation, Rationale};

const WORDS: usize = 3;
const EXAMPLES: usize = 3;
/// Words this near a segment are candidates, and the model rereads this much around it.
const NEAR: usize = 5;
const CONTEXT: usize = 25;
/// In a long segment, removing each word in turn would cost the square of its length.
const MOST_CANDIDATES: usize = 80;

/// The stretch around a segment with one token taken out, read as the same place in its document.
fn without<'a>(input: &Input, stretch: &Range<usize>, removed: Option<usize>, text: &'a mut String) -> Input<'a> {
    let mut bytes = Vec::new();
    let mut sentences = Vec::<Sentence>::new();
    for token in stretch.clone().filter(|&token| Some(token) != removed) {
        let after_removed = removed.is_some_and(|removed| removed + 1 == token);
        text.push_str(if after_removed && input.gap(token).is_empty() { " " } else { input.gap(token) });
        bytes.push(text.len()..text.len() + input.word(token).len());
        text.push_str(input.word(token));
        let place = input.sentences[input.sentences.partition_point(|sentence| sentence.tokens.end <= token)].place;
        match sentences.last_mut() {
            Some(last) if last.place == place => last.tokens.end += 1,
            _ => sentences.push(Sentence { tokens: bytes.len() - 1..bytes.len(), place }),
        }
    }
    let passages = std::iter::once(0..bytes.len()).filter(|all| !all.is_empty()).collect();
    Input { text, tokens: vec![CharRange::default(); bytes.len()], bytes, breaks: Vec::new(), passages, sentences }
}

/// Each word in or near a segment, and how far the segment's mean score falls without it.
/// A removed word is left out of that mean, unless it was the whole segment, which then scores 0.
fn effects(tagger: &Tagger, input: &Input, label: usize, segment: &Range<usize>) -> Result<Vec<(usize, f64)>> {
    let passage = |token: usize| &input.passages[input.passages.partition_point(|passage| passage.end <= token)];
    let segment = segment.start..segment.end.min(segment.start + MOST_CANDIDATES);
    let widened = |by: usize| {
        segment.start.saturating_sub(by).max(passage(segment.start).start)
            ..(segment.end + by).min(passage(segment.end - 1).end)
    };
    let candidates = widened(NEAR).filter(|&token| input.word(token).contains(char::is_alphanumeric));
    let stretch = widened(CONTEXT);
    let removals: Vec<Option<usize>> = [None].into_iter().chain(candidates.map(Some)).collect();
    let mut texts = vec![String::new(); removals.len()];
    let variants: Vec<Input> =
        removals.iter().zip(&mut texts).map(|(&removed, text)| without(input, &stretch, removed, text)).collect();
    let mut means = Vec::new();
    for group in batches(&variants, GROUP_TOKENS, Input::len) {
        let scored = tagger.probabilities(&tagger.members, &group.iter().collect::<Vec<_>>())?;
        for (variant, probabilities) in group.iter().zip(scored) {
            let by_sentence = tagger.by_sentence(variant);
            let kept = stretch.clone().filter(|&token| Some(token) != removals[means.len()]);
            let scores = kept.zip(tagger.scores(variant, &probabilities, by_sentence.as_ref(), label));
            let inside = scores.filter(|(token, _)| segment.contains(token));
            means.push(mean(inside.map(|(_, (score, _))| Some(score))).unwrap_or(0.0));
        }
    }
    Ok(removals.into_iter().zip(&means).filter_map(|(removed, mean)| Some((removed?, means[0] - mean))).collect())
}

/// The sorted hashes of a text's character trigrams.
fn profile(text: &str) -> Vec<u32> {
    let mut grams: Vec<u32> =
        text.to_lowercase().split_whitespace().flat_map(|word| ngram_hashes(word, 3..=3)).collect();
    grams.sort_unstable();
    grams.dedup();
    grams
}

pub struct Explainer<'a> {
    tagger: &'a Tagger,
    /// One for each of the tagger's examples, if they were asked for.
    profiles: Vec<Vec<u32>>,
}

impl<'a> Explainer<'a> {
    pub fn new(tagger: &'a Tagger, with_examples: bool) -> Self {
        let examples = if with_examples { &tagger.examples[..] } else { &[] };
        Self { tagger, profiles: examples.iter().map(|(_, text)| profile(text)).collect() }
    }

    /// By cosine over trigrams.
    fn nearest(&self, label: usize, text: &str) -> Vec<String> {
        let own = profile(text);
        let similarity = |other: &[u32]| {
            other.iter().filter(|gram| own.binary_search(gram).is_ok()).count() as f64 / (other.len() as f64).sqrt()
        };
        let examples = self.tagger.examples.iter().zip(&self.profiles).filter(|((of, _), _)| *of == label);
        let mut near: Vec<(f64, &String)> =
            examples.map(|((_, text), other)| (similarity(other), text)).filter(|&(shared, _)| shared > 0.0).collect();
        near.sort_by(|a, b| b.0.total_cmp(&a.0));
        near.into_iter().take(EXAMPLES).map(|(_, text)| text.clone()).collect()
    }

    /// Adds a rationale for each segment at the tagger's recommended settings.
    pub fn explain(&self, document: &Document, input: &Input, annotation: &mut Annotation) -> Result<()> {
        let set = &self.tagger.set;
        let text = TextIndex::new(&document.text);
        let settings = Choices::default().settings(set);
        for (label, track) in tracks(document, annotation, set, &settings.preparation).iter().enumerate() {
            let rationale = |run: Range<usize>| {
                let mut effects = effects(self.tagger, input, label, &run)?;
                effects.sort_by(|a, b| b.1.total_cmp(&a.1));
                let rounded =
                    effects.into_iter().map(|(token, fall)| (input.tokens[token], (fall * 1e4).round() as f32 / 1e4));
                let segment = extent(&input.tokens, &run);
                let words = rounded.take(WORDS).filter(|&(_, fall)| fall > 0.0).collect();
                Ok(Rationale { segment, words, examples: self.nearest(label, text.slice(segment)) })
            };
            annotation.labels[label].rationales = track
                .segments(settings.thresholds[label], settings.blanks)
                .into_par_iter()
                .map(rationale)
                .collect::<Result<_>>()?;
        }
        Ok(())
    }
}
