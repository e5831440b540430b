//! Marks to and from a file, and corrections out as training data.

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::web::browser::{describe, save};
use crate::web::ledger::Ledger;
use crate::web::load::{PickedFile, file_of};
use crate::web::parts::fields::{button, picker};
use crate::web::state::{App, app};
use hare_core::corpus::Document;
use hare_formats::input::notices::Notices;
use hare_formats::stored::corrections::{self, Target};
use hare_formats::stored::marks;

fn save_marks(ledger: Ledger) {
    save("marks.json", marks::write(untrack(|| ledger.all())).as_bytes());
}

/// The file's marks replace those on the same documents, and the rest stay.
async fn load_marks(app: App, file: PickedFile) -> Result<(), String> {
    let name = &file.path;
    let bytes = file.bytes().await.map_err(|error| describe(&error))?;
    let found = marks::read(&file_of(name, vec![bytes])).map_err(|error| error.to_string())?;
    app.notices.set(vec![format!("Loaded {name}. Documents with marks in it: {}.", found.len())]);
    found.into_iter().for_each(|marks| app.ledger.put(marks));
    Ok(())
}

/// Says at once where marks are not being kept.
pub fn warning() -> AnyView {
    let ledger = app().ledger;
    let cause = move || match (ledger.unreadable.read().is_empty(), ledger.unsaved.get()) {
        (false, _) => Some(
            "some stored marks are from a newer HARE, or damaged. They are left as they are, and new marks on those documents are not kept.",
        ),
        (_, true) => Some("this browser's storage is refused or full, so your marks will be lost with this tab."),
        _ => None,
    };
    let message = move |cause: &'static str| {
        view! {
            <div class="message error">
                <p>{cause}</p>
                {button("Save marks to a file", "", move || save_marks(ledger))}
            </div>
        }
    };
    view! { <div role="alert">{move || cause().map(message)}</div> }.into_any()
}

/// `corrected` gives the documents that have marks, with those as their gold.
pub fn menu(corrected: Callback<(), Vec<Document>>, on_forget: Callback<()>) -> AnyView {
    let app = app();
    let export = move |(label, target): (&'static str, Target)| {
        let press = move || {
            let (documents, notices) = (corrected.run(()), Notices::default());
            if documents.is_empty() {
                return app.notices.set(vec!["There is nothing to export yet. Mark a document first.".to_owned()]);
            }
            let (name, bytes) = corrections::write(&documents, target, &notices);
            save(name, &bytes);
            app.notices.set(
                [vec![format!("{name} holds the full text of {} documents.", documents.len())], notices.take()]
                    .concat(),
            );
        };
        button(label, "", press)
    };
    let load = move |files: Vec<_>| {
        for file in files {
            spawn_local(async move { app.error.set(load_marks(app, file).await.err()) });
        }
    };
    let forget = move || {
        if window()
            .confirm_with_message("Forget every review mark in this browser, for all files? This cannot be undone.")
            == Ok(true)
        {
            app.ledger.forget();
            on_forget.run(());
        }
    };
    view! {
        <h2>"Export corrections"</h2>
        <div class="row">
            {[("JSON Lines", Target::Jsonl), ("brat", Target::Brat), ("Label Studio", Target::LabelStudio)].map(export)}
        </div>
        <h2>"Marks"</h2>
        <div class="row">
            {button("Save marks", "", move || save_marks(app.ledger))}{picker("Load marks", false, load)}
            {button("Forget my marks", "", forget)}
        </div>
    }
    .into_any()
}
