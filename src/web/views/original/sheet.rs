//! One page on screen: its picture, and boxes over it for the passage, the marks, the cursor and the selection.

use std::fmt::Write;

use js_sys::{Uint8Array, Uint8ClampedArray};
use leptos::html::Canvas;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlCanvasElement;

use super::layout::Area;
use super::viewer::Viewer;
use crate::web::browser::mark;
use crate::web::parts::reader::token_at;
use hare_core::corpus::offsets::CharRange;
use hare_documents::tile::Tile;
use hare_documents::word_boxes::covering;
use hare_worker::PageRequest;

#[wasm_bindgen]
extern "C" {
    type ImageData;
    type Context;

    #[wasm_bindgen(constructor, catch)]
    fn new(pixels: &Uint8ClampedArray, width: u16) -> Result<ImageData, JsValue>;

    #[wasm_bindgen(method, js_name = putImageData)]
    fn put_image_data(this: &Context, picture: &ImageData, left: u32, top: u32);
}

fn paint(canvas: &HtmlCanvasElement, tile: Tile, pixels: &Uint8Array) -> Option<()> {
    canvas.set_width(tile.width.into());
    canvas.set_height(tile.height.into());
    let pixels = Uint8ClampedArray::new(&pixels.buffer());
    let picture = ImageData::new(&pixels, tile.width).ok()?;
    let context: Context = canvas.get_context("2d").ok()??.unchecked_into();
    context.put_image_data(&picture, 0, 0);
    Some(())
}

/// Each with its class, from the lowest to the highest.
fn ranges(viewer: Viewer, page: CharRange) -> Vec<(String, CharRange)> {
    let subject = viewer.subject;
    let mut ranges = Vec::from_iter(subject.focus.get().map(|focus| ("under-review".to_owned(), focus)));
    ranges.extend(subject.key_sentence.get().map(|sentence| ("answering".to_owned(), sentence)));
    if let Some(appearance) = subject.appearance.get() {
        let tokens = &appearance.tokens;
        for layer in &appearance.layers {
            let runs = layer.tokens.runs(&appearance.breaks);
            let own = runs.map(|run| CharRange::new(tokens[run.start].start, tokens[run.end - 1].end));
            ranges.extend(own.filter(|own| own.overlaps(page)).map(|own| (format!("marked {}", layer.class), own)));
        }
        let cursor = subject.cursor.get().and_then(|cursor| token_at(tokens, cursor));
        ranges.extend(cursor.map(|token| ("at-cursor".to_owned(), tokens[token])));
    }
    ranges.extend(viewer.selection.get().map(|selection| ("selected".to_owned(), selection)));
    ranges
}

/// As SVG, which holds no text of the document's.
fn boxes(viewer: Viewer, page: u32) -> Option<String> {
    let words = viewer.words.read().get(&page)?.clone();
    let scale = viewer.layout.get()?.scale as f32;
    let range = viewer.text.read_value().range_of(page);
    let mut svg = String::new();
    for (class, range) in ranges(viewer, range) {
        for bounds in covering(&words, range) {
            let [left, top, right, bottom] = bounds.map(|points| (points * scale).round() as i32);
            let (x, y, width, height) = (left - 1, top - 1, right - left + 2, bottom - top + 2);
            let _ = write!(svg, r#"<rect class="{class}" x="{x}" y="{y}" width="{width}" height="{height}"/>"#);
        }
    }
    Some(format!("<svg>{svg}</svg>"))
}

fn place(element: &web_sys::HtmlElement, Area { left, top, width, height }: Area) {
    for (name, pixels) in [("left", left), ("top", top), ("width", width), ("height", height)] {
        let _ = element.style().set_property(name, &format!("{pixels}px"));
    }
}

pub fn show(viewer: Viewer, page: u32) -> AnyView {
    let (sheet, canvas) = (NodeRef::<leptos::html::Div>::new(), NodeRef::<Canvas>::new());
    let wanted =
        Memo::new(move |_| Some(viewer.layout.get()?.tile(page, viewer.sight.get(), window().device_pixel_ratio())));
    let drawn = RwSignal::new(None::<Tile>);
    let failure = RwSignal::new(None::<String>);
    let draw = move |tile: Tile| async move {
        let is_wanted = move || wanted.try_get_untracked() == Some(Some(tile));
        viewer.load_words(page, &is_wanted).await;
        match viewer.drawing.ask::<()>(PageRequest::Draw(tile), &is_wanted).await? {
            Ok(((), pixels)) => paint(&canvas.try_get_untracked()??, tile, &pixels)?,
            Err(cause) => return failure.try_set(Some(format!("This page cannot be drawn: {cause}."))).map(drop),
        }
        drawn.set(Some(tile));
        failure.set(None);
        mark("page-drawn");
        Some(())
    };
    Effect::new(move || {
        if let Some(tile) = wanted.get() {
            spawn_local(async move { draw(tile).await.unwrap_or_default() });
        }
    });
    // Until it is drawn at a new zoom, the old picture is stretched.
    Effect::new(move |_| {
        let layout = viewer.layout.get()?;
        place(&*sheet.get()?, layout.page(page));
        let tile = drawn.get()?;
        let stretch = layout.scale / f64::from(tile.scale);
        let sides = [tile.left, tile.top, tile.width.into(), tile.height.into()];
        let [left, top, width, height] = sides.map(|pixels| f64::from(pixels) * stretch);
        place(&*canvas.get()?, Area { left, top, width, height });
        Some(())
    });
    let label = format!("Page {}", viewer.text.read_value().open.document().page_label(page));
    view! {
        <div class="leaf" node_ref=sheet role="img" aria-label=label data-failure=move || failure.get()>
            <canvas node_ref=canvas hidden=move || drawn.read().is_none()></canvas>
            <div class="boxes" inner_html=move || boxes(viewer, page).unwrap_or_default()></div>
        </div>
    }
    .into_any()
}
