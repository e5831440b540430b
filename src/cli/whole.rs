//! One set's tracks and outcomes in memory, for the commands that cannot stream.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::progress;
use super::selection::no_scores;
use hare_core::analysis::evaluation::Evaluation;
use hare_core::analysis::highlights::Highlights;
use hare_core::analysis::settings::Settings;
use hare_core::analysis::track::{Track, tracks};
use hare_core::corpus::Document;
use hare_core::scores::set::SetInfo;
use hare_core::scores::{Annotation, Scores};

/// A row is a document that the set scored.
pub struct Whole<'a> {
    pub set: &'a SetInfo,
    pub rows: Vec<(usize, &'a Document, &'a Annotation)>,
    pub tracks: Vec<Vec<Track>>,
    pub evaluation: Evaluation,
}

/// The indices of the sets in `names`, or else of all.
pub fn sets_named(scores: &Scores, names: &[String], path: &Path) -> Result<Vec<usize>> {
    ensure!(!scores.sets.is_empty(), no_scores(path));
    let known: Vec<&String> = scores.sets.iter().map(|set| &set.name).collect();
    let find = |name: &String| {
        scores.set_named(name).with_context(|| format!("there is no set {name:?}; the sets are {known:?}"))
    };
    if names.is_empty() { Ok((0..known.len()).collect()) } else { names.iter().map(find).collect() }
}

impl<'a> Whole<'a> {
    pub fn new(scores: &'a Scores, index: usize, settings: Settings) -> Self {
        let (set, rows) = (&scores.sets[index], scores.scored_by(index).collect::<Vec<_>>());
        let tracks: Vec<_> = rows
            .iter()
            .map(|(_, document, annotation)| tracks(document, annotation, set, &settings.preparation))
            .collect();
        Self { set, rows, evaluation: Evaluation::of(&tracks, settings), tracks }
    }

    pub fn warn_of_caveats(&self) {
        let has_transitions = self.rows.iter().all(|(.., annotation)| annotation.has_token_transitions());
        self.evaluation.settings.preparation.caveat(self.set, has_transitions).into_iter().for_each(progress::warn);
    }

    pub fn documents(&self) -> Vec<&'a Document> {
        self.rows.iter().map(|&(_, document, _)| document).collect()
    }

    pub fn highlights(&self, row: usize) -> Highlights<'_> {
        Highlights { annotation: self.rows[row].2, tracks: &self.tracks[row], settings: &self.evaluation.settings }
    }

    /// The row of the document with this index among all of the file's.
    pub fn row_of(&self, document: usize) -> Option<usize> {
        self.rows.binary_search_by_key(&document, |row| row.0).ok()
    }
}
