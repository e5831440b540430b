//! "What are you looking for?"

use leptos::html::Textarea;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::web::browser::describe;
use crate::web::load::PickedFile;
use crate::web::parts::fields::picker;
use crate::web::review::Review;
use hare_core::review::event::Act;
use hare_core::review::topic::Topic;
use hare_core::search::query::Query;
use hare_formats::input::file::File;
use hare_formats::input::notices::Notices;
use hare_formats::terms;

const EMPTY: &str = "Type a few words that the passages are likely to hold, or paste one that you already have.";

/// `find` gets words that are not empty.
fn form(label: &'static str, takes_focus: bool, find: Callback<String>) -> AnyView {
    let field = NodeRef::<Textarea>::new();
    let is_refused = RwSignal::new(false);
    let submit = move || {
        let words = field.get_untracked().map(|field| field.value()).unwrap_or_default();
        is_refused.set(Query::parse(&words).is_empty());
        if !is_refused.get_untracked() {
            find.run(words);
        }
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
                // Some browsers send a field's text away to check its spelling.
                <textarea node_ref=field rows="2" spellcheck="false" dir="auto" on:keydown=key></textarea>
            </label>
            <button class="primary" on:click=move |_| submit()>
                "Find"
            </button>
            <p class="hint" role="status">
                {move || if is_refused.get() { EMPTY } else { "A few words, or a pasted passage." }}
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
                Ok((name, queries)) => review.find_terms(name, queries, notices.take()),
                Err(cause) => review.app.error.set(Some(cause)),
            }
        });
    };
    view! {
        {form("What are you looking for?", takes_focus, Callback::new(move |words| review.find(words)))}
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
    let replace = move |words: String| {
        let Some(topic) = review.subject.topic.get_untracked() else { return };
        let mut acts: Vec<Act> = topic.queries.iter().cloned().map(Act::DropQuery).collect();
        acts.push(Act::AddQuery(words.trim().to_owned()));
        if topic.is_named_after_query() {
            acts.push(Act::Name(Topic::from_query(&review.stored.log.read_untracked(), &words, topic.unit).name));
        }
        review.record(acts);
    };
    form("Other words", true, Callback::new(replace))
}
