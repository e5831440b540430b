//! The errors of one set at places that another gets right.

use super::evaluated::EvaluatedSet;
use super::mistakes::{Fault, Mistake, in_document, most_confident_first};
use super::pair::{Pair, SharedRow};
use super::prepared::ScoresHandle;
use super::spans::judged_tracks;
use crate::corpus::bits::Bits;
use crate::corpus::offsets::CharRange;
use crate::corpus::tokens::overlapping;
use crate::pacing::Pacing;

/// Whether `other`'s label has the job that `own`'s has. One label alone stands for whatever gold it takes.
fn is_counterpart<S: ScoresHandle>(own: (&EvaluatedSet<S>, usize), other: (&EvaluatedSet<S>, usize)) -> bool {
    let takes = |(set, label): (&EvaluatedSet<S>, usize), (named_set, named): (&EvaluatedSet<S>, usize)| {
        set.prepared.info().label_filter(label).includes(named_set.prepared.info().span_label(named))
    };
    let filter = |(set, label): (&EvaluatedSet<S>, usize)| set.prepared.info().label_filter(label);
    filter(own) == filter(other) || takes(own, other) || takes(other, own)
}

/// How the second set does on one document, at the job of one of the first set's labels. Each has a flag per token.
struct Showing {
    found: Bits,
    wrong: Bits,
    /// Where it was judged at all.
    reviewed: Bits,
}

impl Showing {
    fn is_right(&self, tokens: &[CharRange], mistake: &Mistake) -> bool {
        let run = overlapping(tokens, mistake.range);
        let has = |flags: &Bits| flags.count_in(run.clone()) > 0;
        has(&self.reviewed) && !has(&self.wrong) && (mistake.fault == Fault::Spurious || has(&self.found))
    }
}

impl<S: ScoresHandle> Pair<'_, S> {
    /// The first set's mistakes where the second has none, and has found whatever gold is there.
    /// The most confident come first.
    pub async fn lone_mistakes(&self, pace: &mut impl Pacing) -> Option<Vec<Mistake>> {
        let mut all = Vec::new();
        for row in self.shared_rows() {
            let own = in_document(row.first, self.first.highlights(row.first));
            let others = in_document(row.second, self.second.highlights(row.second));
            let tokens = self.second.prepared.annotation(row.second).tokens.ranges();
            for of_label in own.chunk_by(|a, b| a.label == b.label) {
                let showing = self.showing(row, of_label[0].label, &others, &tokens);
                all.extend(of_label.iter().filter(|mistake| showing.is_right(&tokens, mistake)).cloned());
            }
            pace.yield_if_due().await?;
        }
        Some(most_confident_first(all))
    }

    fn showing(&self, row: SharedRow, label: usize, mistakes: &[Mistake], tokens: &[CharRange]) -> Showing {
        let none = || Bits::zeros(tokens.len());
        let mut showing = Showing { found: none(), wrong: none(), reviewed: none() };
        for judged in judged_tracks(self.second.highlights(row.second)) {
            let other = self.second.prepared.preparation.labels[judged.index];
            if !is_counterpart((self.first, label), (self.second, other)) {
                continue;
            }
            judged.predicted.runs(&judged.track.breaks).for_each(|run| showing.found.fill(run));
            for mistake in mistakes.iter().filter(|mistake| mistake.label == other) {
                showing.wrong.fill(overlapping(tokens, mistake.range));
            }
            match judged.track.gold.as_ref().and_then(|gold| gold.reviewed.as_ref()) {
                Some(reviewed) => reviewed.runs(&none()).for_each(|run| showing.reviewed.fill(run)),
                None => showing.reviewed.fill(0..tokens.len()),
            }
        }
        showing
    }
}
