//! The answer, and then all sets in tables and curves.

use hare_core::analysis::curves::Distribution;
use hare_core::report::comparisons::{self, USUAL_K};
use leptos::prelude::*;

use super::answer::Answer;
use super::best_settings;
use super::sides::Sides;
use crate::web::job::{Pace, job};
use crate::web::parts::canvas::SERIES_COLOURS;
use crate::web::parts::chart::{Chart, Point, Series, Stroke, by_threshold, precision_by_recall};
use crate::web::parts::figures::table;
use crate::web::parts::plot::plot;
use crate::web::views::analysis::subject::Subject;

struct SetScores {
    name: String,
    with_blanks: Distribution,
    without_blanks: Distribution,
}

async fn count_scores(subjects: Vec<Subject>, mut pace: Pace) -> Option<Vec<SetScores>> {
    let mut all = Vec::new();
    for subject in subjects {
        let name = subject.prepared.info().name.clone();
        let with_blanks = subject.distribution(&mut pace).await?;
        let without_blanks = if subject.blanks == 0 {
            with_blanks.clone()
        } else {
            Subject { blanks: 0, ..subject }.distribution(&mut pace).await?
        };
        all.push(SetScores { name, with_blanks, without_blanks });
    }
    Some(all)
}

fn series_by_set(all: &[SetScores], points: fn(&SetScores) -> Vec<Point>) -> Vec<Series> {
    const STROKES: [Stroke; 3] = [Stroke::Solid, Stroke::Dashed, Stroke::Dotted];
    // When the colours come round again, each meets another stroke.
    let stroke = |index: usize| STROKES[(index + index / SERIES_COLOURS) % STROKES.len()];
    all.iter().enumerate().map(|(index, set)| Series::curve_or_dots(&set.name, stroke(index), points(set))).collect()
}

fn f2_chart(all: &[SetScores]) -> Chart {
    let series = series_by_set(all, |set| by_threshold(&set.with_blanks.sweep(), |counts| counts.f(2.0)));
    Chart::new("Threshold", "F2", series)
}

fn tradeoff_chart(all: &[SetScores]) -> Chart {
    Chart::new("Recall", "Precision", series_by_set(all, |set| precision_by_recall(&set.with_blanks.sweep())))
}

fn reliability_chart(all: &[SetScores]) -> Chart {
    let series = series_by_set(all, |set| {
        set.without_blanks.reliability().iter().map(|bin| Point::new(bin.mean_score, bin.gold_share)).collect()
    });
    Chart { diagonal: true, ..Chart::new("Mean score", "Share that is gold", series) }
}

fn curves(sides: Sides) -> AnyView {
    let counted = job(move || Some(sides.sets().iter().map(|set| Subject::whole(set)).collect()), count_scores);
    let by_set = move |title, name, make: fn(&[SetScores]) -> Chart| {
        let chart = Memo::new(move |_| counted.get().map(|all| make(&all)));
        plot(title, name, chart, Signal::stored(None), None)
    };
    view! {
        <div class="cards">
            {by_set("F2 against threshold", "f2-by-set", f2_chart)}
            {by_set("Precision against recall", "precision-recall-by-set", tradeoff_chart)}
            {by_set("Reliability", "reliability", reliability_chart)}
        </div>
    }
    .into_any()
}

pub fn show(sides: Sides) -> AnyView {
    let has_pair = Memo::new(move |_| sides.pair.read().is_some());
    let answer = Answer::start(sides);
    view! {
        {move || has_pair.get().then(|| answer.lead())}
        {table("Tokens and spans", "tagging-by-set", sides.table(comparisons::tagging))}
        <div class="cards halves">
            {table("Ranking", "ranking-by-set", sides.table(|sets| comparisons::ranking(sets, USUAL_K)))}
            {table("Settings", "settings", sides.table(comparisons::settings))}
        </div>
        <div class="cards halves">{move || has_pair.get().then(|| answer.figures())}{best_settings::show()}</div>
        {curves(sides)}
    }
    .into_any()
}
