//! Reads and writes a link as the part of an address after `#`.

use std::fmt::Display;
use std::str::FromStr;

use super::{ErrorsOf, Link, Part, ResultsPart, ReviewOrder, Scope, Scrolls, Side, WordOrder};
use hare_core::analysis::settings::{Choices, MAX_BLANKS};
use hare_core::analysis::tuning::Goal;
use hare_core::kd::Scenario;

const ADDED: &str = "added";
const PREDICTED: &str = "predicted";
const LABEL: &str = "label";
// These are followed by the name of a label, a set and a scorer.
const LABEL_THRESHOLD: &str = "threshold.";
const SET_CHOICES: &str = "settings.";
const SCORER_CLASSES: &str = "classes.";

/// A part of a link that reads and writes itself as one value.
trait Field {
    fn read(&mut self, value: &str) -> Option<()>;
    /// `None` at its default.
    fn write(&self) -> Option<String>;
}

impl<T: FromStr + Display> Field for Option<T> {
    fn read(&mut self, value: &str) -> Option<()> {
        *self = Some(value.parse().ok()?);
        Some(())
    }

    fn write(&self) -> Option<String> {
        self.as_ref().map(T::to_string)
    }
}

macro_rules! plain_fields {
    ($($kind:ty),*) => {$(
        impl Field for $kind {
            fn read(&mut self, value: &str) -> Option<()> {
                *self = value.parse().ok()?;
                Some(())
            }

            fn write(&self) -> Option<String> {
                (*self != Self::default()).then(|| self.to_string())
            }
        }
    )*};
}
plain_fields!(bool, ErrorsOf, ReviewOrder, ResultsPart, Side, Scope, WordOrder, Part, Goal, Scenario);

/// Another set's choices are a fragment within the fragment, and hold no further one.
fn parse_choices(fragment: &str) -> Option<Choices> {
    let mut link = Link::default();
    for (key, value) in form_urlencoded::parse(fragment.as_bytes()) {
        if key.starts_with(SET_CHOICES) {
            return None;
        }
        link.read(&key, &value)?;
    }
    Some(link.choices)
}

impl Link {
    /// These keys are released: add to them, and never rename one.
    fn fields(&mut self) -> Vec<(&'static str, &mut dyn Field)> {
        vec![
            ("data", &mut self.data),
            ("file", &mut self.file),
            ("view", &mut self.view),
            ("set", &mut self.set),
            ("doc", &mut self.doc),
            ("at", &mut self.at),
            ("threshold", &mut self.choices.threshold),
            ("blanks", &mut self.choices.blanks),
            ("smoothing", &mut self.choices.smoothing),
            ("model-scorer", &mut self.choices.model_scorer),
            ("gold-scorer", &mut self.choices.gold_scorer),
            ("collapse-gold", &mut self.choices.collapse_gold),
            ("min-score", &mut self.choices.min_score),
            ("order", &mut self.order),
            ("classes", &mut self.classes),
            ("classes-by", &mut self.classes_by),
            ("heat", &mut self.heat),
            ("scope", &mut self.scope),
            ("min-frequency", &mut self.min_frequency),
            ("words-by", &mut self.words_by),
            ("words-reversed", &mut self.words_reversed),
            ("part", &mut self.part),
            ("versus", &mut self.versus),
            ("shared", &mut self.shared),
            ("goal", &mut self.goal),
            ("difference", &mut self.difference),
            ("errors-of", &mut self.errors_of),
            ("fault", &mut self.fault),
            ("by-word", &mut self.by_word),
            ("bucket", &mut self.bucket),
            ("group-by", &mut self.group_by),
            ("column", &mut self.column),
            ("value", &mut self.value),
            ("joint", &mut self.joint),
            ("topic", &mut self.topic),
            ("queue", &mut self.queue),
            ("passage", &mut self.passage),
            ("results", &mut self.results),
            ("rows-by", &mut self.rows_by),
            ("scenario", &mut self.scenario),
            ("verdict", &mut self.verdict),
            ("page", &mut self.page),
        ]
    }

    /// `None` if the key is unknown or its value is not valid.
    fn read(&mut self, key: &str, value: &str) -> Option<()> {
        if key == LABEL {
            self.choices.labels.push(value.to_owned());
        } else if key == ADDED {
            self.added.push(value.to_owned());
        } else if key == PREDICTED {
            self.predicted.push(value.to_owned());
        } else if let Some(set) = key.strip_prefix(SET_CHOICES) {
            self.other_choices.insert(set.to_owned(), parse_choices(value)?);
        } else if let Some(scorer) = key.strip_prefix(SCORER_CLASSES) {
            self.other_classes.insert(scorer.to_owned(), value.parse().ok()?);
        } else if let Some(label) = key.strip_prefix(LABEL_THRESHOLD) {
            self.choices.label_thresholds.insert(label.to_owned(), value.parse().ok()?);
        } else {
            let (_, field) = self.fields().into_iter().find(|(name, _)| *name == key)?;
            field.read(value)?;
        }
        let too_many_blanks = self.choices.blanks.take_if(|blanks| *blanks > MAX_BLANKS);
        too_many_blanks.is_none().then_some(())
    }

    /// The link, and a notice for each part of it that could not be used.
    pub fn parse(fragment: &str) -> (Self, Vec<String>) {
        let mut link = Self::default();
        let mut notices = Vec::new();
        for (key, value) in form_urlencoded::parse(fragment.trim_start_matches('#').as_bytes()) {
            if Scrolls::read(&key, &value).is_some() || link.read(&key, &value).is_some() {
                continue;
            }
            let is_known = key.contains('.') || link.fields().iter().any(|(name, _)| *name == key);
            notices.push(if is_known {
                format!("The link's {key}={value} is not valid, so the default is used.")
            } else {
                format!("The link's key {key:?} is unknown, so it is ignored.")
            });
        }
        (link, notices)
    }

    pub fn fragment(mut self) -> String {
        let mut pairs = form_urlencoded::Serializer::new(String::new());
        for (key, field) in self.fields() {
            if let Some(value) = field.write() {
                pairs.append_pair(key, &value);
            }
        }
        for label in &self.choices.labels {
            pairs.append_pair(LABEL, label);
        }
        for (label, threshold) in &self.choices.label_thresholds {
            pairs.append_pair(&format!("{LABEL_THRESHOLD}{label}"), &threshold.to_string());
        }
        for (set, choices) in self.other_choices {
            let own = Self { choices, ..Self::default() }.fragment();
            pairs.append_pair(&format!("{SET_CHOICES}{set}"), &own[1..]);
        }
        for (scorer, classes) in &self.other_classes {
            pairs.append_pair(&format!("{SCORER_CLASSES}{scorer}"), &classes.to_string());
        }
        for name in &self.added {
            pairs.append_pair(ADDED, name);
            if self.predicted.contains(name) {
                pairs.append_pair(PREDICTED, name);
            }
        }
        // A fragment may hold these as they are, and reads better so.
        let readable = pairs.finish().replace("%2F", "/").replace("%3A", ":").replace("%2C", ",");
        format!("#{readable}")
    }
}
