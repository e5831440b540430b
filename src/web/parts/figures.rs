//! Figures, small tables and excerpts.

use leptos::prelude::*;

use super::fields::download;
use super::messages::hint;
use super::rows::headings;
use hare_core::analysis::metrics::{FIGURE_NAMES, Figures, figure_values, printed};
use hare_core::analysis::snippet::Excerpt;
use hare_core::report::table::{Cell, Table};
use hare_core::report::wording::grouped;

pub type Named = Vec<(&'static str, String)>;

pub fn token_figures(figures: Figures) -> Named {
    FIGURE_NAMES.into_iter().zip(figure_values(&figures).map(printed)).collect()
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
pub const MOST_ROWS: usize = 500;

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
        let first_row = table.rows.first();
        let class = |at: usize| match first_row.and_then(|row| row.get(at)) {
            Some(Cell::Text(_)) => "text",
            _ => "number",
        };
        let columns: Vec<_> = table.header.iter().enumerate().map(|(at, name)| (name.as_str(), class(at))).collect();
        headings(&columns)
    };
    let row = |cells: Vec<Cell>| view! { <tr>{cells.into_iter().map(cell).collect_view()}</tr> };
    let rows = move || table.get().rows.into_iter().take(MOST_ROWS).map(row).collect_view();
    let cut_short = move || {
        let is_cut = table.with(|table| table.rows.len() > MOST_ROWS);
        is_cut.then(|| hint(format!("These are the first {MOST_ROWS} rows. The CSV has them all.")))
    };
    view! {
        <div class="scroll" tabindex="0" role="group" aria-label=label>
            <table>
                <thead>
                    <tr>{header}</tr>
                </thead>
                <tbody>{rows}</tbody>
            </table>
        </div>
        {cut_short}
    }
    .into_any()
}

pub fn excerpt(excerpt: impl Into<Signal<Excerpt>>) -> AnyView {
    let excerpt: Signal<Excerpt> = excerpt.into();
    let part = |part: fn(Excerpt) -> String| Signal::derive(move || part(excerpt.get()));
    let text = part(|all| all.text);
    let has_text = Memo::new(move |_| !excerpt.get().text.is_empty());
    view! {
        <span class="excerpt" dir="auto">
            <span class="before">{part(|all| all.before)}</span>
            {move || has_text.get().then(|| view! { <mark>{text}</mark> })}
            <span class="after">{part(|all| all.after)}</span>
        </span>
    }
    .into_any()
}

/// Where a line of cells lies in a drawing.
#[derive(Clone, Copy)]
pub enum Lane {
    Row(usize),
    Column(usize),
}

/// An SVG path with a unit square for each cell that is set.
pub fn cells_path(cells: &[bool], lane: Lane) -> String {
    let mut path = String::new();
    let mut start = 0;
    for run in cells.chunk_by(|a, b| a == b) {
        let length = run.len();
        if run[0] {
            path += &match lane {
                Lane::Row(y) => format!("M{start} {y}h{length}v1h-{length}z"),
                Lane::Column(x) => format!("M{x} {start}v{length}h1v-{length}z"),
            };
        }
        start += length;
    }
    path
}
