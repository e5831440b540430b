//! Joins the sets and documents of several files by name and id.

use std::collections::{BTreeSet, HashMap};

use super::set::SetInfo;
use super::shards::ShardTally;
use super::{Annotation, ScoredDocument, Scores};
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
    /// An earlier file had another text under its id, so it got a number.
    Renamed,
    /// One file held it as an earlier release read it, and another as it reads today. The stored text was kept.
    ReadDifferently,
}

struct Seen {
    index: usize,
    /// The last file that held the document.
    file: usize,
}

/// What becomes of a set that is described exactly as an earlier one is.
#[derive(Clone, Copy, Default, PartialEq)]
enum Twins {
    /// It continues that set, as a shard does, and may not score a document again.
    #[default]
    Join,
    /// It continues that set, unless both score one document.
    JoinUnlessRivals,
    StayApart,
}

/// One of the current file's sets.
struct Slot {
    /// Its index among all the sets.
    set: usize,
    /// The documents that the file has scored with it so far.
    documents: Vec<usize>,
}

#[derive(Default)]
pub struct Collection {
    pub shards: ShardTally,
    scores: Scores,
    seen: HashMap<String, Seen>,
    /// The sets as their files describe them, before any renaming.
    originals: Vec<SetInfo>,
    slots: Vec<Slot>,
    file: usize,
    twins: Twins,
    renames: bool,
    records: usize,
    /// The documents that files with no set have held.
    corpus_documents: Vec<usize>,
}

impl Collection {
    /// For comparing files, where even a set's own copy is another set.
    pub fn keeping_sets_apart() -> Self {
        Self { twins: Twins::StayApart, ..Self::default() }
    }

    /// For reading files, where shards are one set but two runs over the same documents are two.
    pub fn keeping_rival_sets_apart() -> Self {
        Self { twins: Twins::JoinUnlessRivals, ..Self::default() }
    }

    /// For a pile that grows, where two tables may both number their rows from 1.
    pub fn renaming_namesakes(self) -> Self {
        Self { renames: true, ..self }
    }

    /// The id under which `document` meets no other text. Scores and gold must find their text, so they keep theirs.
    fn free_id(&self, document: &Document) -> String {
        let can_rename = self.renames && self.scores.sets.is_empty() && document.gold.is_none();
        let is_taken = |id: &str| {
            let other = self.seen.get(id).filter(|seen| seen.file != self.file || id != document.id);
            other.is_some_and(|seen| self.scores.documents[seen.index].document.text != document.text)
        };
        let mut id = document.id.clone();
        let mut number = 1;
        while can_rename && is_taken(&id) {
            number += 1;
            id = format!("{} ({number})", document.id);
        }
        id
    }

    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        self.scores.documents.iter().map(|scored| &scored.document)
    }

    /// Starts a file. A set that continues no earlier one, and whose name is taken, gets a number.
    pub fn begin(&mut self, sets: &[SetInfo]) {
        self.file += 1;
        self.slots.clear();
        for info in sets {
            let set = match self.originals.iter().position(|known| known == info) {
                Some(twin) if self.twins != Twins::StayApart => twin,
                _ => self.new_set(info.clone()),
            };
            self.slots.push(Slot { set, documents: Vec::new() });
        }
    }

    fn new_set(&mut self, info: SetInfo) -> usize {
        self.scores.sets.push(SetInfo { name: self.free_name(&info.name), ..info.clone() });
        self.originals.push(info);
        self.originals.len() - 1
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

    /// Where `scored` and its namesake are two readings of one document, the stored one replaces the other.
    fn keep_stored_text(&mut self, scored: &mut ScoredDocument) -> bool {
        let Some(seen) = self.seen.get(&scored.document.id).filter(|seen| seen.file != self.file) else { return false };
        let known = &mut self.scores.documents[seen.index];
        let replace = |new: &mut ScoredDocument, stored: &ScoredDocument| {
            let is_replaced =
                new.annotations.iter().all(Option::is_none) && new.document.is_new_reading_of(&stored.document);
            if is_replaced {
                new.document = stored.document.clone();
            }
            is_replaced
        };
        replace(scored, known) || replace(known, scored)
    }

    pub fn add(&mut self, mut scored: ScoredDocument) -> Result<Added, JoinError> {
        let mut added = if self.keep_stored_text(&mut scored) { Added::ReadDifferently } else { Added::LosingNothing };
        let id = self.free_id(&scored.document);
        if id != scored.document.id {
            added = Added::Renamed;
        }
        scored.document.id.clone_from(&id);
        let annotations = std::mem::take(&mut scored.annotations);
        let documents = &mut self.scores.documents;
        let index = self.seen.get(&id).map_or(documents.len(), |seen| seen.index);
        match self.seen.insert(id.clone(), Seen { index, file: self.file }) {
            None => documents.push(scored),
            Some(seen) if seen.file == self.file => return Err(duplicate_id(&id)),
            Some(_) => match join(&mut documents[index].document, scored.document)? {
                Added::LosingNothing if added == Added::ReadDifferently => {}
                joined => added = joined,
            },
        }
        for (slot, annotation) in annotations.into_iter().enumerate().take(self.slots.len()) {
            if let Some(annotation) = annotation {
                self.place(slot, index, annotation)?;
            }
        }
        self.records += 1;
        if self.slots.is_empty() {
            self.corpus_documents.push(index);
        }
        Ok(added)
    }

    fn annotation_mut(&mut self, document: usize, set: usize) -> &mut Option<Annotation> {
        let annotations = &mut self.scores.documents[document].annotations;
        annotations.resize(self.scores.sets.len(), None);
        &mut annotations[set]
    }

    fn place(&mut self, slot: usize, document: usize, annotation: Annotation) -> Result<(), JoinError> {
        let set = self.slots[slot].set;
        self.slots[slot].documents.push(document);
        if self.annotation_mut(document, set).is_some() {
            if self.twins != Twins::JoinUnlessRivals {
                let id = self.scores.documents[document].document.id.clone();
                return Err(JoinError::ScoredTwice { id, set: self.scores.sets[set].name.clone() });
            }
            self.move_away(slot);
        }
        *self.annotation_mut(document, self.slots[slot].set) = Some(annotation);
        Ok(())
    }

    /// A slot's latest document was scored by its set already. So the slot goes, with its earlier documents' scores,
    /// to a twin of that set that has scored none of them, or else to a new one.
    fn move_away(&mut self, slot: usize) {
        let from = self.slots[slot].set;
        let documents = self.slots[slot].documents.clone();
        let is_free =
            |set: usize| documents.iter().all(|&index| self.scores.documents[index].annotation(set).is_none());
        let twin = (0..self.originals.len()).find(|&set| self.originals[set] == self.originals[from] && is_free(set));
        let to = twin.unwrap_or_else(|| self.new_set(self.originals[from].clone()));
        for &index in &documents[..documents.len() - 1] {
            *self.annotation_mut(index, to) = self.annotation_mut(index, from).take();
        }
        self.slots[slot].set = to;
    }

    /// How many documents were added, counting each time that one was.
    pub fn records(&self) -> usize {
        self.records
    }

    /// The indices of the documents that came in files with no set, since this was last called.
    pub fn take_corpus_documents(&mut self) -> Vec<usize> {
        std::mem::take(&mut self.corpus_documents)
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
    // A file of gold tells about a document, and is no further source of it.
    let is_repeat = kept.gold.is_none() && other.gold.is_none();
    let files = is_repeat.then(|| files_of_either(kept, &other));
    absorb(kept, other)?;
    if let Some(files) = files {
        kept.set_listed_files(files);
    }
    Ok(added)
}

fn files_of_either(first: &Document, second: &Document) -> Vec<String> {
    let files: BTreeSet<&str> = first.listed_files().into_iter().chain(second.listed_files()).collect();
    // A project may know a file by its name alone, which is then added again with its folder.
    let is_named_in_full =
        |name: &str| files.iter().any(|own| own.split_once('/').is_some_and(|(_, rest)| rest == name));
    files.iter().filter(|name| !is_named_in_full(name)).map(|&name| name.to_owned()).collect()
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
