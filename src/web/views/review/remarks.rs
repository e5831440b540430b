//! The answer, the codes and the note on the unit on screen.

use leptos::html::Textarea;
use leptos::prelude::*;

use super::answering;
use super::deciding::Deciding;
use crate::web::keys::shortcuts;
use crate::web::review::{Draft, Review};
use hare_core::ids::Id;
use hare_review::workspace::{Command, Spot};

/// The topic's first codes have these keys.
static CODE_KEYS: [&str; 9] = ["1", "2", "3", "4", "5", "6", "7", "8", "9"];
const NOTE_KEY: &str = "m";

fn has_code(deciding: Deciding, code: &str) -> bool {
    deciding.screen.with(|shown| shown.codes.iter().any(|own| own == code))
}

fn toggle(deciding: Deciding, code: &str) {
    deciding.decide(Command::ToggleCode { code: code.to_owned(), with_copies: deciding.with_copies().get() });
}

fn offered(review: Review) -> Vec<String> {
    review.topic.read().as_ref().map(|topic| topic.codes.clone()).unwrap_or_default()
}

/// A code that the topic no longer offers stays where it was applied, until it is taken off.
fn withdrawn(deciding: Deciding, offered: &[String]) -> Vec<String> {
    deciding.screen.with(|shown| shown.codes.iter().filter(|code| !offered.contains(code)).cloned().collect())
}

fn code_button(deciding: Deciding, code: String, key: Option<&'static str>) -> AnyView {
    let code = StoredValue::new(code);
    let is_applied = move || has_code(deciding, &code.read_value()).to_string();
    view! {
        <button class="code" aria-pressed=is_applied aria-keyshortcuts=key on:click=move |_| toggle(deciding, &code.get_value())>
            <bdi>{code.get_value()}</bdi>
            {key.map(|key| view! { <kbd aria-hidden="true">{key}</kbd> })}
        </button>
    }
    .into_any()
}

fn codes(deciding: Deciding) -> AnyView {
    let offered = Memo::new(move |_| offered(deciding.screen.review));
    let withdrawn = Memo::new(move |_| withdrawn(deciding, &offered.read()));
    let keyed = move |(at, code)| code_button(deciding, code, CODE_KEYS.get(at).copied());
    view! {
        {move || offered.get().into_iter().enumerate().map(keyed).collect::<Vec<_>>()}
        {move || withdrawn.get().into_iter().map(|code| code_button(deciding, code, None)).collect::<Vec<_>>()}
    }
    .into_any()
}

/// Each unit gets a field of its own, so that what was typed can never land on the next.
fn note_field(deciding: Deciding, field: NodeRef<Textarea>, spot: Spot, topic: Id) -> Option<AnyView> {
    let review = deciding.screen.review;
    let document = deciding.screen.document.get_untracked()?.id().to_owned();
    let stored = Memo::new(move |before: Option<&String>| {
        let own = deciding.screen.with(|shown| (shown.spot == spot).then(|| shown.note.clone()));
        own.or(before.cloned()).unwrap_or_default()
    });
    let type_on = move |event| {
        let text = event_target_value(&event);
        // A browser tells of no change where the text is back as it was, so that is no draft.
        let is_changed = text != stored.get_untracked();
        review.keep_draft(is_changed.then(|| Draft { topic, document: document.clone(), offset: spot.offset, text }));
    };
    let change = move |event| {
        let note = Command::Note { topic, spot, text: event_target_value(&event) };
        review.send_then(note, move |_| review.keep_draft(None));
    };
    let key = move |event: web_sys::KeyboardEvent| {
        let ends = event.key() == "Escape" || (event.key() == "Enter" && !event.shift_key());
        if ends && !event.is_composing() {
            event.prevent_default();
            let _ = event_target::<web_sys::HtmlElement>(&event).blur();
        }
    };
    let note = view! {
        <textarea
            node_ref=field
            rows="1"
            dir="auto"
            spellcheck="false"
            autocomplete="off"
            aria-label="Note"
            aria-keyshortcuts=NOTE_KEY
            placeholder="Note (m)"
            prop:value=stored
            on:input=type_on
            on:change=change
            on:keydown=key
        ></textarea>
    };
    Some(note.into_any())
}

pub fn show(deciding: Deciding) -> AnyView {
    let field = NodeRef::<Textarea>::new();
    shortcuts(&CODE_KEYS, move |key| {
        if key == NOTE_KEY {
            return field.get_untracked().is_some_and(|field| field.focus().is_ok());
        }
        let offered = offered(deciding.screen.review);
        let keyed = CODE_KEYS.iter().zip(&offered).find(|(own, _)| **own == key);
        keyed.map(|(_, code)| toggle(deciding, code)).is_some()
    });
    // A keyed list of one makes the field anew, where a closure would reuse it.
    let units = move || deciding.screen.spot.get().zip(deciding.screen.review.topic.get().map(|topic| topic.id));
    view! {
        <div class="remarks">
            <h3>{move || format!("This {}", deciding.screen.review.noun())}</h3>
            {move || deciding.screen.seeks_answers.get().then(|| answering::value_field(deciding))}
            <div class="row tight">{codes(deciding)}</div>
            <For each=units key=|&(spot, topic)| (spot.document, spot.offset, topic) children=move |(spot, topic)| note_field(deciding, field, spot, topic) />
        </div>
    }
    .into_any()
}
