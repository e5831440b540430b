//! Bytes that came with the page, and are read when first needed. They stay outside the page's own memory.

use js_sys::ArrayBuffer;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::browser::{built_in_address, describe};

pub const CODE_NOT_LOADED: &str =
    "A part of this page could not be loaded. Check the connection. If the site has been replaced, reload the page.";

#[wasm_bindgen]
extern "C" {
    /// In `assets/boot.js`.
    #[wasm_bindgen(js_name = lazyPart)]
    fn lazy_part(name: &str) -> js_sys::Promise;
}

/// Whether this page was exported with the part.
pub fn is_carried(name: &str) -> bool {
    built_in_address("parts").is_some_and(|names| names.split(' ').any(|own| own == name))
}

/// Each call reads it anew.
pub async fn bytes(name: &str) -> Result<ArrayBuffer, String> {
    Ok(read(name, web_sys::Response::array_buffer).await?.unchecked_into())
}

pub async fn text(name: &str) -> Result<String, String> {
    Ok(read(name, web_sys::Response::text).await?.as_string().unwrap_or_default())
}

async fn read(name: &str, body: fn(&web_sys::Response) -> Result<js_sys::Promise, JsValue>) -> Result<JsValue, String> {
    let reading = async {
        let response = JsFuture::from(lazy_part(name)).await?;
        JsFuture::from(body(response.unchecked_ref())?).await
    };
    reading.await.map_err(|error| format!("{name} could not be loaded ({})", describe(&error)))
}
