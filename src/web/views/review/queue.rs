//! The documents to review, in order: filtered, rolled up, or ranked jointly.

use std::collections::BTreeSet;

use leptos::prelude::*;

use crate::web::browser::{grouped, mark};
use crate::web::job::{Pace, Shared, job};
use crate::web::link::Link;
use crate::web::parts::fields::{check, download, optional};
use crate::web::parts::rows::{following, headings};
use crate::web::state::{Current, app};
use crate::web::views::ranking::row::{Brief, document_cell};
use hare_core::analysis::novelty::{JointRanking, Placed};
use hare_core::analysis::roll_up::{Group, roll_up};
use hare_core::report::listings;

/// A filter offers no more values than this.
const MOST_VALUES: usize = 2000;
/// About as many characters as the list has room for.
const LONGEST_EXCERPT: u32 = 40;

pub struct Queue {
    pub current: Shared<Current>,
    /// In the order of reading.
    pub documents: Vec<Placed>,
    groups: Vec<Group>,
    /// The lines of the list: a document's place, or else the group that follows.
    lines: Vec<Result<usize, usize>>,
}

#[derive(Clone, PartialEq)]
struct Order {
    filter: Option<(String, String)>,
    group_by: Option<String>,
    joint: bool,
}

async fn arrange((current, order): (Shared<Current>, Order), mut pace: Pace) -> Option<Queue> {
    let (prepared, evaluation) = (&current.prepared, &current.evaluation);
    let passes = |&row: &usize| {
        order.filter.as_ref().is_none_or(|(column, value)| prepared.document(row).has_value(column, value))
    };
    let rows = evaluation.ranking(&prepared.by_id).into_iter().map(|ranked| ranked.row).filter(passes);
    let mut documents: Vec<Placed> = if order.joint {
        prepared.scores.fetch_text().await?;
        mark("joint-start");
        let mut joint = JointRanking::default();
        pace.each(0..prepared.tracks.len(), |row| joint.add(current.highlights(row), prepared.text(row))).await?;
        pace.collect(joint.place(evaluation, rows)).await.inspect(|_| mark("joint-end"))?
    } else {
        rows.map(|row| Placed { row, novelty: 1.0, repeats: Vec::new() }).collect()
    };
    let (mut groups, mut lines) = (Vec::new(), (0..documents.len()).map(Ok).collect::<Vec<_>>());
    if let Some(column) = &order.group_by {
        groups = roll_up(
            evaluation,
            documents.iter().map(|placed| {
                (placed.row, prepared.document(placed.row).column(column).unwrap_or_default().into_owned())
            }),
        );
        let mut by_row = vec![None; prepared.tracks.len()];
        std::mem::take(&mut documents).into_iter().for_each(|placed| _ = by_row[placed.row].insert(placed.clone()));
        lines.clear();
        for (at, group) in groups.iter().enumerate() {
            lines.extend([Err(at)].into_iter().chain((documents.len()..).take(group.rows.len()).map(Ok)));
            documents.extend(group.rows.iter().filter_map(|&row| by_row[row].take()));
        }
    }
    Some(Queue { current, documents, groups, lines })
}

pub fn start() -> ReadSignal<Option<Shared<Queue>>> {
    let app = app();
    let order = |link: &Link| Order {
        filter: link.column.clone().zip(link.value.clone()),
        group_by: link.group_by.clone(),
        joint: link.joint,
    };
    job(move || Some((app.current.get()?, app.link.with(order))), arrange)
}

pub fn to_review(id: String, at: Option<u32>) -> impl Fn(&mut Link) + Clone + Send + Sync {
    move |link| (link.doc, link.at) = (Some(id.clone()), at)
}

pub fn toolbar(queue: ReadSignal<Option<Shared<Queue>>>) -> AnyView {
    let app = app();
    let (columns, column) = (app.columns(), app.linked(|link| link.column.clone()));
    let values = Memo::new(move |_| {
        let Some((scores, column)) = app.scores.get().zip(column.get()) else { return Vec::new() };
        let mut values = BTreeSet::new();
        values.extend(scores.documents.iter().filter_map(|scored| Some(scored.document.column(&column)?.into_owned())));
        values
            .into_iter()
            .take(MOST_VALUES)
            .chain(app.link.read_untracked().value.clone())
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    });
    let by_metadata = move || {
        view! {
            {optional(
                "Filter by",
                "nothing",
                columns,
                column,
                |link, column| (link.column, link.value) = (column, None),
            )}
            {move || {
                column
                    .read()
                    .is_some()
                    .then(|| optional(
                        "Value",
                        "any",
                        values,
                        app.linked(|link| link.value.clone()),
                        |link, value| link.value = value,
                    ))
            }}
            {optional(
                "Roll up by",
                "nothing",
                columns,
                app.linked(|link| link.group_by.clone()),
                |link, column| link.group_by = column,
            )}
        }
    };
    let table = move || {
        let queue = queue.get_untracked()?;
        let (prepared, evaluation) = (&queue.current.prepared, &queue.current.evaluation);
        Some(match queue.groups.is_empty() {
            true => listings::placed(evaluation, &queue.documents, &prepared.all_documents()),
            false => listings::rolled_up(&queue.groups, evaluation.settings.model_scorer, |row| {
                prepared.document(row).id.clone()
            }),
        })
    };
    view! {
        {move || (!columns.read().is_empty()).then(by_metadata)}
        {check(
            "Demote repeated text".to_owned(),
            app.linked(|link| link.joint).into(),
            Callback::new(move |on| app.go(|link| link.joint = on)),
        )}
        {download("queue", table)}
    }
    .into_any()
}

/// `place` is that of the document being read, and `verdict` gives a row's.
pub fn list(
    queue: ReadSignal<Option<Shared<Queue>>>,
    place: Memo<Option<usize>>,
    verdict: Callback<usize, Option<bool>>,
) -> AnyView {
    let document = move |line: usize| {
        let placed = move || {
            let queue = queue.get()?;
            Some((queue.documents[queue.lines.get(line)?.ok()?].row, queue))
        };
        let brief = move || placed().map(|(row, queue)| Brief::new(&queue.current, row, LONGEST_EXCERPT, 0));
        let brief = Memo::new(move |_| brief().unwrap_or_default());
        let said = move || verdict.run(placed()?.0).map(|relevant| if relevant { "✓ yes" } else { "✗ no" });
        view! {
            {document_cell(brief.into(), |link, id| to_review(id, None)(link))}
            <td class="verdict">{said}</td>
        }
    };
    let group = move |at: usize| {
        let queue = queue.get()?;
        let Group { value, rows, tally } = queue.groups.get(at)?;
        let name = format!("{}. {}", grouped(at + 1), if value.is_empty() { "(none)" } else { value });
        let about = format!(
            "score {}, documents {}",
            tally.printed(queue.current.settings().model_scorer),
            grouped(rows.len())
        );
        Some(view! {
            <td class="document group" colspan="2">
                <strong>
                    <bdi>{name}</bdi>
                </strong>
                <span class="excerpt">{about}</span>
            </td>
        })
    };
    let cells = move |line: usize| {
        let heading = Memo::new(move |_| queue.get()?.lines.get(line)?.err());
        (move || heading.get().map_or_else(|| document(line).into_any(), |at| group(at).into_any())).into_any()
    };
    let count = Signal::derive(move || queue.get().map_or(0, |queue| queue.lines.len()));
    let line = Signal::derive(move || {
        queue.get().zip(place.get()).and_then(|(queue, place)| queue.lines.iter().position(|&line| line == Ok(place)))
    });
    let header = headings(&[("Document", "text"), ("Relevant", "verdict")]);
    following("Review queue", "queue", 58.0, (count, line), header, cells)
}
