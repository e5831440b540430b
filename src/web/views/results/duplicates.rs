//! The records that are in the pile twice, and the way to say that they are not.

use leptos::prelude::*;

use super::Shown;
use super::passages::{AT_A_TIME, more, quoted};
use crate::web::parts::figures::card;
use crate::web::parts::messages::hint;
use crate::web::review::Catalogued;
use hare_core::corpus::offsets::CharRange;
use hare_core::review::duplicates::{Duplicate, Likeness};
use hare_core::review::event::Act;

const RULE: &str = "These stay in the pile and in every table. Where whole documents are read, a record and its \
    duplicates share their verdict, codes and note, and count once.";
/// In characters.
const OPENING: u32 = 160;

fn opening(documents: &Catalogued, index: usize) -> AnyView {
    let text = documents.opened.text(index);
    let shown = quoted(text, CharRange::new(0, text.chars().take(OPENING as usize).count() as u32));
    let id = documents.opened.documents[index].document.id.clone();
    view! { <p><strong><bdi>{id}</bdi></strong>" "<bdi>{shown}</bdi></p> }.into_any()
}

fn parting(shown: Shown, documents: &Catalogued, index: usize, is_apart: bool) -> AnyView {
    let text = documents.catalog.digest(index);
    // The second click of a double click would land on the row that moves up.
    let press = move |click: web_sys::MouseEvent| {
        let topic = shown.gathered.get().and_then(|own| Some(own.topics.get(shown.topic.get()?)?.0.topic.id));
        if let Some(topic) = topic
            && click.detail() <= 1
        {
            shown.review.stored.record(topic, vec![Act::KeepApart { text, is_apart }]);
        }
    };
    view! { <button on:click=press>{if is_apart { "Not a duplicate" } else { "Take back" }}</button> }.into_any()
}

fn pair(shown: Shown, documents: &Catalogued, duplicate: &Duplicate) -> AnyView {
    view! {
        <li>
            {opening(documents, duplicate.original)}
            {opening(documents, duplicate.document)}
            <div class="row tight">
                <span class="muted">{format!("The same {}", duplicate.same)}</span>
                {(duplicate.same != Likeness::Text).then(|| parting(shown, documents, duplicate.document, true))}
            </div>
        </li>
    }
    .into_any()
}

fn kept_apart(shown: Shown) -> Option<Vec<AnyView>> {
    let documents = &shown.gathered.get()?.documents;
    let texts = shown.review.stored.log.read().kept_apart();
    let item = |&index: &usize| {
        let undo =
            view! { <span class="muted">"Said to be no duplicate"</span>{parting(shown, documents, index, false)} };
        view! { <li>{opening(documents, index)}<div class="row tight">{undo}</div></li> }.into_any()
    };
    Some(texts.into_iter().filter_map(|text| documents.catalog.documents_with(text).first()).map(item).collect())
}

pub fn show(shown: Shown) -> AnyView {
    let listed = RwSignal::new(AT_A_TIME);
    let count = Memo::new(move |_| shown.gathered.get().map_or(0, |own| own.documents.duplicates.len()));
    let pairs = move || {
        let documents = &shown.gathered.get()?.documents;
        Some(documents.duplicates.iter().take(listed.get()).map(|own| pair(shown, documents, own)).collect::<Vec<_>>())
    };
    let body = view! {
        {move || hint(if count.get() == 0 { "No two documents have the same text, DOI or title." } else { RULE })}
        <ul class="finds" aria-label="Duplicates">{move || kept_apart(shown)}{pairs}</ul>
        {more(listed, count)}
    };
    card("Duplicates", "duplicates", shown.table(|results| results.duplicates_table()), body.into_any())
}
