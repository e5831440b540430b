//! The bar above every view: the tabs, what is saved, and the Project menu.

use leptos::prelude::*;

use super::browser;
use super::link::{Link, View};
use super::load::{Purpose, loader};
use super::parts::dropdown::dropdown;
use super::parts::fields::{button, picker};
use super::review::{Review, review};
use super::state::App;
use super::views::review::storage;
use hare_formats::stored::corrections::Target;
use hare_worker::Export;

const GOLD_FORMATS: [(&str, Target); 3] =
    [("JSON Lines", Target::Jsonl), ("brat", Target::Brat), ("Label Studio", Target::LabelStudio)];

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

/// The address itself has no names of local files or documents, so a link for a colleague is made only when asked for.
fn copy_link(app: App) {
    let link = app.link_to_share();
    let is_local = app.link.with_untracked(|link| link.file.is_some() || !link.added.is_empty());
    wasm_bindgen_futures::spawn_local(async move {
        let told =
            if browser::copy(&link).await { "The link is copied.".to_owned() } else { format!("The link is {link}") };
        let caution = is_local
            .then(|| "It names your files and the document on screen, and holds none of their text.".to_owned());
        app.notices.set([told].into_iter().chain(caution).collect());
    });
}

fn topic_items(review: Review, shows_reviewer: RwSignal<bool>) -> AnyView {
    let export =
        move |(label, target): (&'static str, Target)| button(label, "", move || review.download(Export::Gold(target)));
    view! {
        {button("Reviewers and shares", "", move || shows_reviewer.set(true))}
        <p>"This topic's marks with their text, to train or judge a model"</p>
        {GOLD_FORMATS.map(export)}
    }
    .into_any()
}

fn project_menu(
    review: Review,
    is_evaluating: Memo<bool>,
    is_asked: RwSignal<bool>,
    shows_reviewer: RwSignal<bool>,
) -> AnyView {
    let (app, loader) = (review.app, loader());
    let has_topic = Memo::new(move |_| review.topic.read().is_some());
    let has_topics = Memo::new(move |_| review.with_overview(|overview| !overview.topics.is_empty()));
    let has_text = Memo::new(move |_| app.opened.get().is_some_and(|opened| !opened.lacks_text()));
    let can_evaluate = Memo::new(move |_| !is_evaluating.get() && review.will_give_set());
    let load = move |label| picker(label, false, move |files| loader.open_picked(files, Purpose::LoadMarks));
    let saving = move || {
        view! {
            {button("Save project", "", move || review.save_project())}
            {super::views::original::keep_originals(review)}
            {button("Save marks", "", move || review.save_marks())}
            {load("Load marks")}
            <hr />
            {move || has_topics.get().then(|| button("Save topics for another pile", "", move || review.download(Export::Topics)))}
            {load("Load topics")}
            {move || has_topic.get().then(|| topic_items(review, shows_reviewer))}
            <hr />
        }
    };
    let items = view! {
        {move || has_text.get().then(saving)}
        {move || can_evaluate.get().then(|| button("Show the evaluator's views", "", move || is_asked.set(true)))}
        {move || (!is_evaluating.get()).then(|| button("Copy link", "", move || copy_link(app)))}
        {button("Forget my marks", "", move || storage::forget(review))}
    };
    dropdown("Project", RwSignal::new(false), items.into_any())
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
            {move || is_open.get().then(|| project_menu(review, is_evaluating, is_asked, shows_reviewer))}
        </header>
    }
    .into_any()
}
