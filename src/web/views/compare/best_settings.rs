//! "Find best settings" for the chosen set.

use hare_core::analysis::bootstrap::SEED;
use hare_core::analysis::metrics::printed;
use hare_core::analysis::settings::Settings;
use hare_core::analysis::tuning::{FOLDS, Found, Tuning, TuningError, best_settings};
use hare_core::scores::set::Smoothing;
use leptos::prelude::*;

use crate::web::job::{Pace, Shared, job};
use crate::web::link::Link;
use crate::web::parts::controls::set_threshold;
use crate::web::parts::fields::{button, keyword};
use crate::web::parts::figures::figures;
use crate::web::state::OpenScores;
use crate::web::state::{App, EvaluatedSet, app};

/// All that a result depends on. Once any of it changes, the result goes.
#[derive(Clone, PartialEq)]
struct TuningInput {
    scores: Shared<OpenScores>,
    set: usize,
    /// With those that are searched blanked out.
    settings: Settings,
    tuning: Tuning,
}

impl TuningInput {
    fn new(chosen: &EvaluatedSet, link: &Link) -> Self {
        let mut settings = Settings { thresholds: Vec::new(), blanks: 0, ..chosen.settings().clone() };
        settings.preparation.smoothing = Smoothing::None;
        let tuning = Tuning { goal: link.goal, group_by: link.group_by.clone(), seed: SEED };
        Self { scores: chosen.prepared.scores.clone(), set: chosen.prepared.set, settings, tuning }
    }
}

async fn search((set, tuning): (Shared<EvaluatedSet>, Tuning), mut pace: Pace) -> Option<Result<Found, TuningError>> {
    best_settings(&set, &tuning, || (), &mut pace).await
}

fn report(app: App, found: Found) -> AnyView {
    let named = vec![
        ("Threshold", found.threshold.to_string()),
        ("Blanks", found.blanks.to_string()),
        ("Smoothing", found.smoothing.to_string()),
        ("In sample", printed(Some(found.in_sample))),
        ("Cross-validated", printed(found.cross_validated)),
    ];
    let apply = move |link: &mut Link| {
        set_threshold(link, found.threshold.value());
        link.choices.blanks = Some(found.blanks);
        link.choices.smoothing = Some(found.smoothing);
    };
    view! {
        <div class="row spread">
            {figures("Best settings", move || named.clone())}{button("Use these", "", move || app.go(apply))}
        </div>
    }
    .into_any()
}

pub fn show() -> AnyView {
    let app = app();
    let question = Memo::new(move |_| app.current.get().map(|chosen| TuningInput::new(&chosen, &app.link.read())));
    let asked = RwSignal::new(None);
    Effect::new(move || {
        question.with(|_| ());
        asked.set(None);
    });
    let ask = move || asked.set(app.current.get().zip(question.get().map(|question| question.tuning)));
    let result = job(move || asked.get(), search);
    let shown = move || match result.get().as_deref() {
        Some(Ok(found)) => report(app, *found),
        Some(Err(cause)) => format!("Nothing was found: {cause}.").into_any(),
        None => asked.read().is_some().then_some("Searching…").into_any(),
    };
    let method = format!(
        "The in-sample figure flatters. The cross-validated one judges each of {FOLDS} folds at the settings that did best on the others."
    );
    view! {
        <section class="card">
            <div class="row heading">
                <h2>"Best settings for " <bdi>{move || app.with_current(|chosen| chosen.name().to_owned())}</bdi></h2>
                {keyword("Goal", move || Some(app.link.read().goal), |link, goal| link.goal = goal)}
                {button("Find best settings", "", ask)}
            </div>
            <div aria-live="polite">{shown}</div>
            <p class="hint">{method}</p>
        </section>
    }
    .into_any()
}
