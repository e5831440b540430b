//! The menu of a set's labels: which are on, and the threshold of each.

use leptos::html::Button;
use leptos::prelude::*;

use super::dropdown::close_on_a_press_outside;
use super::fields::{Limits, button, check, number};
use super::reader::label_class;
use crate::web::state::{App, app};
use hare_core::analysis::settings::Choices;
use hare_core::scores::score::Score;

#[derive(Clone, Copy)]
struct Labels {
    app: App,
    names: Memo<Vec<String>>,
    /// Indices into the names.
    chosen: Memo<Vec<usize>>,
}

impl Labels {
    /// A link names no label when all are on.
    fn choose(self, labels: &[usize]) {
        let names = self.names.get_untracked();
        let mut chosen = Vec::new();
        if labels.len() < names.len() {
            chosen.extend(labels.iter().map(|&label| names[label].clone()));
        }
        self.app.go(|link| link.choices.labels = chosen);
    }

    fn turn(self, label: usize, on: bool) {
        let mut labels = self.chosen.get_untracked();
        labels.retain(|&other| other != label);
        if on {
            labels.push(label);
        }
        self.choose(&labels);
    }

    /// What it is, or would be if the label were on.
    fn threshold(self, label: usize) -> Option<f64> {
        let with_all_on = Choices { labels: Vec::new(), ..self.app.link.read().choices.clone() };
        let settings = with_all_on.settings(self.app.prepared.get()?.info());
        Some(settings.thresholds.get(label)?.value())
    }

    fn summary(self) -> String {
        let names = self.names.get();
        match self.chosen.get()[..] {
            _ if names.len() == 1 => self.app.with_prepared(|prepared| prepared.info().span_label(0).to_owned()),
            [only] => names.get(only).cloned().unwrap_or_default(),
            ref chosen => format!("{} of {}", chosen.len(), names.len()),
        }
    }

    fn row(self, label: usize, name: String) -> AnyView {
        let is_on = Signal::derive(move || self.chosen.read().contains(&label));
        let threshold = Signal::derive(move || self.threshold(label));
        let own_name = name.clone();
        let set_threshold = move |value: f64| {
            self.app.go(|link| {
                link.choices.label_thresholds.insert(own_name.clone(), Score::nearest(value));
            });
        };
        view! {
            <li>
                <span class=format!("swatch {}", label_class(label))></span>
                {check(name.clone(), is_on, Callback::new(move |on| self.turn(label, on)))}
                <button class="quiet" aria-label=format!("Only {name}") on:click=move |_| self.choose(&[label])>
                    "Only"
                </button>
                {number(format!("Threshold of {name}"), Limits::any(0.0, 1.0), threshold, Callback::new(set_threshold))}
            </li>
        }
        .into_any()
    }

    fn menu(self, filter: RwSignal<String>) -> AnyView {
        let rows = move || {
            let wanted = filter.read().to_lowercase();
            let all = self.names.get().into_iter().enumerate();
            let found = all.filter(|(_, name)| name.to_lowercase().contains(&wanted));
            found.map(|(label, name)| self.row(label, name)).collect_view()
        };
        view! {
            <div class="menu">
                <div class="row">
                    <input
                        type="search"
                        aria-label="Find a label"
                        placeholder="Find a label"
                        prop:value=filter
                        on:input=move |event| filter.set(event_target_value(&event))
                    />
                    {button("All", "", move || self.choose(&[]))}
                </div>
                <ul>{rows}</ul>
            </div>
        }
        .into_any()
    }
}

#[component]
pub fn LabelMenu() -> impl IntoView {
    let app = app();
    let names = Memo::new(move |_| {
        app.with_prepared(|prepared| prepared.info().labels.iter().map(|label| label.name.clone()).collect())
    });
    let chosen = Memo::new(move |_| {
        app.with_prepared(|prepared| app.untuned.read().choices.settings(prepared.info()).preparation.labels)
    });
    let labels = Labels { app, names, chosen };
    let filter = RwSignal::new(String::new());
    let is_open = RwSignal::new(false);
    let frame = NodeRef::new();
    close_on_a_press_outside(frame, is_open);
    let opener = NodeRef::<Button>::new();
    let escape = move |event: web_sys::KeyboardEvent| {
        if event.key() == "Escape"
            && let Some(opener) = opener.get()
        {
            is_open.set(false);
            let _ = opener.focus();
        }
    };
    view! {
        <div class="field labels" node_ref=frame on:keydown=escape>
            <span>"Label"</span>
            <button
                node_ref=opener
                aria-label=move || format!("Label: {}", labels.summary())
                aria-expanded=move || is_open.get().to_string()
                disabled=move || names.read().len() == 1
                on:click=move |_| is_open.set(!is_open.get())
            >
                {move || labels.summary()}
            </button>
            {move || is_open.get().then(|| labels.menu(filter))}
        </div>
    }
    .into_any()
}
