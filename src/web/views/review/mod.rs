//! Reading down a queue: verdicts, corrections, and when to stop. Each part draws a snapshot and sends commands.

mod actions;
pub mod advice;
mod aims;
mod answering;
mod arranging;
mod asking;
mod deciding;
mod examples;
mod passage;
mod queue;
mod remarks;
mod repeats;
pub mod reviewer;
pub mod storage;
mod topic;
pub mod topic_list;
mod waiting;
mod words;

use leptos::prelude::*;

use crate::web::parts::encoding::encoding_progress;
use crate::web::parts::fields::optional;
use crate::web::parts::messages::hint;
use crate::web::review::{Review, review};
use deciding::{Deciding, OnScreen};

fn reading(review: Review) -> AnyView {
    let screen = OnScreen::of(review);
    let deciding = Deciding::on(screen);
    let has_unit = Memo::new(move |_| screen.shown.read().is_some());
    let centre = move || if has_unit.get() { passage::show(deciding) } else { waiting::show(review) };
    view! {
        <div class="review">
            <div class="passage">{waiting::trouble(review)}{centre}</div>
            <aside aria-label="Topic and progress">
                {topic::show(review)}
                <div class="progress"><h3>"Progress"</h3>{advice::show(screen)}{encoding_progress(review)}</div>
                {move || has_unit.get().then(|| remarks::show(deciding))}
                {repeats::show(review, screen.document)}
                {words::learned(review)}
                {move || has_unit.get().then(|| actions::further(deciding))}
            </aside>
            <div class="listing">{queue::show(review)}</div>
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
    view! { <div class="start"><h2>"What are you looking for?"</h2>{topic_list::show(review)}{choose_label}</div> }
        .into_any()
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    NoText,
    Loading,
    NoTopic,
    Reading,
}

fn state(review: Review) -> State {
    if review.app.opened.get().is_some_and(|opened| opened.lacks_text()) {
        State::NoText
    } else if review.topic.read().is_some() {
        State::Reading
    } else if review.overview.read().is_none() {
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
        State::NoTopic => without_topic(review),
        State::Reading => reading(review),
    };
    view! {
        <h1 class="unseen">"Review"</h1>
        {storage::warnings(review)}
        {storage::old_marks(review)}
        {reviewer::introduction(review)}
        {body}
    }
}
