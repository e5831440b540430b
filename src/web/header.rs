//! The bar above every view: the tabs, what is saved, and the Project menu.

use leptos::prelude::*;

use super::link::{Link, View};
use super::parts::dropdown::dropdown;
use super::parts::sharing::copy_link;
use super::review::{Review, review};
use super::views::deferred::deferred;
use super::views::review::storage;

fn tab(review: Review, view: View, shown: Memo<View>) -> AnyView {
    let app = review.app;
    let change = move |link: &mut Link| {
        if view == View::Review {
            review.lead_back(link);
        } else {
            review.lead_away(link, view);
        }
    };
    let current = move || (shown.get() == view).then_some("page");
    view! {
        <a href=move || app.address(change) aria-current=current on:click=move |event| app.follow(&event, change)>
            {view.title()}
        </a>
    }
    .into_any()
}

/// The evaluator's tabs come with scores or gold, with a link to one of them, or when they are asked for.
pub fn show(offered: Memo<Vec<View>>, shown: Memo<View>, shows_reviewer: RwSignal<bool>) -> AnyView {
    let review = review();
    let app = review.app;
    let is_asked = RwSignal::new(false);
    Effect::new(move || app.opened.with(|_| is_asked.set(false)));
    // Having come by a link, they stay when another tab is chosen.
    Effect::new(move || is_asked.update(|is_asked| *is_asked |= shown.get().needs_set()));
    let is_evaluating = Memo::new(move |_| is_asked.get() || app.opened.get().is_some_and(|own| !own.is_plain_pile()));
    let listed = Memo::new(move |_| {
        offered.get().into_iter().filter(|view| is_evaluating.get() || !view.needs_set()).collect::<Vec<_>>()
    });
    let is_open = Memo::new(move |_| app.opened.read().is_some());
    let deferred = deferred();
    let items = move || deferred.show(|views| (views.project_menu)(review, is_evaluating, is_asked, shows_reviewer));
    view! {
        <header>
            <span class="brand">"HARE"</span>
            <nav aria-label="Views"><For each=move || listed.get() key=|view| view.title() children=move |view| tab(review, view, shown) /></nav>
            <span class="busy" role="status">{move || (app.working.get() > 0).then_some("Working…")}</span>
            <span class="hint saved">
                <bdi>{move || review.reviewer.get()}</bdi>
                <span>{move || storage::last_saved(review)}</span>
            </span>
            {move || is_evaluating.get().then(|| view! { <button class="quiet" on:click=move |_| copy_link(app)>"Copy link"</button> })}
            {move || is_open.get().then(|| dropdown("Project", RwSignal::new(false), items.into_any()))}
        </header>
    }
    .into_any()
}
