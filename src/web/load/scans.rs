//! A file with scans stays out of the pile until all its pages are recognised, so that its text never changes under a
//! mark. It then joins as an added file does.

use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;

use super::Loader;
use super::attempt::Attempt;
use super::batch::{self, Batch};
use super::opening::Opening;
use super::read::Stopped;
use super::recogniser::Recogniser;
use hare_formats::input::file::File;

const PAUSE_MS: u32 = 500;
const NOT_CARRIED: &str = "This page cannot recognise scans. Use the released hare.html, or export one with --ocr.";

/// Whether something is selected or half typed, which opening the files anew would lose.
fn is_in_mid_action() -> bool {
    let is_selecting = window().get_selection().ok().flatten().is_some_and(|selection| !selection.is_collapsed());
    let field = document().query_selector(":is(textarea, input:not([type]), [type=text], [type=search]):focus");
    let typed = field.ok().flatten().map(|field| field.unchecked_into::<web_sys::HtmlInputElement>().value());
    is_selecting || typed.is_some_and(|typed| !typed.is_empty())
}

impl Loader {
    pub(super) fn recognise_scans_of(self, batches: &[Batch]) {
        self.offered_scans.set(0);
        self.awaiting_scans.set(None);
        self.recogniser.work_on(batches.iter().flat_map(|batch| batch.scanned.clone()).collect());
    }

    /// For files of which none can be opened yet.
    pub(super) fn wait_for_scans(self, attempt: Attempt) {
        self.recognise_scans_of(&attempt.batches);
        self.awaiting_scans.set(Some(attempt));
    }

    /// On the files that wait for their scans, or else on the open ones.
    fn attempt_again(self) -> Option<Attempt> {
        let again = |Opening { origin, batches, .. }| self.attempt(origin, batches, None);
        self.awaiting_scans.get_untracked().or_else(|| self.shown.get_untracked().map(again))
    }

    /// Reads the files again, with the pages that have been recognised since.
    pub fn take_in_scans(self) {
        self.offered_scans.set(untrack(|| self.recogniser.progress()).ready_files);
        if let Some(attempt) = self.attempt_again() {
            self.load("Reading", async |_| Ok(attempt));
        }
    }

    /// Takes any language out of the picked `batches`. If they held nothing else, gives the open files to read anew.
    pub(super) fn take_language(self, batches: &mut Vec<Batch>) -> Result<Option<Attempt>, Stopped> {
        let Some(file) = batch::take_out(batches, |file| file.has_suffix(&[".traineddata"])).pop() else {
            return Ok(None);
        };
        if !Recogniser::is_carried() {
            return Err(NOT_CARRIED.to_owned().into());
        }
        let told = format!("Scans are now recognised with {}. A document that has marks keeps its text.", file.name);
        self.recogniser.use_language(file)?;
        self.app.notices.set(vec![told]);
        if !batches.is_empty() {
            return Ok(None);
        }
        let mut attempt = self.attempt_again().ok_or(Stopped::NothingToOpen)?;
        for batch in &mut attempt.batches {
            batch.files = batch.files.iter().map(File::unprepared).collect();
        }
        Ok(Some(attempt))
    }

    /// Opening the files anew interrupts the reader, so it is done at the end, or once there is a first file to read.
    pub(super) fn follow_recognition(self) {
        let is_due = Memo::new(move |_| {
            let progress = self.recogniser.progress();
            let is_wanted = progress.pages_left == 0 || self.awaiting_scans.read().is_some();
            is_wanted && progress.ready_files > self.offered_scans.get() && self.app.progress.read().is_none()
        });
        let join = move || async move {
            while is_due.get_untracked() && (is_in_mid_action() || self.review.is_busy()) {
                TimeoutFuture::new(PAUSE_MS).await;
            }
            if is_due.get_untracked() {
                self.take_in_scans();
            }
        };
        Effect::new(move || {
            if is_due.get() {
                spawn_local(join());
            }
        });
        // While it is stopped, a file opens with the pages that it has.
        Effect::watch(move || self.recogniser.is_stopped.get(), move |_, _, _| self.take_in_scans(), false);
    }
}
