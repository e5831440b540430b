//! What a corpus decides where a request leaves it open.

use std::collections::BTreeSet;

use crate::recipe::Recipe;
use crate::request::Request;
use hare_core::corpus::Document;
use hare_core::corpus::gold::Gold;
use hare_core::corpus::tokens::Breaks;
use hare_core::corpus::wrapping::suitable_breaks;
use hare_core::scores::set::Mode;

/// A few such documents are corrections to a corpus that has one topic.
const DOCUMENTS_PER_UNEVEN_ONE: usize = 5;

#[derive(Clone, Copy)]
pub struct Suiting {
    pub mode: Mode,
    pub breaks: Breaks,
}

impl Suiting {
    pub fn of(request: &Request, documents: &[Document]) -> Self {
        let texts = documents.iter().map(|document| document.text.as_str());
        let suitable_mode =
            || if are_reviewed_apart(&request.labels, documents) { Mode::Multilabel } else { Mode::Binary };
        Self {
            mode: request.mode.unwrap_or_else(suitable_mode),
            breaks: request.breaks.unwrap_or_else(|| suitable_breaks(texts)),
        }
    }

    pub fn applied_to(self, recipe: &Recipe) -> Recipe {
        let teacher = recipe.teacher.as_deref().map(|teacher| Box::new(self.applied_to(teacher)));
        Recipe { mode: self.mode, breaks: self.breaks, teacher, ..recipe.clone() }
    }
}

/// One score for all labels learns only where all were looked for, which for two reviews may be nowhere.
fn are_reviewed_apart(chosen: &[String], documents: &[Document]) -> bool {
    let golds = || documents.iter().flat_map(|document| &document.gold);
    let mut labels: BTreeSet<&str> = golds().flat_map(Gold::counted_spans).map(|span| span.label.as_str()).collect();
    labels.retain(|&label| chosen.is_empty() || chosen.iter().any(|own| own.trim() == label));
    let Some(first) = labels.first() else { return false };
    let is_uneven = |gold: &&Gold| {
        let reviewed = gold.coverage.of_label(first);
        labels.iter().any(|label| gold.coverage.of_label(label) != reviewed)
    };
    golds().filter(is_uneven).count() * DOCUMENTS_PER_UNEVEN_ONE > documents.len()
}
