//! The records that are or may be in the pile twice, side by side, to join or to part.

use leptos::html::Input;
use leptos::prelude::*;

use super::listing::{Listing, single_click};
use crate::web::parts::fields::{button, labelled};
use crate::web::parts::messages::hint;
use hare_core::report::wording::grouped;
use hare_review::duplicates::differences::{ComparedField, Piece};
use hare_review::report::results::tables::TableName;
use hare_review::workspace::{Command, PairCard, ResultsBody};
use hare_worker::Export;

/// Each button's label, and whether it joins.
type Choices = &'static [(&'static str, bool)];

/// Each list's title, what it means, and its buttons.
const LISTS: [(&str, &str, Choices); 3] = [
    (
        "May be duplicates",
        "Each pair stays two records, with a verdict each, until you join it.",
        &[("Join them", true), ("Not a duplicate", false)],
    ),
    (
        "Folded",
        "Both stay in every table. Where whole documents are read, they share their verdict, codes and note, and count once.",
        &[("Not a duplicate", false)],
    ),
    ("Said to be different", "", &[("Join them", true)]),
];

fn side(pieces: Vec<Piece>) -> AnyView {
    let piece =
        |Piece { text, differs }| if differs { view! { <mark>{text}</mark> }.into_any() } else { text.into_any() };
    view! { <td dir="auto">{pieces.into_iter().map(piece).collect::<Vec<_>>()}</td> }.into_any()
}

fn pair(listing: Listing, PairCard { documents, same, fields }: PairCard, choices: &[(&str, bool)]) -> AnyView {
    let row =
        |ComparedField { name, sides }| view! { <tr><th scope="row"><bdi>{name}</bdi></th>{sides.map(side)}</tr> };
    let choice = |&(label, is_joined): &(&str, bool)| {
        single_click(label.to_owned(), move || listing.review.send(Command::Pair { documents, is_joined }))
    };
    let heading = |document| view! { <th scope="col"><bdi>{listing.id_of(document)}</bdi></th> };
    view! {
        <li>
            <table class="pair">
                <thead><tr><td></td>{documents.map(heading)}</tr></thead>
                <tbody>{fields.into_iter().map(row).collect_view()}</tbody>
            </table>
            <div class="row tight">
                {choices.iter().map(choice).collect::<Vec<_>>()}
                <span class="muted">{(!same.is_empty()).then(|| format!("The same {same}"))}</span>
            </div>
        </li>
    }
    .into_any()
}

/// For a pair that HARE did not notice.
fn joining(listing: Listing) -> AnyView {
    let fields = [NodeRef::<Input>::new(), NodeRef::new()];
    let refusal = RwSignal::new(None);
    let join = move || {
        let opened = listing.review.app.opened.get_untracked();
        let ids = fields.map(|field| field.get_untracked().map(|field| field.value()).unwrap_or_default());
        match ids.each_ref().map(|id| opened.as_ref().and_then(|opened| opened.index_of(id.trim())).ok_or(id)) {
            [Ok(first), Ok(second)] => {
                let command = Command::Pair { documents: [first, second], is_joined: true };
                listing
                    .review
                    .send_then(command, move |result| _ = refusal.try_set(result.err().map(|why| why.to_string())));
            }
            [Err(id), _] | [_, Err(id)] => refusal.set(Some(format!("No document is named “{id}”."))),
        }
    };
    let field = |label, field| {
        labelled(label, view! { <input node_ref=field spellcheck="false" autocomplete="off" /> }.into_any())
    };
    view! {
        <details>
            <summary>"Join two other documents"</summary>
            <div class="row">
                {field("One document", fields[0])}{field("Its duplicate", fields[1])}{button("Join", "", join)}
                <span class="hint" role="status">{move || refusal.get()}</span>
            </div>
        </details>
    }
    .into_any()
}

pub fn show(listing: Listing) -> AnyView {
    let all = listing.body(|body| if let ResultsBody::Duplicates(lists) = body { Some(lists.clone()) } else { None });
    let list = move |(index, (title, meaning, choices)): (usize, (&'static str, &'static str, &'static [_]))| {
        move || {
            let (count, cards) = all.read()[index].clone();
            (count > 0).then(|| {
                view! {
                    <h3>{format!("{title}: {}", grouped(count))}</h3>
                    {(!meaning.is_empty()).then(|| hint(meaning))}
                    <ul class="finds" aria-label=title>
                        {cards.into_iter().map(|card| pair(listing, card, choices)).collect::<Vec<_>>()}
                    </ul>
                    {listing.more(count.into())}
                }
            })
        }
    };
    let is_empty = move || all.read().iter().all(|(count, _)| *count == 0);
    let body = view! {
        {move || is_empty().then(|| hint("No two documents look like one record."))}
        {LISTS.into_iter().enumerate().map(list).collect::<Vec<_>>()}
        {joining(listing)}
    };
    listing.card(
        "Duplicates".to_owned().into(),
        "duplicates",
        || Export::Table(TableName::Duplicates, None),
        body.into_any(),
    )
}
