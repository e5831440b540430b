//! Relevant documents found against documents read, and what probably remains.

use leptos::prelude::*;

use crate::web::browser::grouped;
use crate::web::parts::chart::{Chart, Point, Series, Stroke};
use crate::web::parts::figures::figures;
use crate::web::parts::plot::plot;
use hare_core::analysis::metrics::printed;
use hare_core::review::stopping::{Screening, TARGET_RECALL};

/// `verdicts` are in the order of reading, and `total` is the length of the queue.
pub fn show(verdicts: Memo<Vec<bool>>, total: Memo<usize>) -> AnyView {
    let screening = Memo::new(move |_| Screening::new(total.get()));
    let estimate = Memo::new(move |_| {
        let (verdicts, screening) = (verdicts.read(), screening.read());
        (!verdicts.is_empty() && verdicts.len() <= total.get()).then(|| screening.estimate(&verdicts))
    });
    let found = move || verdicts.read().iter().filter(|&&relevant| relevant).count();
    let named = move || {
        let left = estimate
            .get()
            .map_or("–".to_owned(), |left| format!("{:.0} (0 to {})", left.likely, grouped(left.at_most)));
        vec![
            ("Read", format!("{} of {}", grouped(verdicts.read().len()), grouped(total.get()))),
            ("Relevant", grouped(found())),
            ("Relevant and unread", left),
            ("Stopping test p", printed(estimate.get().map(|estimate| estimate.p_value))),
        ]
    };
    let advice = move || match estimate.get() {
        Some(estimate) if estimate.may_stop => {
            format!("You may stop: recall is at least {:.0}%, with 95% confidence.", 100.0 * TARGET_RECALL)
        }
        _ => format!("Keep reading: recall may still be under {:.0}%.", 100.0 * TARGET_RECALL),
    };
    let chart = Memo::new(move |_| {
        let verdicts = verdicts.get();
        let counts = verdicts.iter().scan(0.0, |count, &relevant| {
            *count += f64::from(u8::from(relevant));
            Some(*count)
        });
        let series = Series::new(
            "Found",
            Stroke::Solid,
            (0..).map(f64::from).zip([0.0].into_iter().chain(counts)).map(|(x, y)| Point::new(x, y)).collect(),
        );
        let [x_range, y_range] = [verdicts.len(), found()].map(|most| (0.0, (most + 1).next_multiple_of(5) as f64));
        Some({
            let mut chart = Chart::new("Documents read", "Relevant found", vec![series]);
            (chart.x.low, chart.x.high) = x_range;
            (chart.y.low, chart.y.high) = y_range;
            chart
        })
    });
    view! {
        {figures("Progress", named)}
        <p aria-live="polite">
            <strong>{advice}</strong>
        </p>
        {plot("Found against read", "review-progress", chart, Signal::stored(None), None)}
        <p class="hint">
            "The estimate carries on the rate of the last tenth that you read. Its 95% bound and the advice come "
            "from the hypergeometric test of Callaghan and Müller-Hansen (2020). Both assume that your verdicts "
            "are right, and that you read down the list, so that unread documents are no likelier to be relevant "
            "than the latest ones."
        </p>
    }
    .into_any()
}
