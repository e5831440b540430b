//! Trains a tagger: labels, transitions, early stopping, then calibration and settings from dev.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::example::{Example, examples, inputs};
use crate::features::{Features, Source, skipgram};
use crate::fingerprint::Fingerprint;
use crate::fitting::{fit, judge};
use crate::nn::parameters::Parameters;
use crate::outputs::Outputs;
use crate::pool::Pool;
use crate::recipe::{Preset, Recipe};
use crate::sentence_path::{self, Survey};
use crate::spec::Spec;
use crate::split::{Corpus, Split};
use crate::tagger::{Network, Tagger};
use crate::{Error, Part, Progress, Result, storage};
use hare_core::analysis::recommend::{recommend, recommend_unsmoothed};
use hare_core::corpus::Document;
use hare_core::corpus::gold::Gold;
use hare_core::corpus::offsets::TextIndex;
use hare_core::corpus::tokens::lines;
use hare_core::scores::score::Score;
use hare_core::scores::set::{Label, Mode, RELEVANT, SetInfo, Transitions};

pub struct Trained {
    pub tagger: Tagger,
    /// F-beta on dev, at the settings that the tagger recommends.
    pub dev_figure: f64,
    pub training_documents: usize,
    pub dev_documents: usize,
}

/// The gold labels that a recipe trains on, given all of its documents.
pub fn gold_labels(recipe: &Recipe, documents: &[&Document]) -> Result<Vec<String>> {
    let spans = documents.iter().flat_map(|document| &document.gold).flat_map(Gold::counted_spans);
    let distinct: BTreeSet<&String> = spans.map(|span| &span.label).collect();
    let mut present: Vec<String> = distinct.into_iter().cloned().collect();
    if present.is_empty() {
        return Err(Error::NoGoldSpans);
    }
    // A review of several labels as one gives all its spans the first, and says that it looked for the rest.
    if recipe.mode == Mode::Binary && recipe.labels.iter().any(|label| present.contains(label)) {
        let looked_for = documents.iter().flat_map(|document| &document.gold).flat_map(|gold| gold.coverage.labels());
        let wanted = looked_for.filter(|label| recipe.labels.contains(label)).cloned();
        present = wanted.chain(present).collect::<BTreeSet<_>>().into_iter().collect();
    }
    if let Some(unknown) = recipe.labels.iter().find(|label| !present.contains(label)) {
        return Err(Error::UnknownLabel { label: unknown.clone(), present });
    }
    present.retain(|label| recipe.labels.is_empty() || recipe.labels.contains(label));
    Ok(present)
}

/// `features` are those that the recipe names.
pub fn train(recipe: &Recipe, features: Option<Features>, corpus: &Corpus, progress: &dyn Progress) -> Result<Trained> {
    let labels = gold_labels(recipe, &corpus.documents)?;
    train_on_split(recipe, features, &labels, &corpus.split(recipe)?, progress)
}

/// `gold_labels` may hold labels that the split happens to lack, so that every fold has the same ones.
pub fn train_on_split(
    recipe: &Recipe,
    features: Option<Features>,
    gold_labels: &[String],
    split: &Split,
    progress: &dyn Progress,
) -> Result<Trained> {
    if recipe.teacher.is_some() {
        return Err(Error::NoUnlabelled);
    }
    Training::begin(recipe, features, gold_labels, split, progress)?.run(progress)
}

/// A tagger that has yet to get its members.
pub(crate) struct Training<'a> {
    pub tagger: Tagger,
    pub train: Vec<Example<'a>>,
    dev: Vec<Example<'a>>,
    pub rng: Rng,
    /// What the sentence path, if there is one, learned of the training text.
    survey: Option<Survey>,
    split: &'a Split<'a>,
}

impl<'a> Training<'a> {
    pub fn begin(
        recipe: &Recipe,
        mut features: Option<Features>,
        gold_labels: &[String],
        split: &'a Split<'a>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let mut set = untrained_set(recipe, gold_labels);
        let train = examples(&split.training, recipe, &set);
        let dev = examples(&split.dev, recipe, &set);
        check_learnable(&train, &dev, &set)?;
        for (index, label) in set.labels.iter_mut().enumerate() {
            label.transitions = Some(count_transitions(&train, index));
        }

        let mut rng = Rng::with_seed(recipe.seed);
        if let Some(features) = &mut features {
            if matches!(features.source, Source::Unlearned) {
                features.source = Source::Learned(skipgram::learn(&inputs(&train), &mut rng, progress).into());
            }
            features.prepare(&[inputs(&train), inputs(&dev)].concat(), progress)?;
        }
        let learned = sentence_path::suits(recipe, &train).then(|| sentence_path::learn(&train, recipe, progress));
        let (sentence_path, survey) = learned.transpose()?.flatten().unzip();
        let outputs = Outputs::new(recipe, set.labels.len());
        let (network, _) = Network::new(recipe, features.as_ref(), outputs, &mut rng)?;
        let examples = if recipe.keep_examples { example_spans(&train, &set) } else { Vec::new() };
        let recipe = recipe.clone();
        let tagger =
            Tagger { recipe, set, features, network, members: Vec::new(), sentence_path, calibration: None, examples };
        Ok(Self { tagger, train, dev, rng, survey, split })
    }

    pub fn fit_member(&self, rng: Rng, progress: &dyn Progress) -> Result<Parameters> {
        let mut pool = Pool::new(&self.tagger, &self.train);
        if let Some(survey) = &self.survey {
            pool = pool.weighed(&survey.worth);
        }
        fit(&self.tagger, (&self.train, pool), &self.dev, rng, progress)
    }

    /// Fits every member, and finishes.
    pub fn run(mut self, progress: &dyn Progress) -> Result<Trained> {
        let Recipe { seeds, epochs, .. } = self.tagger.recipe;
        progress.start("Training", seeds * epochs);
        for _ in 0..seeds {
            let rng = self.rng.fork();
            let member = self.fit_member(rng, progress)?;
            self.tagger.members.push(member);
        }
        self.finish(progress)
    }

    pub fn finish(mut self, progress: &dyn Progress) -> Result<Trained> {
        // Storing rounds some weights, and the figure must be of the model that is used.
        self.tagger = storage::as_stored(self.tagger)?;
        let dev_figure = self.calibrate_on_dev(progress)?;
        record_provenance(&mut self.tagger, self.train.iter().filter(|example| example.taught.is_none()).count());
        let Split { training, dev } = self.split;
        Ok(Trained { tagger: self.tagger, dev_figure, training_documents: training.len(), dev_documents: dev.len() })
    }

    /// Calibrates and chooses settings on dev. The paper's tagger keeps the paper's.
    fn calibrate_on_dev(&mut self, progress: &dyn Progress) -> Result<f64> {
        let Self { tagger, dev, survey, .. } = self;
        let counts = judge(tagger, &tagger.members, dev)?;
        if tagger.recipe.preset == Preset::Paper {
            return Ok(counts.figure(&tagger.recipe));
        }
        tagger.calibration = Some(counts.histogram.fit());
        let own_thresholds = survey.as_ref().map(|survey| sentence_path::blend(tagger, survey, dev)).transpose()?;
        let annotations = tagger.annotate(&inputs(dev), Score::ZERO, progress)?;
        let scored: Vec<_> = dev.iter().map(|example| example.document).zip(&annotations).collect();
        Ok(match own_thresholds {
            Some(thresholds) => recommend_unsmoothed(&mut tagger.set, &scored, tagger.recipe.beta, &thresholds),
            None => recommend(&mut tagger.set, &scored, tagger.recipe.beta),
        })
    }
}

fn untrained_set(recipe: &Recipe, gold_labels: &[String]) -> SetInfo {
    let labels = match recipe.mode {
        Mode::Binary => vec![Label {
            gold_labels: Some(gold_labels.to_vec()),
            any_gold: recipe.labels.is_empty(),
            ..Label::named(RELEVANT)
        }],
        _ => gold_labels.iter().map(Label::named).collect(),
    };
    SetInfo { mode: recipe.mode, labels, breaks: recipe.breaks, ..SetInfo::binary(recipe.preset.to_string()) }
}

/// Whether any token was reviewed for `label`, and found to be as `relevant` says.
fn has_token(examples: &[Example], label: usize, relevant: bool) -> bool {
    examples.iter().any(|example| {
        let Some(gold) = &example.gold[label] else { return false };
        (0..example.input.len()).any(|token| gold.get(token) == Some(relevant))
    })
}

/// With no irrelevant token, marking every word is a perfect model, and would be reported as one.
fn check_learnable(train: &[Example], dev: &[Example], set: &SetInfo) -> Result<()> {
    let for_any_label = |examples, relevant| (0..set.labels.len()).any(|label| has_token(examples, label, relevant));
    if !for_any_label(train, true) {
        return Err(Error::NothingRelevant(Part::Training));
    }
    for (index, label) in set.labels.iter().enumerate() {
        if !has_token(train, index, false) && has_token(train, index, true) {
            let label = (set.labels.len() > 1).then(|| label.name.clone());
            return Err(Error::NothingIrrelevant { part: Part::Training, label });
        }
    }
    if !for_any_label(dev, true) {
        return Err(Error::NothingRelevant(Part::Dev));
    }
    if !for_any_label(dev, false) {
        return Err(Error::NothingIrrelevant { part: Part::Dev, label: None });
    }
    Ok(())
}

/// Between neighbours in a line. One count is added to each, so that no path is ruled out.
fn count_transitions(examples: &[Example], label: usize) -> Transitions {
    let mut counts = [[1.0; 2]; 2];
    for example in examples {
        let Some(gold) = &example.gold[label] else { continue };
        for token in lines(example.input.breaks.iter().copied(), example.input.len()).flat_map(|line| line.skip(1)) {
            if let Some((from, to)) = gold.get(token - 1).zip(gold.get(token)) {
                counts[usize::from(from)][usize::from(to)] += 1.0;
            }
        }
    }
    counts.try_into().unwrap_or(Transitions::FALLBACK)
}

fn example_spans(examples: &[Example], set: &SetInfo) -> Vec<(usize, String)> {
    let mut spans = BTreeSet::new();
    let topics: Vec<_> = (0..set.labels.len()).map(|label| set.label_filter(label)).collect();
    for document in examples.iter().map(|example| example.document) {
        let text = TextIndex::new(&document.text);
        for span in document.gold.iter().flat_map(Gold::counted_spans) {
            if let Some(label) = topics.iter().position(|topic| topic.includes(&span.label)) {
                spans.extend(span.fragments.iter().map(|&range| (label, text.slice(range).to_owned())));
            }
        }
    }
    spans.into_iter().collect()
}

/// The last part of a path says enough, and a scores file may be shared.
pub(crate) fn short_name(spec: &Spec) -> String {
    let Some(source) = &spec.source else { return spec.kind.to_string() };
    let last_part = source.trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next().unwrap_or(source);
    format!("{} ({last_part})", spec.kind)
}

fn record_provenance(tagger: &mut Tagger, documents: usize) {
    let recipe = &tagger.recipe;
    let mut fingerprint = Fingerprint::default();
    for parameter in tagger.members.iter().flat_map(|member| &member.0) {
        fingerprint.add_weights(&parameter.value.data);
    }
    let features = match (&recipe.features, &tagger.sentence_path) {
        (Some(spec), _) => short_name(spec),
        (None, Some(_)) => "learned subwords, and the words of each sentence".to_owned(),
        (None, None) => "learned subwords".to_owned(),
    };
    let facts = [
        ("preset", recipe.preset.to_string()),
        ("features", features),
        ("trained on", format!("{documents} documents")),
        ("seed", recipe.seed.to_string()),
        ("weights", fingerprint.finish()[..12].to_owned()),
    ];
    tagger.set.provenance = facts.map(|(key, value)| (key.to_owned(), value)).into();
}
