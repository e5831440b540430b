//! How far a topic has come, as a bar. The words beside it say the same.

use leptos::prelude::*;

/// `counts` has how many were found, how many are done with those, and how many there are.
pub fn meter(counts: Signal<[usize; 3]>) -> AnyView {
    let width = move |part: usize| {
        move || counts.with(|counts| format!("{:.2}%", 100.0 * counts[part] as f64 / counts[2].max(1) as f64))
    };
    view! { <div class="meter" aria-hidden="true"><i style:width=width(1)></i><i style:width=width(0)></i></div> }
        .into_any()
}
