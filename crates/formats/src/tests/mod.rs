//! Tests of the readers and writers, on files in memory.

mod columns;
#[cfg(feature = "documents")]
mod documents;
mod files;
#[cfg(feature = "documents")]
mod folders;
mod joining;
#[cfg(feature = "documents")]
mod mail;
mod offsets;
#[cfg(feature = "documents")]
mod old_reviews;
#[cfg(feature = "documents")]
mod preparing;
mod records;
mod references;
mod round_trips;
#[cfg(feature = "documents")]
mod sheets;
mod standoff;
mod tables;
mod unusable;
mod xml_corpora;

use serde_json::json;

use crate::ReadOptions;
use crate::input::error::ReadError;
use crate::input::file::File;
use crate::input::notices::Notices;
use crate::input::remedy::Remedy;
use crate::input::source::read_all;
use hare_core::corpus::Document;
use hare_core::corpus::offsets::{CharRange, TextIndex, char_count};
use hare_core::scores::Scores;

/// Several files are a folder.
fn read<N: AsRef<str>, C: AsRef<[u8]>>(files: &[(N, C)], reading: &ReadOptions) -> Result<Scores, ReadError> {
    let folder = (files.len() > 1).then_some("folder");
    let files = files.iter().map(|(name, content)| File::in_memory(name.as_ref(), content.as_ref()));
    read_all(files.collect(), folder, reading)
}

fn read_one(name: &str, content: &str) -> Scores {
    read(&[(name, content)], &ReadOptions::default()).unwrap()
}

fn first_document(name: &str, content: &str) -> Document {
    read_one(name, content).documents.remove(0).document
}

/// `id: text=Label, ...` with the markers of partial gold and the relations, or `id unlabelled`.
fn summary(document: &Document) -> String {
    let Some(gold) = &document.gold else { return format!("{} unlabelled", document.id) };
    let text = TextIndex::new(&document.text);
    let mut parts = Vec::new();
    for span in gold.spans.iter().chain(&gold.review_markers(char_count(&document.text))) {
        parts.extend(span.fragments.iter().map(|&range| format!("{}={}", text.slice(range), span.label)));
    }
    parts.extend(gold.relations.iter().map(|link| format!("{}>{}={}", link.from, link.to, link.label)));
    format!("{}: {}", document.id, parts.join(", "))
}

/// Compares each document's summary, and gives the notices.
#[track_caller]
fn check(files: &[(&str, &str)], expected: &[&str]) -> String {
    check_with(&ReadOptions::default(), files, expected)
}

#[track_caller]
fn check_with(reading: &ReadOptions, files: &[(&str, &str)], expected: &[&str]) -> String {
    let scores = read(files, reading).unwrap();
    let found: Vec<String> = scores.documents.iter().map(|scored| summary(&scored.document)).collect();
    assert_eq!(found, expected);
    reading.notices.take().join("\n")
}

/// Gives the remedy.
#[track_caller]
fn refused<C: AsRef<[u8]>>(files: &[(&str, C)], expected: &str) -> Option<Remedy> {
    let error = read(files, &ReadOptions::default()).unwrap_err();
    assert_holds(&error.to_string(), expected);
    assert!(!error.to_string().contains(" --"), "{error} names a flag");
    error.remedy().cloned()
}

#[track_caller]
fn assert_holds(message: &str, expected: &str) {
    assert!(message.contains(expected), "{message:?} lacks {expected:?}");
}
