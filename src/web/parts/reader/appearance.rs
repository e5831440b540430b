//! Which of a document's tokens are highlighted, underlined or shaded.

use std::ops::Range;

use crate::web::state::EvaluatedSet;
use hare_core::corpus::Document;
use hare_core::corpus::bits::Bits;
use hare_core::corpus::offsets::CharRange;
use hare_core::corpus::tokens::{overlapping, tokenize};

const LABEL_COLOURS: usize = 8;

/// The class that gives a set's label its colour.
pub fn label_class(label: usize) -> String {
    format!("label-{}", label % LABEL_COLOURS)
}

/// One kind of highlight.
#[derive(PartialEq)]
pub struct Layer {
    pub name: String,
    /// Its class in the style sheet.
    pub class: String,
    pub tokens: Bits,
}

/// The same, given in code points.
pub struct RangeLayer {
    pub name: String,
    pub class: String,
    pub ranges: Vec<CharRange>,
}

/// How a document's tokens are to look.
#[derive(PartialEq)]
pub struct Appearance {
    pub tokens: Vec<CharRange>,
    /// The tokens that no highlight runs into from the token before.
    pub breaks: Bits,
    pub layers: Vec<Layer>,
    /// Whether each segment is tagged with its layer's name.
    pub tagged: bool,
    pub gold: Vec<Bits>,
    /// `None` where all were.
    pub reviewed: Option<Bits>,
    /// Each token's score in tenths, for the heat map.
    pub heat: Option<Vec<u8>>,
}

/// How one row looks at the current settings.
pub fn appearance_of(current: &EvaluatedSet, row: usize, heat: bool) -> Appearance {
    let prepared = &current.prepared;
    let settings = current.settings();
    let tracks = &prepared.tracks[row];
    let (tokens, breaks) = prepared.annotation(row).tokens.unpack();
    let has_several_labels = prepared.info().labels.len() > 1;
    let layer = |(at, name): (usize, String)| Layer {
        name,
        class: if has_several_labels { label_class(prepared.preparation.labels[at]) } else { String::new() },
        tokens: tracks[at].relevant(settings.thresholds[at], settings.blanks),
    };
    let tenths = |token: usize| {
        let highest = tracks.iter().map(|track| track.score(token).units()).max().unwrap_or(0);
        (highest / 1000).min(9) as u8
    };
    let gold: Vec<_> = tracks.iter().filter_map(|track| track.gold.as_ref()).collect();
    Appearance {
        layers: prepared.label_names().into_iter().enumerate().map(layer).collect(),
        tagged: has_several_labels,
        gold: gold.iter().map(|gold| gold.relevant.clone()).collect(),
        reviewed: gold.iter().find_map(|gold| gold.reviewed.clone()),
        heat: heat.then(|| (0..tokens.len()).map(tenths).collect()),
        tokens,
        breaks,
    }
}

/// For a row of the set that stands in for gold: a layer for each of the document's labels, in the colour of its
/// place among `labels`, which are sorted.
pub fn gold_appearance(current: &EvaluatedSet, row: usize, document: &Document, labels: &[String]) -> Appearance {
    let mut appearance = appearance_of(current, row, false);
    let tokens = &appearance.tokens;
    let mut flags = vec![None; labels.len()];
    for (range, label) in document.gold.iter().flat_map(|gold| gold.fragments()) {
        if let Ok(index) = labels.binary_search_by(|other| other.as_str().cmp(label)) {
            flags[index].get_or_insert_with(|| Bits::zeros(tokens.len())).fill(overlapping(tokens, range));
        }
    }
    let layer = |(index, tokens): (usize, Option<Bits>)| {
        Some(Layer { name: labels[index].clone(), class: label_class(index), tokens: tokens? })
    };
    appearance.layers = flags.into_iter().enumerate().filter_map(layer).collect();
    appearance.tagged = labels.len() > 1;
    appearance
}

/// The token at an offset, or else the next, or else the last.
pub fn token_at(tokens: &[CharRange], offset: u32) -> Option<usize> {
    let last = tokens.len().checked_sub(1)?;
    Some(tokens.partition_point(|token| token.end <= offset).min(last))
}

/// The nearest of some offsets after the cursor or before it, going round at the ends.
pub fn next_offset(offsets: &[u32], cursor: Option<u32>, forwards: bool) -> Option<u32> {
    let all = || offsets.iter().copied();
    if forwards {
        all().filter(|&offset| Some(offset) > cursor).min().or(all().min())
    } else {
        all().filter(|&offset| Some(offset) < cursor).max().or(all().max())
    }
}

/// The text's words, with any in which a range starts or ends cut in two there.
fn tokens_cut_at(text: &str, layers: &[RangeLayer]) -> Vec<CharRange> {
    let ranges = layers.iter().flat_map(|layer| &layer.ranges);
    let mut cuts: Vec<u32> = ranges.flat_map(|range| [range.start, range.end]).collect();
    cuts.sort_unstable();
    let mut cuts = cuts.into_iter().peekable();
    let mut tokens = Vec::new();
    for CharRange { mut start, end } in tokenize(text) {
        while let Some(cut) = cuts.next_if(|&cut| cut < end) {
            if cut > start {
                tokens.push(CharRange::new(start, cut));
                start = cut;
            }
        }
        tokens.push(CharRange::new(start, end));
    }
    tokens
}

impl Appearance {
    /// For a text that no set need score. Each range shows as one highlight, less any space at its ends.
    pub fn of_ranges(text: &str, layers: Vec<RangeLayer>) -> Self {
        let tokens = tokens_cut_at(text, &layers);
        let mut breaks = Bits::zeros(tokens.len());
        let mut by_token = Vec::new();
        for RangeLayer { name, class, ranges } in layers {
            let mut flags = Bits::zeros(tokens.len());
            let mut continuing = Bits::zeros(tokens.len());
            for run in ranges.iter().map(|&range| overlapping(&tokens, range)).filter(|run| !run.is_empty()) {
                continuing.fill(run.start + 1..run.end);
                flags.fill(run);
            }
            for first in flags.without(&continuing).ones() {
                if first > 0 && flags.get(first - 1) {
                    breaks.fill(first..first + 1);
                }
            }
            by_token.push(Layer { name, class, tokens: flags });
        }
        Self { tokens, breaks, layers: by_token, tagged: true, gold: Vec::new(), reviewed: None, heat: None }
    }

    /// The start of the next or the previous segment of some layers, going round at the ends.
    pub fn next_segment(&self, layers: Range<usize>, cursor: Option<u32>, forwards: bool) -> Option<u32> {
        let mut starts = Vec::new();
        for layer in &self.layers[layers] {
            starts.extend(layer.tokens.runs(&self.breaks).map(|run| self.tokens[run.start].start));
        }
        next_offset(&starts, cursor, forwards)
    }
}
