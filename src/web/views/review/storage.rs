//! Where the marks are kept, what a file of them added, and what needs the reader's word.

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::web::link::View;
use crate::web::parts::fields::{anchor, button};
use crate::web::review::{Review, Saving, to_spot};
use hare_core::corpus::rereading::HOW_TO_RECOVER;
use hare_core::ids::Id;
use hare_core::report::wording::{counted, grouped};
use hare_review::workspace::{Command, Spot};

const MOST_CONFLICTS_LISTED: usize = 20;
/// After this many changes that no file holds, the reader is reminded.
const CHANGES_TO_REMIND: usize = 100;

pub fn message(class: &'static str, text: String, buttons: Vec<AnyView>) -> AnyView {
    let row = (!buttons.is_empty()).then(|| view! { <div class="row tight">{buttons}</div> });
    view! { <div class=class><p>{text}</p>{row}</div> }.into_any()
}

/// A message for as long as `subject` gives something to say.
fn while_so<T: Clone + PartialEq + Send + Sync + 'static>(
    subject: impl Fn() -> Option<T> + Send + Sync + 'static,
    tell: impl Fn(T) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    let subject = Memo::new(move |_| subject());
    (move || subject.get().map(&tell)).into_any()
}

fn positive(count: usize) -> Option<usize> {
    (count > 0).then_some(count)
}

fn failures(review: Review) -> Vec<AnyView> {
    let unstored = move |()| {
        let text = "This browser's storage is refused or full. HARE keeps trying, but until it succeeds your marks are \
            in this tab alone.";
        message("message error", text.to_owned(), vec![button("Save marks to a file", "", move || review.save_marks())])
    };
    let unreadable = |count| {
        let marks = counted(count, "stored mark");
        message(
            "message error",
            format!("{marks} from a newer HARE, or damaged, cannot be shown, and will be left alone."),
            vec![],
        )
    };
    let stopped = move |cause| {
        let text = format!("The review cannot go on: {cause}. Nothing that you did is lost.");
        message("message error", text, vec![button("Try again", "", move || review.try_again())])
    };
    let unwritten = move |cause| {
        let other = button("Save to another file", "", move || review.save_project());
        message("message error", format!("{cause}. HARE keeps trying."), vec![other])
    };
    vec![
        while_so(move || review.storage.is_failing.get().then_some(()), unstored),
        while_so(move || positive(review.unreadable()), unreadable),
        while_so(move || review.failure.get(), stopped),
        while_so(move || if let Saving::Failed(cause) = review.saving.get() { Some(cause) } else { None }, unwritten),
    ]
}

/// `hare view` says so in the page where its usual port was taken.
fn usual_port() -> Option<u16> {
    crate::web::browser::built_in_address("usual-port")?.parse().ok()
}

/// What the reader of Review or Results must know of where their marks are.
pub fn warnings(review: Review) -> AnyView {
    let elsewhere = |count| {
        let text = format!(
            "This project also has marks on {} not open here. This browser keeps those, but they are in no count, \
             table or saved file until you add the documents under Start. Marks follow a document's exact text, so {HOW_TO_RECOVER}.",
            counted(count, "document")
        );
        message("message", text, vec![])
    };
    let unfolded = |count| {
        let text = format!(
            "Unread again: {}. An earlier HARE gave each the verdict of another record, on too little evidence that the \
             two are one. Your own verdicts all stand.",
            counted(count, "record")
        );
        message("message", text, vec![])
    };
    let no_topic = |()| {
        message("message", "The link's topic is not in this project. Load its marks to go on with it.".into(), vec![])
    };
    let displaced = |port| {
        let text = format!(
            "Port {port} was busy, and a browser keeps marks by port. Any that you made there are safe. To go on with \
             them, stop the other program and run hare view again, or load a file of them here."
        );
        message("message", text, vec![])
    };
    let namesakes = move |(name, topics): (String, [Id; 2])| {
        let answer = |label, are_one| button(label, "", move || review.send(Command::Namesakes { topics, are_one }));
        let buttons = vec![answer("Yes, join them", true), answer("No, keep both", false)];
        message("message", format!("Two topics are named “{name}”. Are they one and the same?"), buttons)
    };
    let reminder = move |()| {
        let text = "A browser may clear its storage, and much of your work is in no file yet.".to_owned();
        message("message", text, vec![button("Save the project now", "", move || review.save_project())])
    };
    let is_overdue = move || review.unsaved() >= CHANGES_TO_REMIND && review.saving.get() == Saving::Idle;
    view! {
        <div role="status" class="warnings">
            {while_so(move || review.with_overview(|own| own.lacks_topic.then_some(())), no_topic)}
            {while_so(move || review.with_overview(|own| positive(own.marked_elsewhere)), elsewhere)}
            {while_so(move || review.with_overview(|own| positive(own.unfolded)), unfolded)}
            {while_so(move || review.with_overview(|own| own.namesakes.clone()), namesakes)}
            {while_so(move || usual_port().filter(|_| review.with_overview(|own| !own.has_decided)), displaced)}
            {while_so(move || is_overdue().then_some(()), reminder)}
        </div>
    }
    .into_any()
}

/// A browser may clear its storage, so the reader sees how much a file would bring back.
pub fn last_saved(review: Review) -> Option<String> {
    match (review.saved.get(), review.unsaved()) {
        (None, 0) => None,
        (None, _) => Some("Not saved to a file yet".to_owned()),
        (Some(saved), 0) => Some(format!("Saved to {}", saved.file)),
        (Some(saved), _) if review.saves_itself() => Some(format!("Saving to {}", saved.file)),
        (Some(saved), _) => Some(format!("Changed since saved to {}", saved.file)),
    }
}

pub fn forget(review: Review) {
    let question = "Forget every topic and mark in this browser, for all files? This cannot be undone.";
    if window().confirm_with_message(question) == Ok(true) {
        spawn_local(review.forget());
    }
}

pub fn old_marks(review: Review) -> AnyView {
    let subject =
        move || positive(review.with_overview(|own| own.old_marks)).zip(review.topic.get().map(|own| own.name));
    while_so(subject, move |(count, name)| {
        let text = format!(
            "An earlier HARE kept marks on {} here, and did not record their topic. Are they about “{name}”?",
            counted(count, "document"),
        );
        let answer = |label, into_seat| button(label, "", move || review.send(Command::AdoptOldMarks { into_seat }));
        message(
            "message",
            text,
            vec![answer("Yes, add them", true), answer("No, keep them as a topic of their own", false)],
        )
    })
}

fn conflict_link(review: Review, (topic, spot): (Id, Spot)) -> Option<AnyView> {
    let opened = review.app.opened.get()?;
    let show = to_spot(&opened, spot);
    let link = anchor(opened.documents.get(spot.document)?.document.id.clone(), move |link| {
        link.view = Some(View::Review);
        link.topic = Some(topic);
        show(link);
    });
    Some(view! { {link}" " }.into_any())
}

fn merge_report(review: Review) -> Option<AnyView> {
    let report = review.merged.get()?;
    let links = report.conflicts.iter().filter_map(|&conflict| conflict_link(review, conflict));
    let links: Vec<AnyView> = links.take(MOST_CONFLICTS_LISTED).collect();
    let conflicts = (!report.conflicts.is_empty()).then(|| {
        let count = grouped(report.conflicts.len());
        view! { <p>{format!("Conflicts: {count}. In each, the later decision stands until you change it. ")}{links}</p> }
    });
    let told = view! {
        <div class="message">
            <div>{report.sentences.into_iter().map(|text| view! { <p>{text}</p> }).collect_view()}{conflicts}</div>
            {button("Dismiss", "", move || review.merged.set(None))}
        </div>
    };
    Some(told.into_any())
}

/// Marks may be dropped, and a project saved, on any view.
pub fn on_every_view(review: Review) -> AnyView {
    let nearby = move |()| {
        let answer = |label, goes_on| button(label, "", move || review.answer_nearby(goes_on));
        let text = "This browser keeps a review of a pile that has many of these documents.".to_owned();
        message("message", text, vec![answer("Go on with that review", true), answer("Start a separate one", false)])
    };
    let downloaded = move |saved: crate::web::review::Saved| {
        let text = format!("Is {} among your downloads? The page cannot see whether the browser kept it.", saved.file);
        let yes = button("Yes, it is saved", "", move || review.note_saved(saved.clone()));
        message("message", text, vec![yes, button("No", "", move || review.saving.set(Saving::Idle))])
    };
    view! {
        <div aria-live="assertive" class="warnings">{failures(review)}</div>
        <div role="status" class="merged">
            {while_so(move || review.nearby.get().map(drop), nearby)}
            {while_so(move || if let Saving::Downloaded(saved) = review.saving.get() { Some(saved) } else { None }, downloaded)}
            {move || merge_report(review)}
        </div>
    }
    .into_any()
}
