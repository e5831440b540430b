//! What the review has come to, for all topics and reviewers: to look over, to settle, and to take away.

mod answers;
mod duplicates;
mod listing;
mod passages;
mod report;
mod reviewers;

use leptos::prelude::*;
use strum::VariantArray;

use crate::web::link::ResultsPart;
use crate::web::parts::fields::{anchor, button, optional, tabs};
use crate::web::parts::figures::grid;
use crate::web::parts::messages::hint;
use crate::web::review::review;
use crate::web::views::review::storage::{message, warnings};
use hare_review::report::results::tables::TableName;
use hare_review::workspace::{Command, ResultsBody};
use hare_worker::Export;
use listing::Listing;

fn downloads(listing: Listing) -> AnyView {
    let review = listing.review;
    let is_screening = Memo::new(move |_| listing.with(|results| results.is_screening));
    let records = move || {
        let csv = button("Records as CSV", "", move || review.download(Export::Table(TableName::Records, None)));
        view! { {csv}{button("Records as RIS", "", move || review.download(Export::Ris))} }
    };
    view! {
        <button class="primary" on:click=move |_| review.download(Export::Workbook(listing.rows_by.get_untracked()))>
            "Download for Excel"
        </button>
        {move || is_screening.get().then(records)}
        {button("Save project", "", move || review.save_project())}
    }
    .into_any()
}

fn documents(listing: Listing) -> AnyView {
    let table =
        listing.body(|body| if let ResultsBody::Documents(_, table) = body { Some(table.0.clone()) } else { None });
    let columns = listing.review.app.columns();
    let grouping =
        move || optional("A row for each", "document", columns, listing.rows_by, |link, own| link.rows_by = own);
    let body = view! {
        <div class="row">
            {move || (!columns.read().is_empty()).then(grouping)}
            <p class="hint grow">"“None found” is said only of what was read to the end."</p>
        </div>
        {grid("Documents", table.into())}
    };
    let wanted = move || Export::Table(TableName::Documents, listing.rows_by.get_untracked());
    listing.card("Documents".to_owned().into(), "documents", wanted, body.into_any())
}

/// A reviewer who is still reading is not shown what colleagues have said.
fn hidden(listing: Listing) -> AnyView {
    let hiding = Memo::new(move |_| listing.with(|results| results.hiding.clone()));
    let tell = move |(topic, name)| {
        let text =
            format!("Other reviewers' verdicts on “{name}” are left out here and in downloads while you are reading.");
        let finish = move || listing.review.send(Command::Finish { topic, is_done: true });
        message("message", text, vec![button("I am done, show them", "", finish)])
    };
    (move || hiding.get().into_iter().map(tell).collect::<Vec<_>>()).into_any()
}

fn parts(listing: Listing) -> AnyView {
    let body = move || match listing.part.get() {
        ResultsPart::Answers => answers::show(listing),
        ResultsPart::Passages => passages::show(listing),
        ResultsPart::Documents => documents(listing),
        ResultsPart::Reviewers => reviewers::show(listing),
        ResultsPart::Duplicates => duplicates::show(listing),
        ResultsPart::Report => report::show(listing),
    };
    view! {
        {hidden(listing)}
        <div class="row results-bar">
            {tabs("Results", ResultsPart::VARIANTS, listing.part, |link, part| link.results = part)}
            {downloads(listing)}
        </div>
        {body}
    }
    .into_any()
}

#[component]
pub fn ResultsView() -> impl IntoView {
    let listing = Listing::start(review());
    // Duplicates can be sorted out before anything is read.
    let has_content = Memo::new(move |_| {
        listing.results.get().map(|own| !own.topics.is_empty() || listing.part.get() == ResultsPart::Duplicates)
    });
    let body = move || match has_content.get() {
        None => hint("Gathering the results…"),
        Some(false) => view! {
            {hint("Nothing is marked in these documents yet. What you find under Review is listed here.")}
            <p>{anchor("Look for duplicates".to_owned(), |link| link.results = ResultsPart::Duplicates)}</p>
        }
        .into_any(),
        Some(true) => parts(listing),
    };
    view! {
        <h1 class="unseen">"Results"</h1>
        {warnings(listing.review)}
        {body}
    }
}
