//! The core's sets in memory, over the page's open scores.

use std::sync::Arc;

use hare_core::analysis::prepared::ScoresHandle;
use hare_core::analysis::settings::{Preparation, Settings};
use hare_core::analysis::{evaluated, prepared};
use hare_core::pacing::Pacing;
use hare_core::scores::Scores;

use crate::web::job::{Pace, Shared};
use crate::web::link::Side;
use crate::web::state::OpenScores;

pub type PreparedSet = prepared::PreparedSet<Shared<OpenScores>>;
pub type EvaluatedSet = evaluated::EvaluatedSet<Shared<OpenScores>>;
pub type Current = EvaluatedSet;

impl ScoresHandle for Shared<OpenScores> {
    fn scores(&self) -> &Scores {
        self
    }

    fn text(&self, index: usize) -> &str {
        self.opened.text(index)
    }
}

impl Pacing for Pace {
    fn yield_if_due(&mut self) -> impl Future<Output = Option<()>> {
        Pace::yield_if_due(self)
    }
}

pub async fn prepare(
    (scores, set, preparation): (Shared<OpenScores>, usize, Preparation),
    mut pace: Pace,
) -> Option<Arc<PreparedSet>> {
    PreparedSet::new(scores, set, preparation, &mut pace).await.map(Arc::new)
}

pub fn evaluate(prepared: &Arc<PreparedSet>, settings: Settings, order: Side) -> EvaluatedSet {
    let evaluated = EvaluatedSet::new(prepared.clone(), settings);
    match order {
        Side::Model => evaluated,
        Side::Gold => evaluated.in_gold_order(),
    }
}
