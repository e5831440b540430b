//! The browser's storage, which all projects and tabs share. It holds only sealed rows.

use std::collections::BTreeMap;

use gloo::timers::future::TimeoutFuture;
use js_sys::Uint8Array;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::BroadcastChannel;

use super::database::{Database, SealedRow};
use super::{choices, earlier_storage};
use crate::web::job::Runs;

const CHANNEL: &str = "hare-vault";
/// Other pages may listen, so a message is this or the name of a row, and nothing more.
pub const FORGOTTEN: &str = "forgotten";
const FIRST_RETRY_MS: u32 = 500;
const LAST_RETRY_MS: u32 = 16_000;

#[derive(Clone, Copy)]
pub struct Storage {
    /// Whether it is open, or known to be refused, and what an earlier HARE left in it has been sealed.
    pub is_ready: RwSignal<bool>,
    /// Whether it holds anything, so that opened documents are worth looking up.
    pub has_rows: RwSignal<bool>,
    /// Whether some rows are in this tab alone, because storage is refused or full.
    pub is_failing: RwSignal<bool>,
    pub channel: StoredValue<Option<BroadcastChannel>, LocalStorage>,
    database: StoredValue<Option<Database>, LocalStorage>,
    /// What has failed to be written, and is tried again.
    unwritten: StoredValue<BTreeMap<String, Vec<u8>>>,
}

impl Storage {
    pub fn start() -> Self {
        let storage = Self {
            is_ready: RwSignal::new(false),
            has_rows: RwSignal::new(false),
            is_failing: RwSignal::new(false),
            channel: StoredValue::new_local(BroadcastChannel::new(CHANNEL).ok()),
            database: StoredValue::new_local(None),
            unwritten: StoredValue::default(),
        };
        spawn_local(async move {
            choices::seal_earlier();
            if let Ok(database) = Database::open().await {
                // If this fails, the readable storage stays as it is, and the next visit tries again.
                let _ = earlier_storage::move_into(&database).await;
                storage.has_rows.set(database.count("").await.is_ok_and(|count| count > 0));
                storage.database.set_value(Some(database));
            }
            storage.is_ready.set(true);
        });
        storage
    }

    pub async fn until_ready(self) {
        while !self.is_ready.get_untracked() {
            TimeoutFuture::new(5).await;
        }
    }

    pub async fn get(self, name: &str) -> Option<Vec<u8>> {
        let unwritten = self.unwritten.read_value().get(name).cloned();
        if unwritten.is_some() { unwritten } else { self.database.get_value()?.get(name).await.ok()? }
    }

    pub async fn count(self, prefix: &str) -> usize {
        async { self.database.get_value()?.count(prefix).await.ok() }.await.unwrap_or(0)
    }

    /// The rows whose names start so, with those that wait to be written.
    pub async fn all(self, prefix: &str) -> Vec<SealedRow> {
        let mut rows = Vec::new();
        if let Some((names, contents)) = async { self.database.get_value()?.all(prefix).await.ok() }.await {
            let add = |(name, content): (wasm_bindgen::JsValue, wasm_bindgen::JsValue)| {
                rows.extend(name.as_string().zip(content.dyn_ref().map(Uint8Array::to_vec)));
            };
            Runs::default().next(None).each(names.iter().zip(contents.iter()), add).await;
        }
        let unwritten = self.unwritten.read_value();
        rows.extend(unwritten.iter().filter(|(name, _)| name.starts_with(prefix)).map(|(a, b)| (a.clone(), b.clone())));
        rows
    }

    /// Of the stored rows whose names start so.
    pub async fn names(self, prefix: &str) -> Vec<String> {
        let names = async { self.database.get_value()?.names(prefix).await.ok() }.await;
        names.into_iter().flatten().filter_map(|name| name.as_string()).collect()
    }

    /// Tries once, so that these rows never stand in the way of marks.
    pub fn put_if_room(self, rows: &[SealedRow]) {
        let database = self.database.get_value().filter(|_| !self.is_failing.get_untracked());
        drop(database.map(|database| database.put(rows)));
    }

    /// Other tabs are told of `announced` once it is stored.
    pub fn put(self, rows: Vec<SealedRow>, announced: Option<String>) {
        if self.is_failing.get_untracked() {
            return self.unwritten.write_value().extend(rows);
        }
        let written = self.database.get_value().and_then(|database| database.put(&rows).ok());
        spawn_local(async move {
            if async { written?.await.ok() }.await.is_some() {
                self.has_rows.maybe_update(|has_rows| !std::mem::replace(has_rows, true));
                return announced.into_iter().for_each(|name| self.tell(&name));
            }
            self.unwritten.write_value().extend(rows);
            if !self.is_failing.get_untracked() {
                self.is_failing.set(true);
                self.write_until_done().await;
            }
        });
    }

    async fn write_until_done(self) {
        let mut wait = FIRST_RETRY_MS;
        while !self.unwritten.read_value().is_empty() {
            TimeoutFuture::new(wait).await;
            wait = (2 * wait).min(LAST_RETRY_MS);
            // The browser may have closed the connection.
            let Ok(database) = Database::open().await else { continue };
            self.database.set_value(Some(database.clone()));
            let rows: Vec<SealedRow> = self.unwritten.get_value().into_iter().collect();
            if async { database.put(&rows).ok()?.await.ok() }.await.is_some() {
                let mut unwritten = self.unwritten.write_value();
                for (name, content) in rows {
                    if unwritten.get(&name) == Some(&content) {
                        unwritten.remove(&name);
                    }
                }
                wait = 0;
            }
        }
        self.is_failing.set(false);
    }

    fn tell(self, message: &str) {
        if let Some(channel) = &*self.channel.read_value() {
            let _ = channel.post_message(&message.into());
        }
    }

    /// Asks the browser not to clear it to make room. It may refuse, and outside a secure page it cannot be asked.
    pub fn ask_to_persist(self) {
        let manager = window().navigator().storage();
        if !manager.is_undefined() {
            let _ = manager.persist();
        }
    }

    /// Gives whether it is now empty.
    pub async fn forget(self) -> bool {
        self.unwritten.write_value().clear();
        choices::forget();
        if let Some(database) = self.database.get_value()
            && database.clear().await.is_err()
        {
            return false;
        }
        self.tell(FORGOTTEN);
        earlier_storage::erase().await.is_ok()
    }
}
