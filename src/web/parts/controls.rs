//! The settings that stand in the same place on every view.

use leptos::prelude::*;

use super::fields::{Limits, keyword, labelled, number, select};
use super::labels::LabelMenu;
use crate::web::link::Link;
use crate::web::state::{App, app};
use hare_core::analysis::settings::{Choices, MAX_BLANKS, Settings};
use hare_core::scores::score::Score;

pub fn set_threshold(link: &mut Link, threshold: f64) {
    link.choices.threshold = Some(Score::nearest(threshold));
    link.choices.label_thresholds.clear();
}

/// The set's own settings, for the same labels and gold.
fn recommended(choices: &Choices) -> Choices {
    let Choices { labels, gold_scorer, collapse_gold, .. } = choices.clone();
    Choices { labels, gold_scorer, collapse_gold, ..Choices::default() }
}

fn set_menu(app: App) -> AnyView {
    let names = Memo::new(move |_| {
        let Some(scores) = app.scores.get() else { return Vec::new() };
        scores.sets.iter().map(|set| set.name.clone()).collect()
    });
    let chosen = Memo::new(move |_| app.with_prepared(|prepared| prepared.info().name.clone()));
    let choose = move |name: String| app.go(|link| link.set = Some(name));
    select("Set", names.into(), chosen.into(), Callback::new(choose))
}

fn threshold_fields(app: App, settings: Memo<Option<Settings>>) -> AnyView {
    let threshold = Memo::new(move |_| settings.read().as_ref()?.common_threshold().map(Score::value));
    let set = move |value: f64| app.go(|link| set_threshold(link, value));
    let slid_to = |event| event_target::<web_sys::HtmlInputElement>(&event).value_as_number();
    view! {
        <div class="field threshold">
            <span>{move || if threshold.get().is_some() { "Threshold" } else { "Threshold (now by label)" }}</span>
            <div>
                <input
                    type="range"
                    aria-label="Threshold"
                    min="0"
                    max="1"
                    step="0.01"
                    prop:value=move || threshold.get().unwrap_or(0.5)
                    on:input=move |event| app.preview(|link| set_threshold(link, slid_to(event)))
                    on:change=move |event| set(slid_to(event))
                />
                {number("Exact threshold".into(), Limits::any(0.0, 1.0), threshold.into(), Callback::new(set))}
            </div>
        </div>
    }
    .into_any()
}

fn blanks_field(app: App, settings: Memo<Option<Settings>>) -> AnyView {
    let blanks = Memo::new(move |_| Some(settings.read().as_ref()?.blanks as f64));
    let set = move |value: f64| app.go(|link| link.choices.blanks = Some(value as usize));
    labelled(
        "Blanks",
        number("Blanks".into(), Limits::whole(0.0, MAX_BLANKS as f64), blanks.into(), Callback::new(set)),
    )
}

#[component]
pub fn Controls() -> impl IntoView {
    let app = app();
    // What the link asks for, which may be ahead of the figures on show.
    let settings = Memo::new(move |_| Some(app.link.read().choices.settings(app.prepared.get()?.info())));
    let smoothing = move || Some(app.untuned.read().choices.settings(app.prepared.get()?.info()).preparation.smoothing);
    let is_recommended = Memo::new(move |_| app.link.with(|link| link.choices == recommended(&link.choices)));
    let reset = move |_| app.go(|link| link.choices = recommended(&link.choices));
    view! {
        <section class="controls" aria-label="Settings">
            {set_menu(app)}
            <LabelMenu />
            {threshold_fields(app, settings)}
            {blanks_field(app, settings)}
            {keyword("Smoothing", smoothing, |link, value| link.choices.smoothing = Some(value))}
            <button
                class="quiet"
                disabled=is_recommended
                on:click=reset
                title="Return to the settings that this set recommends"
            >
                "Recommended"
            </button>
        </section>
    }
    .into_any()
}
