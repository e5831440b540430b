//! Everything that `hare eval` reports, gathered a document at a time.

use serde::Serialize;

use super::entities::EntityReport;
use super::listings;
use super::table::Table;
use crate::analysis::curves::Distribution;
use crate::analysis::entities::EntityCounts;
use crate::analysis::evaluation::Evaluation;
use crate::analysis::highlights::Highlights;
use crate::analysis::lexicon::{Lexicon, Word};
use crate::analysis::metrics::Figures;
use crate::analysis::settings::Settings;
use crate::analysis::track::tracks;
use crate::corpus::Document;
use crate::scores::Annotation;
use crate::scores::score::Score;
use crate::scores::set::{Scorer, SetInfo, Smoothing};

/// Its serialized keys are those of `hare eval --json`: add to them, and never rename one.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct EvalReport {
    pub set: String,
    pub documents: usize,
    pub judged_documents: usize,
    pub tokens: usize,
    /// `None` where the labels have different ones.
    pub threshold: Option<Score>,
    pub blanks: usize,
    pub smoothing: Smoothing,
    pub model_scorer: Scorer,
    pub gold_scorer: Scorer,
    /// Pooled over the labels.
    #[serde(flatten)]
    pub figures: Figures,
    #[serde(rename = "macro")]
    pub macro_figures: Figures,
    pub segments: usize,
    pub gold_segments: usize,
    pub spearman: Option<f64>,
    pub roc_auc: Option<f64>,
    pub best_f2: Option<f64>,
    pub best_f2_threshold: Option<Score>,
    pub scorer_matrix: Table,
    pub labels: Table,
    pub entities: EntityReport,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lexicalization: Option<Lexicalization>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Lexicalization {
    pub min_frequency: usize,
    pub types: usize,
    pub spearman: Option<f64>,
    pub words: Vec<Word>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("set {set:?} has no gold to judge against")]
pub struct NoGold {
    pub set: String,
}

pub struct Assessment {
    pub set: SetInfo,
    pub evaluation: Evaluation,
    pub entities: EntityCounts,
    distribution: Distribution,
    lexicon: Lexicon,
    min_frequency: Option<usize>,
}

impl Assessment {
    /// With `min_frequency`, the report has the lexicalization of the words that occur so often.
    pub fn new(set: &SetInfo, settings: &Settings, min_frequency: Option<usize>) -> Self {
        Self {
            set: set.clone(),
            evaluation: Evaluation::new(settings.clone()),
            entities: EntityCounts::default(),
            distribution: Distribution::default(),
            lexicon: Lexicon::default(),
            min_frequency,
        }
    }

    pub fn add(&mut self, document: &Document, annotation: &Annotation) {
        let settings = &self.evaluation.settings;
        let tracks = tracks(document, annotation, &self.set, &settings.preparation);
        for track in &tracks {
            self.distribution.add(track, settings.blanks, settings.collapse_gold);
        }
        if self.min_frequency.is_some() {
            self.lexicon.add(&document.text, &annotation.tokens.ranges(), &tracks, settings.blanks);
        }
        self.entities.add(Highlights { annotation, tracks: &tracks, settings }, &self.set, document.gold.as_ref());
        self.evaluation.add(&tracks);
    }

    pub fn report(&self) -> Result<EvalReport, NoGold> {
        let evaluation = &self.evaluation;
        if !evaluation.has_gold() {
            return Err(NoGold { set: self.set.name.clone() });
        }
        let settings = &evaluation.settings;
        let best = self.distribution.best(2.0);
        Ok(EvalReport {
            set: self.set.name.clone(),
            documents: evaluation.outcomes.len(),
            judged_documents: evaluation.judged_documents(),
            tokens: evaluation.tokens(),
            threshold: settings.common_threshold(),
            blanks: settings.blanks,
            smoothing: settings.preparation.smoothing,
            model_scorer: settings.model_scorer,
            gold_scorer: settings.gold_scorer,
            figures: evaluation.confusion().figures(),
            macro_figures: evaluation.macro_figures(),
            segments: evaluation.segments(),
            gold_segments: evaluation.gold_segments(),
            spearman: evaluation.spearman(),
            roc_auc: self.distribution.roc_auc(),
            best_f2: best.map(|peak| peak.figure),
            best_f2_threshold: best.map(|peak| peak.threshold),
            scorer_matrix: listings::scorer_matrix(evaluation),
            labels: listings::labels(evaluation, &self.set),
            entities: EntityReport::new(&self.entities),
            lexicalization: self.min_frequency.map(|min_frequency| self.lexicalization(min_frequency)),
        })
    }

    fn lexicalization(&self, min_frequency: usize) -> Lexicalization {
        let words = self.lexicon.words(min_frequency);
        Lexicalization { min_frequency, types: words.len(), spearman: self.lexicon.spearman(min_frequency), words }
    }
}
