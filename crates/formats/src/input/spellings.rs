//! Notices labels that differ only in letter case, which would be learned and scored as two.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

use crate::input::error::{Place, quoted};
use crate::input::notices::Notices;
use hare_core::corpus::gold::Gold;

/// The labels read so far. Clones share them, so that several files are checked together.
#[derive(Clone, Debug, Default)]
pub struct Spellings(Arc<Mutex<Seen>>);

#[derive(Debug, Default)]
struct Seen {
    labels: HashSet<String>,
    /// Each label as it was first spelled, by its lower case.
    first_spellings: HashMap<String, String>,
}

impl Spellings {
    pub fn check(&self, gold: &Gold, place: Place, notices: &Notices) {
        self.check_labels(gold.spans.iter().map(|span| &span.label).chain(gold.coverage.labels()), place, notices);
    }

    pub fn check_labels<'a>(&self, labels: impl IntoIterator<Item = &'a String>, place: Place, notices: &Notices) {
        let mut seen = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for label in labels {
            if seen.labels.contains(label) {
                continue;
            }
            seen.labels.insert(label.clone());
            let first = seen.first_spellings.entry(label.to_lowercase()).or_insert_with(|| label.clone());
            if first != label {
                let pair = format_args!("{} and {} in {place}", quoted(first), quoted(label));
                notices.add("labels that differ only in letter case, kept as two", pair);
            }
        }
    }
}
