//! Which set of a scores file a command works on, with which gold and at which settings.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::inputs::{self, ReadArgs};
use super::output::Guard;
use super::{keyword, progress, within};
use hare_core::analysis::settings::{Choices, MAX_BLANKS, Settings};
use hare_core::corpus::Document;
use hare_core::corpus::tokens::Breaks;
use hare_core::scores::collection::{Collection, duplicate_id};
use hare_core::scores::gold_corpus::GoldCorpus;
use hare_core::scores::score::{Score, ScoreError};
use hare_core::scores::set::{Scorer, SetInfo, Smoothing, Transitions};
use hare_core::scores::shards::ShardTally;
use hare_core::scores::{Annotation, ScoredDocument, Scores};
use hare_formats::columns::transitions;
use hare_formats::input::error::Place;
use hare_formats::input::subjects::Subjects;
use hare_formats::{ReadOptions, Record};

#[derive(clap::Args)]
pub struct ScoresArgs {
    /// Attach this corpus's labels to the scores, by document id
    #[arg(long, value_name = "CORPUS")]
    gold: Vec<PathBuf>,
    /// The gold's column of tags in a CoNLL file, where it is not that of --tag-columns
    #[arg(long, requires = "gold", value_name = "N,M", value_delimiter = ',')]
    gold_tag_columns: Vec<usize>,
    /// A transition matrix for smoothing, as the original HARE writes it
    #[arg(long, value_name = "FILE")]
    transitions: Option<PathBuf>,
    /// What counts as a break in another system's output [default: line]
    #[arg(long, ignore_case = true, value_parser = keyword::<Breaks>())]
    breaks: Option<Breaks>,
    #[command(flatten)]
    pub read: ReadArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Settings (each defaults to what the set recommends)")]
pub struct SettingsArgs {
    /// The labels to use, in a set that has several
    #[arg(long, alias = "label", value_name = "A,B", value_delimiter = ',')]
    labels: Vec<String>,
    /// Tokens that score at least this are relevant. Repeat as LABEL=T for single labels
    #[arg(long, value_name = "T", value_parser = threshold)]
    threshold: Vec<Threshold>,
    /// Join segments that are at most this many tokens apart
    #[arg(long, value_name = "K", value_parser = within(0..=MAX_BLANKS))]
    blanks: Option<usize>,
    #[arg(long, ignore_case = true, value_parser = keyword::<Smoothing>())]
    smoothing: Option<Smoothing>,
    /// What orders documents by the model's scores
    #[arg(long, alias = "scorer", ignore_case = true, value_parser = keyword::<Scorer>())]
    model_scorer: Option<Scorer>,
    /// What orders documents by gold [default: segments]
    #[arg(long, ignore_case = true, value_parser = keyword::<Scorer>())]
    gold_scorer: Option<Scorer>,
    /// Collapse gold along with the predictions, as the original HARE does
    #[arg(long)]
    collapse_gold: bool,
    /// Leave scores at or below this out of the sum scorer, as the original HARE does at 0.5
    #[arg(long, value_name = "S")]
    min_score: Option<Score>,
}

#[derive(Clone)]
struct Threshold {
    /// `None` for every label.
    label: Option<String>,
    value: Score,
}

fn threshold(text: &str) -> Result<Threshold, ScoreError> {
    match text.rsplit_once('=') {
        Some((label, value)) => Ok(Threshold { label: Some(label.to_owned()), value: value.parse()? }),
        None => Ok(Threshold { label: None, value: text.parse()? }),
    }
}

impl SettingsArgs {
    pub fn choices(&self) -> Choices {
        let of_one_label = |given: &Threshold| Some((given.label.clone()?, given.value));
        Choices {
            labels: self.labels.iter().map(|label| label.trim().to_owned()).collect(),
            threshold: self.threshold.iter().rfind(|given| given.label.is_none()).map(|given| given.value),
            label_thresholds: self.threshold.iter().filter_map(of_one_label).collect(),
            blanks: self.blanks,
            smoothing: self.smoothing,
            model_scorer: self.model_scorer,
            gold_scorer: self.gold_scorer,
            collapse_gold: self.collapse_gold,
            min_score: self.min_score,
        }
    }

    pub fn settings(&self, set: &SetInfo) -> Result<Settings> {
        Ok(self.choices().checked_settings(set)?)
    }

    /// Whether any of those that turn scores into segments was given.
    pub fn has_segmenting(&self) -> bool {
        !self.threshold.is_empty() || self.blanks.is_some() || self.smoothing.is_some()
    }

    /// Warns of those of `flags` that were given. `why` follows "has no effect".
    pub fn no_effect(&self, flags: &[&str], why: &str) {
        let given = [
            ("--labels", !self.labels.is_empty()),
            ("--threshold", !self.threshold.is_empty()),
            ("--blanks", self.blanks.is_some()),
            ("--smoothing", self.smoothing.is_some()),
            ("--model-scorer", self.model_scorer.is_some()),
            ("--gold-scorer", self.gold_scorer.is_some()),
            ("--collapse-gold", self.collapse_gold),
            ("--min-score", self.min_score.is_some()),
        ];
        progress::no_effect(given.into_iter().filter(|(flag, _)| flags.contains(flag)), why);
    }

    /// For a command that orders documents by one scorer.
    pub fn warn_of_unused_min_score(&self, scorer: Scorer) {
        if scorer != Scorer::Sum {
            self.no_effect(&["--min-score"], &format!("on the {scorer} scorer"));
        }
    }
}

/// The corpus of `--gold`, with the path that its errors name.
#[derive(Default)]
pub struct GoldFile {
    path: String,
    corpus: GoldCorpus,
    subjects: Option<Arc<Subjects>>,
}

impl GoldFile {
    pub fn attach(&mut self, document: &mut Document) -> Result<()> {
        let place = Place { file: &self.path, line: None };
        Ok(self.corpus.attach(document).map_err(|cause| place.error(cause))?)
    }

    pub fn finish(self) -> Result<()> {
        let place = Place { file: &self.path, line: None };
        for caveat in self.corpus.caveats() {
            progress::warn(format_args!("{}: {caveat}", self.path));
        }
        if let Some(unscored) = self.corpus.finish().map_err(|cause| place.error(cause))? {
            progress::warn(unscored);
        }
        Ok(())
    }
}

impl ScoresArgs {
    pub fn reading(&self) -> ReadOptions {
        ReadOptions { breaks: self.breaks.unwrap_or_default(), ..self.read.reading() }
    }

    /// Where gold comes apart, the spans of any other corpus are predictions.
    fn reading_against(&self, gold: &GoldFile, paths: &[PathBuf]) -> ReadOptions {
        let reading = ReadOptions { predicted_about: gold.subjects.clone(), ..self.reading() };
        let shares_columns = !reading.tag_columns.is_empty() && self.gold_tag_columns.is_empty();
        if shares_columns && self.gold.iter().any(|path| paths.contains(path)) {
            progress::warn("gold and predictions are the same column of one file; pass --gold-tag-columns");
        }
        reading
    }

    /// The files that are read along with the scores.
    pub fn other_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.gold.iter().chain(&self.transitions)
    }

    /// A guard for the outputs of a command that reads `paths` with these options.
    pub fn guard(&self, paths: &[PathBuf]) -> Result<Guard> {
        self.read.guard(paths.iter().chain(self.other_files()))
    }

    /// Warns of the options that only scores have a use for.
    pub fn no_effect_without_scores(&self, why: &str) {
        progress::no_effect([("--transitions", self.transitions.is_some()), ("--breaks", self.breaks.is_some())], why);
    }

    /// Warns of all of these options, where they are not used at all.
    pub fn no_effect(&self, why: &str) {
        progress::no_effect([("--gold", !self.gold.is_empty())], why);
        self.no_effect_without_scores(why);
    }

    /// For a command that smooths as `smoothing` says and does not store the matrix.
    pub fn warn_of_unused_transitions(&self, smoothing: Smoothing) {
        let is_unused = self.transitions.is_some() && smoothing == Smoothing::None;
        progress::no_effect([("--transitions", is_unused)], "without --smoothing");
    }

    fn warn_of_unused_breaks(&self, sets: &[SetInfo]) {
        let is_unused = self.breaks.is_some_and(|breaks| sets.iter().all(|set| set.breaks != breaks));
        progress::no_effect([("--breaks", is_unused)], "on scores that bring their own breaks");
    }

    pub fn gold(&self) -> Result<GoldFile> {
        let Some(first) = self.gold.first() else { return Ok(GoldFile::default()) };
        // `--from` names the format of the scores, not of the gold.
        let mut reading = ReadOptions { format: None, ..self.reading() };
        if !self.gold_tag_columns.is_empty() {
            reading.tag_columns.clone_from(&self.gold_tag_columns);
        }
        let documents = inputs::labelled(&self.gold, &reading)?;
        let subjects = Some(Arc::new(Subjects::of(documents.iter())));
        Ok(GoldFile { path: first.display().to_string(), corpus: GoldCorpus::new(documents), subjects })
    }

    /// Gives every label of `sets` the matrix of `--transitions`, if there is one.
    fn give_transitions(sets: &mut [SetInfo], matrix: Option<Transitions>) {
        for label in sets.iter_mut().flat_map(|set| &mut set.labels) {
            label.transitions = matrix.or(label.transitions);
        }
    }

    fn transitions(&self, reading: &ReadOptions) -> Result<Option<Transitions>> {
        let Some(path) = &self.transitions else { return Ok(None) };
        Ok(Some(transitions::read(&inputs::file(path, String::new()), &reading.notices)?))
    }

    /// Every set of `paths`, in memory.
    pub fn load(&self, paths: &[PathBuf], collection: Collection) -> Result<Scores> {
        Ok(self.load_shards(paths, collection)?.0)
    }

    /// The same, and which shards were among them.
    pub fn load_shards(&self, paths: &[PathBuf], collection: Collection) -> Result<(Scores, ShardTally)> {
        let mut gold = self.gold()?;
        let reading = self.reading_against(&gold, paths);
        let (mut scores, shards) = inputs::scores(paths, &reading, collection)?;
        self.warn_of_unused_breaks(&scores.sets);
        Self::give_transitions(&mut scores.sets, self.transitions(&reading)?);
        for scored in &mut scores.documents {
            gold.attach(&mut scored.document)?;
        }
        progress::report(&reading.notices);
        gold.finish()?;
        Ok((scores, shards))
    }

    /// Streams the documents that one set scored, which is the set `name` or else the first.
    pub fn stream(
        &self,
        paths: &[PathBuf],
        name: Option<&str>,
        settings: &SettingsArgs,
        mut each: impl FnMut(&SetInfo, &Settings, &ScoredDocument, &Annotation) -> Result<()>,
    ) -> Result<(SetInfo, Settings)> {
        let mut gold = self.gold()?;
        let reading = self.reading_against(&gold, paths);
        let matrix = self.transitions(&reading)?;
        let mut choice = SetChoice { name, choices: settings.choices(), chosen: None, names_met: Vec::new() };
        let mut ids = HashSet::new();
        let mut has_token_transitions = true;
        let mut shards = ShardTally::default();
        for source in inputs::sources(paths, &reading)? {
            let path = source.path().to_owned();
            let mut stream = source.open(&reading)?;
            Self::give_transitions(&mut stream.sets, matrix);
            let Some(index) = choice.find_in(&stream.sets, &path)? else { continue };
            let set = &stream.sets[index];
            shards.add(std::slice::from_ref(set), stream.shards.as_ref());
            let settings = settings.settings(set)?;
            for record in stream.records {
                let Record { line, mut scored } = record?;
                gold.attach(&mut scored.document)?;
                let Some(annotation) = scored.annotation(index) else { continue };
                let id = &scored.document.id;
                ensure!(ids.insert(id.clone()), Place { file: &path, line }.error(duplicate_id(id)));
                has_token_transitions &= annotation.has_token_transitions();
                each(set, &settings, &scored, annotation)?;
            }
        }
        let set = choice.finish()?;
        let settings = settings.settings(&set)?;
        progress::report(&reading.notices);
        inputs::warn_of_missing(&shards);
        self.warn_of_unused_breaks(std::slice::from_ref(&set));
        if let Some(caveat) = settings.preparation.caveat(&set, has_token_transitions) {
            progress::warn(caveat);
        }
        gold.finish()?;
        Ok((set, settings))
    }
}

/// Finds the same set in each of several files.
struct SetChoice<'a> {
    /// `None` takes each file's first that has the chosen labels.
    name: Option<&'a str>,
    choices: Choices,
    chosen: Option<SetInfo>,
    names_met: Vec<String>,
}

impl SetChoice<'_> {
    /// Its index among one file's sets, if it is there.
    fn find_in(&mut self, sets: &[SetInfo], path: &str) -> Result<Option<usize>> {
        ensure!(!sets.is_empty(), no_scores(Path::new(path)));
        self.names_met.extend(sets.iter().map(|set| set.name.clone()));
        let index = match self.name {
            Some(name) => sets.iter().position(|set| set.name == name),
            None => sets.iter().position(|set| self.choices.checked_settings(set).is_ok()).or(Some(0)),
        };
        let Some(index) = index else { return Ok(None) };
        let found = &sets[index];
        let name = &found.name;
        if self.chosen.is_none() && self.name.is_none() && sets.len() > 1 {
            progress::say(format_args!("Using set {name:?} of {:?}; choose another with --set.", self.names_met));
        }
        let chosen = self.chosen.get_or_insert_with(|| found.clone());
        ensure!(
            chosen == found,
            "{path}: its set {name:?} is not the one in the files before it; choose one with --set, or see both with `hare compare`"
        );
        Ok(Some(index))
    }

    fn finish(self) -> Result<SetInfo> {
        let name = self.name.unwrap_or_default();
        self.chosen.with_context(|| format!("there is no set {name:?}; the sets are {:?}", self.names_met))
    }
}

pub fn set_named(scores: &Scores, name: &str) -> Result<usize> {
    let known: Vec<&String> = scores.sets.iter().map(|set| &set.name).collect();
    scores.set_named(name).with_context(|| format!("there is no set {name:?}; the sets are {known:?}"))
}

pub fn no_scores(path: &Path) -> String {
    format!(
        "{} holds documents but no scores; make them with `hare predict`, or to judge its spans as predictions, pass --gold CORPUS",
        path.display()
    )
}
