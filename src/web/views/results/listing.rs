//! The part of the results that is on screen, as the workspace last gave it.

use leptos::prelude::*;

use crate::web::job::{Shared, job};
use crate::web::link::{Link, ResultsPart, ReviewOrder, View};
use crate::web::parts::fields::{button, csv_button, optional, select};
use crate::web::parts::figures::MOST_ROWS;
use crate::web::review::{Review, to_spot};
use hare_core::corpus::offsets::{CharRange, TextIndex};
use hare_core::ids::Id;
use hare_core::report::wording::grouped;
use hare_review::report::results::sieve::Sieve;
use hare_review::workspace::{GridQuery, ResultsBody, ResultsQuery, ResultsSnapshot, Spot};
use hare_worker::{Export, ReviewRequest};

const ANY: &str = "(any)";
const AT_A_TIME: usize = 50;
/// In characters. The downloads have it all.
const LONGEST_QUOTED: u32 = 600;

#[derive(Clone, Copy)]
pub struct Listing {
    pub review: Review,
    pub results: ReadSignal<Option<Shared<ResultsSnapshot>>>,
    pub part: Memo<ResultsPart>,
    /// A column of the documents.
    pub rows_by: Memo<Option<String>>,
    pub sieve: RwSignal<Sieve>,
    pub grid: RwSignal<GridQuery>,
    pub without_text: RwSignal<bool>,
    most: RwSignal<usize>,
}

impl Listing {
    pub fn start(review: Review) -> Self {
        let app = review.app;
        let part = app.linked(|link| link.results);
        let columns = app.columns();
        let rows_by = Memo::new(move |_| app.untuned.read().rows_by.clone().filter(|own| columns.read().contains(own)));
        // The words may be the documents' own, so the filter belongs to the entry in history and not to the link.
        let remembered = app.remembered("results-filter");
        let kept = remembered.get_untracked().and_then(|json| serde_json::from_str(&json).ok());
        let (sieve, grid, most) = kept.unwrap_or((Sieve::default(), GridQuery::default(), AT_A_TIME));
        let (sieve, grid, most) = (RwSignal::new(sieve), RwSignal::new(grid), RwSignal::new(most));
        Effect::new(move || remembered.set(serde_json::to_string(&(sieve.get(), grid.get(), most.get())).ok()));
        let without_text = RwSignal::new(false);
        let wanted = move || {
            let most = if part.get() == ResultsPart::Documents { MOST_ROWS + 1 } else { most.get() };
            let (part, sieve, rows_by, without_text) = (part.get(), sieve.get(), rows_by.get(), without_text.get());
            Some((
                review.seat.get()?,
                ResultsQuery { part, sieve, rows_by, without_text, most },
                review.overview.get()?,
            ))
        };
        let results = job(wanted, move |(seat, query, _), mut pace| async move {
            let results = review.ask(ReviewRequest::Results(seat, query)).await;
            pace.yield_if_due().await.and(results)
        });
        Self { review, results, part, rows_by, sieve, grid, without_text, most }
    }

    pub fn with<T: Default>(self, read: impl FnOnce(&ResultsSnapshot) -> T) -> T {
        self.results.get().map(|results| read(&results)).unwrap_or_default()
    }

    /// What one part draws. It is empty until the workspace has answered for that part.
    pub fn body<T: Default + PartialEq + Send + Sync + 'static>(self, read: fn(&ResultsBody) -> Option<T>) -> Memo<T> {
        Memo::new(move |_| self.with(|results| read(&results.body).unwrap_or_default()))
    }

    pub fn id_of(self, document: usize) -> String {
        let id = || Some(self.review.app.opened.get()?.documents.get(document)?.document.id.clone());
        id().unwrap_or_default()
    }

    pub fn quoted(self, document: usize, range: CharRange) -> String {
        let Some(opened) = self.review.app.opened.get().filter(|own| document < own.documents.len()) else {
            return String::new();
        };
        let shown = CharRange::new(range.start, range.end.min(range.start + LONGEST_QUOTED));
        format!(
            "{}{}",
            TextIndex::new(opened.text(document)).slice(shown).trim(),
            if shown == range { "" } else { "…" }
        )
    }

    /// The change that opens a passage in Review.
    pub fn to_passage(self, topic: Id, spot: Spot) -> impl Fn(&mut Link) + Clone + Send + Sync + use<> {
        let show = self.review.app.opened.get_untracked().map(|opened| to_spot(&opened, spot));
        move |link| {
            link.view = Some(View::Review);
            link.topic = Some(topic);
            link.value = None;
            link.queue = ReviewOrder::default();
            show.iter().for_each(|show| show(link));
        }
    }

    /// Nothing, where the documents have no metadata.
    pub fn row_choice(self) -> AnyView {
        let columns = self.review.app.row_columns();
        let choice =
            move || optional("A row for each", "as read", columns, self.rows_by, |link, own| link.rows_by = own);
        (move || (!columns.read().is_empty()).then(choice)).into_any()
    }

    pub fn topic_names(self) -> Memo<Vec<String>> {
        Memo::new(move |_| self.with(|results| results.topics.iter().map(|(_, name)| name.clone()).collect()))
    }

    /// Nothing, where there is one topic.
    pub fn topic_choice(self) -> AnyView {
        let names = self.topic_names();
        let chosen = Signal::derive(move || {
            self.with(|own| own.topics.iter().find(|(id, _)| Some(*id) == own.topic).cloned())
                .map(|own| own.1)
                .unwrap_or_default()
        });
        let choose = Callback::new(move |name: String| {
            let topic = self.with(|results| results.topics.iter().find(|own| own.1 == name).map(|own| own.0));
            self.review.app.go(|link| link.topic = topic);
        });
        (move || (names.read().len() > 1).then(|| select("Topic", names.into(), chosen, choose))).into_any()
    }

    /// A section that offers a table as the download `name`.
    pub fn card(
        self,
        title: Signal<String>,
        name: &'static str,
        wanted: impl Fn() -> Export + 'static,
        body: AnyView,
    ) -> AnyView {
        view! {
            <section class="card">
                <div class="row heading">
                    <h2 aria-live="polite">{title}</h2>
                    {csv_button(name, move || self.review.download(wanted()))}
                </div>
                {body}
            </section>
        }
        .into_any()
    }

    /// Shows more of a list of `count` items, if there is more.
    pub fn more(self, count: Signal<usize>) -> AnyView {
        let has_more = Memo::new(move |_| count.get() > self.most.get());
        let row = move || {
            view! {
                <div class="row">
                    {button("Show more", "", move || *self.most.write() += AT_A_TIME)}
                    <span class="hint">{move || format!("{} of {} are shown.", grouped(self.most.get()), grouped(count.get()))}</span>
                </div>
            }
        };
        (move || has_more.get().then(row)).into_any()
    }
}

/// For a list whose rows move up as each is dealt with, where the second click of a double click would land on the next.
pub fn single_click(label: String, press: impl Fn() + 'static) -> AnyView {
    let click = move |click: web_sys::MouseEvent| {
        if click.detail() <= 1 {
            press();
        }
    };
    view! { <button on:click=click><bdi>{label}</bdi></button> }.into_any()
}

/// A choice among names, or any of them.
pub fn any_of(
    label: &'static str,
    names: Memo<Vec<String>>,
    chosen: Signal<Option<String>>,
    choose: Callback<Option<String>>,
) -> AnyView {
    let options = Signal::derive(move || [vec![ANY.to_owned()], names.get()].concat());
    let chosen = Signal::derive(move || chosen.get().unwrap_or_else(|| ANY.to_owned()));
    select(label, options, chosen, Callback::new(move |name: String| choose.run((name != ANY).then_some(name))))
}

pub fn words_field(words: Signal<String>, set: impl Fn(String) + 'static) -> AnyView {
    view! {
        <input
            type="search"
            aria-label="Filter"
            placeholder="Filter"
            spellcheck="false"
            autocomplete="off"
            prop:value=words
            on:input=move |event| set(event_target_value(&event))
        />
    }
    .into_any()
}
