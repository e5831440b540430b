//! The grid of answers: documents by topics, a screenful at a time, to move about in by key.

use leptos::prelude::*;
use strum::VariantArray;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;

use super::cell::{self, Position};
use super::listing::{Listing, any_of, words_field};
use crate::web::job::{Shared, job};
use crate::web::parts::fields::button;
use crate::web::parts::messages::hint;
use crate::web::parts::query_note::query_note;
use crate::web::parts::rows::following;
use crate::web::review::Indexing;
use hare_core::ids::Id;
use hare_core::report::wording::grouped;
use hare_review::report::results::answers::AnswerState;
use hare_review::workspace::{Command, Grid, GridCell, GridColumn, GridQuery, GridRow};
use hare_worker::ReviewRequest;

const ROW_HEIGHT: f64 = 84.0;
const WINDOWS_KEPT: usize = 3;
const ROWS_TO_A_PAGE: usize = 8;
/// A row that was scrolled to may take some frames to come.
const FRAMES_TO_FOCUS: usize = 120;

#[derive(Clone, Copy)]
struct Sheet {
    listing: Listing,
    /// The latest is first.
    windows: RwSignal<Vec<Shared<Grid>>>,
    is_fetching: StoredValue<bool>,
    columns: Memo<Vec<GridColumn>>,
    count: Memo<usize>,
    /// The cell that has the focus, or last had it.
    position: RwSignal<Option<Position>>,
    /// The topics of the suggestions that were accepted here, to take them back.
    accepted: RwSignal<Vec<Id>>,
}

fn focus(Position { row, column }: Position, frames_left: usize) {
    match document().query_selector(&format!("[data-cell='{row} {column}']")) {
        Ok(Some(cell)) => _ = cell.unchecked_into::<web_sys::HtmlElement>().focus(),
        _ if frames_left > 0 => request_animation_frame(move || focus(Position { row, column }, frames_left - 1)),
        _ => {}
    }
}

impl Sheet {
    fn start(listing: Listing) -> Self {
        let review = listing.review;
        let remembered = review.app.remembered("grid-cell");
        let kept: Option<Position> = remembered.get_untracked().and_then(|json| serde_json::from_str(&json).ok());
        let position = RwSignal::new(kept);
        Effect::new(move || remembered.set(serde_json::to_string(&position.get()).ok()));
        if let Some(kept) = kept.filter(|_| review.app.has_just_arrived()) {
            focus(kept, FRAMES_TO_FOCUS);
        }
        let windows = RwSignal::new(Vec::<Shared<Grid>>::new());
        let sheet = Self {
            listing,
            windows,
            is_fetching: StoredValue::new(false),
            columns: Memo::new(move |_| windows.read().first().map(|own| own.columns.clone()).unwrap_or_default()),
            count: Memo::new(move |_| windows.read().first().map_or(0, |own| own.count)),
            position,
            accepted: RwSignal::default(),
        };
        // The suggestions come once the text is indexed.
        let wanted =
            move || Some((sheet.query(), review.overview.get()?, review.indexing.get() == Indexing::Running(1.0)));
        let latest = job(wanted, move |_, mut pace| async move {
            let in_sight = windows.try_with_untracked(|all| all.first().map(|own| own.start + own.rows.len() / 2))?;
            let window = sheet.window(in_sight.or(kept.map(|own| own.row)).unwrap_or(0)).await;
            pace.yield_if_due().await.and(window)
        });
        Effect::new(move || _ = latest.get().map(|window| windows.set(vec![window])));
        sheet
    }

    fn query(self) -> GridQuery {
        GridQuery { rows_by: self.listing.rows_by.get(), ..self.listing.grid.get() }
    }

    async fn window(self, middle: usize) -> Option<Grid> {
        let review = self.listing.review;
        review.ask(ReviewRequest::Grid(review.seat.get_untracked()?, untrack(|| self.query()), middle)).await
    }

    fn fetch(self, row: usize) {
        if !std::mem::replace(&mut *self.is_fetching.write_value(), true) {
            spawn_local(async move {
                let window = self.window(row).await.map(Shared::new);
                self.is_fetching.try_set_value(false);
                if let Some(window) = window {
                    self.windows.try_update(|all| {
                        all.insert(0, window);
                        all.truncate(WINDOWS_KEPT);
                    });
                }
            });
        }
    }

    fn with_row<T>(self, index: usize, read: impl FnOnce(&GridRow) -> T) -> Option<T> {
        self.windows.read().iter().find_map(|window| window.rows.get(index.checked_sub(window.start)?)).map(read)
    }

    fn cell_at(self, at: Position) -> Option<(Id, GridCell)> {
        Some((
            self.columns.read().get(at.column)?.topic,
            self.with_row(at.row, |row| row.cells.get(at.column).cloned())??,
        ))
    }

    fn accept(self, at: Position) -> Option<()> {
        let (topic, cell) = untrack(|| self.cell_at(at))?;
        self.listing.review.send_then(Command::Confirm { topic, spot: cell.suggestion?.spot }, move |result| {
            self.accepted.try_update(|accepted| accepted.extend(result.is_ok().then_some(topic)));
        });
        Some(())
    }

    fn undo(self) -> Option<()> {
        let topic = self.accepted.write().pop()?;
        self.listing.review.send(Command::UndoIn(topic));
        Some(())
    }

    /// Gives nothing for a key that is not the grid's.
    fn take_key(self, event: &web_sys::KeyboardEvent) -> Option<()> {
        let Position { row, column } = self.position.get_untracked().unwrap_or_default();
        let last_row = self.count.get_untracked().checked_sub(1)?;
        let last_column = self.columns.read_untracked().len().checked_sub(1)?;
        let (row, column) = match (event.key().as_str(), event.ctrl_key() || event.meta_key()) {
            _ if event.alt_key() => return None,
            ("y", false) if !event.repeat() => return self.accept(Position { row, column }),
            ("u", false) if !event.repeat() => return self.undo(),
            ("ArrowDown" | "j", false) => (row + 1, column),
            ("ArrowUp" | "k", false) => (row.saturating_sub(1), column),
            ("ArrowRight", false) => (row, column + 1),
            ("ArrowLeft", false) => (row, column.saturating_sub(1)),
            ("PageDown", false) => (row + ROWS_TO_A_PAGE, column),
            ("PageUp", false) => (row.saturating_sub(ROWS_TO_A_PAGE), column),
            ("Home", is_far) => (if is_far { 0 } else { row }, 0),
            ("End", is_far) => (if is_far { last_row } else { row }, last_column),
            _ => return None,
        };
        let position = Position { row: row.min(last_row), column: column.min(last_column) };
        self.position.set(Some(position));
        focus(position, FRAMES_TO_FOCUS);
        Some(())
    }

    fn row(self, index: usize) -> AnyView {
        let name = Memo::new(move |before: Option<&Option<(String, Option<String>)>>| {
            let name = self.with_row(index, |row| (row.name.clone(), row.cells.first().and_then(cell::trouble)));
            if name.is_none() && index < self.count.get() {
                self.fetch(index);
            }
            name.or(before.cloned().flatten())
        });
        let trouble = Memo::new(move |_| name.get().map(|(_, trouble)| trouble));
        let width = Memo::new(move |_| self.columns.read().len());
        let one = move |column: usize| {
            let at = Position { row: index, column };
            let own = Memo::new(move |before: Option<&Option<(Id, GridCell)>>| {
                self.cell_at(at).or(before.cloned().flatten())
            });
            cell::show(self.listing, at, own, self.position, Callback::new(move |()| _ = self.accept(at)))
        };
        let cells = move || match trouble.get()? {
            Some(cause) => Some(view! { <td class="trouble" colspan=width>{cause}</td> }.into_any()),
            None => Some((0..width.get()).map(one).collect::<Vec<_>>().into_any()),
        };
        view! { <th scope="row"><bdi>{move || name.get().map(|(name, _)| name)}</bdi></th>{cells} }.into_any()
    }

    /// `column` is 0 for the rows' names. It stays while its words change, and so keeps the focus.
    fn heading(self, column: usize) -> AnyView {
        let query = self.listing.grid;
        let order = move || {
            query.with(|own| {
                (own.sorted_by == Some(column)).then_some(if own.is_descending { "descending" } else { "ascending" })
            })
        };
        let sort = move |_| {
            query.update(|own| {
                own.is_descending = own.sorted_by == Some(column) && !own.is_descending;
                own.sorted_by = Some(column);
            });
        };
        let own = move || self.columns.read().get(column.checked_sub(1)?).cloned();
        let name = move || own().map(|own| own.name).or_else(|| Some(self.windows.read().first()?.heading.clone()));
        let answered = move || {
            own().map(|own| match own.answered {
                [done, all] if done == all && all > 0 => "All answered".to_owned(),
                [done, all] => format!("{} of {} answered", grouped(done), grouped(all)),
            })
        };
        view! { <th scope="col" aria-sort=order><button on:click=sort><bdi>{name}</bdi></button><span>{answered}</span></th> }
            .into_any()
    }
}

pub fn filters(listing: Listing) -> AnyView {
    let query = listing.grid;
    let states = Memo::new(|_| AnswerState::VARIANTS.iter().map(AnswerState::to_string).collect());
    let choose = move |name: Option<String>| {
        query.write().state = AnswerState::VARIANTS.iter().copied().find(|state| Some(state.to_string()) == name);
    };
    let state = Signal::derive(move || query.read().state.map(|state| state.to_string()));
    view! {
        {words_field(Signal::derive(move || query.read().words.clone()), move |words| query.write().words = words)}
        {any_of("Show", states, state, Callback::new(choose))}
        {listing.row_choice()}
        {query_note(move || query.read().words.clone())}
    }
    .into_any()
}

pub fn show(listing: Listing) -> AnyView {
    let sheet = Sheet::start(listing);
    let width = Memo::new(move |_| sheet.columns.read().len());
    let header =
        move || (width.get() > 0).then(|| (0..=width.get()).map(|column| sheet.heading(column)).collect::<Vec<_>>());
    let chosen = Signal::derive(move || Some(sheet.position.get()?.row).filter(|&row| row < sheet.count.get()));
    let table =
        following("Answers", "answers", ROW_HEIGHT, (sheet.count.into(), chosen), header.into_any(), move |row| {
            sheet.row(row)
        });
    let key = move |event: web_sys::KeyboardEvent| _ = sheet.take_key(&event).map(|()| event.prevent_default());
    let in_focus = Memo::new(move |_| Some(sheet.cell_at(sheet.position.get()?)?.1));
    let is_empty = move || !sheet.windows.read().is_empty() && sheet.count.get() == 0;
    let can_undo = Memo::new(move |_| !sheet.accepted.read().is_empty());
    view! {
        <div class="sheet fill" style=("--columns", move || width.get().to_string()) on:keydown=key>
            {table}
            {move || is_empty().then(|| hint("No row passes the filter."))}
            <div class="in-focus">
                {cell::in_full(in_focus)}
                {move || can_undo.get().then(|| button("Undo", "u", move || _ = sheet.undo()))}
            </div>
        </div>
    }
    .into_any()
}
