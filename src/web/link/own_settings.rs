//! Settings belong to a set, and row classes to a scorer. The link holds those in use, and keeps the others aside.

use std::collections::BTreeMap;

use super::{Link, Side};
use hare_core::analysis::settings::{Choices, Preparation, Settings};
use hare_core::scores::Scores;
use hare_core::scores::set::{Scorer, SetInfo};

/// The choices of `own`, with those of `common` that say what every set is judged on.
fn combined(own: Choices, common: &Choices) -> Choices {
    Choices {
        labels: common.labels.clone(),
        gold_scorer: common.gold_scorer,
        collapse_gold: common.collapse_gold,
        ..own
    }
}

impl Link {
    /// That of a set which is not open, too.
    fn set_name<'a>(&'a self, scores: &'a Scores) -> &'a str {
        self.set.as_deref().unwrap_or(&scores.sets[0].name)
    }

    /// What a set would have if it were chosen.
    pub fn choices_for(&self, set: &str, scores: &Scores) -> Choices {
        if set == self.set_name(scores) {
            return self.choices.clone();
        }
        combined(self.other_choices.get(set).cloned().unwrap_or_default(), &self.choices)
    }

    /// The settings for a set's tracks, which may be those of the set, labels or smoothing that were chosen before.
    pub fn settings_after(&self, preparation: &Preparation, set: &SetInfo, scores: &Scores) -> Settings {
        let is_chosen = self.shared || scores.sets[self.set_index(scores)].name == set.name;
        let choices = if is_chosen { &self.choices } else { &self.choices_for(&set.name, scores) };
        choices.settings_after(preparation.clone(), set)
    }

    /// Without the thresholds, blanks and scorers, or the row classes that go with a scorer.
    pub fn untuned(&self) -> Self {
        Self { choices: self.choices.of_preparation(), classes: None, other_classes: BTreeMap::new(), ..self.clone() }
    }

    fn class_scorer(&self, scores: &Scores) -> Scorer {
        let settings = self.choices.settings(&scores.sets[self.set_index(scores)]);
        match self.classes_by {
            Side::Model => settings.model_scorer,
            Side::Gold => settings.gold_scorer,
        }
    }

    /// Keeps the settings in use as a set's own, for when it is chosen again.
    pub fn put_aside(&mut self, set: &str, choices: &Choices) {
        let own = combined(choices.clone(), &Choices::default());
        if own != Choices::default() {
            // A set that is chosen while settings are shared still has those that it had.
            self.other_choices.entry(set.to_owned()).or_insert(own);
        }
    }

    /// After a change from `before`: if that chose another set or scorer, puts the old one's settings or classes
    /// aside and takes up the new one's. Whatever the change itself set stays as it is.
    pub fn take_up_own_settings(&mut self, before: &Self, scores: &Scores) {
        let old_set = before.set_name(scores);
        let new_set = self.set_name(scores).to_owned();
        if new_set != old_set && self.choices == before.choices {
            self.put_aside(old_set, &before.choices);
            if !self.shared {
                self.choices = before.choices_for(&new_set, scores);
            }
        }
        if new_set != old_set && self.versus.as_ref() == Some(&new_set) {
            self.versus = Some(old_set.to_owned());
        }
        if !self.shared
            && let Some(own) = self.other_choices.remove(&new_set)
            && before.shared
        {
            self.choices = combined(own, &self.choices);
        }

        let old_scorer = before.class_scorer(scores);
        let new_scorer = self.class_scorer(scores);
        if new_scorer != old_scorer && self.classes == before.classes {
            let taken_up = self.other_classes.remove(&new_scorer.to_string());
            if let Some(classes) = std::mem::replace(&mut self.classes, taken_up) {
                self.other_classes.insert(old_scorer.to_string(), classes);
            }
        }
    }
}
