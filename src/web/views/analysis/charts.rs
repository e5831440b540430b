//! The Analysis view's charts.

use hare_core::analysis::curves::{Bin, Distribution};
use hare_core::analysis::metrics::Confusion;
use hare_core::analysis::rank_sweep::{RankSweep, threshold_at};
use hare_core::analysis::settings::Settings;

use super::subject::Subject;
use crate::web::job::Pace;
use crate::web::parts::chart::{Chart, Landmark, Point, Series, Stroke, by_threshold, precision_by_recall};

const HISTOGRAM_BINS: usize = 20;

pub fn sweep(distribution: &Distribution) -> Chart {
    let sweep = distribution.sweep();
    let series = vec![
        Series::new("F2", Stroke::Solid, by_threshold(&sweep, |counts| counts.f(2.0))),
        Series::new("Precision", Stroke::Dashed, by_threshold(&sweep, Confusion::precision)),
        Series::new("Recall", Stroke::Dotted, by_threshold(&sweep, Confusion::recall)),
    ];
    let best = distribution.best(2.0);
    let landmark = best.map(|peak| Landmark { x: peak.threshold.value(), name: format!("best F2 {:.3}", peak.figure) });
    Chart { landmark, ..Chart::new("Threshold", "Value", series) }
}

pub fn tradeoff(distribution: &Distribution) -> Chart {
    let series = Series::curve_or_dots("Precision", Stroke::Solid, precision_by_recall(&distribution.sweep()));
    Chart::new("Recall", "Precision", vec![series])
}

pub fn histogram(distribution: &Distribution) -> Chart {
    let bins = distribution.histogram(HISTOGRAM_BINS);
    let series = |name, stroke, count: fn(&Bin) -> usize| {
        let middle = |index: usize| (index as f64 + 0.5) / HISTOGRAM_BINS as f64;
        let points = bins.iter().enumerate().map(|(index, bin)| Point::new(middle(index), count(bin) as f64));
        Series::new(name, stroke, points.collect())
    };
    let has_gold = bins.iter().any(|bin| bin.labelled() > 0);
    let mut all = vec![
        series("Gold", Stroke::Bars, |bin| bin.relevant),
        series("Not gold", Stroke::HollowBars, |bin| bin.irrelevant),
        series(if has_gold { "Unlabelled" } else { "Tokens" }, Stroke::Bars, |bin| bin.unlabelled),
    ];
    all.retain(|series| series.points.iter().any(|point| point.y > Some(0.0)));
    let tallest = all.iter().flat_map(|series| &series.points).filter_map(|point| point.y).fold(10.0, f64::max);
    let mut chart = Chart { counts: true, ..Chart::new("Score", "Tokens (log scale)", all) };
    // Below 0, so that a count of one has a bar.
    chart.y.low = -0.3;
    chart.y.high = tallest.log10().ceil();
    chart
}

/// Spearman's ρ against threshold.
pub async fn rho((subject, settings): (Subject, Settings), mut pace: Pace) -> Option<Chart> {
    let sweep = RankSweep::of(subject.tracks(), &settings, &mut pace).await?;
    let points = sweep.spearman().enumerate().map(|(step, rho)| Point { x: threshold_at(step).value(), y: rho });
    let points = pace.collect(points).await?;
    let has_negative = points.iter().any(|point| point.y.is_some_and(|rho| rho < 0.0));
    let series = Series::new(format!("ρ by {}", settings.model_scorer), Stroke::Solid, points);
    let mut chart = Chart::new("Threshold", "Spearman's ρ", vec![series]);
    if has_negative {
        chart.y.low = -1.0;
    }
    Some(chart)
}
