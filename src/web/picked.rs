//! Files that the user picks or drops.

use js_sys::{Array, Promise, Uint8Array};
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry};

use super::browser::describe;
use super::load::{Batch, file_of};
use super::state::App;

/// Each file with its path, which starts with its folder's name if it came in one.
type Picked = Vec<(String, web_sys::File)>;

pub async fn bytes_of(file: &web_sys::File) -> Result<Uint8Array, JsValue> {
    Ok(Uint8Array::new(&JsFuture::from(file.array_buffer()).await?))
}

/// Empties the field, so that the same file can be picked again.
pub fn take_files(field: &web_sys::HtmlInputElement) -> Picked {
    let files = field.files().into_iter().flat_map(|list| (0..list.length()).filter_map(move |index| list.get(index)));
    let path = |file: &web_sys::File| {
        js_sys::Reflect::get(file, &"webkitRelativePath".into()).ok()?.as_string().filter(|path| !path.is_empty())
    };
    let picked = files.map(|file| (path(&file).unwrap_or_else(|| file.name()), file)).collect();
    field.set_value("");
    picked
}

async fn batches(picked: Picked) -> Result<Vec<Batch>, JsValue> {
    let mut batches: Vec<Batch> = Vec::new();
    for (path, file) in picked {
        let (folder, name) =
            path.split_once('/').map_or((None, path.as_str()), |(folder, name)| (Some(folder.to_owned()), name));
        let file = file_of(name, vec![bytes_of(&file).await?]);
        match batches.iter_mut().find(|batch| batch.folder == folder) {
            Some(batch) => batch.files.push(file),
            None => batches.push(Batch { files: vec![file], folder }),
        }
    }
    Ok(batches)
}

pub fn open(app: App, picked: impl Future<Output = Result<Picked, JsValue>> + 'static, adding: bool) {
    let pace = app.loader.begin("Reading");
    spawn_local(async move {
        match async { batches(picked.await?).await }.await {
            Ok(batches) if batches.is_empty() => app.loader.fail("There were no files to open.".to_owned()),
            Ok(batches) => _ = app.loader.open_local(app, batches, adding, pace).await,
            Err(error) => app.loader.fail(format!("The file could not be read ({}).", describe(&error))),
        }
    });
}

async fn walk(mut entries: Vec<FileSystemEntry>) -> Result<Picked, JsValue> {
    let mut picked = Vec::new();
    while let Some(entry) = entries.pop() {
        if entry.is_file() {
            let asked = Promise::new(&mut |done, failed| {
                entry.unchecked_ref::<FileSystemFileEntry>().file_with_callback_and_callback(&done, &failed)
            });
            picked.push((
                entry.full_path().trim_start_matches('/').to_owned(),
                JsFuture::from(asked).await?.unchecked_into(),
            ));
            continue;
        }
        // A folder is listed in parts, until one comes back empty.
        let reader = entry.unchecked_ref::<FileSystemDirectoryEntry>().create_reader();
        loop {
            let asked =
                Promise::new(&mut |done, failed| drop(reader.read_entries_with_callback_and_callback(&done, &failed)));
            let part: Array = JsFuture::from(asked).await?.unchecked_into();
            if part.length() == 0 {
                break;
            }
            entries.extend(part.iter().map(JsCast::unchecked_into));
        }
    }
    Ok(picked)
}

/// Files and folders may be dropped anywhere on the page.
pub fn accept_drops(app: App) {
    window_event_listener(leptos::ev::dragover, |event| event.prevent_default());
    window_event_listener(leptos::ev::drop, move |event| {
        let Some(items) = event.data_transfer().map(|transfer| transfer.items()) else { return };
        let (mut loose, mut folders) = (Picked::new(), Vec::new());
        for item in (0..items.length()).filter_map(|index| items.get(index)) {
            match item.webkit_get_as_entry().ok().flatten().filter(FileSystemEntry::is_directory) {
                Some(folder) => folders.push(folder),
                None => loose.extend(item.get_as_file().ok().flatten().map(|file| (file.name(), file))),
            }
        }
        event.prevent_default();
        if !loose.is_empty() || !folders.is_empty() {
            open(app, async move { Ok([loose, walk(folders).await?].concat()) }, false);
        }
    });
}
