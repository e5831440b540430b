//! Under the messages: what the readers said of the files, with the choice that would settle it, and the files that
//! the link still waits for.

use leptos::prelude::*;

use super::account::account;
use super::fields::{anchor, button, picker};
use super::question::ask;
use crate::web::link::View;
use crate::web::load::{Loader, Purpose, Remark, loader};
use crate::web::state::{App, app, is_alias};
use hare_core::report::wording::counted;

/// It goes when its error is dismissed, or when another takes its place.
fn refusal(app: App, loader: Loader) -> Option<AnyView> {
    let refusal = loader.refusal.get().filter(|refusal| app.error.read().as_ref() == Some(&refusal.error))?;
    let fields = ask(refusal.doubt.question, Callback::new(move |choice| loader.answer_refusal(choice)));
    Some(view! { <div class="message refusal">{fields}</div> }.into_any())
}

fn remarks(loader: Loader) -> Option<AnyView> {
    let remark = |Remark { text, doubt, .. }| {
        let fields = doubt.map(|doubt| {
            let question = doubt.question.clone();
            ask(question, Callback::new(move |choice| loader.answer_remark(&doubt, choice)))
        });
        view! {
            <p>{text}</p>
            {fields}
        }
    };
    let remarks = Some(loader.remarks.get()).filter(|remarks| !remarks.is_empty())?;
    let message = view! {
        <div class="message">
            <div>{remarks.into_iter().map(remark).collect_view()}</div>
            {button("Dismiss", "", move || loader.dismiss_remarks())}
        </div>
    };
    Some(message.into_any())
}

/// Start lists them itself.
fn skipped_files(app: App, loader: Loader) -> Option<AnyView> {
    let contents = loader.contents()?;
    let counts = [("Not read", contents.skipped()), ("Read in part", contents.read_in_part())];
    let present = counts.into_iter().filter(|&(_, count)| count > 0);
    let summary: String = present.map(|(what, count)| format!("{what}: {}. ", counted(count, "file"))).collect();
    if summary.is_empty() {
        return None;
    }
    let view = app.untuned.read().view.or(Some(app.opened.get()?.usual_view()));
    let list = anchor("See which, and why.".to_owned(), |link| link.view = Some(View::Start));
    let line = view! { <p class="demo">{summary}{list}</p> };
    (view != Some(View::Start)).then(|| line.into_any())
}

fn missing_files(loader: Loader, names: Vec<String>) -> Option<AnyView> {
    if names.is_empty() {
        return None;
    }
    let (unnamed, mut named): (Vec<String>, Vec<String>) = names.into_iter().partition(|name| is_alias(name));
    named.extend((!unnamed.is_empty()).then(|| "further files".to_owned()));
    let listed = named.join(", ");
    let add = move |files| loader.open_picked(files, Purpose::Add);
    let do_without = move || loader.do_without_missing();
    let message = view! {
        <div class="message">
            <div>
                <p>
                    "This view was made with "<strong><bdi>{listed}</bdi></strong>
                    " added. Until they are added again, their documents or scores are missing."
                </p>
                <div class="row remedy">
                    {picker("Add the file again", false, add)}
                    {picker("Add the folder again", true, add)}
                    {button("Do without", "", do_without)}
                </div>
            </div>
        </div>
    };
    Some(message.into_any())
}

/// Where several files gave nothing, each has its own reason.
fn refused_files(app: App, loader: Loader) -> Option<AnyView> {
    let (contents, error) = loader.refused_contents.get()?;
    let is_wanted = contents.skipped() > 1 && app.error.read().as_ref() == Some(&error);
    is_wanted.then(|| view! { <div class="card">{account(contents, None)}</div> }.into_any())
}

/// For the error above it.
#[component]
pub fn RefusalRemedy() -> impl IntoView {
    let app = app();
    let loader = loader();
    view! { {move || refusal(app, loader)}{move || refused_files(app, loader)} }
}

/// For the open files.
#[component]
pub fn FileNotices() -> impl IntoView {
    let app = app();
    let loader = loader();
    let missing = Memo::new(move |_| loader.missing());
    let skipped = move || skipped_files(app, loader);
    view! {
        {move || missing_files(loader, missing.get())}
        {move || remarks(loader)}
        {skipped}
    }
}
