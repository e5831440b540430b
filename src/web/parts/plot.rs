//! A chart on the page, with values under the pointer or the arrow keys, and downloads.

use leptos::prelude::*;

use super::chart::{BOTTOM, Chart, LEFT, RIGHT, Stroke, TOP};
use super::fields::download;
use crate::web::browser::{grouped, save_from};

/// The index, in the first series, of the point nearest to a place given as shares of the two axes.
fn nearest(chart: &Chart, (across, up): (f64, f64)) -> Option<usize> {
    let series = chart.series.first()?;
    let share = |value: f64, (low, high): (f64, f64)| (value - low) / (high - low);
    let weight = f64::from(series.stroke == Stroke::Dots);
    let distance =
        |&(x, y): &(f64, f64)| (share(x, chart.x_range) - across).hypot(weight * (share(y, chart.y_range) - up));
    series.points.iter().map(distance).enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}

fn readout(chart: &Chart, index: usize) -> Option<String> {
    let first = chart.series.first()?;
    let &(x, y) = first.points.get(index)?;
    if first.stroke == Stroke::Dots {
        let short = |value: f64| (value * 1000.0).round() / 1000.0;
        return Some(format!("{} {} · {} {}", chart.x_label, short(x), chart.y_label, short(y)));
    }
    let values = chart.series.iter().filter_map(|series| {
        let (_, near) = series.points.iter().min_by(|a, b| (a.0 - x).abs().total_cmp(&(b.0 - x).abs()))?;
        let y = if std::ptr::eq(series, first) { y } else { *near };
        Some(format!(" · {} {}", series.name, if chart.counts { grouped(y as usize) } else { format!("{y:.3}") }))
    });
    Some(format!("{} {x:.3}{}", chart.x_label, values.collect::<String>()))
}

/// What choosing a point does, in words, and the action, which gets the point's index and its x.
pub type Choose = (&'static str, Callback<(usize, f64)>);

/// `marker` is an x to point out, such as the current threshold. Moving it redraws nothing.
pub fn plot(
    title: &'static str,
    name: &'static str,
    chart: Memo<Option<Chart>>,
    marker: Signal<Option<f64>>,
    choose: Option<Choose>,
) -> AnyView {
    let (canvas, pointed, surroundings) =
        (NodeRef::<leptos::html::Canvas>::new(), RwSignal::new(None::<usize>), Trigger::new());
    let scheme = window().match_media("(prefers-color-scheme: dark)").ok().flatten();
    let targets = [(window().into(), "resize")]
        .into_iter()
        .chain(scheme.map(|scheme| (web_sys::EventTarget::from(scheme), "change")));
    StoredValue::new_local(
        targets
            .map(|(target, event)| gloo::events::EventListener::new(&target, event, move |_| surroundings.notify()))
            .collect::<Vec<_>>(),
    );
    Effect::new(move || {
        surroundings.track();
        canvas.get().zip(chart.get()).and_then(|(canvas, chart)| chart.draw(&canvas));
    });
    let points = move || chart.with(|chart| Some(chart.as_ref()?.series.first()?.points.clone())).unwrap_or_default();
    let point_at = move |event: &web_sys::MouseEvent| {
        let frame = canvas.get_untracked()?;
        let across = (f64::from(event.offset_x()) - LEFT) / (f64::from(frame.client_width()) - LEFT - RIGHT);
        let up = 1.0 - (f64::from(event.offset_y()) - TOP) / (f64::from(frame.client_height()) - TOP - BOTTOM);
        nearest(chart.read_untracked().as_ref()?, (across, up))
    };
    let pick = move || {
        if let Some(((_, action), index)) = choose.zip(pointed.get_untracked()) {
            untrack(points).get(index).into_iter().for_each(|point| action.run((index, point.0)));
        }
    };
    let key = move |event: web_sys::KeyboardEvent| {
        let last = untrack(points).len().saturating_sub(1);
        let now = pointed.get_untracked().unwrap_or(last / 2);
        match event.key().as_str() {
            "ArrowLeft" => pointed.set(Some(now.saturating_sub(1))),
            "ArrowRight" => pointed.set(Some(last.min(now + 1))),
            "Enter" => pick(),
            _ => return,
        }
        event.prevent_default();
    };
    let line = move |class: &'static str, x: Signal<Option<f64>>| {
        let left = move || {
            let (low, high) = chart.read().as_ref()?.x_range;
            Some(format!("calc({LEFT}px + (100% - {}px) * {})", LEFT + RIGHT, (x.get()? - low) / (high - low)))
        };
        view! { <i class=class hidden=move || x.get().is_none() style:left=move || left().unwrap_or_default()></i> }
    };
    let hint = format!(
        "{}Point, or use the arrow keys, for values.{}",
        if marker.get_untracked().is_some() { "The amber line is the current setting. " } else { "" },
        choose.map(|(what, _)| format!(" Click or Enter {what}.")).unwrap_or_default()
    );
    let said =
        move || pointed.get().and_then(|index| readout(chart.read().as_ref()?, index)).unwrap_or_else(|| hint.clone());
    let save = move |_| {
        canvas
            .get()
            .and_then(|canvas| canvas.to_data_url().ok())
            .into_iter()
            .for_each(|image| save_from(&image, &format!("{name}.png")))
    };
    view! {
        <section class="card plot">
            <div class="row heading">
                <h2>{title}</h2>
                <button class="quiet" aria-label=format!("Download {name} as PNG") on:click=save>
                    "PNG"
                </button>
                {download(name, move || chart.get_untracked().map(|chart| chart.table()))}
            </div>
            <div class="frame">
                <canvas
                    node_ref=canvas
                    tabindex="0"
                    role="img"
                    aria-label=title
                    class:chooses=choose.is_some()
                    on:mousemove=move |event| pointed.set(point_at(&event))
                    on:mouseleave=move |_| pointed.set(None)
                    on:click=move |event| {
                        pointed.set(point_at(&event));
                        pick();
                    }
                    on:keydown=key
                ></canvas>
                {line("marker", marker)}
                {line("pointer", Signal::derive(move || Some(points().get(pointed.get()?)?.0)))}
            </div>
            <p class="readout" aria-live="polite">
                {said}
            </p>
        </section>
    }
    .into_any()
}
