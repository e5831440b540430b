//! The page: link state, loading, and a view for each job. Every figure comes from the analysis core.

mod browser;
mod file_access;
mod header;
mod job;
mod keys;
mod lazy_part;
mod link;
mod load;
mod parts;
mod review;
mod state;
mod views;
mod worker;

use leptos::html::Main;
use leptos::prelude::*;
use strum::VariantArray;
use wasm_bindgen::JsCast;

use link::View;
use load::Loader;
use parts::controls::Controls;
use parts::messages::{Messages, hint};
use parts::scroll::keep_scroll;
use review::Review;
use state::App;
use views::deferred::Deferred;

pub fn main() -> std::process::ExitCode {
    console_error_panic_hook::set_once();
    leptos::mount::mount_to_body(Page);
    std::process::ExitCode::SUCCESS
}

/// Whether a set is on show that is more than the gold itself.
fn has_scores(app: App) -> bool {
    app.with_prepared(|prepared| !prepared.scores.shows_gold())
}

/// The views that have something to show of what is open.
fn offered_views(app: App, review: Review) -> Vec<View> {
    let has_set = app.prepared.read().is_some() || review.will_give_set();
    let has_kd = app.opened.get().is_some_and(|opened| opened.kd.is_some());
    let mut views = View::VARIANTS.to_vec();
    views.retain(|view| has_set || !view.needs_set());
    views.retain(|view| has_scores(app) || review.will_give_set() || !view.needs_scores());
    views.retain(|view| has_kd || *view != View::Kd);
    views.retain(|view| app.opened.read().is_some() || !matches!(view, View::Review | View::Results));
    let has_results = review.is_begun.get() || app.untuned.read().view == Some(View::Results);
    views.retain(|view| has_results || *view != View::Results);
    views
}

/// The link's view if it is offered, or else the usual one, or else Start.
fn shown_view(app: App, offered: &[View]) -> View {
    let linked = app.untuned.read().view;
    let usual = app.opened.get().map(|opened| opened.usual_view());
    [linked, usual].into_iter().flatten().find(|view| offered.contains(view)).unwrap_or(View::Start)
}

/// When a view goes and takes the focus with it, the next one's title gets it.
fn keep_focus(shown: Memo<View>) {
    let had_focus = StoredValue::new(false);
    window_event_listener(leptos::ev::focusin, move |_| had_focus.set_value(true));
    let focus_title = move || {
        let is_lost = document().active_element() == document().body().map(Into::into);
        if had_focus.get_value()
            && is_lost
            && let Ok(Some(title)) = document().query_selector("main h1")
        {
            let title: web_sys::HtmlElement = title.unchecked_into();
            title.set_tab_index(-1);
            // Back may just have returned to a place further down.
            browser::focus_in_place(&title);
        }
    };
    Effect::new(move || {
        shown.track();
        request_animation_frame(focus_title);
    });
}

/// On a small screen the whole page scrolls, and on a large one `main` does.
fn keep_page_scroll(view: View, main: NodeRef<Main>) {
    let scroller = move |()| {
        let page = document().document_element()?;
        let main = main.try_get_untracked()??;
        Some(if page.scroll_height() > page.client_height() { page } else { main.into() })
    };
    keep_scroll(view.into(), Callback::new(scroller));
}

#[component]
fn Page() -> impl IntoView {
    let app = App::start();
    let review = Review::new(app);
    Loader::start(app);
    let deferred = Deferred::start(review);
    let has_set = Memo::new(move |_| app.prepared.read().is_some());
    let has_scores = Memo::new(move |_| has_scores(app));
    let offered = Memo::new(move |_| offered_views(app, review));
    let shown = Memo::new(move |_| shown_view(app, &offered.read()));
    Effect::new(move || document().set_title(&format!("{} · HARE", shown.get().title())));
    keep_focus(shown);
    // A reviewer who started from a few words has no use for a set's settings.
    let has_controls = Memo::new(move |_| match shown.get() {
        View::Review => review.guiding.set.read().is_some() || (has_scores.get() && review.topic.read().is_none()),
        View::Start => has_scores.get() && app.opened.get().is_some_and(|opened| !opened.sets.is_empty()),
        View::Results => false,
        _ => has_scores.get(),
    });
    let main = NodeRef::new();
    let content = move || {
        if shown.get().needs_set() && !has_set.get() {
            return hint("Scoring the documents…");
        }
        keep_page_scroll(shown.get(), main);
        views::show(shown.get())
    };
    let shows_reviewer = RwSignal::new(false);
    view! {
        {header::show(offered, shown, shows_reviewer)}
        {move || has_controls.get().then(|| view! { <Controls /> })}
        <main node_ref=main>
            <Messages refusal_remedy=deferred.later(|views| (views.refusal_remedy)()) file_notices=deferred.later(|views| (views.file_notices)()) />
            {deferred.later(move |views| (views.on_every_view)(review))}
            {move || shows_reviewer.get().then(|| deferred.show(|views| (views.reviewers)(review, shows_reviewer)))}
            {content}
        </main>
    }
}
