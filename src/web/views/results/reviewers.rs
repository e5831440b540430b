//! How far the reviewers agree, and the passages on which they do not.

use leptos::prelude::*;

use super::Shown;
use super::passages::{AT_A_TIME, more, place_and_text, quoted};
use crate::web::load::{Purpose, loader};
use crate::web::parts::fields::{button, picker};
use crate::web::parts::figures::{card, grid};
use crate::web::parts::messages::hint;
use hare_core::report::agreement::AgreementReport;
use hare_core::report::methods::agreement;
use hare_core::report::results::{Find, Results};
use hare_core::report::wording::{counted, grouped};
use hare_core::review::event::{Act, Decision, Reached};
use hare_core::review::team::{Opinion, Status, name_of};

fn pair(report: AgreementReport) -> AnyView {
    let table = Signal::stored(report.table());
    let shared = counted(report.documents, "document");
    let about = format!(
        "{} and {} both reviewed text in {shared}. These figures are from before settling.",
        report.first, report.second
    );
    let body = view! {
        <p>{about}</p>
        {(report.documents > 0).then(|| grid("Agreement", table))}
        {hint(report.notes.join(" "))}
    };
    card("Agreement", "agreement", table, body.into_any())
}

fn opinion(shown: Shown, results: &Results, find: &Find, opinion: &Opinion) -> AnyView {
    let own = results.topics[find.topic];
    let name = name_of(&opinion.reviewer).to_owned();
    let parts = opinion.spans.iter().filter(|&&span| span != find.range);
    let parts =
        parts.map(|&span| view! { <mark>{quoted(results.texts[find.document], span)}</mark>" " }).collect_view();
    let verdict = if opinion.status == Status::Unread { "rejected a part" } else { opinion.status.word() };
    let remarks: Vec<String> = opinion.codes.iter().chain(&opinion.note).cloned().collect();
    let choice = if find.outcome.settlement.is_some() {
        opinion.counts.then(|| view! { <strong>"✓ Chosen"</strong> }.into_any())
    } else {
        let topic = own.tally.topic.id;
        let act = own.catalog.judging(find.outcome.unit, Reached::Browsing, Decision::Settle(opinion.latest.event()));
        // The second click of a double click would settle the conflict that moves up.
        let settle = move |click: web_sys::MouseEvent| {
            if click.detail() <= 1 {
                shown.review.stored.record(topic, vec![act.clone()]);
            }
        };
        let label = format!("Go with {name}");
        Some(view! { <button on:click=settle><bdi>{label}</bdi></button> }.into_any())
    };
    view! {
        <div class="opinion">
            <p><strong><bdi>{name}</bdi></strong>": "{verdict}" "{parts}<bdi class="muted">{remarks.join(" · ")}</bdi></p>
            {choice}
        </div>
    }
    .into_any()
}

fn dispute(shown: Shown, results: &Results, find: &Find) -> AnyView {
    let topic = results.topics[find.topic].tally.topic.id;
    let settlement = find.outcome.settlement.as_ref();
    let settled_by = settlement.map(|own| format!("settled by {}", name_of(&own.by)));
    let reopen = settlement.map(|own| own.event).map(|event| {
        let reopen = button("Reopen", "", move || shown.review.stored.record(topic, vec![Act::Undo(event)]));
        view! { <div class="row tight">{reopen}</div> }
    });
    view! {
        <li>
            {place_and_text(results, find, settled_by.into_iter().collect())}
            {find.outcome.opinions.iter().map(|own| opinion(shown, results, find, own)).collect::<Vec<_>>()}
            {reopen}
        </li>
    }
    .into_any()
}

fn disputes(shown: Shown, title: &'static str, are_settled: bool) -> AnyView {
    let listed = RwSignal::new(AT_A_TIME);
    let count = Memo::new(move |_| {
        shown
            .with_results(|results| Some(results.disputes(shown.topic.get()?, are_settled).len()))
            .flatten()
            .unwrap_or(0)
    });
    let items = move || {
        shown.with_results(|results| {
            let finds = shown.topic.get().map(|topic| results.disputes(topic, are_settled)).unwrap_or_default();
            finds.iter().take(listed.get()).map(|find| dispute(shown, results, find)).collect::<Vec<_>>()
        })
    };
    let rule = "Until it is settled, a conflict counts neither as relevant nor as not. Both verdicts stay on record.";
    view! {
        <section class="card" aria-label=title>
            <h2 aria-live="polite">{move || format!("{title}: {}", grouped(count.get()))}</h2>
            {move || (!are_settled && count.get() > 0).then(|| hint(rule))}
            <ul class="finds">{items}</ul>
            {more(listed, count)}
        </section>
    }
    .into_any()
}

pub fn show(shown: Shown) -> AnyView {
    let loader = loader();
    let pairs = Memo::new(move |_| {
        let topic = shown.topic.get()?;
        let log = shown.review.stored.log.read_untracked();
        shown.with_results(|results| Some(agreement(&log, results, *results.topics.get(topic)?)))?
    });
    let has_pairs = Memo::new(move |_| pairs.read().as_ref().is_some_and(|pairs| !pairs.is_empty()));
    let body = move || {
        if !has_pairs.get() {
            return hint(
                "One reviewer has read this topic. For a second, give your name under Review, Reviewer, and pass them \
                 the project. Then add their marks or their project here.",
            );
        }
        view! {
            {move || pairs.get().into_iter().flatten().map(pair).collect::<Vec<_>>()}
            {disputes(shown, "Conflicts to settle", false)}
            {disputes(shown, "Settled", true)}
        }
        .into_any()
    };
    view! {
        <div class="row">
            {shown.topic_choice()}
            {picker("Add another reviewer's marks", false, move |files| loader.open_picked(files, Purpose::LoadMarks))}
        </div>
        {body}
    }
    .into_any()
}
