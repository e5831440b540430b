//! Lexicalization: the words by their mean score, each leading to its occurrences.

use leptos::prelude::*;

use super::analysis::Subject;
use crate::web::browser::grouped;
use crate::web::job::{Pace, Shared, job};
use crate::web::link::WordOrder;
use crate::web::parts::fields::{Limits, anchor, download, labelled, number};
use crate::web::parts::figures::{cell, excerpt, figures};
use crate::web::parts::rows::rows;
use crate::web::state::{Prepared, app, to_document};
use hare_core::analysis::lexicon::{DEFAULT_MIN_FREQUENCY, Lexicon, Word};
use hare_core::analysis::metrics::printed;
use hare_core::analysis::snippet::Excerpt;
use hare_core::corpus::offsets::{CharRange, TextIndex};
use hare_core::corpus::sorting::{sort_by, sort_by_key};
use hare_core::report::listings;

async fn count_words((prepared, rows, settings): Subject, mut pace: Pace) -> Option<Lexicon> {
    prepared.scores.fetch_text_of(rows.clone().map(|row| prepared.documents[row])).await?;
    let mut lexicon = Lexicon::default();
    let add = |row| {
        lexicon.add(
            prepared.text(row),
            &prepared.annotation(row).tokens.ranges(),
            &prepared.tracks[row],
            settings.blanks,
        )
    };
    pace.each(rows, add).await.map(|()| lexicon)
}

/// Each occurrence's row, token and place.
async fn find(
    ((prepared, rows, _), word): (Subject, String),
    mut pace: Pace,
) -> Option<(Shared<Prepared>, Vec<(usize, usize, CharRange)>)> {
    let mut found = Vec::new();
    let search = |row| {
        let (text, tokens) = (TextIndex::new(prepared.text(row)), prepared.annotation(row).tokens.ranges());
        found.extend(
            tokens
                .into_iter()
                .enumerate()
                .filter(|&(_, range)| text.slice(range) == word)
                .map(|(token, range)| (row, token, range)),
        );
    };
    pace.each(rows, search).await.map(|()| (prepared, found))
}

fn sorted(mut words: Vec<Word>, (order, reversed): (WordOrder, bool)) -> Vec<Word> {
    match order {
        WordOrder::Score => {}
        WordOrder::Word => sort_by(&mut words, |a, b| a.word.cmp(&b.word)),
        WordOrder::Frequency => sort_by_key(&mut words, |word| std::cmp::Reverse(word.frequency)),
        WordOrder::Gold => {
            sort_by(&mut words, |a, b| b.gold_share.unwrap_or(-1.0).total_cmp(&a.gold_share.unwrap_or(-1.0)))
        }
    }
    if reversed {
        words.reverse();
    }
    words
}

#[component]
pub fn Words(subject: Memo<Option<Subject>>, has_gold: Memo<bool>) -> impl IntoView {
    let app = app();
    let (least, order) = (
        app.linked(|link| link.min_frequency.unwrap_or(DEFAULT_MIN_FREQUENCY)),
        app.linked(|link| (link.words_by, link.words_reversed)),
    );
    let lexicon = job(move || subject.get(), count_words);
    let words = Memo::new(move |_| {
        Shared::new(lexicon.get().map(|lexicon| sorted(lexicon.words(least.get()), order.get())).unwrap_or_default())
    });
    // A word of the text, so it stays out of the link.
    let chosen = RwSignal::new(None::<String>);
    let heading = move |name: &'static str, own: WordOrder| {
        let direction = move || {
            (order.get().0 == own)
                .then(|| if order.get().1 == (own == WordOrder::Word) { "descending" } else { "ascending" })
        };
        let sort = move |_| {
            app.go(|link| (link.words_reversed, link.words_by) = (link.words_by == own && !link.words_reversed, own))
        };
        view! {
            <th scope="col" class=if own == WordOrder::Word { "text" } else { "number" } aria-sort=direction>
                <button on:click=sort>{name}</button>
            </th>
        }
    };
    let header = view! {
        {heading("Word", WordOrder::Word)}
        {heading("Mean score", WordOrder::Score)}
        {heading("Count", WordOrder::Frequency)}
        {move || has_gold.get().then(|| heading("Gold share", WordOrder::Gold))}
    };
    let row = move |index: usize| {
        let cells = words.read().get(index).cloned().map(|Word { word, mean_score, frequency, gold_share }| {
            let (own, pressed) = (word.clone(), word.clone());
            view! {
                <td class="text">
                    <button
                        class="word"
                        aria-pressed=move || (chosen.read().as_ref() == Some(&pressed)).to_string()
                        on:click=move |_| chosen.set(Some(own.clone()))
                    >
                        <bdi>{word}</bdi>
                    </button>
                </td>
                {cell(mean_score.into())}
                {cell(frequency.into())}
                {has_gold.get().then(|| cell(gold_share.into()))}
            }
        });
        cells.into_any()
    };
    let summary = move || {
        let rho = has_gold
            .get()
            .then(|| ("Lexicalization ρ", printed(lexicon.get().and_then(|lexicon| lexicon.spearman(least.get())))));
        [("Words", grouped(words.read().len()))].into_iter().chain(rho).collect()
    };
    let set_least = Callback::new(move |least| app.go(|link| link.min_frequency = Some(least as usize)));
    view! {
        <div class="cards">
            <section class="card">
                <div class="row heading">
                    <h2>"Lexicalization"</h2>
                    {download("words", move || Some(listings::words(&words.get_untracked())))}
                </div>
                <div class="row spread">
                    {figures("Lexicalization", summary)}
                    {labelled(
                        "Minimum frequency",
                        number(
                            "Minimum frequency".into(),
                            Limits::whole(1.0, 1e9),
                            Signal::derive(move || Some(least.get() as f64)),
                            set_least,
                        ),
                    )}
                </div>
                {rows("Words", "short", 34.0, Signal::derive(move || words.read().len()), header.into_any(), row)}
            </section>
            <Occurrences subject chosen />
        </div>
    }
    .into_any()
}

#[component]
fn Occurrences(subject: Memo<Option<Subject>>, chosen: RwSignal<Option<String>>) -> impl IntoView {
    let found = job(move || subject.get().zip(chosen.get()), find);
    let row = move |index: usize| {
        let cells = found.get().and_then(|found| {
            let (prepared, &(row, token, range)) = (&found.0, found.1.get(index)?);
            let (document, tracks) = (prepared.document(row), &prepared.tracks[row]);
            let gold = tracks
                .iter()
                .filter_map(|track| track.gold.as_ref()?.get(token))
                .max()
                .map_or("–", |gold| if gold { "yes" } else { "no" });
            Some(view! {
                <td class="document">
                    {anchor(document.id.clone(), to_document(document.id.clone(), Some(range.start)))}
                    {excerpt(Excerpt::new(&TextIndex::new(prepared.text(row)), range, 22))}
                </td>
                {cell(tracks.iter().map(|track| track.score(token).value()).fold(0.0, f64::max).into())}
                <td class="number">{gold}</td>
            })
        });
        cells.into_any()
    };
    let list = move |word: String| {
        let header = view! {
            <th scope="col" class="text">
                "“"
                <bdi>{word}</bdi>
                "” in context"
            </th>
            <th scope="col" class="number score">
                "Score"
            </th>
            <th scope="col" class="number rank">
                "Gold"
            </th>
        };
        rows(
            "Occurrences",
            "short",
            54.0,
            Signal::derive(move || found.get().map_or(0, |found| found.1.len())),
            header.into_any(),
            row,
        )
    };
    view! {
        <section class="card">
            <div class="row heading">
                <h2>"Occurrences"</h2>
            </div>
            {move || {
                chosen
                    .get()
                    .map_or_else(
                        || view! { <p class="hint">"Choose a word to see it in context."</p> }.into_any(),
                        list,
                    )
            }}
        </section>
    }
    .into_any()
}
