//! One document with its highlights.

use leptos::prelude::*;

use super::inspector::{inspect, rationales};
use crate::web::browser::{grouped, shortcuts};
use crate::web::job::Shared;
use crate::web::link::{Scope, View};
use crate::web::open::OpenScores;
use crate::web::parts::fields::{anchor, button, check};
use crate::web::parts::figures::{Named, figures, token_figures};
use crate::web::parts::markup::Appearance;
use crate::web::parts::messages::no_gold;
use crate::web::parts::reader::{Reader, look, token_at};
use crate::web::state::{Current, app, to_document};

/// The paper's Figure 5.
fn statistics(current: &Current, row: usize) -> Named {
    let outcome = current.evaluation.outcomes[row];
    let mut named = vec![
        ("Predicted segments", grouped(outcome.model.segments)),
        ("Predicted tokens", grouped(outcome.model.relevant)),
    ];
    if let Some(judged) = outcome.judged {
        named
            .extend([("Gold segments", grouped(judged.gold.segments)), ("Gold tokens", grouped(judged.gold.relevant))]);
        named.extend(token_figures(judged.confusion.figures()));
    }
    named.push(("Tokens", grouped(outcome.model.tokens)));
    named
}

/// The start of the next or the previous segment of some layers, going round at the ends.
pub fn neighbour(
    look: &Appearance,
    layers: std::ops::Range<usize>,
    cursor: Option<u32>,
    forwards: bool,
) -> Option<u32> {
    let starts = || {
        look.layers[layers.clone()]
            .iter()
            .flat_map(|layer| layer.tokens.runs(&look.breaks))
            .map(|run| look.tokens[run.start].start)
    };
    match forwards {
        true => starts().filter(|&start| Some(start) > cursor).min().or_else(|| starts().min()),
        false => starts().filter(|&start| Some(start) < cursor).max().or_else(|| starts().max()),
    }
}

#[component]
pub fn DocumentView() -> impl IntoView {
    let app = app();
    let (id, heat, linked_place) =
        (app.linked(|link| link.doc.clone()), app.linked(|link| link.heat), app.linked(|link| link.at));
    // With no id in the link, the first in the ranking is shown, and stays while the ranking changes.
    let document = Memo::new(move |before: Option<&Option<(Shared<OpenScores>, usize)>>| {
        let current = app.current.get()?;
        let kept = before.cloned().flatten().filter(|(scores, index)| {
            id.read().is_none() && *scores == current.prepared.scores && current.prepared.documents.contains(index)
        });
        kept.or_else(|| {
            Some((
                current.prepared.scores.clone(),
                current.prepared.documents[current.chosen_row(id.read().as_deref())?],
            ))
        })
    });
    let shown = move || {
        let (current, (_, index)) = app.current.get().zip(document.get())?;
        current.prepared.row_at(index).map(|row| (current, row))
    };
    let look = Memo::new(move |_| shown().map(|(current, row)| Shared::new(look(&current, row, heat.get()))));
    let cursor = RwSignal::new(None);
    Effect::new(move || {
        document.track();
        cursor.set(linked_place.get());
    });
    let inspected = move || {
        let ((current, row), look) = shown().zip(look.get())?;
        token_at(&look.tokens, cursor.get()?).map(|token| (current, row, token, look.tokens[token]))
    };
    let ringed = Memo::new(move |_| {
        let found = inspected().map(|(current, row, _, range)| rationales(&current, row, range)).unwrap_or_default();
        found.iter().flat_map(|rationale| &rationale.words).map(|&(word, _)| word).collect::<Vec<_>>()
    });
    let place = move || {
        shown().and_then(|(current, row)| Some((current.ranking.iter().position(|ranked| ranked.row == row)?, current)))
    };
    let turn = move |by: isize| {
        let next = untrack(place).and_then(|(at, current)| {
            Some(current.prepared.document(current.ranking.get(at.checked_add_signed(by)?)?.row).id.clone())
        });
        next.into_iter().for_each(|id| app.go(to_document(id, None)));
    };
    let skip = move |forwards: bool| {
        cursor.update(|cursor| {
            *cursor = look
                .get_untracked()
                .and_then(|look| neighbour(&look, 0..look.layers.len(), *cursor, forwards))
                .or(*cursor)
        })
    };
    shortcuts(move |key| {
        match key {
            "n" | "p" => skip(key == "n"),
            "j" => turn(1),
            "k" => turn(-1),
            "h" => app.go(|link| link.heat = !link.heat),
            _ => return false,
        }
        true
    });
    let scored =
        move || document.get().map(|(scores, index)| (scores.documents[index].document.id.clone(), scores, index));
    let about = move || {
        let (id, scores, index) = scored()?;
        let own = &scores.documents[index].document;
        let fact = |name: &String| {
            view! {
                <div>
                    <dt>{name.clone()}</dt>
                    <dd dir="auto">{own.column(name).map(String::from)}</dd>
                </div>
            }
        };
        let analyse = anchor("Analyse this document".to_owned(), move |link| {
            (link.view, link.scope, link.doc) = (Some(View::Analysis), Scope::Document, Some(id.clone()))
        });
        Some(view! {
            <dl class="facts">{own.meta.keys().map(fact).collect::<Vec<_>>()}</dl>
            <p>{analyse}</p>
        })
    };
    let no_text = move || {
        let (_, scores, index) = scored()?;
        let why = match scores.documents[index].text_withheld {
            true if scores.has_remote_text() => "The text is on its way, or empty.",
            true => "This file was exported without its text.",
            false => "This document is empty.",
        };
        scores.text(index).trim().is_empty().then(|| view! { <p class="hint">{why}</p> })
    };
    let has_gold = Memo::new(move |_| look.get().is_some_and(|look| !look.gold.is_empty()));
    let legend = move || match heat.get() {
        true => view! { <span class="ramp">"0"<i></i>"1"</span> }.into_any(),
        false => view! { <mark>"Predicted"</mark> }.into_any(),
    };
    view! {
        <div class="row heading">
            <h1>
                <bdi>{move || scored().map_or("No document".to_owned(), |(id, ..)| id)}</bdi>
            </h1>
            <span class="muted">
                {move || {
                    place().map(|(at, current)| format!("{} of {}", grouped(at + 1), grouped(current.ranking.len())))
                }}
            </span>
            {button("Previous", "k", move || turn(-1))}
            {button("Next", "j", move || turn(1))}
        </div>
        <div class="reading fill">
            <div class="centre">
                {no_text} <Reader document look cursor ringed /> <div class="inspector" aria-live="polite">
                    {move || match inspected() {
                        Some((current, row, token, range)) => inspect(&current, row, token, range),
                        None => {
                            view! {
                                <p class="muted">
                                    "Click a word, or move with ← and → in the text, to see its score."
                                </p>
                            }
                                .into_any()
                        }
                    }}
                </div>
            </div>
            <aside aria-label="About this document">
                <div class="row">
                    {button("Previous segment", "p", move || skip(false))}
                    {button("Next segment", "n", move || skip(true))}
                </div>
                <div class="row legend">
                    {legend} {move || has_gold.get().then(|| view! { <u>"Gold"</u> })}
                    {move || {
                        look
                            .get()
                            .is_some_and(|look| look.reviewed.is_some())
                            .then(|| view! { <span class="unreviewed">"Not reviewed"</span> })
                    }}
                    {check("Heat map".to_owned(), heat.into(), Callback::new(move |on| app.go(|link| link.heat = on)))}
                </div>
                {figures(
                    "Document statistics",
                    move || shown().map(|(current, row)| statistics(&current, row)).unwrap_or_default(),
                )}
                {move || (!has_gold.get()).then(|| no_gold("Metrics"))}
                {about}
            </aside>
        </div>
    }
}
