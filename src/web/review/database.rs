//! Events in IndexedDB, as JSON under their ids, and the texts of marked files. Nothing is ever overwritten with anything else.

use js_sys::{Array, Promise};
use leptos::prelude::window;
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{IdbDatabase, IdbObjectStore, IdbRequest, IdbTransactionMode};

use hare_core::review::event::Event;
use hare_core::review::ids::Digest;
use hare_formats::stored::marks::event_json;

/// These four are released.
const NAME: &str = "hare-review";
const VERSION: u32 = 1;
const EVENTS: &str = "events";
const TEXTS: &str = "texts";

#[derive(Clone)]
pub struct Database(IdbDatabase);

async fn result_of(request: &IdbRequest) -> Result<JsValue, JsValue> {
    let ended = Promise::new(&mut |succeeded, failed| {
        request.set_onsuccess(Some(&succeeded));
        request.set_onerror(Some(&failed));
    });
    JsFuture::from(ended).await?;
    request.result()
}

/// A full disk shows only here, once the requests have all succeeded.
fn committed(store: &IdbObjectStore) -> JsFuture {
    let transaction = store.transaction();
    JsFuture::from(Promise::new(&mut |succeeded, failed| {
        transaction.set_oncomplete(Some(&succeeded));
        transaction.set_onabort(Some(&failed));
    }))
}

impl Database {
    pub async fn open() -> Result<Self, JsValue> {
        let request = window().indexed_db()?.ok_or(JsValue::NULL)?.open_with_u32(NAME, VERSION)?;
        let opening = request.clone();
        let create = Closure::once_into_js(move || {
            for store in [EVENTS, TEXTS] {
                let _ = opening.result().and_then(|new| new.unchecked_into::<IdbDatabase>().create_object_store(store));
            }
        });
        request.set_onupgradeneeded(Some(create.unchecked_ref()));
        Ok(Self(result_of(&request).await?.unchecked_into()))
    }

    fn store(&self, name: &str, mode: IdbTransactionMode) -> Result<IdbObjectStore, JsValue> {
        self.0.transaction_with_str_and_mode(name, mode)?.object_store(name)
    }

    pub async fn count(&self) -> Result<usize, JsValue> {
        let count = result_of(&self.store(EVENTS, IdbTransactionMode::Readonly)?.count()?).await?;
        Ok(count.as_f64().unwrap_or(0.0) as usize)
    }

    pub async fn all(&self) -> Result<Array, JsValue> {
        Ok(result_of(&self.store(EVENTS, IdbTransactionMode::Readonly)?.get_all()?).await?.unchecked_into())
    }

    /// The write starts at once, so that it outlasts a tab that closes next. The future says how it ended.
    pub fn add(&self, events: &[Event]) -> Result<JsFuture, JsValue> {
        let store = self.store(EVENTS, IdbTransactionMode::Readwrite)?;
        for event in events {
            store.put_with_key(&event_json(event).into(), &event.id.to_string().into())?;
        }
        Ok(committed(&store))
    }

    pub async fn text(&self, key: Digest) -> Result<JsValue, JsValue> {
        result_of(&self.store(TEXTS, IdbTransactionMode::Readonly)?.get(&key.to_string().into())?).await
    }

    pub fn add_text(&self, key: Digest, json: &str) -> Result<JsFuture, JsValue> {
        let store = self.store(TEXTS, IdbTransactionMode::Readwrite)?;
        store.put_with_key(&json.into(), &key.to_string().into())?;
        Ok(committed(&store))
    }

    pub async fn clear(&self) -> Result<(), JsValue> {
        for name in [TEXTS, EVENTS] {
            let store = self.store(name, IdbTransactionMode::Readwrite)?;
            store.clear()?;
            committed(&store).await?;
        }
        Ok(())
    }
}
