//! Joins the sets and documents of several files by name and id.

use std::collections::HashMap;

use super::set::SetInfo;
use super::{ScoredDocument, Scores};
use crate::corpus::Document;
use crate::corpus::gold::Conflict;

/// Why two documents with one id cannot be one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum JoinError {
    #[error("duplicate id: two documents are named {id:?}")]
    DuplicateId { id: String },
    #[error("duplicate id: two documents are named {id:?}, both scored by set {set:?}")]
    ScoredTwice { id: String, set: String },
    #[error("duplicate id: two documents are named {id:?}, and their gold disagrees: {conflict}")]
    Conflict { id: String, conflict: Conflict },
    #[error(
        "the text of document {id:?} differs from the scored text at character {at}: {found:?} against {expected:?}"
    )]
    OtherText { id: String, at: usize, found: String, expected: String },
}

pub fn duplicate_id(id: &str) -> JoinError {
    JoinError::DuplicateId { id: id.to_owned() }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Added {
    LosingNothing,
    /// An earlier file had other gold for the document, which could not be joined with this.
    ReplacingGold,
}

struct Seen {
    index: usize,
    /// The last file that held the document.
    file: usize,
}

#[derive(Default)]
pub struct Collection {
    scores: Scores,
    seen: HashMap<String, Seen>,
    /// The sets as their files describe them, before any renaming.
    originals: Vec<SetInfo>,
    /// Where the current file's sets went.
    slots: Vec<usize>,
    file: usize,
    keeps_sets_apart: bool,
}

impl Collection {
    /// For comparing files, where even a set's own copy is another set.
    pub fn keeping_sets_apart() -> Self {
        Self { keeps_sets_apart: true, ..Self::default() }
    }

    /// Starts a file. A set described exactly as an earlier one continues it, as shards do.
    /// Any other set with a taken name gets a number.
    pub fn begin(&mut self, sets: &[SetInfo]) {
        self.file += 1;
        self.slots.clear();
        for set in sets {
            let known = self.originals.iter().position(|known| known == set && !self.keeps_sets_apart);
            self.slots.push(known.unwrap_or(self.originals.len()));
            if known.is_none() {
                self.originals.push(set.clone());
                self.scores.sets.push(SetInfo { name: self.free_name(&set.name), ..set.clone() });
            }
        }
    }

    fn free_name(&self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        let mut number = 1;
        while self.scores.set_named(&name).is_some() {
            number += 1;
            name = format!("{wanted}-{number}");
        }
        name
    }

    pub fn add(&mut self, mut scored: ScoredDocument) -> Result<Added, JoinError> {
        let id = scored.document.id.clone();
        let annotations = std::mem::take(&mut scored.annotations);
        let documents = &mut self.scores.documents;
        let index = self.seen.get(&id).map_or(documents.len(), |seen| seen.index);
        let mut added = Added::LosingNothing;
        match self.seen.insert(id.clone(), Seen { index, file: self.file }) {
            None => documents.push(scored),
            Some(seen) if seen.file == self.file => return Err(duplicate_id(&id)),
            Some(_) => added = join(&mut documents[index].document, scored.document)?,
        }
        let kept = &mut documents[index].annotations;
        kept.resize(self.scores.sets.len(), None);
        for (&slot, annotation) in self.slots.iter().zip(annotations) {
            let Some(annotation) = annotation else { continue };
            if kept[slot].replace(annotation).is_some() {
                return Err(JoinError::ScoredTwice { id, set: self.scores.sets[slot].name.clone() });
            }
        }
        Ok(added)
    }

    pub fn finish(mut self) -> Scores {
        for scored in &mut self.scores.documents {
            scored.annotations.resize(self.scores.sets.len(), None);
        }
        self.scores
    }
}

/// As [`absorb`], but partial gold joins partial gold that agrees with it.
fn join(kept: &mut Document, mut other: Document) -> Result<Added, JoinError> {
    let mut added = Added::LosingNothing;
    if let (Some(earlier), Some(later)) = (&kept.gold, &other.gold)
        && earlier != later
    {
        let both_partial = kept.has_partial_gold() && other.has_partial_gold();
        match earlier.joined(later) {
            Ok(joined) if both_partial => other.gold = Some(joined),
            _ => added = Added::ReplacingGold,
        }
    }
    absorb(kept, other)?;
    Ok(added)
}

/// Takes the gold and metadata of another copy of the same document. The later gold wins.
pub fn absorb(kept: &mut Document, other: Document) -> Result<(), JoinError> {
    if kept.text != other.text {
        let at = kept.text.chars().zip(other.text.chars()).take_while(|(a, b)| a == b).count();
        let excerpt = |text: &str| text.chars().skip(at).take(20).collect();
        let found = excerpt(&other.text);
        return Err(JoinError::OtherText { id: other.id, at, found, expected: excerpt(&kept.text) });
    }
    kept.gold = other.gold.or(kept.gold.take());
    kept.meta.extend(other.meta);
    Ok(())
}
