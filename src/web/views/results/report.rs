//! The report of one topic, as it will be printed.

use leptos::prelude::*;

use super::listing::Listing;
use crate::web::parts::fields::{button, check};
use crate::web::parts::figures::grid;
use crate::web::parts::plot::plot;
use crate::web::views::review::advice::found_against_read;
use hare_review::report::methods::prose::Section;
use hare_review::workspace::ResultsBody;
use hare_worker::Export;

fn section(Section { title, paragraphs, tables, curve }: Section) -> AnyView {
    let has_curve = curve.last().is_some_and(|[read, _]| *read > 0);
    let chart = Memo::new(move |_| Some(found_against_read(&curve)));
    view! {
        <h3>{title}</h3>
        {paragraphs.into_iter().map(|text| view! { <p>{text}</p> }).collect_view()}
        {tables.into_iter().map(|table| grid("Table of the report", Signal::stored(table.0))).collect::<Vec<_>>()}
        {has_curve.then(|| plot("Found against read", "review-progress", chart, Signal::stored(None), None))}
    }
    .into_any()
}

pub fn show(listing: Listing) -> AnyView {
    let without_text = listing.without_text;
    let report = listing.body(|body| match body {
        ResultsBody::Report { title, sections } => Some(Some((title.clone(), sections.clone()))),
        _ => None,
    });
    let download = move || listing.review.download(Export::Report { without_text: without_text.get_untracked() });
    let leave_out =
        "Leave out the topic's name, its queries, its codes and the names of files and reviewers".to_owned();
    let page = move |(title, sections): (String, Vec<Section>)| {
        view! {
            <section class="card report">
                <h2><bdi>{title}</bdi></h2>
                {sections.into_iter().map(section).collect::<Vec<_>>()}
            </section>
        }
    };
    view! {
        <div class="row">
            {listing.topic_choice()}
            {button("Download the report to print", "", download)}
            {check(leave_out, without_text.into(), Callback::new(move |on| without_text.set(on)))}
        </div>
        {move || report.get().map(page)}
    }
    .into_any()
}
