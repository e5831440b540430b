//! A chart on the page, with values under the pointer or the arrow keys, and downloads.

use gloo::events::EventListener;
use leptos::html::Canvas;
use leptos::prelude::*;

use super::canvas::{self, BOTTOM, LEAST_TOP, LEFT, RIGHT};
use super::chart::Chart;
use super::fields::download;
use super::svg;
use crate::web::browser::{save, save_from};

/// A point of a chart's first series.
#[derive(Clone, Copy)]
pub struct Stop {
    pub index: usize,
    pub x: f64,
}

/// What choosing a point does.
#[derive(Clone, Copy)]
pub struct Choose {
    /// It completes "Click or Enter".
    pub words: &'static str,
    pub action: Callback<Stop>,
}

#[derive(Clone, Copy)]
struct Plot {
    chart: Memo<Option<Chart>>,
    canvas: NodeRef<Canvas>,
    /// The margin that the legend takes.
    top: RwSignal<f64>,
    /// The index of the stop under the pointer.
    pointed: RwSignal<Option<usize>>,
    choose: Option<Choose>,
}

impl Plot {
    /// Draws now, and whenever the chart, the window's size or the colour scheme changes.
    fn keep_drawn(self) {
        let surroundings = Trigger::new();
        let mut listeners = vec![EventListener::new(&window(), "resize", move |_| surroundings.notify())];
        if let Ok(Some(scheme)) = window().match_media("(prefers-color-scheme: dark)") {
            listeners.push(EventListener::new(&scheme, "change", move |_| surroundings.notify()));
        }
        StoredValue::new_local(listeners);
        Effect::new(move || {
            surroundings.track();
            if let Some((chart, element)) = self.chart.get().zip(self.canvas.get())
                && let Some(top) = canvas::draw(&chart, &element)
            {
                self.top.set(top);
            }
        });
    }

    fn pointed_stop(self) -> Option<Stop> {
        let index = self.pointed.get()?;
        Some(Stop { index, x: self.chart.read().as_ref()?.stops().get(index)?.x })
    }

    fn point_at(self, event: &web_sys::MouseEvent) {
        let Some(element) = self.canvas.get_untracked() else { return };
        let top = self.top.get_untracked();
        let across = (f64::from(event.offset_x()) - LEFT) / (f64::from(element.client_width()) - LEFT - RIGHT);
        let down = (f64::from(event.offset_y()) - top) / (f64::from(element.client_height()) - top - BOTTOM);
        self.pointed.set(self.chart.with_untracked(|chart| chart.as_ref()?.nearest_stop(across, 1.0 - down)));
    }

    fn pick(self) {
        if let Some((choose, stop)) = self.choose.zip(untrack(|| self.pointed_stop())) {
            choose.action.run(stop);
        }
    }

    fn on_key(self, event: &web_sys::KeyboardEvent) {
        let stops = self.chart.with_untracked(|chart| chart.as_ref().map_or(0, |chart| chart.stops().len()));
        let last = stops.saturating_sub(1);
        let now = self.pointed.get_untracked().unwrap_or(last / 2);
        match event.key().as_str() {
            "ArrowLeft" => self.pointed.set(Some(now.saturating_sub(1))),
            "ArrowRight" => self.pointed.set(Some(last.min(now + 1))),
            "Enter" => self.pick(),
            _ => return,
        }
        event.prevent_default();
    }

    /// A vertical line over the canvas, so that moving it redraws nothing.
    fn line(self, class: &'static str, x: Signal<Option<f64>>) -> impl IntoView {
        let left = move || {
            let share = self.chart.read().as_ref()?.x.share(x.get()?);
            Some(format!("calc({LEFT}px + (100% - {}px) * {share})", LEFT + RIGHT))
        };
        view! {
            <i
                class=class
                hidden=move || left().is_none()
                style:left=move || left().unwrap_or_default()
                style:top=move || format!("{}px", self.top.get())
            ></i>
        }
    }

    /// The values at the pointer, or else how to get them.
    fn caption(self, has_marker: bool) -> String {
        if let Some(values) = self.pointed.get().and_then(|stop| self.chart.read().as_ref()?.readout(stop)) {
            return values;
        }
        let marker = if has_marker { "The amber line is the current setting. " } else { "" };
        let choice = self.choose.map(|choose| format!(" Click or Enter {}.", choose.words)).unwrap_or_default();
        format!("{marker}Point, or use the arrow keys, for values.{choice}")
    }

    fn save_figure(self, title: &str, name: &str) {
        if let Some(chart) = self.chart.get_untracked() {
            save(&format!("{name}.svg"), svg::figure(&chart, title).as_bytes());
        }
    }

    fn save_image(self, name: &str) {
        if let Some(Ok(image)) = self.canvas.get_untracked().map(|element| element.to_data_url()) {
            save_from(&image, &format!("{name}.png"));
        }
    }
}

/// `name` is that of its downloads, and `marker` an x to point out, such as the current threshold.
pub fn plot(
    title: &'static str,
    name: &'static str,
    chart: Memo<Option<Chart>>,
    marker: Signal<Option<f64>>,
    choose: Option<Choose>,
) -> AnyView {
    let plot =
        Plot { chart, canvas: NodeRef::new(), top: RwSignal::new(LEAST_TOP), pointed: RwSignal::new(None), choose };
    plot.keep_drawn();
    let click = move |event| {
        plot.point_at(&event);
        plot.pick();
    };
    view! {
        <section class="card plot">
            <div class="row heading">
                <h2>{title}</h2>
                <button class="quiet" aria-label=format!("Download {name} as SVG") on:click=move |_| plot.save_figure(title, name)>
                    "SVG"
                </button>
                <button class="quiet" aria-label=format!("Download {name} as PNG") on:click=move |_| plot.save_image(name)>
                    "PNG"
                </button>
                {download(name, move || chart.get_untracked().map(|chart| chart.table()))}
            </div>
            <div class="frame">
                <canvas
                    node_ref=plot.canvas
                    tabindex="0"
                    role="img"
                    aria-label=title
                    class:chooses=choose.is_some()
                    on:mousemove=move |event| plot.point_at(&event)
                    on:mouseleave=move |_| plot.pointed.set(None)
                    on:click=click
                    on:keydown=move |event| plot.on_key(&event)
                ></canvas>
                {plot.line("marker", marker)}
                {plot.line("pointer", Signal::derive(move || Some(plot.pointed_stop()?.x)))}
            </div>
            <p class="readout" aria-live="polite">
                {move || plot.caption(marker.get().is_some())}
            </p>
        </section>
    }
    .into_any()
}
