//! Curves against threshold, the histogram, tables by label and by scorer, and the words.

mod charts;
mod occurrences;
pub mod subject;
mod words;

use hare_core::analysis::curves::Distribution;
use hare_core::analysis::metrics::{Confusion, printed};
use hare_core::analysis::settings::Settings;
use hare_core::report::listings;
use hare_core::scores::score::Score;
use hare_core::scores::set::Scorer;
use leptos::prelude::*;

use crate::web::job::{Shared, job};
use crate::web::link::Scope;
use crate::web::parts::chart::Chart;
use crate::web::parts::controls::set_threshold;
use crate::web::parts::fields::{button, keyword};
use crate::web::parts::figures::{figures, table};
use crate::web::parts::messages::no_gold;
use crate::web::parts::plot::{Choose, Stop, plot};
use crate::web::state::{App, app};
use subject::Subject;

/// What the view's cards share.
#[derive(Clone, Copy)]
struct Cards {
    app: App,
    subject: Memo<Option<Subject>>,
    distribution: ReadSignal<Option<Shared<Distribution>>>,
    threshold: Signal<Option<f64>>,
}

impl Cards {
    fn chart(self, make: fn(&Distribution) -> Chart) -> Memo<Option<Chart>> {
        Memo::new(move |_| self.distribution.get().map(|distribution| make(&distribution)))
    }

    fn sets_threshold(self) -> Option<Choose> {
        let action = Callback::new(move |stop: Stop| self.app.go(|link| set_threshold(link, stop.x)));
        Some(Choose { words: "sets the threshold", action })
    }

    fn summary(self) -> AnyView {
        let best = Memo::new(move |_| self.distribution.get()?.best(2.0));
        let named = move || {
            vec![
                ("Best F2", printed(best.get().map(|peak| peak.figure))),
                ("At threshold", best.get().map_or("–".to_owned(), |peak| peak.threshold.to_string())),
                ("ROC AUC", printed(self.distribution.get().and_then(|distribution| distribution.roc_auc()))),
            ]
        };
        let use_best = move || {
            if let Some(peak) = best.get_untracked() {
                self.app.go(|link| set_threshold(link, peak.threshold.value()));
            }
        };
        let has_best = Memo::new(move |_| best.read().is_some());
        view! {
            <div class="row summary">
                {figures("Summary", named)} {move || has_best.get().then(|| button("Use this threshold", "", use_best))}
            </div>
        }
        .into_any()
    }

    fn token_curves(self) -> impl IntoView {
        let recall = Signal::derive(move || {
            let current = self.app.current.get()?;
            let outcomes = current.evaluation.outcomes.get(self.subject.get()?.rows)?;
            outcomes.iter().map(|outcome| outcome.confusion()).sum::<Confusion>().recall()
        });
        let sweep = self.chart(charts::sweep);
        view! {
            {plot("Precision, recall and F2", "threshold-sweep", sweep, self.threshold, self.sets_threshold())}
            {plot("Precision against recall", "precision-recall", self.chart(charts::tradeoff), recall, None)}
        }
    }

    fn ranking_figures(self) -> impl IntoView {
        let app = self.app;
        let wanted = move || Some((self.subject.get()?, for_rank_sweep(app.current.get()?.settings())));
        let rho = job(wanted, charts::rho);
        let chart = Memo::new(move |_| rho.get().map(|chart| Chart::clone(&chart)));
        let scorers = Signal::derive(move || app.with_current(|set| listings::scorer_matrix(&set.evaluation)));
        let has_labels = Memo::new(move |_| app.with_current(|set| set.evaluation.labels.len() > 1));
        let labels = Signal::derive(move || {
            app.with_current(|set| listings::labels_and_averages(&set.evaluation, set.prepared.info()))
        });
        view! {
            {plot("Ranking against threshold", "rho-sweep", chart, self.threshold, self.sets_threshold())}
            {table("ρ by scorer", "scorers", scorers)}
            {move || has_labels.get().then(|| table("By label", "labels", labels))}
        }
    }
}

/// With no thresholds, so that moving one does not start the sweep again.
fn for_rank_sweep(settings: &Settings) -> Settings {
    // A scorer that needs no threshold would give a flat line, so `segments` stands in for it.
    let model_scorer = match settings.model_scorer {
        Scorer::Sum | Scorer::Expected => Scorer::Segments,
        other => other,
    };
    Settings { thresholds: Vec::new(), model_scorer, ..settings.clone() }
}

fn chosen_subject(app: App, scope: Memo<Scope>) -> Memo<Option<Subject>> {
    let id = app.linked(|link| link.doc.clone());
    Memo::new(move |_| {
        let current = app.current.get()?;
        let mut subject = Subject::whole(&current);
        if scope.get() == Scope::Document
            && let Some(row) = current.chosen_row(id.read().as_deref())
        {
            subject.rows = row..row + 1;
        }
        Some(subject)
    })
}

#[component]
pub fn Analysis() -> impl IntoView {
    let app = app();
    let scope = app.linked(|link| link.scope);
    let subject = chosen_subject(app, scope);
    let cards = Cards {
        app,
        subject,
        distribution: job(
            move || subject.get(),
            |subject, mut pace| async move { subject.distribution(&mut pace).await },
        ),
        threshold: Signal::derive(move || app.current.get()?.settings().common_threshold().map(Score::value)),
    };
    let has_gold = Memo::new(move |_| subject.read().as_ref().is_some_and(Subject::has_gold));
    let has_ranking = Memo::new(move |_| has_gold.get() && scope.get() == Scope::Set);
    let title = move || match subject.get() {
        Some(Subject { prepared, rows, .. }) if scope.get() == Scope::Document && !rows.is_empty() => {
            format!("Analysis of {}", prepared.document(rows.start).id)
        }
        _ => "Analysis of the whole set".to_owned(),
    };
    view! {
        <div class="row heading">
            <h1>{title}</h1>
            {keyword("Scope", move || Some(scope.get()), |link, scope| link.scope = scope)}
        </div>
        {move || if has_gold.get() { cards.summary() } else { no_gold("The threshold sweep and the curves") }}
        <div class="cards">
            {move || has_gold.get().then(|| cards.token_curves())}
            {plot("Scores", "histogram", cards.chart(charts::histogram), cards.threshold, None)}
            {move || has_ranking.get().then(|| cards.ranking_figures())}
        </div>
        {words::show(subject, has_gold)}
    }
}
