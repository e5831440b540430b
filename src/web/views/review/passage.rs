//! The unit on screen in its context, with the buttons and keys that judge it.

use leptos::prelude::*;

use super::deciding::{Deciding, OnScreen, Segments};
use super::{answering, remarks, repeats};
use crate::web::job::Shared;
use crate::web::keys::shortcuts;
use crate::web::link::{ResultsPart, View};
use crate::web::parts::fields::{anchor, button, check};
use crate::web::parts::reader::Reader;
use hare_core::corpus::offsets::CharRange;
use hare_core::report::wording::counted;
use hare_review::editing::Resize;
use hare_review::workspace::{Command, Marking, RowState};

struct Action {
    name: &'static str,
    key: &'static str,
    act: fn(Deciding),
}

const fn action(name: &'static str, key: &'static str, act: fn(Deciding)) -> Action {
    Action { name, key, act }
}

const VERDICTS: [Action; 3] = [
    action("Relevant", "y", |deciding| deciding.judge(Some(true))),
    action("Not relevant", "x", |deciding| deciding.judge(Some(false))),
    action("Unsure", "s", |deciding| deciding.judge(None)),
];
const MOVES: [Action; 4] = [
    action("Previous", "k", |deciding| deciding.turn(-1)),
    action("Next", "j", |deciding| deciding.turn(1)),
    action("Undo", "u", Deciding::undo),
    action("Redo", "U", Deciding::redo),
];
const MARKS: [Action; 3] = [
    action("Accept", "a", |deciding| deciding.mark(Marking::Accept)),
    action("Reject", "r", |deciding| deciding.mark(Marking::Reject)),
    action("Unmark", "d", |deciding| deciding.mark(Marking::Unmark)),
];
const FINER: [Action; 6] = [
    action("Previous segment", "p", |deciding| deciding.skip(false)),
    action("Next segment", "n", |deciding| deciding.skip(true)),
    action("Start earlier", "[", |deciding| deciding.mark(Marking::Resize(Resize::StartEarlier))),
    action("Start later", "{", |deciding| deciding.mark(Marking::Resize(Resize::StartLater))),
    action("End earlier", "}", |deciding| deciding.mark(Marking::Resize(Resize::EndEarlier))),
    action("End later", "]", |deciding| deciding.mark(Marking::Resize(Resize::EndLater))),
];
const COMPLETE: Action =
    action("Nothing else here is relevant (c)", "c", |deciding| deciding.decide(Command::ToggleComplete));
/// Holding one of these down is one press.
const ONCE: [&str; 9] = ["y", "x", "s", "c", "a", "r", "d", "u", "U"];

/// A search's words, or else a trained set's segments, or else the words that weigh with the learner.
fn suggested(screen: OnScreen) -> Option<Vec<CharRange>> {
    let shown = screen.shown.get()?;
    match (shown.matches, screen.review.guiding.set.get()) {
        (Some(matches), _) => Some(matches),
        (None, Some(set)) => {
            Some(set.highlights(set.row_at(shown.spot.document)?, &screen.review.app.settings_of(&set)?).segments())
        }
        (None, None) => Some(shown.highlights),
    }
}

fn deciding(screen: OnScreen) -> Deciding {
    let segments = Memo::new(move |_| {
        Some(Segments::new(
            suggested(screen).unwrap_or_default(),
            repeats::exact(screen),
            screen.shown.read().as_ref()?,
        ))
    });
    let appearance =
        Memo::new(move |_| Some(Shared::new(segments.read().as_ref()?.appearance(screen.document.get()?.text()))));
    let deciding = Deciding {
        screen,
        segments,
        appearance,
        cursor: screen.review.app.linked_cursor(screen.document),
        frame: NodeRef::new(),
        // Identical documents are different records, and often different people's.
        copy_choices: [true, false].map(RwSignal::new),
        value: RwSignal::default(),
        status: RwSignal::default(),
        drawn: StoredValue::new(None),
    };
    Effect::new(move || {
        let spot = screen.spot.get();
        request_animation_frame(move || _ = deciding.drawn.try_set_value(spot));
    });
    deciding
}

fn buttons(deciding: Deciding, actions: &'static [Action]) -> AnyView {
    let one = |action: &'static Action| button(action.name, action.key, move || (action.act)(deciding));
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
fn origin(screen: OnScreen) -> Option<String> {
    let open = screen.document.get()?;
    let document = open.document();
    let file = document.file().filter(|file| *file != document.id).map(str::to_owned);
    let page = document.page_at(screen.spot.get()?.offset).map(|page| format!("page {page}"));
    Some(file.into_iter().chain(page).collect::<Vec<_>>().join(", "))
}

fn heading(screen: OnScreen) -> AnyView {
    let title = move || screen.document.get().map(|document| document.id().to_owned());
    let verdict = move || match screen.shown.read().as_ref()?.state {
        RowState::Judged(true) => Some("Marked relevant"),
        RowState::Judged(false) => Some("Marked not relevant"),
        RowState::Unsure => Some("Set aside as unsure"),
        RowState::Unread => Some("No verdict yet"),
    };
    view! {
        <div class="row heading">
            <h2 data-reviewing>
                <bdi>{title}</bdi>
            </h2>
            <bdi class="muted origin">{move || origin(screen)}</bdi>
            <span class="muted" aria-live="polite">
                {verdict}
            </span>
        </div>
    }
    .into_any()
}

/// The first of some documents by its id, and how many more there are.
fn named(screen: OnScreen, documents: &[usize]) -> Option<AnyView> {
    let id = screen.review.app.opened.get()?.documents.get(*documents.first()?)?.document.id.clone();
    let others = (documents.len() > 1).then(|| format!(" and {} more", documents.len() - 1));
    Some(view! { <bdi>{id}</bdi>{others}". " }.into_any())
}

fn copies(deciding: Deciding) -> AnyView {
    let screen = deciding.screen;
    let related = Memo::new(move |_| screen.with(|shown| (shown.copies, shown.folded.clone(), shown.offered.clone())));
    let shown = move || {
        let (count, folded, offered) = related.get();
        let label = format!("Also judge {}", counted(count, &format!("identical {}", screen.review.noun())));
        let choice = deciding.with_copies();
        let compare = || {
            anchor("Compare them".to_owned(), |link| {
                link.view = Some(View::Results);
                link.results = ResultsPart::Duplicates;
            })
        };
        view! {
            {(count > 0).then(|| check(label, choice.into(), Callback::new(move |on| choice.set(on))))}
            {named(screen, &folded).map(|own| view! { <span class="hint">"Shares its verdict with its duplicate "{own}</span> })}
            {named(screen, &offered).map(|own| view! { <span class="hint">"May be a duplicate of "{own}{compare()}</span> })}
        }
    };
    shown.into_any()
}

fn marking(deciding: Deciding) -> AnyView {
    // A refused tick must come off again.
    let ticks = Trigger::new();
    let is_complete = Signal::derive(move || {
        ticks.track();
        deciding.screen.with(|shown| shown.is_complete)
    });
    let tick = Callback::new(move |_| {
        (COMPLETE.act)(deciding);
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

pub fn show(screen: OnScreen) -> AnyView {
    let deciding = deciding(screen);
    shortcuts(&ONCE, move |key| {
        let mut actions = VERDICTS.iter().chain(&MOVES).chain(&MARKS).chain(&FINER).chain([&COMPLETE]);
        actions.find(|action| action.key == key).map(|action| (action.act)(deciding)).is_some()
    });
    let focus = Memo::new(move |_| screen.with(|shown| Some(shown.range)).filter(|_| !screen.is_whole_document.get()));
    let Deciding { appearance, cursor, frame, .. } = deciding;
    view! {
        {heading(screen)}
        <div class="row verdicts">
            {VERDICTS.iter().map(|action| verdict_button(deciding, action)).collect::<Vec<_>>()}
            {move || screen.seeks_answers.get().then(|| answering::none_button(deciding))}
            <span class="row tight">{buttons(deciding, &MOVES)}</span>
            {copies(deciding)}
        </div>
        {move || screen.seeks_answers.get().then(|| answering::value_field(deciding))}
        <p class="status" role="status">
            {move || deciding.status.get()}
        </p>
        <Reader document=screen.document appearance cursor frame focus />
        {remarks::show(deciding)}
        {marking(deciding)}
    }
    .into_any()
}
