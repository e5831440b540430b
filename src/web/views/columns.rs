//! On Start: the first rows of each opened table, with the choice of its columns.

use leptos::prelude::*;

use crate::web::load::{Choice, FileAt, Loader};
use crate::web::parts::fields::{check, select};
use crate::web::parts::figures::grid;
use hare_core::report::table::Table;
use hare_documents::opening::TablePreview;

/// Of a cell in a preview.
const LONGEST_CELL: usize = 90;
const BY_ROW: &str = "(row number)";
const UNCHOSEN: &str = "(choose one)";

fn first_rows(preview: &TablePreview) -> Table {
    let cut = |cell: &String| match cell.char_indices().nth(LONGEST_CELL) {
        Some((end, _)) => format!("{}…", &cell[..end]).into(),
        None => cell.as_str().into(),
    };
    Table::new(preview.start.header.clone())
        .with_rows(preview.start.rows.iter().map(|row| row.iter().map(cut).collect()))
}

fn columns(loader: Loader, place: FileAt, preview: &TablePreview, with_title: bool) -> AnyView {
    let choose = Callback::new(move |choice: Choice| loader.choose_for(std::slice::from_ref(&place), &choice));
    let header = &preview.start.header;
    let column = |label, chosen: Option<usize>, none: &'static str, choice: fn(String) -> Choice| {
        let chosen = chosen.and_then(|at| header.get(at).cloned());
        let names: Vec<String> =
            (chosen.is_none() || none == BY_ROW).then(|| none.to_owned()).into_iter().chain(header.clone()).collect();
        let chosen = chosen.unwrap_or_else(|| none.to_owned());
        select(
            label,
            names.into(),
            chosen.into(),
            Callback::new(move |name| choose.run(choice(if name == BY_ROW { String::new() } else { name }))),
        )
    };
    let sheet = preview.sheet.clone().filter(|_| preview.sheets.len() > 1).map(|sheet| {
        select(
            "Sheet",
            preview.sheets.clone().into(),
            sheet.into(),
            Callback::new(move |name| choose.run(Choice::Sheet(name))),
        )
    });
    let has_title = preview.start.title_column.is_some_and(|title| Some(title) != preview.start.text_column);
    let title = has_title.then(|| {
        let set = Callback::new(move |on| choose.run(Choice::WithTitle(on)));
        check("Put the title before the text".to_owned(), with_title.into(), set)
    });
    view! {
        <div class="row">
            {sheet}
            {column("Column of text", preview.start.text_column, UNCHOSEN, Choice::TextColumn)}
            {column("Column of ids", preview.start.id_column, BY_ROW, Choice::IdColumn)}
            {title}
        </div>
    }
    .into_any()
}

pub fn tables(loader: Loader) -> AnyView {
    let places = Memo::new(move |_| loader.tables());
    let paths = Signal::derive(move || places.get().into_iter().map(|place| place.path).collect::<Vec<_>>());
    let wanted = RwSignal::new(String::new());
    let chosen = Memo::new(move |_| {
        let places = places.get();
        places.iter().find(|place| place.path == wanted.get()).or(places.first()).cloned()
    });
    let chooser = move || {
        let path = Signal::derive(move || chosen.get().map(|place| place.path).unwrap_or_default());
        (places.read().len() > 1).then(|| select("Table", paths, path, Callback::new(move |path| wanted.set(path))))
    };
    let preview = move || {
        let place = chosen.get()?;
        let (preview, with_title) = loader.preview(&place)?;
        Some(view! {
            {columns(loader, place, &preview, with_title)}
            {grid("First rows", Signal::stored(first_rows(&preview)))}
        })
    };
    let has_tables = Memo::new(move |_| !places.read().is_empty());
    let section = move || {
        has_tables
            .get()
            .then(|| view! { <details class="files" open><summary>"Columns"</summary>{chooser}{preview}</details> })
    };
    section.into_any()
}
