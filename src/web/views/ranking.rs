//! The documents in order, with the corpus's metrics.

use leptos::prelude::*;

use super::{ranking_row, row_classes};
use crate::web::browser::grouped;
use crate::web::job::{Shared, job};
use crate::web::parts::fields::{download, keyword};
use crate::web::parts::figures::{Named, figures, token_figures};
use crate::web::parts::messages::no_gold;
use crate::web::parts::rows::rows;
use crate::web::state::{App, Current, app};
use hare_core::analysis::evaluation::Ranked;
use hare_core::analysis::metrics::printed;
use hare_core::corpus::Document;
use hare_core::report::listings;

const ROW_HEIGHT: f64 = 58.0;

fn matches(document: &Document, text: &str, lowered: &str) -> bool {
    let values = document.meta.keys().filter_map(|name| document.column(name));
    [document.id.as_str().into(), text.into()]
        .into_iter()
        .chain(values)
        .any(|text| text.to_lowercase().contains(lowered))
}

/// The ranking, less the documents that the search leaves out.
fn searched(app: App) -> Memo<Shared<Vec<Ranked>>> {
    let wanted = move || {
        Some((app.scores.get()?, app.search.read().trim().to_lowercase())).filter(|(_, words)| !words.is_empty())
    };
    let found = job(wanted, |(scores, words), mut pace| async move {
        scores.fetch_text().await?;
        pace.collect(
            scores
                .documents
                .iter()
                .enumerate()
                .map(|(index, scored)| matches(&scored.document, scores.text(index), &words)),
        )
        .await
    });
    Memo::new(move |_| {
        let found = found.get();
        Shared::new(app.with_current(|current| {
            let is_found = |ranked: &&Ranked| {
                found.as_ref().is_none_or(|found| found.get(current.prepared.documents[ranked.row]) == Some(&true))
            };
            current.ranking.iter().filter(is_found).copied().collect()
        }))
    })
}

fn summary(current: &Current) -> Named {
    let evaluation = &current.evaluation;
    let mut named =
        vec![("Documents", grouped(evaluation.outcomes.len())), ("Segments", grouped(evaluation.segments()))];
    if current.has_gold {
        named.extend([
            ("Gold segments", grouped(evaluation.gold_segments())),
            ("Spearman's ρ", printed(current.spearman)),
        ]);
        named.extend(token_figures(evaluation.confusion().figures()));
        named.extend((evaluation.labels.len() > 1).then(|| ("Macro F2", printed(evaluation.macro_figures().f2))));
    }
    named
}

#[component]
pub fn Ranking() -> impl IntoView {
    let app = app();
    let (listed, has_gold) = (searched(app), app.has_gold());
    let count = Memo::new(move |_| listed.read().len());
    let row = move |index: usize| ranking_row::cells(move || listed.read().get(index).copied(), has_gold);
    let header = view! {
        <th scope="col" class="number rank">
            "Rank"
        </th>
        <th scope="col" class="text">
            "Document"
        </th>
        <th scope="col" class="where wide">
            "Where"
        </th>
        <th scope="col" class="class">
            "Class"
        </th>
        <th scope="col" class="number score" title="With the segments scorer: segments (relevant tokens)">
            "Score"
        </th>
        {move || {
            has_gold
                .get()
                .then(|| {
                    view! {
                        <th scope="col" class="number rank">
                            "Gold rank"
                        </th>
                        <th scope="col" class="number score wide">
                            "Gold score"
                        </th>
                    }
                })
        }}
    };
    let table = move || {
        let current = app.current.get_untracked()?;
        Some(listings::ranking(&current.evaluation, &listed.get_untracked(), &current.prepared.all_documents()))
    };
    let with_gold = move || {
        view! {
            {keyword(
                "Gold scorer",
                move || Some(app.current.get()?.settings().gold_scorer),
                |link, scorer| link.choices.gold_scorer = Some(scorer),
            )}
            {keyword("Order by", move || Some(app.link.read().order), |link, side| link.order = side)}
        }
    };
    view! {
        <h1 class="unseen">"Ranking"</h1>
        {figures("Corpus metrics", move || app.with_current(summary))}
        {move || (!has_gold.get()).then(|| no_gold("Metrics and the gold ranking"))}
        <div class="row toolbar">
            <label class="field grow">
                <span>"Search"</span>
                <input
                    type="search"
                    placeholder="Id, metadata or text"
                    prop:value=app.search
                    on:input=move |event| app.search.set(event_target_value(&event))
                />
            </label>
            {keyword(
                "Model scorer",
                move || Some(app.current.get()?.settings().model_scorer),
                |link, scorer| link.choices.model_scorer = Some(scorer),
            )}
            {move || has_gold.get().then(with_gold)}
            {download("ranking", table)}
            <row_classes::Editor />
        </div>
        {move || {
            (count.get() == 0)
                .then(|| view! { <p class="hint">"No document matches. Clear the search, or choose another set."</p> })
        }}
        {rows("Ranking", "ranking fill", ROW_HEIGHT, count.into(), header.into_any(), row)}
    }
}
