//! Files that the user picks or drops.

use js_sys::{Array, Function, Promise, Reflect, Uint8Array};
use leptos::prelude::window;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransferItemList, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry};

use super::batch::{Batch, file_of};
use crate::web::job::Pace;
use hare_core::ids::Id;
use hare_formats::input::namesakes::Checksum;

const PIECE_BYTES: u32 = 1 << 20;

#[derive(Clone)]
pub struct PickedFile {
    /// It starts with its folder's name, if it came in one.
    pub path: String,
    pub file: web_sys::File,
}

impl PickedFile {
    fn new(file: web_sys::File) -> Self {
        let in_folder = Reflect::get(&file, &"webkitRelativePath".into()).ok().and_then(|path| path.as_string());
        let path = in_folder.filter(|path| !path.is_empty()).unwrap_or_else(|| file.name());
        Self { path, file }
    }

    pub async fn bytes(&self) -> Result<Uint8Array, JsValue> {
        let buffer = JsFuture::from(self.file.array_buffer()).await?;
        Ok(Uint8Array::new(&buffer))
    }
}

/// Empties the field, so that the same file can be picked again.
pub fn take_files(field: &web_sys::HtmlInputElement) -> Vec<PickedFile> {
    let Some(list) = field.files() else { return Vec::new() };
    let picked = (0..list.length()).filter_map(|index| list.get(index)).map(PickedFile::new).collect();
    field.set_value("");
    picked
}

/// Without any folders.
pub fn take_dropped_files(event: &web_sys::DragEvent) -> Vec<PickedFile> {
    event.data_transfer().map(|transfer| Picked::dropped(&transfer.items()).files).unwrap_or_default()
}

/// Files, and folders that are yet to be listed.
#[derive(Default)]
pub struct Picked {
    files: Vec<PickedFile>,
    folders: Vec<FileSystemEntry>,
    /// Promises of folders, where their entries cannot be read.
    handles: Vec<JsValue>,
}

impl From<Vec<PickedFile>> for Picked {
    fn from(files: Vec<PickedFile>) -> Self {
        Self { files, ..Self::default() }
    }
}

impl Picked {
    /// The items of a drop can be read only during its event.
    pub fn dropped(items: &DataTransferItemList) -> Self {
        let mut picked = Self::default();
        for item in (0..items.length()).filter_map(|index| items.get(index)) {
            let entry = item.webkit_get_as_entry().ok().flatten();
            if let Some(folder) = entry.filter(FileSystemEntry::is_directory) {
                // Chromium lists no entries for a page that is a file. It alone has handles.
                let is_offline = window().location().protocol().is_ok_and(|protocol| protocol == "file:");
                match is_offline.then(|| call(&item, "getAsFileSystemHandle")) {
                    Some(Ok(handle)) => picked.handles.push(handle),
                    _ => picked.folders.push(folder),
                }
            } else if let Ok(Some(file)) = item.get_as_file() {
                picked.files.push(PickedFile::new(file));
            }
        }
        picked
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.folders.is_empty() && self.handles.is_empty()
    }

    /// Brings every file into memory. The loose files make one batch, and each folder another.
    pub async fn into_batches(mut self, pace: &mut Pace) -> Result<Vec<Batch>, JsValue> {
        self.files.extend(files_under(self.folders).await?);
        for handle in self.handles {
            self.files.extend(files_of_handle(awaited(handle).await?).await?);
        }
        let mut batches: Vec<Batch> = Vec::new();
        for picked in self.files {
            let (folder, name) = match picked.path.split_once('/') {
                Some((folder, name)) => (Some(folder.to_owned()), name),
                None => (None, picked.path.as_str()),
            };
            let bytes = picked.bytes().await?;
            let mut file = file_of(name, vec![bytes.clone()]);
            file.checksum = checksum_of(&bytes, pace).await;
            match batches.iter_mut().find(|batch| batch.folder == folder) {
                Some(batch) => batch.files.push(file),
                None => batches.push(Batch::new(file, folder)),
            }
        }
        Ok(batches)
    }
}

/// `None` once something else was opened.
async fn checksum_of(bytes: &Uint8Array, pace: &mut Pace) -> Option<Id> {
    let mut checksum = Checksum::default();
    let starts = (0..bytes.length()).step_by(PIECE_BYTES as usize);
    pace.each(starts, |start| checksum.add(&bytes.subarray(start, start.saturating_add(PIECE_BYTES)).to_vec())).await?;
    Some(checksum.finish())
}

/// web-sys has these methods only among its unstable ones.
fn call(object: &JsValue, method: &str) -> Result<JsValue, JsValue> {
    Reflect::get(object, &method.into())?.dyn_into::<Function>()?.call0(object)
}

async fn awaited(promise: JsValue) -> Result<JsValue, JsValue> {
    JsFuture::from(Promise::resolve(&promise)).await
}

async fn files_of_handle(folder: JsValue) -> Result<Vec<PickedFile>, JsValue> {
    let mut files = Vec::new();
    let mut waiting = vec![(String::new(), folder)];
    while let Some((above, handle)) = waiting.pop() {
        let path = above + &Reflect::get(&handle, &"name".into())?.as_string().unwrap_or_default();
        if Reflect::get(&handle, &"kind".into())? == "file" {
            files.push(PickedFile { path, file: awaited(call(&handle, "getFile")?).await?.unchecked_into() });
            continue;
        }
        let children = call(&handle, "values")?;
        loop {
            let next: js_sys::IteratorNext = awaited(call(&children, "next")?).await?.unchecked_into();
            if next.done() {
                break;
            }
            waiting.push((format!("{path}/"), next.value()));
        }
    }
    Ok(files)
}

async fn files_under(mut entries: Vec<FileSystemEntry>) -> Result<Vec<PickedFile>, JsValue> {
    let mut files = Vec::new();
    while let Some(entry) = entries.pop() {
        if entry.is_file() {
            files.push(file_at(entry.unchecked_ref()).await?);
        } else {
            entries.extend(entries_of(entry.unchecked_ref()).await?);
        }
    }
    Ok(files)
}

async fn file_at(entry: &FileSystemFileEntry) -> Result<PickedFile, JsValue> {
    let asked = Promise::new(&mut |done, failed| entry.file_with_callback_and_callback(&done, &failed));
    let file = JsFuture::from(asked).await?.unchecked_into();
    Ok(PickedFile { path: entry.full_path().trim_start_matches('/').to_owned(), file })
}

/// A folder is listed in parts, until one comes back empty.
async fn entries_of(folder: &FileSystemDirectoryEntry) -> Result<Vec<FileSystemEntry>, JsValue> {
    let reader = folder.create_reader();
    let mut entries = Vec::new();
    loop {
        let asked = Promise::new(&mut |done, failed| {
            let _ = reader.read_entries_with_callback_and_callback(&done, &failed);
        });
        let part: Array = JsFuture::from(asked).await?.unchecked_into();
        if part.length() == 0 {
            return Ok(entries);
        }
        entries.extend(part.iter().map(JsCast::unchecked_into));
    }
}
