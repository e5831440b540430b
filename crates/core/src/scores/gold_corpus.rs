//! Gold that comes apart from the scores, and joins them by document id.

use std::collections::HashMap;
use std::fmt;

use super::Scores;
use super::collection::{JoinError, absorb};
use crate::corpus::Document;

/// The labelled documents that have yet to meet their scores.
#[derive(Default)]
pub struct GoldCorpus {
    waiting: HashMap<String, Document>,
    has_matched: bool,
    /// How many documents came with other gold.
    replaced: usize,
    /// How many came with gold, and are not in this corpus.
    kept: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("none of its ids, such as {example:?}, is among the scored documents")]
pub struct NoIdMatches {
    pub example: String,
}

/// The gold documents that no scored document asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unscored {
    pub count: usize,
    pub example: String,
}

impl fmt::Display for Unscored {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "gold documents with no scores: {} (such as {:?}), which no figure counts", self.count, self.example)
    }
}

impl GoldCorpus {
    pub fn new(documents: Vec<Document>) -> Self {
        let waiting = documents.into_iter().map(|document| (document.id.clone(), document)).collect();
        Self { waiting, ..Self::default() }
    }

    /// Gives `document` the gold of its id, if there is any. Their texts must be the same.
    pub fn attach(&mut self, document: &mut Document) -> Result<(), JoinError> {
        let Some(gold) = self.waiting.remove(&document.id) else {
            self.kept += usize::from(document.gold.is_some());
            return Ok(());
        };
        self.has_matched = true;
        self.replaced += usize::from(document.gold.is_some() && gold.gold.is_some() && document.gold != gold.gold);
        absorb(document, gold)
    }

    /// What became of the gold that the scores came with, where that may surprise.
    pub fn caveats(&self) -> Vec<String> {
        let replaced =
            (self.replaced > 0).then(|| format!("documents whose gold in the scores was replaced: {}", self.replaced));
        let kept = (self.has_matched && self.kept > 0)
            .then(|| format!("documents that it lacks, which keep the gold in the scores: {}", self.kept));
        replaced.into_iter().chain(kept).collect()
    }

    pub fn finish(self) -> Result<Option<Unscored>, NoIdMatches> {
        outcome(&self.waiting.keys().collect::<Vec<_>>(), self.has_matched)
    }
}

/// The same check for a corpus that was gathered with the scores. `corpus` has its documents' indices in `scores`.
pub fn check_joined(scores: &Scores, corpus: &[usize]) -> Result<Option<Unscored>, NoIdMatches> {
    if scores.sets.is_empty() {
        return Ok(None);
    }
    let mut has_matched = false;
    let mut unscored = Vec::new();
    for scored in corpus.iter().map(|&index| &scores.documents[index]).filter(|scored| scored.document.gold.is_some()) {
        if scored.annotations.iter().any(Option::is_some) {
            has_matched = true;
        } else {
            unscored.push(&scored.document.id);
        }
    }
    outcome(&unscored, has_matched)
}

fn outcome(unscored: &[&String], has_matched: bool) -> Result<Option<Unscored>, NoIdMatches> {
    let Some(example) = unscored.iter().min().map(|id| id.to_string()) else { return Ok(None) };
    if !has_matched {
        return Err(NoIdMatches { example });
    }
    Ok(Some(Unscored { count: unscored.len(), example }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corpus::gold::Gold;

    fn corpus() -> GoldCorpus {
        let labelled = |id| Document { gold: Some(Gold::default()), ..Document::new(id, "walks") };
        GoldCorpus::new(vec![labelled("b"), labelled("a")])
    }

    #[test]
    fn gold_joins_by_id_and_tells_what_is_left() {
        let mut gold = corpus();
        let mut document = Document::new("a", "walks");
        gold.attach(&mut document).unwrap();
        assert!(document.gold.is_some());
        assert_eq!(gold.finish(), Ok(Some(Unscored { count: 1, example: "b".to_owned() })));
    }

    #[test]
    fn gold_of_other_documents_is_refused() {
        assert_eq!(corpus().finish(), Err(NoIdMatches { example: "a".to_owned() }));
        assert!(corpus().attach(&mut Document::new("a", "runs")).is_err());
    }
}
