//! The documents under analysis: the whole set, or one of them.

use std::ops::Range;
use std::sync::Arc;

use hare_core::analysis::curves::Distribution;
use hare_core::analysis::track::Track;

use crate::web::job::Pace;
use crate::web::parts::text_state::WantedText;
use crate::web::state::{EvaluatedSet, PreparedSet};

/// It has no threshold and no scorer, so that a change to those starts no work on tokens.
#[derive(Clone, PartialEq)]
pub struct Subject {
    pub prepared: Arc<PreparedSet>,
    pub rows: Range<usize>,
    pub blanks: usize,
    pub collapse_gold: bool,
}

impl Subject {
    pub fn whole(set: &EvaluatedSet) -> Self {
        Self {
            prepared: set.prepared.clone(),
            rows: set.prepared.rows(),
            blanks: set.settings().blanks,
            collapse_gold: set.settings().collapse_gold,
        }
    }

    pub fn tracks(&self) -> &[Vec<Track>] {
        &self.prepared.tracks[self.rows.clone()]
    }

    pub fn has_gold(&self) -> bool {
        self.tracks().iter().flatten().any(|track| track.gold.is_some())
    }

    pub fn wanted_text(&self) -> WantedText {
        let indices = match &self.prepared.documents[self.rows.clone()] {
            [] => 0..0,
            all => all[0]..all[all.len() - 1] + 1,
        };
        WantedText { scores: self.prepared.scores.clone(), indices }
    }

    pub async fn distribution(&self, pace: &mut Pace) -> Option<Distribution> {
        Distribution::of(self.tracks(), self.blanks, self.collapse_gold, pace).await
    }
}
