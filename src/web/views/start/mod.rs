//! Opening files, asking what to look for in them, and the list of what is open.

mod notices;
pub mod pile;
mod sets;

use leptos::prelude::*;

use super::deferred::deferred;
use crate::web::browser::built_in_address;
use crate::web::load::{Purpose, loader};
use crate::web::parts::fields::{button, picker};
use crate::web::state::{App, app, is_alias};

const TITLE: &str = "Find where a topic appears in a pile of documents";
const LEAD: &str = "Open your files, and say in a few words what you are looking for. HARE shows each document's \
    likeliest passage, learns from each yes or no, and ends in a table that you can hand in.";
const LEAD_WITH_MODEL: &str = "Open your files. This page ranks them with its model, and highlights what that finds.";

fn wanted_file(app: App) -> Option<AnyView> {
    let name = app.link.read().file.clone().filter(|_| app.opened.read().is_none())?;
    if is_alias(&name) {
        let text = "This view was of files on this computer. Open them again to restore it, with any topics and marks \
            that you made in this browser.";
        return Some(view! { <div class="message"><p>{text}</p></div> }.into_any());
    }
    let message = view! {
        <div class="message">
            <p>"This link was made on "<strong><bdi>{name}</bdi></strong>". Open it, with any files that were opened with it, to restore the view."</p>
        </div>
    };
    Some(message.into_any())
}

fn opening(app: App) -> AnyView {
    let loader = loader();
    let open = move |files| loader.open_picked(files, Purpose::Replace);
    let has_demo = built_in_address("demo").is_some();
    view! {
        <section class="drop" class:done=move || app.opened.read().is_some() aria-label="Open">
            <div class="row">
                {picker("Open files", false, open)} {picker("Open a folder", true, open)}
                {has_demo.then(|| button("Load the demo", "", move || loader.open_demo()))}
            </div>
            <p>"Or drop them here: PDF, Word, Excel, text, mail or reference files, a saved project, a labelled corpus, or a model's scores."</p>
            {has_demo.then(|| view! { <p>"The demo is 60 fictional physical-therapy notes, model-written and model-labelled."</p> })}
        </section>
    }
    .into_any()
}

fn model() -> AnyView {
    let loader = loader();
    let pick = move |files| loader.open_picked(files, Purpose::UseModel);
    let sentence = move || {
        let Some((name, finds)) = loader.model() else {
            return "A model or a list of terms can score the files that you open.".into_any();
        };
        let finds = (!finds.is_empty()).then(|| view! { " It finds "<bdi>{finds}</bdi>"." });
        view! { "The files that you open are scored by "<strong><bdi>{name}</bdi></strong>", on this computer."{finds} }
            .into_any()
    };
    view! {
        <section class="card scorer" aria-label="Model">
            <p>{sentence}</p>
            <div class="row">
                {picker("Use a model's folder", true, pick)}
                {picker("Use a list of terms", false, pick)}
                {move || loader.idle_model().map(|_| button("Use this page's model", "", move || loader.use_own_model()))}
                {move || loader.model().map(|_| button("Go on without it", "", move || loader.put_model_away()))}
            </div>
        </section>
    }
    .into_any()
}

#[component]
pub fn Start() -> impl IntoView {
    let app = app();
    let loader = loader();
    let is_open = Memo::new(move |_| app.opened.read().is_some());
    let is_plain_pile = Memo::new(move |_| app.opened.get().is_some_and(|opened| opened.is_plain_pile()));
    let has_model = Memo::new(move |_| loader.model().is_some() || loader.idle_model().is_some());
    let purpose = move || match loader.model().filter(|(_, finds)| !finds.is_empty()) {
        Some((_, finds)) => format!("Find {finds} in your documents"),
        None => TITLE.to_owned(),
    };
    let title = move || {
        app.untuned.read().file.clone().filter(|name| is_plain_pile.get() && !is_alias(name)).unwrap_or_else(purpose)
    };
    let lead =
        move || view! { <p class="lead">{move || if loader.model().is_some() { LEAD_WITH_MODEL } else { LEAD }}</p> };
    let folded = |summary: &'static str, body: AnyView| {
        view! { <details><summary>{summary}</summary>{body}</details> }.into_any()
    };
    view! {
        <div class="start">
            <h1><bdi>{title}</bdi></h1>
            {move || app.opened.read().is_none().then(lead)}
            {move || wanted_file(app)}
            {move || is_open.get().then(|| deferred().show(|views| (views.pile)(app)))}
            {move || if is_plain_pile.get() { folded("Open another pile", opening(app)) } else { opening(app) }}
            {move || if has_model.get() { model() } else { folded("Score the files with a model", model()) }}
            {move || app.scores.get().filter(|_| !is_plain_pile.get()).map(sets::show)}
            <p class="hint">"Nothing you open leaves this computer."</p>
            {notices::show()}
        </div>
    }
}
