//! What a search field says of a Boolean query: how it was read, or where it goes wrong.

use leptos::prelude::*;

use hare_core::search::query::Query;

/// `None` for plain words.
fn note_on(typed: &str) -> Option<String> {
    match Query::checked(typed) {
        Ok(query) => Some(format!("Read as: {}", query.expression?)),
        Err(fault) => Some(fault.to_string()),
    }
}

pub fn query_note(typed: impl Fn() -> String + Send + Sync + 'static) -> AnyView {
    let note = move || note_on(&typed()).map(|note| view! { <p class="hint query-note" role="status">{note}</p> });
    note.into_any()
}
