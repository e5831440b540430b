//! All sets in tables and curves, and the difference between two.

use leptos::prelude::*;

use super::sides::{Sides, shared_rows};
use hare_core::analysis::bootstrap::{Bootstrap, RESAMPLES, SEED};
use hare_core::analysis::curves::Distribution;

use crate::web::job::{Pace, Shared, job};
use crate::web::parts::chart::{Chart, Series, Stroke};
use crate::web::parts::fields::optional;
use crate::web::parts::figures::{card, grid, table};
use crate::web::parts::plot::plot;
use crate::web::state::{Current, app};
use crate::web::views::analysis::{Subject, by_threshold, distribution, precision_by_recall, subject_of};
use hare_core::corpus::groups;
use hare_core::report::comparisons::{self, RELIABILITY_BINS, USUAL_K};
use hare_core::report::table::Table;

/// The table, and a sentence on how it was made or why it was not.
async fn difference((pair, column): ([Shared<Current>; 2], Option<String>), mut pace: Pace) -> Option<(Table, String)> {
    let [first, second] = &pair;
    let judged = |[a, b]: [usize; 2]| {
        Some((
            first.prepared.document(a),
            [first.evaluation.outcomes[a].judged?, second.evaluation.outcomes[b].judged?],
        ))
    };
    let (documents, pairs): (Vec<_>, Vec<_>) = shared_rows(&pair).filter_map(judged).unzip();
    let groups = match groups(&documents, column.as_deref()) {
        Ok(groups) if groups.is_empty() => {
            return Some((Table::default(), "The two sets share no document with gold.".to_owned()));
        }
        Ok(groups) => groups,
        Err(cause) => return Some((Table::default(), format!("There is no interval: {cause}."))),
    };
    let mut bootstrap = Bootstrap::new(&pairs, [first.settings(), second.settings()], groups, SEED);
    pace.each(0..RESAMPLES, |_| bootstrap.resample()).await?;
    let ([first, second], unit) =
        (pair.each_ref().map(|set| &set.prepared.info().name), column.as_deref().unwrap_or("document"));
    let method = format!(
        "{second:?} less {first:?} on {} documents, with a 95% paired bootstrap interval from {RESAMPLES} resamples by {unit}.",
        pairs.len()
    );
    Some((comparisons::differences(bootstrap.differences()), method))
}

/// Each set's name, and its scores with its blanks and with none.
async fn distributions(subjects: Vec<Subject>, mut pace: Pace) -> Option<Vec<(String, [Distribution; 2])>> {
    let mut all = Vec::new();
    for mut subject in subjects {
        let collapsed = distribution(&subject, &mut pace).await?;
        let plain = if std::mem::take(&mut subject.2.blanks) == 0 {
            collapsed.clone()
        } else {
            distribution(&subject, &mut pace).await?
        };
        all.push((subject.0.info().name.clone(), [collapsed, plain]));
    }
    Some(all)
}

fn curves(sides: Sides) -> AnyView {
    let subject = |set: Shared<Current>| subject_of(&set, 0..set.ranking.len());
    let counted = job(move || Some(sides.each().into_iter().map(subject).collect()), distributions);
    let chart = move |x_label, y_label, points: fn(&[Distribution; 2]) -> Vec<(f64, f64)>| {
        Memo::new(move |_| {
            let (counted, strokes) =
                (counted.get()?, [Stroke::Solid, Stroke::Dashed, Stroke::Dotted].into_iter().cycle());
            let series =
                counted.iter().zip(strokes).map(|((name, own), stroke)| Series::new(name, stroke, points(own)));
            Some(Chart { diagonal: x_label == "Mean score", ..Chart::new(x_label, y_label, series.collect()) })
        })
    };
    let f2 = chart("Threshold", "F2", |[own, _]| by_threshold(&own.sweep(), |counts| counts.f(2.0)));
    let precision = chart("Recall", "Precision", |[own, _]| precision_by_recall(&own.sweep()));
    let reliability = chart("Mean score", "Share that is gold", |[_, own]| {
        own.reliability(RELIABILITY_BINS).into_iter().map(|(score, gold, _)| (score, gold)).collect()
    });
    let charts = [
        ("F2 against threshold", "f2-by-set", f2),
        ("Precision against recall", "precision-recall-by-set", precision),
        ("Reliability", "reliability", reliability),
    ];
    view! {
        <div class="cards">
            {charts.map(|(title, name, chart)| plot(title, name, chart, Signal::stored(None), None))}
        </div>
    }
    .into_any()
}

pub fn show(sides: Sides) -> AnyView {
    let app = app();
    let (column, has_pair) =
        (app.linked(|link| link.group_by.clone()), Memo::new(move |_| sides.pair.read().is_some()));
    let found = job(move || Some((sides.pair.get()?, column.get())), difference);
    let differences = move || {
        let shown = Signal::derive(move || found.get().map(|found| found.0.clone()).unwrap_or_default());
        let body = view! {
            {grid("Difference", shown)}
            <div class="row spread">
                <p class="hint grow">{move || found.get().map(|found| found.1.clone())}</p>
                {optional("Resample by", "document", app.columns(), column, |link, column| link.group_by = column)}
            </div>
        };
        card("Difference", "difference", shown, body.into_any())
    };
    view! {
        <div class="cards halves">
            {table("Settings", "settings", sides.table(comparisons::settings))}
            {table("Ranking", "ranking-by-set", sides.table(|sets| comparisons::ranking(sets, USUAL_K)))}
        </div>
        {table("Tokens and spans", "tagging-by-set", sides.table(comparisons::tagging))}
        <div class="cards halves">{move || has_pair.get().then(differences)}{super::search::show()}</div>
        {curves(sides)}
    }
    .into_any()
}
