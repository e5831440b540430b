//! Gold as the classifiers learn from it: a passage at a time, with the right output for each span and pair.

use std::ops::Range;

use super::network::{Mention, candidates};
use super::system::{Scheme, locate};
use crate::Progress;
use crate::features::frozen::Frozen;
use crate::input::Input;
use crate::sequence::{Passage, passages};
use hare_core::corpus::Document;
use hare_core::corpus::gold::Gold;
use hare_core::corpus::tokens::overlapping;

pub struct Example<'a> {
    pub passage: Passage<'a>,
    /// In reading order.
    pub mentions: Vec<Mention>,
    pub relations: Vec<GoldPair>,
}

/// A relation between two mentions of one example.
pub struct GoldPair {
    from: usize,
    to: usize,
    label: usize,
}

/// A batch's spans and pairs, each with its right output.
#[derive(Default)]
pub struct Batch<'a> {
    pub passages: Vec<Passage<'a>>,
    pub spans: Vec<Vec<Range<usize>>>,
    pub mentions: Vec<Vec<Mention>>,
    pub span_outputs: Vec<usize>,
    pub pair_outputs: Vec<usize>,
}

impl<'a> Batch<'a> {
    pub fn new(examples: &[&Example<'a>], longest_phrase: usize) -> Self {
        let mut batch = Self::default();
        for Example { passage, mentions, relations } in examples {
            let spans: Vec<_> = candidates(passage.tokens().len(), longest_phrase).collect();
            for span in &spans {
                let mention = mentions.iter().find(|mention| mention.tokens == *span);
                batch.span_outputs.push(mention.map_or(0, |mention| mention.class + 1));
            }
            let first = batch.pair_outputs.len();
            batch.pair_outputs.resize(first + mentions.len().pow(2), 0);
            for GoldPair { from, to, label } in relations {
                batch.pair_outputs[first + from * mentions.len() + to] = label + 1;
            }
            batch.passages.push(passage.clone());
            batch.spans.push(spans);
            batch.mentions.push(mentions.clone());
        }
        batch
    }
}

pub fn examples<'a>(
    documents: &[Document],
    inputs: &[&'a Input<'a>],
    frozen: &'a [Frozen],
    scheme: &Scheme,
    progress: &dyn Progress,
) -> Vec<Example<'a>> {
    let blank = |(_, passage)| Example { passage, mentions: Vec::new(), relations: Vec::new() };
    let mut examples: Vec<Example> = passages(inputs, frozen).into_iter().map(blank).collect();
    let mut first = 0;
    let mut left_out = 0;
    for (document, input) in documents.iter().zip(inputs) {
        if let Some(gold) = &document.gold {
            left_out += add_gold(&mut examples[first..], gold, input, scheme);
        }
        first += input.passages.len();
    }
    if left_out > 0 {
        progress.note(&format!("warning: relations that cross a line or a passage, left out of training: {left_out}"));
    }
    examples
}

/// `examples` start with the passages of `input`. Returns how many relations no single passage holds.
fn add_gold(examples: &mut [Example], gold: &Gold, input: &Input, scheme: &Scheme) -> usize {
    let index_of = |names: &[String], name: &String| names.binary_search(name).unwrap_or(0);
    let tokens_of = |span: usize| overlapping(&input.tokens, gold.spans[span].extent());
    let mut reading_order: Vec<usize> = (0..gold.spans.len()).collect();
    reading_order.sort_by_cached_key(|&span| (tokens_of(span).start, gold.spans[span].extent().end));
    // Each span's passage, and its place among the mentions there.
    let mut places = vec![None; gold.spans.len()];
    for span in reading_order {
        let Some((passage, tokens)) = locate(input, tokens_of(span)) else { continue };
        let mentions = &mut examples[passage].mentions;
        places[span] = Some((passage, mentions.len()));
        mentions.push(Mention { tokens, class: index_of(&scheme.classes, &gold.spans[span].label) });
    }
    let mut left_out = 0;
    for link in &gold.relations {
        match (places[link.from], places[link.to]) {
            (Some((passage, from)), Some((other, to))) if passage == other => {
                let label = index_of(&scheme.relations, &link.label);
                examples[passage].relations.push(GoldPair { from, to, label });
            }
            _ => left_out += 1,
        }
    }
    left_out
}
