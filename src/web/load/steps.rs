//! Turns what was picked or fetched into an opening. This code and the readers are not in the page's first wasm.

use futures_util::FutureExt;
use futures_util::future::LocalBoxFuture;
use leptos::prelude::*;
use wasm_split_helpers::{SplitLoaderError, wasm_split};

use super::attempt::{Attempt, Purpose};
use super::batch::{self, Batch};
use super::contents::Contents;
use super::finder::Finder;
use super::opening::{Opening, Origin};
use super::picked::Picked;
use super::preparing::{Preparer, bytes_of};
use super::read::{BatchReader, Stopped};
use super::{Loader, removing, restoring};
use crate::web::browser::{built_in_address, describe};
use crate::web::job::{Pace, Shared};
use crate::web::lazy_part::CODE_NOT_LOADED;
use crate::web::review::{MarksFile, RememberedChoices};
use hare_core::report::wording::counted;
use hare_formats::input::error::ReadError;
use hare_formats::input::file::File;
use hare_formats::stored::marks::{self, is_marks};
use hare_formats::stored::project;

type Step<'a, T> = LocalBoxFuture<'a, Result<T, Stopped>>;

pub struct Steps {
    /// With the name of the files whose loading these have overtaken.
    pub sort_out: fn(Loader, Picked, Purpose, Option<String>, &mut Pace) -> Step<'_, Attempt>,
    pub open: fn(Loader, Attempt, &mut Pace) -> Step<'_, ()>,
}

impl From<SplitLoaderError> for Stopped {
    fn from(_: SplitLoaderError) -> Self {
        CODE_NOT_LOADED.to_owned().into()
    }
}

/// All that only this function leads to is split off.
#[wasm_split(reading, fallible)]
pub fn steps() -> Result<Steps, Stopped> {
    Ok(Steps {
        sort_out: |loader, picked, purpose, overtaken, pace| {
            loader.sort_out(picked, purpose, overtaken, pace).boxed_local()
        },
        open: |loader, attempt, pace| loader.open(attempt, pace).boxed_local(),
    })
}

/// A project gives its marks too.
fn marks_in(file: &File) -> Result<MarksFile, ReadError> {
    if project::is_project(file) {
        return Ok((file.name.clone(), marks::of_lines(&project::read_start(file)?.1).into(), false));
    }
    // The workspace reads the marks, but what is none is refused here, with its own cause.
    if !is_marks(file) {
        marks::read(file)?;
    }
    Ok((file.name.clone(), bytes_of(file)?, false))
}

impl Loader {
    /// Tells a language, a model and marks from the documents.
    async fn sort_out(
        self,
        picked: Picked,
        purpose: Purpose,
        overtaken: Option<String>,
        pace: &mut Pace,
    ) -> Result<Attempt, Stopped> {
        let unreadable = |error| format!("The file could not be read ({}).", describe(&error));
        let mut batches = picked.into_batches(pace).await.map_err(unreadable)?;
        if pace.is_stale() {
            return Err(Stopped::Superseded);
        }
        if let Some(attempt) = self.take_language(&mut batches)? {
            return Ok(attempt);
        }
        let mut finder = match purpose {
            Purpose::UseModel => Some(Finder::of_picked(std::mem::take(&mut batches))?),
            _ => Finder::take_from(&mut batches)?,
        };
        if let Some(finder) = &mut finder {
            // A model that cannot be used must not take the place of one that can.
            finder.try_out().await?;
            if pace.is_stale() {
                return Err(Stopped::Superseded);
            }
            if batches.is_empty() {
                return Ok(Attempt { overtaken, ..self.attempt_by(Some(finder.clone()))? });
            }
        }
        let marks = batch::take_out(&mut batches, |file| purpose == Purpose::LoadMarks || is_marks(file));
        if !marks.is_empty() {
            let marks = marks.iter().map(marks_in).collect::<Result<_, _>>()?;
            if batches.is_empty() {
                return self.attempt_with_marks(marks);
            }
            self.review.hold_marks(marks);
        }
        self.under_way.set_value(batches.first().map(Batch::name));
        let attempt = self.attempt_with(batches, purpose)?;
        Ok(Attempt { overtaken, finder: finder.or(attempt.finder), ..attempt })
    }

    /// Marks may be on what an earlier HARE read from the open files, which are then read again.
    fn attempt_with_marks(self, marks: Vec<MarksFile>) -> Result<Attempt, Stopped> {
        let has_earlier_texts =
            |own: &Opening| own.opened.documents.iter().any(|own| own.document.earlier_texts().next().is_some());
        match self.shown.get_untracked() {
            Some(shown) if !has_earlier_texts(&shown) => self.review.load_marks(marks),
            Some(Opening { origin, batches, .. }) => {
                self.review.hold_marks(marks);
                return Ok(self.attempt(origin, batches, None));
            }
            None => {
                self.review.hold_marks(marks);
                self.app.notices.set(vec!["Now open the documents that these marks are on.".to_owned()]);
            }
        }
        Err(Stopped::NothingToOpen)
    }

    fn attempt_with(self, mut batches: Vec<Batch>, purpose: Purpose) -> Result<Attempt, String> {
        let name = batches.first().ok_or("There were no files to open.")?.name();
        let shown =
            if matches!(purpose, Purpose::Add | Purpose::AddPredictions) { self.shown.get_untracked() } else { None };
        let mut paths = shown.as_ref().map(|shown| shown.contents.file_paths()).unwrap_or_default();
        for batch in &mut batches {
            batch.number_namesakes(&mut paths);
            // The link may know the file only by an alias, which its content gives.
            self.meet_files(batch);
            self.app.reveal_names();
            batch.is_predicted = purpose == Purpose::AddPredictions;
        }
        if let Some(attempt) = self.attempt_for_link(&batches) {
            return Ok(attempt);
        }
        let Some(Opening { mut origin, batches: earlier, opened, .. }) = shown else {
            let origin = Origin { file: Some(name), ..Origin::default() };
            let purpose = if purpose == Purpose::Drop { purpose } else { Purpose::Replace };
            return Ok(self.attempt(origin, batches, Some(purpose)));
        };
        if opened.has_remote_text() {
            let why = "Nothing can be added to this site, which fetches its text on demand.";
            return Err(format!("{why} Export it again with the other files."));
        }
        origin.added.push(name);
        Ok(self.attempt(origin, [earlier, batches].concat(), Some(Purpose::Add)))
    }

    /// Where the link was made on several files, and `picked` holds one that it still waits for.
    fn attempt_for_link(self, picked: &[Batch]) -> Option<Attempt> {
        let link = self.app.link.get_untracked();
        let shown = self.shown.get_untracked();
        let can_join = shown.as_ref().map_or(link.file.is_some(), |shown| !shown.opened.has_remote_text());
        let purpose = if shown.is_some() { Purpose::Add } else { Purpose::Replace };
        let open = shown.map(|shown| shown.batches).unwrap_or_default();
        let is_awaited = |name: &String| restoring::holds(picked, name) && !restoring::holds(&open, name);
        if !can_join || link.added.is_empty() || !restoring::linked_names(&link).iter().any(is_awaited) {
            return None;
        }
        let (origin, batches) = restoring::arranged(&link, open, picked.to_vec());
        Some(self.attempt(origin, batches, Some(purpose)))
    }

    async fn open(self, mut attempt: Attempt, pace: &mut Pace) -> Result<(), Stopped> {
        let progress = self.app.progress;
        let mut preparer = Preparer {
            progress,
            pace,
            kept: self.review.kept,
            recogniser: self.recogniser,
            worker: None,
            answers: RememberedChoices::load(),
            recalled: Vec::new(),
        };
        for batch in &mut attempt.batches {
            preparer.prepare(batch).await?;
        }
        let Preparer { mut answers, recalled, .. } = preparer;
        let finder = attempt.finder.clone();
        let mut reader = BatchReader {
            progress,
            pace,
            finder,
            remarks: Vec::new(),
            contents: Contents::default(),
            review: self.review,
            projects: Vec::new(),
            kept_originals: Default::default(),
        };
        let read = reader.read(&attempt.batches).await;
        if reader.pace.is_stale() {
            return Err(Stopped::Superseded);
        }
        let is_stopped = |batch: &Batch| !batch.scanned.is_empty() && !batch.holds_scans_back;
        if matches!(read, Err(Stopped::AwaitingScans)) || (read.is_err() && attempt.batches.iter().any(is_stopped)) {
            self.wait_for_scans(attempt.clone());
        }
        let contents = Shared::new(reader.contents);
        if let Err(Stopped::Failed(remark)) = &read {
            self.refused_contents.set(Some((contents.clone(), remark.text.clone())));
            self.refusal.set(attempt.clone().refused_with(remark));
        }
        let mut opened = read?;
        let before = self.app.opened.get_untracked().filter(|own| own.is_plain_pile());
        if let Some(before) = before.filter(|_| attempt.purpose == Some(Purpose::Add)) {
            let repeated_before = self.shown.read_untracked().as_ref().map_or(0, |shown| shown.contents.repeated);
            if contents.repeated > repeated_before && opened.is_plain_pile() {
                let count = counted(contents.repeated - repeated_before, "added document");
                reader.remarks.push(
                    format!("The pile already had {count}, with the same id and text. It keeps one of each.").into(),
                );
            }
            reader.remarks.extend(removing::repeats(&before, &opened, reader.pace).await.map(Into::into));
        }
        // These documents go on with the open project, which must be all there to be handed on.
        self.review.until_recorded().await;
        if reader.pace.is_stale() {
            return Err(Stopped::Superseded);
        }
        self.review.hold_marks(reader.projects);
        let Attempt { mut origin, batches, purpose, finder, overtaken, .. } = attempt;
        let were_picked = purpose.is_some_and(|purpose| purpose != Purpose::UseModel);
        if were_picked && finder.is_none() && !opened.sets.is_empty() {
            restoring::name_each(&mut origin, &batches);
        }
        for batch in &batches {
            batch.remember(&mut answers);
        }
        answers.store();
        if let Some(example) = recalled.first() {
            let count = recalled.len();
            reader.remarks.push(
                format!("files read with the columns or encoding that you chose before: {count} ({example})").into(),
            );
        }
        // Only the scores that were exported with the page can have their text in parts beside it.
        if origin == Origin::default()
            && let Some(layout) = built_in_address("text").and_then(|layout| layout.parse().ok())
        {
            opened = opened.with_remote_text(layout, self.app.error);
        }
        let id = self.openings.write_value().next_id();
        let goes_on = !matches!(purpose, Some(Purpose::Replace | Purpose::Drop));
        let project = self.shown.read_untracked().as_ref().filter(|_| goes_on).map(|shown| shown.project.clone());
        let opening = Opening {
            project: project.unwrap_or_else(|| id.clone()),
            id,
            origin,
            batches,
            finder,
            opened: Shared::new(opened),
            remarks: reader.remarks,
            contents,
            kept_originals: reader.kept_originals,
        };
        self.openings.write_value().keep(opening.clone());
        self.enter(opening, purpose);
        let left_out =
            overtaken.map(|name| format!("{name} was still loading, so it is left out. Add it again on Start."));
        self.app.notices.write().extend(left_out);
        Ok(())
    }
}
