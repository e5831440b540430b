//! Progress, errors and notices, above whichever view is shown.

use leptos::prelude::*;

use super::fields::{button, picker};
use crate::web::link::{DEMO, Link, View};
use crate::web::load::{Purpose, loader};
use crate::web::review::LEARNED;
use crate::web::state::{Loading, PreparedSet, app, is_alias};

const DEMO_NOTE: &str =
    "Demo: these notes are fictional, model-written and model-labelled. The figures say nothing about real notes.";

/// What the link or the settings ask for that the open scores cannot give.
fn caveats(prepared: &PreparedSet, link: &Link) -> Vec<String> {
    let set = prepared.info();
    let mut caveats = Vec::new();
    if let Some(name) = link.set.as_ref().filter(|name| prepared.scores.set_named(name).is_none()) {
        caveats.push(format!("There is no set {name:?}, so {:?} is shown.", set.name));
    }
    if let Some(name) = link.versus.as_ref().filter(|name| prepared.scores.set_named(name).is_none()) {
        caveats.push(format!("There is no set {name:?} to compare with."));
    }
    // Just after a change of set, the figures are still those of the one before.
    if link.set_index(&prepared.scores) == prepared.set {
        if let Some(id) = link.doc.as_ref().filter(|id| prepared.row_of(id).is_none() && set.name != LEARNED) {
            let named = if is_alias(id) { "that the link names".to_owned() } else { format!("{id:?}") };
            caveats.push(format!("Set {:?} has no document {named}.", set.name));
        }
        for label in link.choices.unknown_labels(set) {
            caveats.push(format!("Set {:?} has no label {label:?}.", set.name));
        }
    }
    caveats.extend(prepared.caveat());
    // Gold is hidden from a reviewer.
    if !matches!(link.view, Some(View::Review | View::Results)) {
        caveats.extend(prepared.gold_caveats());
    }
    caveats
}

/// It changes in place, so that its button can be pressed.
fn progress_bar(progress: RwSignal<Option<Loading>>) -> AnyView {
    let loader = loader();
    view! {
        <div class="message">
            <p class="grow">{move || progress.get().map(|progress| progress.what)}</p>
            <progress aria-label="Loading" value=move || progress.get()?.done></progress>
            {button("Cancel", "", move || loader.cancel())}
        </div>
    }
    .into_any()
}

/// Nothing, if there are no paragraphs.
fn message(class: &'static str, paragraphs: Vec<String>, dismiss: Option<Callback<()>>) -> Option<AnyView> {
    if paragraphs.is_empty() {
        return None;
    }
    let paragraphs = paragraphs.into_iter().map(|text| view! { <p>{text}</p> }).collect_view();
    let dismiss = dismiss.map(|dismiss| button("Dismiss", "", move || dismiss.run(())));
    let message = view! {
        <div class=class>
            <div>{paragraphs}</div>
            {dismiss}
        </div>
    };
    Some(message.into_any())
}

#[component]
pub fn Messages(refusal_remedy: AnyView, file_notices: AnyView) -> impl IntoView {
    let app = app();
    let dismiss_error = Callback::new(move |()| app.error.set(None));
    let error = move || message("message error", app.error.get().into_iter().collect(), Some(dismiss_error));
    let dismiss_notices = Callback::new(move |()| app.notices.set(Vec::new()));
    let notices = move || message("message", app.notices.get(), Some(dismiss_notices));
    let is_loading = Memo::new(move |_| app.progress.read().is_some());
    let caveats = Memo::new(move |_| app.with_prepared(|prepared| caveats(prepared, &app.untuned.read())));
    let is_demo = Memo::new(move |_| app.with_prepared(|prepared| prepared.info().provenance.contains_key(DEMO)));
    view! {
        {move || is_loading.get().then(|| progress_bar(app.progress))}
        {super::scans::recognition()}
        <div role="alert">{error} {refusal_remedy}</div>
        <div role="status" class="notices">
            {notices}
            {file_notices}
            {move || message("message", caveats.get(), None)}
        </div>
        {move || is_demo.get().then(|| view! { <p class="demo">{DEMO_NOTE}</p> })}
    }
    .into_any()
}

/// A quiet line that says why something is missing, or what to do next.
pub fn hint(text: impl Into<String>) -> AnyView {
    view! { <p class="hint">{text.into()}</p> }.into_any()
}

/// A [`hint`], with the next step beside it.
pub fn with_remedy(text: String, remedy: AnyView) -> AnyView {
    view! { <div class="row">{hint(text)}{remedy}</div> }.into_any()
}

fn adder(label: &'static str, folder: bool, purpose: Purpose) -> AnyView {
    let loader = loader();
    picker(label, folder, move |files| loader.open_picked(files, purpose))
}

/// The ways to bring in a further set.
pub fn add_scores() -> AnyView {
    view! { {adder("Add scores", false, Purpose::Add)}{adder("Add predicted spans", false, Purpose::AddPredictions)} }
        .into_any()
}

/// Stands in for whatever needs gold.
pub fn no_gold(what: &'static str) -> AnyView {
    let app = app();
    let explanation = move || {
        if app.with_prepared(|prepared| prepared.scores.shows_gold()) {
            let text = "These documents have no scores, so their gold spans are shown. Metrics need scores.";
            return with_remedy(text.to_owned(), add_scores());
        }
        let add_gold =
            view! { {adder("Add gold", false, Purpose::Add)}{adder("Add a folder of gold", true, Purpose::Add)} };
        with_remedy(format!("{what} need gold, which is a labelled corpus."), add_gold.into_any())
    };
    explanation.into_any()
}
