//! The chosen set's errors in context, the most confident first.

use leptos::prelude::*;
use strum::VariantArray;

use crate::web::browser::grouped;
use crate::web::job::{Pace, Shared, job};
use crate::web::parts::fields::{anchor, check, download, optional};
use crate::web::parts::figures::{cell, excerpt, figures};
use crate::web::parts::rows::{headings, rows};
use crate::web::state::{Current, app, to_document};
use hare_core::analysis::snippet::Excerpt;
use hare_core::analysis::spans::{Fault, Mistake, mistakes, order};
use hare_core::corpus::offsets::TextIndex;
use hare_core::report::comparisons::{MISTAKE_COLUMNS, mistake_row, word_of};
use hare_core::report::table::Table;

struct Listed {
    current: Shared<Current>,
    /// By kind, before the filter.
    counts: [usize; 3],
    /// Each with the size of its group.
    mistakes: Vec<(Mistake, usize)>,
}

async fn list((current, fault, by_word): (Shared<Current>, Option<Fault>, bool), mut pace: Pace) -> Option<Listed> {
    current.prepared.scores.fetch_text().await?;
    let (mut all, mut words, mut counts) = (Vec::new(), Vec::new(), [0; 3]);
    let add = |row: usize| {
        let mut found = mistakes(row, current.highlights(row));
        found.iter().for_each(|mistake| counts[mistake.fault as usize] += 1);
        found.retain(|mistake| fault.is_none_or(|fault| mistake.fault == fault));
        if by_word {
            let text = TextIndex::new(current.prepared.text(row));
            words.extend(found.iter().map(|mistake| word_of(mistake, &text)));
        }
        all.extend(found);
    };
    pace.each(0..current.ranking.len(), add).await?;
    let mistakes =
        order(&all, by_word.then_some(&words)).into_iter().map(|(at, size)| (all[at].clone(), size)).collect();
    Some(Listed { current, counts, mistakes })
}

fn cells(listed: &Listed, index: usize) -> Option<AnyView> {
    let ((mistake, size), prepared) = (listed.mistakes.get(index)?, &listed.current.prepared);
    let (id, text) = (&prepared.document(mistake.row).id, TextIndex::new(prepared.text(mistake.row)));
    let word = word_of(mistake, &text) + &if *size > 1 { format!(" ({})", grouped(*size)) } else { String::new() };
    let cells = view! {
        <td class="document">
            {anchor(id.clone(), to_document(id.clone(), Some(mistake.range.start)))}
            {excerpt(Excerpt::new(&text, mistake.range, 30))}
        </td>
        <td class="where wide">
            <bdi>{word}</bdi>
        </td>
        {cell(mistake.fault.to_string().into())}
        {cell(mistake.confidence.into())}
    };
    Some(cells.into_any())
}

pub fn show() -> AnyView {
    let app = app();
    let (fault, by_word) = (app.linked(|link| link.fault), app.linked(|link| link.by_word));
    let listed = job(move || Some((app.current.get()?, fault.get(), by_word.get())), list);
    let counts = move || {
        ["Missed", "Spurious", "Boundary"]
            .into_iter()
            .zip(listed.get().map_or([0; 3], |listed| listed.counts).map(grouped))
            .collect()
    };
    let table = move || {
        let listed = listed.get_untracked()?;
        let (prepared, mut table) = (&listed.current.prepared, Table::new(MISTAKE_COLUMNS));
        for (mistake, _) in &listed.mistakes {
            table.rows.push(mistake_row(
                mistake,
                &prepared.document(mistake.row).id,
                &TextIndex::new(prepared.text(mistake.row)),
            ));
        }
        Some(table)
    };
    let kinds = Memo::new(|_| Fault::VARIANTS.iter().map(Fault::to_string).collect());
    let kind = Memo::new(move |_| fault.get().map(|fault| fault.to_string()));
    let header =
        headings(&[("In context", "text"), ("Word", "where wide"), ("Kind", "score"), ("Confidence", "number score")]);
    let count = Signal::derive(move || listed.get().map_or(0, |listed| listed.mistakes.len()));
    view! {
        <div class="row">
            <div class="grow">{figures("Errors by kind", counts)}</div>
            {optional("Kind", "all", kinds, kind, |link, kind| link.fault = kind.and_then(|kind| kind.parse().ok()))}
            {check(
                "Group by word".to_owned(),
                by_word.into(),
                Callback::new(move |on| app.go(|link| link.by_word = on)),
            )}
            {download("errors", table)}
        </div>
        {rows(
            "Errors",
            "fill",
            58.0,
            count,
            header,
            move |index| listed.get().and_then(|listed| cells(&listed, index)).into_any(),
        )}
    }
    .into_any()
}
