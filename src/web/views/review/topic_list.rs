//! "What are you looking for?": each topic with how far it has come, and the field for another.

use leptos::prelude::*;

use super::asking;
use crate::web::job::{Shared, job};
use crate::web::parts::fields::button;
use crate::web::parts::meter::meter;
use crate::web::review::Review;
use hare_core::report::wording::grouped;
use hare_review::topic::Topic;
use hare_review::workspace::{Command, TopicList, TopicProgress};
use hare_worker::ReviewRequest;

fn progress_in_words(own: &TopicProgress) -> String {
    let [found, done, total] = [own.found, own.done, own.total].map(grouped);
    match (own.is_begun, own.topic.seeks_answers(), own.is_finished) {
        (false, ..) => "Not begun".to_owned(),
        (_, true, true) => format!("All {total} answered"),
        (_, true, false) => format!("{done} of {total} answered"),
        (_, false, true) => format!("{found} found, and done"),
        (_, false, false) => format!("{found} found, {done} of {total} read"),
    }
}

fn item(review: Review, own: TopicProgress, is_next: bool) -> AnyView {
    let step = match (own.is_begun, own.is_finished) {
        (false, _) => "Begin",
        (true, false) => "Continue",
        (true, true) => "Open",
    };
    let Topic { id, name, queries, .. } = own.topic.clone();
    let words = Some(queries.join(" · ")).filter(|words| *words != name);
    let label = format!("{step} {name}");
    view! {
        <li>
            <div class="named"><strong dir="auto">{name}</strong><span class="muted" dir="auto">{words}</span></div>
            <div class="come"><span>{progress_in_words(&own)}</span>{meter([own.found, own.done, own.total].into())}</div>
            <button class:primary=is_next aria-label=label on:click=move |_| review.send(Command::SwitchTo(id))>{step}</button>
        </li>
    }
    .into_any()
}

fn deleted(review: Review) -> AnyView {
    let topics = Memo::new(move |_| {
        review.with_overview(|own| {
            own.topics.iter().filter(|topic| topic.deleted_by.is_some()).cloned().collect::<Vec<_>>()
        })
    });
    let item = move |Topic { id, name, .. }| {
        let restore = button("Restore", "", move || review.send(Command::SwitchTo(id)));
        view! { <div class="row tight hint"><span>"Deleted: "<bdi>{name}</bdi></span>{restore}</div> }
    };
    (move || topics.get().into_iter().map(item).collect_view()).into_any()
}

pub fn follow(review: Review) -> ReadSignal<Option<Shared<TopicList>>> {
    let wanted =
        Memo::new(move |_| Some((review.reviewer.get(), review.overview.get()?.events, review.app.opened.get()?)));
    job(
        move || wanted.get(),
        move |(reviewer, ..), mut pace| async move {
            let list: Option<TopicList> = review.ask(ReviewRequest::Topics(reviewer)).await;
            pace.yield_if_due().await.and(list)
        },
    )
}

pub fn show(review: Review) -> AnyView {
    let list = follow(review);
    let items = move || {
        let topics = list.get().map(|list| list.topics.clone()).unwrap_or_default();
        let present = review.topic.read().as_ref().map(|topic| topic.id);
        let unfinished = || topics.iter().filter(|own| !own.is_finished).map(|own| own.topic.id);
        let next = unfinished().find(|&id| Some(id) == present).or(unfinished().next());
        let items = topics.iter().map(|own| item(review, own.clone(), Some(own.topic.id) == next)).collect::<Vec<_>>();
        (!items.is_empty()).then(|| view! { <ul aria-label="Topics">{items}</ul> })
    };
    view! { <div class="topics">{items}{asking::new_topic(review, list.into())}</div>{deleted(review)} }.into_any()
}
