//! Labelled form fields, buttons and links.

use std::fmt::Display;
use std::str::FromStr;

use leptos::prelude::*;
use strum::VariantArray;

use crate::web::browser::save;
use crate::web::link::Link;
use crate::web::load::{PickedFile, take_files};
use crate::web::state::app;
use hare_core::report::table::Table;

/// A choice among names.
pub fn select(
    label: &'static str,
    options: Signal<Vec<String>>,
    chosen: Signal<String>,
    choose: Callback<String>,
) -> AnyView {
    let option = move |name: String| {
        let value = name.clone();
        let own = name.clone();
        view! {
            <option value=value prop:selected=move || chosen.get() == own>
                {name}
            </option>
        }
    };
    view! {
        <label class="field">
            <span>{label}</span>
            // Otherwise the browser keeps the choice on disk, to restore the tab.
            <select aria-label=label autocomplete="off" on:change=move |event| choose.run(event_target_value(&event))>
                {move || options.get().into_iter().map(option).collect_view()}
            </select>
        </label>
    }
    .into_any()
}

/// A choice among an enum's values, kept in the link.
pub fn keyword<T: VariantArray + Display + FromStr>(
    label: &'static str,
    chosen: impl Fn() -> Option<T> + Send + Sync + 'static,
    store: fn(&mut Link, T),
) -> AnyView {
    let app = app();
    let options: Vec<String> = T::VARIANTS.iter().map(T::to_string).collect();
    let chosen = Memo::new(move |_| chosen().map(|value| value.to_string()).unwrap_or_default());
    let choose = move |name: String| {
        if let Ok(value) = name.parse() {
            app.go(|link| store(link, value));
        }
    };
    select(label, options.into(), chosen.into(), Callback::new(choose))
}

/// A choice among names or none of them, kept in the link.
pub fn optional(
    label: &'static str,
    none: &'static str,
    names: Memo<Vec<String>>,
    chosen: Memo<Option<String>>,
    store: fn(&mut Link, Option<String>),
) -> AnyView {
    let app = app();
    // The brackets keep it apart from a column of the same name.
    let none = move || format!("({none})");
    let options = Signal::derive(move || [vec![none()], names.get()].concat());
    let choose = move |name: String| app.go(|link| store(link, Some(name).filter(|name| *name != none())));
    select(label, options, Signal::derive(move || chosen.get().unwrap_or_else(none)), Callback::new(choose))
}

/// Links to the parts of a view.
pub fn tabs<T>(label: &'static str, all: &[T], shown: Memo<T>, store: fn(&mut Link, T)) -> AnyView
where
    T: Copy + PartialEq + std::fmt::Debug + Send + Sync + 'static,
{
    let app = app();
    let tab = |&own: &T| {
        let go = move |event| app.follow(&event, |link| store(link, own));
        let current = move || (shown.get() == own).then_some("true");
        view! {
            <a href=move || app.address(|link| store(link, own)) aria-current=current on:click=go>
                {format!("{own:?}")}
            </a>
        }
    };
    view! {
        <nav class="grow" aria-label=label>
            {all.iter().map(tab).collect::<Vec<_>>()}
        </nav>
    }
    .into_any()
}

/// The numbers that a field takes, both ends included.
#[derive(Clone, Copy)]
pub struct Limits {
    least: f64,
    most: f64,
    whole: bool,
}

impl Limits {
    pub fn any(least: f64, most: f64) -> Self {
        Self { least, most, whole: false }
    }

    pub fn whole(least: f64, most: f64) -> Self {
        Self { least, most, whole: true }
    }

    fn allow(self, value: f64) -> bool {
        (self.least..=self.most).contains(&value) && (!self.whole || value.fract() == 0.0)
    }
}

/// Anything outside the limits puts the old value back.
pub fn number(label: String, limits: Limits, value: Signal<Option<f64>>, set: Callback<f64>) -> AnyView {
    let shown = move || value.get().map(|value| value.to_string()).unwrap_or_default();
    let change = move |event| {
        let field = event_target::<web_sys::HtmlInputElement>(&event);
        let typed = field.value_as_number();
        if limits.allow(typed) {
            set.run(typed);
        } else {
            field.set_value(&untrack(shown));
        }
    };
    let Limits { least, most, whole } = limits;
    let step = if whole { "1" } else { "any" };
    view! { <input type="number" aria-label=label min=least max=most step=step prop:value=shown on:change=change /> }
        .into_any()
}

pub fn labelled(label: &'static str, field: AnyView) -> AnyView {
    view! {
        <label class="field">
            <span>{label}</span>
            {field}
        </label>
    }
    .into_any()
}

pub fn check(label: String, checked: Signal<bool>, set: Callback<bool>) -> AnyView {
    let change = move |event| set.run(event_target_checked(&event));
    view! {
        <label class="check">
            <input type="checkbox" prop:checked=checked on:change=change />
            <bdi>{label}</bdi>
        </label>
    }
    .into_any()
}

/// `key` is its shortcut, or empty.
pub fn button(label: &'static str, key: &'static str, press: impl Fn() + 'static) -> AnyView {
    let hint = (!key.is_empty()).then(|| view! { <kbd aria-hidden="true">{key}</kbd> });
    view! {
        <button aria-keyshortcuts=(!key.is_empty()).then_some(key) on:click=move |_| press()>
            {label}
            {hint}
        </button>
    }
    .into_any()
}

pub fn download(name: &'static str, table: impl Fn() -> Option<Table> + 'static) -> AnyView {
    csv_button(name, move || {
        if let Some(table) = table() {
            save(&format!("{name}.csv"), &hare_formats::tables::write::delimited(&table, b','));
        }
    })
}

pub fn csv_button(name: &'static str, press: impl Fn() + 'static) -> AnyView {
    view! {
        <button class="quiet" aria-label=format!("Download {name} as CSV") on:click=move |_| press()>
            "CSV"
        </button>
    }
    .into_any()
}

/// A button that opens the browser's file dialog.
pub fn picker(label: &'static str, folder: bool, pick: impl Fn(Vec<PickedFile>) + 'static) -> AnyView {
    let change = move |event| {
        let files = take_files(&event_target(&event));
        if !files.is_empty() {
            pick(files);
        }
    };
    view! {
        <label class="button">
            {label}<input type="file" class="unseen" multiple prop:webkitdirectory=folder on:change=change />
        </label>
    }
    .into_any()
}

/// A link to another state of the page.
pub fn anchor(text: impl Into<Signal<String>>, change: impl Fn(&mut Link) + Clone + Send + Sync + 'static) -> AnyView {
    let app = app();
    let text: Signal<String> = text.into();
    let on_click = change.clone();
    view! {
        <a href=move || app.address(&change) title=text on:click=move |event| app.follow(&event, &on_click)>
            <bdi>{text}</bdi>
        </a>
    }
    .into_any()
}
