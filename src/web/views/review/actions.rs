//! What the reader can do to the unit on screen, as keys and as buttons.

use leptos::prelude::*;

use super::answering;
use super::deciding::Deciding;
use super::topic::others;
use crate::web::keys::shortcuts;
use crate::web::parts::dropdown::dropdown;
use crate::web::parts::fields::{button, check};
use hare_review::editing::Resize;
use hare_review::topic::Topic;
use hare_review::workspace::{Command, Marking};

struct Action {
    name: &'static str,
    key: &'static str,
    act: fn(Deciding),
}

const fn action(name: &'static str, key: &'static str, act: fn(Deciding)) -> Action {
    Action { name, key, act }
}

/// Each with its button's class.
const VERDICTS: [(Action, &str); 3] = [
    (action("Relevant", "y", |deciding| deciding.judge(Some(true))), "primary yes"),
    (action("Not relevant", "x", |deciding| deciding.judge(Some(false))), "no"),
    (action("Unsure", "s", |deciding| deciding.judge(None)), "plain"),
];
const UNDO: Action = action("Undo", "u", Deciding::undo);
const MARKS: [Action; 3] = [
    action("Mark", "a", |deciding| deciding.mark(Marking::Accept)),
    action("Strike out", "r", |deciding| deciding.mark(Marking::Reject)),
    action("Unmark", "d", |deciding| deciding.mark(Marking::Unmark)),
];
const FURTHER: [Action; 10] = [
    action("Next", "j", |deciding| deciding.turn(1)),
    action("Previous", "k", |deciding| deciding.turn(-1)),
    action("Redo", "U", Deciding::redo),
    action("Mark for another topic", "t", |deciding| deciding.offers_topics.set(true)),
    action("Next highlight", "n", |deciding| deciding.skip(true)),
    action("Previous highlight", "p", |deciding| deciding.skip(false)),
    action("Start it earlier", "[", |deciding| deciding.mark(Marking::Resize(Resize::StartEarlier))),
    action("Start it later", "{", |deciding| deciding.mark(Marking::Resize(Resize::StartLater))),
    action("End it earlier", "}", |deciding| deciding.mark(Marking::Resize(Resize::EndEarlier))),
    action("End it later", "]", |deciding| deciding.mark(Marking::Resize(Resize::EndLater))),
];
const COMPLETE: Action =
    action("Nothing else here is relevant (c)", "c", |deciding| deciding.decide(Command::ToggleComplete));
/// Holding one of these down is one press.
const ONCE: [&str; 9] = ["y", "x", "s", "c", "a", "r", "d", "u", "U"];

/// While the caller is shown.
pub fn take_keys(deciding: Deciding) {
    shortcuts(&ONCE, move |key| {
        let verdicts = VERDICTS.iter().map(|(action, _)| action);
        let mut actions = verdicts.chain(&MARKS).chain(&FURTHER).chain([&UNDO, &COMPLETE]);
        actions.find(|action| action.key == key).map(|action| (action.act)(deciding)).is_some()
    });
}

fn buttons(deciding: Deciding, actions: &'static [Action]) -> AnyView {
    let one = |action: &'static Action| button(action.name, action.key, move || (action.act)(deciding));
    actions.iter().map(one).collect::<Vec<_>>().into_any()
}

/// The second click of a double click would decide on a unit that nobody has read.
pub fn decision_button(name: String, key: &'static str, class: &'static str, press: impl Fn() + 'static) -> AnyView {
    let click = move |click: web_sys::MouseEvent| _ = (click.detail() <= 1).then(&press);
    view! { <button class=class aria-keyshortcuts=key on:click=click>{name}<kbd aria-hidden="true">{key}</kbd></button> }
        .into_any()
}

pub fn bar(deciding: Deciding) -> AnyView {
    let screen = deciding.screen;
    let verdict = |(action, class): &'static (Action, &'static str)| {
        decision_button(action.name.to_owned(), action.key, class, move || (action.act)(deciding))
    };
    let can_undo = Memo::new(move |_| screen.review.with_overview(|overview| overview.has_decided));
    view! {
        <div class="verdicts">
            {VERDICTS.iter().map(verdict).collect::<Vec<_>>()}
            {move || screen.seeks_answers.get().then(|| answering::row_button(deciding))}
            <span class="last">{move || can_undo.get().then(|| buttons(deciding, std::slice::from_ref(&UNDO)))}</span>
        </div>
    }
    .into_any()
}

fn topic_menu(deciding: Deciding, topics: Memo<Vec<Topic>>) -> AnyView {
    let item = move |topic: Topic| {
        let name = topic.name.clone();
        view! { <button on:click=move |_| deciding.mark_for(&topic)><bdi>{name}</bdi></button> }
    };
    let items = move || topics.get().into_iter().map(item).collect_view();
    dropdown("For another topic", deciding.offers_topics, items.into_any())
}

/// It floats over the text while some of that is selected or pointed at.
pub fn selection_bar(deciding: Deciding) -> AnyView {
    let topics = others(deciding.screen.review);
    let has_topics = Memo::new(move |_| !topics.read().is_empty());
    Effect::new(move || {
        if deciding.offers_topics.get() && !has_topics.get() {
            deciding.offers_topics.set(false);
            deciding.status.set("There is no other topic yet. Add one on Start.".to_owned());
        }
    });
    let is_pointing = move || deciding.cursor.read().is_some() || deciding.offers_topics.get();
    let is_wanted = Memo::new(move |_| deciding.has_selection.get() || is_pointing());
    let can_answer = Memo::new(move |_| deciding.screen.seeks_answers.get() && deciding.has_selection.get());
    let bar = move || {
        view! {
            // A press would otherwise end the selection that it is about.
            <div class="pointed" role="group" aria-label="Selected text" on:mousedown=|event| event.prevent_default()>
                {move || can_answer.get().then(|| button("Use as the answer", "v", move || deciding.judge(Some(true))))}
                {buttons(deciding, &MARKS)}
                {move || has_topics.get().then(|| topic_menu(deciding, topics))}
            </div>
        }
    };
    (move || is_wanted.get().then(bar)).into_any()
}

pub fn further(deciding: Deciding) -> AnyView {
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
    let stay = move || button("Relevant, and find more here", answering::STAY_KEY, move || deciding.answer(true));
    view! {
        <details class="further">
            <summary>"Keys and more actions"</summary>
            {move || deciding.screen.seeks_answers.get().then(stay)}
            {buttons(deciding, &FURTHER)}
            {check(COMPLETE.name.to_owned(), is_complete, tick)}
        </details>
    }
    .into_any()
}
