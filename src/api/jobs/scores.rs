//! Scores files that a program holds in memory.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use hare_core::analysis::entities;
use hare_core::analysis::highlights::Highlights;
use hare_core::analysis::track::tracks;
use hare_core::corpus::offsets::TextIndex;
use hare_core::scores::Scores;
use hare_core::scores::collection::Collection;
use hare_core::scores::shards::Shards;
use serde_json::{Value, json};

use crate::api::support::output::{Consent, Content, Guard, write_bytes, write_documents_under};
use crate::api::support::selection::{ScoresArgs, SettingsArgs, no_scores};

pub fn file_of(scores: &Scores, shards: Option<&Shards>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    write_documents_under(&mut bytes, &scores.sets, shards, scores.documents.iter().map(Ok))?;
    Ok(bytes)
}

/// One scores file with every set of any files that hold scores or predictions.
pub fn gather(paths: &[PathBuf], input: &ScoresArgs) -> Result<Vec<u8>> {
    let (scores, shards) = input.load_shards(paths, Collection::keeping_rival_sets_apart())?;
    ensure!(!scores.sets.is_empty(), no_scores(&paths[0]));
    file_of(&scores, shards.joined())
}

/// Every set, as the viewer shows it.
pub fn read(paths: &[PathBuf], input: &ScoresArgs) -> Result<Scores> {
    input.load(paths, Collection::keeping_rival_sets_apart())
}

pub fn save(file: &[u8], output: &PathBuf, consent: Consent) -> Result<()> {
    Guard::without_inputs(consent).file(output, Content::Scores)?;
    write_bytes(output, file)
}

/// A row for each entity of the set `name`, or else of the first.
pub fn entity_rows(
    paths: &[PathBuf],
    input: &ScoresArgs,
    name: Option<&str>,
    settings: &SettingsArgs,
) -> Result<Vec<Value>> {
    let mut rows = Vec::new();
    input.stream(paths, name, settings, |set, settings, scored, annotation| {
        let document = &scored.document;
        let text = TextIndex::new(&document.text);
        let tracks = tracks(document, annotation, set, &settings.preparation);
        for entity in entities::entities(Highlights { annotation, tracks: &tracks, settings }, set) {
            rows.push(json!({
                "id": document.id,
                "start": entity.range.start,
                "end": entity.range.end,
                "label": entity.label,
                "score": entity.score,
                "text": (!scored.text_withheld).then(|| text.slice(entity.range)),
            }));
        }
        Ok(())
    })?;
    Ok(rows)
}
