//! The words that the topic started from, and those that the learner has come to weigh.

use leptos::prelude::*;

use super::listing::Listings;
use crate::web::review::Review;
use hare_core::review::event::Act;
use hare_core::review::teaching::Outlook;

/// A pasted passage is cut to this many characters.
const LONGEST_SHOWN: usize = 60;

fn query_chip(review: Review, query: String) -> AnyView {
    let mut shown: String = query.chars().take(LONGEST_SHOWN).collect();
    if shown.len() < query.len() {
        shown.push('…');
    }
    let label = format!("Remove {shown}");
    view! {
        <li>
            <button aria-label=label on:click=move |_| review.record(vec![Act::DropQuery(query.clone())])>
                <bdi>{shown}</bdi>
                <span aria-hidden="true">"×"</span>
            </button>
        </li>
    }
    .into_any()
}

fn search_chip(listings: Listings, word: String) -> AnyView {
    let query = if word.contains(' ') { format!("\"{word}\"") } else { word.clone() };
    view! {
        <li>
            <button title="Search for this" on:click=move |_| listings.query.set(query.clone())>
                <bdi>{word}</bdi>
            </button>
        </li>
    }
    .into_any()
}

fn chips(title: &'static str, words: Memo<Vec<String>>, chip: Callback<String, AnyView>) -> AnyView {
    let section = move || {
        let chips: Vec<AnyView> = words.get().into_iter().map(|word| chip.run(word)).collect();
        (!chips.is_empty()).then(|| {
            view! {
                <h2>{title}</h2>
                <ul class="chips" aria-label=title>{chips}</ul>
            }
        })
    };
    section.into_any()
}

pub fn show(review: Review, listings: Listings) -> AnyView {
    let queries = Memo::new(move |_| review.subject.topic.get().map(|topic| topic.queries).unwrap_or_default());
    let learned = move |words: fn(&Outlook) -> &Vec<String>| {
        Memo::new(move |_| review.learning.outlook.get().map(|outlook| words(&outlook).clone()).unwrap_or_default())
    };
    let searching = Callback::new(move |word| search_chip(listings, word));
    view! {
        {chips("Your words", queries, Callback::new(move |query| query_chip(review, query)))}
        {chips("Worth a search", learned(|outlook| &outlook.suggestions), searching)}
        {chips("Counts for", learned(|outlook| &outlook.words_for), searching)}
        {chips("Counts against", learned(|outlook| &outlook.words_against), searching)}
    }
    .into_any()
}
