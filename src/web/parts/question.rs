//! The fields that answer a reader's question about a file.

use leptos::prelude::*;

use super::fields::{labelled, select};
use crate::web::load::{Answer, Choice, Question};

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

pub fn ask(question: Question, choose: Callback<Choice>) -> AnyView {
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
