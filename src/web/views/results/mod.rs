//! What the review has come to, for all topics and reviewers: to look over, to settle, and to take away.

mod answers;
mod cell;
mod duplicates;
mod listing;
mod passages;
mod report;
mod reviewers;

use leptos::prelude::*;
use strum::VariantArray;

use crate::web::link::ResultsPart;
use crate::web::parts::dropdown::dropdown;
use crate::web::parts::fields::{anchor, button, tabs};
use crate::web::parts::figures::grid;
use crate::web::parts::messages::hint;
use crate::web::review::review;
use crate::web::views::review::storage::{message, warnings};
use hare_core::report::wording::counted;
use hare_review::report::results::tables::TableName;
use hare_review::workspace::{Command, ResultsBody, ResultsSnapshot};
use hare_worker::Export;
use listing::Listing;

fn downloads(listing: Listing) -> AnyView {
    let review = listing.review;
    let is_screening = Memo::new(move |_| listing.with(|results| results.is_screening));
    let records = move || {
        let csv = button("Records as CSV", "", move || review.download(Export::Table(TableName::Records, None)));
        view! { {csv}{button("Records as RIS", "", move || review.download(Export::Ris))} }
    };
    let answers = move || review.download(Export::Table(TableName::Answers, listing.rows_by.get_untracked()));
    let others = view! { {button("Answers as CSV", "", answers)}{move || is_screening.get().then(records)} };
    view! {
        <div class="row downloads">
            <button class="primary" on:click=move |_| review.download(Export::Workbook(listing.rows_by.get_untracked()))>
                "Download for Excel"
            </button>
            {dropdown("Other formats", RwSignal::new(false), others.into_any())}
        </div>
    }
    .into_any()
}

/// The parts that have something to say, and the one that is shown.
fn offered(listing: Listing) -> Vec<ResultsPart> {
    let has_name = !listing.review.reviewer.read().is_empty();
    let has_content = |part: ResultsPart, results: &ResultsSnapshot| match part {
        ResultsPart::Answers | ResultsPart::Passages | ResultsPart::Report => true,
        ResultsPart::Documents => !results.seeks_answers,
        ResultsPart::Reviewers => results.has_colleagues || has_name,
        ResultsPart::Duplicates => results.has_duplicates || results.is_screening,
    };
    let is_offered =
        |&part: &ResultsPart| part == listing.part.get() || listing.with(|results| has_content(part, results));
    ResultsPart::VARIANTS.iter().copied().filter(is_offered).collect()
}

/// Says what waits under another part.
fn pointers(listing: Listing) -> AnyView {
    let waiting =
        Memo::new(move |_| listing.with(|own| [own.conflicts, own.offered_duplicates * usize::from(own.is_screening)]));
    let pointer = move |count: usize, text: String, part: ResultsPart| {
        let link = anchor(format!("See {part:?}."), move |link| link.results = part);
        let is_listing = matches!(listing.part.get(), ResultsPart::Answers | ResultsPart::Passages);
        (count > 0 && is_listing).then(|| view! { <p class="message"><span>{text}" "{link}</span></p> })
    };
    let shown = move || {
        let [conflicts, pairs] = waiting.get();
        let disputed = format!("Reviewers disagree on {}.", counted(conflicts, "passage"));
        let offered = format!("{} of records may be duplicates.", counted(pairs, "pair"));
        [pointer(conflicts, disputed, ResultsPart::Reviewers), pointer(pairs, offered, ResultsPart::Duplicates)]
    };
    shown.into_any()
}

fn documents(listing: Listing) -> AnyView {
    let table =
        listing.body(|body| if let ResultsBody::Documents(_, table) = body { Some(table.0.clone()) } else { None });
    let body = view! {
        <div class="row">
            {listing.row_choice()}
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
        let finish = move || {
            // What a merge said of hidden verdicts no longer holds.
            listing.review.merged.set(None);
            listing.review.send(Command::Finish { topic, is_done: true });
        };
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
    let offered = Memo::new(move |_| offered(listing));
    let is_grid = Memo::new(move |_| listing.part.get() == ResultsPart::Answers);
    view! {
        {hidden(listing)}
        {pointers(listing)}
        <div class="row results-bar">
            {move || tabs("Results", &offered.read(), listing.part, |link, part| link.results = part)}
            {move || is_grid.get().then(|| answers::filters(listing))}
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
