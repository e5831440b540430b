//! Writes CoNLL in IOB2, as spaCy's converter reads it: no white space within a token or a tag.

use std::cmp::Reverse;
use std::fmt::Write;

use crate::input::error::quoted;
use crate::input::notices::Notices;
use crate::input::spans::SPLIT_INTO_FRAGMENTS;
use hare_core::corpus::Document;
use hare_core::corpus::gold::Gold;
use hare_core::corpus::offsets::{CharRange, TextIndex};
use hare_core::corpus::sorting::sort_by_key;
use hare_core::corpus::tokens::{Breaks, overlapping};

/// spaCy knows a new document by this line exactly.
const DOCUMENT_START: &str = "-DOCSTART- -X- O O\n\n";

struct Fragment {
    range: CharRange,
    label: String,
}

#[derive(Clone, Copy)]
enum Tag<'a> {
    Outside,
    Begins(&'a str),
    Inside(&'a str),
}

/// Python also splits at the four separators of ASCII.
fn is_space(c: char) -> bool {
    c.is_whitespace() || ('\u{1c}'..='\u{1f}').contains(&c)
}

/// Tokens are split where a span ends inside one, so that no span moves. Text that nobody reviewed is left out,
/// since O would call it not relevant.
pub fn document(document: &Document, notices: &Notices) -> String {
    let no_gold = Gold::default();
    let gold = document.gold.as_ref().filter(|gold| !gold.is_void()).unwrap_or_else(|| {
        notices.add("unlabelled documents, tagged O throughout", &document.id);
        &no_gold
    });
    let text = TextIndex::new(&document.text);
    let fragments = flat_fragments(gold, &document.id, notices);
    let tokens = split_tokens(document, &text, &fragments);
    let tags = tags(&tokens, &fragments, &document.id, notices);
    let reviewed = gold.coverage.of_topic(&[]);
    let breaks = Breaks::Line.positions(&text, &tokens);
    let mut rows = String::new();
    let mut sentence_ends = false;
    let mut leaves_out_text = false;
    for (index, (&token, tag)) in tokens.iter().zip(tags).enumerate() {
        let is_known = !matches!(tag, Tag::Outside) || reviewed.overlaps(token);
        sentence_ends |= !is_known || breaks.binary_search(&index).is_ok();
        if !is_known {
            leaves_out_text = true;
            continue;
        }
        // A span that runs over a line end keeps its sentence going.
        if std::mem::take(&mut sentence_ends) && !rows.is_empty() && !matches!(tag, Tag::Inside(_)) {
            rows.push('\n');
        }
        let word = text.slice(token);
        let _ = match tag {
            Tag::Outside => writeln!(rows, "{word}\tO"),
            Tag::Begins(label) => writeln!(rows, "{word}\tB-{label}"),
            Tag::Inside(label) => writeln!(rows, "{word}\tI-{label}"),
        };
    }
    report_losses(gold, leaves_out_text, &document.id, notices);
    format!("{DOCUMENT_START}{rows}\n")
}

fn report_losses(gold: &Gold, leaves_out_text: bool, id: &str, notices: &Notices) {
    if !gold.relations.is_empty() {
        notices.add("documents whose relations were left out", id);
    }
    if leaves_out_text {
        notices.add("partly reviewed documents, whose unreviewed text was left out", id);
    }
    if gold.coverage.labels().next().is_some() {
        notices.add("documents reviewed for some labels only, which CoNLL cannot say", id);
    }
}

/// The gold's fragments in order, less those that overlap an earlier or longer one.
fn flat_fragments(gold: &Gold, id: &str, notices: &Notices) -> Vec<Fragment> {
    let mut all = Vec::new();
    for span in gold.counted_spans() {
        if span.fragments.len() > 1 {
            notices.add(SPLIT_INTO_FRAGMENTS, id);
        }
        let label = span.label.replace(is_space, "_");
        if label != span.label {
            notices.add("labels with spaces, written with _", quoted(&span.label));
        }
        all.extend(span.fragments.iter().map(|&range| Fragment { range, label: label.clone() }));
    }
    sort_by_key(&mut all, |fragment| (fragment.range.start, Reverse(fragment.range.end)));
    let mut kept: Vec<Fragment> = Vec::new();
    for fragment in all {
        if kept.last().is_some_and(|last| last.range.overlaps(fragment.range)) {
            let place = format_args!("{id} {} {}", fragment.range, fragment.label);
            notices.add("overlapping spans left out, since CoNLL has one tag per token", place);
        } else {
            kept.push(fragment);
        }
    }
    kept
}

/// The document's tokens, split at white space and at the ends of fragments.
fn split_tokens(document: &Document, text: &TextIndex, fragments: &[Fragment]) -> Vec<CharRange> {
    let cuts: Vec<u32> = fragments.iter().flat_map(|fragment| [fragment.range.start, fragment.range.end]).collect();
    let mut pieces: Vec<CharRange> = Vec::new();
    for token in document.tokens() {
        for (c, at) in text.slice(token).chars().zip(token.start..) {
            match pieces.last_mut() {
                _ if is_space(c) => {}
                Some(piece) if at > token.start && piece.end == at && cuts.binary_search(&at).is_err() => {
                    piece.end += 1
                }
                _ => pieces.push(CharRange::new(at, at + 1)),
            }
        }
    }
    pieces
}

fn tags<'a>(tokens: &[CharRange], fragments: &'a [Fragment], id: &str, notices: &Notices) -> Vec<Tag<'a>> {
    let mut tags = vec![Tag::Outside; tokens.len()];
    for Fragment { range, label } in fragments {
        match &mut tags[overlapping(tokens, *range)] {
            [] => notices.add("spans of white space alone, left out", format_args!("{id} {range}")),
            [first, rest @ ..] => {
                *first = Tag::Begins(label);
                rest.fill(Tag::Inside(label));
            }
        }
    }
    tags
}
