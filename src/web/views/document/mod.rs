//! One document with its highlights.

mod about;
mod inspector;
mod reading;

use leptos::prelude::*;

use crate::web::keys::shortcuts;
use crate::web::parts::fields::button;
use crate::web::parts::messages::hint;
use crate::web::parts::reader::Reader;
use crate::web::state::{SearchState, app};
use hare_core::corpus::offsets::CharRange;
use hare_core::report::wording::grouped;
use reading::Reading;

/// Whether the key was used.
fn take_key(reading: Reading, key: &str) -> bool {
    match key {
        "n" | "p" => reading.skip_to_segment(key == "n"),
        "j" => reading.turn(1),
        "k" => reading.turn(-1),
        "m" => reading.skip_to_match(),
        "h" => reading.app.go(|link| link.heat = !link.heat),
        _ => return false,
    }
    true
}

fn heading(reading: Reading) -> AnyView {
    let title = move || reading.document.get().map_or("No document".to_owned(), |document| document.id().to_owned());
    let place = move || Some(format!("{} of {}", grouped(reading.place()? + 1), grouped(reading.listed_count())));
    view! {
        <div class="row heading">
            <h1>
                <bdi>{title}</bdi>
            </h1>
            <span class="muted">{place}</span>
            <div class="row">
                {button("Previous", "k", move || reading.turn(-1))}
                {button("Next", "j", move || reading.turn(1))}
            </div>
            <div class="row">
                {button("Previous segment", "p", move || reading.skip_to_segment(false))}
                {button("Next segment", "n", move || reading.skip_to_segment(true))}
            </div>
        </div>
    }
    .into_any()
}

/// Says that Previous and Next keep to what the ranking's search found.
fn search_bar(reading: Reading) -> AnyView {
    let search = reading.app.search;
    let summary = move || {
        let words = search.words.read().trim().to_owned();
        let here = grouped(reading.found.read().len());
        format!("Reading the documents that match “{words}”. Matches in this text: {here}.")
    };
    view! {
        <div class="row searching">
            <p class="hint grow">{summary}</p>
            {button("Next match", "m", move || reading.skip_to_match())}
            {button("Clear the search", "", move || search.words.set(String::new()))}
        </div>
    }
    .into_any()
}

/// The words that the rationales of the cursor's segment name.
fn rationale_words(reading: Reading) -> Vec<CharRange> {
    let Some(inspected) = reading.inspected() else { return Vec::new() };
    inspected.rationales().iter().flat_map(|rationale| &rationale.words).map(|&(word, _)| word).collect()
}

#[component]
pub fn DocumentView() -> impl IntoView {
    let app = app();
    let reading = Reading::start(app);
    shortcuts(&["h"], move |key| take_key(reading, key));
    let Reading { document, appearance, cursor, found, .. } = reading;
    let ringed = Memo::new(move |_| rationale_words(reading));
    let is_searching = Memo::new(move |_| app.search.state.get() != SearchState::Off);
    let inspector = move || match reading.inspected() {
        _ if reading.shows_gold() => hint("Each highlight is a gold span. Point at one to see its label."),
        Some(inspected) => inspected.show(),
        None => hint("Click a word, or move with ← and → in the text, to see its score."),
    };
    view! {
        {heading(reading)}
        {move || is_searching.get().then(|| search_bar(reading))}
        <div class="reading fill">
            <div class="centre">
                <Reader document appearance cursor ringed found keeps_scroll=true />
                <div class="inspector" aria-live="polite">
                    {inspector}
                </div>
            </div>
            {about::about(reading)}
        </div>
    }
}
