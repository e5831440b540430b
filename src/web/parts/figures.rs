//! Figures, small tables and excerpts.

use leptos::prelude::*;

use super::fields::download;
use crate::web::browser::grouped;
use hare_core::analysis::metrics::{Figures, printed};
use hare_core::analysis::snippet::Excerpt;
use hare_core::report::table::Cell;
use hare_core::report::table::Table;

pub type Named = Vec<(&'static str, String)>;

pub fn token_figures(figures: Figures) -> Named {
    Figures::NAMES.into_iter().zip(figures.values().map(printed)).collect()
}

pub fn figures(label: &'static str, named: impl Fn() -> Named + Send + Sync + 'static) -> AnyView {
    // An effect misses a memo's change if it first reads an unchanged memo made from that one. A memo does not.
    let named = Memo::new(move |_| named());
    let names = Memo::new(move |_| named.read().iter().map(|&(name, _)| name).collect::<Vec<_>>());
    let item = move |(at, name): (usize, &'static str)| {
        view! {
            <div>
                <dt>{name}</dt>
                <dd data-figure=name>
                    {move || named.read().get(at).map(|(_, value)| value.clone()).unwrap_or_default()}
                </dd>
            </div>
        }
    };
    view! {
        <div role="group" aria-label=label>
            <dl class="figures">{move || names.get().into_iter().enumerate().map(item).collect_view()}</dl>
        </div>
    }
    .into_any()
}

pub fn cell(cell: Cell) -> AnyView {
    let (class, text) = match cell {
        Cell::Text(text) => ("text", text),
        Cell::Count(count) => ("number", grouped(count)),
        Cell::Figure(figure) => ("number", printed(figure)),
    };
    view! {
        <td class=class>
            <bdi>{text}</bdi>
        </td>
    }
    .into_any()
}

/// Rows past this are in the download only.
const MOST_ROWS: usize = 500;

/// A section that offers `table` as the download `name`.
pub fn card(title: &'static str, name: &'static str, table: Signal<Table>, body: AnyView) -> AnyView {
    view! {
        <section class="card">
            <div class="row heading">
                <h2>{title}</h2>
                {download(name, move || Some(table.get_untracked()))}
            </div>
            {body}
        </section>
    }
    .into_any()
}

pub fn table(title: &'static str, name: &'static str, table: Signal<Table>) -> AnyView {
    card(title, name, table, grid(title, table))
}

pub fn grid(label: &'static str, table: Signal<Table>) -> AnyView {
    let header = move || {
        let table = table.get();
        let is_text = |at: usize| matches!(table.rows.first().and_then(|row| row.get(at)), Some(Cell::Text(_)));
        let heading = |(at, name): (usize, &String)| {
            view! {
                <th scope="col" class=if is_text(at) { "text" } else { "number" }>
                    {name.clone()}
                </th>
            }
        };
        table.header.iter().enumerate().map(heading).collect::<Vec<_>>()
    };
    let rows = move || {
        table
            .get()
            .rows
            .into_iter()
            .take(MOST_ROWS)
            .map(|row| view! { <tr>{row.into_iter().map(cell).collect_view()}</tr> })
            .collect_view()
    };
    let is_cut = move || table.with(|table| table.rows.len() > MOST_ROWS);
    view! {
        <div class="scroll" tabindex="0" role="group" aria-label=label>
            <table>
                <thead>
                    <tr>{header}</tr>
                </thead>
                <tbody>{rows}</tbody>
            </table>
        </div>
        {move || {
            is_cut()
                .then(|| {
                    view! {
                        <p class="hint">{format!("These are the first {MOST_ROWS} rows. The CSV has them all.")}</p>
                    }
                })
        }}
    }
    .into_any()
}

pub fn excerpt(excerpt: impl Into<Signal<Excerpt>>) -> AnyView {
    let excerpt: Signal<Excerpt> = excerpt.into();
    let part = |part: fn(Excerpt) -> String| Signal::derive(move || part(excerpt.get()));
    let (text, has_text) = (part(|all| all.text), Memo::new(move |_| !excerpt.get().text.is_empty()));
    view! {
        <span class="excerpt" dir="auto">
            {part(|all| all.before)}
            {move || has_text.get().then(|| view! { <mark>{text}</mark> })}
            {part(|all| all.after)}
        </span>
    }
    .into_any()
}

/// An SVG path with a unit square for each set cell, in a row at `across`, or in a column if `down`.
pub fn cells_path(cells: &[bool], across: usize, down: bool) -> String {
    let runs =
        cells.chunk_by(|a, b| a == b).scan(0, |start, run| Some((std::mem::replace(start, *start + run.len()), run)));
    let square = |(start, run): (usize, &[bool])| match (run.len(), down) {
        (length, true) => format!("M{across} {start}v{length}h1v-{length}z"),
        (length, false) => format!("M{start} {across}h{length}v1h-{length}z"),
    };
    runs.filter(|(_, run)| run[0]).map(square).collect()
}
