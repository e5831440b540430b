//! The topic's name, the ways to change it, and saving and exporting.

use leptos::prelude::*;

use super::{arranging, asking, remarks, reviewer, storage};
use crate::web::load::{Purpose, loader};
use crate::web::parts::fields::{button, labelled, picker};
use crate::web::review::Review;
use hare_formats::stored::corrections::Target;
use hare_review::topic::Topic;
use hare_review::workspace::Command;
use hare_worker::Export;

const EXPORTS: [(&str, Target); 3] =
    [("JSON Lines", Target::Jsonl), ("brat", Target::Brat), ("Label Studio", Target::LabelStudio)];

#[derive(Clone, Copy, PartialEq)]
enum Panel {
    NewTopic,
    Topics,
    Codes,
    Reviewer,
    Files,
}

fn topics(review: Review) -> Vec<Topic> {
    review
        .with_overview(|overview| overview.topics.iter().filter(|topic| topic.deleted_by.is_none()).cloned().collect())
}

fn chooser(review: Review) -> AnyView {
    let topics = Memo::new(move |_| topics(review));
    let chosen = Memo::new(move |_| Some(review.topic.read().as_ref()?.id));
    let option = move |Topic { id, name, .. }: Topic| {
        view! { <option value=id.to_string() prop:selected=move || chosen.get() == Some(id)>{name}</option> }
    };
    let choose = move |event| {
        let id = event_target_value(&event);
        if let Some(topic) = topics.get_untracked().iter().find(|topic| topic.id.to_string() == id) {
            review.send(Command::SwitchTo(topic.id));
        }
    };
    let field = view! {
        <select aria-label="Topic" autocomplete="off" on:change=choose>
            {move || chosen.read().is_none().then(|| view! { <option selected>"(none)"</option> })}
            {move || topics.get().into_iter().map(option).collect_view()}
        </select>
    };
    labelled("Topic", field.into_any())
}

fn text_field(review: Review, label: &'static str, value: Signal<String>, command: fn(String) -> Command) -> AnyView {
    let refusal = RwSignal::new(None);
    let changed = move |event| {
        let field = event_target::<web_sys::HtmlInputElement>(&event);
        review.send_then(command(field.value()), move |result| {
            refusal.try_set(result.err().map(|why| why.to_string()));
            field.set_value(&value.try_get_untracked().unwrap_or_default());
        });
    };
    view! {
        {labelled(label, view! { <input prop:value=value spellcheck="false" autocomplete="off" on:change=changed /> }.into_any())}
        <span class="hint" role="status">{move || refusal.get()}</span>
    }
    .into_any()
}

fn editor(review: Review) -> AnyView {
    let topic = review.topic;
    let shown = move |part: fn(Topic) -> String| Signal::derive(move || topic.get().map(part).unwrap_or_default());
    let delete = move || {
        let name = topic.get_untracked().map(|topic| topic.name).unwrap_or_default();
        let told = format!("“{name}” is deleted. It can be restored under Topics.");
        review.send_then(Command::DeleteTopic, move |_| review.app.notices.set(vec![told]));
    };
    view! {
        <div class="row">
            {text_field(review, "Name", shown(|topic| topic.name), Command::Rename)}
            {text_field(review, "Labels in exports", shown(|topic| topic.labels().join(", ")), Command::Relabel)}
            {button("Delete this topic", "", delete)}
        </div>
    }
    .into_any()
}

fn deleted(review: Review) -> AnyView {
    let all = Memo::new(move |_| review.with_overview(|overview| overview.topics.clone()));
    let item = move |topic: Topic| {
        topic.deleted_by?;
        let name = topic.name.clone();
        let restore = move || review.send(Command::SwitchTo(topic.id));
        Some(view! { <li class="row"><span>"Deleted: "<bdi>{name}</bdi></span>{button("Restore", "", restore)}</li> })
    };
    view! { <ul>{move || all.get().into_iter().filter_map(item).collect_view()}</ul> }.into_any()
}

fn topics_panel(review: Review) -> AnyView {
    let has_topic = Memo::new(move |_| review.topic.read().is_some());
    view! {
        {move || has_topic.get().then(|| editor(review))}
        {deleted(review)}
        <div class="row">{button("Forget my marks", "", move || storage::forget(review))}</div>
    }
    .into_any()
}

fn files_panel(review: Review) -> AnyView {
    let export =
        move |(label, target): (&'static str, Target)| button(label, "", move || review.download(Export::Gold(target)));
    view! {
        <div class="row">
            <span>"This topic's marks with their text, to train or judge a model. For a spreadsheet, see Results."</span>
            {EXPORTS.map(export)}
        </div>
    }
    .into_any()
}

pub fn show(review: Review) -> AnyView {
    let open = RwSignal::new(None::<Panel>);
    let topic = Memo::new(move |_| Some(review.topic.read().as_ref()?.id));
    let has_topic = Memo::new(move |_| topic.read().is_some());
    Effect::new(move || topic.with(|_| open.set(None)));
    let opener = move |label: &'static str, panel: Panel| {
        let is_open = move || open.get() == Some(panel);
        let toggle = move |_| open.set((!is_open()).then_some(panel));
        view! { <button aria-expanded=move || is_open().to_string() on:click=toggle>{label}</button> }
    };
    let panel = move || {
        let body = match open.get()? {
            Panel::NewTopic => asking::new_topic(review),
            Panel::Topics => topics_panel(review),
            Panel::Codes => remarks::codes_editor(review),
            Panel::Reviewer => reviewer::panel(review),
            Panel::Files => files_panel(review),
        };
        Some(view! { <div class="card">{body}</div> })
    };
    let loader = loader();
    view! {
        <div class="row topic-bar">
            {chooser(review)}
            {move || has_topic.get().then(|| view! { {arranging::unit_choice(review)}{opener("New topic", Panel::NewTopic)} })}
            {opener("Topics", Panel::Topics)}
            {move || has_topic.get().then(|| view! { {opener("Codes", Panel::Codes)}{opener("Reviewer", Panel::Reviewer)} })}
            <span class="hint saved">
                <bdi>{move || review.reviewer.get()}</bdi>
                <span>{move || storage::last_saved(review)}</span>
            </span>
            {button("Save project", "", move || review.save_project())}
            {button("Save marks", "", move || review.save_marks())}
            {picker("Load marks", false, move |files| loader.open_picked(files, Purpose::LoadMarks))}
            {move || has_topic.get().then(|| opener("Export", Panel::Files))}
        </div>
        {panel}
    }
    .into_any()
}
