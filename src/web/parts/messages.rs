//! Progress, errors and notices, above whichever view is shown.

use leptos::prelude::*;

use super::fields::button;
use crate::web::link::DEMO;
use crate::web::state::{Current, app};

/// What the link or the settings ask for that the open scores cannot give.
fn caveats(current: &Current, link: &crate::web::link::Link) -> Vec<String> {
    let (prepared, set) = (&current.prepared, current.prepared.info());
    let lacks_set = link.set.iter().filter(|name| prepared.scores.set_named(name).is_none());
    let lacks_document = link.doc.iter().filter(|id| prepared.row_of(id).is_none());
    let is_shown = link.set.as_ref().map_or(prepared.set == 0, |name| *name == set.name);
    let has_transitions = prepared.documents.is_empty() || prepared.annotation(0).has_token_transitions();
    lacks_set
        .map(|name| format!("There is no set {name:?}, so {:?} is shown.", set.name))
        .chain(lacks_document.filter(|_| is_shown).map(|id| format!("Set {:?} has no document {id:?}.", set.name)))
        .chain(
            link.choices
                .unknown_labels(set)
                .filter(|_| is_shown)
                .map(|label| format!("Set {:?} has no label {label:?}.", set.name)),
        )
        .chain(prepared.preparation.caveat(set, has_transitions))
        .collect()
}

#[component]
pub fn Messages() -> impl IntoView {
    let (app, loader) = (app(), app().loader);
    let standing = Memo::new(move |_| app.with_current(|current| caveats(current, &app.link.read())));
    let passing = move || [app.notices.get(), loader.notices.get()].concat();
    let dismiss = move || [app.notices, loader.notices].iter().for_each(|notices| notices.set(Vec::new()));
    let is_demo = Memo::new(move |_| {
        let says_so = app.with_current(|current| current.prepared.info().provenance.contains_key(DEMO));
        says_so.then_some("Demo: these notes are fictional, model-written and model-labelled. The figures say nothing about real notes.")
    });
    let paragraphs = |notices: Vec<String>| notices.into_iter().map(|notice| view! { <p>{notice}</p> }).collect_view();
    view! {
        {move || {
            loader
                .progress
                .get()
                .map(|(what, done)| {
                    view! {
                        <div class="message">
                            <p>{what}</p>
                            <progress aria-label="Loading" value=done></progress>
                        </div>
                    }
                })
        }}
        <div role="alert">
            {move || {
                loader
                    .error
                    .get()
                    .map(|error| {
                        view! {
                            <div class="message error">
                                <p>{error}</p>
                                {button("Dismiss", "", move || loader.error.set(None))}
                            </div>
                        }
                    })
            }}
        </div>
        <div role="status" class="notices">
            {move || {
                (!passing().is_empty())
                    .then(|| {
                        view! {
                            <div class="message">
                                <div>{paragraphs(passing())}</div>
                                {button("Dismiss", "", dismiss)}
                            </div>
                        }
                    })
            }}
            {move || {
                (!standing.read().is_empty())
                    .then(|| {
                        view! {
                            <div class="message">
                                <div>{paragraphs(standing.get())}</div>
                            </div>
                        }
                    })
            }}
        </div>
        {move || is_demo.get().map(|note| view! { <p class="demo">{note}</p> })}
    }
    .into_any()
}

/// Stands in for whatever needs gold.
pub fn no_gold(what: &'static str) -> AnyView {
    view! {
        <p class="hint">
            {what}" need gold. Add a labelled corpus under Start, or pass "<code>"--gold CORPUS"</code>" to "
            <code>"hare view"</code>"."
        </p>
    }
    .into_any()
}
