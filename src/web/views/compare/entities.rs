//! Entities with exact ends and type: every set's figures, and the chosen set's by label.

use hare_core::analysis::entities::EntityCounts;
use hare_core::report::entities;
use hare_core::report::table::Table;
use leptos::prelude::*;

use super::sides::Sides;
use crate::web::parts::figures::{card, grid, table};
use crate::web::state::app;

pub fn show(sides: Sides) -> AnyView {
    let app = app();
    let chosen = Memo::new(move |_| {
        let name = app.current.get()?.name().to_owned();
        Some((sides.entities_of(&name)?, name))
    });
    let of_chosen = move |make: fn(&EntityCounts) -> Table| {
        Signal::derive(move || chosen.get().map(|(counts, _)| make(&counts)).unwrap_or_default())
    };
    let explanation = move || {
        let (counts, name) = chosen.get()?;
        let caveat = counts.caveat().map(|caveat| format!(" Here {caveat}.")).unwrap_or_default();
        let basis = entities::explanation(counts.basis);
        Some(format!(
            "An entity is right if gold has its two ends and its type. Those of {name:?} are {basis}.{caveat}"
        ))
    };
    let by_label = of_chosen(entities::labels_and_totals);
    let body = view! {
        {grid("Entities by label", by_label)}
        <p class="hint">{explanation}</p>
    };
    view! {
        {table("Entities", "entities-by-set", sides.table(entities::by_set))}
        <div class="cards halves">
            {card("By label", "entities-by-label", by_label, body.into_any())}
            {table("Types with the same ends", "entity-confusion", of_chosen(entities::confusion))}
        </div>
    }
    .into_any()
}
