//! A table of any length, of which only the rows in sight are drawn.

use std::ops::Range;

use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::scroll::Scroller;
use crate::web::browser::{focus_in_place, height_of};

/// Drawn above and below what is in sight, so that Tab always has a next row to go to.
const SPARE_ROWS: usize = 1;
/// Browsers cap an element's height. Past this, rows are closer together on the scroll bar than they look.
const TALLEST: f64 = 15_000_000.0;

/// Each column's name and class.
pub fn headings(columns: &[(&str, &'static str)]) -> AnyView {
    let heading = |&(name, class): &(&str, &'static str)| {
        view! {
            <th scope="col" class=class>
                {name.to_owned()}
            </th>
        }
    };
    columns.iter().map(heading).collect::<Vec<_>>().into_any()
}

/// Each row must be `height` pixels high. `row` gives its cells, and is called only for rows that exist. Cells that
/// follow signals of their own change in place, which is far quicker than drawing them again. Back and the link keep
/// where the table was scrolled to.
pub fn rows(
    label: &'static str,
    class: &'static str,
    height: f64,
    count: Signal<usize>,
    header: AnyView,
    row: impl Fn(usize) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    let list = List::new(height, count);
    let frame = Callback::new(move |()| list.frame.try_get_untracked()?.map(Into::into));
    Scroller::in_pixels(frame).keep(label, format!("{}-list", label.to_ascii_lowercase().replace(' ', "-")));
    list.draw(label, class, Memo::new(|_| None), header, Callback::new(row))
}

/// The same, with one row chosen and kept in sight.
pub fn following(
    label: &'static str,
    class: &'static str,
    height: f64,
    (count, chosen): (Signal<usize>, Signal<Option<usize>>),
    header: AnyView,
    row: impl Fn(usize) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    let list = List::new(height, count);
    let chosen = Memo::new(move |_| chosen.get());
    Effect::new(move || {
        if let Some(index) = chosen.get() {
            list.reveal(index);
        }
    });
    list.draw(label, class, chosen, header, Callback::new(row))
}

/// Drawing other rows may move those that stay, and a moved element loses the focus.
fn keep_focus_within(frame: NodeRef<Div>) {
    let Some((frame, focused)) = frame.get_untracked().zip(document().active_element()) else { return };
    if !frame.contains(Some(&focused)) {
        return;
    }
    queue_microtask(move || {
        if document().active_element() == document().body().map(Into::into) {
            focus_in_place(focused.unchecked_ref());
        }
    });
}

/// Lengths are in pixels.
#[derive(Clone, Copy)]
struct List {
    frame: NodeRef<Div>,
    row_height: f64,
    count: Memo<usize>,
    frame_height: Memo<f64>,
    scroll_top: RwSignal<f64>,
}

impl List {
    fn new(row_height: f64, count: Signal<usize>) -> Self {
        let frame = NodeRef::new();
        let count = Memo::new(move |_| count.get());
        Self { frame, row_height, count, frame_height: height_of(frame), scroll_top: RwSignal::new(0.0) }
    }

    fn true_height(self) -> f64 {
        self.count.get() as f64 * self.row_height
    }

    fn height(self) -> f64 {
        self.true_height().min(TALLEST)
    }

    /// How many rows lie above the frame's top edge.
    fn rows_passed(self) -> f64 {
        let travel = |height: f64| (height - self.frame_height.get()).max(1.0);
        self.scroll_top.get() / self.row_height * travel(self.true_height()) / travel(self.height())
    }

    fn rows_to_draw(self) -> Range<usize> {
        let count = self.count.get();
        let first = (self.rows_passed() as usize).min(count);
        let last = (self.rows_passed() + self.frame_height.get() / self.row_height) as usize;
        first.saturating_sub(SPARE_ROWS)..(last + 1 + SPARE_ROWS).min(count)
    }

    /// Scrolls a row to the middle, unless it is in sight.
    fn reveal(self, index: usize) {
        let Some(frame) = self.frame.get() else { return };
        if self.frame_height.get() == 0.0 {
            return;
        }
        let place = untrack(|| index as f64 / self.count.get().max(1) as f64 * self.height());
        // The header covers one row, and the row itself needs another.
        let room = self.frame_height.get() - 2.0 * self.row_height;
        if !(0.0..room).contains(&(place - self.scroll_top.get_untracked())) {
            frame.set_scroll_top((place - room / 2.0) as i32);
        }
    }

    fn draw(
        self,
        label: &'static str,
        class: &'static str,
        chosen: Memo<Option<usize>>,
        header: AnyView,
        row: Callback<usize, AnyView>,
    ) -> AnyView {
        let Self { frame, row_height, count, scroll_top, .. } = self;
        let drawn = Memo::new(move |_| self.rows_to_draw());
        let above = move || {
            let drawn_above_edge = self.rows_passed() - drawn.get().start as f64;
            (scroll_top.get() - drawn_above_edge * row_height).round().max(0.0)
        };
        let below = move || (self.height() - above() - drawn.get().len() as f64 * row_height).max(0.0);
        let one_row = move |index: usize| {
            let is_chosen = move || (chosen.get() == Some(index)).then_some("true");
            // An effect misses a memo's change if it first reads an unchanged memo made from that one, as the count may
            // be. So the cells have an effect of their own, which does not follow the count.
            let cells = move || (index < count.get_untracked()).then(|| row.run(index));
            let exists = Memo::new(move |_| index < count.get());
            view! {
                <tr aria-rowindex=index + 2 aria-current=is_chosen style:height=format!("{row_height}px")>
                    {move || exists.get().then_some(cells)}
                </tr>
            }
        };
        let indices = move || {
            keep_focus_within(frame);
            drawn.get()
        };
        let scrolled = move |event| scroll_top.set(f64::from(event_target::<web_sys::Element>(&event).scroll_top()));
        let class = format!("rows {class}");
        view! {
            <div node_ref=frame class=class tabindex="0" role="group" aria-label=label on:scroll=scrolled>
                <table aria-rowcount=move || count.get() + 1>
                    <thead>
                        <tr aria-rowindex="1">{header}</tr>
                    </thead>
                    <tbody>
                        <tr aria-hidden="true" class="spacer" style:height=move || format!("{}px", above())></tr>
                        <For each=indices key=|&index| index children=one_row />
                        <tr aria-hidden="true" class="spacer" style:height=move || format!("{}px", below())></tr>
                    </tbody>
                </table>
            </div>
        }
        .into_any()
    }
}
