//! The ranking's row classes, and their editor.

use leptos::prelude::*;

use crate::web::link::{Class, Classes, Link, Side};
use crate::web::parts::fields::{Limits, button, keyword, number};
use crate::web::state::{App, EvaluatedSet, app};
use hare_core::analysis::outcome::DocumentFigures;
use hare_core::scores::set::Scorer;

/// A row's class as it is shown.
#[derive(Default)]
pub struct Badge {
    pub name: String,
    pub colour: String,
}

/// The classes in use, and the score that they go by.
pub struct Classing {
    /// The model's where there is no gold.
    side: Side,
    scorer: Scorer,
    classes: Classes,
}

impl Classing {
    pub fn new(current: &EvaluatedSet, link: &Link) -> Self {
        let side = if current.has_gold { link.classes_by } else { Side::Model };
        let scorer = match side {
            Side::Model => current.settings().model_scorer,
            Side::Gold => current.settings().gold_scorer,
        };
        Self { side, scorer, classes: link.classes.clone().unwrap_or_else(|| Classes::usual(scorer)) }
    }

    pub fn badge(&self, outcome: &DocumentFigures) -> Badge {
        let uncoloured = |name: &str| Badge { name: name.to_owned(), colour: "transparent".to_owned() };
        let tally = match (self.side, outcome.judged) {
            (Side::Model, _) => outcome.model,
            (Side::Gold, Some(judged)) => judged.gold,
            (Side::Gold, None) => return uncoloured("–"),
        };
        match self.classes.of(tally.score(self.scorer)) {
            Some(class) => Badge { name: Classes::NAMES[class].to_owned(), colour: self.classes.0[class].css_colour() },
            None => uncoloured("None"),
        }
    }
}

fn class_fields(app: App, classes: Memo<Option<Classes>>, index: usize) -> AnyView {
    let name = Classes::NAMES[index];
    let class = move || Some(classes.get()?.0[index]);
    let edit = move |change: &dyn Fn(&mut Class)| {
        let Some(mut classes) = classes.get_untracked() else { return };
        change(&mut classes.0[index]);
        app.go(|link| link.classes = Some(classes));
    };
    let least = Signal::derive(move || Some(class()?.least));
    let set_least = Callback::new(move |least| edit(&|class| class.least = least));
    let recolour = move |event| {
        if let Ok(colour) = u32::from_str_radix(event_target_value(&event).trim_start_matches('#'), 16) {
            edit(&|class| class.colour = colour);
        }
    };
    view! {
        <div class="field">
            <span>{name}" from"</span>
            <div>
                {number(format!("Least score of {name}"), Limits::any(0.0, 1e9), least, set_least)}
                <input
                    type="color"
                    aria-label=format!("Colour of {name}")
                    prop:value=move || class().map_or("#000000".to_owned(), Class::css_colour)
                    on:change=recolour
                />
            </div>
        </div>
    }
    .into_any()
}

#[component]
pub fn Editor() -> impl IntoView {
    let app = app();
    let has_gold = app.has_gold();
    let classes =
        Memo::new(move |_| app.current.get().map(|current| Classing::new(&current, &app.link.read()).classes));
    let fields = (0..Classes::NAMES.len()).map(|index| class_fields(app, classes, index)).collect_view();
    let side_menu =
        move || keyword("Classes by", move || Some(app.untuned.read().classes_by), |link, side| link.classes_by = side);
    view! {
        <details class="classes">
            <summary>"Row classes"</summary>
            <div class="row">
                {fields}
                {move || has_gold.get().then(side_menu)}
                {button("Reset classes", "", move || app.go(|link| link.classes = None))}
            </div>
        </details>
    }
    .into_any()
}
