//! The words that the topic started from, and those that the learner has come to weigh.

use leptos::prelude::*;

use super::queue::search_for;
use crate::web::review::Review;
use hare_review::workspace::{Command, LearnedWords};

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
            <button aria-label=label on:click=move |_| review.send(Command::DropQuery(query.clone()))>
                <bdi>{shown}</bdi>
                <span aria-hidden="true">"×"</span>
            </button>
        </li>
    }
    .into_any()
}

fn search_chip(review: Review, word: String) -> AnyView {
    let query = if word.contains(' ') { format!("\"{word}\"") } else { word.clone() };
    view! {
        <li>
            <button title="Search for this" on:click=move |_| search_for(review, query.clone())>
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
                <h3>{title}</h3>
                <ul class="chips" aria-label=title>{chips}</ul>
            }
        })
    };
    section.into_any()
}

/// Each can be removed.
pub fn own(review: Review) -> AnyView {
    let queries = Memo::new(move |_| review.topic.get().map(|topic| topic.queries).unwrap_or_default());
    chips("Your words", queries, Callback::new(move |query| query_chip(review, query)))
}

/// Nothing, until a verdict has taught something.
pub fn learned(review: Review) -> AnyView {
    let learned = move |words: fn(&LearnedWords) -> &Vec<String>| {
        Memo::new(move |_| review.guidance.get().map(|guidance| words(&guidance.words).clone()).unwrap_or_default())
    };
    let has_read = Memo::new(move |_| review.guidance.get().is_some_and(|guidance| guidance.advice.read > 0));
    let searching = Callback::new(move |word| search_chip(review, word));
    view! {
        <details class="learned" hidden=move || !has_read.get()>
            <summary>"What HARE has learned"</summary>
            {chips("Worth a search", learned(|words| &words.suggested), searching)}
            {chips("Counts for", learned(|words| &words.counting_for), searching)}
            {chips("Counts against", learned(|words| &words.counting_against), searching)}
        </details>
    }
    .into_any()
}
