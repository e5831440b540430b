//! What this browser remembers beside the log: who is reading, when each topic was last saved, and how to read files.

use std::collections::BTreeMap;

use leptos::prelude::*;
use web_sys::Storage;

use hare_core::review::ids::{Digest, Id};
use hare_formats::input::choices::Choices;

const REVIEWER: &str = "hare-reviewer";
const SAVINGS: &str = "hare-saved";
const ANSWERS: &str = "hare-answers";

pub fn local_storage() -> Option<Storage> {
    window().local_storage().ok().flatten()
}

fn read(key: &str) -> Option<String> {
    local_storage()?.get_item(key).ok()?
}

/// Where storage is refused, the value lasts as long as the tab, as the marks then do.
fn write(key: &str, value: &str) {
    let _ = local_storage().map(|storage| storage.set_item(key, value));
}

/// The columns and encodings that were chosen for single files. Without them, the same folder would give other
/// documents on the next visit. A file is known by its path's digest, since the path may name a patient.
#[derive(Default)]
pub struct Answers(BTreeMap<Digest, Choices>);

impl Answers {
    pub fn load() -> Self {
        Self(read(ANSWERS).and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default())
    }

    pub fn store(&self) {
        if !self.0.is_empty() {
            write(ANSWERS, &serde_json::to_string(&self.0).unwrap_or_default());
        }
    }

    pub fn of(&self, path: &str) -> Option<&Choices> {
        self.0.get(&Digest::of(path))
    }

    pub fn set(&mut self, path: &str, choices: Choices) {
        self.0.insert(Digest::of(path), choices);
    }
}

#[derive(Clone, Copy)]
pub struct Local {
    reviewer: RwSignal<String>,
    savings: RwSignal<BTreeMap<Id, u64>>,
}

impl Local {
    pub fn start() -> Self {
        let local = Self { reviewer: RwSignal::default(), savings: RwSignal::default() };
        local.read_storage();
        window_event_listener(leptos::ev::storage, move |_| local.read_storage());
        local
    }

    fn read_storage(self) {
        self.reviewer.set(read(REVIEWER).unwrap_or_default());
        self.savings.set(read(SAVINGS).and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default());
    }

    /// Empty until the reader gives a name.
    pub fn reviewer(self) -> String {
        self.reviewer.get()
    }

    pub fn set_reviewer(self, name: &str) {
        write(REVIEWER, name);
        self.reviewer.set(name.to_owned());
    }

    /// In milliseconds since 1970.
    pub fn saved_at(self, topic: Id) -> Option<u64> {
        self.savings.read().get(&topic).copied()
    }

    pub fn note_saving(self, topics: impl Iterator<Item = Id>, time: u64) {
        self.savings.write().extend(topics.map(|topic| (topic, time)));
        write(SAVINGS, &serde_json::to_string(&*self.savings.read_untracked()).unwrap_or_default());
    }

    pub fn forget(self) {
        for key in [REVIEWER, SAVINGS, ANSWERS] {
            let _ = local_storage().map(|storage| storage.remove_item(key));
        }
        self.read_storage();
    }
}
