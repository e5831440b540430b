//! A document's text with its highlights and a minimap.
//!
//! All the text is in the page, so the browser can search it, but only the blocks near the viewport
//! are marked up.

use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::figures::cells_path;
use super::markup::{Appearance, Block, LABEL_COLOURS, Layer, blocks, plain};
use crate::web::job::Shared;
use crate::web::open::OpenScores;
use crate::web::state::Current;
use hare_core::analysis::snippet::occupied_cells;
use hare_core::corpus::offsets::CharRange;

const MINIMAP_CELLS: usize = 200;

/// How one row looks at the current settings.
pub fn look(current: &Current, row: usize, heat: bool) -> Appearance {
    let (prepared, settings) = (&current.prepared, current.settings());
    let ((tokens, breaks), tracks) = (prepared.annotation(row).tokens.unpack(), &prepared.tracks[row]);
    let has_several = prepared.info().labels.len() > 1;
    let layer = |(at, name): (usize, String)| Layer {
        name,
        class: if has_several {
            format!("label-{}", prepared.preparation.labels[at] % LABEL_COLOURS)
        } else {
            String::new()
        },
        tokens: tracks[at].relevant(settings.thresholds[at], settings.blanks),
    };
    let tenth =
        |token: usize| tracks.iter().map(|track| (track.score(token).units() / 1000).min(9) as u8).max().unwrap_or(0);
    let gold = || tracks.iter().filter_map(|track| track.gold.as_ref());
    Appearance {
        layers: prepared.label_names().into_iter().enumerate().map(layer).collect(),
        tagged: tracks.len() > 1,
        gold: gold().map(|gold| gold.relevant.clone()).collect(),
        reviewed: gold().find_map(|gold| gold.reviewed.clone()),
        heat: heat.then(|| (0..tokens.len()).map(tenth).collect()),
        tokens,
        breaks,
    }
}

/// The token at an offset, or else the next, or else the last.
pub fn token_at(tokens: &[CharRange], offset: u32) -> Option<usize> {
    Some(tokens.partition_point(|token| token.end <= offset).min(tokens.len().checked_sub(1)?))
}

fn child(frame: &web_sys::HtmlDivElement, index: usize) -> Option<web_sys::HtmlElement> {
    frame.children().item(index as u32).map(JsCast::unchecked_into)
}

/// How many blocks start at or above `y`.
fn blocks_above(frame: &web_sys::HtmlDivElement, y: i32) -> usize {
    let indices: Vec<usize> = (0..frame.child_element_count() as usize).collect();
    indices.partition_point(|&index| child(frame, index).is_some_and(|block| block.offset_top() <= y))
}

/// Keeps two readers of one document at the same place in it, though their blocks may differ in height.
pub fn link_scrolling(frames: [NodeRef<Div>; 2]) {
    // Where each frame was last put. Its own scroll event for that must not move the other back.
    let put = StoredValue::new([None; 2]);
    let follow = move |side: usize| {
        let (own, other) = frames[side].try_get_untracked()?.zip(frames[1 - side].try_get_untracked()?)?;
        let top = Some(own.scroll_top()).filter(|&top| put.write_value()[side].take() != Some(top))?;
        let block = blocks_above(&own, top).saturating_sub(1);
        let (from, to) = child(&own, block).zip(child(&other, block))?;
        let share = f64::from(top - from.offset_top()) / f64::from(from.offset_height().max(1));
        other.set_scroll_top(to.offset_top() + (share * f64::from(to.offset_height())).round() as i32);
        put.try_update_value(|put| put[1 - side] = Some(other.scroll_top()))
    };
    for (side, frame) in frames.into_iter().enumerate() {
        // The effect holds the listener for as long as the readers are shown.
        Effect::new(move |_| {
            frame.get().map(|frame| gloo::events::EventListener::new(&frame, "scroll", move |_| _ = follow(side)))
        });
    }
}

#[component]
pub fn Reader(
    /// The scores, and the document's index in them. The reader keeps its place until this changes.
    document: Memo<Option<(Shared<OpenScores>, usize)>>,
    look: Memo<Option<Shared<Appearance>>>,
    /// An offset, so that it outlasts a change of tokens.
    cursor: RwSignal<Option<u32>>,
    /// Ranges to ring, such as a rationale's words.
    #[prop(into, default = Signal::stored(Vec::new()))]
    ringed: Signal<Vec<CharRange>>,
    #[prop(optional)] frame: NodeRef<Div>,
    #[prop(default = "Document text")] label: &'static str,
) -> impl IntoView {
    let cut = Memo::new(move |_| document.get().map(|(scores, index)| (blocks(scores.text(index)), scores, index)));
    let (near, in_sight) = (RwSignal::new(0..3), RwSignal::new((0.0, 1.0)));
    let measure = move || {
        let frame = frame.try_get_untracked()??;
        let (top, height) = (frame.scroll_top(), frame.client_height());
        let block_at = |y: i32| blocks_above(&frame, y);
        let wanted = block_at(top - height / 2).saturating_sub(1)..block_at(top + height + height / 2);
        near.maybe_update(|near| std::mem::replace(near, wanted.clone()) != wanted);
        let whole = f64::from(frame.scroll_height().max(1));
        in_sight.try_set((f64::from(top) / whole, f64::from(height) / whole))
    };
    let measure_soon = move || request_animation_frame(move || _ = measure());
    Effect::new(move || {
        cut.track();
        frame.get().into_iter().for_each(|frame| frame.set_scroll_top(0));
        near.set(0..3);
        measure_soon();
    });
    let token = Memo::new(move |_| token_at(&look.get()?.tokens, cursor.get()?));
    Effect::new(move || {
        let Some((offset, (blocks, ..))) = cursor.get().zip(cut.get()) else { return };
        let block = blocks.partition_point(|block| block.chars.end <= offset);
        near.update(|near| {
            *near = if near.contains(&block) { near.clone() } else { block.saturating_sub(1)..block + 2 }
        });
        // Blocks out of sight have guessed heights, so a long jump needs a second look.
        request_animation_frame(move || {
            reveal(frame);
            request_animation_frame(move || _ = reveal(frame));
        });
    });
    let block = move |(at, block): (usize, Block), scores: Shared<OpenScores>, index: usize| {
        let (is_near, guessed) =
            (Memo::new(move |_| near.read().contains(&at)), format!("auto {}em", block.chars.len() / 36 + 2));
        let html = Memo::new(move |_| {
            let text = &scores.text(index)[block.bytes.clone()];
            let Some(look) = is_near.get().then(|| look.get()).flatten() else { return plain(text) };
            let (token, ringed) = (token.get(), ringed.get());
            look.html(text, block.chars, |own| {
                match (Some(own) == token, ringed.iter().any(|range| range.overlaps(look.tokens[own]))) {
                    (true, true) => "cursor ringed",
                    (true, false) => "cursor",
                    (false, true) => "ringed",
                    (false, false) => "",
                }
            })
        });
        view! { <div class="block" style:contain-intrinsic-block-size=guessed inner_html=move || html.get()></div> }
    };
    let move_to =
        move |token: Option<usize>| look.get_untracked()?.tokens.get(token?).map(|token| cursor.set(Some(token.start)));
    let click = move |event: web_sys::MouseEvent| {
        _ = move_to(
            event_target::<web_sys::Element>(&event).get_attribute("data-token").and_then(|token| token.parse().ok()),
        )
    };
    let key = move |event: web_sys::KeyboardEvent| {
        let now = token.get_untracked();
        match event.key().as_str() {
            _ if event.alt_key() || event.meta_key() || event.shift_key() => return,
            "ArrowRight" => move_to(Some(now.map_or(0, |now| now + 1))),
            "ArrowLeft" => move_to(now.and_then(|now| now.checked_sub(1))),
            _ => return,
        };
        event.prevent_default();
    };
    let map = move |gold: bool| {
        let look = look.get()?;
        let flags: Vec<_> =
            if gold { look.gold.clone() } else { look.layers.iter().map(|layer| layer.tokens.clone()).collect() };
        Some(cells_path(&occupied_cells(&flags, MINIMAP_CELLS), usize::from(gold), true))
    };
    let jump = move |event: web_sys::MouseEvent| {
        let share =
            f64::from(event.offset_y()) / f64::from(event_target::<web_sys::Element>(&event).client_height().max(1));
        move_to(look.get_untracked().map(|look| (share * look.tokens.len() as f64) as usize));
    };
    view! {
        <div class="reader">
            <div
                class="text"
                class:heat=move || look.get().is_some_and(|look| look.heat.is_some())
                node_ref=frame
                tabindex="0"
                role="group"
                aria-label=label
                on:scroll=move |_| _ = measure()
                on:click=click
                on:keydown=key
            >
                {move || {
                    cut
                        .get()
                        .map(|(blocks, scores, index)| {
                            blocks.into_iter().enumerate().map(|one| block(one, scores.clone(), index)).collect_view()
                        })
                }}
            </div>
            <div class="minimap" aria-hidden="true" on:click=jump>
                <svg viewBox=format!("0 0 1.4 {MINIMAP_CELLS}") preserveAspectRatio="none">
                    <path class="model" d=move || map(false) />
                    <path class="gold" d=move || map(true) />
                </svg>
                <i
                    style:top=move || format!("{}%", in_sight.get().0 * 100.0)
                    style:height=move || format!("{}%", in_sight.get().1 * 100.0)
                ></i>
            </div>
        </div>
    }
    .into_any()
}

/// Scrolls the cursor into sight, if it is not.
fn reveal(frame: NodeRef<Div>) -> Option<()> {
    let frame = frame.try_get_untracked()??;
    let (outer, inner) =
        (frame.get_bounding_client_rect(), frame.query_selector(".cursor").ok()??.get_bounding_client_rect());
    if inner.top() < outer.top() || inner.bottom() > outer.bottom() {
        frame.set_scroll_top(frame.scroll_top() + (inner.top() - outer.top() - outer.height() / 3.0) as i32);
    }
    Some(())
}
