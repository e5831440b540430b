//! What the review has come to, for all topics and reviewers: to look over, to settle, and to take away.

mod duplicates;
mod passages;
mod report;
mod reviewers;

use leptos::prelude::*;
use strum::VariantArray;

use crate::web::browser::save;
use crate::web::job::Shared;
use crate::web::link::ResultsPart;
use crate::web::load::loader;
use crate::web::parts::fields::{button, optional, select, tabs};
use crate::web::parts::figures::{card, grid};
use crate::web::parts::messages::hint;
use crate::web::review::{Gathered, Review, review};
use crate::web::views::review::storage::marked_elsewhere;
use hare_core::report::results::Results;
use hare_core::report::table::Table;
use hare_documents::readers::references::to_ris;
use hare_formats::input::notices::Notices;
use hare_formats::tables::{excel, write::delimited};

#[derive(Clone, Copy)]
struct Shown {
    review: Review,
    gathered: Memo<Option<Shared<Gathered>>>,
    /// The index of the topic that the parts about one topic show.
    topic: Memo<Option<usize>>,
    /// A column of the documents.
    rows_by: Memo<Option<String>>,
}

impl Shown {
    fn with_results<T>(self, read: impl FnOnce(&Results) -> T) -> Option<T> {
        Some(read(&self.gathered.get()?.results()))
    }

    fn table(self, make: impl Fn(&Results) -> Table + Send + Sync + 'static) -> Signal<Table> {
        Memo::new(move |_| self.with_results(&make).unwrap_or_default()).into()
    }

    fn topic_names(self) -> Vec<String> {
        self.gathered.get().iter().flat_map(|own| &own.topics).map(|(tally, _)| tally.topic.name.clone()).collect()
    }

    /// Nothing, where there is one topic.
    fn topic_choice(self) -> AnyView {
        let names = Memo::new(move |_| self.topic_names());
        let chosen =
            Signal::derive(move || names.get().get(self.topic.get().unwrap_or(0)).cloned().unwrap_or_default());
        let choose = Callback::new(move |name: String| {
            let Some(gathered) = self.gathered.get_untracked() else { return };
            if let Some((tally, _)) = gathered.topics.iter().find(|(tally, _)| tally.topic.name == name) {
                self.review.app.go(|link| link.topic = Some(tally.topic.id));
            }
        });
        (move || (names.read().len() > 1).then(|| select("Topic", names.into(), chosen, choose))).into_any()
    }

    fn download(self, name: &'static str, write: impl FnOnce(&Results, &Notices) -> Vec<u8>) {
        let notices = Notices::default();
        if let Some(bytes) = self.with_results(|results| write(results, &notices)) {
            save(name, &bytes);
            self.review.app.notices.set(notices.take());
        }
    }
}

fn downloads(shown: Shown) -> AnyView {
    let loader = loader();
    let workbook = move || {
        shown.download("results.xlsx", |results, notices| {
            excel::workbook(&results.workbook(shown.rows_by.get_untracked().as_deref()), notices)
        });
    };
    let is_screening = Memo::new(move |_| shown.with_results(|results| results.is_screening()) == Some(true));
    let records = move || {
        let csv = move || shown.download("records.csv", |results, _| delimited(&results.records_table(), b','));
        let ris = move || {
            shown.download("records.ris", |results, _| {
                results.records().iter().map(to_ris).collect::<String>().into_bytes()
            });
        };
        view! { {button("Records as CSV", "", csv)}{button("Records as RIS", "", ris)} }
    };
    view! {
        <button class="primary" on:click=move |_| workbook()>"Download for Excel"</button>
        {move || is_screening.get().then(records)}
        {button("Save project", "", move || shown.review.save_project(loader.opened_files()))}
    }
    .into_any()
}

fn documents(shown: Shown) -> AnyView {
    let table = shown.table(move |results| results.documents_table(shown.rows_by.get().as_deref()));
    let columns = shown.review.app.columns();
    let grouping =
        move || optional("A row for each", "document", columns, shown.rows_by, |link, own| link.rows_by = own);
    let body = view! {
        <div class="row">
            {move || (!columns.read().is_empty()).then(grouping)}
            <p class="hint grow">"“None found” is said only of what was read to the end."</p>
        </div>
        {grid("Documents", table)}
    };
    card("Documents", "documents", table, body.into_any())
}

fn parts(shown: Shown) -> AnyView {
    let part = shown.review.app.linked(|link| link.results);
    let body = move || match part.get() {
        ResultsPart::Passages => passages::show(shown),
        ResultsPart::Documents => documents(shown),
        ResultsPart::Reviewers => reviewers::show(shown),
        ResultsPart::Duplicates => duplicates::show(shown),
        ResultsPart::Report => report::show(shown),
    };
    view! {
        <div class="row results-bar">
            {tabs("Results", ResultsPart::VARIANTS, part, |link, part| link.results = part)}
            {downloads(shown)}
        </div>
        {body}
    }
    .into_any()
}

#[component]
pub fn ResultsView() -> impl IntoView {
    let review = review();
    let gathered = review.gathered();
    let topic = Memo::new(move |_| gathered.get()?.topic_index(review.subject.topic.read().as_ref().map(|own| own.id)));
    let columns = review.app.columns();
    let rows_by = Memo::new(move |_| review.app.link.read().rows_by.clone().filter(|own| columns.read().contains(own)));
    let shown = Shown { review, gathered, topic, rows_by };
    let has_marks = Memo::new(move |_| Some(!gathered.get()?.topics.is_empty()));
    let body = move || match has_marks.get() {
        None => hint("Gathering the results…"),
        Some(false) => hint("Nothing is marked in these documents yet. What you find under Review is listed here."),
        Some(true) => parts(shown),
    };
    view! {
        <h1 class="unseen">"Results"</h1>
        {marked_elsewhere(review)}
        {body}
    }
}
