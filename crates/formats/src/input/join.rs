//! Makes ids unique: a repeated document is read once, and partial gold for one text becomes one document.

use std::collections::{HashMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::remedy::Remedy;
use crate::Record;
use crate::input::error::{Place, ReadError, quoted};
use crate::input::notices::Notices;
use hare_core::corpus::Document;
use hare_core::scores::collection::{JoinError, duplicate_id};

/// A record, and the file or folder that it came from.
pub struct Located {
    pub path: Arc<str>,
    pub record: Record,
}

impl Located {
    pub fn place(&self) -> Place<'_> {
        Place { file: &self.path, line: self.record.line }
    }

    fn document(&self) -> &Document {
        &self.record.scored.document
    }

    /// Scores are never joined or dropped here. A collection does that, set by set.
    fn has_scores(&self) -> bool {
        self.record.scored.annotations.iter().any(Option::is_some)
    }

    fn may_join(&self) -> bool {
        !self.has_scores() && self.document().has_partial_gold()
    }
}

/// Records stream until the first with partial gold. From there they are held to the end, since a later one may
/// join it. The order is that of each id's first record.
pub fn distinct<I>(records: I, notices: &Notices) -> impl Iterator<Item = Result<Located, ReadError>> + use<I>
where
    I: Iterator<Item = Result<Located, ReadError>>,
{
    let mut joiner =
        Joiner { seen: HashMap::new(), held: VecDeque::new(), is_holding: false, notices: notices.clone() };
    let mut records = records.fuse();
    std::iter::from_fn(move || {
        while joiner.held.is_empty() || joiner.is_holding {
            let Some(record) = records.next() else { break };
            if let Err(error) = record.and_then(|located| joiner.add(located)) {
                joiner.held.push_back(Err(error));
            }
        }
        joiner.held.pop_front()
    })
}

struct Seen {
    fingerprint: u64,
    /// Its index among the held records, if others may join it.
    held_at: Option<usize>,
}

struct Joiner {
    seen: HashMap<String, Seen>,
    held: VecDeque<Result<Located, ReadError>>,
    is_holding: bool,
    notices: Notices,
}

impl Located {
    /// A table's id column is often a patient's number, which repeats.
    fn is_row(&self) -> bool {
        let path = self.place().file.to_lowercase();
        [".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods"]
            .iter()
            .any(|suffix| path.trim_end_matches(".gz").ends_with(suffix))
    }
}

impl Joiner {
    fn add(&mut self, located: Located) -> Result<(), ReadError> {
        let id = &located.document().id;
        let fingerprint = fingerprint(located.document());
        let Some(seen) = self.seen.get(id) else {
            let held_at = located.may_join().then_some(self.held.len());
            self.is_holding |= held_at.is_some();
            self.seen.insert(id.clone(), Seen { fingerprint, held_at });
            self.held.push_back(Ok(located));
            return Ok(());
        };
        if seen.fingerprint == fingerprint && !located.has_scores() {
            self.notices.add("documents repeated unchanged, read once", located.place());
            return Ok(());
        }
        match seen.held_at.and_then(|index| self.held.get_mut(index)) {
            Some(Ok(kept)) if located.may_join() && kept.document().text == located.document().text => {
                join(&mut kept.record.scored.document, &located, &self.notices)
            }
            _ if located.is_row() => Err(located.place().error(duplicate_id(id)).with(Remedy::NumberRows)),
            _ => Err(located.place().error(duplicate_id(id))),
        }
    }
}

fn fingerprint(document: &Document) -> u64 {
    let mut hasher = DefaultHasher::new();
    document.text.hash(&mut hasher);
    document.gold.hash(&mut hasher);
    document.meta.hash(&mut hasher);
    hasher.finish()
}

fn join(kept: &mut Document, later: &Located, notices: &Notices) -> Result<(), ReadError> {
    let other = later.document();
    if let (Some(gold), Some(more)) = (&mut kept.gold, &other.gold) {
        let refusal = |conflict| later.place().error(JoinError::Conflict { id: other.id.clone(), conflict });
        *gold = gold.joined(more).map_err(refusal)?;
    }
    for (key, value) in &other.meta {
        if kept.meta.entry(key.clone()).or_insert_with(|| value.clone()) != value {
            let place = format_args!("{}, {}", later.place(), quoted(key));
            notices.add("metadata that differs between joined records, where the first was kept", place);
        }
    }
    Ok(())
}
