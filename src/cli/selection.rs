//! Which set of a scores file a command works on, with which gold and at which settings.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::inputs::{self, ReadArgs};
use super::{keyword, progress, within};
use hare_core::analysis::settings::{Choices, MAX_BLANKS, Settings};
use hare_core::corpus::Document;
use hare_core::corpus::tokens::Breaks;
use hare_core::scores::collection::{Collection, absorb, duplicate_id};
use hare_core::scores::score::Score;
use hare_core::scores::set::{Scorer, SetInfo, Smoothing};
use hare_core::scores::{Annotation, ScoredDocument, Scores};
use hare_formats::ReadOptions;
use hare_formats::columns::transitions;
use hare_formats::input::error::Place;

#[derive(clap::Args)]
pub struct ScoresArgs {
    /// Attach this corpus's labels to the scores, by document id
    #[arg(long, value_name = "CORPUS")]
    gold: Vec<PathBuf>,
    /// A transition matrix for smoothing, as the original HARE writes it
    #[arg(long, value_name = "FILE")]
    transitions: Option<PathBuf>,
    /// What counts as a break in another system's output [default: line]
    #[arg(long, ignore_case = true, value_parser = keyword::<Breaks>())]
    breaks: Option<Breaks>,
    #[command(flatten)]
    read: ReadArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Settings (each defaults to what the set recommends)")]
pub struct SettingsArgs {
    /// The labels to use, in a set that has several
    #[arg(long, alias = "label", value_name = "A,B", value_delimiter = ',')]
    labels: Vec<String>,
    /// Tokens that score at least this are relevant. Repeat as LABEL=T for single labels
    #[arg(long, value_name = "T", value_parser = threshold)]
    threshold: Vec<(Option<String>, Score)>,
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

fn threshold(text: &str) -> Result<(Option<String>, Score), String> {
    let (label, value) = text.rsplit_once('=').map_or((None, text), |(label, value)| (Some(label.to_owned()), value));
    Ok((label, value.parse()?))
}

impl SettingsArgs {
    pub fn choices(&self) -> Choices {
        Choices {
            labels: self.labels.iter().map(|label| label.trim().to_owned()).collect(),
            threshold: self.threshold.iter().rfind(|(label, _)| label.is_none()).map(|&(_, threshold)| threshold),
            label_thresholds: self
                .threshold
                .iter()
                .filter_map(|(label, threshold)| Some((label.clone()?, *threshold)))
                .collect(),
            blanks: self.blanks,
            smoothing: self.smoothing,
            model_scorer: self.model_scorer,
            gold_scorer: self.gold_scorer,
            collapse_gold: self.collapse_gold,
            min_score: self.min_score,
        }
    }

    pub fn settings(&self, set: &SetInfo) -> Result<Settings> {
        let choices = self.choices();
        if let Some(unknown) = choices.unknown_labels(set).next() {
            let names: Vec<&String> = set.labels.iter().map(|label| &label.name).collect();
            bail!("set {:?} has no label {unknown:?}; it has {names:?}", set.name);
        }
        Ok(choices.settings(set))
    }
}

/// The documents of `--gold` that have yet to meet their scores.
pub struct GoldCorpus {
    path: String,
    waiting: HashMap<String, Document>,
    count: usize,
}

impl GoldCorpus {
    pub fn attach(&mut self, document: &mut Document) -> Result<()> {
        let absorbed = self.waiting.remove(&document.id).map_or(Ok(()), |gold| absorb(document, gold));
        Ok(absorbed.map_err(|cause| Place { file: &self.path, line: None }.error(cause))?)
    }

    pub fn finish(self) -> Result<()> {
        let Some(example) = self.waiting.keys().min() else { return Ok(()) };
        ensure!(
            self.waiting.len() < self.count,
            "{}: none of its ids, such as {example:?}, is among the scored documents",
            self.path
        );
        progress::warn(format_args!("gold documents with no scores: {} (such as {example:?})", self.waiting.len()));
        Ok(())
    }
}

impl ScoresArgs {
    pub fn reading(&self) -> ReadOptions {
        ReadOptions { breaks: self.breaks.unwrap_or_default(), ..self.read.reading() }
    }

    pub fn gold(&self) -> Result<GoldCorpus> {
        let path = self.gold.first().map(|path| path.display().to_string()).unwrap_or_default();
        // `--from` names the format of the scores, not of the gold.
        let documents = if self.gold.is_empty() {
            Vec::new()
        } else {
            inputs::labelled(&self.gold, &ReadOptions { format: None, ..self.reading() })?
        };
        Ok(GoldCorpus {
            path,
            count: documents.len(),
            waiting: documents.into_iter().map(|document| (document.id.clone(), document)).collect(),
        })
    }

    fn with_transitions(&self, set: &mut SetInfo, reading: &ReadOptions) -> Result<()> {
        if let Some(path) = &self.transitions {
            let matrix = transitions::read(&inputs::file(path, String::new()), &reading.notices)?;
            set.labels.iter_mut().for_each(|label| label.transitions = Some(matrix));
        }
        Ok(())
    }

    /// Every set of `paths`, in memory.
    pub fn load(&self, paths: &[PathBuf], collection: Collection) -> Result<Scores> {
        let (reading, mut gold) = (self.reading(), self.gold()?);
        let mut scores = inputs::scores(paths, &reading, collection)?;
        scores.sets.iter_mut().try_for_each(|set| self.with_transitions(set, &reading))?;
        scores.documents.iter_mut().try_for_each(|scored| gold.attach(&mut scored.document))?;
        progress::report(&reading.notices);
        gold.finish().map(|()| scores)
    }

    /// Streams the documents that one set scored, which is the set `name` or else the first.
    pub fn stream(
        &self,
        paths: &[PathBuf],
        name: Option<&str>,
        settings: &SettingsArgs,
        mut each: impl FnMut(&SetInfo, &Settings, &ScoredDocument, &Annotation) -> Result<()>,
    ) -> Result<(SetInfo, Settings)> {
        let (reading, mut gold, mut ids) = (self.reading(), self.gold()?, HashSet::new());
        let (mut chosen, mut names, mut has_token_transitions) = (None::<(SetInfo, Settings)>, Vec::new(), true);
        for source in inputs::sources(paths, &reading)? {
            let path = source.path().to_owned();
            let stream = source.open(&reading)?;
            ensure!(!stream.sets.is_empty(), no_scores(Path::new(&path)));
            names.extend(stream.sets.iter().map(|set| set.name.clone()));
            let Some(index) = stream.sets.iter().position(|set| name.is_none_or(|name| set.name == name)) else {
                continue;
            };
            let mut own = stream.sets[index].clone();
            self.with_transitions(&mut own, &reading)?;
            if chosen.is_none() && name.is_none() && stream.sets.len() > 1 {
                progress::say(format_args!("Using set {:?} of {names:?}; choose another with --set.", own.name));
            }
            let (set, settings) = &*chosen.get_or_insert((own.clone(), settings.settings(&own)?));
            ensure!(
                *set == own,
                "{path}: its set {:?} is not the one in the files before it; choose one with --set",
                own.name
            );
            for record in stream.records {
                let hare_formats::Record { line, mut scored } = record?;
                gold.attach(&mut scored.document)?;
                let Some(annotation) = scored.annotation(index) else { continue };
                ensure!(
                    ids.insert(scored.document.id.clone()),
                    Place { file: &path, line }.error(duplicate_id(&scored.document.id))
                );
                has_token_transitions &= annotation.has_token_transitions();
                each(set, settings, &scored, annotation)?;
            }
        }
        let Some((set, settings)) = chosen else {
            bail!("there is no set {:?}; the sets are {names:?}", name.unwrap_or_default())
        };
        progress::report(&reading.notices);
        settings.preparation.caveat(&set, has_token_transitions).into_iter().for_each(progress::warn);
        gold.finish().map(|()| (set, settings))
    }
}

pub fn no_scores(path: &Path) -> String {
    format!("{} holds documents but no scores; make them with `hare predict`", path.display())
}
