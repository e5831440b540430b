//! Takes a file or a folder out of the pile again. Marks on its documents stay in the project.

use std::collections::HashSet;

use leptos::prelude::*;

use super::Loader;
use super::batch::Batch;
use super::contents::FileAt;
use super::opening::Opening;
use super::restoring::holds;
use crate::web::job::Pace;
use crate::web::state::Opened;
use hare_core::report::wording::counted;

/// What to say if some documents that were just added were open already, under another name.
pub(super) async fn repeats(before: &Opened, now: &Opened, pace: &mut Pace) -> Option<String> {
    let (mut ids, mut texts, mut repeated) = (HashSet::new(), HashSet::new(), Vec::new());
    pace.each(&before.documents, |own| _ = (ids.insert(&own.document.id), texts.insert(&own.document.text))).await?;
    let added = now.documents.iter().map(|own| &own.document).filter(|own| !ids.contains(&own.id));
    pace.each(added, |own| repeated.extend(texts.contains(&own.text).then_some(&own.id))).await?;
    let (first, count) = (repeated.first()?, counted(repeated.len(), "added document"));
    Some(format!("The text of {count} was in the pile already ({first}). A file can be removed under Files, on Start."))
}

impl Loader {
    /// Each folder and loose file, but for the one that the link is made on.
    pub fn removable(self) -> Vec<FileAt> {
        let shown = self.shown.read();
        let Some(Opening { origin, batches, .. }) = shown.as_ref() else { return Vec::new() };
        let mut places = Vec::new();
        for (batch, own) in batches.iter().enumerate().skip(usize::from(origin.file.is_none())) {
            let paths =
                own.folder.iter().chain(own.files.iter().filter(|_| own.folder.is_none()).map(|file| &file.path));
            places.extend(paths.map(|path| FileAt { batch, path: path.clone() }));
        }
        if let Some(linked) = places.iter().position(|place| Some(&place.path) == origin.file.as_ref()) {
            places.remove(linked);
        }
        places
    }

    /// It is a step in history, so Back brings the file back.
    pub fn remove(self, place: &FileAt) {
        let Some(Opening { mut origin, mut batches, .. }) = self.shown.get_untracked() else { return };
        let batch = &mut batches[place.batch];
        let was_named = origin.added.contains(&place.path);
        batch.files.retain(|file| batch.folder.is_none() && file.path != place.path);
        // Another of the files that came with it takes its place in the link.
        let heir = Some(&*batch).filter(|own| !own.files.is_empty()).map(Batch::name);
        let is_predicted = batch.is_predicted;
        batches.retain(|batch| !batch.files.is_empty());
        let heir = heir.filter(|name| was_named && !origin.added.contains(name) && origin.file.as_ref() != Some(name));
        origin.added.retain(|name| holds(&batches, name));
        origin.added.extend(heir.clone());
        self.app.go_anew(|link| {
            link.added.clone_from(&origin.added);
            link.predicted.retain(|name| origin.added.contains(name));
            link.predicted.extend(heir.filter(|_| is_predicted));
        });
        self.load("Reading", async move |_| Ok(self.attempt(origin, batches, None)));
    }
}
