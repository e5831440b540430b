//! On Start: the first rows of each opened table, with the choice of its columns.

use std::ops::Range;

use leptos::prelude::*;

use crate::web::load::{Choice, FileAt, Loader};
use crate::web::parts::fields::{check, select};
use crate::web::parts::figures::grid;
use crate::web::review::review;
use hare_core::report::table::Table;
use hare_core::report::wording::counted;
use hare_documents::opening::TablePreview;
use hare_documents::readers::tables::rows::Preview;

/// Of a cell in a preview.
const LONGEST_CELL: usize = 90;
const BY_ROW: &str = "(row number)";
const UNCHOSEN: &str = "(choose one)";
const NO_MORE: &str = "(no other column)";
const ALL_SHEETS: &str = "(all sheets)";

fn first_rows(preview: &TablePreview) -> Table {
    let cut = |cell: &String| match cell.char_indices().nth(LONGEST_CELL) {
        Some((end, _)) => format!("{}…", &cell[..end]).into(),
        None => cell.as_str().into(),
    };
    Table::new(preview.start.header.clone())
        .with_rows(preview.start.rows.iter().map(|row| row.iter().map(cut).collect()))
}

/// A menu of `names` that starts with `none`, where that is given. Choosing that gives `None`.
fn menu(
    label: &'static str,
    none: Option<&'static str>,
    names: &[String],
    chosen: Option<&String>,
    choose: impl Fn(Option<String>) + Send + Sync + 'static,
) -> AnyView {
    let all: Vec<String> = none.map(str::to_owned).into_iter().chain(names.iter().cloned()).collect();
    let chosen = chosen.or(all.first()).cloned().unwrap_or_default();
    let choose = Callback::new(move |name: String| choose((Some(name.as_str()) != none).then_some(name)));
    select(label, all.into(), chosen.into(), choose).into_any()
}

/// The first column of text, a tick for each further one, and a menu that adds another.
fn text_columns(start: &Preview, choose: Callback<Choice>) -> AnyView {
    let chosen: Vec<String> = start.text_columns.iter().map(|&column| start.header[column].clone()).collect();
    let others: Vec<String> =
        start.header.iter().filter(|name| !name.is_empty() && !chosen.contains(name)).cloned().collect();
    let replacing = |places: Range<usize>| {
        let chosen = chosen.clone();
        move |name: Option<String>| {
            let mut names = chosen.clone();
            names.splice(places.clone(), name);
            choose.run(Choice::TextColumns(names));
        }
    };
    let count = chosen.len();
    let none = chosen.is_empty().then_some(UNCHOSEN);
    let first = menu("Column of text", none, &start.header, chosen.first(), replacing(0..count.min(1)));
    let further = chosen.iter().enumerate().skip(1).map(|(place, name)| {
        let replace = replacing(place..place + 1);
        check(name.clone(), true.into(), Callback::new(move |_| replace(None)))
    });
    let further = further.collect_view();
    let can_add = count > 0 && !others.is_empty();
    let add = can_add.then(|| menu("Also read", Some(NO_MORE), &others, None, replacing(count..count)));
    view! { {first}{further}{add} }.into_any()
}

fn columns(loader: Loader, place: FileAt, preview: &TablePreview) -> AnyView {
    let choose = Callback::new(move |choice: Choice| loader.choose_for(std::slice::from_ref(&place), &choice));
    let TablePreview { sheet, sheets, start } = preview;
    let set_sheet = move |name| choose.run(Choice::Sheet(name));
    let sheet = (sheets.len() > 1).then(|| menu("Sheet", Some(ALL_SHEETS), sheets, sheet.as_ref(), set_sheet));
    let set_ids = move |name: Option<String>| choose.run(Choice::IdColumn(name.unwrap_or_default()));
    let id_column = start.id_column.map(|column| &start.header[column]);
    let has_title = start.title_column.is_some_and(|title| !start.text_columns.contains(&title));
    let title = has_title.then(|| {
        let set = Callback::new(move |on| choose.run(Choice::WithTitle(on)));
        check("Put the title before the text".to_owned(), start.puts_title_first.into(), set)
    });
    view! {
        <div class="row">
            {sheet}
            {text_columns(start, choose)}
            {menu("Column of ids", Some(BY_ROW), &start.header, id_column, set_ids)}
            {title}
        </div>
    }
    .into_any()
}

/// Marks follow a document's text, which the columns make.
fn about_marks() -> AnyView {
    let review = review();
    let marks = Memo::new(move |_| review.with_overview(|own| (own.has_decided, own.marked_elsewhere)));
    let said = move || match marks.get() {
        (false, 0) => None,
        (_, 0) => {
            Some(("muted", "Other columns of text set your marks aside, until you choose these again.".to_owned()))
        }
        (_, count) => {
            let aside = format!(
                "Marks on {} are in no count or saved file, since no open text is theirs.",
                counted(count, "document")
            );
            Some(("caution", format!("{aside} If you changed the columns, choose the earlier ones again.")))
        }
    };
    view! { <div role="status">{move || said().map(|(class, text)| view! { <p class=class>{text}</p> })}</div> }
        .into_any()
}

pub fn tables(loader: Loader) -> AnyView {
    let places = Memo::new(move |_| loader.tables());
    let paths = Signal::derive(move || places.read().iter().map(FileAt::full_path).collect::<Vec<_>>());
    let wanted = RwSignal::new(String::new());
    let chosen = Memo::new(move |_| {
        let places = places.get();
        places.iter().find(|place| place.full_path() == wanted.get()).or(places.first()).cloned()
    });
    let chooser = move || {
        let path = Signal::derive(move || chosen.get().map(|place| place.full_path()).unwrap_or_default());
        (places.read().len() > 1).then(|| select("Table", paths, path, Callback::new(move |path| wanted.set(path))))
    };
    let preview = move || {
        let place = chosen.get()?;
        let preview = loader.preview(&place)?;
        Some(view! {
            {columns(loader, place, &preview)}
            {grid("First rows", Signal::stored(first_rows(&preview)))}
        })
    };
    let has_tables = Memo::new(move |_| !places.read().is_empty());
    let section = move || {
        has_tables
            .get()
            .then(|| view! { <details class="files" open><summary>"Columns"</summary>{about_marks()}{chooser}{preview}</details> })
    };
    section.into_any()
}
