//! Marks point into a text, and a later HARE may read the same PDF a little differently. So once a document has a
//! mark, what was extracted from its file is stored, and stands in for the file from then on. It is sealed under a
//! key that only the file gives.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use leptos::prelude::*;

use super::earlier_storage::text_row;
use super::storage::Storage;
use hare_core::corpus::Document;
use hare_core::ids::Digest;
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

    /// A document that does not name its file stands for every table.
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
    storage: Storage,
    /// Of the open files.
    pub extractions: StoredValue<Extractions>,
    /// What this tab has stored.
    written: StoredValue<HashSet<Digest>>,
}

impl KeptTexts {
    pub fn new(storage: Storage) -> Self {
        Self { storage, extractions: StoredValue::default(), written: StoredValue::default() }
    }

    pub async fn find(self, source: Digest) -> Option<Extracted> {
        self.storage.until_ready().await;
        let (name, key) = text_row(source);
        let found = serde_json::from_slice(&key.open(&self.storage.get(&name).await?)?).ok()?;
        self.written.write_value().insert(source);
        Some(found)
    }

    pub fn keep<'a>(self, documents: impl Iterator<Item = &'a Document>) {
        let extractions = self.extractions.read_value();
        for (source, extracted) in documents.flat_map(|document| extractions.sources_of(document)) {
            if self.written.write_value().insert(*source) {
                let (name, key) = text_row(*source);
                self.storage.put(vec![(name, key.seal(&serde_json::to_vec(extracted).unwrap_or_default()))], None);
            }
        }
    }

    pub fn forget(self) {
        self.written.write_value().clear();
    }
}
