//! Reads a command's scores, with their gold.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::inputs::{self, ReadArgs};
use super::output::Guard;
use super::set_choice::SetChoice;
pub use super::set_choice::{no_scores, set_named};
pub use super::settings::SettingsArgs;
use super::{keyword, progress};
use hare_core::analysis::settings::Settings;
use hare_core::corpus::Document;
use hare_core::corpus::tokens::Breaks;
use hare_core::scores::collection::{Collection, duplicate_id};
use hare_core::scores::gold_corpus::GoldCorpus;
use hare_core::scores::misses::{self, Unscored};
use hare_core::scores::set::{SetInfo, Smoothing, Transitions};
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
    pub gold: Vec<PathBuf>,
    /// The gold's column of tags in a CoNLL file, where it is not that of --tag-columns
    #[arg(long, requires = "gold", value_name = "N,M", value_delimiter = ',')]
    pub gold_tag_columns: Vec<usize>,
    /// Leave out the gold documents that have no scores, where they would count as misses
    #[arg(long)]
    pub scored_only: bool,
    /// A transition matrix for smoothing, as the original HARE writes it
    #[arg(long, value_name = "FILE")]
    pub transitions: Option<PathBuf>,
    /// What counts as a break in another system's output [default: paragraph for hard-wrapped text, else line]
    #[arg(long, ignore_case = true, value_parser = keyword::<Breaks>())]
    pub breaks: Option<Breaks>,
    #[command(flatten)]
    pub read: ReadArgs,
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

    /// Gives the documents that nothing asked for.
    pub fn finish(self) -> Result<Vec<Document>> {
        let place = Place { file: &self.path, line: None };
        for caveat in self.corpus.caveats() {
            progress::warn(format_args!("{}: {caveat}", self.path));
        }
        Ok(self.corpus.finish().map_err(|cause| place.error(cause))?)
    }
}

pub fn warn_of_left_out(unscored: &[Document]) {
    Unscored::of(unscored.iter(), None).into_iter().for_each(progress::warn);
}

/// What streaming a set leaves.
struct Streamed {
    set: SetInfo,
    settings: Settings,
    /// The gold documents that it has no scores for.
    unscored: Vec<Document>,
    answers_for_all_gold: bool,
    /// Any one of its annotations.
    example: Option<Annotation>,
}

impl ScoresArgs {
    pub fn reading(&self) -> ReadOptions {
        ReadOptions { breaks: self.breaks, ..self.read.reading() }
    }

    /// Where gold comes apart, the spans of any other corpus are predictions.
    fn reading_against(&self, gold: &GoldFile, paths: &[PathBuf]) -> Result<ReadOptions> {
        let reading = ReadOptions { predicted_about: gold.subjects.clone(), ..self.reading() };
        let shares_columns = !reading.tag_columns.is_empty() && self.gold_tag_columns.is_empty();
        ensure!(
            !shares_columns || !self.gold.iter().any(|path| paths.contains(path)),
            "gold and predictions are the same column of one file; pass --gold-tag-columns"
        );
        Ok(reading)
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

    /// Every set of `paths` in memory, to be judged: its misses have scores of zero.
    pub fn load(&self, paths: &[PathBuf], collection: Collection) -> Result<Scores> {
        let (mut scores, shards) = self.load_shards(paths, collection)?;
        misses::count(&mut scores, &shards, !self.gold.is_empty()).into_iter().for_each(progress::warn);
        Ok(scores)
    }

    /// The same to be stored, where misses have no scores, and which shards were among them.
    pub fn load_shards(&self, paths: &[PathBuf], collection: Collection) -> Result<(Scores, ShardTally)> {
        let mut gold = self.gold()?;
        let reading = self.reading_against(&gold, paths)?;
        let (mut scores, shards) = inputs::scores(paths, &reading, collection)?;
        self.warn_of_unused_breaks(&scores.sets);
        Self::give_transitions(&mut scores.sets, self.transitions(&reading)?);
        for scored in &mut scores.documents {
            gold.attach(&mut scored.document)?;
        }
        progress::report(&reading.notices);
        if self.scored_only {
            scores.sets.iter_mut().for_each(SetInfo::mark_as_selection);
        }
        let unscored = gold.finish()?;
        if scores.sets.iter().any(|set| misses::answers_for_all_gold(set, &shards)) {
            scores.documents.extend(unscored.into_iter().map(ScoredDocument::from));
        } else {
            warn_of_left_out(&unscored);
        }
        Ok((scores, shards))
    }

    /// Streams the documents that one set scored, which is the set `name` or else the first.
    pub fn stream(
        &self,
        paths: &[PathBuf],
        name: Option<&str>,
        settings: &SettingsArgs,
        each: impl FnMut(&SetInfo, &Settings, &ScoredDocument, &Annotation) -> Result<()>,
    ) -> Result<(SetInfo, Settings)> {
        let Streamed { set, settings, unscored, .. } = self.stream_scored(paths, name, settings, each)?;
        warn_of_left_out(&unscored);
        Ok((set, settings))
    }

    /// The same, and then its misses with scores of zero.
    pub fn stream_with_misses(
        &self,
        paths: &[PathBuf],
        name: Option<&str>,
        settings: &SettingsArgs,
        mut each: impl FnMut(&SetInfo, &Settings, &ScoredDocument, &Annotation) -> Result<()>,
    ) -> Result<(SetInfo, Settings)> {
        let Streamed { set, settings, unscored, answers_for_all_gold, example } =
            self.stream_scored(paths, name, settings, &mut each)?;
        Unscored::of(unscored.iter(), answers_for_all_gold.then_some(&set)).into_iter().for_each(progress::warn);
        for document in unscored.into_iter().filter(|_| answers_for_all_gold) {
            let annotation = misses::nothing_found(&document, &set, example.as_ref());
            each(&set, &settings, &document.into(), &annotation)?;
        }
        Ok((set, settings))
    }

    fn stream_scored(
        &self,
        paths: &[PathBuf],
        name: Option<&str>,
        settings: &SettingsArgs,
        mut each: impl FnMut(&SetInfo, &Settings, &ScoredDocument, &Annotation) -> Result<()>,
    ) -> Result<Streamed> {
        let mut gold = self.gold()?;
        let reading = self.reading_against(&gold, paths)?;
        let matrix = self.transitions(&reading)?;
        let mut choice = SetChoice::new(name, settings.choices());
        let mut ids = HashSet::new();
        let mut has_token_transitions = true;
        let mut shards = ShardTally::default();
        let mut search = misses::Search::new(!self.gold.is_empty());
        let mut example = None;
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
                search.add(&scored, &stream.sets, index, || scored.document.clone());
                let Some(annotation) = scored.annotation(index) else { continue };
                example.get_or_insert_with(|| annotation.clone());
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
        let mut unscored = [search.finish(), gold.finish()?].concat();
        unscored.retain(|document| ids.insert(document.id.clone()));
        let answers_for_all_gold = !self.scored_only && misses::answers_for_all_gold(&set, &shards);
        Ok(Streamed { set, settings, unscored, answers_for_all_gold, example })
    }
}
