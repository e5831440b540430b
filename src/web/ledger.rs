//! Review marks in the browser's storage, with one key per document and label, so that tabs never
//! overwrite each other's work.

use std::collections::BTreeMap;

use leptos::prelude::*;
use web_sys::Storage;

use hare_formats::input::file::File;
use hare_formats::stored::marks::{self, Marks};

const PREFIX: &str = "hare-marks:";

#[derive(Clone, Copy)]
pub struct Ledger {
    marks: RwSignal<BTreeMap<String, Marks>>,
    /// Whether some marks are in this tab alone, because storage is refused or full.
    pub unsaved: RwSignal<bool>,
    /// Stored marks that this version cannot read. They are never overwritten.
    pub unreadable: RwSignal<Vec<String>>,
}

fn storage() -> Option<Storage> {
    window().local_storage().ok().flatten()
}

fn key(content: &str, label: &str) -> String {
    format!("{PREFIX}{content}:{label}")
}

fn stored_keys() -> Vec<String> {
    let keys = storage()
        .into_iter()
        .flat_map(|storage| (0..storage.length().unwrap_or(0)).filter_map(move |at| storage.key(at).ok()?));
    keys.filter(|key| key.starts_with(PREFIX)).collect()
}

impl Ledger {
    pub fn start() -> Self {
        let ledger = Self {
            marks: RwSignal::default(),
            unsaved: RwSignal::new(storage().is_none()),
            unreadable: RwSignal::default(),
        };
        stored_keys().into_iter().for_each(|key| ledger.take_up(key));
        window_event_listener(leptos::ev::storage, move |event| match event.key() {
            Some(key) if key.starts_with(PREFIX) => ledger.take_up(key),
            Some(_) => {}
            None => ledger.marks.set(BTreeMap::new()),
        });
        window_event_listener(leptos::ev::beforeunload, move |event| {
            if ledger.unsaved.get_untracked() && !ledger.marks.read_untracked().is_empty() {
                event.prevent_default();
            }
        });
        ledger
    }

    /// Brings one key's marks in from storage.
    fn take_up(self, key: String) {
        let stored = storage().and_then(|storage| storage.get_item(&key).ok()?);
        match stored.map(|json| marks::read(&File::in_memory("storage", json.as_bytes()))) {
            Some(Ok(found)) => self.marks.write().extend(found.into_iter().map(|marks| (key.clone(), marks))),
            Some(Err(_)) => self.unreadable.write().push(key),
            None => drop(self.marks.write().remove(&key)),
        }
    }

    pub fn get(self, content: &str, label: &str) -> Marks {
        let blank = || Marks { content: content.to_owned(), label: label.to_owned(), ..Marks::default() };
        self.marks.read().get(&key(content, label)).cloned().unwrap_or_else(blank)
    }

    /// For every document and label.
    pub fn all(self) -> Vec<Marks> {
        self.marks.read().values().cloned().collect()
    }

    pub fn put(self, marks: Marks) {
        let key = key(&marks.content, &marks.label);
        let saved = storage().filter(|_| !self.unreadable.read_untracked().contains(&key)).is_some_and(|storage| {
            match marks.is_empty() {
                true => storage.remove_item(&key).is_ok(),
                false => storage.set_item(&key, &marks::write(vec![marks.clone()])).is_ok(),
            }
        });
        if !saved {
            self.unsaved.set(true);
        }
        match marks.is_empty() {
            true => self.marks.write().remove(&key),
            false => self.marks.write().insert(key, marks),
        };
    }

    pub fn forget(self) {
        stored_keys().iter().for_each(|key| _ = storage().map(|storage| storage.remove_item(key)));
        self.marks.set(BTreeMap::new());
        self.unreadable.set(Vec::new());
        self.unsaved.set(storage().is_none());
    }
}
