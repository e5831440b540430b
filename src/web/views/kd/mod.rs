//! eHealth-KD submissions against gold: all side by side, the chosen one's scenario table, and each sentence.

mod diagram;
mod sentence_list;

use hare_core::analysis::metrics::printed;
use hare_core::kd::bundle::Bundle;
use hare_core::kd::matching::final_score;
use hare_core::kd::report;
use hare_core::scores::score::Score;
use leptos::prelude::*;

use crate::web::job::Shared;
use crate::web::load::{Purpose, loader};
use crate::web::parts::fields::picker;
use crate::web::parts::figures::{figures, table};
use crate::web::parts::messages::hint;
use crate::web::state::{App, app};
use sentence_list::Beside;

fn result(bundle: Shared<Bundle>, threshold: Memo<Score>) -> AnyView {
    if bundle.submission.is_none() {
        return hint("Add a submission's folder to score it against this gold.");
    }
    let about_threshold = if bundle.has_confidences() {
        "The threshold above rescores the submission, which was made at 0.5."
    } else {
        "This submission has no confidences, so the threshold changes nothing. Make them with “hare kd predict --confidences”."
    };
    let bundle = StoredValue::new(bundle);
    let counts = Memo::new(move |_| bundle.read_value().counts(threshold.get()));
    let scenario = app().linked(|link| link.scenario);
    let by_label =
        move || report::by_label(&bundle.read_value().judge(scenario.get(), threshold.get()), scenario.get());
    view! {
        <div class="row summary">
            {figures("Result", move || vec![("Final score", printed(Some(final_score(&counts.get()))))])}
            <p class="hint grow">{about_threshold}</p>
        </div>
        {table("Scenarios", "scenarios", Signal::derive(move || report::scenarios(&counts.get())))}
        <details>
            <summary>"By class and relation"</summary>
            {table("By label", "by-label", Signal::derive(by_label))}
        </details>
    }
    .into_any()
}

/// A submission and its threshold, which is that of its set.
#[derive(Clone, PartialEq)]
struct Entrant {
    bundle: Shared<Bundle>,
    threshold: Score,
}

impl Entrant {
    fn name(&self) -> String {
        self.bundle.submission.clone().unwrap_or_default()
    }
}

/// The chosen one first.
fn entrants(app: App) -> Option<Vec<Entrant>> {
    let link = app.link.read();
    let scores = app.scores.get();
    let bundles = app.opened.get()?.kd.clone()?;
    let entrant = |(index, bundle)| {
        let choices =
            scores.as_ref().and_then(|scores| Some(link.choices_for(&scores.sets.get::<usize>(index)?.name, scores)));
        Entrant { bundle, threshold: choices.and_then(|choices| choices.threshold).unwrap_or(Score::HALF) }
    };
    let mut all: Vec<Entrant> = bundles.into_iter().enumerate().map(entrant).collect();
    let chosen = scores.as_ref().map(|scores| link.set_index(scores)).filter(|&index| index < all.len());
    all[..=chosen.unwrap_or(0)].rotate_right(1);
    Some(all)
}

fn side_by_side(entrants: Memo<Vec<Entrant>>) -> AnyView {
    let counted = |entrant: &Entrant| (entrant.name(), entrant.bundle.counts(entrant.threshold));
    let all = Memo::new(move |_| report::submissions(entrants.read().iter().map(counted).collect()));
    table("Submissions", "submissions", all.into())
}

#[component]
pub fn Kd() -> impl IntoView {
    let app = app();
    let loader = loader();
    let entrants = Memo::new(move |_| entrants(app).unwrap_or_default());
    let bundle = Memo::new(move |_| Some(entrants.read().first()?.bundle.clone()));
    let threshold = Memo::new(move |_| entrants.read().first().map_or(Score::HALF, |chosen| chosen.threshold));
    let has_several = Memo::new(move |_| entrants.read().len() > 1);
    let beside = Beside::among(entrants);
    let title = move || match bundle.get().and_then(|bundle| bundle.submission.clone()) {
        Some(name) => format!("Submission: {name}"),
        None => "Gold, with no submission".to_owned(),
    };
    view! {
        <div class="row heading">
            <h1>{title}</h1>
            {picker("Add a submission or inputs", true, move |files| loader.open_picked(files, Purpose::Add))}
        </div>
        {move || has_several.get().then(|| side_by_side(entrants))}
        {move || bundle.get().map(|bundle| result(bundle, threshold))}
        {move || bundle.get().map(|bundle| sentence_list::show(bundle, threshold, beside))}
    }
}
