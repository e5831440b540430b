//! What is open, and what to look for in it.

use leptos::prelude::*;

use crate::web::load::{Purpose, loader};
use crate::web::parts::account::account;
use crate::web::parts::fields::picker;
use crate::web::review::review;
use crate::web::state::App;
use crate::web::views::columns;
use crate::web::views::review::topic_list;
use hare_core::report::wording::counted;

pub fn show(app: App) -> AnyView {
    let Some(opened) = app.opened.get() else { return ().into_any() };
    let loader = loader();
    let add = move |files| loader.open_picked(files, Purpose::Add);
    let add_predictions = move |files| loader.open_picked(files, Purpose::AddPredictions);
    let has_gold = opened.documents.iter().any(|scored| scored.document.gold.is_some());
    let has_files = Memo::new(move |_| loader.contents().is_some() && app.link.read().file.is_some());
    let files = move || loader.contents().map(|contents| account(contents, Some(loader)));
    let unread = move || {
        let contents = loader.contents()?;
        let said = |count: usize, fate: &str| (count > 0).then(|| format!("{} {fate}.", counted(count, "file")));
        let sentences =
            [said(contents.unread(), "could not be read"), said(contents.read_in_part(), "could be read only in part")];
        Some(sentences.into_iter().flatten().collect::<Vec<_>>().join(" "))
    };
    view! {
        <section class="pile" aria-label="What is open">
            <div class="row">
                <p class="muted">{counted(opened.documents.len(), "document")}". "<span class="caution">{unread}</span></p>
                {picker("Add files", false, add)}
                {picker("Add a folder", true, add)}
                {has_gold.then(|| picker("Add predicted spans", false, add_predictions))}
            </div>
            {move || has_files.get().then(|| view! { <section aria-label="Files">{files}{columns::tables(loader)}</section> })}
        </section>
        {(!opened.lacks_text()).then(|| view! { <h2>"What are you looking for?"</h2>{topic_list::show(review())} })}
    }
    .into_any()
}
