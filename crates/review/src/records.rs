//! Which open document a decision is about. It is known by its text, and among those with one text by its key.

use std::collections::HashMap;

use hare_core::corpus::Document;

use crate::duplicates::citation::Citation;
use crate::event::{Judging, RecordKey};
use hare_core::ids::{Digest, Id};

#[derive(Clone, Debug, Default)]
pub struct Records {
    digests: Vec<Digest>,
    keys: Vec<(Id, Option<Id>)>,
    by_digest: HashMap<Digest, Vec<usize>>,
    by_key: HashMap<(Id, Option<Id>), usize>,
    /// `None` where several have the same.
    by_facts: HashMap<Id, Option<usize>>,
    id: u64,
}

/// The text is part of each, so that a file of marks does not give away a patient's number.
fn key_of(document: &Document) -> (Id, Option<Id>) {
    let opening = &document.text[..document.text.floor_char_boundary(200)];
    let with_text = |words: String| Id::derived_from(&format!("{words}\n{}\n{opening}", document.text.len()));
    let Citation { title, author, year, doi, about, .. } = Citation::of(document);
    let mut facts: Vec<String> = about.into_iter().map(|(_, value)| value).collect();
    facts.extend(title.into_iter().chain(author).chain(year.map(|year| year.to_string())).chain(doi));
    (with_text(document.id.clone()), (!facts.is_empty()).then(|| with_text(facts.join("\n"))))
}

/// Makes what follows from a text's opening particular to the whole text.
fn within(text: Digest, (name, facts): (Id, Option<Id>)) -> (Id, Option<Id>) {
    let own = |id: Id| Id(id.0 ^ text.short().0);
    (own(name), facts.map(own))
}

/// Names some texts, in whatever order they were opened.
pub fn id_of(digests: impl IntoIterator<Item = Digest>) -> Id {
    Id(digests.into_iter().fold(0, |sum: u64, digest| sum.wrapping_add(digest.short().0)))
}

impl Records {
    pub fn add(&mut self, document: &Document) {
        let index = self.digests.len();
        let digest = Digest::of(&document.text);
        let key = within(digest, key_of(document));
        self.by_digest.entry(digest).or_default().push(index);
        self.by_key.entry(key).or_insert(index);
        if let Some(facts) = key.1 {
            self.by_facts.entry(facts).and_modify(|holder| *holder = None).or_insert(Some(index));
        }
        self.id = self.id.wrapping_add(id_of([digest]).0);
        self.digests.push(digest);
        self.keys.push(key);
    }

    pub fn id(&self) -> Id {
        Id(self.id)
    }

    pub fn digests(&self) -> &[Digest] {
        &self.digests
    }

    pub fn with_text(&self, text: Digest) -> &[usize] {
        self.by_digest.get(&text).map_or(&[], Vec::as_slice)
    }

    /// The documents that have this one's text, with itself.
    pub fn twins(&self, document: usize) -> &[usize] {
        self.with_text(self.digests[document])
    }

    pub fn key(&self, document: usize) -> RecordKey {
        let (name, facts) = self.keys[document];
        RecordKey { name, facts, has_twin: self.twins(document).len() > 1 }
    }

    /// A document that was alone with its text is found by that, whatever its id has become. One that had a twin
    /// must be told from it, or the twin would get its verdict.
    pub fn find(&self, text: Digest, key: Option<RecordKey>) -> Option<usize> {
        let first = *self.with_text(text).first()?;
        let Some(key) = key else { return Some(first) };
        let by_facts = || *self.by_facts.get(&key.facts?)?;
        let known = self.by_key.get(&(key.name, key.facts)).copied().or_else(by_facts);
        known.filter(|&document| self.digests[document] == text).or((!key.has_twin).then_some(first))
    }

    pub fn of(&self, judging: &Judging) -> Option<usize> {
        self.find(judging.text, judging.record)
    }
}
