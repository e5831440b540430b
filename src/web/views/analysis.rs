//! Curves against threshold, the histogram, and tables by label and by scorer.

use std::ops::Range;

use leptos::prelude::*;

use super::words::Words;
use crate::web::job::{Pace, Shared, job};
use crate::web::link::Scope;
use crate::web::parts::chart::{Chart, Series, Stroke};
use crate::web::parts::controls::set_threshold;
use crate::web::parts::fields::keyword;
use crate::web::parts::figures::{figures, table};
use crate::web::parts::messages::no_gold;
use crate::web::parts::plot::plot;
use crate::web::state::{Current, Prepared, app};
use hare_core::analysis::curves::{Bin, Distribution, RANK_STEPS, RankSweep};
use hare_core::analysis::metrics::{Confusion, printed};
use hare_core::analysis::settings::Settings;
use hare_core::report::listings;
use hare_core::scores::score::Score;
use hare_core::scores::set::Scorer;

const BINS: usize = 20;

/// The rows under analysis, and their settings.
pub type Subject = (Shared<Prepared>, Range<usize>, Settings);

/// Thresholds and scorers are left out, so that a change to them starts no work on tokens.
pub fn subject_of(current: &Current, rows: Range<usize>) -> Subject {
    let (thresholds, model_scorer, gold_scorer) = (Vec::new(), Scorer::Segments, Scorer::Segments);
    (current.prepared.clone(), rows, Settings { thresholds, model_scorer, gold_scorer, ..current.settings().clone() })
}

pub async fn distribution((prepared, rows, settings): &Subject, pace: &mut Pace) -> Option<Distribution> {
    let mut distribution = Distribution::default();
    pace.each(prepared.tracks[rows.clone()].iter().flatten(), |track| {
        distribution.add(track, settings.blanks, settings.collapse_gold)
    })
    .await?;
    Some(distribution)
}

/// The scorer, and its ρ.
async fn rho_curve((prepared, rows, settings): Subject, mut pace: Pace) -> Option<(Scorer, Vec<(Score, Option<f64>)>)> {
    let mut sweep = RankSweep::default();
    pace.each(&prepared.tracks[rows], |tracks| sweep.add(tracks, &settings)).await?;
    Some((settings.model_scorer, pace.collect(sweep.spearman()).await?))
}

/// The points of `figure` at every step of the threshold.
pub fn by_threshold(sweep: &[Confusion], figure: impl Fn(Confusion) -> Option<f64>) -> Vec<(f64, f64)> {
    (0..=RANK_STEPS)
        .map(RankSweep::threshold)
        .filter_map(|at| Some((at.value(), figure(sweep[usize::from(at.units())])?)))
        .collect()
}

/// Precision at each threshold where recall has moved visibly, with the threshold.
pub fn precision_by_recall(sweep: &[Confusion]) -> Vec<(f64, f64)> {
    let mut points: Vec<(f64, f64)> =
        sweep.iter().rev().filter_map(|counts| counts.recall().zip(counts.precision())).collect();
    points.dedup_by(|next, kept| (next.0 - kept.0).hypot(next.1 - kept.1) < 0.005);
    points
}

fn sweep_chart(distribution: &Distribution) -> Chart {
    let sweep = distribution.sweep();
    let series = vec![
        Series::new("F2", Stroke::Solid, by_threshold(&sweep, |counts| counts.f(2.0))),
        Series::new("Precision", Stroke::Dashed, by_threshold(&sweep, Confusion::precision)),
        Series::new("Recall", Stroke::Dotted, by_threshold(&sweep, Confusion::recall)),
    ];
    let mark = distribution.best(2.0).map(|(threshold, f2)| (threshold.value(), format!("best F2 {f2:.3}")));
    Chart { mark, ..Chart::new("Threshold", "Value", series) }
}

fn histogram_chart(distribution: &Distribution) -> Chart {
    let bins = distribution.histogram(BINS);
    let series = |name, stroke, count: fn(&Bin) -> usize| {
        Series::new(
            name,
            stroke,
            bins.iter().enumerate().map(|(at, bin)| ((at as f64 + 0.5) / BINS as f64, count(bin) as f64)),
        )
    };
    let has_gold = bins.iter().any(|bin| bin.relevant + bin.irrelevant > 0);
    let mut all = vec![
        series("Gold", Stroke::Bars, |bin| bin.relevant),
        series("Not gold", Stroke::HollowBars, |bin| bin.irrelevant),
        series(if has_gold { "Unlabelled" } else { "Tokens" }, Stroke::Bars, |bin| bin.unlabelled),
    ];
    all.retain(|series| series.points.iter().any(|&(_, count)| count > 0.0));
    let most = all.iter().flat_map(|series| &series.points).fold(10.0, |most, &(_, count)| count.max(most));
    Chart { counts: true, y_range: (-0.3, most.log10().ceil()), ..Chart::new("Score", "Tokens (log scale)", all) }
}

#[component]
pub fn Analysis() -> impl IntoView {
    let app = app();
    let (scope, id) = (app.linked(|link| link.scope), app.linked(|link| link.doc.clone()));
    let subject: Memo<Option<Subject>> = Memo::new(move |_| {
        let current = app.current.get()?;
        let one = current.chosen_row(id.read().as_deref()).filter(|_| scope.get() == Scope::Document);
        let rows = one.map_or(0..current.prepared.tracks.len(), |row| row..row + 1);
        Some(subject_of(&current, rows))
    });
    let has_gold = Memo::new(move |_| {
        subject
            .get()
            .is_some_and(|(prepared, rows, _)| prepared.tracks[rows].iter().flatten().any(|track| track.gold.is_some()))
    });
    let ranks = Memo::new(move |_| has_gold.get() && scope.get() == Scope::Set);
    let counted =
        job(move || subject.get(), |subject, mut pace| async move { distribution(&subject, &mut pace).await });
    let with_scorers = move || {
        let ((prepared, rows, settings), current) = subject.get().filter(|_| ranks.get()).zip(app.current.get())?;
        // A scorer that needs no threshold would give a flat line, so `segments` stands in for it.
        let model_scorer = match current.settings().model_scorer {
            Scorer::Sum | Scorer::Expected => Scorer::Segments,
            other => other,
        };
        Some((prepared, rows, Settings { model_scorer, gold_scorer: current.settings().gold_scorer, ..settings }))
    };
    let rho = job(with_scorers, rho_curve);
    let chart = move |make: fn(&Distribution) -> Chart| Memo::new(move |_| counted.get().map(|counted| make(&counted)));
    let threshold = Signal::derive(move || app.current.get()?.settings().common_threshold().map(Score::value));
    let choose =
        Some(("sets the threshold", Callback::new(move |(_, value)| app.go(|link| set_threshold(link, value)))));
    let best = Memo::new(move |_| counted.get().and_then(|counted| counted.best(2.0)));
    let summary = move || {
        let threshold = best.get().map_or("–".to_owned(), |(threshold, _)| threshold.to_string());
        vec![
            ("Best F2", printed(best.get().map(|best| best.1))),
            ("At threshold", threshold),
            ("ROC AUC", printed(counted.get().and_then(|counted| counted.roc_auc()))),
        ]
    };
    let with_gold = move || {
        let curve = |counted: &Distribution| {
            Chart::new(
                "Recall",
                "Precision",
                vec![Series::new("Precision", Stroke::Solid, precision_by_recall(&counted.sweep()))],
            )
        };
        let recall = Signal::derive(move || {
            let (current, (_, rows, _)) = app.current.get().zip(subject.get())?;
            current.evaluation.outcomes.get(rows)?.iter().map(|outcome| outcome.confusion()).sum::<Confusion>().recall()
        });
        view! {
            {plot("Precision, recall and F2", "threshold-sweep", chart(sweep_chart), threshold, choose)}
            {plot("Precision against recall", "precision-recall", chart(curve), recall, None)}
        }
    };
    let with_ranks = move || {
        let chart = Memo::new(move |_| {
            let rho = rho.get()?;
            let points: Vec<_> = rho.1.iter().filter_map(|&(at, rho)| Some((at.value(), rho?))).collect();
            let y_range = (if points.iter().any(|&(_, rho)| rho < 0.0) { -1.0 } else { 0.0 }, 1.0);
            Some(Chart {
                y_range,
                ..Chart::new(
                    "Threshold",
                    "Spearman's ρ",
                    vec![Series::new(format!("ρ by {}", rho.0), Stroke::Solid, points)],
                )
            })
        });
        view! {
            {plot("Ranking against threshold", "rho-sweep", chart, threshold, choose)}
            {table(
                "ρ by scorer",
                "scorers",
                Signal::derive(move || app.with_current(|current| listings::scorer_matrix(&current.evaluation))),
            )}
        }
    };
    let by_label = Memo::new(move |_| ranks.get() && app.with_current(|current| current.evaluation.labels.len() > 1));
    let labels = Signal::derive(move || {
        app.with_current(|current| listings::labels(&current.evaluation, current.prepared.info()))
    });
    let title = move || match subject.get() {
        Some((prepared, rows, _)) if scope.get() == Scope::Document && !rows.is_empty() => {
            format!("Analysis of {}", prepared.document(rows.start).id)
        }
        _ => "Analysis of the whole set".to_owned(),
    };
    view! {
        <div class="row heading">
            <h1>{title}</h1>
            {keyword("Scope", move || Some(scope.get()), |link, scope| link.scope = scope)}
        </div>
        {move || {
            if has_gold.get() { figures("Summary", summary) } else { no_gold("The threshold sweep and the curves") }
        }}
        <div class="cards">
            {move || has_gold.get().then(with_gold)}
            {plot("Scores", "histogram", chart(histogram_chart), threshold, None)}
            {move || ranks.get().then(with_ranks)} {move || by_label.get().then(|| table("By label", "labels", labels))}
        </div>
        <Words subject has_gold />
    }
}
