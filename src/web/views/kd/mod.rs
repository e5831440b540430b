//! An eHealth-KD submission against gold: the scenario table, and each sentence.

mod diagram;

use leptos::prelude::*;
use strum::VariantArray;

use crate::web::browser::grouped;
use crate::web::job::Shared;
use crate::web::load::{Purpose, loader};
use crate::web::parts::fields::{button, download, keyword, optional, picker};
use crate::web::parts::figures::{figures, table};
use crate::web::state::app;
use hare_core::analysis::metrics::printed;
use hare_core::kd::Scenario;
use hare_core::kd::bundle::Bundle;
use hare_core::kd::matching::{MatchKind, final_score};
use hare_core::kd::report;
use hare_core::kd::sentences::{Sentence, sentences};
use hare_core::scores::score::Score;

const PAGE_LENGTH: usize = 20;

/// The errors in words. One that pairs two phrases is told from gold's side.
fn errors(sentence: &Sentence) -> String {
    let [gold, submitted] = &sentence.marks;
    let wrong = gold
        .iter()
        .filter(|mark| mark.verdict != MatchKind::Correct)
        .chain(submitted.iter().filter(|mark| mark.verdict == MatchKind::Spurious));
    let told = wrong.map(|mark| match mark.ends.map(|range| sentence.words(range)) {
        [from, to] if mark.is_relation => format!("{}: {from} → {} → {to}", mark.verdict, mark.label),
        [words, _] => format!("{}: {words} ({})", mark.verdict, mark.label),
    });
    told.collect::<Vec<_>>().join(" · ")
}

fn entry(sentence: &Sentence) -> AnyView {
    view! {
        <li class="card">
            <h3>
                <bdi>{sentence.id.clone()}</bdi>
            </h3>
            <div class="across" tabindex="0" role="group" aria-label=sentence.id.clone()>
                {diagram::diagram(sentence)}
            </div>
            <p class="hint">{errors(sentence)}</p>
        </li>
    }
    .into_any()
}

#[component]
pub fn Kd() -> impl IntoView {
    let app = app();
    let loader = loader();
    let bundle = Memo::new(move |_| app.opened.get().and_then(|opened| opened.kd.clone()));
    let has_confidences = Memo::new(move |_| bundle.get().is_some_and(|bundle| bundle.has_confidences()));
    let threshold = app.linked(|link| link.choices.threshold.unwrap_or(Score::HALF));
    let (scenario, verdict) = (app.linked(|link| link.scenario), app.linked(|link| link.verdict));
    let counts = Memo::new(move |_| bundle.get().map(|bundle| bundle.counts(threshold.get())).unwrap_or_default());
    let of_scenario = move |make: fn(&[hare_core::kd::bundle::Judged], Scenario) -> _| {
        bundle.get().map(|bundle: Shared<Bundle>| make(&bundle.judge(scenario.get(), threshold.get()), scenario.get()))
    };
    let listed = Memo::new(move |_| {
        let has_verdict = |sentence: &Sentence| {
            verdict.get().is_none_or(|verdict| sentence.marks.iter().flatten().any(|mark| mark.verdict == verdict))
        };
        bundle.get().map_or_else(Vec::new, |bundle| {
            bundle.judge(scenario.get(), threshold.get()).iter().flat_map(sentences).filter(has_verdict).collect()
        })
    });
    let pages = Memo::new(move |_| listed.read().len().div_ceil(PAGE_LENGTH).max(1));
    let page = Memo::new(move |_| app.link.read().page.unwrap_or(1).clamp(1, pages.get()));
    let turn = move |by: isize| {
        app.go(|link| link.page = Some(page.get().saturating_add_signed(by).min(pages.get())).filter(|&page| page > 1))
    };
    let shown = move || {
        listed.read().iter().skip((page.get() - 1) * PAGE_LENGTH).take(PAGE_LENGTH).map(entry).collect::<Vec<_>>()
    };
    let kinds = Memo::new(|_| MatchKind::VARIANTS[1..].iter().map(MatchKind::to_string).collect());
    let kind = Memo::new(move |_| verdict.get().map(|verdict| verdict.to_string()));
    let signs: Vec<String> =
        MatchKind::VARIANTS[1..].iter().map(|&verdict| format!("{} {verdict}", diagram::sign(verdict))).collect();
    let note = move || match has_confidences.get() {
        true => "The threshold above rescores the submission, which was made at 0.5.",
        false => {
            "This submission has no confidences, so the threshold changes nothing. Make them with “hare kd predict --confidences”."
        }
    };
    let empty =
        move || {
            listed.read().is_empty().then(|| view! {
            <p class="hint">
                "No sentence to show. Choose another kind of error, or add the folder that holds the input files."
            </p>
        })
        };
    view! {
        <h1 class="unseen">"eHealth-KD"</h1>
        <div class="row spread">
            {figures("Result", move || vec![("Final score", printed(Some(final_score(&counts.get()))))])}
            <p class="hint grow">{note}</p>
            {picker("Add a submission or inputs", true, move |files| loader.open_picked(files, Purpose::Add))}
        </div>
        {table("Scenarios", "scenarios", Signal::derive(move || report::scenarios(&counts.get())))}
        <details>
            <summary>"By class and relation"</summary>
            {table("By label", "by-label", Signal::derive(move || of_scenario(report::by_label).unwrap_or_default()))}
        </details>
        <div class="row">
            {keyword(
                "Scenario",
                move || Some(scenario.get()),
                |link, scenario| (link.scenario, link.page) = (scenario, None),
            )}
            {optional(
                "Kind of error",
                "any or none",
                kinds,
                kind,
                |link, kind| (link.verdict, link.page) = (kind.and_then(|kind| kind.parse().ok()), None),
            )} <span class="hint grow">{signs.join(", ")}</span>
            <span aria-live="polite">
                {move || format!("{} sentences, page {} of {}", grouped(listed.read().len()), page.get(), pages.get())}
            </span> {button("Previous page", "", move || turn(-1))} {button("Next page", "", move || turn(1))}
            {download("details", move || of_scenario(report::details))}
        </div>
        {empty}
        <ul class="sentences">{shown}</ul>
    }
}
