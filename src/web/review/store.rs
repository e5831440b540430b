//! One project's rows in the browser's storage, sealed under the project's key.
//!
//! That key is kept behind *doors*: rows that the keys of a pile open. So only the documents lead to their project.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap, HashSet};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::database::SealedRow;
use super::earlier_storage::INHERITED;
use super::storage::Storage;
use crate::web::job::Pace;
use hare_core::ids::{Digest, Id};
use hare_review::inheritance::{Bequest, key_of};
use hare_review::vault::{Key, PileKeys};

/// A note that is being typed.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub topic: Id,
    pub document: String,
    pub offset: u32,
    pub text: String,
}

/// What a project keeps beside its log. These names are released.
#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Setting {
    Reviewer,
    Place,
    Draft,
    Saved,
    /// The one whose vectors were stored last.
    Encoder,
    ShowsPages,
    KeepsOriginals,
}

pub struct ProjectStore {
    storage: Storage,
    pub key: Key,
    doors: PileKeys,
    has_doors: Cell<bool>,
    /// The rows of events that this tab has.
    known: RefCell<HashSet<String>>,
}

fn door_name(door: &Key) -> String {
    format!("d/{}", door.name())
}

/// The key of the project behind the first of these doors that there is.
pub async fn project_behind(storage: Storage, doors: &[Key]) -> Option<Key> {
    for door in doors {
        if let Some(sealed) = storage.get(&door_name(door)).await {
            return Key::from_bytes(&door.open(&sealed)?);
        }
    }
    None
}

impl ProjectStore {
    pub fn new(storage: Storage, key: Key, doors: PileKeys, has_doors: bool) -> Self {
        Self { storage, key, doors, has_doors: has_doors.into(), known: RefCell::default() }
    }

    /// The store of another project, to which these documents then lead.
    pub fn moved_to(&self, key: Key) -> Self {
        let moved = Self::new(self.storage, key, self.doors.clone(), false);
        moved.keep();
        moved
    }

    /// Whether anything of it is stored.
    pub fn is_kept(&self) -> bool {
        self.has_doors.get()
    }

    /// From now on these documents lead to the project.
    pub fn keep(&self) {
        if !self.has_doors.replace(true) {
            let doors = self.doors.near.iter().chain([&self.doors.exact]);
            self.storage.put(doors.map(|door| (door_name(door), door.seal(self.key.bytes()))).collect(), None);
            self.storage.ask_to_persist();
        }
    }

    fn events_prefix(&self) -> String {
        format!("p/{}/e/", self.key.name())
    }

    /// `lines` has an event each. A row is named by its content, so no tab overwrites another's.
    pub fn add_events(&self, lines: &str) {
        self.keep();
        let sealed = self.key.seal(lines.as_bytes());
        let name = format!("{}{}", self.events_prefix(), Digest::of(&sealed));
        self.known.borrow_mut().insert(name.clone());
        self.storage.put(vec![(name.clone(), sealed)], Some(name));
    }

    fn open(&self, (name, sealed): SealedRow) -> Option<String> {
        // A row that does not open is handed on, to be counted as unreadable.
        let lines = || self.key.open(&sealed).and_then(|own| String::from_utf8(own).ok()).unwrap_or_else(|| "?".into());
        self.known.borrow_mut().insert(name).then(lines)
    }

    /// The rows of events that this tab lacks.
    pub async fn new_events(&self, pace: &mut Pace) -> Vec<String> {
        let mut lines = Vec::new();
        if self.storage.count(&self.events_prefix()).await != self.known.borrow().len() {
            pace.each(self.storage.all(&self.events_prefix()).await, |row| lines.extend(self.open(row))).await;
        }
        lines
    }

    /// The row that another tab has announced, if it is this project's and new.
    pub async fn announced_events(&self, name: String) -> Option<String> {
        let sealed = self.storage.get(Some(&name).filter(|name| name.starts_with(&self.events_prefix()))?).await?;
        self.open((name, sealed))
    }

    fn vectors_prefix(&self, encoder: &str) -> String {
        format!("p/{}/v/{}/", self.key.name(), Digest::of(self.key.seal(encoder.as_bytes())))
    }

    /// They can be made again, so they are dropped where the storage is full.
    pub fn add_vectors(&self, encoder: &str, line: &[u8]) {
        self.keep();
        let sealed = self.key.seal(line);
        let name = format!("{}{}", self.vectors_prefix(encoder), Digest::of(&sealed));
        self.storage.put_if_room(&[(name, sealed), self.setting_row(Setting::Encoder, &encoder)]);
    }

    pub async fn vector_rows(&self, encoder: &str) -> Vec<String> {
        self.storage.names(&self.vectors_prefix(encoder)).await
    }

    pub async fn vectors_in(&self, row: &str) -> Option<Vec<u8>> {
        self.key.open(&self.storage.get(row).await?)
    }

    pub async fn setting<T: DeserializeOwned>(&self, setting: Setting) -> Option<T> {
        let sealed = self.storage.get(&format!("p/{}/{setting}", self.key.name())).await?;
        serde_json::from_slice(&self.key.open(&sealed)?).ok()
    }

    pub fn set(&self, setting: Setting, value: &impl Serialize) {
        self.keep();
        self.storage.put(vec![self.setting_row(setting, value)], None);
    }

    fn setting_row(&self, setting: Setting, value: &impl Serialize) -> SealedRow {
        (format!("p/{}/{setting}", self.key.name()), self.key.seal(&serde_json::to_vec(value).unwrap_or_default()))
    }
}

/// The rows that were made of an earlier HARE's storage.
pub struct Inherited(HashMap<String, Vec<Vec<u8>>>);

impl Inherited {
    pub async fn load(storage: Storage) -> Self {
        let mut rows: HashMap<String, Vec<Vec<u8>>> = HashMap::new();
        for (name, sealed) in storage.all(INHERITED).await {
            rows.entry(name.split('/').nth(1).unwrap_or_default().to_owned()).or_default().push(sealed);
        }
        Self(rows)
    }

    pub fn of(&self, secret: Digest) -> Vec<Bequest> {
        let Some(key) = (!self.0.is_empty()).then(|| key_of(secret)) else { return Vec::new() };
        let rows = self.0.get(&key.name()).into_iter().flatten();
        rows.filter_map(|sealed| serde_json::from_slice(&key.open(sealed)?).ok()).collect()
    }

    /// Those of the topics that `bequests` have events of.
    pub fn of_topics(&self, bequests: &[Bequest]) -> Vec<Bequest> {
        let secrets: BTreeSet<Digest> = bequests.iter().flat_map(|own| &own.topics).copied().collect();
        secrets.into_iter().flat_map(|secret| self.of(secret)).collect()
    }
}
