//! Writing to a file that the user has chosen, in browsers that allow it.

use futures_channel::oneshot;
use js_sys::{Date, Function, Object, Promise, Reflect};
use leptos::prelude::window;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Blob, File, FileSystemFileHandle, FileSystemWritableFileStream};

use super::browser::describe;

/// A browser that may show no dialogs, as under an office's policy, reports a cancel sooner than a person could.
const QUICKEST_CANCEL_MS: f64 = 300.0;

pub enum Picked {
    File(FileSystemFileHandle),
    Cancelled,
    /// As in Firefox, or in a frame.
    Unsupported,
}

/// Shows the dialog at once. The future gives the answer.
pub fn pick_file(suggested: &str) -> impl Future<Output = Picked> + use<> {
    let show = || -> Result<Promise, JsValue> {
        let options = Object::new();
        Reflect::set(&options, &"suggestedName".into(), &suggested.into())?;
        let dialog: Function = Reflect::get(&window(), &"showSaveFilePicker".into())?.dyn_into()?;
        dialog.call1(&window(), &options)?.dyn_into()
    };
    let (shown_at, answer) = (Date::now(), show().map(JsFuture::from));
    let (sender, receiver) = oneshot::channel();
    spawn_local(async move {
        let is_abort = |error: &JsValue| Reflect::get(error, &"name".into()).is_ok_and(|name| name == "AbortError");
        let _ = sender.send(match async { answer?.await }.await {
            Ok(handle) => Picked::File(handle.unchecked_into()),
            Err(error) if is_abort(&error) && Date::now() - shown_at > QUICKEST_CANCEL_MS => Picked::Cancelled,
            Err(_) => Picked::Unsupported,
        });
    });
    async move { receiver.await.unwrap_or(Picked::Cancelled) }
}

async fn awaited(promise: Promise) -> Result<JsValue, String> {
    JsFuture::from(promise).await.map_err(|error| describe(&error))
}

/// The file as it is now.
pub async fn last_change(handle: &FileSystemFileHandle) -> Result<File, String> {
    Ok(awaited(handle.get_file()).await?.unchecked_into())
}

/// The browser puts the new content in place only once it is whole. Gives the file's new time of change.
pub async fn write_file(handle: &FileSystemFileHandle, content: &Blob) -> Result<f64, String> {
    let stream: FileSystemWritableFileStream = awaited(handle.create_writable()).await?.unchecked_into();
    awaited(stream.write_with_blob(content).map_err(|error| describe(&error))?).await?;
    awaited(stream.close()).await?;
    Ok(last_change(handle).await?.last_modified())
}
