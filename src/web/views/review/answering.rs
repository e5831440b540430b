//! What Review adds where each document is owed an answer: the value, "none here", and how many are left.

use leptos::html::Input;
use leptos::prelude::*;

use super::actions::decision_button;
use super::deciding::{Deciding, OnScreen};
use super::topic_list;
use crate::web::keys::shortcuts;
use crate::web::link::{ReviewOrder, View};
use crate::web::parts::fields::{anchor, button};
use crate::web::parts::meter::meter;
use crate::web::review::Review;
use hare_core::report::wording::{counted, grouped};
use hare_review::workspace::{Command, RowState};

const NONE_KEY: &str = "0";
const VALUE_KEY: &str = "v";
pub const STAY_KEY: &str = "Y";

/// What is owed one answer, such as "document" or "patient".
pub fn row_noun(review: Review) -> String {
    review.topic.read().as_ref().and_then(|topic| topic.rows_by()).unwrap_or("document").to_owned()
}

fn has_answer(screen: OnScreen) -> bool {
    screen.with(|shown| shown.is_answered_elsewhere || shown.state == RowState::Judged(true))
}

/// A row that has its answer is just left.
fn leave_row(deciding: Deciding) {
    if has_answer(deciding.screen) { deciding.screen.go_to_head() } else { deciding.decide(Command::NoneSeen) }
}

pub fn row_button(deciding: Deciding) -> AnyView {
    let screen = deciding.screen;
    shortcuts(&[NONE_KEY, STAY_KEY], move |key| {
        match key {
            NONE_KEY => leave_row(deciding),
            STAY_KEY => deciding.answer(true),
            _ => return false,
        }
        true
    });
    let state = Memo::new(move |_| {
        let is_find = screen.with(|shown| shown.state == RowState::Judged(true));
        (is_find, has_answer(screen), screen.head.read().is_some(), row_noun(screen.review))
    });
    let shown = move || {
        let leave = |name| Some(decision_button(name, NONE_KEY, "plain", move || leave_row(deciding)));
        match state.get() {
            (true, ..) => {
                Some(decision_button("Find more here".to_owned(), STAY_KEY, "plain", move || deciding.answer(true)))
            }
            (_, true, true, noun) => leave(format!("Next {noun}")),
            (_, true, false, _) => None,
            (_, false, _, noun) => leave(format!("None in this {noun}")),
        }
    };
    shown.into_any()
}

pub fn value_field(deciding: Deciding) -> AnyView {
    let field = NodeRef::<Input>::new();
    shortcuts(&[VALUE_KEY], move |key| {
        match key {
            VALUE_KEY if deciding.selection().is_some() => deciding.answer(false),
            VALUE_KEY => _ = field.get_untracked().map(|field| field.focus()),
            _ => return false,
        }
        true
    });
    // What was typed for one passage never stays for the next.
    let stored = Memo::new(move |_| (deciding.screen.spot.get(), deciding.screen.with(|shown| shown.value.clone())));
    Effect::new(move || deciding.value.set(stored.get().1));
    let is_find = move || deciding.screen.with(|shown| shown.state == RowState::Judged(true));
    // Leaving the field by a key is no correction: Enter answers, and Escape takes the typing back.
    let is_left_by_key = StoredValue::new(false);
    let key = move |event: web_sys::KeyboardEvent| {
        if matches!(event.key().as_str(), "Enter" | "Escape") && !event.is_composing() {
            is_left_by_key.set_value(true);
            let _ = event_target::<web_sys::HtmlElement>(&event).blur();
            is_left_by_key.set_value(false);
            if event.key() == "Enter" { deciding.answer(false) } else { deciding.value.set(stored.get().1) }
        }
    };
    let review = deciding.screen.review;
    let correct = move |event| {
        let place = review.topic.get().zip(deciding.screen.spot.get());
        if let Some((topic, spot)) = place.filter(|_| is_find() && !is_left_by_key.get_value()) {
            review.send(Command::Value { topic: topic.id, spot, text: event_target_value(&event) });
        }
    };
    let is_unconfirmed = Memo::new(move |_| !is_find() && deciding.value.get().trim() != stored.get().1);
    let select_all = |event: web_sys::FocusEvent| event_target::<web_sys::HtmlInputElement>(&event).select();
    view! {
        <input
            node_ref=field
            dir="auto"
            spellcheck="false"
            autocomplete="off"
            enterkeyhint="done"
            aria-label="Answer"
            aria-keyshortcuts=VALUE_KEY
            placeholder="Type the answer (v), or select it"
            prop:value=deciding.value
            on:input=move |event| deciding.value.set(event_target_value(&event))
            on:focus=select_all
            on:change=correct
            on:keydown=key
        />
        <p class="hint">{move || is_unconfirmed.get().then_some("Press Enter to give this as the answer.")}</p>
    }
    .into_any()
}

fn read_in(review: Review, order: ReviewOrder) {
    review.app.go(|link| {
        link.queue = order;
        link.leave_place();
    });
}

/// Once no row is open: a second look, the next topic, and the grid.
fn next_steps(review: Review) -> AnyView {
    let second_look = Memo::new(move |_| review.guidance.get().map_or(0, |guidance| guidance.second_look));
    let is_looking = review.app.linked(|link| link.queue == ReviewOrder::SecondLook);
    let offer = move || {
        let rows = counted(Some(second_look.get()).filter(|&count| count > 0)?, &row_noun(review));
        let (label, order) = match is_looking.get() {
            true => ("Leave the second look", ReviewOrder::default()),
            false => ("Take a second look", ReviewOrder::SecondLook),
        };
        Some(view! {
            <p>{format!("From what you found later, HARE sees a likely passage in {rows} where you saw none.")}</p>
            <div class="row">{button(label, "", move || read_in(review, order))}</div>
        })
    };
    let list = topic_list::follow(review);
    let onward = move || {
        let (list, own) = (list.get()?, review.topic.get()?.id);
        let Some(next) = list.topics.iter().find(|other| !other.is_finished && other.topic.id != own) else {
            return Some(anchor("Ask another question".to_owned(), move |link| review.lead_away(link, View::Start)));
        };
        let (id, name) = (next.topic.id, next.topic.name.clone());
        let go_on = move |_| review.send(Command::SwitchTo(id));
        Some(
            view! { <button class="onward" on:click=go_on><span>"Go on to “"<bdi>{name}</bdi>"”"</span></button> }
                .into_any(),
        )
    };
    view! {
        {offer}
        <div class="row">
            {anchor("See the grid".to_owned(), move |link| review.lead_away(link, View::Results))}
            {onward}
        </div>
    }
    .into_any()
}

/// Stands in the place of the advice on stopping.
pub fn progress(screen: OnScreen) -> AnyView {
    let review = screen.review;
    let counts = Memo::new(move |before: Option<&_>| {
        review.guidance.get().and_then(|own| own.answers).or(before.copied()).unwrap_or_default()
    });
    let is_through =
        Memo::new(move |_| counts.with(|own: &hare_review::answers::AnswerCounts| own.total() > 0 && own.open == 0));
    let has_done = Memo::new(move |_| counts.get().done() > 0);
    let details = move || {
        view! {
            <p class="hint">
                <span data-figure="Found">{move || grouped(counts.get().found)}</span>" found · "
                <span data-figure="None">{move || grouped(counts.get().without)}</span>" with none"
            </p>
        }
    };
    let advice = move || {
        let noun = row_noun(review);
        match counts.get() {
            own if own.open == 0 && own.unsure > 0 => {
                Some(format!("Only what you set aside is left: {}.", counted(own.unsure, &noun)))
            }
            _ if is_through.get() => Some(format!("Every {noun} has its answer.")),
            own if own.without == 0 && own.found < 2 => Some(format!(
                "Does the passage answer the question, even with a no? If it does not, the next likeliest in this \
                 {noun} comes. When they stop looking likely, say that there is none."
            )),
            _ => None,
        }
    };
    view! {
        <p>
            <strong data-figure="Answered">{move || counts.with(|own| format!("{} of {}", grouped(own.done()), grouped(own.total())))}</strong>
            " answered"
        </p>
        {meter(Signal::derive(move || counts.with(|own| [own.found, own.done(), own.total()])))}
        {move || has_done.get().then(details)}
        <div class="advice" aria-live="polite"><p class:hint=move || !is_through.get() class:ended=is_through>{advice}</p></div>
        {move || is_through.get().then(|| next_steps(review))}
    }
    .into_any()
}
