//! Another tool's token-classification checkpoint as a model. A word takes the tags of its first piece.

use std::ops::Range;

use rayon::prelude::*;
use serde_json::Value;
use tokenizers::Encoding;

use super::bert::Bert;
use super::hub::{Repository, read_json};
use super::tags::{self, Scheme, Tag};
use crate::features::frozen::Layout;
use crate::fingerprint::Fingerprint;
use crate::input::batches;
use crate::nn::loss::probabilities;
use crate::nn::matrix::{Matrix, Packed};
use crate::spec::{Kind, Origin, Precision, Spec};
use crate::{Error, Progress, Result};
use hare_core::corpus::Document;
use hare_core::corpus::offsets::{ByteRange, CharRange, char_count};
use hare_core::corpus::tokens::{Breaks, extent, tokenize};
use hare_core::scores::packed::{Column, Tokens};
use hare_core::scores::score::Score;
use hare_core::scores::set::{Label, Listing, Mode, SetInfo};
use hare_core::scores::{Annotation, LabelScores, Predicted};

/// Pieces encoded at a time, which bounds the memory that a long document takes.
const PIECES_AT_ONCE: usize = 6000;
const OTHER_KIND: &str = "To use its encoder, label some documents and train a tagger over it. \
    To use another tool's predictions, save them as JSON Lines, which HARE reads as scores";

pub struct TokenClassifier {
    pub set: SetInfo,
    encoder: Bert,
    head: Packed,
    bias: Vec<f32>,
    scheme: Scheme,
}

struct Word {
    range: CharRange,
    first_piece: usize,
}

/// Some of one document's pieces, and the part of them for which no other window has more context.
struct Window {
    document: usize,
    pieces: Range<usize>,
    kept: Range<usize>,
}

fn check_kind(config: &Value, name: &str) -> Result<()> {
    match config["architectures"][0].as_str() {
        Some(kind) if !kind.ends_with("ForTokenClassification") => {
            Err(Error::Unsupported(format!("{name:?} is a {kind}, which does not classify tokens. {OTHER_KIND}")))
        }
        _ => Ok(()),
    }
}

impl TokenClassifier {
    pub fn load(name: &str, precision: Precision, progress: &dyn Progress) -> Result<Self> {
        let repository = Repository::new(name)?;
        let config = read_json(&repository.require(&["config.json"], progress)?)?;
        check_kind(&config, name)?;
        let scheme = Scheme::read(&config["id2label"], name)?;
        let spec = Spec { precision, ..Spec::plain(Origin { kind: Kind::Bert, source: None }) };
        let (encoder, weights) =
            Bert::with_weights(&repository, name, &spec, progress).map_err(|error| match error {
                Error::Unsupported(cause) => {
                    Error::Unsupported(format!("{cause}. Run it in transformers, and give HARE the pipeline's output"))
                }
                other => other,
            })?;
        let has = |start: &str| weights.names().any(|name| name.starts_with(start));
        if !has("classifier.weight") || has("crf.") {
            return Err(Error::Unsupported(format!("{name:?} has no plain linear head over its tokens. {OTHER_KIND}")));
        }
        let head = weights.shaped("classifier.weight", scheme.tags.len(), encoder.width())?;
        let bias = weights.shaped("classifier.bias", 1, scheme.tags.len())?.data;

        let mut fingerprint = Fingerprint::default();
        fingerprint.add(encoder.fingerprint.as_bytes());
        fingerprint.add_weights(&head.data);
        // The last part of a path says enough, and a scores file may be shared.
        let whole_name = std::path::absolute(name).unwrap_or_default();
        let short_name = whole_name.file_name().unwrap_or_default().display().to_string();
        let mut set = SetInfo {
            mode: Mode::Multiclass,
            labels: scheme.labels.iter().map(Label::named).collect(),
            breaks: Breaks::None,
            entities: Some(Listing::Typed),
            ..SetInfo::binary(&short_name)
        };
        let origin = repository.commit().map_or(short_name, |commit| format!("{name} at {commit}"));
        let facts = [
            ("checkpoint", origin),
            ("precision", precision.to_string()),
            ("weights", fingerprint.finish()[..12].to_owned()),
        ];
        set.provenance = facts.map(|(key, value)| (key.to_owned(), value)).into();
        Ok(Self { set, encoder, head: Packed::new(head.transposed()), bias, scheme })
    }

    /// Scores below `floor` are stored as 0.
    pub fn annotate(&self, documents: &[Document], floor: Score, progress: &dyn Progress) -> Result<Vec<Annotation>> {
        let splitter = &self.encoder.splitter;
        let encodings: Vec<Encoding> =
            documents.par_iter().map(|document| splitter.pieces(&document.text)).collect::<Result<_>>()?;
        let windows: Vec<Window> =
            encodings.iter().enumerate().flat_map(|(at, pieces)| self.windows(at, pieces.len())).collect();
        let classes = self.scheme.tags.len();
        let mut by_piece: Vec<Matrix> = encodings.iter().map(|pieces| Matrix::zeros(pieces.len(), classes)).collect();
        for batch in batches(&windows, PIECES_AT_ONCE, |window| window.pieces.len() + 2) {
            progress.carry_on()?;
            let layout = |window: &Window| {
                let ids = splitter.framed(&encodings[window.document].get_ids()[window.pieces.clone()]);
                Layout { windows: std::iter::once(0..ids.len()).collect(), ids, ..Layout::default() }
            };
            let layouts: Vec<Layout> = batch.iter().map(layout).collect();
            for (Window { document, pieces, kept }, states) in batch.iter().zip(self.encoder.encode(&layouts, 1)?) {
                let first_row = 1 + kept.start - pieces.start;
                let mut logits = Matrix::repeating(&self.bias, kept.len());
                self.head.accumulate(&mut logits.data, states.block(first_row..first_row + kept.len(), 0..states.cols));
                by_piece[*document].slice_mut(kept.clone()).copy_from_slice(&probabilities(logits, classes).data);
            }
        }
        let each = documents.par_iter().zip(encodings).zip(by_piece);
        Ok(each.map(|((document, pieces), scores)| self.annotation(&document.text, &pieces, &scores, floor)).collect())
    }

    fn windows(&self, document: usize, count: usize) -> Vec<Window> {
        let all = self.encoder.splitter.tagging_windows(count);
        let middle_before = |at: usize| match at {
            0 => 0,
            _ if at == all.len() => count,
            _ => (all[at].start + all[at - 1].end) / 2,
        };
        let window =
            |at: usize| Window { document, pieces: all[at].clone(), kept: middle_before(at)..middle_before(at + 1) };
        (0..all.len()).map(window).filter(|window| !window.kept.is_empty()).collect()
    }

    /// Those of the tokenizer, where it knows any. Otherwise a piece starts a word unless it starts inside one of ours.
    fn words(&self, text: &str, pieces: &Encoding) -> Vec<Word> {
        let knows_words = self.encoder.splitter.knows_words();
        let own_words = if knows_words { Vec::new() } else { tokenize(text) };
        let is_inside_a_word = |at: u32| {
            own_words.get(own_words.partition_point(|word| word.end <= at)).is_some_and(|word| word.start < at)
        };
        let mut words: Vec<Word> = Vec::new();
        let mut counter = CharCounter { text, byte: 0, chars: 0 };
        // A word's leading space may be a piece of its own, which then carries the word's tag.
        let mut lone_space = None;
        for (piece, &(start, end)) in pieces.get_offsets().iter().enumerate() {
            let Some(range) = counter.trimmed(start..end) else {
                lone_space = matches!(pieces.get_tokens()[piece].as_str(), "▁" | "Ġ").then_some(piece);
                continue;
            };
            let ids = pieces.get_word_ids();
            let goes_on =
                if knows_words { piece > 0 && ids[piece] == ids[piece - 1] } else { is_inside_a_word(range.start) };
            let first_piece = lone_space.take().unwrap_or(piece);
            match words.last_mut() {
                Some(word) if goes_on => word.range.end = range.end,
                _ => words.push(Word { range, first_piece }),
            }
        }
        words
    }

    fn annotation(&self, text: &str, pieces: &Encoding, by_piece: &Matrix, floor: Score) -> Annotation {
        let words = self.words(text, pieces);
        let ranges: Vec<CharRange> = words.iter().map(|word| word.range).collect();
        let by_word: Vec<&[f32]> = words.iter().map(|word| by_piece.row(word.first_piece)).collect();
        let column = |counts: &dyn Fn(Tag) -> bool| {
            let score = |row: &&[f32]| {
                let sum: f32 =
                    row.iter().zip(&self.scheme.tags).filter(|&(_, &tag)| counts(tag)).map(|(share, _)| share).sum();
                Some(Score::nearest(sum.into())).filter(|&score| score >= floor).unwrap_or(Score::ZERO)
            };
            Column::new(&by_word.iter().map(score).collect::<Vec<_>>())
        };
        let label_scores = |label| LabelScores::from(column(&|tag| tag.label == Some(label)));

        // The first of equals wins.
        let likeliest = |row: &&[f32]| (0..row.len()).rev().max_by(|&a, &b| row[a].total_cmp(&row[b])).unwrap_or(0);
        let classes: Vec<usize> = by_word.iter().map(likeliest).collect();
        let tags: Vec<Tag> = classes.iter().map(|&class| self.scheme.tags[class]).collect();
        let entity = |(label, run): (usize, Range<usize>)| {
            let sum: f64 = run.clone().map(|word| f64::from(by_word[word][classes[word]])).sum();
            let score = Score::nearest(sum / run.len() as f64);
            Predicted { range: extent(&ranges, &run), label: self.scheme.labels[label].clone(), score }
        };
        Annotation {
            tokens: Tokens::in_text(text, &ranges, self.set.breaks),
            labels: (0..self.scheme.labels.len()).map(label_scores).collect(),
            entities: tags::entities(&tags).into_iter().map(entity).collect(),
        }
    }
}

/// Turns rising offsets in bytes into code points.
struct CharCounter<'a> {
    text: &'a str,
    byte: usize,
    chars: u32,
}

impl CharCounter<'_> {
    /// Without white space, and without what an earlier range covered. `None` if that leaves nothing.
    fn trimmed(&mut self, bytes: ByteRange) -> Option<CharRange> {
        let start = bytes.start.max(self.byte);
        let piece = self.text.get(start..bytes.end)?;
        let visible = piece.trim();
        if visible.is_empty() {
            return None;
        }
        let start = start + piece.len() - piece.trim_start().len();
        let first = self.chars + char_count(&self.text[self.byte..start]);
        self.byte = start + visible.len();
        self.chars = first + char_count(visible);
        Some(CharRange::new(first, self.chars))
    }
}
