//! The part of the results that a reader wants to look at.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Results;
use super::passages::Find;
use crate::team::Status;
use hare_core::corpus::offsets::TextIndex;
use hare_core::search::matching::TextSearch;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sieve {
    pub status: Status,
    /// By name.
    pub topic: Option<String>,
    pub code: Option<String>,
    /// Each must be in the text, its document's id, a code or a note, in any letter case. It may be a Boolean query.
    pub words: String,
}

impl Default for Sieve {
    fn default() -> Self {
        Self { status: Status::Relevant, topic: None, code: None, words: String::new() }
    }
}

impl Results<'_> {
    pub fn sifted(&self, sieve: &Sieve) -> Vec<Find<'_>> {
        let mut finds = match sieve.status {
            Status::Relevant => self.found(),
            Status::Unsure => self.units_where(|outcome| outcome.is_doubted()),
            status => self.units_where(|outcome| outcome.status == status),
        };
        let Ok(search) = TextSearch::new(&sieve.words) else { return Vec::new() };
        finds.retain(|find| {
            sieve.topic.as_ref().is_none_or(|name| *name == self.topics[find.topic].tally.topic.name)
                && sieve.code.as_deref().is_none_or(|code| find.outcome.codes().contains(&code))
                && search.as_ref().is_none_or(|search| self.mentions(find, search, &sieve.words))
        });
        finds
    }

    fn mentions(&self, find: &Find, search: &TextSearch, words: &str) -> bool {
        let text = TextIndex::new(self.documents[find.document].text.as_str()).slice(find.range);
        let all = [text, &self.documents[find.document].id, &find.outcome.codes().join(" "), &find.outcome.notes()];
        if let TextSearch::Boolean(_) = search {
            return search.is_in(&all);
        }
        let all = all.join(" ").to_lowercase();
        words.to_lowercase().split_whitespace().all(|word| all.contains(word))
    }

    /// Every code that is applied anywhere.
    pub fn codes(&self) -> Vec<String> {
        let applied = self.topics.iter().flat_map(|own| own.tally.outcomes()).flat_map(|outcome| outcome.codes());
        applied.collect::<BTreeSet<_>>().into_iter().map(str::to_owned).collect()
    }
}
