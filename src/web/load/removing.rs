//! Takes a file or a folder out of the pile again. Marks on its documents stay in the browser.

use std::collections::HashSet;

use leptos::prelude::*;

use super::Loader;
use super::attempt::Purpose;
use super::batch::Batch;
use super::opening::Opening;
use super::restoring::holds;
use crate::web::job::Pace;
use crate::web::state::Opened;
use hare_core::corpus::sorting::sort_by;
use hare_core::report::wording::counted;
use hare_formats::input::file::File;
use hare_formats::input::plan::is_hidden;

/// What to say if some documents that were just added were open already, under another name.
pub(super) async fn repeats(before: &Opened, now: &Opened, pace: &mut Pace) -> Option<String> {
    let (mut ids, mut texts, mut repeated) = (HashSet::new(), HashSet::new(), Vec::new());
    pace.each(&before.documents, |own| _ = (ids.insert(&own.document.id), texts.insert(&own.document.text))).await?;
    let added = now.documents.iter().map(|own| &own.document).filter(|own| !ids.contains(&own.id));
    pace.each(added, |own| repeated.extend(texts.contains(&own.text).then_some(&own.id))).await?;
    let (first, count) = (repeated.first()?, counted(repeated.len(), "added document"));
    Some(format!("The text of {count} was in the pile already ({first}). A file can be removed under Files, on Start."))
}

/// A folder or a file, with each copy of it that was added again.
#[derive(Clone)]
pub struct Removable {
    /// It starts with its folder's name.
    pub path: String,
    /// By which a link may know it.
    name: String,
}

impl Removable {
    fn covers(&self, batch: &Batch, file: &File) -> bool {
        batch.folder.as_ref() == Some(&self.path) || batch.full_path(&file.path) == self.path
    }
}

/// The last to be added come first, and a folder before its files.
fn each_once(batches: &[Batch]) -> Vec<Removable> {
    let mut seen = HashSet::new();
    let mut of_batches = Vec::new();
    for batch in batches {
        let folder = batch.folder.clone().map(|path| Removable { name: path.clone(), path });
        let files = batch.files.iter().filter(|file| batch.folder.is_none() || !is_hidden(file));
        let files =
            files.map(|file| Removable { path: batch.full_path(&file.path), name: batch.full_path(&file.name) });
        let mut own: Vec<Removable> =
            folder.into_iter().chain(files).filter(|own| seen.insert(own.path.clone())).collect();
        sort_by(&mut own, |a, b| a.path.cmp(&b.path));
        of_batches.push(own);
    }
    of_batches.into_iter().rev().flatten().collect()
}

impl Loader {
    /// Each local folder and file, unless it is all that is open.
    pub fn removable(self) -> Vec<Removable> {
        let shown = self.shown.read();
        let Some(Opening { origin, batches, .. }) = shown.as_ref() else { return Vec::new() };
        let leaves_others =
            |own: &Removable| batches.iter().any(|batch| batch.files.iter().any(|file| !own.covers(batch, file)));
        each_once(&batches[usize::from(origin.file.is_none())..]).into_iter().filter(leaves_others).collect()
    }

    /// It is a step in history, so Back brings the file back.
    pub fn remove(self, removed: &Removable) {
        let Some(Opening { mut origin, mut batches, .. }) = self.shown.get_untracked() else { return };
        let mut local = batches.split_off(usize::from(origin.file.is_none()));
        for batch in &mut local {
            batch.remove(|batch, file| removed.covers(batch, file));
        }
        local.retain(|batch| !batch.files.is_empty());

        // Another of the files that came with it takes its place in the link.
        let mut names: Vec<String> = origin.file.iter().chain(&origin.added).cloned().collect();
        names.retain(|name| *name != removed.name || holds(&local, name));
        for (at, batch) in local.iter().enumerate() {
            if !names.iter().any(|name| holds(std::slice::from_ref(batch), name)) {
                names.insert(at.min(names.len()), batch.name());
            }
        }
        let mut names = names.into_iter();
        origin.file = origin.file.and_then(|_| names.next());
        origin.added = names.collect();
        batches.extend(local);
        self.load("Reading", async move |_| Ok(self.attempt(origin, batches, Some(Purpose::Remove))));
    }
}
