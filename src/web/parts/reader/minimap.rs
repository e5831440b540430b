//! The strip beside a text, which shows where its highlights and its gold lie.

use leptos::prelude::*;

use super::appearance::Appearance;
use super::scrolling::Viewport;
use crate::web::job::Shared;
use crate::web::parts::figures::{Lane, cells_path};
use hare_core::analysis::snippet::occupied_cells;
use hare_core::corpus::bits::Bits;

const CELLS: usize = 200;

/// A click gives `jump` the token that lies as far down the text.
pub fn minimap(
    appearance: Memo<Option<Shared<Appearance>>>,
    viewport: RwSignal<Viewport>,
    jump: Callback<usize>,
) -> AnyView {
    let path = |flags: &[Bits], column: usize| cells_path(&occupied_cells(flags, CELLS), Lane::Column(column));
    let highlights = move || {
        let flags: Vec<Bits> = appearance.get()?.layers.iter().map(|layer| layer.tokens.clone()).collect();
        Some(path(&flags, 0))
    };
    let gold = move || Some(path(&appearance.get()?.gold, 1));
    let click = move |event: web_sys::MouseEvent| {
        let Some(appearance) = appearance.get_untracked() else { return };
        let height = event_target::<web_sys::Element>(&event).client_height().max(1);
        let share = f64::from(event.offset_y()) / f64::from(height);
        jump.run((share * appearance.tokens.len() as f64) as usize);
    };
    let percent = |share: f64| format!("{}%", share * 100.0);
    view! {
        <div class="minimap" aria-hidden="true" on:click=click>
            <svg viewBox=format!("0 0 1.4 {CELLS}") preserveAspectRatio="none">
                <path class="model" d=highlights />
                <path class="gold" d=gold />
            </svg>
            <i style:top=move || percent(viewport.get().top) style:height=move || percent(viewport.get().height)></i>
        </div>
    }
    .into_any()
}
