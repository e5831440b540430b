//! What the Project menu offers.

use leptos::prelude::*;

use super::review::storage;
use crate::web::load::{Purpose, loader};
use crate::web::parts::fields::{button, picker};
use crate::web::parts::sharing::copy_link;
use crate::web::review::Review;
use hare_formats::stored::corrections::Target;
use hare_worker::Export;

const GOLD_FORMATS: [(&str, Target); 3] =
    [("JSON Lines", Target::Jsonl), ("brat", Target::Brat), ("Label Studio", Target::LabelStudio)];

fn topic_items(review: Review, shows_reviewer: RwSignal<bool>) -> AnyView {
    let export =
        move |(label, target): (&'static str, Target)| button(label, "", move || review.download(Export::Gold(target)));
    view! {
        {button("Reviewers and shares", "", move || shows_reviewer.set(true))}
        <p>"This topic's marks with their text, to train or judge a model"</p>
        {GOLD_FORMATS.map(export)}
    }
    .into_any()
}

pub fn items(
    review: Review,
    is_evaluating: Memo<bool>,
    is_asked: RwSignal<bool>,
    shows_reviewer: RwSignal<bool>,
) -> AnyView {
    let (app, loader) = (review.app, loader());
    let has_topic = Memo::new(move |_| review.topic.read().is_some());
    let has_topics = Memo::new(move |_| review.with_overview(|overview| !overview.topics.is_empty()));
    let has_text = Memo::new(move |_| app.opened.get().is_some_and(|opened| !opened.lacks_text()));
    let can_evaluate = Memo::new(move |_| !is_evaluating.get() && review.will_give_set());
    let load = move |label| picker(label, false, move |files| loader.open_picked(files, Purpose::LoadMarks));
    let saving = move || {
        view! {
            {button("Save project", "", move || review.save_project())}
            {super::original::keep_originals(review)}
            {button("Save marks", "", move || review.save_marks())}
            {load("Load marks")}
            <hr />
            {move || has_topics.get().then(|| button("Save topics for another pile", "", move || review.download(Export::Topics)))}
            {load("Load topics")}
            {move || has_topic.get().then(|| topic_items(review, shows_reviewer))}
            <hr />
        }
    };
    view! {
        {move || has_text.get().then(saving)}
        {move || can_evaluate.get().then(|| button("Show the evaluator's views", "", move || is_asked.set(true)))}
        {move || (!is_evaluating.get()).then(|| button("Copy link", "", move || copy_link(app)))}
        {button("Forget my marks", "", move || storage::forget(review))}
    }
    .into_any()
}
