//! Looks up the phrases and relations that a verdict is about.

use std::collections::HashMap;

use super::Annotations;
use crate::corpus::offsets::{CharRange, TextIndex};
use crate::scores::score::Score;

/// Gold or the submission, for one topic. Its methods take a subtask and an index, as an `Item` has them.
pub struct Side<'a> {
    annotations: &'a Annotations,
    ranges: HashMap<u64, CharRange>,
    classes: HashMap<u64, &'a str>,
}

impl<'a> Side<'a> {
    pub fn new(annotations: &'a Annotations) -> Self {
        Self {
            annotations,
            ranges: annotations.phrases.iter().map(|phrase| (phrase.id, phrase.range)).collect(),
            classes: annotations.class_by_id(),
        }
    }

    /// A phrase's class, or a relation's label.
    pub fn label(&self, subtask: char, index: usize) -> &'a str {
        match subtask {
            'C' => &self.annotations.relations[index].label,
            _ => self.classes.get(&self.annotations.phrases[index].id).copied().unwrap_or(""),
        }
    }

    pub fn confidence(&self, subtask: char, index: usize) -> Score {
        match subtask {
            'C' => self.annotations.relations[index].confidence,
            _ => self.annotations.phrases[index].confidence,
        }
    }

    /// A phrase's place twice, or a relation's two ends. `None` if a relation names an unknown id.
    pub fn ends(&self, subtask: char, index: usize) -> Option<[CharRange; 2]> {
        if subtask != 'C' {
            return Some([self.annotations.phrases[index].range; 2]);
        }
        let link = &self.annotations.relations[index];
        Some([*self.ranges.get(&link.from)?, *self.ranges.get(&link.to)?])
    }

    pub fn describe(&self, subtask: char, index: usize, text: Option<&TextIndex>) -> String {
        let words = |range: CharRange| match text {
            Some(text) => format!("{} ({range})", text.slice(range)),
            None => range.to_string(),
        };
        let label = self.label(subtask, index);
        let Some([from, to]) = self.ends(subtask, index) else { return format!("{label} between unknown ids") };
        match subtask {
            'A' => words(from),
            'B' => format!("{}: {label}", words(from)),
            _ => format!("{} {label} {}", words(from), words(to)),
        }
    }
}
