//! Opening files, and the list of what is open.

use leptos::prelude::*;

use crate::web::browser::grouped;
use crate::web::link::View;
use crate::web::load::{Purpose, loader};
use crate::web::parts::fields::{anchor, button, picker};
use crate::web::state::{OpenScores, app};
use hare_core::scores::Scores;

fn describe_set(scores: &Scores, index: usize) -> AnyView {
    let set = &scores.sets[index];
    let (documents, tokens) = (
        scores.scored_by(index).count(),
        scores.scored_by(index).map(|(.., annotation)| annotation.tokens.len()).sum(),
    );
    let gold = match scores.scored_by(index).filter(|(_, document, _)| document.gold.is_some()).count() {
        0 => "none".to_owned(),
        labelled if labelled == documents => "on every document".to_owned(),
        labelled => format!("on {} documents", grouped(labelled)),
    };
    let recommended = hare_core::analysis::settings::Choices::default().settings(set).to_string();
    let labels = if set.labels.len() == 1 {
        set.span_label(0).to_owned()
    } else {
        format!("{} ({})", set.labels.len(), set.mode)
    };
    let size = format!("{} documents, {} tokens", grouped(documents), grouped(tokens));
    let facts = [("size", size), ("gold", gold), ("labels", labels), ("recommended", recommended)]
        .map(|(name, value)| (name.to_owned(), value));
    let fact = |(name, value): (String, String)| {
        view! {
            <div>
                <dt>{name}</dt>
                <dd>{value}</dd>
            </div>
        }
    };
    let name = set.name.clone();
    view! {
        <li class="card">
            <h3>
                {anchor(
                    set.name.clone(),
                    move |link| (link.view, link.set) = (Some(View::Ranking), Some(name.clone())),
                )}
            </h3>
            <dl class="facts">{facts.into_iter().chain(set.provenance.clone()).map(fact).collect_view()}</dl>
        </li>
    }
    .into_any()
}

#[component]
pub fn Start() -> impl IntoView {
    let app = app();
    let loader = loader();
    let open = move |purpose: Purpose| move |files| loader.open_picked(files, purpose);
    let wanted = move || app.link.read().file.clone().filter(|_| app.opened.read().is_none());
    let sets = move |scores: crate::web::job::Shared<OpenScores>| {
        view! {
            <div class="row heading">
                <h2>"Annotation sets"</h2>
                {picker("Add gold or scores", false, open(Purpose::Add))}
                {picker("Add a folder", true, open(Purpose::Add))}
            </div>
            <ul class="cards sets">
                {(0..scores.sets.len()).map(|index| describe_set(&scores, index)).collect_view()}
            </ul>
        }
    };
    let unscored = move || {
        let count = app.opened.get()?.documents.len();
        app.scores.read().is_none().then(|| {
            view! {
                <div class="row heading">
                    <h2>{format!("Open documents: {}, with no scores", grouped(count))}</h2>
                    {picker("Add gold or scores", false, open(Purpose::Add))}
                </div>
            }
        })
    };
    view! {
        <div class="start">
            <h1>"Find where a topic appears in a pile of documents"</h1>
            <p class="lead">
                "Open the scores that "<code>"hare predict"</code>
                " wrote, to rank the documents and read their highlights. Nothing you open leaves this computer."
            </p>
            {move || {
                wanted()
                    .map(|name| {
                        view! {
                            <div class="message">
                                <p>
                                    "This link was made on "<strong>
                                        <bdi>{name}</bdi>
                                    </strong>". Open that file to restore the view."
                                </p>
                            </div>
                        }
                    })
            }}
            <section class="drop" aria-label="Open">
                <div class="row">
                    {picker("Open files", false, open(Purpose::Replace))} {picker("Open a folder", true, open(Purpose::Replace))}
                    {button("Load the demo", "", move || loader.open_demo())}
                </div>
                <p>
                    "Or drop them here. Also read: JSON Lines, brat, Knowtator, CoNLL, WebAnno, PubTator, Label Studio, Hugging Face output, CSV, the original HARE's files, and eHealth-KD gold with a submission."
                </p>
                <p>"The demo is 60 fictional physical-therapy notes, model-written and model-labelled."</p>
            </section>
            {unscored}
            {move || app.scores.get().map(sets)}
        </div>
    }
}
