//! One word's occurrences in context, with the scores that its mean is made of.

use std::sync::Arc;

use hare_core::analysis::lexicon::{Occurrence, occurrences};
use hare_core::analysis::snippet::Excerpt;
use hare_core::corpus::offsets::TextIndex;
use leptos::prelude::*;

use super::subject::Subject;
use crate::web::job::{Pace, job};
use crate::web::parts::fields::anchor;
use crate::web::parts::figures::{cell, excerpt};
use crate::web::parts::messages::hint;
use crate::web::parts::rows::rows;
use crate::web::state::{PreparedSet, to_document};

const ROW_HEIGHT: f64 = 54.0;
/// Characters on each side of the word.
const CONTEXT: u32 = 22;

struct InDocument {
    row: usize,
    occurrence: Occurrence,
}

struct Found {
    prepared: Arc<PreparedSet>,
    all: Vec<InDocument>,
}

async fn find((subject, word): (Subject, String), mut pace: Pace) -> Option<Found> {
    let Subject { prepared, rows, blanks, .. } = subject;
    let mut all = Vec::new();
    for row in rows {
        let text = prepared.text(row);
        if text.contains(&word) {
            let text = TextIndex::new(text);
            let tokens = prepared.annotation(row).tokens.ranges();
            let own = occurrences(&tokens, &prepared.tracks[row], blanks).filter(|one| text.slice(one.range) == word);
            all.extend(own.map(|occurrence| InDocument { row, occurrence }));
        }
        pace.yield_if_due().await?;
    }
    Some(Found { prepared, all })
}

fn cells(found: &Found, index: usize) -> Option<AnyView> {
    let InDocument { row, occurrence } = *found.all.get(index)?;
    let id = &found.prepared.document(row).id;
    let text = TextIndex::new(found.prepared.text(row));
    let gold = match occurrence.is_gold {
        Some(true) => "yes",
        Some(false) => "no",
        None => "–",
    };
    let cells = view! {
        <td class="document">
            {anchor(id.clone(), to_document(id.clone(), Some(occurrence.range.start)))}
            {excerpt(Excerpt::new(&text, occurrence.range, CONTEXT))}
        </td>
        {cell(occurrence.score.value().into())}
        <td class="number">{gold}</td>
    };
    Some(cells.into_any())
}

pub fn show(subject: Memo<Option<Subject>>, chosen: RwSignal<Option<String>>) -> AnyView {
    let found = job(move || subject.get().zip(chosen.get()), find);
    let count = Signal::derive(move || found.get().map_or(0, |found| found.all.len()));
    let row = move |index: usize| found.get().and_then(|found| cells(&found, index)).into_any();
    let list = move || {
        let Some(word) = chosen.get() else {
            return hint("Choose a word to see it in context.");
        };
        let header = view! {
            <th scope="col" class="text">"“"<bdi>{word}</bdi>"” in context"</th>
            <th scope="col" class="number score">"Score"</th>
            <th scope="col" class="number rank">"Gold"</th>
        };
        rows("Occurrences", "short", ROW_HEIGHT, count, header.into_any(), row)
    };
    let has_blanks = move || subject.read().as_ref().is_some_and(|subject| subject.blanks > 0);
    let about_blanks =
        "A word in a gap that blanks close takes the lower score of the gap's two sides, here and in its mean.";
    view! {
        <section class="card">
            <div class="row heading">
                <h2>"Occurrences"</h2>
            </div>
            {list}
            {move || has_blanks().then(|| hint(about_blanks))}
        </section>
    }
    .into_any()
}
