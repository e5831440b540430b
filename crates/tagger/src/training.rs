//! Trains a tagger: labels, transitions, early stopping, then calibration and settings from dev.

use std::collections::BTreeSet;

use fastrand::Rng;
use rayon::prelude::*;

use crate::calibration::Histogram;
use crate::epoch::{self, Example, Pool, Trainee};
use crate::features::{Features, Source, skipgram};
use crate::fingerprint::Fingerprint;
use crate::input::{Input, batches};
use crate::nn::parameters::Parameters;
use crate::outputs::Outputs;
use crate::recipe::{Preset, Recipe};
use crate::spec::Spec;
use crate::split::{Corpus, Split};
use crate::tagger::{GROUP_TOKENS, Network, Tagger};
use crate::{Error, Part, Progress, Result};
use hare_core::analysis::metrics::Confusion;
use hare_core::analysis::recommend::recommend;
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
    mut features: Option<Features>,
    gold_labels: &[String],
    split: &Split,
    progress: &dyn Progress,
) -> Result<Trained> {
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
    let outputs = Outputs::new(recipe, set.labels.len());
    let (network, _) = Network::new(recipe, features.as_ref(), outputs, &mut rng)?;
    let examples = if recipe.keep_examples { example_spans(&train, &set) } else { Vec::new() };
    let mut tagger =
        Tagger { recipe: recipe.clone(), set, features, network, members: Vec::new(), calibration: None, examples };
    progress.start("Training", recipe.seeds * recipe.epochs);
    for _ in 0..recipe.seeds {
        let member = fit(&tagger, &train, &dev, rng.fork(), progress)?;
        tagger.members.push(member);
    }
    let dev_figure = calibrate_on_dev(&mut tagger, &dev)?;
    record_provenance(&mut tagger, train.len());
    Ok(Trained { tagger, dev_figure, training_documents: split.training.len(), dev_documents: split.dev.len() })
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

fn inputs<'a>(examples: &'a [Example]) -> Vec<&'a Input<'a>> {
    examples.iter().map(|example| &example.input).collect()
}

fn examples<'a>(documents: &[&'a Document], recipe: &Recipe, set: &SetInfo) -> Vec<Example<'a>> {
    let example = |&document: &&'a Document| {
        let input = Input::new(document, recipe.breaks, recipe.longest_passage());
        let gold = (0..set.labels.len())
            .map(|label| document.gold.as_ref()?.on_tokens(&input.tokens, &set.label_filter(label)))
            .collect();
        Some(Example { document, input, gold }).filter(|example| example.gold.iter().any(Option::is_some))
    };
    documents.par_iter().filter_map(example).collect()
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

/// A network after one of its epochs, and how it did on dev.
struct Snapshot {
    figure: f64,
    epoch: usize,
    weights: Parameters,
}

/// Trains one network, and returns its weights from the epoch that did best on dev.
fn fit(
    tagger: &Tagger,
    train: &[Example],
    dev: &[Example],
    mut rng: Rng,
    progress: &dyn Progress,
) -> Result<Parameters> {
    let recipe = &tagger.recipe;
    let mut pool = Pool::new(tagger, train);
    let (_, initial) = Network::new(recipe, tagger.features.as_ref(), tagger.outputs(), &mut rng)?;
    let mut best = Snapshot { figure: f64::MIN, epoch: 0, weights: initial.clone() };
    let mut trainee = Trainee::new(initial, recipe.learning_rate, recipe.preset != Preset::Paper, rng);
    for epoch in 1..=recipe.epochs {
        epoch::run(tagger, &mut trainee, &mut pool, train)?;
        let figure = judge(tagger, std::slice::from_ref(trainee.weights()), dev)?.figure(recipe);
        progress.advance(1);
        progress.status(&format!("epoch {epoch}, dev F{} {figure:.3}", recipe.beta));
        if figure > best.figure + recipe.min_gain {
            best = Snapshot { figure, epoch, weights: trainee.weights().clone() };
        } else if epoch - best.epoch >= recipe.patience {
            progress.advance(recipe.epochs - epoch);
            break;
        }
    }
    if !best.weights.are_finite() {
        return Err(Error::Diverged);
    }
    Ok(best.weights)
}

/// Uncalibrated scores against gold, pooled over the labels.
#[derive(Default)]
struct DevCounts {
    histogram: Histogram,
    at_half: Confusion,
}

impl DevCounts {
    fn add(&mut self, probability: f32, relevant: bool) {
        self.histogram.add(probability.into(), relevant);
        let predicted = usize::from(probability >= 0.5);
        let gold = usize::from(relevant);
        self.at_half = self.at_half + Confusion { tokens: 1, predicted, gold, right: predicted * gold };
    }

    /// A sequence model's threshold is chosen afterwards, so it is judged at its best one.
    fn figure(&self, recipe: &Recipe) -> f64 {
        if recipe.preset == Preset::Paper {
            self.at_half.f(recipe.beta).unwrap_or(0.0)
        } else {
            self.histogram.best_f(recipe.beta)
        }
    }
}

fn judge(tagger: &Tagger, members: &[Parameters], dev: &[Example]) -> Result<DevCounts> {
    let mut counts = DevCounts::default();
    for group in batches(dev, GROUP_TOKENS, |example| example.input.len()) {
        for (example, probabilities) in group.iter().zip(tagger.probabilities(members, &inputs(group))?) {
            for (label, gold) in example.gold.iter().enumerate() {
                let Some(gold) = gold else { continue };
                for (token, belief) in tagger.outputs().beliefs(&probabilities, label).enumerate() {
                    if let Some(relevant) = gold.get(token) {
                        counts.add(belief.relevant, relevant);
                    }
                }
            }
        }
    }
    Ok(counts)
}

/// Calibrates and chooses settings on dev. The paper's tagger keeps the paper's.
fn calibrate_on_dev(tagger: &mut Tagger, dev: &[Example]) -> Result<f64> {
    let counts = judge(tagger, &tagger.members, dev)?;
    if tagger.recipe.preset == Preset::Paper {
        return Ok(counts.figure(&tagger.recipe));
    }
    tagger.calibration = Some(counts.histogram.fit());
    let annotations = tagger.annotate(&inputs(dev), Score::ZERO)?;
    let scored: Vec<_> = dev.iter().map(|example| example.document).zip(&annotations).collect();
    Ok(recommend(&mut tagger.set, &scored, tagger.recipe.beta))
}

/// The last part of a path says enough, and a scores file may be shared.
fn short_name(spec: &Spec) -> String {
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
    let features = recipe.features.as_ref().map_or("learned subwords".to_owned(), short_name);
    let facts = [
        ("preset", recipe.preset.to_string()),
        ("features", features),
        ("trained on", format!("{documents} documents")),
        ("seed", recipe.seed.to_string()),
        ("weights", fingerprint.finish()[..12].to_owned()),
    ];
    tagger.set.provenance = facts.map(|(key, value)| (key.to_owned(), value)).into();
}
