//! Takes a file or a folder out of the pile again. Marks on its documents stay in the project.

use std::collections::HashSet;

use leptos::prelude::*;

use super::Loader;
use super::attempt::Purpose;
use super::batch::Batch;
use super::contents::FileAt;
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

/// Whether removing what is at `path`, a folder or a file, takes `file` with it.
fn is_under(batch: &Batch, file: &File, path: &str) -> bool {
    batch.folder.as_deref() == Some(path) || batch.full_path(&file.path) == path
}

impl Loader {
    /// Each local folder and file, by its whole path, unless it is all that is open.
    pub fn removable(self) -> Vec<FileAt> {
        let shown = self.shown.read();
        let Some(Opening { origin, batches, .. }) = shown.as_ref() else { return Vec::new() };
        let has_others = batches.len() > 1;
        let mut places = Vec::new();
        for (batch, own) in batches.iter().enumerate().skip(usize::from(origin.file.is_none())) {
            let folder = own.folder.clone().filter(|_| has_others);
            let files = own.files.iter().filter(|file| own.folder.is_none() || !is_hidden(file));
            let mut files: Vec<String> = files.map(|file| own.full_path(&file.path)).collect();
            sort_by(&mut files, String::cmp);
            let offers_files = files.len() > 1 || (has_others && folder.is_none());
            let paths = folder.into_iter().chain(files.into_iter().filter(|_| offers_files));
            places.extend(paths.map(|path| FileAt { batch, path }));
        }
        places
    }

    /// It is a step in history, so Back brings the file back.
    pub fn remove(self, place: &FileAt) {
        let Some(Opening { mut origin, mut batches, .. }) = self.shown.get_untracked() else { return };
        let batch = &mut batches[place.batch];
        let files = std::mem::take(&mut batch.files);
        batch.files = files.into_iter().filter(|file| !is_under(batch, file, &place.path)).collect();
        let successor = Some(&*batch).filter(|own| !own.files.is_empty()).map(Batch::name);
        batches.retain(|batch| !batch.files.is_empty());

        // Another of the files that came with it takes its place in the link.
        let mut names: Vec<String> = origin.file.iter().chain(&origin.added).cloned().collect();
        let successor = successor.filter(|name| !names.contains(name));
        if let Some(at) = names.iter().position(|name| *name == place.path && !holds(&batches, name)) {
            names.splice(at..=at, successor);
        }
        if origin.file.is_some() {
            origin.file = Some(if names.is_empty() { batches[0].name() } else { names.remove(0) });
        }
        origin.added = names;
        self.load("Reading", async move |_| Ok(self.attempt(origin, batches, Some(Purpose::Remove))));
    }
}
