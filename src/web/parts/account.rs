//! Every file of an opening, as read or as skipped with its reason.

use leptos::prelude::*;

use super::fields::{button, download, select};
use super::figures::grid;
use super::question::ask;
use crate::web::job::Shared;
use crate::web::load::{Contents, FileAt, Loader, Question};
use crate::web::state::app;
use hare_core::report::wording::{counted, grouped};
use hare_formats::input::remedy::Remedy;

fn remedy(loader: Loader, remedy: &Remedy, places: Vec<FileAt>) -> Option<AnyView> {
    let about = match &places[..] {
        [only] => only.full_path(),
        [first, rest @ ..] => format!("{} and {}", first.full_path(), counted(rest.len(), "other file")),
        [] => return None,
    };
    let fields = ask(Question::about(remedy)?, Callback::new(move |choice| loader.choose_for(&places, &choice)));
    Some(view! { <div><p>"To read "<bdi>{about}</bdi>":"</p>{fields}</div> }.into_any())
}

fn remover(loader: Loader) -> Option<AnyView> {
    let all = untrack(|| loader.removable());
    let chosen = RwSignal::new(all.first()?.path.clone());
    let names = Signal::stored(all.iter().map(|own| own.path.clone()).collect::<Vec<_>>());
    let remove = move || _ = all.iter().find(|own| own.path == chosen.get()).map(|own| loader.remove(own));
    let menu = select("File or folder", names, chosen.into(), Callback::new(move |name| chosen.set(name)));
    Some(view! { {menu}{button("Remove from the pile", "", remove)} }.into_any())
}

pub fn account(contents: Shared<Contents>, remedies: Option<Loader>) -> AnyView {
    let skipped = contents.skipped();
    let in_part = contents.read_in_part();
    let waiting = contents.awaiting_recognition();
    let read = grouped(contents.entries.len() - skipped - waiting);
    let scans = if waiting > 0 { format!(", {} to be recognised", grouped(waiting)) } else { String::new() };
    let of_those = if in_part > 0 { format!(" ({} in part)", grouped(in_part)) } else { String::new() };
    let summary = format!("Files: {read} read{of_those}{scans}, {} skipped", grouped(skipped));
    let ask_about =
        |loader| contents.remedies().into_iter().filter_map(move |(own, places)| remedy(loader, &own, places));
    let questions: Vec<AnyView> = remedies.into_iter().flat_map(ask_about).collect();
    // It stays open while one file after another is removed.
    let kept_open = app().remembered("files");
    let is_open = remedies.is_none() || !questions.is_empty() || kept_open.read_untracked().is_some();
    let toggled = move |event| kept_open.set(event_target::<web_sys::Element>(&event).get_attribute("open"));
    // A pile may have thousands of files, so their menu is made only for a reader who looks.
    let has_menu = Memo::new(move |_| kept_open.read().is_some());
    let removing = move || remedies.filter(|_| has_menu.get()).and_then(remover);
    let table = Signal::stored(contents.table());
    let made_from =
        Some(contents.projects_table()).filter(|(table, _)| !table.rows.is_empty()).map(|(table, skipped)| {
            let counts = format!("{} read, {} skipped", grouped(table.rows.len() - skipped), grouped(skipped));
            view! {
                <details class="files">
                    <summary>"The project's files: "{counts}</summary>
                    {grid("The project's files", Signal::stored(table))}
                </details>
            }
        });
    view! {
        <details class="files" open=is_open on:toggle=toggled>
            <summary>{summary}</summary>
            {grid("Files", table)}
            <div class="row">{removing}{download("files", move || Some(table.get_untracked()))}</div>
            {questions}
        </details>
        {made_from}
    }
    .into_any()
}
