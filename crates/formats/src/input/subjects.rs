//! Matches another system's documents with those that its predictions are about.

use std::collections::{HashMap, HashSet};

use hare_core::corpus::Document;
use hare_core::ids::Digest;

/// The documents that predictions are about. Some formats name documents after their file, so a text finds its own.
#[derive(Clone, Debug, Default)]
pub struct Subjects {
    ids: HashSet<String>,
    ids_by_text: HashMap<Digest, Vec<String>>,
}

impl Subjects {
    pub fn of<'a>(documents: impl Iterator<Item = &'a Document>) -> Self {
        let mut subjects = Self::default();
        for Document { id, text, .. } in documents {
            subjects.ids.insert(id.clone());
            subjects.ids_by_text.entry(Digest::of(text)).or_default().push(id.clone());
        }
        subjects
    }

    /// Only where no id is known, so that two ways of matching are never mixed. Copies of a text match in order.
    pub(super) fn lend_ids(&self, documents: &mut [&mut Document]) -> bool {
        if documents.iter().any(|document| self.ids.contains(&document.id)) {
            return false;
        }
        let mut copies_met: HashMap<Digest, usize> = HashMap::new();
        let mut has_lent = false;
        for document in documents {
            let digest = Digest::of(&document.text);
            let copy = copies_met.entry(digest).or_default();
            if let Some(id) = self.ids_by_text.get(&digest).and_then(|ids| ids.get(*copy)) {
                document.id.clone_from(id);
                has_lent = true;
            }
            *copy += 1;
        }
        has_lent
    }
}
