//! Each passage with a decision, to filter and to go back to.

use leptos::prelude::*;

use super::listing::Listing;
use crate::web::link::{Link, ResultsPart, View};
use crate::web::parts::fields::{anchor, labelled, select};
use crate::web::parts::messages::hint;
use crate::web::parts::query_note::query_note;
use crate::web::review::to_spot;
use hare_core::report::wording::counted;
use hare_review::team::Status;
use hare_review::workspace::{PassageCard, ResultsBody};
use hare_worker::Export;

const ANY: &str = "(any)";
const STATUSES: [Status; 4] = [Status::Relevant, Status::Unsure, Status::Conflict, Status::NotRelevant];

/// A link to the passage in the review, with `facts` about it, and its text.
pub fn place_and_text(listing: Listing, card: &PassageCard, facts: Vec<String>) -> Option<AnyView> {
    let opened = listing.review.app.opened.get()?;
    let document = &opened.documents.get(card.spot.document)?.document;
    let page = document.page_at(card.range.start).map(|page| format!("page {page}"));
    let facts: Vec<String> = page.into_iter().chain(facts).filter(|fact| !fact.is_empty()).collect();
    let (topic, show) = (card.topic, to_spot(&opened, card.spot));
    let revisit = anchor(document.id.clone(), move |link: &mut Link| {
        link.view = Some(View::Review);
        link.topic = Some(topic);
        link.value = None;
        show(link);
    });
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

fn any_of(
    label: &'static str,
    names: Memo<Vec<String>>,
    chosen: Signal<Option<String>>,
    choose: Callback<Option<String>>,
) -> AnyView {
    let options = Signal::derive(move || [vec![ANY.to_owned()], names.get()].concat());
    let chosen = Signal::derive(move || chosen.get().unwrap_or_else(|| ANY.to_owned()));
    select(label, options, chosen, Callback::new(move |name: String| choose.run((name != ANY).then_some(name))))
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
    let words = view! {
        <input
            type="search"
            spellcheck="false"
            autocomplete="off"
            prop:value=move || sieve.read().words.clone()
            on:input=move |event| sieve.write().words = event_target_value(&event)
        />
    };
    view! {
        <div class="row">
            {select("Decision", statuses.into(), status, set_status)}
            {move || (topics.read().len() > 1).then(topic)}
            {move || (!codes.read().is_empty()).then(code)}
            {labelled("Holding the words", words.into_any())}
        </div>
        {query_note(move || sieve.read().words.clone())}
    }
    .into_any()
}

/// Says that something waits under another part of the results.
fn pointer(count: usize, text: String, part: ResultsPart) -> Option<AnyView> {
    let link = anchor(format!("See {part:?}."), move |link| link.results = part);
    (count > 0).then(|| view! { <p class="message"><span>{text}" "{link}</span></p> }.into_any())
}

pub fn show(listing: Listing) -> AnyView {
    let cards =
        listing.body(|body| if let ResultsBody::Passages { cards, .. } = body { Some(cards.clone()) } else { None });
    let count = Signal::derive(move || cards.read().0);
    let waiting =
        Memo::new(move |_| listing.with(|own| [own.conflicts, own.offered_duplicates * usize::from(own.is_screening)]));
    let pointers = move || {
        let [conflicts, pairs] = waiting.get();
        let disputed = format!("Reviewers disagree on {}.", counted(conflicts, "passage"));
        let offered = format!("{} of records may be duplicates.", counted(pairs, "pair"));
        [pointer(conflicts, disputed, ResultsPart::Reviewers), pointer(pairs, offered, ResultsPart::Duplicates)]
    };
    let body = view! {
        {filters(listing)}
        <ul class="finds" aria-label="Passages">
            {move || cards.get().1.into_iter().map(|card| item(listing, card)).collect::<Vec<_>>()}
        </ul>
        {move || (count.get() == 0).then(|| hint("Nothing has this decision and passes the filters."))}
        {listing.more(count)}
    };
    let title = Signal::derive(move || counted(count.get(), "passage"));
    let card =
        listing.card(title, "passages", move || Export::Passages(listing.sieve.get_untracked()), body.into_any());
    view! { {pointers}{card} }.into_any()
}
