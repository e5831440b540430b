//! One module per view.

mod analysis;
mod document;
mod inspector;
mod ranking;
mod row_classes;
mod start;
mod words;

use leptos::prelude::*;

use super::link::View;

pub fn show(view: View) -> AnyView {
    match view {
        View::Start => view! { <start::Start /> }.into_any(),
        View::Ranking => view! { <ranking::Ranking /> }.into_any(),
        View::Document => view! { <document::DocumentView /> }.into_any(),
        View::Analysis => view! { <analysis::Analysis /> }.into_any(),
    }
}
