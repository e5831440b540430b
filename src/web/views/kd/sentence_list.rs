//! A scenario's sentences, a page at a time, filtered by kind of error.

use hare_core::kd::Scenario;
use hare_core::kd::bundle::Bundle;
use hare_core::kd::matching::MatchKind;
use hare_core::kd::report;
use hare_core::kd::sentences::{Mark, Sentence, sentences};
use hare_core::scores::score::Score;
use leptos::prelude::*;

use super::Entrant;
use super::diagram::{diagram, sign};
use crate::web::job::Shared;
use crate::web::link::Link;
use crate::web::parts::fields::{button, download, keyword, optional, select};
use crate::web::parts::messages::hint;
use crate::web::state::{App, app};
use hare_core::report::wording::grouped;

const PAGE_LENGTH: usize = 20;
const ERRORS: [MatchKind; 4] = [MatchKind::Partial, MatchKind::Missing, MatchKind::Incorrect, MatchKind::Spurious];

fn in_words(sentence: &Sentence, mark: &Mark) -> String {
    let [from, to] = mark.ends.map(|range| sentence.words(range));
    let label = &mark.label;
    let what = match &mark.elsewhere {
        Some(target) => format!("{from} → {label} → {} (in {})", target.words, target.sentence),
        None if mark.is_relation => format!("{from} → {label} → {to}"),
        None => format!("{from} ({label})"),
    };
    let errors: Vec<String> = mark.errors.iter().map(MatchKind::to_string).collect();
    if errors.is_empty() { what } else { format!("{}: {what}", errors.join(" and ")) }
}

/// Under the diagram stand the errors, and the other relations whose target it cannot show.
fn judged(sentence: &Sentence, title: String, has_submission: bool) -> AnyView {
    let leaving = sentence.gold.iter().filter(|mark| mark.elsewhere.is_some() && mark.errors.is_empty());
    let told: Vec<String> = sentence.wrong_marks().chain(leaving).map(|mark| in_words(sentence, mark)).collect();
    view! {
        <h3>
            <bdi>{title.clone()}</bdi>
        </h3>
        <div class="across" tabindex="0" role="group" aria-label=title>
            {diagram(sentence, has_submission)}
        </div>
        {hint(told.join(" · "))}
    }
    .into_any()
}

/// The second submission, which each sentence shows under the chosen one.
#[derive(Clone, Copy)]
pub struct Beside {
    names: Memo<Vec<String>>,
    entrant: Memo<Option<Entrant>>,
}

impl Beside {
    pub(super) fn among(entrants: Memo<Vec<Entrant>>) -> Self {
        let versus = app().linked(|link| link.versus.clone());
        let names = Memo::new(move |_| entrants.read().iter().skip(1).map(Entrant::name).collect());
        let entrant = Memo::new(move |_| {
            let entrants = entrants.read();
            let others = entrants.get(1..)?;
            others.iter().find(|other| Some(other.name()) == versus.get()).or(others.first()).cloned()
        });
        Self { names, entrant }
    }

    fn name(self) -> Option<String> {
        self.entrant.read().as_ref().map(Entrant::name)
    }

    fn menu(self) -> impl IntoView {
        let app = app();
        let choose = Callback::new(move |name| app.go(|link| link.versus = Some(name)));
        let chosen = Signal::derive(move || self.name().unwrap_or_default());
        move || (!self.names.read().is_empty()).then(|| select("Against", self.names.into(), chosen, choose))
    }
}

fn choose_scenario(link: &mut Link, scenario: Scenario) {
    link.scenario = scenario;
    link.page = None;
}

fn choose_error(link: &mut Link, name: Option<String>) {
    link.verdict = name.and_then(|name| name.parse().ok());
    link.page = None;
}

#[derive(Clone, Copy)]
struct SentenceList {
    app: App,
    scenario: Memo<Scenario>,
    error: Memo<Option<MatchKind>>,
    listed: Memo<Vec<Sentence>>,
}

impl SentenceList {
    fn new(bundle: Shared<Bundle>, threshold: Memo<Score>) -> Self {
        let app = app();
        // Gold alone is the same in every scenario, and has no errors.
        let has_submission = bundle.submission.is_some();
        let scenario = app.linked(move |link| if has_submission { link.scenario } else { Scenario::Phrases });
        let error = app.linked(move |link| if has_submission { link.verdict } else { None });
        let listed = Memo::new(move |_| {
            let mut all = sentences(&bundle, scenario.get(), threshold.get());
            if let Some(error) = error.get().filter(|error| ERRORS.contains(error)) {
                all.retain(|sentence| sentence.count(error) > 0);
            }
            all
        });
        Self { app, scenario, error, listed }
    }

    fn pages(self) -> usize {
        self.listed.read().len().div_ceil(PAGE_LENGTH).max(1)
    }

    /// From 1.
    fn page(self) -> usize {
        self.app.link.read().page.unwrap_or(1).clamp(1, self.pages())
    }

    fn turn(self, by: isize) {
        let page = self.page().saturating_add_signed(by).min(self.pages());
        self.app.go(|link| link.page = (page > 1).then_some(page));
    }

    fn position(self) -> String {
        let listed = self.listed.read();
        let place = format!("{} sentences, page {} of {}", grouped(listed.len()), self.page(), self.pages());
        let Some(error) = self.error.get() else { return place };
        let count = listed.iter().map(|sentence| sentence.count(error)).sum();
        format!("{} {error} in {place}", grouped(count))
    }

    fn filters(self) -> impl IntoView {
        let kinds = Memo::new(|_| ERRORS.map(|error| error.to_string()).into());
        let kind = Memo::new(move |_| self.error.get().map(|error| error.to_string()));
        let signs = ERRORS.map(|error| format!("{} {error}", sign(error))).join(", ");
        view! {
            {keyword("Scenario", move || Some(self.scenario.get()), choose_scenario)}
            {optional("Kind of error", "any or none", kinds, kind, choose_error)}
            <span class="hint grow">{signs}</span>
        }
    }
}

pub fn show(bundle: Shared<Bundle>, threshold: Memo<Score>, beside: Beside) -> AnyView {
    let has_submission = bundle.submission.is_some();
    let name = bundle.submission.clone().unwrap_or_default();
    let list = SentenceList::new(bundle.clone(), threshold);
    let details = move || {
        let scenario = list.scenario.get();
        Some(report::details(&bundle.judge(scenario, threshold.get()), scenario))
    };
    let page = Memo::new(move |_| list.page());
    let rivals = Memo::new(move |_| {
        let Entrant { bundle, threshold } = beside.entrant.get()?;
        Some(sentences(&bundle, list.scenario.get(), threshold))
    });
    let entry = move |sentence: &Sentence| {
        let rival = rivals.read().iter().flatten().find(|rival| rival.id == sentence.id).cloned().zip(beside.name());
        let title = if rival.is_some() { format!("{} by {name}", sentence.id) } else { sentence.id.clone() };
        let rival = rival.map(|(rival, name)| judged(&rival, format!("{} by {name}", rival.id), true));
        view! { <li class="card">{judged(sentence, title, has_submission)}{rival}</li> }
    };
    let entries = move || {
        let listed = list.listed.read();
        let on_page = listed.iter().skip((page.get() - 1) * PAGE_LENGTH).take(PAGE_LENGTH);
        on_page.map(&entry).collect::<Vec<_>>()
    };
    let advice = "No sentence to show. Choose another kind of error, or add the folder that holds the input files.";
    view! {
        <div class="row">
            {beside.menu()}
            {has_submission.then(|| list.filters())}
            <span aria-live="polite">{move || list.position()}</span>
            {button("Previous page", "", move || list.turn(-1))}
            {button("Next page", "", move || list.turn(1))}
            {has_submission.then(|| download("details", details))}
        </div>
        {move || list.listed.read().is_empty().then(|| hint(advice))}
        <ul class="sentences">{entries}</ul>
    }
    .into_any()
}
