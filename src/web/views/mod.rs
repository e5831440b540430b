//! One module per view.

mod analysis;
mod columns;
mod compare;
pub mod deferred;
mod document;
mod kd;
pub mod original;
mod project_menu;
mod ranking;
mod results;
pub mod review;
mod start;

use leptos::prelude::*;

use super::link::View;
use deferred::{Views, deferred};

pub fn show(view: View) -> AnyView {
    let pick: fn(Views) -> AnyView = match view {
        View::Start => return view! { <start::Start /> }.into_any(),
        View::Ranking => return view! { <ranking::Ranking /> }.into_any(),
        View::Document => return view! { <document::DocumentView /> }.into_any(),
        View::Compare => |views| (views.compare)(),
        View::Review => |views| (views.review)(),
        View::Results => |views| (views.results)(),
        View::Kd => |views| (views.kd)(),
        View::Analysis => |views| (views.analysis)(),
    };
    deferred().show(pick)
}
