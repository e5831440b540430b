//! "What are you looking for?"

use leptos::html::Textarea;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::web::browser::describe;
use crate::web::load::PickedFile;
use crate::web::parts::fields::picker;
use crate::web::review::Review;
use hare_formats::input::file::File;
use hare_formats::input::notices::Notices;
use hare_formats::terms;
use hare_review::workspace::Command;

/// `command` makes one of the words. The workspace says what is wrong with them, if anything.
fn form(review: Review, label: &'static str, takes_focus: bool, command: fn(String) -> Command) -> AnyView {
    let field = NodeRef::<Textarea>::new();
    let refusal = RwSignal::new(None::<String>);
    let submit = move || {
        let words = field.get_untracked().map(|field| field.value()).unwrap_or_default();
        review.send_then(command(words), move |result| _ = refusal.try_set(result.err().map(|why| why.to_string())));
    };
    let key = move |event: web_sys::KeyboardEvent| {
        if event.key() == "Enter" && !event.shift_key() && !event.is_composing() {
            event.prevent_default();
            submit();
        }
    };
    Effect::new(move || {
        if let Some(field) = field.get().filter(|_| takes_focus) {
            let _ = field.focus();
        }
    });
    view! {
        <div class="asking">
            <label>
                <span>{label}</span>
                // Some browsers send a field's text away to check its spelling, and keep it on disk to restore a tab.
                <textarea node_ref=field rows="2" spellcheck="false" autocomplete="off" dir="auto" on:keydown=key></textarea>
            </label>
            <button class="primary" on:click=move |_| submit()>
                "Find"
            </button>
            <p class="hint" role="status">
                {move || refusal.get().unwrap_or_else(|| "A few words, or a pasted passage.".to_owned())}
            </p>
        </div>
    }
    .into_any()
}

pub fn new_topic(review: Review) -> AnyView {
    // Where a set is open, its own views are as likely to be wanted.
    let takes_focus = review.app.opened.get_untracked().is_some_and(|opened| opened.sets.is_empty());
    let from_list = move |files: Vec<PickedFile>| {
        spawn_local(async move {
            let notices = Notices::default();
            match listed_queries(&files, &notices).await {
                Ok((name, queries)) => {
                    let told = notices.take();
                    review.send_then(Command::FindTerms { name, queries }, move |_| {
                        review.app.notices.write().extend(told)
                    });
                }
                Err(cause) => review.app.error.set(Some(cause)),
            }
        });
    };
    view! {
        {form(review, "What are you looking for?", takes_focus, |query| Command::Find { query, unit: None })}
        <div class="row">{picker("Start from a list of terms", false, from_list)}</div>
    }
    .into_any()
}

/// A list's name, and its terms as queries.
async fn listed_queries(files: &[PickedFile], notices: &Notices) -> Result<(String, Vec<String>), String> {
    let [picked] = files else { return Err("Choose one list of terms.".to_owned()) };
    let bytes = picked.bytes().await.map_err(|error| format!("The file could not be read ({}).", describe(&error)))?;
    let file = File::in_memory(&picked.path, bytes.to_vec());
    let list = terms::read(&file, None, notices).map_err(|error| error.to_string())?;
    let queries = list.queries().map_err(|cause| format!("{}: {cause}.", file.name))?;
    Ok((file.title().to_owned(), queries))
}

/// Puts other words in place of those that matched nothing.
pub fn other_words(review: Review) -> AnyView {
    form(review, "Other words", true, Command::ReplaceQueries)
}
