//! The codes and the note on the unit on screen.

use leptos::html::Textarea;
use leptos::prelude::*;

use super::decisions::Deciding;
use crate::web::keys::shortcuts;
use crate::web::parts::fields::labelled;
use crate::web::review::Review;
use hare_core::review::event::{Act, Decision};
use hare_core::review::topic::codes_in;

/// The topic's first codes have these keys.
static CODE_KEYS: [&str; 9] = ["1", "2", "3", "4", "5", "6", "7", "8", "9"];
const NOTE_KEY: &str = "m";

fn has_code(deciding: Deciding, code: &str) -> bool {
    let extent = deciding.extent();
    deciding
        .segments
        .read()
        .as_ref()
        .zip(extent)
        .is_some_and(|(segments, extent)| segments.marks.has_code(extent, code))
}

fn toggle(deciding: Deciding, code: &str) {
    deciding.decide(vec![Decision::Code { code: code.to_owned(), applies: !has_code(deciding, code) }]);
}

fn offered(review: Review) -> Vec<String> {
    review.subject.topic.read().as_ref().map(|topic| topic.codes.clone()).unwrap_or_default()
}

/// A code that the topic no longer offers stays where it was applied, until it is taken off.
fn withdrawn(deciding: Deciding, offered: &[String]) -> Option<Vec<String>> {
    let (mut applied, _) = deciding.segments.read().as_ref()?.marks.remarks_in(deciding.extent()?);
    applied.retain(|code| !offered.contains(code) && has_code(deciding, code));
    Some(applied)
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
    let offered = Memo::new(move |_| offered(deciding.place.review));
    let withdrawn = Memo::new(move |_| withdrawn(deciding, &offered.read()).unwrap_or_default());
    let keyed = move |(at, code)| code_button(deciding, code, CODE_KEYS.get(at).copied());
    view! {
        {move || offered.get().into_iter().enumerate().map(keyed).collect::<Vec<_>>()}
        {move || withdrawn.get().into_iter().map(|code| code_button(deciding, code, None)).collect::<Vec<_>>()}
    }
    .into_any()
}

pub fn codes_editor(review: Review) -> AnyView {
    let change = move |event| {
        let field = event_target::<web_sys::HtmlInputElement>(&event);
        review.record(vec![Act::Codes(codes_in(&field.value()))]);
        // The codes' keys must work at once.
        let _ = field.blur();
    };
    let value = Memo::new(move |_| offered(review).join(", "));
    let field = view! {
        <input prop:value=value placeholder="present, negated, history" spellcheck="false" on:change=change />
    };
    view! {
        {labelled("Codes, with commas between", field.into_any())}
        <p class="hint">
            "Keys 1 to 9 apply them. A code is no verdict, so give one too. Taking a code off this list leaves it where it was applied."
        </p>
    }
    .into_any()
}

/// Each unit gets a field of its own, so that what was typed can never land on the next.
fn note_field(deciding: Deciding, field: NodeRef<Textarea>) -> Option<AnyView> {
    let review = deciding.place.review;
    let unit = deciding.place.unit.get()?;
    let documents = review.subject.documents.get().filter(|own| unit < own.catalog.entries().len())?;
    let topic = review.subject.topic.read_untracked().as_ref()?.id;
    let reached = untrack(|| deciding.place.reached());
    let extent = documents.catalog.extent(unit);
    let stored = Memo::new(move |_| Some(deciding.segments.read().as_ref()?.marks.note(extent)?.to_owned()));
    let change = move |event| {
        let note = Decision::Note(event_target_value(&event).trim().to_owned());
        if review.subject.topic.read_untracked().as_ref().is_some_and(|own| own.id == topic) {
            review.record(vec![documents.catalog.judging(unit, reached, note)]);
        }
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
            class="grow"
            rows="1"
            dir="auto"
            spellcheck="false"
            aria-label="Note"
            aria-keyshortcuts=NOTE_KEY
            placeholder="Note (m)"
            prop:value=move || stored.get().unwrap_or_default()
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
        let offered = offered(deciding.place.review);
        let keyed = CODE_KEYS.iter().zip(&offered).find(|(own, _)| **own == key);
        keyed.map(|(_, code)| toggle(deciding, code)).is_some()
    });
    // A keyed list of one makes the field anew, where a closure would reuse it.
    let units = move || deciding.place.unit.get();
    view! {
        <div class="row tight remarks">
            {codes(deciding)}
            <For each=units key=|&unit| unit children=move |_| move || note_field(deciding, field) />
        </div>
    }
    .into_any()
}
