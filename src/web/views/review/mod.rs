//! Going down the ranking by hand: verdicts, corrections, and when to stop.

mod desk;
mod files;
mod progress;
mod queue;
mod segments;

use leptos::prelude::*;

use crate::web::keys::shortcuts;
use crate::web::parts::fields::{anchor, button, check, optional};
use crate::web::parts::figures::excerpt;
use crate::web::parts::reader::Reader;
use crate::web::state::app;
use desk::Desk;
use hare_core::analysis::snippet::Excerpt;
use hare_core::corpus::offsets::TextIndex;

/// A button's name, its key, and what it does.
type Action = (&'static str, &'static str, fn(Desk) -> Option<()>);

const ON_DOCUMENT: [Action; 5] = [
    ("Relevant", "y", |desk| desk.judge(true)),
    ("Not relevant", "x", |desk| desk.judge(false)),
    ("Previous", "k", |desk| desk.turn(-1)),
    ("Next", "j", |desk| desk.turn(1)),
    ("Undo", "u", Desk::undo),
];
const ON_SEGMENT: [Action; 5] = [
    ("Accept", "a", |desk| desk.decide(Some(true))),
    ("Reject", "r", |desk| desk.decide(Some(false))),
    ("Unmark", "d", |desk| desk.decide(None)),
    ("Previous segment", "p", |desk| desk.skip(false)),
    ("Next segment", "n", |desk| desk.skip(true)),
];
const ON_ENDS: [Action; 4] = [
    ("Start earlier", "[", |desk| desk.resize([-1, 0])),
    ("Start later", "{", |desk| desk.resize([1, 0])),
    ("End earlier", "}", |desk| desk.resize([0, -1])),
    ("End later", "]", |desk| desk.resize([0, 1])),
];

/// The segments that repeat text further up, each with a link to where it first occurs.
fn repeats(desk: Desk) -> Option<AnyView> {
    let queue = desk.queue.get()?;
    let place = desk.place.get()?;
    let prepared = &queue.current.prepared;
    let mut repeats = queue.arranged.repeats(&queue.current, place);
    repeats.retain(|repeat| repeat.likeness == hare_core::analysis::repeats::Likeness::Exact);
    if repeats.is_empty() {
        return None;
    }
    let text = TextIndex::new(prepared.text(queue.arranged.documents[place].row));
    let items = repeats.iter().map(|repeat| {
        let id = &prepared.document(repeat.source_row).id;
        view! {
            <li>
                {excerpt(Excerpt::new(&text, repeat.segment, 0))}" is first in "
                {anchor(id.clone(), queue::to_review(id.clone(), Some(repeat.source.start)))}
            </li>
        }
    });
    Some(
        view! {
            <h2>"Repeated segments"</h2>
            <ul class="repeats">{items.collect::<Vec<_>>()}</ul>
        }
        .into_any(),
    )
}

fn review(label: String) -> AnyView {
    let desk = Desk::start(label);
    let set_complete = move |on: bool| {
        desk.edit(|marks, now| {
            marks.set_complete(on, now);
            Some(())
        })
    };
    let is_complete = Signal::derive(move || desk.marks.get().is_some_and(|marks| marks.complete));
    shortcuts(&["y", "x"], move |key| {
        let action = ON_DOCUMENT.iter().chain(&ON_SEGMENT).chain(&ON_ENDS).find(|(_, own, _)| *own == key);
        action.map(|(.., act)| act(desk)).or_else(|| (key == "c").then(|| set_complete(!is_complete.get()))).is_some()
    });
    let buttons = move |actions: &[Action]| {
        actions.iter().map(|&(name, key, act)| button(name, key, move || _ = act(desk))).collect::<Vec<_>>()
    };
    let title = move || desk.document.get().map_or("No document".to_owned(), |document| document.id().to_owned());
    let verdict = move || match desk.marks.get().and_then(|marks| marks.relevant) {
        Some(true) => "Marked relevant",
        Some(false) => "Marked not relevant",
        None => "No verdict yet",
    };
    let total = Memo::new(move |_| desk.queue.get().map_or(0, |queue| queue.arranged.documents.len()));
    view! {
        {files::warning()}
        <div class="reading review fill">
            <div class="centre">
                <div class="row">{queue::toolbar(desk.queue)}</div>
                {queue::list(desk.queue, desk.place, Callback::new(move |row| desk.marks_of(row)?.relevant))}
            </div>
            <div class="centre">
                <div class="row heading">
                    <h2 data-reviewing>
                        <bdi>{title}</bdi>
                    </h2>
                    <span class="muted" aria-live="polite">
                        {verdict}
                    </span>
                </div>
                <div class="row">{buttons(&ON_DOCUMENT)}</div>
                <Reader document=desk.document appearance=desk.look cursor=desk.cursor frame=desk.frame />
                <div class="row tight">{buttons(&ON_SEGMENT)}</div>
                <div class="row tight">{buttons(&ON_ENDS)}</div>
                <div class="row spread">
                    {check(
                        "Nothing else here is relevant (c)".to_owned(),
                        is_complete,
                        Callback::new(move |on| _ = set_complete(on)),
                    )} <span class="hint">"To add a segment, select text and accept it."</span>
                </div>
            </div>
            <aside aria-label="Progress and files">
                {move || repeats(desk)} {progress::show(Memo::new(move |_| desk.verdicts()), total)}
                {files::menu(
                    Callback::new(move |()| desk.corrected()),
                    Callback::new(move |()| desk.history.set(Vec::new())),
                )}
            </aside>
        </div>
    }
    .into_any()
}

#[component]
pub fn Review() -> impl IntoView {
    let app = app();
    // Marks are about one label, and a change of file or set starts the desk afresh.
    let subject = Memo::new(move |_| {
        let prepared = app.current.get()?.prepared.clone();
        let [label] = prepared.preparation.labels[..] else { return None };
        Some((prepared.scores.clone(), prepared.set, prepared.info().span_label(label).to_owned()))
    });
    let names = Memo::new(move |_| app.with_current(|current| current.prepared.label_names()));
    let shown = move || match subject.get() {
        Some((scores, ..)) if scores.lacks_text() => {
            view! { <p class="hint">"This file was exported without its text, so there is nothing to review."</p> }
                .into_any()
        }
        Some((.., label)) => review(label),
        None => view! {
            <p class="hint">"A review is of one label at a time."</p>
            <div class="row">
                {optional(
                    "Label to review",
                    "choose one",
                    names,
                    Memo::new(|_| None),
                    |link, label| link.choices.labels = label.into_iter().collect(),
                )}
            </div>
        }
        .into_any(),
    };
    view! {
        <h1 class="unseen">"Review"</h1>
        {shown}
    }
}
