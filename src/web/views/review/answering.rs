//! What Review adds where each document is owed an answer: the value, "none here", and how many are left.

use leptos::html::Input;
use leptos::prelude::*;

use super::deciding::Deciding;
use crate::web::keys::shortcuts;
use crate::web::link::{ResultsPart, View};
use crate::web::parts::fields::{anchor, button, select};
use crate::web::parts::figures::figures;
use crate::web::review::Review;
use hare_core::passages::Unit;
use hare_core::report::wording::{counted, grouped};
use hare_review::answers::AnswerCounts;
use hare_review::workspace::Command;

const NONE_KEY: &str = "0";
const VALUE_KEY: &str = "v";
const BY_DOCUMENT: &str = "(document)";

fn rows_by(review: Review) -> Option<String> {
    review.topic.read().as_ref()?.rows_by().map(str::to_owned)
}

fn row_noun(review: Review) -> String {
    rows_by(review).unwrap_or_else(|| "document".to_owned())
}

pub fn none_button(deciding: Deciding) -> AnyView {
    // The second click of a double click would close a document that nobody has seen.
    let press = move |click: web_sys::MouseEvent| {
        if click.detail() <= 1 {
            deciding.decide(Command::NoneSeen);
        }
    };
    view! {
        <button class="primary" aria-keyshortcuts=NONE_KEY on:click=press>
            {move || format!("None in this {}", row_noun(deciding.screen.review))}
            <kbd aria-hidden="true">{NONE_KEY}</kbd>
        </button>
    }
    .into_any()
}

pub fn value_field(deciding: Deciding) -> AnyView {
    let field = NodeRef::<Input>::new();
    shortcuts(&[NONE_KEY], move |key| {
        if key == NONE_KEY {
            deciding.decide(Command::NoneSeen);
        }
        key == NONE_KEY || (key == VALUE_KEY && field.get_untracked().is_some_and(|field| field.focus().is_ok()))
    });
    // What was typed for one passage never stays for the next.
    let stored = Memo::new(move |_| (deciding.screen.spot.get(), deciding.screen.with(|shown| shown.value.clone())));
    Effect::new(move || deciding.value.set(stored.get().1));
    let key = move |event: web_sys::KeyboardEvent| {
        if matches!(event.key().as_str(), "Enter" | "Escape") && !event.is_composing() {
            let _ = event_target::<web_sys::HtmlElement>(&event).blur();
            if event.key() == "Enter" {
                deciding.judge(Some(true));
            }
        }
    };
    let select_all = |event: web_sys::FocusEvent| event_target::<web_sys::HtmlInputElement>(&event).select();
    let read = move || {
        let [read, all] = deciding.screen.with(|shown| shown.read_here);
        format!("{read} of {} read in this document", counted(all, "passage"))
    };
    view! {
        <div class="row tight answering">
            <input
                node_ref=field
                class="grow"
                dir="auto"
                spellcheck="false"
                autocomplete="off"
                aria-label="Value"
                aria-keyshortcuts=VALUE_KEY
                placeholder="Value: type it (v), or select it in the text and press y"
                prop:value=deciding.value
                on:input=move |event| deciding.value.set(event_target_value(&event))
                on:focus=select_all
                on:keydown=key
            />
            <span class="hint">{read}</span>
        </div>
    }
    .into_any()
}

fn row_choice(review: Review) -> AnyView {
    let columns = review.app.columns();
    let options = Signal::derive(move || [vec![BY_DOCUMENT.to_owned()], columns.get()].concat());
    let chosen = Signal::derive(move || rows_by(review).unwrap_or_else(|| BY_DOCUMENT.to_owned()));
    let choose = move |name: String| review.send(Command::SeekAnswers((name != BY_DOCUMENT).then_some(name)));
    let choice = move || select("An answer for each", options, chosen, Callback::new(choose));
    (move || (!columns.read().is_empty()).then(choice)).into_any()
}

/// Stands in the place of the advice on stopping.
pub fn progress(review: Review) -> AnyView {
    let counts = Memo::new(move |_| review.guidance.get()?.answers);
    let named = move || {
        let shown = |count: fn(AnswerCounts) -> usize| counts.get().map_or("–".to_owned(), |own| grouped(count(own)));
        vec![("Found", shown(|own| own.found)), ("None", shown(|own| own.without)), ("To do", shown(|own| own.open))]
    };
    let advice = move || match counts.get()?.open {
        0 => Some(format!("Every {} has its answer. See the grid, or start another topic.", row_noun(review))),
        _ => Some(format!("Say whether the passage answers the question for this {}.", row_noun(review))),
    };
    let grid = anchor("See the grid".to_owned(), move |link| {
        review.lead_away(link, View::Results);
        link.results = ResultsPart::Answers;
    });
    view! {
        {figures("Progress", named)}
        <div class="advice" aria-live="polite">
            <p><strong>{advice}</strong></p>
            <p class="hint">"“Not relevant” shows the next likeliest passage. When they have stopped looking likely, say that there is none."</p>
        </div>
        <div class="row">{row_choice(review)}{grid}</div>
    }
    .into_any()
}

/// Offered at the start, where the pile is of several documents that are too long to read whole.
pub fn proposal(review: Review) -> AnyView {
    let is_apt = Memo::new(move |_| {
        review.topic.read().as_ref().is_some_and(|topic| topic.unit == Unit::Passage)
            && review.app.opened.get().is_some_and(|opened| opened.documents.len() > 1)
            && review.guidance.get().is_some_and(|guidance| guidance.advice.read == 0)
    });
    let offer = move || {
        let seek = button("Read for an answer in each", "", move || review.send(Command::SeekAnswers(None)));
        view! { <div class="message"><p>"Do you owe an answer for each document, and not every passage?"</p>{seek}</div> }
    };
    (move || is_apt.get().then(offer)).into_any()
}
