//! A document's pages in one column that scrolls. Only those near the screen exist.

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::drawing::Drawing;
use super::layout::Layout;
use super::pointing::Pointer;
use super::sheet;
use super::viewer::{PagedText, Subject, Viewer};
use crate::web::browser::on_resize;
use crate::web::job::Shared;
use crate::web::keys::shortcuts;
use crate::web::parts::fields::{Limits, number};
use crate::web::parts::messages::hint;
use crate::web::review::review;
use crate::web::state::OpenDocument;
use hare_core::corpus::offsets::CharRange;
use hare_core::ids::Digest;
use hare_core::report::wording::grouped;

/// So many pages at most are on screen. Each keeps its place, and its picture, while it is.
const PLACES: u32 = 12;
const ZOOM_STEP: f64 = 1.25;
const LEAST_ZOOM: f64 = 0.5;
const MOST_ZOOM: f64 = 8.0;

fn zoom_by(subject: Subject, factor: f64) {
    subject.zoom.update(|zoom| *zoom = (*zoom * factor).clamp(LEAST_ZOOM, MOST_ZOOM));
}

fn controls(viewer: Viewer, page_count: u32) -> AnyView {
    let subject = viewer.subject;
    let page = Memo::new(move |_| {
        let sight = viewer.sight.get();
        viewer.layout.get().map_or(1, |layout| layout.page_at(sight.top + sight.height / 4.0))
    });
    let go = Callback::new(move |page: f64| viewer.go_to_page(page as u32));
    let limits = Limits::whole(1.0, page_count.into());
    let about = move || {
        let text = viewer.text.read_value();
        let (document, page) = (text.open.document(), page.get());
        let label = Some(document.page_label(page)).filter(|label| *label != page.to_string());
        let source = document.source_of_pages(page..=page).label().map(str::to_owned);
        label.map(|label| format!("page {label}")).into_iter().chain(source).collect::<Vec<_>>().join(", ")
    };
    let zoom = move |name: &'static str, sign: &'static str, factor: f64| {
        view! { <button aria-label=name on:click=move |_| zoom_by(subject, factor)>{sign}</button> }
    };
    view! {
        <div class="row tight page-controls">
            {number("Page".to_owned(), limits, Signal::derive(move || Some(page.get().into())), go)}
            <span>"of "{grouped(page_count as usize)}</span>
            <bdi class="muted grow">{about}</bdi>
            {zoom("Zoom out", "−", 1.0 / ZOOM_STEP)}
            {zoom("Zoom in", "+", ZOOM_STEP)}
        </div>
    }
    .into_any()
}

/// Keeps the passage, the cursor and a page that was asked for in sight.
fn follow(viewer: Viewer) {
    let Subject { focus, key_sentence, cursor, asked_page, frame, .. } = viewer.subject;
    // The column must have its height before it can be scrolled.
    let is_ready = RwSignal::new(false);
    Effect::new(move |before: Option<Option<Shared<Layout>>>| {
        let layout = viewer.layout.get()?;
        let style =
            web_sys::HtmlElement::style(wasm_bindgen::JsCast::unchecked_ref(&frame.get()?.first_element_child()?));
        let sight = viewer.sight.get_untracked();
        let _ = style.set_property("width", &format!("{}px", layout.width));
        let _ = style.set_property("height", &format!("{}px", layout.height));
        match before.flatten() {
            Some(before) => {
                let held = sight.top + sight.height / 5.0;
                let (page, growth) = (before.page_at(held), layout.scale / before.scale);
                let top = layout.page(page).top + (held - before.page(page).top) * growth - sight.height / 5.0;
                viewer.scroll_to(sight.left * growth, top);
            }
            None => is_ready.set(true),
        }
        Some(layout)
    });
    // Only the latest move counts, though an earlier one may still wait for its page's words.
    let moves = StoredValue::new(0_usize);
    let begin_move = move || {
        *moves.write_value() += 1;
        let own = moves.get_value();
        move || moves.try_get_value() == Some(own)
    };
    Effect::new(move |before: Option<Option<(Option<CharRange>, Option<u32>)>>| {
        let passage = focus.get().or_else(|| key_sentence.get());
        let (now, asked) = ((passage, cursor.get()), asked_page.get());
        is_ready.get().then_some(())?;
        let before = before.flatten();
        match (asked, now) {
            (Some(page), _) => {
                *asked_page.write_untracked() = None;
                _ = begin_move();
                viewer.go_to_page(page);
            }
            (_, (Some(focus), _)) if before.is_none_or(|before| before.0 != now.0) => {
                viewer.reveal(focus, false, begin_move());
            }
            (_, (_, Some(cursor))) => _ = viewer.reveal(CharRange::new(cursor, cursor + 1), true, begin_move()),
            _ => {}
        }
        Some(now)
    });
}

pub fn show(subject: Subject, open: OpenDocument, fingerprint: Digest) -> AnyView {
    let drawing = Drawing { originals: review().originals, fingerprint };
    let sizes = RwSignal::new(None::<Result<Vec<[f32; 2]>, String>>);
    spawn_local(async move { _ = sizes.try_set(Some(drawing.sizes().await)) });
    let sight = RwSignal::<super::layout::Area>::default();
    let room = Memo::new(move |_| sight.get().width);
    let layout = Memo::new(move |_| {
        let room = Some(room.get()).filter(|&room| room > 0.0)?;
        Some(Shared::new(Layout::new(sizes.read().as_ref()?.as_ref().ok()?, room, subject.zoom.get())))
    });
    let text = StoredValue::new(PagedText::new(open));
    let viewer =
        Viewer { subject, text, drawing, layout, sight, selection: RwSignal::default(), words: RwSignal::default() };
    let pointer = Pointer::new(viewer);
    on_resize(subject.frame, move || viewer.measure());
    follow(viewer);
    shortcuts(&[], move |key| {
        let factor = [("+", ZOOM_STEP), ("-", 1.0 / ZOOM_STEP)].into_iter().find(|(own, _)| *own == key);
        factor.map(|(_, factor)| zoom_by(subject, factor)).is_some()
    });
    let near = Memo::new(move |_| Some(layout.get()?.pages_near(sight.get())));
    let place = move |index: u32| {
        let page = Memo::new(move |_| near.get()?.find(|page| page % PLACES == index));
        move || page.get().map(|page| sheet::show(viewer, page))
    };
    let page_count = Memo::new(move |_| layout.get().map(|layout| layout.page_count()));
    let waiting = move || match &*sizes.read() {
        None => Some(hint("Opening the file…")),
        Some(Err(cause)) => Some(hint(format!("The pages cannot be shown: {cause}."))),
        Some(Ok(_)) => None,
    };
    view! {
        <div class="reader original">
            {waiting}
            {move || page_count.get().map(|count| controls(viewer, count))}
            <div
                class="pages"
                node_ref=subject.frame
                tabindex="0"
                role="group"
                aria-label="Document pages"
                on:scroll=move |_| viewer.measure()
                on:keydown=move |event| pointer.take_key(&event)
            >
                <div class="column" on:mousedown=move |event| pointer.press(&event)>
                    {(0..PLACES).map(place).collect::<Vec<_>>()}
                </div>
                <span class="unseen" node_ref=pointer.selected_text></span>
            </div>
        </div>
    }
    .into_any()
}
