//! The topic beside the text: its name and words, the way to another, and all that can be changed about it.

use leptos::prelude::*;

use super::aims::{WHOLE_PILE, finds_of};
use super::{aims, examples, words};
use crate::web::parts::fields::{button, labelled, select};
use crate::web::review::Review;
use hare_review::topic::Topic;
use hare_review::workspace::Command;

/// The living topics that are not the one being read.
pub fn others(review: Review) -> Memo<Vec<Topic>> {
    Memo::new(move |_| {
        review.with_overview(|overview| {
            let is_other = |topic: &&Topic| overview.topic.as_ref().is_none_or(|own| own.id != topic.id);
            overview.topics.iter().filter(|topic| topic.deleted_by.is_none()).filter(is_other).cloned().collect()
        })
    })
}

fn of_topic<T: Default + PartialEq + Send + Sync + 'static>(review: Review, part: fn(Topic) -> T) -> Memo<T> {
    Memo::new(move |_| review.topic.get().map(part).unwrap_or_default())
}

fn chooser(review: Review) -> AnyView {
    let topics = Memo::new(move |_| {
        let living = |own: &&Topic| own.deleted_by.is_none();
        review.with_overview(|own| {
            own.topics.iter().filter(living).map(|own| (own.id, own.name.clone())).collect::<Vec<_>>()
        })
    });
    let chosen = of_topic(review, |topic| Some(topic.id));
    let option = move |(id, name): (hare_core::ids::Id, String)| {
        view! { <option value=id.to_string() prop:selected=move || chosen.get() == Some(id)>{name}</option> }
    };
    let choose = move |event| {
        let chosen = event_target_value(&event);
        if let Some(&(id, _)) = topics.get_untracked().iter().find(|(id, _)| id.to_string() == chosen) {
            review.send(Command::SwitchTo(id));
        }
    };
    view! {
        <select aria-label="Topic" autocomplete="off" on:change=choose>{move || topics.get().into_iter().map(option).collect_view()}</select>
    }
    .into_any()
}

/// It shows what the workspace made of the text, or why it declined.
fn text_field(review: Review, label: &'static str, value: Memo<String>, command: fn(String) -> Command) -> AnyView {
    let refusal = RwSignal::new(None);
    let changed = move |event| {
        let field = event_target::<web_sys::HtmlInputElement>(&event);
        // The keys that judge must work at once.
        let _ = field.blur();
        review.send_then(command(field.value()), move |result| {
            refusal.try_set(result.err().map(|why| why.to_string()));
            field.set_value(&value.try_get_untracked().unwrap_or_default());
        });
    };
    view! {
        {labelled(label, view! { <input prop:value=value dir="auto" spellcheck="false" autocomplete="off" on:change=changed /> }.into_any())}
        <p class="hint" role="status">{move || refusal.get()}</p>
    }
    .into_any()
}

fn aim_choice(review: Review) -> AnyView {
    // A choice that is declined must come off its menu again.
    let answered = Trigger::new();
    let recall = of_topic(review, |topic| topic.recall);
    let recall = Signal::derive(move || {
        answered.track();
        recall.get()
    });
    let promise = move |recall| {
        review.send_then(Command::Promise(recall), move |result| {
            review.app.notices.write().extend(result.err().map(|why| why.to_string()));
            answered.notify();
        });
    };
    let aim_at = Callback::new(move |aim| review.send(Command::AimAt(aim)));
    aims::choice(
        review,
        "own-aim",
        (of_topic(review, |topic| Some(topic.aim)), aim_at),
        (recall, Callback::new(promise)),
    )
}

fn stage_choice(review: Review, others: Memo<Vec<Topic>>) -> AnyView {
    let source = of_topic(review, |topic| topic.draws_from);
    // A topic that was deleted still gives its finds.
    let chosen = Signal::derive(move || {
        let source =
            review.with_overview(|own| own.topics.iter().find(|own| Some(own.id) == source.get()).map(finds_of));
        review.app.notices.track();
        source.unwrap_or_else(|| WHOLE_PILE.to_owned())
    });
    let options = Memo::new(move |_| {
        let mut options: Vec<String> =
            [WHOLE_PILE.to_owned()].into_iter().chain(others.read().iter().map(finds_of)).collect();
        options.extend(Some(chosen.get()).filter(|chosen| !options.contains(chosen)));
        options
    });
    let choose = move |name: String| {
        review
            .send(Command::DrawFrom(others.get_untracked().iter().find(|own| finds_of(own) == name).map(|own| own.id)));
    };
    select("Its pile", options.into(), chosen, Callback::new(choose))
}

fn editor(review: Review, others: Memo<Vec<Topic>>) -> AnyView {
    let delete = move || {
        let name = review.topic.get_untracked().map(|topic| topic.name).unwrap_or_default();
        let told = format!("“{name}” is deleted. It can be restored on Start.");
        review.send_then(Command::DeleteTopic, move |_| review.app.notices.set(vec![told]));
    };
    let has_stages =
        Memo::new(move |_| !others.read().is_empty() || review.topic.get().is_some_and(|own| own.draws_from.is_some()));
    view! {
        <div class="editor">
            {text_field(review, "Name", of_topic(review, |topic| topic.name), Command::Rename)}
            {words::own(review)}
            {text_field(review, "More words", Memo::new(|_| String::new()), Command::AddQuery)}
            {examples::show(review)}
            {aim_choice(review)}
            {move || has_stages.get().then(|| stage_choice(review, others))}
            {text_field(review, "Codes, with commas between", of_topic(review, |topic| topic.codes.join(", ")), Command::OfferCodes)}
            <p class="hint">"A code is a ready answer or a reason, such as “negated”. Keys 1 to 9 apply them."</p>
            {text_field(review, "Labels in exports", of_topic(review, |topic| topic.labels().join(", ")), Command::Relabel)}
            <div class="row">{button("Delete this topic", "", delete)}</div>
        </div>
    }
    .into_any()
}

pub fn show(review: Review) -> AnyView {
    let is_editing = RwSignal::new(false);
    let id = of_topic(review, |topic| Some(topic.id));
    Effect::new(move || id.with(|_| is_editing.set(false)));
    let others = others(review);
    let has_others = Memo::new(move |_| !others.read().is_empty());
    let words = of_topic(review, |topic| Some(topic.queries.join(" · ")).filter(|words| *words != topic.name));
    let body = move || match is_editing.get() {
        true => editor(review, others),
        false => view! { <p class="muted words" dir="auto">{words}</p> }.into_any(),
    };
    view! {
        <div class="topic">
            <div class="title">
                <h2 class:unseen=has_others data-topic dir="auto">{of_topic(review, |topic| topic.name)}</h2>
                {move || has_others.get().then(|| chooser(review))}
                <button class="quiet" aria-expanded=move || is_editing.get().to_string() on:click=move |_| is_editing.set(!is_editing.get())>
                    {move || if is_editing.get() { "Done" } else { "Edit" }}
                </button>
            </div>
            {body}
        </div>
    }
    .into_any()
}
