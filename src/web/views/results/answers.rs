//! The grid of answers: documents by topics, each cell with its evidence.

use leptos::prelude::*;
use strum::VariantArray;

use super::listing::{Listing, single_click};
use crate::web::link::{Link, ReviewOrder, View};
use crate::web::parts::fields::{anchor, labelled, select};
use crate::web::parts::messages::hint;
use crate::web::parts::query_note::query_note;
use crate::web::review::to_spot;
use hare_core::ids::Id;
use hare_review::report::results::answers::{AnswerState, RowAnswer};
use hare_review::report::results::tables::TableName;
use hare_review::workspace::{Command, GridCell, GridRow, ResultsBody, Spot, Suggestion};
use hare_worker::Export;

const ANY: &str = "(any)";

fn to_passage(listing: Listing, text: String, topic: Id, spot: Option<Spot>) -> AnyView {
    let Some((opened, spot)) = listing.review.app.opened.get().zip(spot) else { return text.into_any() };
    let show = to_spot(&opened, spot);
    anchor(text, move |link: &mut Link| {
        link.view = Some(View::Review);
        link.topic = Some(topic);
        link.value = None;
        link.queue = ReviewOrder::default();
        show(link);
    })
}

fn evidence(quote: String, place: String) -> AnyView {
    view! {
        {(!quote.is_empty()).then(|| view! { <blockquote dir="auto" tabindex="0">{quote}</blockquote> })}
        <bdi class="muted place">{place}</bdi>
    }
    .into_any()
}

fn suggested(listing: Listing, topic: Id, Suggestion { spot, quote, place }: Suggestion) -> AnyView {
    let accept = single_click("Accept".to_owned(), move || listing.review.send(Command::Confirm { topic, spot }));
    view! {
        <div class="suggestion">
            <span class="muted">"Suggested, and not checked"</span>
            {evidence(quote, place)}
            {accept}
        </div>
    }
    .into_any()
}

fn cell(listing: Listing, topic: Id, GridCell { answer, spot, suggestion }: GridCell) -> AnyView {
    let RowAnswer { state, value, quote, place, .. } = answer;
    let class = match state {
        AnswerState::Found => "answered",
        AnswerState::Conflict | AnswerState::Unsure | AnswerState::Unreadable => "doubtful",
        _ => "",
    };
    view! {
        <td class=class>
            <p class="state">{to_passage(listing, state.to_string(), topic, spot)}<strong dir="auto">{value}</strong></p>
            {evidence(quote, place)}
            {suggestion.map(|own| suggested(listing, topic, own))}
        </td>
    }
    .into_any()
}

fn filters(listing: Listing) -> AnyView {
    let query = listing.grid;
    let states = [ANY.to_owned()].into_iter().chain(AnswerState::VARIANTS.iter().map(AnswerState::to_string));
    let chosen = Signal::derive(move || query.read().state.map_or(ANY.to_owned(), |state| state.to_string()));
    let choose = move |name: String| {
        query.write().state = AnswerState::VARIANTS.iter().copied().find(|state| state.to_string() == name);
    };
    let words = view! {
        <input
            type="search"
            spellcheck="false"
            autocomplete="off"
            prop:value=move || query.read().words.clone()
            on:input=move |event| query.write().words = event_target_value(&event)
        />
    };
    view! {
        <div class="row">
            {select("Rows with a cell that is", states.collect::<Vec<_>>().into(), chosen, Callback::new(choose))}
            {labelled("With the words", words.into_any())}
        </div>
        {query_note(move || query.read().words.clone())}
    }
    .into_any()
}

fn heading(listing: Listing, name: String, topic: Option<usize>) -> AnyView {
    let order = move || (topic.is_some() && listing.grid.read().sorted_by == topic).then_some("ascending");
    view! {
        <th scope="col" aria-sort=order>
            <button on:click=move |_| listing.grid.write().sorted_by = topic><bdi>{name}</bdi></button>
        </th>
    }
    .into_any()
}

pub fn show(listing: Listing) -> AnyView {
    let grid = listing.body(|body| if let ResultsBody::Answers(grid) = body { Some(Some(grid.clone())) } else { None });
    let topics = Memo::new(move |_| listing.with(|results| results.topics.clone()));
    let first = Memo::new(move |_| grid.read().as_ref().map(|grid| grid.heading.clone()));
    let headings = move || {
        let named = topics.get().into_iter().enumerate().map(|(at, (_, name))| heading(listing, name, Some(at)));
        first.get().map(|first| [heading(listing, first, None)].into_iter().chain(named).collect::<Vec<_>>())
    };
    let row = move |GridRow { name, cells }| {
        let cells = topics.get().into_iter().zip(cells).map(|((topic, _), own)| cell(listing, topic, own));
        view! { <tr><th scope="row"><bdi>{name}</bdi></th>{cells.collect::<Vec<_>>()}</tr> }
    };
    let rows = move || grid.get().unwrap_or_default().rows.into_iter().map(row).collect_view();
    let count = Signal::derive(move || grid.read().as_ref().map_or(0, |grid| grid.count));
    let is_empty = move || grid.read().as_ref().is_some_and(|grid| grid.count == 0);
    let body = view! {
        {filters(listing)}
        <div class="answers" tabindex="0" role="group" aria-label="Answers">
            <table>
                <thead><tr>{headings}</tr></thead>
                <tbody>{rows}</tbody>
            </table>
        </div>
        {move || is_empty().then(|| hint("No row passes the filter."))}
        {listing.more(count)}
    };
    let wanted = move || Export::Table(TableName::Answers, listing.rows_by.get_untracked());
    listing.card("Answers".to_owned().into(), "answers", wanted, body.into_any())
}
