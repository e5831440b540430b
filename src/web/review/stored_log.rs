//! The log of every review in this browser. It is kept in storage, and other tabs are told of each event.

use gloo::events::EventListener;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{BroadcastChannel, MessageEvent, Storage};

use super::database::Database;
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
const LAST_SAVED: &str = "hare-marks-saved";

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
    /// The time of the latest event, when the log was last saved to a file.
    pub last_saved: RwSignal<Option<f64>>,
    database: StoredValue<Option<Database>, LocalStorage>,
    channel: StoredValue<Option<BroadcastChannel>, LocalStorage>,
}

fn local_storage() -> Option<Storage> {
    window().local_storage().ok().flatten()
}

fn old_keys() -> Vec<String> {
    let Some(storage) = local_storage() else { return Vec::new() };
    let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
    keys.filter(|key| key.starts_with(OLD_PREFIX)).collect()
}

fn stored_time_of_saving() -> Option<f64> {
    local_storage()?.get_item(LAST_SAVED).ok()??.parse().ok()
}

/// 64 bits, of which each call of `Math.random` is trusted for half.
pub fn random_bits() -> u64 {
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
            last_saved: RwSignal::new(stored_time_of_saving()),
            database: StoredValue::new_local(None),
            channel: StoredValue::new_local(BroadcastChannel::new(CHANNEL).ok()),
        };
        if let Some(channel) = &*stored.channel.read_value() {
            EventListener::new(channel, "message", move |event| stored.hear(event.unchecked_ref())).forget();
        }
        // A tab that was asleep may have missed a message.
        window_event_listener(leptos::ev::focus, move |_| spawn_local(stored.catch_up()));
        window_event_listener(leptos::ev::storage, move |_| stored.last_saved.set(stored_time_of_saving()));
        window_event_listener(leptos::ev::beforeunload, move |event| {
            if stored.is_unstored.get_untracked() && untrack(|| stored.has_changed_since_saving()) {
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
        let author = Author { reviewer: self.reviewer(), now: js_sys::Date::now() as u64, seed: random_bits() };
        let events = self.log.write().record(&author, topic, acts).to_vec();
        self.keep(&events);
    }

    pub fn reviewer(self) -> String {
        String::new()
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

    /// Every event as a marks file.
    pub fn for_saving(self) -> String {
        let log = self.log.read_untracked();
        let now = js_sys::Date::now().max(log.latest() as f64);
        self.last_saved.set(Some(now));
        let _ = local_storage().map(|storage| storage.set_item(LAST_SAVED, &now.to_string()));
        marks::write(log.events())
    }

    pub fn has_changed_since_saving(self) -> bool {
        self.log.read().latest() as f64 > self.last_saved.get().unwrap_or(0.0)
    }

    /// Gives whether storage is now empty.
    pub async fn forget(self) -> bool {
        if let Some(database) = self.database.get_value()
            && database.clear().await.is_err()
        {
            return false;
        }
        for key in old_keys().iter().map(String::as_str).chain([LAST_SAVED]) {
            let _ = local_storage().map(|storage| storage.remove_item(key));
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
        self.last_saved.set(None);
        self.is_unstored.set(self.database.read_value().is_none());
    }
}
