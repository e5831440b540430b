//! Whether gold speaks of the labels that it is held against. If not, the figures are low or missing for no fault
//! of the model's.

use std::collections::BTreeSet;

use crate::corpus::Document;
use crate::corpus::gold::LabelFilter;
use crate::scores::set::SetInfo;

const MOST_LABELS_NAMED: usize = 8;

/// Takes one document at a time.
#[derive(Clone, Debug, PartialEq)]
pub struct GoldFit {
    topics: Vec<LabelFilter>,
    /// Those that gold has spans of, or says that it looked for.
    gold_labels: BTreeSet<String>,
    labelled: usize,
    /// The labelled documents that say nothing about any of the topics.
    silent: usize,
}

impl GoldFit {
    /// For some of a set's labels, by their indices.
    pub fn new(set: &SetInfo, labels: impl IntoIterator<Item = usize>) -> Self {
        let topics = labels.into_iter().map(|label| set.label_filter(label)).collect();
        Self { topics, gold_labels: BTreeSet::new(), labelled: 0, silent: 0 }
    }

    pub fn add(&mut self, document: &Document) {
        let Some(gold) = &document.gold else { return };
        self.labelled += 1;
        if self.topics.iter().all(|topic| gold.coverage.of_topic(&topic.labels).is_empty()) {
            self.silent += 1;
            return;
        }
        for label in gold.spans.iter().map(|span| &span.label).chain(gold.coverage.labels()) {
            if !self.gold_labels.contains(label) {
                self.gold_labels.insert(label.clone());
            }
        }
    }

    /// What to tell the user, if anything.
    pub fn caveats(&self) -> Vec<String> {
        [self.other_labels(), self.unreviewed()].into_iter().flatten().collect()
    }

    fn wanted(&self) -> String {
        named(self.topics.iter().flat_map(|topic| &topic.labels))
    }

    fn other_labels(&self) -> Option<String> {
        let is_wanted = |label: &String| self.topics.iter().any(|topic| topic.includes(label));
        if self.gold_labels.is_empty() || self.gold_labels.iter().any(is_wanted) {
            return None;
        }
        let found = named(self.gold_labels.iter());
        Some(format!(
            "The gold has no span of {}, so nothing counts as relevant. Its labels are {found}.",
            self.wanted()
        ))
    }

    fn unreviewed(&self) -> Option<String> {
        if self.silent == 0 {
            return None;
        }
        let left_out = format!("Labelled documents left out: {} of {}.", self.silent, self.labelled);
        let wanted = self.wanted();
        Some(match &self.topics[..] {
            [only] if only.labels.len() != 1 => {
                let wanted = if wanted.is_empty() { "their labels" } else { &wanted };
                format!(
                    "{left_out} No part of them was reviewed for all of {wanted}, which a binary set needs. \
                     A multilabel set takes each label where it was looked for."
                )
            }
            _ => format!("{left_out} They were not reviewed for {wanted}."),
        })
    }
}

fn named<'a>(mut labels: impl Iterator<Item = &'a String>) -> String {
    let mut names: Vec<String> = labels.by_ref().take(MOST_LABELS_NAMED).map(|label| format!("{label:?}")).collect();
    if labels.next().is_some() {
        names.push("…".to_owned());
    }
    names.join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corpus::gold::{Gold, Span};
    use crate::corpus::offsets::CharRange;

    fn caveats(trained_on: &[&str], any_gold: bool, golds: Vec<Gold>) -> String {
        let mut set = SetInfo::binary("set");
        set.labels[0].gold_labels = Some(trained_on.iter().map(|&label| label.to_owned()).collect());
        set.labels[0].any_gold = any_gold;
        let mut fit = GoldFit::new(&set, [0]);
        for gold in golds {
            fit.add(&Document { gold: Some(gold), ..Document::new("n", "walks") });
        }
        fit.caveats().join(" ")
    }

    fn whole(label: &str) -> Gold {
        Gold { spans: vec![Span::new(CharRange::new(0, 5), label)], ..Gold::default() }
    }

    #[test]
    fn gold_of_other_labels_is_told() {
        assert_eq!(
            caveats(&["Gait"], false, vec![whole("gait"), whole("Pain")]),
            "The gold has no span of \"Gait\", so nothing counts as relevant. Its labels are \"Pain\", \"gait\"."
        );
        assert_eq!(caveats(&["Gait"], false, vec![whole("Gait"), whole("Pain")]), "");
        assert_eq!(caveats(&["Gait"], true, vec![whole("Pain")]), "");
        assert_eq!(caveats(&["Gait"], false, vec![Gold::default()]), "");
    }

    #[test]
    fn gold_that_was_reviewed_for_other_labels_is_counted() {
        let golds = || vec![whole("Pain"), Gold::reviewed_for(&["Gait".to_owned()], Vec::new(), None)];
        assert_eq!(
            caveats(&["Pain"], false, golds()),
            "Labelled documents left out: 1 of 2. They were not reviewed for \"Pain\"."
        );
        assert!(caveats(&["Gait", "Pain"], true, golds()).contains("1 of 2. No part of them was reviewed for all of"));
    }
}
