//! Each passage with a decision, to filter and to go back to.

use leptos::prelude::*;

use super::Shown;
use crate::web::link::{Link, View};
use crate::web::parts::fields::{anchor, button, download, labelled, select};
use crate::web::parts::messages::hint;
use hare_core::corpus::offsets::{CharRange, TextIndex};
use hare_core::passages::Unit;
use hare_core::report::results::{Find, Results, Sieve};
use hare_core::report::wording::{counted, grouped};
use hare_core::review::team::Status;

pub const AT_A_TIME: usize = 50;
/// In characters. The downloads have it all.
const LONGEST_SHOWN: u32 = 600;
const ANY: &str = "(any)";
const STATUSES: [Status; 4] = [Status::Relevant, Status::Unsure, Status::Conflict, Status::NotRelevant];

/// A link to the passage in the review.
fn revisit(results: &Results, find: &Find) -> AnyView {
    let own = results.topics[find.topic];
    let id = results.documents[find.document].id.clone();
    let topic = own.tally.topic.id;
    let passage = (own.catalog.unit() == Unit::Passage).then_some(own.catalog.entries()[find.outcome.unit].range.start);
    anchor(id.clone(), move |link: &mut Link| {
        link.view = Some(View::Review);
        link.topic = Some(topic);
        link.value = None;
        link.doc = Some(id.clone());
        link.passage = passage;
        link.at = None;
    })
}

pub fn quoted(text: &str, range: CharRange) -> String {
    let shown = CharRange::new(range.start, range.end.min(range.start + LONGEST_SHOWN));
    format!("{}{}", TextIndex::new(text).slice(shown).trim(), if shown == range { "" } else { "…" })
}

/// Where the passage is, with `facts` about it, and its text.
pub fn place_and_text(results: &Results, find: &Find, facts: Vec<String>) -> AnyView {
    let page = results.documents[find.document].page_at(find.range.start).map(|page| format!("page {page}"));
    let facts: Vec<String> = page.into_iter().chain(facts).filter(|fact| !fact.is_empty()).collect();
    view! {
        <div class="row tight">
            {revisit(results, find)}
            <bdi class="muted">{facts.join(" · ")}</bdi>
        </div>
        <blockquote dir="auto">{quoted(results.texts[find.document], find.range)}</blockquote>
    }
    .into_any()
}

fn item(results: &Results, find: &Find) -> AnyView {
    let topic =
        if results.topics.len() > 1 { results.topics[find.topic].tally.topic.name.clone() } else { String::new() };
    let codes =
        find.outcome.codes().into_iter().map(|code| view! { <bdi class="tag">{code.to_owned()}</bdi> }).collect_view();
    view! {
        <li>
            {place_and_text(results, find, vec![topic, find.outcome.reviewers().join(", ")])}
            <p class="remark">{codes}<bdi>{find.outcome.notes()}</bdi></p>
        </li>
    }
    .into_any()
}

fn any_of(
    label: &'static str,
    names: Memo<Vec<String>>,
    chosen: Signal<Option<String>>,
    choose: Callback<Option<String>>,
) -> AnyView {
    let options = Signal::derive(move || [vec![ANY.to_owned()], names.get()].concat());
    let chosen = Signal::derive(move || chosen.get().unwrap_or_else(|| ANY.to_owned()));
    select(label, options, chosen, Callback::new(move |name: String| choose.run((name != ANY).then_some(name))))
}

fn filters(shown: Shown, sieve: RwSignal<Sieve>) -> AnyView {
    let statuses: Vec<String> = STATUSES.map(|status| status.word().to_owned()).into();
    let status = Signal::derive(move || sieve.read().status.word().to_owned());
    let set_status = Callback::new(move |word: String| {
        sieve.write().status = STATUSES.into_iter().find(|status| status.word() == word).unwrap_or(Status::Relevant);
    });
    let topics = Memo::new(move |_| shown.topic_names());
    let topic = move || {
        let choose = Callback::new(move |name| sieve.write().topic = name);
        any_of("Topic", topics, Signal::derive(move || sieve.read().topic.clone()), choose)
    };
    let codes = Memo::new(move |_| shown.with_results(|results| results.codes()).unwrap_or_default());
    let code = move || {
        let choose = Callback::new(move |name| sieve.write().code = name);
        any_of("Code", codes, Signal::derive(move || sieve.read().code.clone()), choose)
    };
    let words = view! {
        <input
            type="search"
            spellcheck="false"
            prop:value=move || sieve.read().words.clone()
            on:input=move |event| sieve.write().words = event_target_value(&event)
        />
    };
    view! {
        <div class="row">
            {select("Decision", statuses.into(), status, set_status)}
            {move || (topics.read().len() > 1).then(topic)}
            {move || (!codes.read().is_empty()).then(code)}
            {labelled("Holding the words", words.into_any())}
        </div>
    }
    .into_any()
}

/// Shows more of a long list, if there is more.
pub fn more(listed: RwSignal<usize>, count: Memo<usize>) -> AnyView {
    let has_more = Memo::new(move |_| count.get() > listed.get());
    let row = move || {
        view! {
            <div class="row">
                {button("Show more", "", move || *listed.write() += AT_A_TIME)}
                <span class="hint">{move || format!("{} of {} are shown.", grouped(listed.get()), grouped(count.get()))}</span>
            </div>
        }
    };
    (move || has_more.get().then(row)).into_any()
}

pub fn show(shown: Shown) -> AnyView {
    // The words may be the documents' own, so the filter belongs to the entry in history and not to the link.
    let remembered = shown.review.app.remembered("results-filter");
    let kept = remembered.get_untracked().and_then(|json| serde_json::from_str(&json).ok());
    let sieve = RwSignal::new(kept.unwrap_or_default());
    Effect::new(move || remembered.set(serde_json::to_string::<Sieve>(&sieve.read()).ok()));

    let listed = RwSignal::new(AT_A_TIME);
    let count = Memo::new(move |_| shown.with_results(|results| results.sifted(&sieve.read()).len()).unwrap_or(0));
    let items = move || {
        shown.with_results(|results| {
            results.sifted(&sieve.read()).iter().take(listed.get()).map(|find| item(results, find)).collect::<Vec<_>>()
        })
    };
    let table = move || shown.with_results(|results| results.passages_table(&results.sifted(&sieve.read_untracked())));
    let conflicts = move || {
        let count: usize = shown.gathered.get()?.topics.iter().map(|(tally, _)| tally.count(Status::Conflict)).sum();
        let text = format!("Reviewers disagree on {}. Settle that under Reviewers.", counted(count, "passage"));
        (count > 0).then(|| view! { <p class="message">{text}</p> })
    };
    view! {
        {conflicts}
        <section class="card">
            <div class="row heading">
                <h2 aria-live="polite">{move || counted(count.get(), "passage")}</h2>
                {download("passages", table)}
            </div>
            {filters(shown, sieve)}
            <ul class="finds" aria-label="Passages">{items}</ul>
            {move || (count.get() == 0).then(|| hint("Nothing has this decision and passes the filters."))}
            {more(listed, count)}
        </section>
    }
    .into_any()
}
