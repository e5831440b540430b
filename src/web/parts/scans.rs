//! How far the recognition of scans has come.

use leptos::prelude::*;

use super::fields::{button, picker};
use crate::web::load::{Purpose, loader};
use hare_core::report::wording::counted;

pub fn recognition() -> AnyView {
    let loader = loader();
    let is_stopped = loader.recogniser.is_stopped;
    let progress = Memo::new(move |_| loader.recogniser.progress());
    let has_scans = Memo::new(move |_| progress.get().pages > 0);
    let has_ready = Memo::new(move |_| progress.get().ready_files > 0 && !is_stopped.get());
    let told = move || match (is_stopped.get(), progress.get().pages_left) {
        (_, 0) => "The scans are recognised, and join the documents when you pause.".to_owned(),
        (true, left) => format!("Recognition is stopped, with {} unread.", counted(left, "scanned page")),
        (false, left) => format!("Recognising scans: {} to come.", counted(left, "page")),
    };
    let done = move || 1.0 - progress.get().pages_left as f64 / progress.get().pages.max(1) as f64;
    let control = move || match is_stopped.get() {
        true => button("Resume", "", move || is_stopped.set(false)),
        false => button("Cancel", "", move || is_stopped.set(true)),
    };
    let shown = move || {
        view! {
            <div class="message recognition">
                <div class="grow">
                    <p>{told}</p>
                    <p role="alert">{move || loader.recogniser.failure.get()}</p>
                </div>
                <progress aria-label="Recognising scans" value=done></progress>
                {move || has_ready.get().then(|| button("Add those that are ready", "", move || loader.take_in_scans()))}
                {picker("Other language…", false, move |files| loader.open_picked(files, Purpose::Add))}
                {control}
            </div>
        }
    };
    (move || has_scans.get().then(shown)).into_any()
}
