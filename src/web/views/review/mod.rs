//! Reading down a queue: verdicts, corrections, and when to stop.

mod advice;
mod arranging;
pub mod asking;
mod decisions;
mod listing;
mod passage;
mod place;
mod queue;
mod remarks;
mod repeats;
mod reviewer;
pub mod storage;
mod topic_bar;
mod waiting;
mod words;

use leptos::prelude::*;

use crate::web::parts::fields::optional;
use crate::web::parts::messages::hint;
use crate::web::review::{Review, review};
pub use advice::found_against_read;
use listing::Listings;
use place::Place;

fn reading(review: Review) -> AnyView {
    let listings = Listings::start(review);
    let place = Place::start(review, listings);
    let has_place = Memo::new(move |_| place.unit.read().is_some());
    let centre = move || if has_place.get() { passage::show(place) } else { waiting::show(place) };
    view! {
        <div class="reading review fill">
            <div class="centre passage">{waiting::trouble(review)}{centre}</div>
            <div class="centre listing">{queue::show(place)}</div>
            <aside aria-label="Progress">
                {advice::show(place)} {repeats::show(place)} {words::show(review, listings)}
            </aside>
        </div>
    }
    .into_any()
}

/// What stands in for the review until there is a topic.
fn without_topic(review: Review) -> AnyView {
    let labels = Memo::new(move |_| review.app.with_prepared(|prepared| prepared.label_names()));
    let choose_label = move || {
        let store = |link: &mut crate::web::link::Link, label: Option<String>| {
            link.choices.labels = label.into_iter().collect()
        };
        (labels.read().len() > 1).then(|| {
            view! {
                <p class="hint">"Or review one of the labels that this set finds."</p>
                <div class="row">{optional("Label to review", "choose one", labels, Memo::new(|_| None), store)}</div>
            }
        })
    };
    view! { <div class="start">{asking::new_topic(review)}{choose_label}</div> }.into_any()
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    NoText,
    Loading,
    NoTopic,
    Reading,
}

fn state(review: Review) -> State {
    let opened = review.app.opened.get();
    let awaits_set =
        opened.as_ref().is_some_and(|opened| !opened.sets.is_empty()) && review.app.prepared.read().is_none();
    if opened.is_some_and(|opened| opened.lacks_text()) {
        State::NoText
    } else if review.subject.topic.read().is_some() {
        State::Reading
    } else if awaits_set || !review.stored.is_loaded.get() {
        State::Loading
    } else {
        State::NoTopic
    }
}

#[component]
pub fn ReviewView() -> impl IntoView {
    let review = review();
    let state = Memo::new(move |_| state(review));
    let body = move || match state.get() {
        State::NoText => hint("This file was exported without its text, so there is nothing to review."),
        State::Loading => hint("Loading…"),
        State::NoTopic => view! { {topic_bar::show(review)}{without_topic(review)} }.into_any(),
        State::Reading => view! { {topic_bar::show(review)}{reading(review)} }.into_any(),
    };
    view! {
        <h1 class="unseen">"Review"</h1>
        {storage::warnings(review)}
        {storage::old_marks(review)}
        {reviewer::who_is_reading(review)}
        {body}
    }
}
