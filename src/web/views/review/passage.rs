//! The unit on screen in its context, with the buttons and keys that judge it.

use leptos::prelude::*;

use super::decisions::{Deciding, Segments};
use super::place::Place;
use super::{remarks, repeats};
use crate::web::browser::mark;
use crate::web::job::Shared;
use crate::web::keys::shortcuts;
use crate::web::parts::fields::{button, check};
use crate::web::parts::reader::Reader;
use crate::web::review::Catalogued;
use hare_core::corpus::offsets::CharRange;
use hare_core::passages::Unit;
use hare_core::report::wording::counted;
use hare_core::review::editing::Resize;
use hare_core::review::event::{Decision, Extent};

struct Action {
    name: &'static str,
    key: &'static str,
    act: fn(Deciding) -> Option<()>,
}

const fn action(name: &'static str, key: &'static str, act: fn(Deciding) -> Option<()>) -> Action {
    Action { name, key, act }
}

const VERDICTS: [Action; 3] = [
    action("Relevant", "y", |deciding| deciding.judge(Some(true))),
    action("Not relevant", "x", |deciding| deciding.judge(Some(false))),
    action("Unsure", "s", |deciding| deciding.judge(None)),
];
const MOVES: [Action; 4] = [
    action("Previous", "k", |deciding| deciding.place.turn(-1)),
    action("Next", "j", |deciding| deciding.place.turn(1)),
    action("Undo", "u", Deciding::undo),
    action("Redo", "U", Deciding::redo),
];
const MARKS: [Action; 3] = [
    action("Accept", "a", |deciding| deciding.mark(Decision::Accept)),
    action("Reject", "r", |deciding| deciding.mark(Decision::Reject)),
    action("Unmark", "d", |deciding| deciding.mark(Decision::Unmark)),
];
const FINER: [Action; 6] = [
    action("Previous segment", "p", |deciding| deciding.skip(false)),
    action("Next segment", "n", |deciding| deciding.skip(true)),
    action("Start earlier", "[", |deciding| deciding.resize(Resize::StartEarlier)),
    action("Start later", "{", |deciding| deciding.resize(Resize::StartLater)),
    action("End earlier", "}", |deciding| deciding.resize(Resize::EndEarlier)),
    action("End later", "]", |deciding| deciding.resize(Resize::EndLater)),
];
const COMPLETE: Action = action("Nothing else here is relevant (c)", "c", Deciding::toggle_complete);
/// Holding one of these down is one press.
const ONCE: [&str; 9] = ["y", "x", "s", "c", "a", "r", "d", "u", "U"];

/// A search's words, or else a trained set's segments, or else the words that weigh with the learner.
fn suggested(place: Place) -> Option<Vec<CharRange>> {
    let unit = place.unit.get()?;
    if let Some(searched) = place.listings.searched.get()
        && let Some(found) = searched.found.best.iter().find(|found| found.unit == unit)
    {
        return Some(found.words.clone());
    }
    if let Some(guide) = place.review.subject.guide.get() {
        let row = guide.row_at(place.document.get()?.index)?;
        return Some(guide.highlights(row, &place.review.app.settings_of(&guide)?).segments());
    }
    let outlook = place.review.learning.outlook.get()?;
    (outlook.now.shown == Some(unit)).then(|| outlook.now.highlights.clone())
}

fn deciding(place: Place) -> Deciding {
    let suggested = Memo::new(move |_| suggested(place).unwrap_or_default());
    let repeated = Memo::new(move |_| repeats::exact(place));
    let segments = Memo::new(move |_| {
        let marks = place.review.subject.marks(place.document.get()?.index)?;
        Some(Segments::new(suggested.get(), repeated.get(), marks))
    });
    let appearance =
        Memo::new(move |_| Some(Shared::new(segments.read().as_ref()?.appearance(place.document.get()?.text()))));
    let deciding = Deciding {
        place,
        segments,
        appearance,
        cursor: place.review.app.linked_cursor(place.document),
        frame: NodeRef::new(),
        with_copies: RwSignal::new(true),
        status: RwSignal::new(""),
        drawn: StoredValue::new(None),
    };
    Effect::new(move || {
        let unit = place.unit.get();
        request_animation_frame(move || {
            deciding.drawn.try_set_value(unit);
            mark("unit-drawn");
        });
    });
    deciding
}

fn buttons(deciding: Deciding, actions: &'static [Action]) -> AnyView {
    let one = |action: &'static Action| button(action.name, action.key, move || _ = (action.act)(deciding));
    actions.iter().map(one).collect::<Vec<_>>().into_any()
}

fn verdict_button(deciding: Deciding, action: &'static Action) -> AnyView {
    // The second click of a double click would judge a unit that nobody has read.
    let press = move |click: web_sys::MouseEvent| {
        if click.detail() <= 1 {
            (action.act)(deciding);
        }
    };
    view! {
        <button class:primary={action.key != "s"} aria-keyshortcuts=action.key on:click=press>
            {action.name}
            <kbd aria-hidden="true">{action.key}</kbd>
        </button>
    }
    .into_any()
}

/// Its file and page, where they are known.
fn origin(place: Place) -> Option<String> {
    let open = place.document.get()?;
    let document = open.document();
    let file = document.file().filter(|file| *file != document.id).map(str::to_owned);
    let page = document.page_at(place.entry()?.range.start).map(|page| format!("page {page}"));
    Some(file.into_iter().chain(page).collect::<Vec<_>>().join(", "))
}

fn heading(place: Place) -> AnyView {
    let title = move || place.document.get().map(|document| document.id().to_owned());
    let verdict = move || match place.verdict_of(place.unit.get()?) {
        Some(verdict) if verdict.relevant => Some("Marked relevant"),
        Some(_) => Some("Marked not relevant"),
        None if place.is_unsure(place.unit.get()?) => Some("Set aside as unsure"),
        None => Some("No verdict yet"),
    };
    view! {
        <div class="row heading">
            <h2 data-reviewing>
                <bdi>{title}</bdi>
            </h2>
            <bdi class="muted origin">{move || origin(place)}</bdi>
            <span class="muted" aria-live="polite">
                {verdict}
            </span>
        </div>
    }
    .into_any()
}

fn duplicates(documents: &Catalogued, unit: usize) -> Option<AnyView> {
    let copies: Vec<usize> = documents.catalog.copies(unit).collect();
    let first = &documents.opened.documents[documents.catalog.entries()[*copies.first()?].document].document.id;
    let others = if copies.len() > 1 { format!(" and {} more", copies.len() - 1) } else { String::new() };
    Some(view! { <span class="hint">"Shares its verdict with its duplicate "<bdi>{first.clone()}</bdi>{others}"."</span> }.into_any())
}

fn copies(deciding: Deciding) -> Option<AnyView> {
    let subject = deciding.place.review.subject;
    let documents = subject.documents.get()?;
    let unit = deciding.place.unit.get().filter(|&unit| unit < documents.catalog.entries().len())?;
    if documents.catalog.unit() == Unit::Document {
        return duplicates(&documents, unit);
    }
    let count =
        subject.with_standing(|standing| Some(standing.progress.open_copies(&documents.catalog, unit).count()))?;
    let label = format!("Also judge {}", counted(count, "identical passage"));
    (count > 0)
        .then(|| check(label, deciding.with_copies.into(), Callback::new(move |on| deciding.with_copies.set(on))))
}

fn marking(deciding: Deciding) -> AnyView {
    // A refused tick must come off again.
    let ticks = Trigger::new();
    let is_complete = Signal::derive(move || {
        ticks.track();
        deciding.is_complete()
    });
    let tick = Callback::new(move |_| {
        deciding.toggle_complete();
        ticks.notify();
    });
    view! {
        <div class="row tight">
            <span class="hint">"Selected text:"</span>
            {buttons(deciding, &MARKS)}
            {check(COMPLETE.name.to_owned(), is_complete, tick)}
        </div>
        <details class="finer">
            <summary>"Step through highlights, and move their ends"</summary>
            <div class="row tight">{buttons(deciding, &FINER)}</div>
        </details>
    }
    .into_any()
}

pub fn show(place: Place) -> AnyView {
    let deciding = deciding(place);
    shortcuts(&ONCE, move |key| {
        let mut actions = VERDICTS.iter().chain(&MOVES).chain(&MARKS).chain(&FINER).chain([&COMPLETE]);
        actions.find(|action| action.key == key).map(|action| (action.act)(deciding)).is_some()
    });
    let focus = Memo::new(move |_| match deciding.extent()? {
        Extent::Passage(range) => Some(range),
        Extent::Document => None,
    });
    let Deciding { appearance, cursor, frame, .. } = deciding;
    view! {
        {heading(place)}
        <div class="row verdicts">
            {VERDICTS.iter().map(|action| verdict_button(deciding, action)).collect::<Vec<_>>()}
            <span class="row tight">{buttons(deciding, &MOVES)}</span>
            {move || copies(deciding)}
        </div>
        <p class="status" role="status">
            {move || deciding.status.get()}
        </p>
        <Reader document=place.document appearance cursor frame focus />
        {remarks::show(deciding)}
        {marking(deciding)}
    }
    .into_any()
}
