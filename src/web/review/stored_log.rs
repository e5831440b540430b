//! The log of every review in this browser. It is kept in storage, and other tabs are told of each event.

use std::collections::HashSet;

use gloo::events::EventListener;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{BroadcastChannel, MessageEvent};

use super::database::Database;
use super::local::{Local, local_storage};
use crate::web::job::Runs;
use hare_core::review::event::{Act, Event};
use hare_core::review::ids::Id;
use hare_core::review::log::{Author, Log};
use hare_core::review::migration::{OldMarks, migrate};
use hare_formats::input::file::File;
use hare_formats::stored::marks::{self, Stored, event_json};

const CHANNEL: &str = "hare-review";
/// Sent in place of events.
const FORGOTTEN: &str = "forgotten";
/// Of version 1's keys in localStorage. They stay there, for a page of that version.
const OLD_PREFIX: &str = "hare-marks:";

#[derive(Clone, Copy)]
pub struct StoredLog {
    pub log: RwSignal<Log>,
    /// Until then, an empty log means nothing.
    pub is_loaded: RwSignal<bool>,
    /// Goes up whenever the log is emptied, so that what follows it starts afresh.
    pub forgettings: RwSignal<usize>,
    /// Whether some events are in this tab alone, because storage is refused or full.
    pub is_unstored: RwSignal<bool>,
    /// How many stored records this version cannot read. They are left as they are.
    pub unreadable: RwSignal<usize>,
    /// Version 1 marks that wait to be told their topic.
    pub ambiguous: RwSignal<Vec<OldMarks>>,
    pub local: Local,
    database: StoredValue<Option<Database>, LocalStorage>,
    channel: StoredValue<Option<BroadcastChannel>, LocalStorage>,
}

fn old_keys() -> Vec<String> {
    let Some(storage) = local_storage() else { return Vec::new() };
    let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
    keys.filter(|key| key.starts_with(OLD_PREFIX)).collect()
}

/// 64 bits, of which each call of `Math.random` is trusted for half.
fn random_bits() -> u64 {
    let half = || (js_sys::Math::random() * 2f64.powi(32)) as u64;
    half() << 32 | half()
}

impl StoredLog {
    pub fn start() -> Self {
        let stored = Self {
            log: RwSignal::default(),
            is_loaded: RwSignal::new(false),
            forgettings: RwSignal::new(0),
            is_unstored: RwSignal::new(false),
            unreadable: RwSignal::new(0),
            ambiguous: RwSignal::default(),
            local: Local::start(),
            database: StoredValue::new_local(None),
            channel: StoredValue::new_local(BroadcastChannel::new(CHANNEL).ok()),
        };
        if let Some(channel) = &*stored.channel.read_value() {
            EventListener::new(channel, "message", move |event| stored.hear(event.unchecked_ref())).forget();
        }
        // A tab that was asleep may have missed a message.
        window_event_listener(leptos::ev::focus, move |_| spawn_local(stored.catch_up()));
        window_event_listener(leptos::ev::beforeunload, move |event| {
            if stored.is_unstored.get_untracked() && untrack(|| stored.has_unsaved_topic()) {
                event.prevent_default();
            }
        });
        spawn_local(stored.load());
        stored
    }

    pub(super) fn database(self) -> Option<Database> {
        self.database.get_value()
    }

    async fn load(self) {
        let database = Database::open().await.ok();
        self.is_unstored.set(database.is_none());
        self.database.set_value(database);
        self.catch_up().await;
        self.take_in_old_storage();
        self.is_loaded.set(true);
    }

    async fn catch_up(self) {
        let Some(database) = self.database.get_value() else { return };
        let known = self.log.read_untracked().events().len();
        if database.count().await == Ok(known) {
            return;
        }
        let Ok(records) = database.all().await else { return self.is_unstored.set(true) };
        let mut events = Vec::new();
        let read = |record: wasm_bindgen::JsValue| {
            events.extend(record.as_string().and_then(|json| serde_json::from_str::<Event>(&json).ok()));
        };
        Runs::default().next(None).each(records.iter(), read).await;
        self.unreadable.set(records.length() as usize - events.len());
        self.take_in(events);
    }

    fn take_in_old_storage(self) {
        let mut all = Vec::new();
        for key in old_keys() {
            let json = local_storage().and_then(|storage| storage.get_item(&key).ok()?).unwrap_or_default();
            match marks::read(&File::in_memory("storage", json.as_bytes())) {
                Ok(Stored::Version1(marks)) => all.extend(marks),
                _ => *self.unreadable.write() += 1,
            }
        }
        let migrated = migrate(&self.log.read_untracked(), all);
        self.add(migrated.events);
        self.ambiguous.set(migrated.ambiguous);
    }

    fn hear(self, message: &MessageEvent) {
        let lines = message.data().as_string().unwrap_or_default();
        if lines == FORGOTTEN {
            return self.empty();
        }
        self.take_in(lines.lines().filter_map(|line| serde_json::from_str(line).ok()).collect());
    }

    /// For events that are stored already.
    fn take_in(self, events: Vec<Event>) {
        self.log.maybe_update(|log| !log.extend(events).is_empty());
        if !self.ambiguous.read_untracked().is_empty() {
            self.ambiguous.update(|marks| *marks = migrate(&self.log.read_untracked(), marks.clone()).ambiguous);
        }
    }

    pub fn add(self, events: Vec<Event>) {
        self.keep(&events);
        self.take_in(events);
    }

    /// Adds one action of this reader's.
    pub fn record(self, topic: Id, acts: Vec<Act>) {
        let reviewer = untrack(|| self.local.reviewer());
        let author = Author { reviewer, now: js_sys::Date::now() as u64, seed: random_bits() };
        let events = self.log.write().record(&author, topic, acts).to_vec();
        self.keep(&events);
    }

    /// From now on the reader goes by `name`, and so does all that was done as `earlier`.
    pub fn sign(self, earlier: &str, name: &str) {
        let signings = self.log.read_untracked().signings_of(earlier);
        self.local.set_reviewer(name);
        for (topic, act) in signings {
            self.record(topic, vec![act]);
        }
    }

    /// Stores events, and tells other tabs of them.
    pub fn keep(self, events: &[Event]) {
        if events.is_empty() {
            return;
        }
        self.tell(&events.iter().map(event_json).collect::<Vec<_>>().join("\n"));
        let Some(Ok(written)) = self.database.read_value().as_ref().map(|database| database.add(events)) else {
            return self.is_unstored.set(true);
        };
        spawn_local(async move {
            if written.await.is_err() {
                self.is_unstored.set(true);
            }
        });
    }

    fn tell(self, message: &str) {
        if let Some(channel) = &*self.channel.read_value() {
            let _ = channel.post_message(&message.into());
        }
    }

    /// Asks the browser not to clear the log to make room. It may refuse, and outside a secure page it cannot be asked.
    pub fn ask_to_persist(self) {
        let manager = window().navigator().storage();
        if !manager.is_undefined() {
            let _ = manager.persist();
        }
    }

    /// Notes that a file now holds `events`. A topic of which it lacks some is not saved by it.
    pub fn note_saved(self, events: &[Event]) {
        let log = self.log.read_untracked();
        let saved: HashSet<Id> = events.iter().map(|event| event.id).collect();
        let lacking: HashSet<Id> =
            log.events().iter().filter(|event| !saved.contains(&event.id)).map(|event| event.topic).collect();
        let now = (js_sys::Date::now() as u64).max(log.latest());
        self.local.note_saving(log.topic_ids().filter(|topic| !lacking.contains(topic)), now);
    }

    pub fn has_changed_since_saving(self, topic: Id) -> bool {
        self.log.read().latest_in(topic) > self.local.saved_at(topic).unwrap_or(0)
    }

    fn has_unsaved_topic(self) -> bool {
        let topics: Vec<Id> = self.log.read().topic_ids().collect();
        topics.into_iter().any(|topic| self.has_changed_since_saving(topic))
    }

    /// Gives whether storage is now empty.
    pub async fn forget(self) -> bool {
        if let Some(database) = self.database.get_value()
            && database.clear().await.is_err()
        {
            return false;
        }
        for key in old_keys() {
            let _ = local_storage().map(|storage| storage.remove_item(&key));
        }
        self.tell(FORGOTTEN);
        self.empty();
        true
    }

    fn empty(self) {
        *self.forgettings.write() += 1;
        self.log.set(Log::default());
        self.ambiguous.set(Vec::new());
        self.unreadable.set(0);
        self.local.forget();
        self.is_unstored.set(self.database.read_value().is_none());
    }
}
