//! Marks point into a text, and a later HARE may read the same PDF a little differently. So once a document has a
//! mark, what was extracted from its file is stored, and stands in for the file from then on.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::StoredLog;
use super::database::Database;
use hare_core::corpus::Document;
use hare_core::review::ids::Digest;
use hare_documents::extracted::Extracted;
use hare_formats::input::file::File;

/// What was extracted from some files, under the last part of their names.
#[derive(Clone, Default)]
pub struct Extractions(HashMap<String, Vec<(Digest, Arc<Extracted>)>>);

fn base_name(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

impl Extractions {
    pub fn of<'a>(files: impl Iterator<Item = &'a File>) -> Self {
        let mut all = Self::default();
        for file in files {
            if let (Some(key), Some(extracted)) = (file.source_key, file.extracted()) {
                all.0.entry(base_name(&file.name).to_owned()).or_default().push((key, extracted.clone()));
            }
        }
        all
    }

    /// A table that was opened alone does not give its name to its rows, so a row stands for every table.
    fn sources_of(&self, document: &Document) -> Vec<&(Digest, Arc<Extracted>)> {
        let is_source = |(_, extracted): &&(Digest, Arc<Extracted>)| match &**extracted {
            Extracted::Prose(prose) => prose.text == document.text,
            _ => true,
        };
        match document.file() {
            Some(name) => self.0.get(base_name(name)).into_iter().flatten().filter(is_source).collect(),
            None => self.0.values().flatten().filter(is_source).collect(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct KeptTexts {
    stored: StoredLog,
    /// Of the open files.
    pub extractions: StoredValue<Extractions>,
    /// What this tab has stored since the log was last forgotten.
    written: StoredValue<(usize, HashSet<Digest>)>,
}

impl KeptTexts {
    pub fn new(stored: StoredLog) -> Self {
        Self { stored, extractions: StoredValue::default(), written: StoredValue::default() }
    }

    pub async fn find(self, key: Digest) -> Option<Extracted> {
        let database = match self.stored.database() {
            Some(database) => database,
            None => Database::open().await.ok()?,
        };
        serde_json::from_str(&database.text(key).await.ok()?.as_string()?).ok()
    }

    pub fn keep(self, document: &Document) {
        let Some(database) = self.stored.database() else { return };
        let forgettings = self.stored.forgettings.get_untracked();
        let mut written = self.written.write_value();
        if written.0 != forgettings {
            *written = (forgettings, HashSet::new());
        }
        for (key, extracted) in self.extractions.read_value().sources_of(document) {
            if !written.1.insert(*key) {
                continue;
            }
            let write = database.add_text(*key, &serde_json::to_string(extracted).unwrap_or_default());
            spawn_local(async move {
                if async { write?.await }.await.is_err() {
                    self.stored.is_unstored.set(true);
                }
            });
        }
    }
}
