//! What stands in for a passage while there is none, with what to do next.

use leptos::prelude::*;

use super::asking;
use crate::web::link::ReviewOrder;
use crate::web::parts::fields::button;
use crate::web::parts::messages::hint;
use crate::web::review::{Encoding, Indexing, Review};
use hare_core::report::wording::grouped;
use hare_review::learner::MAX_PILE_BYTES;
use hare_review::workspace::Halt;

pub fn read_at_random(review: Review) {
    review.app.go(|link| {
        link.queue = ReviewOrder::Sample;
        link.leave_place();
    });
}

fn indexing(review: Review) -> AnyView {
    let done = move || match review.indexing.get() {
        Indexing::Running(done) => Some(done),
        _ => None,
    };
    view! {
        <div class="message">
            <p>"Indexing the documents"</p>
            <progress aria-label="Indexing" value=done></progress>
            {button("Cancel", "", move || review.indexing.set(Indexing::Cancelled))}
        </div>
    }
    .into_any()
}

/// Says why the queue is not learning, if it is not.
pub fn trouble(review: Review) -> AnyView {
    let cause = Memo::new(move |_| match review.indexing.get() {
        Indexing::Running(_) => None,
        Indexing::Cancelled => Some(("Indexing was cancelled, so the queue cannot learn or search.".to_owned(), true)),
        Indexing::TooLarge => {
            let limit = grouped(MAX_PILE_BYTES / 1_000_000);
            let remedy = "Open a part of them at a time, or rank them first with hare find.";
            Some((
                format!("These documents hold over {limit} MB of text, which is the limit for learning. {remedy}"),
                false,
            ))
        }
    });
    let message = move |(cause, can_retry): (String, bool)| {
        view! {
            <div class="message">
                <p>{cause}</p>
                {can_retry.then(|| button("Index again", "", move || review.try_again()))}
            </div>
        }
    };
    (move || cause.get().map(message)).into_any()
}

fn no_match(review: Review) -> AnyView {
    let is_encoding = Memo::new(move |_| matches!(review.encoding.get(), Encoding::Running(_)));
    view! {
        <div class="card">
            <h2>{move || format!("No {} holds these words", review.noun())}</h2>
            {move || is_encoding.get().then(|| hint("Wait a moment: HARE is looking for text that means the same."))}
            <p class="hint">
                "Try other words for the same thing, check the spelling, or paste a passage like the ones that you want."
            </p>
            {asking::other_words(review)}
            <div class="row">{button("Read at random until something turns up", "", move || read_at_random(review))}</div>
        </div>
    }
    .into_any()
}

#[derive(PartialEq)]
enum Wait {
    Indexing,
    NothingInScope,
    NoMatch,
    Stopped,
    Order,
}

pub fn show(review: Review) -> AnyView {
    let wait = Memo::new(move |_| {
        match (review.snapshot.get().and_then(|own| own.shown.clone().err()), review.indexing.get()) {
            (Some(Halt::NothingInScope), _) => Wait::NothingInScope,
            (Some(Halt::NoMatch), _) => Wait::NoMatch,
            (Some(Halt::NotIndexed), Indexing::Running(_)) => Wait::Indexing,
            (Some(Halt::NotIndexed), _) => Wait::Stopped,
            (None, _) => Wait::Order,
        }
    });
    let shown = move || match *wait.read() {
        Wait::Indexing => indexing(review),
        Wait::NothingInScope if review.app.untuned.read().value.is_some() => {
            hint("No document passes the filter. Choose another value.")
        }
        Wait::NothingInScope if review.with_overview(|overview| overview.portion != Default::default()) => {
            hint("Your part of the pile holds nothing to read. Take another under Project, Reviewers and shares.")
        }
        Wait::NothingInScope if review.topic.get().is_some_and(|topic| topic.draws_from.is_some()) => {
            hint("This topic's pile is what another has found, and that is nothing yet. Read that topic first.")
        }
        Wait::NothingInScope => hint("These documents hold no text. Open others under Start."),
        Wait::NoMatch => no_match(review),
        Wait::Stopped => {
            view! { <div class="row">{button("Read at random", "", move || read_at_random(review))}</div> }.into_any()
        }
        Wait::Order => hint("Putting the queue in order…"),
    };
    shown.into_any()
}
