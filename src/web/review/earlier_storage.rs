//! Seals what an earlier HARE kept readable in this browser, and erases that.

use js_sys::Array;
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{IdbDatabase, IdbTransactionMode};

use super::database::{Database, SealedRow, committed, factory, result_of};
use crate::web::browser::{local_storage, random_bytes};
use crate::web::job::Runs;
use hare_core::ids::Digest;
use hare_formats::input::file::File;
use hare_formats::stored::marks;
use hare_review::event::Event;
use hare_review::inheritance::{Bequest, Estate, key_of};
use hare_review::migration::StoredMarks;
use hare_review::vault::Key;

/// Version 2's database, with its stores of events and of texts.
const DATABASE: &str = "hare-review";
const STORES: [&str; 2] = ["events", "texts"];
const REVIEWER: &str = "hare-reviewer";
const SAVINGS: &str = "hare-saved";
/// Of version 1's keys in localStorage.
const OLD_PREFIX: &str = "hare-marks:";

/// What the names of inherited rows start with.
pub const INHERITED: &str = "i/";

/// A page of the earlier HARE may add more later, so each row is named by its content too.
pub fn inherited_row(secret: Digest, bequest: &Bequest) -> SealedRow {
    let key = key_of(secret);
    let sealed = key.seal(&serde_json::to_vec(bequest).unwrap_or_default());
    (format!("{INHERITED}{}/{}", key.name(), Digest::of(&sealed).short()), sealed)
}

/// The name and the key of what was extracted from a file. `source` follows from the file's bytes.
pub fn text_row(source: Digest) -> (String, Key) {
    let key = Key::derived("extracted text", source.bytes());
    (format!("t/{}", key.name()), key)
}

fn old_keys() -> Vec<String> {
    let Some(storage) = local_storage() else { return Vec::new() };
    let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
    keys.filter(|key| key.starts_with(OLD_PREFIX)).collect()
}

/// `None` if there is none, and then none is made.
async fn earlier_database() -> Option<IdbDatabase> {
    let request = factory().ok()?.open(DATABASE).ok()?;
    let opening = request.clone();
    let refuse = Closure::once_into_js(move || _ = opening.transaction().map(|making| making.abort()));
    request.set_onupgradeneeded(Some(refuse.unchecked_ref()));
    let quiet = gloo::events::EventListenerOptions::enable_prevent_default();
    let _silenced =
        gloo::events::EventListener::new_with_options(&request, "error", quiet, web_sys::Event::prevent_default);
    Some(result_of(&request).await.ok()?.unchecked_into())
}

async fn records(
    database: &IdbDatabase,
    store: &str,
) -> Result<impl Iterator<Item = (String, String)> + use<>, JsValue> {
    let store = database.transaction_with_str(store)?.object_store(store)?;
    let names = store.get_all_keys()?;
    let contents: Array = result_of(&store.get_all()?).await?.unchecked_into();
    let named = names.result()?.unchecked_into::<Array>().into_iter().zip(contents);
    Ok(named.filter_map(|(name, content)| name.as_string().zip(content.as_string())))
}

/// Nothing is erased until all is stored anew.
pub async fn move_into(vault: &Database) -> Result<(), JsValue> {
    let earlier = earlier_database().await;
    let item = |key: &str| local_storage().and_then(|storage| storage.get_item(key).ok()?);
    if earlier.is_none() && old_keys().is_empty() && item(REVIEWER).is_none() {
        return Ok(());
    }
    let mut pace = Runs::default().next(None);
    let mut estate = Estate::default();
    let mut rows = Vec::new();
    if let Some(database) = &earlier {
        let add_event = |(_, json): (String, String)| {
            if let Ok(event) = serde_json::from_str::<Event>(&json) {
                estate.add_event(&event, json);
            }
        };
        pace.each(records(database, STORES[0]).await?, add_event).await;
        let add_text = |(source, json): (String, String)| {
            rows.extend(source.parse().map(text_row).map(|(name, key)| (name, key.seal(json.as_bytes()))));
        };
        pace.each(records(database, STORES[1]).await?, add_text).await;
        database.close();
    }
    for json in old_keys().iter().filter_map(|key| item(key)) {
        if let Ok(StoredMarks::Version1(marks)) = marks::read(&File::in_memory("storage", json.as_bytes())) {
            estate.add_old_marks(&marks, &json);
        }
    }
    let bequests = estate.divide(&item(REVIEWER).unwrap_or_default(), &random_bytes::<32>());
    pace.each(bequests, |(secret, bequest)| rows.push(inherited_row(secret, &bequest))).await;
    vault.put(&rows)?.await?;
    erase().await
}

pub async fn erase() -> Result<(), JsValue> {
    for key in old_keys().iter().map(String::as_str).chain([REVIEWER, SAVINGS]) {
        local_storage().map(|storage| storage.remove_item(key)).transpose()?;
    }
    let Some(database) = earlier_database().await else { return Ok(()) };
    for name in STORES {
        let store = database.transaction_with_str_and_mode(name, IdbTransactionMode::Readwrite)?.object_store(name)?;
        store.clear()?;
        committed(&store).await?;
    }
    database.close();
    // This waits for as long as a tab of the earlier HARE is open, so nothing waits for it.
    factory()?.delete_database(DATABASE).map(drop)
}
