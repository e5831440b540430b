//! The settings that stand in the same place on every view.

use leptos::prelude::*;

use super::fields::{button, check, keyword, labelled, number, select};
use crate::web::link::Link;
use crate::web::state::{App, app};
use hare_core::analysis::settings::{Choices, MAX_BLANKS, Settings};
use hare_core::scores::score::Score;

/// What the link asks for, which may be ahead of the figures on show.
pub fn wanted(app: App) -> Memo<Option<Settings>> {
    Memo::new(move |_| app.current.get().map(|current| app.link.read().choices.settings(current.prepared.info())))
}

pub fn set_threshold(link: &mut Link, threshold: f64) {
    link.choices.threshold = Some(Score::nearest(threshold));
    link.choices.label_thresholds.clear();
}

#[component]
pub fn Controls() -> impl IntoView {
    let app = app();
    let settings = wanted(app);
    let sets = Memo::new(move |_| {
        app.scores.get().iter().flat_map(|scores| &scores.sets).map(|set| set.name.clone()).collect()
    });
    let set = Memo::new(move |_| app.with_current(|current| current.prepared.info().name.clone()));
    let choose_set = move |name: String| {
        // The first document of one ranking need not be the first of another.
        let shown = app.with_current(|current| {
            current.chosen_row(app.link.read().doc.as_deref()).map(|row| current.prepared.document(row).id.clone())
        });
        app.go(|link| {
            link.doc = if link.view == Some(crate::web::link::View::Document) { shown } else { link.doc.take() };
            link.set = Some(name);
        });
    };
    let threshold = Signal::derive(move || settings.read().as_ref()?.common_threshold().map(Score::value));
    let blanks = Signal::derive(move || Some(settings.read().as_ref()?.blanks as f64));
    let slid = |event| event_target::<web_sys::HtmlInputElement>(&event).value_as_number();
    let is_recommended = move || {
        app.link.with(|link| link.choices == Choices { labels: link.choices.labels.clone(), ..Choices::default() })
    };
    let reset = move |_| {
        app.go(|link| link.choices = Choices { labels: std::mem::take(&mut link.choices.labels), ..Choices::default() })
    };
    view! {
        <section class="controls" aria-label="Settings">
            {select("Set", sets.into(), set.into(), Callback::new(choose_set))}
            <Labels settings />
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
                        on:input=move |event| app.preview(|link| set_threshold(link, slid(event)))
                        on:change=move |event| app.go(|link| set_threshold(link, slid(event)))
                    />
                    {number(
                        "Exact threshold".into(),
                        (0.0, 1.0, "any"),
                        threshold,
                        Callback::new(move |value| app.go(|link| set_threshold(link, value))),
                    )}
                </div>
            </div>
            {labelled(
                "Blanks",
                number(
                    "Blanks".into(),
                    (0.0, MAX_BLANKS as f64, "1"),
                    blanks,
                    Callback::new(move |value| app.go(|link| link.choices.blanks = Some(value as usize))),
                ),
            )}
            {keyword(
                "Smoothing",
                move || Some(settings.read().as_ref()?.preparation.smoothing),
                |link, value| link.choices.smoothing = Some(value),
            )}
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

/// Which labels are on, and the threshold of each.
#[component]
fn Labels(settings: Memo<Option<Settings>>) -> impl IntoView {
    let app = app();
    let names = Memo::new(move |_| {
        app.with_current(|current| {
            current.prepared.info().labels.iter().map(|label| label.name.clone()).collect::<Vec<_>>()
        })
    });
    let chosen = Memo::new(move |_| settings.get().map(|settings| settings.preparation.labels).unwrap_or_default());
    let (filter, open) = (RwSignal::new(String::new()), RwSignal::new(false));
    let choose = move |labels: Vec<usize>| {
        let names = names.get_untracked();
        let picked = labels.iter().filter(|_| labels.len() < names.len()).map(|&label| names[label].clone());
        app.go(|link| link.choices.labels = picked.collect());
    };
    let row = move |(label, name): (usize, String)| {
        let toggle = move |on: bool| {
            choose(
                chosen.get_untracked().into_iter().filter(|&other| other != label).chain(on.then_some(label)).collect(),
            )
        };
        let threshold = Signal::derive(move || {
            let every = Choices { labels: Vec::new(), ..app.link.read().choices.clone() };
            every.settings(app.current.get()?.prepared.info()).thresholds.get(label).map(|threshold| threshold.value())
        });
        let own = name.clone();
        let set =
            move |value| app.go(|link| link.choices.label_thresholds.extend([(own.clone(), Score::nearest(value))]));
        view! {
            <li>
                <span class=format!("swatch label-{}", label % super::markup::LABEL_COLOURS)></span>
                {check(name.clone(), Signal::derive(move || chosen.read().contains(&label)), Callback::new(toggle))}
                <button class="quiet" aria-label=format!("Only {name}") on:click=move |_| choose(vec![label])>
                    "Only"
                </button>
                {number(format!("Threshold of {name}"), (0.0, 1.0, "any"), threshold, Callback::new(set))}
            </li>
        }
    };
    let summary = move || match (&chosen.read()[..], names.read()) {
        (&[only], names) if names.len() == 1 => app.with_current(|current| {
            current.prepared.info().span_label(only.min(current.prepared.info().labels.len() - 1)).to_owned()
        }),
        (&[only], names) => names.get(only).cloned().unwrap_or_default(),
        (chosen, names) => format!("{} of {}", chosen.len(), names.len()),
    };
    let listed = move || {
        names
            .get()
            .into_iter()
            .enumerate()
            .filter(|(_, name)| name.to_lowercase().contains(&filter.read().to_lowercase()))
            .map(row)
            .collect_view()
    };
    let outside = window_event_listener(leptos::ev::pointerdown, move |event| {
        if open.get_untracked() && event_target::<web_sys::Element>(&event).closest(".labels") == Ok(None) {
            open.set(false);
        }
    });
    on_cleanup(move || outside.remove());
    let opener = NodeRef::<leptos::html::Button>::new();
    let escape = move |event: web_sys::KeyboardEvent| {
        if event.key() == "Escape" {
            open.set(false);
            let _ = opener.get().map(|opener| opener.focus());
        }
    };
    view! {
        <div class="field labels" on:keydown=escape>
            <span>"Label"</span>
            <button
                node_ref=opener
                aria-label=move || format!("Label: {}", summary())
                aria-expanded=move || open.get().to_string()
                disabled=move || names.read().len() == 1
                on:click=move |_| open.update(|open| *open = !*open)
            >
                {summary}
            </button>
            <Show when=move || open.get()>
                <div class="menu">
                    <div class="row">
                        <input
                            type="search"
                            aria-label="Find a label"
                            placeholder="Find a label"
                            prop:value=filter
                            on:input=move |event| filter.set(event_target_value(&event))
                        />
                        {button("All", "", move || choose(Vec::new()))}
                    </div>
                    <ul>{listed}</ul>
                </div>
            </Show>
        </div>
    }
    .into_any()
}
