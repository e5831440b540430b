//! Asks for the file that a document was read from, where only its text is here.

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::web::load::{PickedFile, fingerprinted, take_dropped_files};
use crate::web::parts::fields::picker;
use crate::web::review::review;
use crate::web::state::OpenDocument;

const OTHER_FILE: &str = "That is not the file that this document was read from. It may have been changed since.";

pub fn for_file(open: OpenDocument) -> AnyView {
    let originals = review().originals;
    let name = open.document().file().unwrap_or(open.id()).to_owned();
    let opened = StoredValue::new(open.opened);
    let is_refused = RwSignal::new(false);
    let take = move |picked: Vec<PickedFile>| {
        is_refused.set(false);
        spawn_local(async move {
            let files = fingerprinted(picked).await;
            if let Some(opened) = opened.try_get_value() {
                // If it is among them, this view gives way to its page.
                originals.add(files, &opened);
                is_refused.try_set(true);
            }
        });
    };
    // Anywhere else, a drop would take the place of the project.
    let take_drop = move |event: web_sys::DragEvent| {
        event.prevent_default();
        event.stop_propagation();
        take(take_dropped_files(&event));
    };
    view! {
        <div class="message file-request" on:drop=take_drop>
            <div class="grow">
                <p>"To see the page, choose "<bdi>{name}</bdi>", or the folder that holds it."</p>
                <p role="alert">{move || is_refused.get().then_some(OTHER_FILE)}</p>
            </div>
            {picker("Choose the file", false, take)}
            {picker("Choose its folder", true, take)}
        </div>
    }
    .into_any()
}
