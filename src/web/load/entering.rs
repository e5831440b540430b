//! Keeps the link and the opening on show in step.

use std::io::Read;

use leptos::prelude::*;

use super::Loader;
use super::attempt::Purpose;
use super::batch::Batch;
use super::download::Download;
use super::opening::{Opening, Origin};
use super::restoring::holds;
use crate::web::link::Link;
use crate::web::review::Extractions;
use crate::web::state::{SALT_BYTES, is_alias};
use hare_core::report::wording::counted;
use hare_formats::input::file::File;

/// The name under which an entry in history remembers its opening.
const OPENING: &str = "opening";
const MOST_NAMED: usize = 100;

/// What gave way to `opening`, where the user may not have meant that.
fn displaced(earlier: &Opening, opening: &Opening, purpose: Purpose) -> Option<String> {
    match purpose {
        Purpose::Drop => Some(format!(
            "What you dropped takes the place of the {} that you had open. To keep both, use the browser's Back, and then Add files on Start.",
            counted(earlier.opened.documents.len(), "document")
        )),
        Purpose::UseModel => {
            let (old, new) = earlier.finder.as_ref().zip(opening.finder.as_ref())?;
            Some(format!("These are the scores of {}. Back returns to those of {}.", new.name, old.name))
        }
        Purpose::Remove => Some(format!(
            "The pile now has {}. Back returns what you removed, with its marks. The next save leaves both out.",
            counted(opening.opened.documents.len(), "document")
        )),
        _ => None,
    }
}

impl Loader {
    /// Shows what the link points at: from memory, or downloaded, or else once the user has opened it.
    pub(super) fn follow_link(self) {
        let wanted = Origin::of(&self.app.link.read_untracked());
        let id = self.app.remembered(OPENING).get_untracked();
        let kept = self.openings.read_value().find(&wanted, id.as_deref()).cloned();
        if let Some(opening) = kept {
            if self.shown.read_untracked().as_ref().is_none_or(|shown| shown.id != opening.id) {
                self.supersede();
                self.show(Some(opening));
            }
            self.remember_opening();
            return;
        }
        let origin = Origin { added: Vec::new(), ..wanted };
        if self.awaited.read_value().as_ref() == Some(&origin) {
            return;
        }
        self.supersede();
        self.show(None);
        let waits_for_file = origin.data.is_none() && origin.file.is_some();
        if !waits_for_file && let Some(download) = Download::of(origin.data.as_deref()) {
            let awaited = origin.clone();
            self.load("Downloading", async move |pace| {
                let batches = vec![download.fetch(self.app.progress, pace).await?];
                Ok(self.attempt(origin, batches, None))
            });
            self.awaited.set_value(Some(awaited));
        }
    }

    /// Shows a new opening, and names it in the link.
    pub(super) fn enter(self, opening: Opening, purpose: Option<Purpose>) {
        let app = self.app;
        let names_files = Origin::of(&app.link.read_untracked()) != Origin::default();
        let was_awaited = names_files && app.opened.read_untracked().is_none();
        let Origin { file, added, .. } = opening.origin.clone();
        let predictions: Vec<Batch> = opening.batches.iter().filter(|batch| batch.is_predicted).cloned().collect();
        let name_added = |link: &mut Link| {
            for name in &added {
                if !link.added.contains(name) {
                    link.predicted.extend(holds(&predictions, name).then(|| name.clone()));
                    link.added.push(name.clone());
                }
            }
        };
        let chosen = app.prepared.get_untracked().map(|prepared| prepared.info().name.clone());
        let earlier = self.shown.get_untracked().zip(purpose);
        let displaced = earlier.and_then(|(earlier, purpose)| displaced(&earlier, &opening, purpose));
        self.show(Some(opening));
        match purpose {
            // A link that was waiting for its file keeps its view.
            Some(Purpose::Replace | Purpose::Drop) if was_awaited => {
                let wanted = app.link.read_untracked().file.clone();
                if let Some((wanted, given)) = wanted.zip(file.clone()).filter(|(wanted, given)| wanted != given) {
                    let wanted = if is_alias(&wanted) { "another file" } else { &wanted };
                    app.notices.set(vec![format!("The link was made on {wanted}. Its settings now apply to {given}.")]);
                }
                app.replace(|link| {
                    link.data = None;
                    link.file = file;
                    name_added(link);
                });
            }
            Some(Purpose::Replace | Purpose::Drop) => {
                app.go_anew(|link| *link = Link { file, added: added.clone(), ..Link::default() });
                app.forget_remembered();
            }
            Some(Purpose::Add) if added.iter().any(|name| !app.link.read_untracked().added.contains(name)) => {
                app.go(name_added);
            }
            Some(Purpose::Remove) => app.go_anew(|link| {
                (link.file, link.added, link.predicted) = (file, Vec::new(), Vec::new());
                name_added(link);
            }),
            // The model's set comes first now, and starts from its own settings. The other sets keep theirs.
            Some(Purpose::UseModel) => app.go_anew(|link| {
                let Link { data, file, added, predicted, choices, other_choices, .. } = std::mem::take(link);
                *link = Link { data, file, added, predicted, other_choices, ..Link::default() };
                if let Some(chosen) = &chosen {
                    link.put_aside(chosen, &choices);
                }
            }),
            _ => {}
        }
        app.notices.write().extend(displaced);
        self.remember_opening();
    }

    fn show(self, opening: Option<Opening>) {
        let left = self.shown.read_untracked().as_ref().map(|shown| shown.project.clone());
        let next = opening.as_ref().map(|next| next.project.as_str());
        let is_same_project = next.is_some() && next == left.as_deref();
        if !is_same_project {
            self.review.change_file(left.as_deref(), next);
            self.dismissed.write_value().clear();
        }
        let arriving = opening.as_ref().map(|own| (own.contents.opened_files(), own.contents.vectors.clone()));
        let (files, vectors) = arriving.unwrap_or_default();
        self.review.expect(files, vectors, is_same_project);
        for batch in opening.iter().flat_map(|opening| &opening.batches) {
            self.meet_files(batch);
        }
        let remarks = opening.iter().flat_map(|opening| &opening.remarks);
        self.remarks.set(remarks.filter(|own| !self.dismissed.read_value().contains(&own.gist)).cloned().collect());
        let files = opening.iter().flat_map(|opening| &opening.batches).flat_map(Batch::all_files);
        self.review.kept.extractions.set_value(Extractions::of(files));
        if let Some(opening) = &opening {
            self.finder.set(opening.finder.clone());
            let own = opening.batches.iter().flat_map(|batch| batch.originals.clone());
            self.review.originals.add(opening.kept_originals.clone().into_iter().chain(own).collect(), &opening.opened);
            // Saving such a project again must not lose them.
            if !is_same_project && !opening.kept_originals.is_empty() {
                self.review.originals.are_kept.set(true);
            }
        }
        self.recognise_scans_of(opening.as_ref().map_or(&[], |opening| &opening.batches));
        self.app.set_opened(opening.as_ref().map(|opening| opening.opened.clone()));
        self.shown.set(opening);
    }

    /// A link names a folder, or any one of some loose files.
    pub(super) fn meet_files(self, batch: &Batch) {
        let first_bytes = |file: &File| {
            let mut bytes = Vec::new();
            let _ = file.unprepared().bytes().map(|reader| reader.take(SALT_BYTES as u64).read_to_end(&mut bytes));
            bytes
        };
        match (&batch.folder, batch.known_by()) {
            (Some(folder), Some(first)) => self.app.meet_file(folder, &first_bytes(first)),
            _ => {
                batch.files.iter().take(MOST_NAMED).for_each(|file| self.app.meet_file(&file.name, &first_bytes(file)))
            }
        }
    }

    fn remember_opening(self) {
        let id = self.shown.read_untracked().as_ref().map(|shown| shown.id.clone());
        self.app.remembered(OPENING).set(id);
    }
}
