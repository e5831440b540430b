//! What a topic is read for. These shapes are stored.

use hare_core::passages::Unit;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Aim {
    /// An answer for each document, or for each value of a column.
    Answers { rows_by: Option<String> },
    /// Every passage that is about it.
    Passages,
    /// The documents that are about it.
    Documents,
}

impl Aim {
    pub fn unit(&self) -> Unit {
        if *self == Self::Documents { Unit::Document } else { Unit::Passage }
    }
}

impl From<Unit> for Aim {
    fn from(unit: Unit) -> Self {
        if unit == Unit::Document { Self::Documents } else { Self::Passages }
    }
}

/// The share of what is relevant that must be found before the reader may stop, in per cent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct RecallTarget(u8);

impl RecallTarget {
    pub const ALL: [Self; 3] = [Self(95), Self(90), Self(80)];

    pub fn percent(self) -> u8 {
        self.0
    }

    /// The most relevant units that may be left, with recall still at the target.
    pub fn most_to_miss(self, found: usize) -> usize {
        found * 100 / usize::from(self.0) - found
    }
}

impl Default for RecallTarget {
    fn default() -> Self {
        Self::ALL[0]
    }
}

impl TryFrom<u8> for RecallTarget {
    type Error = String;

    fn try_from(percent: u8) -> Result<Self, String> {
        let known = Self::ALL.into_iter().find(|own| own.0 == percent);
        known.ok_or_else(|| format!("the recall is 80, 90 or 95, and not {percent}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_may_be_missed_keeps_recall_at_the_target() {
        assert_eq!([18, 19, 38, 100].map(|found| RecallTarget::default().most_to_miss(found)), [0, 1, 2, 5]);
        assert_eq!(RecallTarget::ALL.map(|target| target.most_to_miss(36)), [1, 4, 9]);
    }
}
