//! Who is reading, and which part of the pile they have taken on.

use leptos::html::Input;
use leptos::prelude::*;

use super::storage::message;
use crate::web::parts::fields::{Limits, button, labelled, number, select};
use crate::web::review::Review;
use hare_review::event::Portion;
use hare_review::workspace::{Command, Introduction};

const MOST_SHARES: u32 = 4;
const SAMPLE: &str = "a shared sample";

fn naming(review: Review) -> AnyView {
    let field = NodeRef::<Input>::new();
    let refusal = RwSignal::new(None::<String>);
    let take = move |keeps_verdicts: bool| {
        let Some(field) = field.get_untracked() else { return };
        review.send_then(Command::TakeName { name: field.value(), keeps_verdicts }, move |result| {
            if result.is_ok() {
                field.set_value("");
                let _ = field.blur();
            }
            refusal.try_set(result.err().map(|why| why.to_string()));
        });
    };
    let has_verdicts = Memo::new(move |_| review.with_overview(|overview| overview.has_decided));
    let buttons = move || {
        if has_verdicts.get() {
            let mine = button("The verdicts so far are mine", "", move || take(true));
            view! { {mine}{button("Start as another reviewer", "", move || take(false))} }.into_any()
        } else {
            button("Read under this name", "", move || take(false))
        }
    };
    let key = move |event: web_sys::KeyboardEvent| {
        if event.key() == "Enter" && has_verdicts.get_untracked() {
            refusal.set(Some("Say whether the verdicts so far are yours.".to_owned()));
        } else if event.key() == "Enter" {
            take(false);
        }
    };
    view! {
        <div class="row">
            {labelled("Your name", view! { <input node_ref=field spellcheck="false" autocomplete="off" on:keydown=key /> }.into_any())}
            {buttons}
            <span class="hint" role="status">{move || refusal.get()}</span>
        </div>
    }
    .into_any()
}

fn portion_choice(review: Review) -> AnyView {
    let portions = move || {
        let shares = (2..=MOST_SHARES).flat_map(|of| (1..=of).map(move |number| Portion::Share { number, of }));
        let sample = Portion::Sample(untrack(|| review.with_overview(|overview| overview.sample_size)));
        [Portion::All, Portion::Rest, sample].into_iter().chain(shares)
    };
    let name =
        |portion: Portion| if let Portion::Sample(_) = portion { SAMPLE.to_owned() } else { portion.to_string() };
    let names: Vec<String> = portions().map(name).collect();
    let portion = Memo::new(move |_| review.with_overview(|overview| overview.portion));
    let take = move |portion: Portion| review.send(Command::Take(portion));
    let choose = move |chosen: String| {
        if let Some(portion) = portions().find(|&own| name(own) == chosen) {
            take(portion);
        }
    };
    let size = Memo::new(move |_| if let Portion::Sample(size) = portion.get() { Some(f64::from(size)) } else { None });
    let is_sample = Memo::new(move |_| size.read().is_some());
    let size_field = move || {
        let resize = Callback::new(move |size: f64| take(Portion::Sample(size as u32)));
        labelled("Documents", number("Documents".to_owned(), Limits::whole(1.0, 1e6), size.into(), resize))
    };
    view! {
        <div class="row">
            {select("You read", names.into(), Signal::derive(move || name(portion.get())), Callback::new(choose))}
            {move || is_sample.get().then(size_field)}
            <span class="hint grow">"Whoever opens this project gets the same shares, and the same sample of each size."</span>
        </div>
    }
    .into_any()
}

pub fn panel(review: Review, is_shown: RwSignal<bool>) -> AnyView {
    let who = move || match review.reviewer.get() {
        name if name.is_empty() => "Give your name before you pass the project on to a second reviewer.".to_owned(),
        name => {
            format!(
                "You are reading as {name}. Other reviewers' verdicts are hidden until you say under Results that you are done."
            )
        }
    };
    view! {
        <section class="card" aria-label="Reviewers and shares">
            <div class="row spread"><p>{who}</p>{button("Close", "", move || is_shown.set(false))}</div>
            {naming(review)}
            {portion_choice(review)}
        </section>
    }
    .into_any()
}

fn who_is_reading(review: Review, names: Vec<String>) -> AnyView {
    let claim = move |name: String| {
        let label = format!("I am {name}");
        let take = move |_| review.send(Command::TakeName { name: name.clone(), keeps_verdicts: false });
        view! { <button on:click=take><bdi>{label}</bdi></button> }
    };
    view! {
        <section class="card" aria-label="Who is reading?">
            <div class="row">
                <p>"Who is reading? Go on as an earlier reviewer, or give your name to read without seeing their verdicts."</p>
                {names.into_iter().map(claim).collect_view()}
            </div>
            {naming(review)}
        </section>
    }
    .into_any()
}

pub fn introduction(review: Review) -> AnyView {
    let is_dismissed = RwSignal::new(false);
    let asked = Memo::new(move |_| review.with_overview(|overview| overview.introduction.clone()));
    let question = move || match asked.get()? {
        Introduction::WhoIsReading(names) => Some(who_is_reading(review, names)),
        Introduction::WhoseVerdicts => (!is_dismissed.get()).then(|| {
            let mine = button("They are mine", "", move || review.send(Command::ClaimUnnamed));
            let text = "This topic's verdicts have no reviewer's name, so they are hidden while you read.".to_owned();
            message("message", text, vec![mine, button("They are another's", "", move || is_dismissed.set(true))])
        }),
    };
    question.into_any()
}
