//! One cell of the grid: its state, value, quote and place.

use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::listing::Listing;
use crate::web::link::{Link, ResultsPart};
use hare_core::ids::Id;
use hare_review::report::results::answers::{AnswerState, RowAnswer};
use hare_review::workspace::GridCell;

const HOW_TO: &str = "A click on a cell opens its passage. Hatched cells are suggestions that nobody has checked: they \
    are in no count or download until you accept them.";

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Position {
    pub row: usize,
    pub column: usize,
}

/// Why all of its row is empty.
pub fn trouble(cell: &GridCell) -> Option<String> {
    (cell.answer.state == AnswerState::Unreadable).then(|| format!("Could not be read: {}", cell.answer.place))
}

/// The class, and the cell's first words.
fn state(GridCell { answer, suggestion, is_screened, .. }: &GridCell) -> (&'static str, String) {
    let RowAnswer { state, value, .. } = answer;
    let (class, words) = match state {
        _ if suggestion.is_some() => ("suggested", "Suggested"),
        AnswerState::Found if *is_screened && value.is_empty() => ("yes", "Included"),
        AnswerState::ReadToEnd if *is_screened => ("no", "Excluded"),
        AnswerState::Found if value.is_empty() => ("yes", "Found"),
        AnswerState::Found => ("yes", &value[..]),
        AnswerState::Conflict => ("doubtful", "Reviewers differ"),
        AnswerState::Unsure => ("doubtful", "Unsure"),
        AnswerState::NoneSeen => ("none", "None seen"),
        AnswerState::ReadToEnd => ("none", "None, read to the end"),
        AnswerState::PartlyRead => ("open", "Partly read"),
        AnswerState::NotRead => ("open", "Not read"),
        AnswerState::NotAsked => ("open", "Not asked"),
        AnswerState::NoText | AnswerState::Unreadable => ("doubtful", "No text"),
    };
    (class, words.to_owned())
}

fn place(cell: &GridCell) -> String {
    cell.suggestion.as_ref().map_or(&cell.answer.place, |own| &own.place).clone()
}

fn contents(cell: GridCell) -> AnyView {
    let (class, words) = state(&cell);
    // Those are the reviewers' different values, or the reasons for an exclusion.
    let has_aside = cell.answer.state != AnswerState::Found && !cell.answer.value.is_empty();
    view! {
        <span class=format!("state {class}")><bdi>{words}</bdi></span>
        <bdi class="place">{place(&cell)}</bdi>
        <span class="quote" dir="auto">{if has_aside { cell.answer.value } else { cell.excerpt }}</span>
    }
    .into_any()
}

/// Its button stays while its contents change, and so keeps the focus.
pub fn show(
    listing: Listing,
    at: Position,
    cell: Memo<Option<(Id, GridCell)>>,
    position: RwSignal<Option<Position>>,
    accept: Callback<()>,
) -> AnyView {
    let open = move |_| {
        if let Some((topic, GridCell { spot: Some(spot), answer, .. })) = cell.get_untracked() {
            position.set(Some(at));
            let is_to_settle =
                answer.state == AnswerState::Conflict && untrack(|| listing.with(|own| own.conflicts > 0));
            let to_passage = listing.to_passage(topic, spot);
            let change = move |link: &mut Link| match is_to_settle {
                true => (link.topic, link.results) = (Some(topic), ResultsPart::Reviewers),
                false => to_passage(link),
            };
            // History must have the cell before it takes its next step.
            queue_microtask(move || listing.review.app.go(change));
        }
    };
    let is_suggested = Memo::new(move |_| cell.read().as_ref().is_some_and(|(_, cell)| cell.suggestion.is_some()));
    let accept_once = move |click: web_sys::MouseEvent| _ = (click.detail() <= 1).then(|| accept.run(()));
    view! {
        <td class:hatched=is_suggested>
            <button
                class="cell"
                data-cell=format!("{} {}", at.row, at.column)
                tabindex=move || if position.get().unwrap_or_default() == at { "0" } else { "-1" }
                on:focus=move |_| position.set(Some(at))
                on:click=open
            >
                {move || cell.get().map(|(_, cell)| contents(cell))}
            </button>
            {move || is_suggested.get().then(|| view! { <button class="accept" tabindex="-1" on:click=accept_once>"Accept"</button> })}
        </td>
    }
    .into_any()
}

/// The whole of the cell in focus, which has no room for it.
pub fn in_full(cell: Memo<Option<GridCell>>) -> AnyView {
    let shown = move || {
        let Some(cell) = cell.get() else { return view! { <p class="hint">{HOW_TO}</p> }.into_any() };
        let keys = if cell.suggestion.is_some() {
            "· Nobody has checked it. Press y to accept it, or Enter to open it."
        } else {
            ""
        };
        let (title, place) = (state(&cell).1, place(&cell));
        view! {
            <p><strong><bdi>{title}</bdi></strong>" "<bdi class="muted">{place}</bdi>" "<span class="muted">{keys}</span></p>
            {(!cell.answer.note.is_empty()).then(|| view! { <p>"Note: "<bdi>{cell.answer.note}</bdi></p> })}
            <p dir="auto">{cell.suggestion.map_or(cell.answer.quote, |own| own.quote)}</p>
        }
        .into_any()
    };
    view! { <div tabindex="0" role="group" aria-label="The cell in full">{shown}</div> }.into_any()
}
