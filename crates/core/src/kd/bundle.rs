//! Gold and a submission together, and how they are judged.

use serde::{Deserialize, Serialize};

use super::matching::{Counts, Item, judge};
use super::{Annotations, Scenario};
use crate::scores::score::Score;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TaskFile {
    pub name: String,
    pub text: Option<String>,
    pub gold: Annotations,
    /// Only the subtasks that its scenario scores.
    pub submitted: Annotations,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bundle {
    /// Each one's topics.
    pub scenarios: [Vec<TaskFile>; 3],
    /// Its name. `None` for gold alone, which has no score.
    pub submission: Option<String>,
}

/// A topic at one threshold, with its verdicts.
pub struct Judged<'a> {
    pub topic: &'a TaskFile,
    pub submitted: Annotations,
    pub items: Vec<Item>,
}

impl TaskFile {
    fn judge(&self, scenario: Scenario, threshold: Score) -> Judged<'_> {
        let submitted = self.submitted.at(threshold).completed(scenario, &self.gold);
        Judged { topic: self, items: judge(&self.gold, &submitted), submitted }
    }
}

impl Bundle {
    pub fn has_confidences(&self) -> bool {
        self.scenarios.iter().flatten().any(|topic| topic.submitted.at(Score::ONE) != topic.submitted)
    }

    pub fn judge(&self, scenario: Scenario, threshold: Score) -> Vec<Judged<'_>> {
        self.scenarios[scenario as usize].iter().map(|topic| topic.judge(scenario, threshold)).collect()
    }

    /// By scenario, summed over the topics.
    pub fn counts(&self, threshold: Score) -> [Counts; 3] {
        Scenario::ALL.map(|scenario| {
            let topics = self.judge(scenario, threshold);
            Counts::of(topics.iter().flat_map(|judged| &judged.items))
        })
    }
}
