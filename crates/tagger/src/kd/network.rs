//! A classifier over candidate spans, since phrases nest, and one over pairs of phrases.
//!
//! The pair classifier rereads the sentence with its phrases marked. BiLSTMs then run along the rows and
//! columns of the table of pairs, so that a phrase's possible partners compete.

use std::ops::Range;

use fastrand::Rng;

use crate::features::Features;
use crate::hashing::fasttext_hash;
use crate::input::end_to_end;
use crate::nn::layers::Linear;
use crate::nn::lstm::BiLstm;
use crate::nn::parameters::{Id, Parameters};
use crate::nn::tape::{Tape, Var};
use crate::sequence::{Passage, TokenEncoder, batch_rows};

const READER: [usize; 2] = [160, 160];
const HIDDEN: usize = 160;
const TAG_WIDTH: usize = 48;
const FEATURE_ROWS: u32 = 1 << 12;
const READER_DROPOUT: f32 = 0.35;
const DROPOUT: f32 = 0.2;

/// A phrase as the pair classifier is given it. Its tokens count from the start of its passage.
#[derive(Clone, Debug, PartialEq)]
pub struct Mention {
    pub tokens: Range<usize>,
    pub class: usize,
}

/// Projects a span's first token, last token and mean, and adds them.
#[derive(Clone, Copy)]
struct SpanMap([Linear; 3]);

impl SpanMap {
    fn new(parameters: &mut Parameters, name: &str, inputs: usize, rng: &mut Rng) -> Self {
        Self(
            ["first", "last", "mean"]
                .map(|part| Linear::new(parameters, &format!("{name}.{part}"), inputs, HIDDEN, rng)),
        )
    }

    fn apply(self, tape: &mut Tape, states: &Var, spans: &[Range<usize>]) -> Var {
        let first = spans.iter().map(|span| span.start..span.start + 1).collect();
        let last = spans.iter().map(|span| span.end - 1..span.end).collect();
        let projected = self.0.iter().zip([first, last, spans.to_vec()]).map(|(linear, parts)| {
            let mapped = linear.apply(tape, states.clone());
            tape.pool(mapped, parts)
        });
        let projected = projected.collect();
        sum(tape, projected)
    }
}

fn sum(tape: &mut Tape, parts: Vec<Var>) -> Var {
    parts.into_iter().reduce(|a, b| tape.add(a, b)).expect("there is at least one part")
}

fn activate(tape: &mut Tape, x: Var) -> Var {
    let x = tape.relu(x);
    tape.dropout(x, DROPOUT)
}

fn feature(parts: std::fmt::Arguments) -> u32 {
    fasttext_hash(parts.to_string().into_bytes()) % FEATURE_ROWS
}

#[derive(Clone)]
pub struct Network {
    tokens: TokenEncoder,
    features: Id,
    span: SpanMap,
    span_output: Linear,
    tags: Id,
    rereader: BiLstm,
    ends: [SpanMap; 2],
    between: Linear,
    table: [BiLstm; 2],
    pair_hidden: Linear,
    pair_output: Linear,
}

/// Every span of up to `longest` tokens in a passage of `length`.
pub fn candidates(length: usize, longest: usize) -> impl Iterator<Item = Range<usize>> {
    (0..length).flat_map(move |start| (start + 1..=length.min(start + longest)).map(move |end| start..end))
}

/// What a pair's places, classes and the words between it say.
fn pair_features(passage: &Passage, mentions: &[Mention], from: usize, to: usize) -> Vec<u32> {
    let a = &mentions[from].tokens;
    let b = &mentions[to].tokens;
    let gap = a.end.min(b.end)..a.start.max(b.start);
    let layout = (a.start.cmp(&b.start), a.end.cmp(&b.end));
    let distance = [0, 1, 2, 3, 4, 6, 9, 14].partition_point(|&step| step < gap.len());
    let between =
        mentions.iter().filter(|other| gap.start <= other.tokens.start && other.tokens.end <= gap.end).count().min(4);
    let classes = (mentions[from].class, mentions[to].class);
    let is_inside = |own: &Range<usize>| {
        mentions
            .iter()
            .any(|other| other.tokens != *own && other.tokens.start <= own.start && own.end <= other.tokens.end)
    };
    let words = gap.clone().take(4).map(|token| passage.input.word(passage.tokens().start + token).to_lowercase());
    let words = if gap.len() <= 3 { words.collect::<Vec<_>>().join(" ") } else { "…".to_owned() };
    vec![
        feature(format_args!("distance {layout:?} {distance}")),
        feature(format_args!("between {layout:?} {between}")),
        feature(format_args!("classes {layout:?} {classes:?}")),
        feature(format_args!("nested {layout:?} {} {} {} {}", is_inside(a), is_inside(b), a.len() > 1, b.len() > 1)),
        feature(format_args!("words {layout:?} {words}")),
    ]
}

/// Every ordered pair of mentions within each passage of a batch.
#[derive(Default)]
struct PairTable {
    /// For each token, the features of the mentions that hold it.
    tags: Vec<Vec<u32>>,
    /// Each mention's rows in the batch.
    spans: Vec<Range<usize>>,
    /// Each pair's two ends, among `spans`.
    pairs: Vec<[usize; 2]>,
    /// Each pair's features.
    bags: Vec<Vec<u32>>,
    /// For each pair, the pair with its ends swapped.
    by_column: Vec<usize>,
}

impl PairTable {
    fn new(passages: &[Passage], mentions: &[Vec<Mention>], sequences: &[Range<usize>]) -> Self {
        let tokens = sequences.last().map_or(0, |last| last.end);
        let mut table = Self { tags: vec![Vec::new(); tokens], ..Self::default() };
        for ((passage, mentions), sequence) in passages.iter().zip(mentions).zip(sequences) {
            let first_span = table.spans.len();
            let first_pair = table.pairs.len();
            for Mention { tokens, class } in mentions {
                for token in tokens.clone() {
                    let place = (token == tokens.start, token + 1 == tokens.end);
                    table.tags[sequence.start + token].push(feature(format_args!("{class} {place:?}")));
                }
                table.spans.push(sequence.start + tokens.start..sequence.start + tokens.end);
            }
            for from in 0..mentions.len() {
                for to in 0..mentions.len() {
                    table.pairs.push([first_span + from, first_span + to]);
                    table.bags.push(pair_features(passage, mentions, from, to));
                    table.by_column.push(first_pair + to * mentions.len() + from);
                }
            }
        }
        table
    }
}

impl Network {
    /// Output 0 of each classifier means none.
    pub fn new(features: &Features, classes: usize, relations: usize, rng: &mut Rng) -> (Self, Parameters) {
        let mut all = Parameters::default();
        let parameters = &mut all;
        let width = 2 * READER[1];
        let network = Self {
            tokens: TokenEncoder::new(parameters, Some(features), &READER, READER_DROPOUT, rng),
            features: parameters.add_table("features", FEATURE_ROWS as usize, HIDDEN, 5.0),
            span: SpanMap::new(parameters, "span", width, rng),
            span_output: Linear::new(parameters, "span.output", HIDDEN, classes + 1, rng),
            tags: parameters.add_table("tags", FEATURE_ROWS as usize, TAG_WIDTH, 5.0),
            rereader: BiLstm::new(parameters, "rereader", width + TAG_WIDTH, HIDDEN / 2, rng),
            ends: ["from", "to"].map(|end| SpanMap::new(parameters, end, width + HIDDEN, rng)),
            between: Linear::new(parameters, "between", width + HIDDEN, HIDDEN, rng),
            table: ["rows", "columns"].map(|name| BiLstm::new(parameters, name, HIDDEN, HIDDEN / 4, rng)),
            pair_hidden: Linear::new(parameters, "pair.hidden", 2 * HIDDEN, HIDDEN, rng),
            pair_output: Linear::new(parameters, "pair.output", HIDDEN, relations + 1, rng),
        };
        (network, all)
    }

    pub fn read(&self, tape: &mut Tape, passages: &[Passage]) -> Var {
        self.tokens.apply(tape, passages)
    }

    /// One row per span. Here the spans count tokens from the start of the batch.
    pub fn span_logits(&self, tape: &mut Tape, states: &Var, spans: &[Range<usize>]) -> Var {
        let widths =
            tape.embed(self.features, (1..=12).map(|width| vec![feature(format_args!("width {width}"))]).collect());
        let parts = vec![
            self.span.apply(tape, states, spans),
            tape.gather(widths, spans.iter().map(|span| span.len().min(12) - 1)),
        ];
        let hidden = sum(tape, parts);
        let hidden = activate(tape, hidden);
        self.span_output.apply(tape, hidden)
    }

    /// For each passage, a row for every ordered pair of its mentions, by first mention. The mentions
    /// must be in reading order, and there must be at least one in the batch.
    pub fn pair_logits(&self, tape: &mut Tape, states: &Var, passages: &[Passage], mentions: &[Vec<Mention>]) -> Var {
        let sequences = batch_rows(passages);
        let PairTable { tags, spans, pairs, bags, by_column } = PairTable::new(passages, mentions, &sequences);
        let tags = tape.embed(self.tags, tags);
        let marked = tape.concat(vec![states.clone(), tags]);
        let reread = self.rereader.apply(tape, marked, &sequences);
        let reread = tape.dropout(reread, READER_DROPOUT);
        let states = tape.concat(vec![states.clone(), reread]);

        let between = self.between.apply(tape, states.clone());
        let gaps = pairs.iter().map(|&[a, b]| spans[a].end.min(spans[b].end)..spans[a].start.max(spans[b].start));
        let mut parts = vec![tape.pool(between, gaps.collect()), tape.embed(self.features, bags)];
        for (end, map) in self.ends.iter().enumerate() {
            let mapped = map.apply(tape, &states, &spans);
            parts.push(tape.gather(mapped, pairs.iter().map(|pair| pair[end])));
        }
        let cells = sum(tape, parts);
        let cells = activate(tape, cells);

        let lines =
            end_to_end(mentions.iter().flat_map(|mentions| std::iter::repeat_n(mentions.len(), mentions.len())));
        let along_rows = self.table[0].apply(tape, cells.clone(), &lines);
        // Transposing twice puts the columns' states back in place.
        let turned = tape.gather(cells.clone(), by_column.clone());
        let along_columns = self.table[1].apply(tape, turned, &lines);
        let along_columns = tape.gather(along_columns, by_column);
        let joined = tape.concat(vec![cells, along_rows, along_columns]);
        let hidden = self.pair_hidden.apply(tape, joined);
        let hidden = activate(tape, hidden);
        self.pair_output.apply(tape, hidden)
    }
}
