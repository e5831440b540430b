//! Who is reading, and which part of the pile they have taken on.

use leptos::html::Input;
use leptos::prelude::*;

use crate::web::link::Link;
use crate::web::parts::fields::{Limits, button, labelled, number, select};
use crate::web::review::Review;
use hare_core::review::event::Act;
use hare_core::review::portion::Portion;
use hare_core::review::team::name_of;

const MOST_SHARES: u32 = 4;
const USUAL_SAMPLE: u32 = 50;
const SAMPLE: &str = "a shared sample";

/// Those with decisions in the topic under review.
fn reviewers(review: Review) -> Vec<String> {
    let Some(topic) = review.subject.topic.get() else { return Vec::new() };
    review.stored.log.read().reviewers(topic.id).into_iter().map(str::to_owned).collect()
}

fn has_decided(review: Review, reviewer: &str) -> bool {
    let log = review.stored.log.read();
    log.topic_ids().any(|topic| log.reviewers(topic).contains(&reviewer))
}

/// A name that is in use keeps its spelling.
fn spelling_in_use(review: Review, name: &str) -> Option<String> {
    let log = review.stored.log.read_untracked();
    let mut names = log.topic_ids().flat_map(|topic| log.reviewers(topic));
    names.find(|known| known.to_lowercase() == name.to_lowercase()).map(str::to_owned)
}

fn read_as(review: Review, name: &str) {
    review.stored.local.set_reviewer(name);
    review.app.replace(Link::leave_place);
}

/// Gives why it was refused, if it was.
fn take_name(review: Review, typed: &str, keeps_verdicts: bool) -> Option<String> {
    if typed.is_empty() {
        return Some("Type a name or initials first.".to_owned());
    }
    let earlier = review.stored.local.reviewer();
    let in_use = spelling_in_use(review, typed);
    if !keeps_verdicts || !has_decided(review, &earlier) {
        read_as(review, in_use.as_deref().unwrap_or(typed));
    } else if let Some(other) = in_use.filter(|other| *other != earlier) {
        return Some(format!("{other} has verdicts already, and yours would be mixed with them. Choose another name."));
    } else if typed != earlier {
        review.stored.sign(&earlier, typed);
    }
    None
}

fn naming(review: Review) -> AnyView {
    let field = NodeRef::<Input>::new();
    let refusal = RwSignal::new(None::<String>);
    let take = move |keeps_verdicts: bool| {
        let Some(field) = field.get_untracked() else { return };
        refusal.set(take_name(review, field.value().trim(), keeps_verdicts));
        if refusal.read_untracked().is_none() {
            field.set_value("");
            let _ = field.blur();
        }
    };
    let has_verdicts = Memo::new(move |_| has_decided(review, &review.stored.local.reviewer()));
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
            {labelled("Your name", view! { <input node_ref=field spellcheck="false" on:keydown=key /> }.into_any())}
            {buttons}
            <span class="hint" role="status">{move || refusal.get()}</span>
        </div>
    }
    .into_any()
}

fn portion_choice(review: Review) -> AnyView {
    let shares = (2..=MOST_SHARES).flat_map(|of| (1..=of).map(move |number| Portion::Share { number, of }));
    let portions: Vec<Portion> =
        [Portion::All, Portion::Rest, Portion::Sample(USUAL_SAMPLE)].into_iter().chain(shares).collect();
    let name =
        |portion: Portion| if let Portion::Sample(_) = portion { SAMPLE.to_owned() } else { portion.to_string() };
    let names: Vec<String> = portions.iter().copied().map(name).collect();
    let portion = review.subject.portion;
    let take = move |portion: Portion| {
        review.record(vec![Act::Take(portion)]);
        review.app.replace(Link::leave_place);
    };
    let choose = move |chosen: String| {
        if let Some(&portion) = portions.iter().find(|&&own| name(own) == chosen) {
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

pub fn panel(review: Review) -> AnyView {
    let who = move || match review.stored.local.reviewer() {
        name if name.is_empty() => "Give your name before you pass the project on to a second reviewer.".to_owned(),
        name => {
            format!("You are reading as {name}. Other reviewers' verdicts are hidden here, and shown under Results.")
        }
    };
    view! { <p>{who}</p>{naming(review)}{portion_choice(review)} }.into_any()
}

/// Asked where others have read the topic, and this reader has neither a name nor a verdict in it.
pub fn who_is_reading(review: Review) -> AnyView {
    let others = Memo::new(move |_| {
        let names = if review.stored.local.reviewer().is_empty() { reviewers(review) } else { Vec::new() };
        (!names.is_empty() && !names.contains(&String::new())).then_some(names)
    });
    let claim = move |name: String| {
        let label = format!("I am {name}");
        view! { <button on:click=move |_| read_as(review, &name)><bdi>{label}</bdi></button> }
    };
    let question = move |names: Vec<String>| {
        view! {
            <section class="card" aria-label="Who is reading?">
                <div class="row">
                    <p>"Who is reading? Go on as an earlier reviewer, or give your name to read without seeing their verdicts."</p>
                    {names.into_iter().map(claim).collect_view()}
                </div>
                {naming(review)}
            </section>
        }
    };
    view! { {move || others.get().map(question)}{unnamed_verdicts(review)} }.into_any()
}

/// Marks that were made before the reader had a name, such as those of an earlier HARE, would else be hidden from them.
fn unnamed_verdicts(review: Review) -> AnyView {
    let is_dismissed = RwSignal::new(false);
    let is_asked = Memo::new(move |_| {
        let own = review.stored.local.reviewer();
        !own.is_empty() && !is_dismissed.get() && reviewers(review) == [String::new()]
    });
    let claim = move || {
        review.stored.sign("", &review.stored.local.reviewer());
        review.app.replace(Link::leave_place);
    };
    let message = move || {
        view! {
            <div class="message">
                <p>{format!("This topic's verdicts are by {}, so they are hidden while you read.", name_of(""))}</p>
                <div class="row">
                    {button("They are mine", "", claim)}{button("They are another's", "", move || is_dismissed.set(true))}
                </div>
            </div>
        }
    };
    (move || is_asked.get().then(message)).into_any()
}
