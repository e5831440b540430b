//! Scores documents with a model.

use std::path::PathBuf;

use anyhow::Result;
use hare_core::corpus::Document;
use hare_core::scores::score::Score;
use hare_core::scores::set::SetInfo;
use hare_core::scores::{ScoredDocument, Scores};
use hare_formats::input::file::File;
use hare_model::Progress;
use hare_model::model::Model;
use hare_model::scoring::{BatchScorer, Rationales, ScoringOptions, next_group};

use crate::api::support::inputs::{self, ReadArgs};
use crate::api::support::{any_model, progress};

#[derive(clap::Args)]
pub struct ScoringArgs {
    /// The annotation set's name [default: the model's]
    #[arg(long)]
    pub name: Option<String>,
    /// Store scores below this as 0 [default: 0.01 with several labels, else 0]
    #[arg(long, value_name = "S")]
    pub floor: Option<Score>,
    /// Store, for each segment, the words whose removal lowers its score most
    #[arg(long)]
    pub explain: bool,
    /// Also store the nearest training examples. They are training text
    #[arg(long, requires = "explain")]
    pub examples: bool,
}

impl ScoringArgs {
    /// With how its scores describe themselves.
    pub fn scorer<'a>(&self, model: &'a Model) -> Result<(BatchScorer<'a>, SetInfo)> {
        let rationales = if self.examples {
            Rationales::WordsAndExamples
        } else if self.explain {
            Rationales::Words
        } else {
            Rationales::None
        };
        let scorer = BatchScorer::new(model, &ScoringOptions { floor: self.floor, rationales })?;
        let mut set = scorer.set();
        if let Some(name) = &self.name {
            set.name.clone_from(name);
        }
        if self.examples {
            progress::warn("the scores will hold spans of the model's training text");
        }
        Ok((scorer, set))
    }
}

pub fn scored_groups(
    scorer: &BatchScorer,
    documents: impl Iterator<Item = Result<Document>>,
    bar: &dyn Progress,
) -> impl Iterator<Item = Result<Vec<ScoredDocument>>> {
    bar.start("Documents scored:", 0);
    let mut documents = documents.fuse();
    let mut score_next = move || -> Result<Option<Vec<ScoredDocument>>> {
        let group = next_group(&mut documents)?;
        if group.is_empty() {
            return Ok(None);
        }
        let scored = scorer.score(group, bar)?;
        bar.advance(scored.len());
        Ok(Some(scored))
    };
    std::iter::from_fn(move || score_next().transpose())
}

pub fn warn_if_no_term_matched(scorer: &BatchScorer) {
    if scorer.has_matched_no_term() {
        progress::warn(
            "no term of the list is in the documents that were scored; terms match as whole words, one to a line",
        );
    }
}

pub fn predict_in_memory(
    model: &Model,
    corpus: &[PathBuf],
    scoring: &ScoringArgs,
    read: &ReadArgs,
    bar: &dyn Progress,
) -> Result<Scores> {
    read.guard(corpus)?;
    let reading = read.reading();
    let documents = inputs::documents(inputs::sources(corpus, &reading)?, &reading);
    let (scorer, set) = scoring.scorer(model)?;
    let mut scores = Scores { sets: vec![set], documents: Vec::new() };
    for group in scored_groups(&scorer, documents, bar) {
        scores.documents.extend(group?);
    }
    progress::report(&reading.notices);
    warn_if_no_term_matched(&scorer);
    Ok(scores)
}

/// From a table with the columns `term` and `label`, as TSV.
pub fn model_of_terms(table: &str) -> Result<Model> {
    let file = File::in_memory("terms.tsv", table.as_bytes());
    Ok(Model::of_terms(any_model::term_list(&file, None)?, file.title()))
}
