//! The views whose code is not in the page's first wasm, and the review's work. They load once the first screen has all
//! that it needs.

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use wasm_split_helpers::{SplitLoaderError, wasm_split};

use super::{analysis, compare, kd, project_menu, results, review, start};
use crate::web::lazy_part::CODE_NOT_LOADED;
use crate::web::link::View;
use crate::web::parts::fields::button;
use crate::web::parts::messages::{hint, with_remedy};
use crate::web::parts::remedies::{FileNotices, RefusalRemedy};
use crate::web::review::{Review, set_to_work};
use crate::web::state::App;

#[derive(Clone, Copy)]
pub struct Views {
    pub analysis: fn() -> AnyView,
    pub compare: fn() -> AnyView,
    pub kd: fn() -> AnyView,
    pub results: fn() -> AnyView,
    pub review: fn() -> AnyView,
    pub reviewers: fn(Review, RwSignal<bool>) -> AnyView,
    pub pile: fn(App) -> AnyView,
    pub project_menu: fn(Review, Memo<bool>, RwSignal<bool>, RwSignal<bool>) -> AnyView,
    pub refusal_remedy: fn() -> AnyView,
    pub file_notices: fn() -> AnyView,
    pub on_every_view: fn(Review) -> AnyView,
    set_to_work: fn(Review),
}

/// All that only this function leads to is split off.
#[wasm_split(views, fallible)]
fn views() -> Result<Views, SplitLoaderError> {
    Ok(Views {
        analysis: || view! { <analysis::Analysis /> }.into_any(),
        compare: || view! { <compare::Compare /> }.into_any(),
        kd: || view! { <kd::Kd /> }.into_any(),
        results: || view! { <results::ResultsView /> }.into_any(),
        review: || view! { <review::ReviewView /> }.into_any(),
        reviewers: review::reviewer::panel,
        pile: start::pile::show,
        project_menu: project_menu::items,
        refusal_remedy: || view! { <RefusalRemedy /> }.into_any(),
        file_notices: || view! { <FileNotices /> }.into_any(),
        on_every_view: review::storage::on_every_view,
        set_to_work,
    })
}

#[derive(Clone, Copy)]
enum Code {
    Awaited,
    Loaded(Views),
    Failed,
}

#[derive(Clone, Copy)]
pub struct Deferred {
    code: RwSignal<Code>,
    review: Review,
    /// The review's work lasts as long as the page.
    page: StoredValue<Owner>,
}

impl Deferred {
    pub fn start(review: Review) -> Self {
        let page = StoredValue::new(Owner::current().expect("the page has an owner"));
        let deferred = Self { code: RwSignal::new(Code::Awaited), review, page };
        provide_context(deferred);
        let is_due = move || {
            let is_in_first_wasm = |view| matches!(view, View::Ranking | View::Document);
            review.app.progress.read().is_none() || !review.app.untuned.read().view.is_none_or(is_in_first_wasm)
        };
        let is_due = Memo::new(move |was_due: Option<&bool>| was_due == Some(&true) || is_due());
        Effect::new(move || {
            if is_due.get() {
                deferred.load();
            }
        });
        deferred
    }

    fn load(self) {
        self.code.set(Code::Awaited);
        spawn_local(async move {
            let Ok(views) = views().await else { return self.code.set(Code::Failed) };
            self.page.get_value().with(|| (views.set_to_work)(self.review));
            self.code.set(Code::Loaded(views));
        });
    }

    /// A part of every view, which is empty until its code is here.
    pub fn later(self, pick: impl Fn(Views) -> AnyView + Send + 'static) -> AnyView {
        let shown =
            move || if let Code::Loaded(views) = self.code.get() { Some(untrack(|| pick(views))) } else { None };
        shown.into_any()
    }

    /// One of the views, or else what stands in for it until its code is here.
    pub fn show(self, pick: impl FnOnce(Views) -> AnyView) -> AnyView {
        match self.code.get() {
            Code::Loaded(views) => pick(views),
            Code::Awaited => hint("Loading…"),
            Code::Failed => with_remedy(CODE_NOT_LOADED.to_owned(), button("Try again", "", move || self.load())),
        }
    }
}

pub fn deferred() -> Deferred {
    expect_context()
}
