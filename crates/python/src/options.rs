//! The library's options, from a call's keywords. Every field is named, so the compiler tells of a new one.

use std::path::PathBuf;
use std::sync::Arc;

use hare::jobs::compare::{CompareOptions, RESAMPLES, SEED, USUAL_K};
use hare::jobs::eval::EvalOptions;
use hare::jobs::export::Disclosure;
use hare::jobs::find::FindOptions;
use hare::jobs::options::{
    Consent, Embedding, ExampleArgs, ModelArgs, OverrideArgs, ReadArgs, ScoresArgs, SettingsArgs, TrainingArgs,
    encoding_label, key_and_value, limits, named, sizes, threshold, within,
};
use hare::jobs::predict::ScoringArgs;
use hare::jobs::rank::RankOptions;
use hare::jobs::review::ReviewOptions;
use hare::jobs::train::TrainOptions;
use hare::jobs::{self, Listener};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;

use crate::keywords::{Keywords, parsed};
use crate::running;

/// As `hare._calls.Request` has it.
#[derive(FromPyObject)]
pub struct Request<'py> {
    inputs: Vec<PathBuf>,
    options: Bound<'py, PyDict>,
    held: Vec<(String, PyBackedBytes)>,
    hear: Bound<'py, PyAny>,
}

/// A request whose options are being taken.
pub struct Call<'py> {
    pub keywords: Keywords<'py>,
    inputs: Vec<PathBuf>,
    embedding: Embedding,
    hear: Bound<'py, PyAny>,
}

impl<'py> Call<'py> {
    pub fn new(Request { inputs, options, held, hear }: Request<'py>) -> PyResult<Self> {
        let held = held.into_iter().map(|(name, bytes)| (name, Arc::from(&*bytes))).collect();
        Ok(Self { keywords: Keywords::new(&options)?, inputs, embedding: Embedding::holding(held), hear })
    }

    /// Refuses the keywords that were not taken, and else does the job.
    pub fn run<T: Send + 'static>(
        self,
        job: impl FnOnce(&dyn Listener) -> anyhow::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        self.keywords.finish()?;
        running::run(&self.hear, move |listener| {
            jobs::listen(listener.clone());
            job(&*listener)
        })
    }

    /// One at least.
    pub fn inputs(&self) -> PyResult<Vec<PathBuf>> {
        if self.inputs.is_empty() {
            return Err(PyValueError::new_err("there are no documents"));
        }
        Ok(self.inputs.clone())
    }

    pub fn consent(&mut self) -> PyResult<Consent> {
        Ok(Consent { overwrite: self.keywords.flag("overwrite")? })
    }

    pub fn read(&mut self) -> PyResult<ReadArgs> {
        let consent = self.consent()?;
        let given = &mut self.keywords;
        given.conflicts("without_title", "with_title")?;
        given.requires("ocr_language", "ocr")?;
        Ok(ReadArgs {
            from: given.one("from", named)?,
            encoding: given.one("encoding", encoding_label)?,
            id_column: given.one("id_column", parsed)?,
            text_column: given.many("text_column", parsed)?,
            with_title: given.flag("with_title")?,
            without_title: given.flag("without_title")?,
            sheet: given.one("sheet", parsed)?,
            ocr: given.flag("ocr")?,
            ocr_language: given.listed("ocr_language", parsed)?,
            tag_names: given.listed("tag_names", parsed)?,
            tag_columns: given.listed("tag_columns", parsed)?,
            offsets: given.one("offsets", named)?,
            empty_as_unlabelled: given.flag("empty_as_unlabelled")?,
            account: given.one("account", parsed)?,
            consent,
            embedding: Some(self.embedding.clone()),
        })
    }

    pub fn scores(&mut self) -> PyResult<ScoresArgs> {
        let read = self.read()?;
        let given = &mut self.keywords;
        given.requires("gold_tag_columns", "gold")?;
        Ok(ScoresArgs {
            gold: given.many("gold", parsed)?,
            gold_tag_columns: given.listed("gold_tag_columns", parsed)?,
            scored_only: given.flag("scored_only")?,
            transitions: given.one("transitions", parsed)?,
            breaks: given.one("breaks", named)?,
            read,
        })
    }

    pub fn settings(&mut self) -> PyResult<SettingsArgs> {
        let given = &mut self.keywords;
        Ok(SettingsArgs {
            labels: given.listed("labels", parsed)?,
            threshold: given.many("threshold", threshold)?,
            blanks: given.one("blanks", within(limits::BLANKS))?,
            smoothing: given.one("smoothing", named)?,
            model_scorer: given.one("model_scorer", named)?,
            gold_scorer: given.one("gold_scorer", named)?,
            collapse_gold: given.flag("collapse_gold")?,
            min_score: given.one("min_score", parsed)?,
        })
    }

    fn overrides(&mut self) -> PyResult<OverrideArgs> {
        let given = &mut self.keywords;
        Ok(OverrideArgs {
            seed: given.one("seed", parsed)?,
            hidden: given.joined("hidden", sizes)?,
            dropout: given.one("dropout", within(limits::DROPOUT))?,
            negative_ratio: given.one("negative_ratio", within(limits::NEGATIVE_RATIO))?,
            positive_fraction: given.one("positive_fraction", within(limits::POSITIVE_FRACTION))?,
            class_weight: given.one("class_weight", within(limits::CLASS_WEIGHT))?,
            learning_rate: given.one("learning_rate", within(limits::LEARNING_RATE))?,
            batch_size: given.one("batch_size", within(limits::BATCH_SIZE))?,
            epochs: given.one("epochs", within(limits::EPOCHS))?,
            patience: given.one("patience", within(limits::PATIENCE))?,
            min_gain: given.one("min_gain", within(limits::MIN_GAIN))?,
            dev_fraction: given.one("dev_fraction", within(limits::DEV_FRACTION))?,
            seeds: given.one("seeds", within(limits::SEEDS))?,
            beta: given.one("beta", within(limits::BETA))?,
            context: given.one("context", within(limits::CONTEXT))?,
            layers: given.one("layers", within(limits::LAYERS))?,
            finetune: given.one("finetune", parsed)?,
            precision: given.one("precision", named)?,
        })
    }

    pub fn train(&mut self) -> PyResult<TrainOptions> {
        let (corpus, overrides, read) = (self.inputs()?, self.overrides()?, self.read()?);
        let given = &mut self.keywords;
        let training = TrainingArgs {
            corpus,
            preset: given.one("preset", named)?,
            features: given.listed("features", named)?,
            encoder: given.many("encoder", parsed)?,
            vectors: given.many("vectors", parsed)?,
            labels: given.listed("labels", parsed)?,
            mode: given.one("mode", named)?,
            breaks: given.one("breaks", named)?,
            group_by: given.one("group_by", parsed)?,
            provenance: given.many("provenance", key_and_value)?,
            cache_limit: given.one("cache_limit", within(limits::CACHE_LIMIT))?,
            overrides,
            read,
        };
        Ok(TrainOptions {
            dev: given.many("dev", parsed)?,
            unlabelled: given.many("unlabelled", parsed)?,
            keep_examples: given.flag("keep_examples")?,
            training,
        })
    }

    pub fn model(&mut self) -> PyResult<ModelArgs> {
        Ok(ModelArgs {
            model: self.inputs()?.remove(0),
            encoder: self.keywords.one("encoder", parsed)?,
            precision: self.keywords.one("precision", named)?,
        })
    }

    pub fn scoring(&mut self) -> PyResult<ScoringArgs> {
        let given = &mut self.keywords;
        given.requires("examples", "explain")?;
        Ok(ScoringArgs {
            name: given.one("name", parsed)?,
            floor: given.one("floor", parsed)?,
            explain: given.flag("explain")?,
            examples: given.flag("examples")?,
        })
    }

    pub fn find(&mut self) -> PyResult<FindOptions> {
        let (corpus, read) = (self.inputs()?, self.read()?);
        let given = &mut self.keywords;
        given.requires("topic", "marks")?;
        let options = FindOptions {
            corpus,
            query: given.many("query", parsed)?,
            terms: given.one("terms", parsed)?,
            marks: given.many("marks", parsed)?,
            topic: given.one("topic", parsed)?,
            unit: given.one("unit", named)?,
            encoder: given.one("encoder", parsed)?,
            name: given.one("name", parsed)?,
            examples: ExampleArgs {
                like: given.many("like", parsed)?,
                unlike: given.many("unlike", parsed)?,
                papers: given.one("papers", parsed)?,
                decisions: given.one("decisions", parsed)?,
            },
            read,
        };
        given.finish()?;
        if options.query.is_empty() && options.terms.is_none() && options.marks.is_empty() && !options.examples.lead() {
            return Err(PyValueError::new_err(
                "give query=, terms= or marks=, or examples with like=, papers= or decisions=",
            ));
        }
        Ok(options)
    }

    pub fn eval(&mut self) -> PyResult<EvalOptions> {
        Ok(EvalOptions {
            scores: self.inputs()?,
            set: self.keywords.one("set", parsed)?,
            lexicalization: self.keywords.flag_or_one("lexicalization")?,
            input: self.scores()?,
            settings: self.settings()?,
        })
    }

    pub fn compare(&mut self) -> PyResult<CompareOptions> {
        let (scores, input, settings) = (self.inputs()?, self.scores()?, self.settings()?);
        let given = &mut self.keywords;
        given.requires("by_word", "errors")?;
        Ok(CompareOptions {
            scores,
            set: given.many("set", parsed)?,
            shared: given.flag("shared")?,
            group_by: given.one("group_by", parsed)?,
            resamples: given.one("resamples", within(limits::RESAMPLES))?.unwrap_or(RESAMPLES),
            seed: given.one("seed", parsed)?.unwrap_or(SEED),
            k: given.one("k", within(limits::RECALL_AT))?.unwrap_or(USUAL_K),
            by: given.one("by", parsed)?,
            errors: given.one("errors", parsed)?,
            by_word: given.flag("by_word")?,
            disagreement: given.one("disagreement", parsed)?,
            entities: given.flag("entities")?,
            reliability: given.flag("reliability")?,
            find_best: given.one("find_best", named)?,
            input,
            settings,
        })
    }

    pub fn rank(&mut self) -> PyResult<RankOptions> {
        self.keywords.conflicts("joint", "group_by")?;
        Ok(RankOptions {
            scores: self.inputs()?,
            set: self.keywords.one("set", parsed)?,
            top: self.keywords.one("top", parsed)?,
            filters: self.keywords.many("where", key_and_value)?,
            group_by: self.keywords.one("group_by", parsed)?,
            joint: self.keywords.flag("joint")?,
            input: self.scores()?,
            settings: self.settings()?,
        })
    }

    pub fn disclosure(&mut self) -> PyResult<Disclosure> {
        self.keywords.requires("keep_names", "no_text")?;
        Ok(Disclosure { no_text: self.keywords.flag("no_text")?, keep_names: self.keywords.flag("keep_names")? })
    }

    pub fn review(&mut self) -> PyResult<ReviewOptions> {
        Ok(ReviewOptions { corpus: self.inputs()?, marks: self.keywords.many("marks", parsed)?, read: self.read()? })
    }
}
