//! Each passage with a decision, to filter and to go back to.

use leptos::prelude::*;

use super::listing::{Listing, any_of, words_field};
use crate::web::parts::fields::{anchor, select};
use crate::web::parts::messages::hint;
use crate::web::parts::query_note::query_note;
use hare_core::report::wording::counted;
use hare_review::team::Status;
use hare_review::workspace::{PassageCard, ResultsBody};
use hare_worker::Export;

const STATUSES: [Status; 4] = [Status::Relevant, Status::Unsure, Status::Conflict, Status::NotRelevant];

/// A link to the passage in the review, with `facts` about it, and its text.
pub fn place_and_text(listing: Listing, card: &PassageCard, facts: Vec<String>) -> Option<AnyView> {
    let opened = listing.review.app.opened.get()?;
    let document = &opened.documents.get(card.spot.document)?.document;
    let page = document.citation(card.range);
    let facts: Vec<String> = page.into_iter().chain(facts).filter(|fact| !fact.is_empty()).collect();
    let revisit = anchor(document.id.clone(), listing.to_passage(card.topic, card.spot));
    let shown = view! {
        <div class="row tight">{revisit}<bdi class="muted">{facts.join(" · ")}</bdi></div>
        <blockquote dir="auto">{listing.quoted(card.spot.document, card.range)}</blockquote>
    };
    Some(shown.into_any())
}

fn item(listing: Listing, card: PassageCard) -> AnyView {
    let topics = listing.with(|results| results.topics.clone());
    let topic = topics.iter().find(|(id, _)| *id == card.topic && topics.len() > 1).map(|(_, name)| name.clone());
    let place = place_and_text(listing, &card, topic.into_iter().chain([card.reviewers.clone()]).collect());
    let codes = card.codes.into_iter().map(|code| view! { <bdi class="tag">{code}</bdi> }).collect_view();
    view! { <li>{place}<p class="remark">{codes}<bdi>{card.notes}</bdi></p></li> }.into_any()
}

fn filters(listing: Listing) -> AnyView {
    let sieve = listing.sieve;
    let statuses: Vec<String> = STATUSES.map(|status| status.word().to_owned()).into();
    let status = Signal::derive(move || sieve.read().status.word().to_owned());
    let set_status = Callback::new(move |word: String| {
        sieve.write().status = STATUSES.into_iter().find(|status| status.word() == word).unwrap_or(Status::Relevant);
    });
    let topics = listing.topic_names();
    let topic = move || {
        let choose = Callback::new(move |name| sieve.write().topic = name);
        any_of("Topic", topics, Signal::derive(move || sieve.read().topic.clone()), choose)
    };
    let codes =
        listing.body(|body| if let ResultsBody::Passages { codes, .. } = body { Some(codes.clone()) } else { None });
    let code = move || {
        let choose = Callback::new(move |name| sieve.write().code = name);
        any_of("Code", codes, Signal::derive(move || sieve.read().code.clone()), choose)
    };
    view! {
        <div class="row">
            {select("Decision", statuses.into(), status, set_status)}
            {move || (topics.read().len() > 1).then(topic)}
            {move || (!codes.read().is_empty()).then(code)}
            {words_field(Signal::derive(move || sieve.read().words.clone()), move |words| sieve.write().words = words)}
        </div>
        {query_note(move || sieve.read().words.clone())}
    }
    .into_any()
}

pub fn show(listing: Listing) -> AnyView {
    let cards =
        listing.body(|body| if let ResultsBody::Passages { cards, .. } = body { Some(cards.clone()) } else { None });
    let count = Signal::derive(move || cards.read().0);
    let body = view! {
        {filters(listing)}
        <ul class="finds" aria-label="Passages">
            {move || cards.get().1.into_iter().map(|card| item(listing, card)).collect::<Vec<_>>()}
        </ul>
        {move || (count.get() == 0).then(|| hint("Nothing has this decision and passes the filters."))}
        {listing.more(count)}
    };
    let title = Signal::derive(move || counted(count.get(), "passage"));
    listing.card(title, "passages", move || Export::Passages(listing.sieve.get_untracked()), body.into_any())
}
