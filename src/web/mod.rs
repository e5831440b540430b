//! The page: link state, loading, and a view for each job. Every figure comes from the analysis core.

mod browser;
mod job;
mod ledger;
mod link;
mod load;
mod open;
mod parts;
mod picked;
mod state;
mod views;

use leptos::prelude::*;
use strum::VariantArray;

use link::View;
use parts::controls::Controls;
use state::App;

pub fn main() -> std::process::ExitCode {
    console_error_panic_hook::set_once();
    leptos::mount::mount_to_body(Page);
    std::process::ExitCode::SUCCESS
}

#[component]
fn Page() -> impl IntoView {
    let app = App::start();
    let is_open = Memo::new(move |_| app.current.with(Option::is_some));
    let offered = Memo::new(move |_| {
        let has_kd = app.scores.get().is_some_and(|open| open.kd.is_some());
        let is_offered = |view: &View| *view == View::Start || (is_open.get() && (has_kd || *view != View::Kd));
        View::VARIANTS.iter().copied().filter(is_offered).collect::<Vec<_>>()
    });
    let shown = Memo::new(move |_| {
        let wanted = [app.link.read().view, app.scores.get().map(|open| open.usual_view())];
        wanted.into_iter().flatten().find(|view| offered.read().contains(view)).unwrap_or(View::Start)
    });
    Effect::new(move || document().set_title(&format!("{} · HARE", shown.get().title())));
    let tab = move |&view: &View| {
        let go = move |event| app.follow(&event, |link| link.view = Some(view));
        let current = move || (shown.get() == view).then_some("page");
        view! {
            <a href=move || app.address(|link| link.view = Some(view)) aria-current=current on:click=go>
                {view.title()}
            </a>
        }
    };
    view! {
        <header>
            <span class="brand">"HARE"</span>
            <nav aria-label="Views">{move || offered.get().iter().map(tab).collect_view()}</nav>
            <span class="busy" role="status">
                {move || (app.working.get() > 0).then_some("Working…")}
            </span>
        </header>
        {move || is_open.get().then(|| view! { <Controls /> })}
        <main>
            <parts::messages::Messages />
            {move || views::show(shown.get())}
        </main>
    }
}
