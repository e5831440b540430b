//! One module per view.

mod analysis;
mod columns;
mod compare;
mod document;
mod kd;
pub mod original;
mod ranking;
mod results;
pub mod review;
mod start;

use leptos::prelude::*;

use super::link::View;

pub fn show(view: View) -> AnyView {
    match view {
        View::Compare => view! { <compare::Compare /> }.into_any(),
        View::Review => view! { <review::ReviewView /> }.into_any(),
        View::Results => view! { <results::ResultsView /> }.into_any(),
        View::Kd => view! { <kd::Kd /> }.into_any(),
        View::Start => view! { <start::Start /> }.into_any(),
        View::Ranking => view! { <ranking::Ranking /> }.into_any(),
        View::Document => view! { <document::DocumentView /> }.into_any(),
        View::Analysis => view! { <analysis::Analysis /> }.into_any(),
    }
}
