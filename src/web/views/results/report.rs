//! The report of one topic, as it will be printed.

use leptos::prelude::*;

use super::Shown;
use crate::web::browser::save;
use crate::web::load::loader;
use crate::web::parts::fields::{button, check};
use crate::web::parts::figures::grid;
use crate::web::parts::plot::plot;
use crate::web::views::review::found_against_read;
use hare_core::report::methods::{Methods, Section};
use hare_formats::stored::report_page;

fn section(Section { title, paragraphs, tables, curve }: Section) -> AnyView {
    let has_curve = curve.last().is_some_and(|[read, _]| *read > 0);
    let chart = Memo::new(move |_| Some(found_against_read(&curve)));
    view! {
        <h3>{title}</h3>
        {paragraphs.into_iter().map(|text| view! { <p>{text}</p> }).collect_view()}
        {tables.into_iter().map(|table| grid(title, Signal::stored(table))).collect::<Vec<_>>()}
        {has_curve.then(|| plot("Found against read", "review-progress", chart, Signal::stored(None), None))}
    }
    .into_any()
}

pub fn show(shown: Shown) -> AnyView {
    let loader = loader();
    let has_no_text = RwSignal::new(false);
    let whole = Memo::new(move |_| {
        let topic = shown.topic.get()?;
        let log = shown.review.stored.log.read_untracked();
        shown.with_results(|results| {
            Some(Methods::of(&log, results, *results.topics.get(topic)?, &loader.opened_files()))
        })?
    });
    let methods = move || whole.get().map(|own| if has_no_text.get() { own.without_text() } else { own });
    let download = move || {
        if let Some(methods) = untrack(methods) {
            save("report.html", report_page::write(&methods).as_bytes());
        }
    };
    let leave_out = "Leave out the topic's name, its queries and the names of files".to_owned();
    let page = move |methods: Methods| {
        view! {
            <section class="card report">
                <h2><bdi>{methods.title()}</bdi></h2>
                {methods.sections().into_iter().map(section).collect::<Vec<_>>()}
            </section>
        }
    };
    view! {
        <div class="row">
            {shown.topic_choice()}
            {button("Download the report to print", "", download)}
            {check(leave_out, has_no_text.into(), Callback::new(move |on| has_no_text.set(on)))}
        </div>
        {move || methods().map(page)}
    }
    .into_any()
}
