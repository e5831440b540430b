//! The documents in order, with the corpus's metrics.

use leptos::prelude::*;

use super::row_classes;
use crate::analysis::evaluation::Ranked;
use crate::analysis::metrics::printed;
use crate::analysis::snippet::{Excerpt, best_segment, occupied_cells};
use crate::corpus::Document;
use crate::corpus::offsets::TextIndex;
use crate::corpus::tokens::extent;
use crate::formats::reports;
use crate::web::browser::grouped;
use crate::web::job::{Shared, job};
use crate::web::link::Link;
use crate::web::parts::fields::{anchor, download, keyword};
use crate::web::parts::figures::{Named, cells_path, excerpt, figures, token_figures};
use crate::web::parts::messages::no_gold;
use crate::web::parts::rows::rows;
use crate::web::state::{App, Current, app, to_document};

const ROW_HEIGHT: f64 = 58.0;
const STRIP_CELLS: usize = 80;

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

/// Where in the document the model's segments lie, and under them gold's.
fn strip(current: &Current, row: usize) -> AnyView {
    let (tracks, settings) = (&current.prepared.tracks[row], current.settings());
    let model: Vec<_> = tracks
        .iter()
        .zip(&settings.thresholds)
        .map(|(track, &threshold)| track.relevant(threshold, settings.blanks))
        .collect();
    let gold: Vec<_> = tracks.iter().filter_map(|track| Some(track.gold.as_ref()?.relevant.clone())).collect();
    let [model, gold] =
        [(model, 0), (gold, 1)].map(|(flags, line)| cells_path(&occupied_cells(&flags, STRIP_CELLS), line, false));
    view! {
        <svg class="strip" aria-hidden="true" viewBox=format!("0 0 {STRIP_CELLS} 1.3") preserveAspectRatio="none">
            <path class="model" d=model /><path class="gold" d=gold />
        </svg>
    }
    .into_any()
}

/// A document's id as a link, over its best segment.
pub fn document_cell(
    current: &Current,
    row: usize,
    context: u32,
    open: impl Fn(&mut Link) + Clone + Send + Sync + 'static,
) -> AnyView {
    let (prepared, document) = (&current.prepared, current.prepared.document(row));
    let best = best_segment(&prepared.tracks[row], current.settings()).filter(|_| !prepared.text(row).is_empty());
    let best = best.map(|run| {
        excerpt(Excerpt::new(
            &TextIndex::new(prepared.text(row)),
            extent(&prepared.annotation(row).tokens.ranges(), &run),
            context,
        ))
    });
    view! { <td class="document">{anchor(document.id.clone(), open)}{best}</td> }.into_any()
}

fn cells(app: App, current: &Current, ranked: Ranked) -> AnyView {
    let (outcome, settings) = (current.evaluation.outcomes[ranked.row], current.settings());
    let gold = current.has_gold.then(|| {
        let (rank, score) = (ranked.gold_rank.map(grouped), outcome.judged.map(|judged| judged.gold.printed(settings.gold_scorer)));
        view! { <td class="number rank">{rank.unwrap_or("–".into())}</td><td class="number score wide">{score.unwrap_or("–".into())}</td> }
    });
    view! {
        <td class="number rank">{grouped(ranked.model_rank)}</td>
        {document_cell(current, ranked.row, 24, to_document(current.prepared.document(ranked.row).id.clone(), None))}
        <td class="where wide">{strip(current, ranked.row)}</td>
        {row_classes::badge(current, ranked.row, &row_classes::in_use(current, &app.link.read()))}
        <td class="number score">{outcome.model.printed(settings.model_scorer)}</td>
        {gold}
    }
    .into_any()
}

#[component]
pub fn Ranking() -> impl IntoView {
    let app = app();
    let (listed, has_gold) = (searched(app), app.has_gold());
    let count = Memo::new(move |_| listed.read().len());
    let row = move |index: usize| {
        let (current, ranked) = (app.current.get(), listed.read().get(index).copied());
        current.zip(ranked).map(|(current, ranked)| cells(app, &current, ranked)).into_any()
    };
    let header = view! {
        <th scope="col" class="number rank">"Rank"</th>
        <th scope="col" class="text">"Document"</th>
        <th scope="col" class="where wide">"Where"</th>
        <th scope="col" class="class">"Class"</th>
        <th scope="col" class="number score" title="With the segments scorer: segments (relevant tokens)">"Score"</th>
        {move || has_gold.get().then(|| view! { <th scope="col" class="number rank">"Gold rank"</th><th scope="col" class="number score wide">"Gold score"</th> })}
    };
    let table = move || {
        let current = app.current.get_untracked()?;
        Some(reports::ranking(&current.evaluation, &listed.get_untracked(), &current.prepared.all_documents()))
    };
    let with_gold = move || {
        view! {
            {keyword("Gold scorer", move || Some(app.current.get()?.settings().gold_scorer), |link, scorer| link.choices.gold_scorer = Some(scorer))}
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
                <input type="search" placeholder="Id, metadata or text" prop:value=app.search on:input=move |event| app.search.set(event_target_value(&event)) />
            </label>
            {keyword("Model scorer", move || Some(app.current.get()?.settings().model_scorer), |link, scorer| link.choices.model_scorer = Some(scorer))}
            {move || has_gold.get().then(with_gold)}
            {download("ranking", table)}
            <row_classes::Editor />
        </div>
        {move || (count.get() == 0).then(|| view! { <p class="hint">"No document matches. Clear the search, or choose another set."</p> })}
        {rows("Ranking", "ranking fill", ROW_HEIGHT, count.into(), header.into_any(), row)}
    }
}
