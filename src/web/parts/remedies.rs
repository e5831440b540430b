//! Under the messages: what the readers said of the files, with the choice that would settle it, and the files that
//! the link still waits for.

use leptos::prelude::*;

use super::fields::{button, labelled, picker, select};
use crate::web::load::{Answer, Choice, Loader, Purpose, Question, Remark, loader};
use crate::web::state::{App, app};

const UNCHOSEN: &str = "(choose one)";

/// The choice is made by a button, so that a key that steps through the menu does not read the files at each step.
fn menu(label: &'static str, answers: Vec<Answer>, choose: Callback<Choice>) -> AnyView {
    let mut labels = vec![UNCHOSEN.to_owned()];
    labels.extend(answers.iter().map(|answer| answer.label.clone()));
    let chosen = RwSignal::new(UNCHOSEN.to_owned());
    let confirm = move |_| {
        if let Some(answer) = answers.iter().find(|answer| answer.label == chosen.get()) {
            choose.run(answer.choice.clone());
        }
    };
    view! {
        {select(label, labels.into(), chosen.into(), Callback::new(move |label| chosen.set(label)))}
        <button disabled=move || chosen.get() == UNCHOSEN on:click=confirm>
            "Read again"
        </button>
    }
    .into_any()
}

fn tag_names(choose: Callback<Choice>) -> AnyView {
    let typed = RwSignal::new(String::new());
    let field =
        view! { <input placeholder="O, B-PER, I-PER" on:input=move |event| typed.set(event_target_value(&event)) /> };
    let confirm = move || {
        let names = typed.get().split(',').map(|name| name.trim().to_owned()).collect();
        choose.run(Choice::TagNames(names));
    };
    view! {
        {labelled("Names of the tags, in order", field.into_any())}
        <button disabled=move || typed.read().trim().is_empty() on:click=move |_| confirm()>
            "Read again"
        </button>
    }
    .into_any()
}

fn ask(question: Question, choose: Callback<Choice>) -> AnyView {
    let fields = match question {
        Question::Button(Answer { label, choice }) => {
            view! { <button on:click=move |_| choose.run(choice.clone())>{label}</button> }.into_any()
        }
        Question::Menu { label, answers } => menu(label, answers, choose),
        Question::TagNames => tag_names(choose),
        Question::Advice(advice) => view! { <p>{advice}</p> }.into_any(),
    };
    view! { <div class="row remedy">{fields}</div> }.into_any()
}

/// It goes when its error is dismissed, or when another takes its place.
fn refusal(app: App, loader: Loader) -> Option<AnyView> {
    let refusal = loader.refusal.get().filter(|refusal| app.error.read().as_ref() == Some(&refusal.error))?;
    let fields = ask(refusal.doubt.question, Callback::new(move |choice| loader.answer_refusal(choice)));
    Some(view! { <div class="message refusal">{fields}</div> }.into_any())
}

fn remarks(loader: Loader) -> Option<AnyView> {
    let remark = |Remark { text, doubt }| {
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
            {button("Dismiss", "", move || loader.remarks.set(Vec::new()))}
        </div>
    };
    Some(message.into_any())
}

fn missing_files(app: App, loader: Loader, names: Vec<String>) -> Option<AnyView> {
    if names.is_empty() {
        return None;
    }
    let listed = names.join(", ");
    let add = move |files| loader.open_picked(files, Purpose::Add);
    let do_without = move || app.go(|link| link.added.retain(|name| !names.contains(name)));
    let message = view! {
        <div class="message">
            <div>
                <p>
                    "This link was made with "<strong><bdi>{listed}</bdi></strong>
                    " added. Until that is added again, its sets and gold are missing."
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

/// For the error above it.
#[component]
pub fn RefusalRemedy() -> impl IntoView {
    let app = app();
    let loader = loader();
    move || refusal(app, loader)
}

/// For the open files.
#[component]
pub fn FileNotices() -> impl IntoView {
    let app = app();
    let loader = loader();
    let missing = Memo::new(move |_| loader.missing());
    view! {
        {move || missing_files(app, loader, missing.get())}
        {move || remarks(loader)}
    }
}
