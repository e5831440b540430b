//! "Find best settings" for the chosen set.

use leptos::prelude::*;
use strum::VariantArray;

use crate::web::job::{Pace, Shared, job};
use crate::web::parts::controls::set_threshold;
use crate::web::parts::fields::{button, keyword};
use crate::web::parts::figures::figures;
use crate::web::state::{Current, Prepared, app};
use hare_core::analysis::bootstrap::SEED;
use hare_core::analysis::curves::{RANK_STEPS, RankSweep};
use hare_core::analysis::metrics::printed;
use hare_core::analysis::recommend::BLANKS_TRIED;
use hare_core::analysis::tuning::{FOLDS, Found, Goal, SettingsSearch};
use hare_core::corpus::groups;
use hare_core::scores::set::Smoothing;

async fn search(
    (current, goal, column): (Shared<Current>, Goal, Option<String>),
    mut pace: Pace,
) -> Option<Result<Found, String>> {
    let (own, mut settings) = (&current.prepared, current.settings().clone());
    let judged = (0..own.tracks.len()).filter(|&row| current.evaluation.outcomes[row].judged.is_some());
    let mut search = match groups(&judged.map(|row| own.document(row)).collect::<Vec<_>>(), column.as_deref()) {
        Ok(groups) => SettingsSearch::new(goal, groups, SEED),
        Err(cause) => return Some(Err(cause)),
    };
    for &smoothing in Smoothing::VARIANTS {
        settings.preparation.smoothing = smoothing;
        let prepared = Prepared::new((own.scores.clone(), own.set, settings.preparation.clone()), &mut pace).await?;
        for blanks in BLANKS_TRIED {
            let mut sweep = RankSweep::default();
            settings.blanks = blanks;
            pace.each(&prepared.tracks, |tracks| sweep.add(tracks, &settings)).await?;
            pace.each(1..RANK_STEPS, |step| search.consider(&sweep, step, blanks, smoothing)).await?;
        }
    }
    Some(search.finish().ok_or(format!("{goal} is undefined at every setting")))
}

pub fn show() -> AnyView {
    let (app, asked) = (app(), RwSignal::new(None));
    let result = job(move || asked.get(), search);
    // A result is for one set, choice of labels and goal.
    let subject = Memo::new(move |_| {
        let (current, link) = (app.current.get()?, app.link.read());
        Some((
            current.prepared.set,
            current.prepared.preparation.labels.clone(),
            current.settings().model_scorer,
            link.goal,
            link.group_by.clone(),
        ))
    });
    Effect::new(move || subject.with(|_| asked.set(None)));
    let ask = move || {
        asked.set(app.current.get().zip(subject.get()).map(|(current, (.., goal, column))| (current, goal, column)))
    };
    let report = move |found: Found| {
        let named = vec![
            ("Threshold", found.threshold.to_string()),
            ("Blanks", found.blanks.to_string()),
            ("Smoothing", found.smoothing.to_string()),
            ("In sample", printed(Some(found.in_sample))),
            ("Cross-validated", printed(found.cross_validated)),
        ];
        let apply = move || {
            app.go(|link| {
                set_threshold(link, found.threshold.value());
                (link.choices.blanks, link.choices.smoothing) = (Some(found.blanks), Some(found.smoothing));
            })
        };
        view! {
            <div class="row spread">
                {figures("Best settings", move || named.clone())}{button("Use these", "", apply)}
            </div>
        }
        .into_any()
    };
    let shown = move || match result.get().as_deref() {
        Some(Ok(found)) => report(*found),
        Some(Err(cause)) => format!("Nothing was found: {cause}.").into_any(),
        None => asked.read().as_ref().map(|_| "Searching…").into_any(),
    };
    let method = format!(
        "The in-sample figure flatters. The cross-validated one judges each of {FOLDS} folds at the settings that did best on the others."
    );
    view! {
        <section class="card">
            <div class="row heading">
                <h2>
                    "Best settings for "
                    <bdi>{move || app.with_current(|current| current.prepared.info().name.clone())}</bdi>
                </h2>
                {keyword("Goal", move || Some(app.link.read().goal), |link, goal| link.goal = goal)}
                {button("Find best settings", "", ask)}
            </div>
            <div aria-live="polite">{shown}</div>
            <p class="hint">{method}</p>
        </section>
    }
    .into_any()
}
