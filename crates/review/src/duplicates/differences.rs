//! Two records side by side, with the words that only one of them has.

use std::collections::{BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use super::citation::{folded_words, summary};
use hare_core::corpus::Document;
use hare_core::search::words::words;

/// In characters. Where two texts differ only further on, the reader opens them.
const LONGEST_VALUE: usize = 2000;
/// These come first.
const LEADING: [&str; 5] = ["title", "authors", "year", "doi", "volume"];
const TAG_NAMES: [(&str, &str); 8] = [
    ("T2", "journal"),
    ("JO", "journal"),
    ("JF", "journal"),
    ("IS", "issue"),
    ("SP", "pages"),
    ("EP", "last page"),
    ("doi", "DOI"),
    ("source_file", "file"),
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    pub text: String,
    pub differs: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ComparedField {
    pub name: String,
    pub sides: [Vec<Piece>; 2],
}

fn pieces(own: &str, other: &str) -> Vec<Piece> {
    let shown = own.char_indices().nth(LONGEST_VALUE).map_or(own, |(end, _)| &own[..end]);
    let known: HashSet<String> = folded_words(other).into_iter().collect();
    let mut pieces = Vec::new();
    let mut reached = 0;
    for (range, _) in words(shown).into_iter().zip(folded_words(shown)).filter(|(_, word)| !known.contains(word)) {
        pieces.push(Piece { text: shown[reached..range.start].to_owned(), differs: false });
        reached = range.end;
        pieces.push(Piece { text: shown[range].to_owned(), differs: true });
    }
    let cut = if shown.len() < own.len() { "…" } else { "" };
    pieces.push(Piece { text: format!("{}{cut}", &shown[reached..]), differs: false });
    pieces.retain(|piece| !piece.text.is_empty());
    pieces
}

/// Each field that either has, and then their texts.
pub fn side_by_side(documents: [&Document; 2]) -> Vec<ComparedField> {
    let compared = |name: &str, [first, second]: [&str; 2]| ComparedField {
        name: TAG_NAMES.iter().find(|(tag, _)| *tag == name).map_or(name, |(_, name)| name).to_owned(),
        sides: [pieces(first, second), pieces(second, first)],
    };
    let names = documents.iter().flat_map(|document| document.column_names());
    let place = |name: &str| LEADING.iter().position(|own| own.eq_ignore_ascii_case(name)).unwrap_or(LEADING.len());
    let mut fields = Vec::new();
    for (_, name) in names.map(|name| (place(name), name)).collect::<BTreeSet<_>>() {
        let values = documents.map(|document| document.column(name).unwrap_or_default().replace('\n', "; "));
        fields.push(compared(name, [&values[0], &values[1]]));
    }
    fields.push(compared("text", documents.map(summary)));
    fields.retain(|field| field.sides.iter().any(|side| !side.is_empty()));
    fields
}
