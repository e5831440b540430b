//! Joins the sets and documents of several files by name and id.

use std::collections::HashMap;

use super::set::SetInfo;
use super::{ScoredDocument, Scores};
use crate::corpus::Document;

#[derive(Default)]
pub struct Collection {
    scores: Scores,
    /// Each document's index, and the last file that held it.
    seen: HashMap<String, (usize, usize)>,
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
                let mut name = set.name.clone();
                for number in 2.. {
                    if self.scores.set_named(&name).is_none() {
                        break;
                    }
                    name = format!("{}-{number}", set.name);
                }
                self.originals.push(set.clone());
                self.scores.sets.push(SetInfo { name, ..set.clone() });
            }
        }
    }

    pub fn add(&mut self, mut scored: ScoredDocument) -> Result<(), String> {
        let id = scored.document.id.clone();
        let annotations = std::mem::take(&mut scored.annotations);
        let documents = &mut self.scores.documents;
        let index = self.seen.get(&id).map_or(documents.len(), |&(index, _)| index);
        match self.seen.insert(id.clone(), (index, self.file)) {
            None => documents.push(scored),
            Some((_, file)) if file == self.file => return Err(duplicate_id(&id)),
            Some(_) => absorb(&mut documents[index].document, scored.document)?,
        }
        let kept = &mut documents[index].annotations;
        kept.resize(self.scores.sets.len(), None);
        for (&slot, annotation) in self.slots.iter().zip(annotations).filter(|(_, annotation)| annotation.is_some()) {
            if std::mem::replace(&mut kept[slot], annotation).is_some() {
                return Err(format!("{}, both scored by set {:?}", duplicate_id(&id), self.scores.sets[slot].name));
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Scores {
        let sets = self.scores.sets.len();
        self.scores.documents.iter_mut().for_each(|scored| scored.annotations.resize(sets, None));
        self.scores
    }
}

pub fn duplicate_id(id: &str) -> String {
    format!("duplicate id: two documents are named {id:?}")
}

/// Takes the gold and metadata of another copy of the same document. The later gold wins.
pub fn absorb(kept: &mut Document, other: Document) -> Result<(), String> {
    if kept.text != other.text {
        let at = kept.text.chars().zip(other.text.chars()).take_while(|(a, b)| a == b).count();
        let [found, expected] =
            [&other.text, &kept.text].map(|text| text.chars().skip(at).take(20).collect::<String>());
        return Err(format!(
            "the text of document {:?} differs from the scored text at character {at}: {found:?} against {expected:?}",
            kept.id
        ));
    }
    kept.gold = other.gold.or(kept.gold.take());
    kept.meta.extend(other.meta);
    Ok(())
}
