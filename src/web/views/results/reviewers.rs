//! How far the reviewers agree, and the passages on which they do not.

use leptos::prelude::*;

use super::listing::{Listing, single_click};
use super::passages::place_and_text;
use crate::web::load::{Purpose, loader};
use crate::web::parts::fields::{button, picker};
use crate::web::parts::figures::{card, grid};
use crate::web::parts::messages::hint;
use hare_core::report::wording::grouped;
use hare_review::report::results::tables::TableName;
use hare_review::report::sent_table::SentTable;
use hare_review::workspace::{Command, DisputeCard, OpinionCard, PassageCard, ResultsBody};
use hare_worker::Export;

fn pair((about, table, notes): (String, Option<SentTable>, String)) -> AnyView {
    let has_table = table.is_some();
    let table = Signal::stored(table.unwrap_or_default().0);
    let body = view! { <p>{about}</p>{has_table.then(|| grid("Agreement", table))}{hint(notes)} };
    card("Agreement", "agreement", table, body.into_any())
}

fn opinion(listing: Listing, passage: &PassageCard, is_settled: bool, opinion: OpinionCard) -> AnyView {
    let OpinionCard { reviewer, verdict, spans, remarks, event, counts } = opinion;
    let (topic, spot) = (passage.topic, passage.spot);
    let parts =
        spans.into_iter().map(|span| view! { <mark>{listing.quoted(spot.document, span)}</mark>" " }).collect_view();
    let choice = event.and_then(|favoured| {
        if is_settled {
            return counts.then(|| view! { <strong>"✓ Chosen"</strong> }.into_any());
        }
        let settle = move || listing.review.send(Command::Settle { topic, spot, favoured });
        Some(single_click(format!("Go with {reviewer}"), settle))
    });
    view! {
        <div class="opinion">
            <p><strong><bdi>{reviewer}</bdi></strong>": "{verdict}" "{parts}<bdi class="muted">{remarks}</bdi></p>
            {choice}
        </div>
    }
    .into_any()
}

fn dispute(listing: Listing, DisputeCard { passages, settlement }: DisputeCard) -> AnyView {
    let about =
        (passages.len() > 1).then(|| hint("These passages give different answers. One choice settles them all."));
    let mut settled_by = settlement.as_ref().map(|(_, name)| format!("settled by {name}"));
    let passage = |(passage, opinions): (PassageCard, Vec<OpinionCard>)| {
        let opinions = opinions.into_iter().map(|own| opinion(listing, &passage, settlement.is_some(), own));
        let place = place_and_text(listing, &passage, settled_by.take().into_iter().collect());
        view! { {place}{opinions.collect::<Vec<_>>()} }
    };
    let passages: Vec<_> = passages.into_iter().map(passage).collect();
    let reopen = settlement.map(|(event, _)| {
        view! { <div class="row tight">{button("Reopen", "", move || listing.review.send(Command::Reopen(event)))}</div> }
    });
    view! { <li>{about}{passages}{reopen}</li> }.into_any()
}

fn disputes(listing: Listing, title: &'static str, are_settled: bool) -> AnyView {
    let both = listing
        .body(|own| if let ResultsBody::Reviewers { disputes, .. } = own { Some(disputes.clone()) } else { None });
    let count = Signal::derive(move || both.read()[usize::from(are_settled)].0);
    let items = move || {
        let cards = both.read()[usize::from(are_settled)].1.clone();
        cards.into_iter().map(|card| dispute(listing, card)).collect::<Vec<_>>()
    };
    let rule = "Until it is settled, a conflict counts neither as relevant nor as not. Both verdicts stay on record.";
    view! {
        <section class="card" aria-label=title>
            <h2 aria-live="polite">{move || format!("{title}: {}", grouped(count.get()))}</h2>
            {move || (!are_settled && count.get() > 0).then(|| hint(rule))}
            <ul class="finds">{items}</ul>
            {listing.more(count)}
        </section>
    }
    .into_any()
}

pub fn show(listing: Listing) -> AnyView {
    let (loader, review) = (loader(), listing.review);
    let pairs =
        listing.body(|body| if let ResultsBody::Reviewers { pairs, .. } = body { Some(pairs.clone()) } else { None });
    let statement = listing
        .body(|body| if let ResultsBody::Reviewers { statement, .. } = body { Some(statement.clone()) } else { None });
    let has_pairs = Memo::new(move |_| !pairs.read().is_empty());
    let is_hiding =
        Memo::new(move |_| listing.with(|own| own.hiding.iter().any(|(topic, _)| Some(*topic) == own.topic)));
    let read_on = move || {
        if let Some(topic) = untrack(|| listing.with(|results| results.topic)) {
            review.send(Command::Finish { topic, is_done: false });
        }
    };
    let body = move || match (has_pairs.get(), is_hiding.get()) {
        (_, true) => hint("Agreement and conflicts are shown once you are done."),
        (false, _) => hint(
            "One reviewer has read this topic. For a second, give your name under Project, Reviewers and shares, and pass them the \
             project. Then add their marks or their project here.",
        ),
        (true, _) => view! {
            {move || pairs.get().into_iter().map(pair).collect::<Vec<_>>()}
            {disputes(listing, "Conflicts to settle", false)}
            {disputes(listing, "Settled", true)}
            <div class="row">{button("Hide their verdicts again", "", read_on)}</div>
        }
        .into_any(),
    };
    view! {
        <div class="row">
            {listing.topic_choice()}
            {picker("Add another reviewer's marks", false, move |files| loader.open_picked(files, Purpose::LoadMarks))}
            {button("Each reviewer's verdicts as CSV", "", move || review.download(Export::Table(TableName::Verdicts, None)))}
        </div>
        {move || statement.get().map(|text| view! { <p class="message">{text}</p> })}
        {body}
    }
    .into_any()
}
