//! Small services of the browser.

use gloo::file::{Blob, ObjectUrl};
use leptos::prelude::*;
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;

pub fn now() -> f64 {
    window().performance().map_or(0.0, |performance| performance.now())
}

/// Leaves a mark in the browser's timeline, which the benchmarks read.
pub fn mark(name: &str) {
    if let Some(performance) = window().performance() {
        let _ = performance.mark(name);
    }
}

/// Lets the browser draw and take input. A message comes back at once, where a timer would wait.
pub async fn give_way() {
    let Ok(channel) = web_sys::MessageChannel::new() else { return };
    let arrived = js_sys::Promise::new(&mut |resolve, _| channel.port1().set_onmessage(Some(&resolve)));
    if channel.port2().post_message(&JsValue::NULL).is_ok() {
        let _ = JsFuture::from(arrived).await;
    }
    channel.port1().close();
}

/// Waits until what has just changed is on screen. A tab that is hidden draws nothing, so it does not wait long.
pub async fn after_paint() {
    let drawn = js_sys::Promise::new(&mut |resolve, _| {
        let _ = window().request_animation_frame(&resolve);
        let _ = window().set_timeout_with_callback_and_timeout_and_arguments_0(&resolve, 50);
    });
    let _ = JsFuture::from(drawn).await;
    give_way().await;
}

pub fn local_storage() -> Option<web_sys::Storage> {
    window().local_storage().ok().flatten()
}

pub fn random_bytes<const COUNT: usize>() -> [u8; COUNT] {
    let mut bytes = [0; COUNT];
    window().crypto().and_then(|own| own.get_random_values_with_u8_array(&mut bytes)).expect("every browser has this");
    bytes
}

/// An address that `index.html` or an export gives, if it gives one.
pub fn built_in_address(name: &str) -> Option<String> {
    let tag = document().query_selector(&format!("meta[name=hare-{name}]")).ok()??;
    tag.get_attribute("content").filter(|address| !address.is_empty())
}

/// Fails unless the server gives what was asked for.
pub async fn fetch(address: &str) -> Result<web_sys::Response, JsValue> {
    let response: web_sys::Response = JsFuture::from(window().fetch_with_str(address)).await?.unchecked_into();
    if response.ok() {
        Ok(response)
    } else {
        Err(js_sys::Error::new(&format!("the server answered {}", response.status())).into())
    }
}

pub async fn fetch_bytes(address: &str) -> Result<Vec<u8>, JsValue> {
    let response = fetch(address).await?;
    let buffer = JsFuture::from(response.array_buffer()?).await?;
    Ok(js_sys::Uint8Array::new(&buffer).to_vec())
}

/// Has the browser download what is at `address`.
pub fn save_from(address: &str, name: &str) {
    let Ok(anchor) = document().create_element("a") else { return };
    let anchor: web_sys::HtmlAnchorElement = anchor.unchecked_into();
    anchor.set_href(address);
    anchor.set_download(name);
    anchor.click();
}

pub fn save(name: &str, bytes: &[u8]) {
    save_blob(name, &Blob::new(bytes).into());
}

pub fn save_blob(name: &str, content: &web_sys::Blob) {
    // With this type, no browser adds an ending of its own to the name.
    let typed = content.slice_with_f64_and_f64_and_content_type(0.0, content.size(), "application/octet-stream");
    let address = ObjectUrl::from(typed.unwrap_or_else(|_| content.clone()));
    save_from(&address, name);
    // The address must outlive the start of the download.
    gloo::timers::callback::Timeout::new(60_000, move || drop(address)).forget();
}

/// Gives whether the browser let the text be put on the clipboard.
pub async fn copy(text: &str) -> bool {
    let clipboard = window().navigator().clipboard();
    !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(text)).await.is_ok()
}

/// Without scrolling to it.
pub fn focus_in_place(element: &web_sys::HtmlElement) {
    let options = web_sys::FocusOptions::new();
    options.set_prevent_scroll(true);
    let _ = element.focus_with_options(&options);
}

pub fn describe(error: &JsValue) -> String {
    error.dyn_ref::<js_sys::Error>().map_or_else(|| format!("{error:?}"), |error| error.message().into())
}

/// An element's inner height in pixels, kept up to date. It is 0 until the element is laid out.
pub fn height_of(element: NodeRef<leptos::html::Div>) -> Memo<f64> {
    let height = RwSignal::new(0);
    let measure = move || {
        if let Some(element) = element.try_get_untracked().flatten() {
            height.set(element.client_height());
        }
    };
    on_resize(element, measure);
    Memo::new(move |_| height.get().into())
}

/// Also once it is laid out, and for as long as the caller is shown.
pub fn on_resize(element: NodeRef<leptos::html::Div>, measure: impl Fn() + Copy + 'static) {
    let callback = Closure::<dyn Fn()>::new(measure).into_js_value();
    let observer = StoredValue::new_local(web_sys::ResizeObserver::new(callback.unchecked_ref()).ok());
    Effect::new(move || {
        measure();
        if let (Some(element), Some(observer)) = (element.get(), observer.get_value()) {
            observer.observe(&element);
        }
    });
    on_cleanup(move || {
        if let Some(observer) = observer.try_get_value().flatten() {
            observer.disconnect();
        }
    });
}

pub fn is_on_this_computer() -> bool {
    window().location().hostname().is_ok_and(|host| matches!(host.as_str(), "" | "localhost" | "127.0.0.1" | "[::1]"))
}
