//! The topic's name, the ways to change it, and saving and exporting.

use leptos::prelude::*;

use super::{arranging, asking, remarks, reviewer, storage};
use crate::web::link::View;
use crate::web::load::{Purpose, loader};
use crate::web::parts::fields::{button, labelled, picker};
use crate::web::review::Review;
use hare_core::review::event::Act;
use hare_core::review::topic::Topic;
use hare_formats::stored::corrections::Target;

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

/// The living topics, with the chosen set's even before it is in the log.
fn topics(review: Review) -> Vec<Topic> {
    let mut topics = Topic::all(&review.stored.log.read());
    topics.retain(|topic| topic.deleted_by.is_none());
    if let Some(of_set) = review.subject.topic_of_set.get().filter(|of_set| !topics.contains(of_set)) {
        topics.insert(0, of_set);
    }
    topics
}

fn chooser(review: Review) -> AnyView {
    let topics = Memo::new(move |_| topics(review));
    let chosen = Memo::new(move |_| Some(review.subject.topic.read().as_ref()?.id));
    let option = move |Topic { id, name, .. }: Topic| {
        view! { <option value=id.to_string() prop:selected=move || chosen.get() == Some(id)>{name}</option> }
    };
    let choose = move |event| {
        let id = event_target_value(&event);
        if let Some(topic) = topics.get_untracked().iter().find(|topic| topic.id.to_string() == id) {
            review.switch_to(topic);
        }
    };
    let field = view! {
        <select aria-label="Topic" on:change=choose>
            {move || chosen.read().is_none().then(|| view! { <option selected>"(none)"</option> })}
            {move || topics.get().into_iter().map(option).collect_view()}
        </select>
    };
    labelled("Topic", field.into_any())
}

/// `change` gets text that is not blank, and gives why it was refused, if it was.
fn text_field(label: &'static str, value: Signal<String>, change: Callback<String, Option<&'static str>>) -> AnyView {
    let refusal = RwSignal::new(None);
    let changed = move |event| {
        let field = event_target::<web_sys::HtmlInputElement>(&event);
        let text = field.value().trim().to_owned();
        refusal.set(if text.is_empty() { Some("It cannot be empty.") } else { change.run(text) });
        field.set_value(&value.get_untracked());
    };
    view! {
        {labelled(label, view! { <input prop:value=value spellcheck="false" on:change=changed /> }.into_any())}
        <span class="hint" role="status">{move || refusal.get()}</span>
    }
    .into_any()
}

fn editor(review: Review) -> AnyView {
    let topic = review.subject.topic;
    let shown = move |part: fn(Topic) -> String| Signal::derive(move || topic.get().map(part).unwrap_or_default());
    let rename = move |name: String| {
        let other = Topic::named(&review.stored.log.read_untracked(), &name);
        if other.is_some_and(|other| Some(other.id) != topic.get_untracked().map(|own| own.id)) {
            return Some("Another topic has that name.");
        }
        review.record(vec![Act::Name(name)]);
        None
    };
    let relabel = move |text: String| {
        let labels: Vec<String> =
            text.split(',').map(str::trim).filter(|label| !label.is_empty()).map(str::to_owned).collect();
        if labels.is_empty() {
            return Some("It needs a label.");
        }
        review.record(vec![Act::StandFor(labels)]);
        None
    };
    let delete = move || {
        let name = topic.get_untracked().map(|topic| topic.name).unwrap_or_default();
        review.record(vec![Act::Delete]);
        review.app.go(|link| {
            link.view = Some(View::Review);
            link.topic = None;
            link.leave_place();
        });
        review.app.notices.set(vec![format!("“{name}” is deleted. It can be restored under Topics.")]);
    };
    view! {
        <div class="row">
            {text_field("Name", shown(|topic| topic.name), Callback::new(rename))}
            {text_field("Labels in exports", shown(|topic| topic.labels().join(", ")), Callback::new(relabel))}
            {button("Delete this topic", "", delete)}
        </div>
    }
    .into_any()
}

fn deleted(review: Review) -> AnyView {
    let all = Memo::new(move |_| Topic::all(&review.stored.log.read()));
    let item = move |topic: Topic| {
        let deletion = topic.deleted_by?;
        let name = topic.name.clone();
        let restore = move || {
            review.stored.record(topic.id, vec![Act::Undo(deletion)]);
            review.switch_to(&topic);
        };
        Some(view! { <li class="row"><span>"Deleted: "<bdi>{name}</bdi></span>{button("Restore", "", restore)}</li> })
    };
    view! { <ul>{move || all.get().into_iter().filter_map(item).collect_view()}</ul> }.into_any()
}

fn topics_panel(review: Review) -> AnyView {
    let has_topic = Memo::new(move |_| review.subject.topic.read().is_some());
    view! {
        {move || has_topic.get().then(|| editor(review))}
        {deleted(review)}
        <div class="row">{button("Forget my marks", "", move || storage::forget(review))}</div>
    }
    .into_any()
}

fn files_panel(review: Review) -> AnyView {
    let export = move |(label, target): (&'static str, Target)| button(label, "", move || review.export(target));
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
    let topic = Memo::new(move |_| Some(review.subject.topic.read().as_ref()?.id));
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
                <bdi>{move || review.stored.local.reviewer()}</bdi>
                <span>{move || storage::last_saved(review)}</span>
            </span>
            {button("Save project", "", move || review.save_project(loader.opened_files()))}
            {button("Save marks", "", move || review.save_marks())}
            {picker("Load marks", false, move |files| loader.open_picked(files, Purpose::LoadMarks))}
            {move || has_topic.get().then(|| opener("Export", Panel::Files))}
        </div>
        {panel}
    }
    .into_any()
}
