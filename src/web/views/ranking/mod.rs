//! The documents in order, with the corpus's metrics.

mod classes;
mod row;

use leptos::prelude::*;

use crate::web::job::Shared;
use crate::web::parts::fields::{download, keyword};
use crate::web::parts::figures::{Named, figures, token_figures};
use crate::web::parts::messages::{hint, no_gold};
use crate::web::parts::query_note::query_note;
use crate::web::parts::rows::{headings, rows};
use crate::web::state::{App, EvaluatedSet, SearchState, app};
use classes::Classing;
use hare_core::analysis::evaluation::Ranked;
use hare_core::analysis::metrics::printed;
use hare_core::report::listings;
use hare_core::report::wording::grouped;

const ROW_HEIGHT: f64 = 58.0;

/// All that the rows are drawn from.
pub struct Listing {
    current: Shared<EvaluatedSet>,
    /// Those that the search leaves.
    rows: Vec<Ranked>,
    classing: Classing,
}

impl Listing {
    fn new(app: App) -> Option<Self> {
        let current = app.current.get()?;
        Some(Self { rows: app.search.narrow(&current), classing: Classing::new(&current, &app.link.read()), current })
    }
}

fn summary(current: &EvaluatedSet) -> Named {
    let evaluation = &current.evaluation;
    let segments = if current.prepared.scores.shows_gold() { "Gold segments" } else { "Segments" };
    let mut named = vec![("Documents", grouped(evaluation.outcomes.len())), (segments, grouped(evaluation.segments()))];
    if current.has_gold {
        named.push(("Gold segments", grouped(evaluation.gold_segments())));
        named.push(("Spearman's ρ", printed(evaluation.spearman())));
        named.extend(token_figures(evaluation.confusion().figures()));
        if evaluation.labels.len() > 1 {
            named.push(("Macro F2", printed(evaluation.macro_figures().f2)));
        }
    }
    named
}

fn header(has_gold: Memo<bool>) -> AnyView {
    let model = [("Rank", "number rank"), ("Document", "text"), ("Where", "where wide"), ("Class", "class")];
    let gold = [("Gold rank", "number rank"), ("Gold score", "number score wide")];
    view! {
        {headings(&model)}
        <th scope="col" class="number score" title="With the segments scorer: segments (relevant tokens)">
            "Score"
        </th>
        {move || has_gold.get().then(|| headings(&gold))}
    }
    .into_any()
}

fn toolbar(app: App, listing: Memo<Option<Shared<Listing>>>, has_gold: Memo<bool>) -> AnyView {
    let words = app.search.words;
    let model_scorer = move || Some(app.current.get()?.settings().model_scorer);
    let gold_scorer = move || Some(app.current.get()?.settings().gold_scorer);
    let gold_menus = move || {
        view! {
            {keyword("Gold scorer", gold_scorer, |link, scorer| link.choices.gold_scorer = Some(scorer))}
            {keyword("Order by", move || Some(app.untuned.read().order), |link, side| link.order = side)}
        }
    };
    let table = move || {
        let Listing { current, rows, .. } = &*listing.get_untracked()?;
        Some(listings::ranking(&current.evaluation, rows, &current.prepared.all_documents()))
    };
    view! {
        <div class="row toolbar">
            <label class="field grow">
                <span>"Search"</span>
                <input
                    type="search"
                    autocomplete="off"
                    placeholder="Id, metadata or text"
                    prop:value=words
                    on:input=move |event| words.set(event_target_value(&event))
                />
            </label>
            {keyword("Model scorer", model_scorer, |link, scorer| link.choices.model_scorer = Some(scorer))}
            {move || has_gold.get().then(gold_menus)}
            {download("ranking", table)}
            <classes::Editor />
        </div>
        {query_note(move || words.get())}
    }
    .into_any()
}

/// Why the list is empty, or why its rows show no text.
fn explanation(app: App, count: usize) -> Option<&'static str> {
    match app.search.state.get() {
        SearchState::Searching => Some("Searching…"),
        SearchState::Failed => Some("The text could not be loaded, so it cannot be searched."),
        _ if app.opened.get()?.lacks_text() => {
            Some("This file was exported without its text, so there are no excerpts, and search covers only ids.")
        }
        SearchState::Done if count == 0 => Some("No document matches. Clear the search, or choose another set."),
        SearchState::Off if count == 0 => Some("This set scores no document."),
        _ => None,
    }
}

#[component]
pub fn Ranking() -> impl IntoView {
    let app = app();
    let has_gold = app.has_gold();
    let listing = Memo::new(move |_| Listing::new(app).map(Shared::new));
    app.renew_addresses_after(listing);
    let count = Memo::new(move |_| listing.get().map_or(0, |listing| listing.rows.len()));
    let explanation = Memo::new(move |_| explanation(app, count.get()));
    let row = move |index: usize| row::cells(listing, index, has_gold.get());
    view! {
        <h1 class="unseen">"Ranking"</h1>
        {figures("Corpus metrics", move || app.with_current(summary))}
        {move || (!has_gold.get()).then(|| no_gold("Metrics and the gold ranking"))}
        {toolbar(app, listing, has_gold)}
        {move || explanation.get().map(hint)}
        {rows("Ranking", "ranking fill", ROW_HEIGHT, count.into(), header(has_gold), row)}
    }
}
