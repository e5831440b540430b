//! Where the marks are kept, what a file of them added, and marks that need the reader's word.

use leptos::prelude::*;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use crate::web::link::View;
use crate::web::parts::fields::{anchor, button};
use crate::web::review::Review;
use hare_core::report::wording::{counted, grouped};
use hare_core::review::merge::Conflict;
use hare_core::review::migration::OldMarks;
use hare_core::review::topic::Topic;

const MOST_CONFLICTS_LISTED: usize = 20;

/// Says at once where marks are not being kept.
pub fn warnings(review: Review) -> AnyView {
    let stored = review.stored;
    let unstored = move || {
        stored.is_unstored.get().then(|| {
            view! {
                <div class="message error">
                    <p>"This browser's storage is refused or full, so your marks will be lost with this tab."</p>
                    {button("Save marks to a file", "", move || review.save_marks())}
                </div>
            }
        })
    };
    let unreadable = move || {
        let count = Some(stored.unreadable.get()).filter(|&count| count > 0)?;
        let text = format!(
            "{} from a newer HARE, or damaged, cannot be shown, and will be left alone.",
            counted(count, "stored mark")
        );
        Some(view! { <div class="message error"><p>{text}</p></div> })
    };
    let unknown_topic = move || {
        let id = review.app.untuned.read().topic?;
        let is_known = Topic::of(&stored.log.read(), id).is_some()
            || review.subject.topic_of_set.get().is_some_and(|own| own.id == id);
        (stored.is_loaded.get() && !is_known).then(|| {
            view! { <div class="message"><p>"The link's topic is not in this browser. Load its marks to go on with it."</p></div> }
        })
    };
    view! { <div role="alert" class="warnings">{unstored}{unreadable}{unknown_topic}{marked_elsewhere(review)}</div> }
        .into_any()
}

/// Finds on documents that are not open would else be missing without a word.
pub fn marked_elsewhere(review: Review) -> AnyView {
    let subject = review.subject;
    let topic = Memo::new(move |_| Some(subject.topic.read().as_ref()?.id));
    let count = Memo::new(move |_| {
        // The reader's own verdicts cannot change it, so it does not follow the log.
        review.merged.track();
        let catalog = &subject.documents.get()?.catalog;
        let log = review.stored.log.read_untracked();
        Some(Topic::of(&log, topic.get()?)?.texts_marked_elsewhere(&log, catalog)).filter(|&count| count > 0)
    });
    let message = |count: usize| {
        let text = format!(
            "This topic also has marks on {} not open here. Those are kept, but are in no count, table or project \
             until you add the files under Start.",
            counted(count, "document")
        );
        view! { <p class="message">{text}</p> }
    };
    (move || count.get().map(message)).into_any()
}

/// A browser may clear its storage, so the reader sees how much a file would bring back.
pub fn last_saved(review: Review) -> Option<String> {
    let topic = review.subject.topic.read().as_ref()?.id;
    let has_changed = review.stored.has_changed_since_saving(topic);
    let Some(time) = review.stored.local.saved_at(topic) else {
        return has_changed.then(|| "Not saved to a file yet".to_owned());
    };
    let when = String::from(js_sys::Date::new(&(time as f64).into()).to_locale_string("default", &JsValue::UNDEFINED));
    Some(if has_changed {
        format!("Changed since saved to a file, {when}")
    } else {
        format!("Saved to a file, {when}")
    })
}

pub fn forget(review: Review) {
    let question = "Forget every topic and mark in this browser, for all files? This cannot be undone.";
    if window().confirm_with_message(question) != Ok(true) {
        return;
    }
    spawn_local(async move {
        if review.stored.forget().await {
            review.app.replace(|link| {
                link.topic = None;
                link.leave_place();
            });
        } else {
            review.app.error.set(Some("The browser did not let its storage be cleared.".to_owned()));
        }
    });
}

/// The version 1 marks on the open documents whose topic is not known.
fn waiting_marks(review: Review) -> Vec<OldMarks> {
    let Some(documents) = review.subject.documents.get() else { return Vec::new() };
    review.stored.ambiguous.get().into_iter().filter(|old| documents.catalog.holds(old.content)).collect()
}

pub fn old_marks(review: Review) -> AnyView {
    let waiting = Memo::new(move |_| waiting_marks(review));
    let question = move || {
        let count = Some(waiting.read().len()).filter(|&count| count > 0)?;
        let topic = review.subject.topic.get()?;
        let text = format!(
            "An earlier HARE kept marks on {} here, and did not record their topic. Are they about “{}”?",
            counted(count, "document"),
            topic.name
        );
        let keep_apart = move || {
            let apart = Topic::of_unlabelled_marks(&review.stored.log.read_untracked());
            review.adopt_old_marks(&waiting.get_untracked(), &apart);
        };
        Some(view! {
            <div class="message">
                <p>{text}</p>
                <div class="row">
                    {button("Yes, add them", "", move || review.adopt_old_marks(&waiting.get_untracked(), &topic))}
                    {button("No, keep them as a topic of their own", "", keep_apart)}
                </div>
            </div>
        })
    };
    question.into_any()
}

/// A link to it, if its document is open.
fn conflict_link(review: Review, conflict: Conflict) -> Option<AnyView> {
    let documents = review.subject.documents.get()?;
    let id = documents.opened.documents[*documents.catalog.documents_with(conflict.text).first()?].document.id.clone();
    let link = anchor(id.clone(), move |link| {
        link.leave_place();
        link.view = Some(View::Review);
        link.topic = Some(conflict.topic);
        link.doc = Some(id.clone());
        link.at = Some(conflict.at);
    });
    Some(view! { {link}" " }.into_any())
}

/// Marks may be dropped on any view.
pub fn merge_report(review: Review) -> AnyView {
    let report = move || {
        let report = review.merged.get()?;
        let links = report.conflicts.iter().filter_map(|&conflict| conflict_link(review, conflict));
        let links: Vec<AnyView> = links.take(MOST_CONFLICTS_LISTED).collect();
        let conflicts = (!report.conflicts.is_empty()).then(|| {
            let text = format!(
                "Conflicts: {}. In each, the later decision stands until you change it. ",
                grouped(report.conflicts.len())
            );
            view! { <p>{text}{links}</p> }
        });
        let waiting = Some(review.stored.ambiguous.read().len()).filter(|&count| count > 0).map(|count| {
            view! { <p>{format!("Marks on {} name no topic. Review asks for it once they are open.", counted(count, "document"))}</p> }
        });
        Some(view! {
            <div class="message">
                <div>{report.sentences.into_iter().map(|text| view! { <p>{text}</p> }).collect_view()}{conflicts}{waiting}</div>
                {button("Dismiss", "", move || review.merged.set(None))}
            </div>
        })
    };
    view! { <div role="status" class="merged">{report}</div> }.into_any()
}
