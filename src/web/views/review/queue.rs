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
use hare_core::analysis::arrangement::{Arrangement, Group, Line, Order};
use hare_core::corpus::metadata::Filter;
use hare_core::report::listings;

/// A filter offers no more values than this.
const MOST_VALUES: usize = 2000;
/// About as many characters as the list has room for.
const LONGEST_EXCERPT: u32 = 40;

pub struct Queue {
    pub current: Shared<Current>,
    pub arranged: Arrangement,
    lines: Vec<Line>,
}

async fn arrange((current, order): (Shared<Current>, Order), mut pace: Pace) -> Option<Queue> {
    if order.joint {
        current.prepared.scores.fetch_text().await?;
        mark("joint-start");
    }
    let arranged = current.arrange(&order, &mut pace).await?;
    if order.joint {
        mark("joint-end");
    }
    Some(Queue { current, lines: arranged.lines(), arranged })
}

pub fn start() -> ReadSignal<Option<Shared<Queue>>> {
    let app = app();
    let order = |link: &Link| Order {
        filters: link
            .column
            .clone()
            .zip(link.value.clone())
            .map(|(column, value)| Filter { column, value })
            .into_iter()
            .collect(),
        most: None,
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
        Some(listings::arranged(evaluation, &queue.arranged, &prepared.all_documents()))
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
            let Line::Document(place) = *queue.lines.get(line)? else { return None };
            Some((queue.arranged.documents[place].row, queue))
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
        let Group { value, rows, tally } = queue.arranged.groups.get(at)?;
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
        let heading = Memo::new(move |_| match *queue.get()?.lines.get(line)? {
            Line::Group(at) => Some(at),
            Line::Document(_) => None,
        });
        (move || heading.get().map_or_else(|| document(line).into_any(), |at| group(at).into_any())).into_any()
    };
    let count = Signal::derive(move || queue.get().map_or(0, |queue| queue.lines.len()));
    let line = Signal::derive(move || {
        queue
            .get()
            .zip(place.get())
            .and_then(|(queue, place)| queue.lines.iter().position(|&line| line == Line::Document(place)))
    });
    let header = headings(&[("Document", "text"), ("Relevant", "verdict")]);
    following("Review queue", "queue", 58.0, (count, line), header, cells)
}
