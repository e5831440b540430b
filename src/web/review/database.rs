//! Rows of bytes in IndexedDB, under names.

use js_sys::{Array, Promise, Uint8Array};
use leptos::prelude::window;
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{IdbDatabase, IdbFactory, IdbKeyRange, IdbObjectStore, IdbRequest, IdbTransactionMode};

/// These three are released.
const NAME: &str = "hare-vault";
const VERSION: u32 = 1;
const ROWS: &str = "rows";

pub type SealedRow = (String, Vec<u8>);

#[derive(Clone)]
pub struct Database(IdbDatabase);

pub fn factory() -> Result<IdbFactory, JsValue> {
    window().indexed_db()?.ok_or(JsValue::NULL)
}

pub async fn result_of(request: &IdbRequest) -> Result<JsValue, JsValue> {
    let ended = Promise::new(&mut |succeeded, failed| {
        request.set_onsuccess(Some(&succeeded));
        request.set_onerror(Some(&failed));
    });
    JsFuture::from(ended).await?;
    request.result()
}

/// A full disk shows only here, once the requests have all succeeded.
pub fn committed(store: &IdbObjectStore) -> JsFuture {
    let transaction = store.transaction();
    JsFuture::from(Promise::new(&mut |succeeded, failed| {
        transaction.set_oncomplete(Some(&succeeded));
        transaction.set_onabort(Some(&failed));
    }))
}

fn starting_with(prefix: &str) -> Result<IdbKeyRange, JsValue> {
    IdbKeyRange::bound(&prefix.into(), &format!("{prefix}~").into())
}

impl Database {
    pub async fn open() -> Result<Self, JsValue> {
        let request = factory()?.open_with_u32(NAME, VERSION)?;
        let opening = request.clone();
        let create = Closure::once_into_js(move || {
            let _ = opening.result().and_then(|new| new.unchecked_into::<IdbDatabase>().create_object_store(ROWS));
        });
        request.set_onupgradeneeded(Some(create.unchecked_ref()));
        Ok(Self(result_of(&request).await?.unchecked_into()))
    }

    fn rows(&self, mode: IdbTransactionMode) -> Result<IdbObjectStore, JsValue> {
        self.0.transaction_with_str_and_mode(ROWS, mode)?.object_store(ROWS)
    }

    pub async fn get(&self, name: &str) -> Result<Option<Vec<u8>>, JsValue> {
        let row = result_of(&self.rows(IdbTransactionMode::Readonly)?.get(&name.into())?).await?;
        Ok(row.dyn_ref().map(Uint8Array::to_vec))
    }

    pub async fn count(&self, prefix: &str) -> Result<usize, JsValue> {
        let request = self.rows(IdbTransactionMode::Readonly)?.count_with_key(&starting_with(prefix)?.into())?;
        Ok(result_of(&request).await?.as_f64().unwrap_or(0.0) as usize)
    }

    pub async fn names(&self, prefix: &str) -> Result<Array, JsValue> {
        let request = self.rows(IdbTransactionMode::Readonly)?.get_all_keys_with_key(&starting_with(prefix)?.into())?;
        Ok(result_of(&request).await?.unchecked_into())
    }

    /// The names and the contents of the rows whose names start so, in one order.
    pub async fn all(&self, prefix: &str) -> Result<(Array, Array), JsValue> {
        let (rows, range) = (self.rows(IdbTransactionMode::Readonly)?, starting_with(prefix)?);
        let names = rows.get_all_keys_with_key(&range)?;
        let contents = result_of(&rows.get_all_with_key(&range)?).await?;
        Ok((names.result()?.unchecked_into(), contents.unchecked_into()))
    }

    /// The write starts at once, so that it outlasts a tab that closes next. The future says how it ended.
    pub fn put(&self, rows: &[SealedRow]) -> Result<JsFuture, JsValue> {
        let store = self.rows(IdbTransactionMode::Readwrite)?;
        for (name, content) in rows {
            store.put_with_key(&Uint8Array::from(&content[..]), &name.into())?;
        }
        Ok(committed(&store))
    }

    pub async fn clear(&self) -> Result<(), JsValue> {
        let store = self.rows(IdbTransactionMode::Readwrite)?;
        store.clear()?;
        committed(&store).await.map(drop)
    }
}
