//! Trains a tagger: labels, transitions, early stopping, then calibration and settings from dev.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};
use fastrand::Rng;
use rayon::prelude::*;

use super::Progress;
use super::calibration::Evidence;
use super::epoch::{self, Example, Pool, Trainee};
use super::features::{Features, Fingerprint, Source, skipgram};
use super::input::{Input, batches};
use super::nn::parameters::Parameters;
use super::outputs::Outputs;
use super::recipe::{Preset, Recipe};
use super::tagger::{GROUP_TOKENS, Network, Tagger};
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
}

/// The gold labels that a recipe trains on, given all of its documents.
pub fn gold_labels(recipe: &Recipe, documents: &[&Document]) -> Result<Vec<String>> {
    let spans = documents.iter().flat_map(|document| &document.gold).flat_map(Gold::counted_spans);
    let present: BTreeSet<&String> = spans.map(|span| &span.label).collect();
    ensure!(!present.is_empty(), "the training documents have no gold spans");
    match recipe.labels.iter().find(|label| !present.contains(label)) {
        Some(unknown) => bail!("no span is labelled {unknown:?}; the labels are {present:?}"),
        None => Ok(present
            .into_iter()
            .filter(|label| recipe.labels.is_empty() || recipe.labels.contains(label))
            .cloned()
            .collect()),
    }
}

/// `gold_labels` may hold labels that `train` happens to lack, so that every fold has the same ones.
pub fn train(
    recipe: &Recipe,
    mut features: Option<Features>,
    gold_labels: &[String],
    [train, dev]: [&[&Document]; 2],
    progress: &dyn Progress,
) -> Result<Trained> {
    let labels = match recipe.mode {
        Mode::Binary => vec![Label {
            gold_labels: Some(gold_labels.to_vec()),
            any_gold: recipe.labels.is_empty(),
            ..Label::named(RELEVANT)
        }],
        _ => gold_labels.iter().map(Label::named).collect(),
    };
    let mut set =
        SetInfo { mode: recipe.mode, labels, breaks: recipe.breaks, ..SetInfo::binary(recipe.preset.to_string()) };
    let (train, dev) = (examples(train, recipe, &set), examples(dev, recipe, &set));
    for (examples, name) in [(&train, "training"), (&dev, "dev")] {
        let is_relevant = |example: &Example| example.gold.iter().flatten().any(|gold| gold.relevant.count() > 0);
        ensure!(
            examples.iter().any(is_relevant),
            "the {name} documents have no relevant token; label more, or pass --dev"
        );
    }
    set.labels
        .iter_mut()
        .enumerate()
        .for_each(|(index, label)| label.transitions = Some(count_transitions(&train, index)));

    let mut rng = Rng::with_seed(recipe.seed);
    if let Some(features) = &mut features {
        if matches!(features.source, Source::Unlearned) {
            features.source = Source::Learned(skipgram::learn(&inputs(&train), &mut rng, progress).into());
        }
        features.prepare(&[inputs(&train), inputs(&dev)].concat(), progress)?;
    }
    let outputs = Outputs::new(recipe, set.labels.len());
    let network = Network::new(recipe, features.as_ref(), outputs, &mut rng)?.0;
    let examples = if recipe.keep_examples { example_spans(&train, &set) } else { Vec::new() };
    let mut tagger =
        Tagger { recipe: recipe.clone(), set, features, network, members: Vec::new(), calibration: None, examples };
    progress.start("Training", recipe.seeds * recipe.epochs);
    for _ in 0..recipe.seeds {
        let member = fit(&tagger, &train, &dev, rng.fork(), progress)?;
        tagger.members.push(member);
    }
    let dev_figure = calibrate_on_dev(&mut tagger, &dev)?;
    describe(&mut tagger, train.len());
    Ok(Trained { tagger, dev_figure })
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
    for (example, gold) in examples.iter().filter_map(|example| Some((example, example.gold[label].as_ref()?))) {
        for token in lines(example.input.breaks.iter().copied(), example.input.len()).flat_map(|line| line.skip(1)) {
            if let Some((from, to)) = gold.get(token - 1).zip(gold.get(token)) {
                counts[usize::from(from)][usize::from(to)] += 1.0;
            }
        }
    }
    counts.try_into().unwrap_or(Transitions::FALLBACK)
}

fn example_spans(examples: &[Example], set: &SetInfo) -> Vec<(usize, String)> {
    let (mut spans, topics): (_, Vec<_>) =
        (BTreeSet::new(), (0..set.labels.len()).map(|label| set.label_filter(label)).collect());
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

/// Trains one network, and returns its weights from the epoch that did best on dev.
fn fit(
    tagger: &Tagger,
    train: &[Example],
    dev: &[Example],
    mut rng: Rng,
    progress: &dyn Progress,
) -> Result<Parameters> {
    let (recipe, mut pool) = (&tagger.recipe, Pool::new(tagger, train));
    let initial = Network::new(recipe, tagger.features.as_ref(), tagger.outputs(), &mut rng)?.1;
    let mut best = (f64::MIN, 0, initial.clone());
    let mut learner = Trainee::new(initial, recipe.learning_rate, recipe.preset != Preset::Paper, rng);
    for epoch in 1..=recipe.epochs {
        epoch::run(tagger, &mut learner, &mut pool, train)?;
        let (evidence, at_half) = judge(tagger, std::slice::from_ref(learner.weights()), dev)?;
        // A sequence model's threshold is chosen afterwards, so it is judged at its best one.
        let figure = if recipe.preset == Preset::Paper {
            at_half.f(recipe.beta).unwrap_or(0.0)
        } else {
            evidence.best_f(recipe.beta)
        };
        progress.advance(1);
        progress.status(&format!("epoch {epoch}, dev F{} {figure:.3}", recipe.beta));
        if figure > best.0 + recipe.min_gain {
            best = (figure, epoch, learner.weights().clone());
        } else if epoch - best.1 >= recipe.patience {
            progress.advance(recipe.epochs - epoch);
            break;
        }
    }
    let finite = best.2.0.iter().all(|parameter| parameter.value.data.iter().all(|weight| weight.is_finite()));
    ensure!(finite, "training diverged; lower --learning-rate");
    Ok(best.2)
}

/// Uncalibrated scores against gold, pooled over the labels, and the counts at a threshold of 0.5.
fn judge(tagger: &Tagger, members: &[Parameters], dev: &[Example]) -> Result<(Evidence, Confusion)> {
    let (mut evidence, mut counts) = (Evidence::default(), Confusion::default());
    for group in batches(dev, GROUP_TOKENS, |example| example.input.len()) {
        for (example, probabilities) in group.iter().zip(tagger.probabilities(members, &inputs(group))?) {
            for (label, gold) in
                example.gold.iter().enumerate().filter_map(|(label, gold)| Some((label, gold.as_ref()?)))
            {
                for (token, belief) in tagger.outputs().beliefs(&probabilities, label).enumerate() {
                    let Some(relevant) = gold.get(token) else { continue };
                    evidence.add(belief.relevant.into(), relevant);
                    let (predicted, gold) = (usize::from(belief.relevant >= 0.5), usize::from(relevant));
                    counts = counts + Confusion { tokens: 1, predicted, gold, right: predicted * gold };
                }
            }
        }
    }
    Ok((evidence, counts))
}

/// Calibrates and chooses settings on dev. The paper's tagger keeps the paper's.
fn calibrate_on_dev(tagger: &mut Tagger, dev: &[Example]) -> Result<f64> {
    let (evidence, at_half) = judge(tagger, &tagger.members, dev)?;
    if tagger.recipe.preset == Preset::Paper {
        return Ok(at_half.f(tagger.recipe.beta).unwrap_or(0.0));
    }
    tagger.calibration = Some(evidence.fit());
    let annotations = tagger.annotate(&inputs(dev), Score::ZERO)?;
    let scored: Vec<_> = dev.iter().map(|example| example.document).zip(&annotations).collect();
    Ok(recommend(&mut tagger.set, &scored, tagger.recipe.beta))
}

fn describe(tagger: &mut Tagger, documents: usize) {
    let (recipe, mut fingerprint) = (&tagger.recipe, Fingerprint::default());
    tagger
        .members
        .iter()
        .flat_map(|member| &member.0)
        .for_each(|parameter| fingerprint.add_weights(&parameter.value.data));
    let features =
        recipe.features.as_ref().map_or("learned subwords".to_owned(), |spec| match spec.source.as_deref() {
            // The last part of a path says enough, and a scores file may be shared.
            Some(source) => format!(
                "{} ({})",
                spec.kind,
                source.trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next().unwrap_or(source)
            ),
            None => spec.kind.to_string(),
        });
    let facts = [
        ("preset", recipe.preset.to_string()),
        ("features", features),
        ("trained on", format!("{documents} documents")),
        ("seed", recipe.seed.to_string()),
        ("weights", fingerprint.finish()[..12].to_owned()),
    ];
    tagger.set.provenance = facts.map(|(key, value)| (key.to_owned(), value)).into();
}
