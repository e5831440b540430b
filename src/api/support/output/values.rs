//! Scores and tables as files.

use std::borrow::Borrow;
use std::io::Write;
use std::path::Path;

use anyhow::Result;

use super::file::{write_bytes, write_file};
use super::paths::inner_extension;
use hare_core::report::table::Table;
use hare_core::scores::set::SetInfo;
use hare_core::scores::shards::Shards;
use hare_core::scores::stored::{CLOSING_LINE, document_line, header_line_of_shards};
use hare_core::scores::{ScoredDocument, Scores};
use hare_formats::tables::write::delimited;

pub fn write_documents<D: Borrow<ScoredDocument>>(
    out: &mut dyn Write,
    sets: &[SetInfo],
    documents: impl IntoIterator<Item = Result<D>>,
) -> Result<()> {
    write_documents_under(out, sets, None, documents)
}

/// The same, under a header that says which `shards` of a run these are.
pub fn write_documents_under<D: Borrow<ScoredDocument>>(
    out: &mut dyn Write,
    sets: &[SetInfo],
    shards: Option<&Shards>,
    documents: impl IntoIterator<Item = Result<D>>,
) -> Result<()> {
    out.write_all(header_line_of_shards(sets, shards).as_bytes())?;
    for (position, scored) in documents.into_iter().enumerate() {
        out.write_all(document_line(scored?.borrow(), sets, position == 0).as_bytes())?;
    }
    Ok(writeln!(out, "{CLOSING_LINE}")?)
}

pub fn write_scores(path: &Path, scores: &Scores) -> Result<()> {
    write_shards(path, scores, None)
}

pub fn write_shards(path: &Path, scores: &Scores, shards: Option<&Shards>) -> Result<()> {
    write_file(path, |out| write_documents_under(out, &scores.sets, shards, scores.documents.iter().map(Ok)))
}

pub fn write_table(path: &Path, table: &Table) -> Result<()> {
    let separator = if inner_extension(path) == "tsv" { b'\t' } else { b',' };
    write_bytes(path, &delimited(table, separator))
}
