//! A table of any length, of which only the rows in sight are drawn.

use leptos::prelude::*;

use crate::web::browser::height_of;

/// Drawn above and below what is in sight, so that Tab always has a next row to go to.
const SPARE_ROWS: usize = 2;
/// Browsers cap an element's height. Past this, rows are closer together on the scroll bar than they look.
const TALLEST: f64 = 15_000_000.0;

/// Each column's name and class.
pub fn headings(columns: &[(&'static str, &'static str)]) -> AnyView {
    columns
        .iter()
        .map(|&(name, class)| {
            view! {
                <th scope="col" class=class>
                    {name}
                </th>
            }
        })
        .collect::<Vec<_>>()
        .into_any()
}

/// Each row must be `height` pixels high. `row` gives its cells, and is called only for rows that exist. Cells that
/// follow signals of their own change in place, which is far quicker than drawing them again.
pub fn rows(
    label: &'static str,
    class: &'static str,
    height: f64,
    count: Signal<usize>,
    header: AnyView,
    row: impl Fn(usize) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    following(label, class, height, (count, Signal::stored(None)), header, row)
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
    draw(label, class, height, (count, chosen), header, Callback::new(row))
}

fn draw(
    label: &'static str,
    class: &'static str,
    height: f64,
    (count, chosen): (Signal<usize>, Signal<Option<usize>>),
    header: AnyView,
    row: Callback<usize, AnyView>,
) -> AnyView {
    let (top, frame, chosen) =
        (RwSignal::new(0.0), NodeRef::<leptos::html::Div>::new(), Memo::new(move |_| chosen.get()));
    let (count, room) = (Memo::new(move |_| count.get()), height_of(frame));
    let total = move || (count.get() as f64 * height).min(TALLEST);
    // How many rows lie above the frame's top edge.
    let passed = move || {
        top.get() / height * (count.get() as f64 * height - room.get()).max(1.0) / (total() - room.get()).max(1.0)
    };
    let shown = Memo::new(move |_| {
        let first = (passed() as usize).min(count.get());
        first.saturating_sub(SPARE_ROWS)..(first + (room.get() / height).ceil() as usize + SPARE_ROWS).min(count.get())
    });
    let above = move || (top.get() - (passed() - shown.get().start as f64) * height).round().max(0.0);
    let below = move || (total() - above() - shown.get().len() as f64 * height).max(0.0);
    let one = move |index: usize| {
        let is_chosen = move || (chosen.get() == Some(index)).then_some("true");
        view! {
            <tr aria-rowindex=index + 2 aria-current=is_chosen style:height=format!("{height}px")>
                {move || (index < count.get()).then(|| row.run(index))}
            </tr>
        }
    };
    Effect::new(move || {
        let Some((frame, index)) = frame.get().zip(chosen.get()).filter(|_| room.get() > 0.0) else { return };
        let (place, room) = (untrack(|| index as f64 / count.get().max(1) as f64 * total()), room.get() - 2.0 * height);
        if !(0.0..room).contains(&(place - top.get_untracked())) {
            frame.set_scroll_top((place - room / 2.0) as i32);
        }
    });
    let scrolled = move |event| top.set(f64::from(event_target::<web_sys::Element>(&event).scroll_top()));
    view! {
        <div node_ref=frame class=format!("rows {class}") tabindex="0" role="group" aria-label=label on:scroll=scrolled>
            <table aria-rowcount=move || count.get() + 1>
                <thead>
                    <tr aria-rowindex="1">{header}</tr>
                </thead>
                <tbody>
                    <tr aria-hidden="true" class="spacer" style:height=move || format!("{}px", above())></tr>
                    <For each=move || shown.get() key=|&index| index children=one />
                    <tr aria-hidden="true" class="spacer" style:height=move || format!("{}px", below())></tr>
                </tbody>
            </table>
        </div>
    }
    .into_any()
}
