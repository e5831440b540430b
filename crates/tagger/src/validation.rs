//! Cross-validation: every document is scored by a model that did not see it.

use crate::features::Features;
use crate::input::Input;
use crate::model::usual_floor;
use crate::recipe::Recipe;
use crate::split::Corpus;
use crate::training::{gold_labels, train_on_split};
use crate::{Progress, Result};
use hare_core::analysis::evaluation::Evaluation;
use hare_core::analysis::metrics::{Confusion, Figures, average};
use hare_core::analysis::recommend::consensus;
use hare_core::analysis::settings::Choices;
use hare_core::corpus::Document;
use hare_core::scores::set::{SetInfo, Smoothing};
use hare_core::scores::{Annotation, ScoredDocument, Scores};

/// A corpus dealt into folds.
pub struct Folds {
    pub count: usize,
    /// By document.
    fold_of: Vec<usize>,
}

/// One recipe's scores for a whole corpus.
pub struct OutOfFold {
    /// The middle of what the folds' models recommend.
    pub set: SetInfo,
    /// By document.
    annotations: Vec<Option<Annotation>>,
}

/// A row of the paper's Table 2.
pub struct Summary {
    /// Averaged over the folds.
    pub tokens: Figures,
    /// Over all documents.
    pub spearman: Option<f64>,
}

impl Folds {
    pub fn new(corpus: &Corpus, count: usize, seed: u64) -> Result<Self> {
        Ok(Self { count, fold_of: corpus.assign_folds(count, seed)? })
    }

    /// What a fold's model may learn from.
    pub fn training_corpus<'a>(&self, corpus: &Corpus<'a>, fold: usize) -> Corpus<'a> {
        corpus.without_fold(&self.fold_of, fold)
    }

    fn members(&self, fold: usize) -> impl Iterator<Item = usize> {
        (0..self.fold_of.len()).filter(move |&document| self.fold_of[document] == fold)
    }

    /// Trains a model for each fold. The set is called `name`.
    pub fn cross_validate(
        &self,
        corpus: &Corpus,
        name: &str,
        recipe: &Recipe,
        features: Option<&Features>,
        progress: &dyn Progress,
    ) -> Result<OutOfFold> {
        let labels = gold_labels(recipe, &corpus.documents)?;
        let mut annotations = vec![None; corpus.documents.len()];
        let mut fold_sets = Vec::new();
        for fold in 0..self.count {
            let split = self.training_corpus(corpus, fold).split(recipe)?;
            let trained = train_on_split(recipe, features.cloned(), &labels, &split, progress)?;
            let place = format!("{name}, fold {} of {}", fold + 1, self.count);
            progress.note(&format!("{place}: dev F{} {:.3}", recipe.beta, trained.dev_figure));

            let tagger = trained.tagger;
            let inputs: Vec<Input> = self.members(fold).map(|at| tagger.input(corpus.documents[at])).collect();
            let scored = tagger.annotate(&inputs.iter().collect::<Vec<_>>(), usual_floor(&tagger.set), progress)?;
            for (document, annotation) in self.members(fold).zip(scored) {
                annotations[document] = Some(annotation);
            }
            fold_sets.push(tagger.set);
        }
        let mut set = SetInfo { name: name.to_owned(), ..consensus(&fold_sets) };
        set.provenance.remove("weights");
        set.provenance.insert("trained on".to_owned(), format!("the other folds of {}", self.count));
        Ok(OutOfFold { set, annotations })
    }

    /// The corpus's documents with a set for each run, and with their fold among their metadata.
    pub fn scores(&self, documents: Vec<Document>, runs: Vec<OutOfFold>) -> Scores {
        let mut scores = Scores::default();
        for (mut document, fold) in documents.into_iter().zip(&self.fold_of) {
            document.meta.entry("fold".to_owned()).or_insert((fold + 1).into());
            scores.documents.push(ScoredDocument::from(document));
        }
        for run in runs {
            scores.sets.push(run.set);
            for (scored, annotation) in scores.documents.iter_mut().zip(run.annotations) {
                scored.annotations.push(annotation);
            }
        }
        scores
    }

    /// How one set of [`Self::scores`] does.
    pub fn summary(&self, scores: &Scores, set: usize, smoothing: Smoothing) -> Summary {
        let choices = Choices { smoothing: Some(smoothing), ..Choices::default() };
        let evaluation = Evaluation::of_set(scores, set, choices.settings(&scores.sets[set]));
        let figures_of = |fold: usize| {
            let counts: Confusion = self.members(fold).map(|document| evaluation.outcomes[document].confusion()).sum();
            counts.figures()
        };
        let by_fold: Vec<Figures> = (0..self.count).map(figures_of).collect();
        Summary { tokens: average(&by_fold), spearman: evaluation.spearman() }
    }
}
