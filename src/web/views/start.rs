//! Opening files, asking what to look for in them, and the list of what is open.

use leptos::prelude::*;

use super::columns;
use super::review::asking;
use crate::web::job::Shared;
use crate::web::link::View;
use crate::web::load::{Purpose, loader};
use crate::web::parts::account::account;
use crate::web::parts::fields::{anchor, button, picker};
use crate::web::review::review;
use crate::web::state::{App, OpenScores, app, is_alias};
use hare_core::analysis::settings::Choices;
use hare_core::report::wording::counted;
use hare_core::scores::Scores;

const LEAD: &str = "Open your files, and say in a few words what you are looking for. HARE shows the best passage first, \
    and learns from each yes or no. Nothing you open leaves this computer.";
const LEAD_WITH_MODEL: &str = "Open your files. This page ranks them with its model, and highlights what that finds. \
    Nothing you open leaves this computer.";

fn facts_of(scores: &Scores, index: usize) -> Vec<(String, String)> {
    let set = &scores.sets[index];
    let documents = scores.scored_by(index).count();
    let tokens = scores.scored_by(index).map(|(.., annotation)| annotation.tokens.len()).sum();
    let gold = match scores.scored_by(index).filter(|(_, document, _)| document.gold.is_some()).count() {
        0 => "none".to_owned(),
        labelled if labelled == documents => "on every document".to_owned(),
        labelled => format!("on {}", counted(labelled, "document")),
    };
    let labels = match set.labels.len() {
        1 => set.span_label(0).to_owned(),
        count => format!("{count} ({})", set.mode),
    };
    let facts = [
        ("size", format!("{}, {}", counted(documents, "document"), counted(tokens, "token"))),
        ("gold", gold),
        ("labels", labels),
        ("recommended", Choices::default().settings(set).to_string()),
    ];
    facts.into_iter().map(|(name, value)| (name.to_owned(), value)).chain(set.provenance.clone()).collect()
}

fn set_card(scores: &Scores, index: usize) -> AnyView {
    let fact = |(name, value): (String, String)| {
        view! {
            <div>
                <dt>{name}</dt>
                <dd>{value}</dd>
            </div>
        }
    };
    let name = scores.sets[index].name.clone();
    let title = anchor(name.clone(), move |link| {
        link.view = Some(View::Ranking);
        link.set = Some(name.clone());
    });
    view! {
        <li class="card">
            <h3>{title}</h3>
            <dl class="facts">{facts_of(scores, index).into_iter().map(fact).collect_view()}</dl>
        </li>
    }
    .into_any()
}

fn sets(scores: Shared<OpenScores>) -> AnyView {
    view! {
        <h2>"Annotation sets"</h2>
        <ul class="cards sets">{(0..scores.sets.len()).map(|index| set_card(&scores, index)).collect_view()}</ul>
    }
    .into_any()
}

fn wanted_file(app: App) -> Option<AnyView> {
    let name = app.link.read().file.clone().filter(|_| app.opened.read().is_none())?;
    if is_alias(&name) {
        let text = "This view was of files on this computer. Open them again to restore it.";
        return Some(view! { <div class="message"><p>{text}</p></div> }.into_any());
    }
    let message = view! {
        <div class="message">
            <p>"This link was made on "<strong><bdi>{name}</bdi></strong>". Open it, with any files that were opened with it, to restore the view."</p>
        </div>
    };
    Some(message.into_any())
}

fn question(app: App) -> Option<AnyView> {
    let opened = app.opened.get()?;
    let loader = loader();
    let add = move |files| loader.open_picked(files, Purpose::Add);
    let add_predictions = move |files| loader.open_picked(files, Purpose::AddPredictions);
    let has_gold = opened.documents.iter().any(|scored| scored.document.gold.is_some());
    let card = view! {
        <section class="card" aria-label="What is open">
            <div class="row heading">
                <h2>{format!("Open: {}", counted(opened.documents.len(), "document"))}</h2>
                {picker("Add files", false, add)}
                {picker("Add a folder", true, add)}
                {has_gold.then(|| picker("Add predicted spans", false, add_predictions))}
            </div>
            {(!opened.lacks_text()).then(|| asking::new_topic(review()))}
        </section>
    };
    Some(card.into_any())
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
    let open = move |files| loader.open_picked(files, Purpose::Replace);
    let has_files = Memo::new(move |_| loader.contents().is_some() && app.link.read().file.is_some());
    let files = move || loader.contents().map(|contents| account(contents, Some(loader)));
    view! {
        <div class="start">
            <h1>"Find where a topic appears in a pile of documents"</h1>
            <p class="lead">{move || if loader.model().is_some() { LEAD_WITH_MODEL } else { LEAD }}</p>
            {move || wanted_file(app)}
            {move || question(app)}
            {move || has_files.get().then(|| view! { <section class="card" aria-label="Files">{files}{columns::tables(loader)}</section> })}
            <section class="drop" class:done=move || app.opened.read().is_some() aria-label="Open">
                <div class="row">
                    {picker("Open files", false, open)} {picker("Open a folder", true, open)}
                    {button("Load the demo", "", move || loader.open_demo())}
                </div>
                <p>"Or drop them here: PDF, Word, Excel, text or RIS files, a saved project, a labelled corpus, or a model's scores."</p>
                <p>"The demo is 60 fictional physical-therapy notes, model-written and model-labelled."</p>
            </section>
            {model()}
            {move || app.scores.get().map(sets)}
        </div>
    }
}
