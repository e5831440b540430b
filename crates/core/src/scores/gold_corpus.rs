//! Gold that comes apart from the scores, and joins them by document id.

use std::collections::HashMap;

use super::Scores;
use super::collection::{JoinError, absorb};
use crate::corpus::Document;
use crate::corpus::sorting::sort_by;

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

    /// The documents that no scored document asked for, by id.
    pub fn finish(self) -> Result<Vec<Document>, NoIdMatches> {
        let mut unscored: Vec<Document> = self.waiting.into_values().collect();
        sort_by(&mut unscored, |a, b| a.id.cmp(&b.id));
        match unscored.first() {
            Some(first) if !self.has_matched => Err(NoIdMatches { example: first.id.clone() }),
            _ => Ok(unscored),
        }
    }
}

/// The same check for a corpus that was gathered with the scores. `corpus` has its documents' indices in `scores`.
/// Gives whether it brought any gold.
pub fn check_joined(scores: &Scores, corpus: &[usize]) -> Result<bool, NoIdMatches> {
    let labelled =
        || corpus.iter().map(|&index| &scores.documents[index]).filter(|scored| scored.document.gold.is_some());
    let Some(example) = labelled().map(|scored| &scored.document.id).min() else { return Ok(false) };
    let has_matched = labelled().any(|scored| scored.annotations.iter().any(Option::is_some));
    if has_matched || scores.sets.is_empty() { Ok(true) } else { Err(NoIdMatches { example: example.clone() }) }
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
        assert_eq!(gold.finish().unwrap().iter().map(|left| left.id.as_str()).collect::<Vec<_>>(), ["b"]);
    }

    #[test]
    fn gold_of_other_documents_is_refused() {
        assert_eq!(corpus().finish(), Err(NoIdMatches { example: "a".to_owned() }));
        assert!(corpus().attach(&mut Document::new("a", "runs")).is_err());
    }
}
