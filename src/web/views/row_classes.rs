//! The ranking's row classes, and their editor.

use leptos::prelude::*;

use crate::web::link::{Classes, Link, Side};
use crate::web::parts::fields::{button, keyword, number};
use crate::web::state::{App, Current, app};

/// The side that classes go by, which is the model's where there is no gold, and its classes.
pub fn in_use(current: &Current, link: &Link) -> (Side, Classes) {
    let (side, settings) = (if current.has_gold { link.classes_by } else { Side::Model }, current.settings());
    let scorer = if side == Side::Gold { settings.gold_scorer } else { settings.model_scorer };
    (side, link.classes.clone().unwrap_or_else(|| Classes::usual(scorer)))
}

/// A row's class by name, and its colour.
pub fn badge(current: &Current, row: usize, (side, classes): &(Side, Classes)) -> (&'static str, String) {
    let (outcome, settings) = (current.evaluation.outcomes[row], current.settings());
    let score = match side {
        Side::Model => Some(outcome.model.score(settings.model_scorer)),
        Side::Gold => outcome.judged.map(|judged| judged.gold.score(settings.gold_scorer)),
    };
    let class = score.and_then(|score| classes.of(score));
    let colour = class.map_or("transparent".to_owned(), |class| format!("#{:06x}", classes.0[class].1));
    let name = class.map_or(if score.is_some() { "None" } else { "–" }, |class| Classes::NAMES[class]);
    (name, colour)
}

fn edit(app: App, change: impl FnOnce(&mut Classes)) {
    let Some(current) = app.current.get_untracked() else { return };
    app.go(|link| change(link.classes.insert(in_use(&current, &link.clone()).1)));
}

#[component]
pub fn Editor() -> impl IntoView {
    let (app, has_gold) = (app(), app().has_gold());
    let classes = Memo::new(move |_| app.current.get().map(|current| in_use(&current, &app.link.read()).1));
    let line = move |(at, name): (usize, &'static str)| {
        let own = move || classes.get().map(|classes| classes.0[at]);
        let recolour = move |event| {
            let colour = u32::from_str_radix(event_target_value(&event).trim_start_matches('#'), 16);
            edit(app, |classes| classes.0[at].1 = colour.unwrap_or_default());
        };
        let move_to = Callback::new(move |least| edit(app, |classes| classes.0[at].0 = least));
        view! {
            <div class="field">
                <span>{name}" from"</span>
                <div>
                    {number(
                        format!("Least score of {name}"),
                        (0.0, 1e9, "any"),
                        Signal::derive(move || Some(own()?.0)),
                        move_to,
                    )}
                    <input
                        type="color"
                        aria-label=format!("Colour of {name}")
                        prop:value=move || format!("#{:06x}", own().unwrap_or_default().1)
                        on:change=recolour
                    />
                </div>
            </div>
        }
    };
    view! {
        <details class="classes">
            <summary>"Row classes"</summary>
            <div class="row">
                {Classes::NAMES.into_iter().enumerate().map(line).collect_view()}
                {move || {
                    has_gold
                        .get()
                        .then(|| keyword(
                            "Classes by",
                            move || Some(app.link.read().classes_by),
                            |link, side| link.classes_by = side,
                        ))
                }} {button("Reset classes", "", move || app.go(|link| link.classes = None))}
            </div>
        </details>
    }
    .into_any()
}
