//! The distilled preset: a teacher over an encoder scores unlabelled text, and a small model learns from those scores.
//!
//! Each of the teacher's networks, and its scores for each document, go to the cache as they are made. So a run that
//! was killed takes up where it stopped, and another student costs no second teacher.

use std::collections::HashSet;

use rayon::prelude::*;

use crate::example::Example;
use crate::features::Features;
use crate::features::frozen::Frozen;
use crate::fingerprint::Fingerprint;
use crate::input::{Input, batches};
use crate::pretrained::cache::Cache;
use crate::recipe::Recipe;
use crate::split::Split;
use crate::tagger::{ENCODED_GROUP_TOKENS, Network, Tagger};
use crate::training::{Trained, Training, short_name};
use crate::{Error, Progress, Result};
use fastrand::Rng;
use hare_core::corpus::Document;
use hare_core::corpus::grouping::wording;
use hare_core::corpus::metadata::value_key;

/// Those of `documents` that a student may learn from. Whatever labels they have are never read.
///
/// A dev text is left out, and with `group_by` all of its group, so that dev stays unseen. So is a training text, whose
/// gold is better than a teacher's word.
pub fn usable<'a>(documents: &'a [Document], split: &Split, group_by: Option<&str>) -> Result<Vec<&'a Document>> {
    let group = |document: &Document| Some(value_key(&document.column(group_by?)?));
    let labelled: HashSet<String> = split.training.iter().chain(&split.dev).filter_map(|own| wording(own)).collect();
    let dev_groups: HashSet<String> = split.dev.iter().filter_map(|document| group(document)).collect();
    let is_usable = |document: &&Document| {
        wording(document).is_some_and(|words| !labelled.contains(&words))
            && group(document).is_none_or(|group| !dev_groups.contains(&group))
    };
    let usable: Vec<&Document> = documents.iter().filter(is_usable).collect();
    if usable.is_empty() { Err(Error::NothingUnlabelled) } else { Ok(usable) }
}

/// What a teacher needs.
pub struct Tuition<'a> {
    pub features: Option<Features>,
    /// From [`usable`].
    pub unlabelled: Vec<&'a Document>,
    pub cache: Cache,
}

pub fn distil(
    recipe: &Recipe,
    tuition: Tuition,
    gold_labels: &[String],
    split: &Split,
    progress: &dyn Progress,
) -> Result<Trained> {
    let Tuition { features, unlabelled, cache } = tuition;
    let teacher_recipe = recipe.teacher.as_deref().ok_or(Error::NoUnlabelled)?;
    let key = teacher_key(teacher_recipe, features.as_ref(), split);
    let training = Training::begin(teacher_recipe, features, gold_labels, split, progress)?;
    let teacher = train_teacher(training, &key, &cache, progress)?;
    progress.note(&format!("The teacher's F{} is {:.3} on dev.", recipe.beta, teacher.dev_figure));

    let mut student = Training::begin(recipe, None, gold_labels, split, progress)?;
    student.train.extend(teach(&teacher.tagger, &unlabelled, &key, &cache, progress)?);
    drop(teacher);
    progress.note("Training the student.");
    let mut trained = student.run(progress)?;
    let encoder = recipe.pretrained().map(short_name).unwrap_or_default();
    let fact = format!("best over {encoder}, on {} unlabelled documents", unlabelled.len());
    trained.tagger.set.provenance.insert("taught by".to_owned(), fact);
    Ok(trained)
}

/// Everything that the teacher depends on.
fn teacher_key(recipe: &Recipe, features: Option<&Features>, split: &Split) -> String {
    let mut key = Fingerprint::default();
    key.add(
        format!("teacher {} {recipe:?} {:?}", env!("CARGO_PKG_VERSION"), features.map(Features::fingerprint))
            .as_bytes(),
    );
    for side in [&split.training, &split.dev] {
        key.add(&side.len().to_le_bytes());
        for Document { text, given_tokens, gold, .. } in side {
            key.add(format!("{text:?} {given_tokens:?} {gold:?}").as_bytes());
        }
    }
    key.finish()
}

fn train_teacher(mut training: Training, key: &str, cache: &Cache, progress: &dyn Progress) -> Result<Trained> {
    let Tagger { recipe, features, .. } = &training.tagger;
    let Recipe { seeds, epochs, .. } = *recipe;
    let (_, blank) = Network::new(recipe, features.as_ref(), training.tagger.outputs(), &mut Rng::with_seed(0))?;
    progress.start("Training the teacher", seeds * epochs);
    for member in 0..seeds {
        let key = format!("{key}-{member}");
        let rng = training.rng.fork();
        let weights = if let Some(kept) = cache.get(&key, blank.count()) {
            progress.note(&format!("The teacher's network {} of {seeds} is kept from an earlier run.", member + 1));
            progress.advance(epochs);
            blank.filled_from(&kept)
        } else {
            progress.note(&format!("Training the teacher's network {} of {seeds}.", member + 1));
            let weights = training.fit_member(rng, progress)?;
            cache.put(&key, &weights.flattened())?;
            weights
        };
        training.tagger.members.push(weights);
    }
    training.finish(progress)
}

fn teach<'a>(
    teacher: &Tagger,
    documents: &[&'a Document],
    teacher_key: &str,
    cache: &Cache,
    progress: &dyn Progress,
) -> Result<Vec<Example<'a>>> {
    let inputs: Vec<Input> = documents.par_iter().map(|document| teacher.input(document)).collect();
    let cols = teacher.outputs().width();
    let key = |at: usize| {
        let mut key = Fingerprint::default();
        key.add(format!("{teacher_key} {:?} {:?}", documents[at].text, documents[at].given_tokens).as_bytes());
        key.finish()
    };
    let kept = |at: usize| Some(Frozen { values: cache.get(&key(at), inputs[at].len() * cols)?, cols, pieces: None });
    let mut scores: Vec<Option<Frozen>> = (0..inputs.len()).map(kept).collect();
    let missing: Vec<usize> = (0..inputs.len()).filter(|&at| scores[at].is_none()).collect();
    if missing.len() < inputs.len() {
        progress
            .note(&format!("Documents that the teacher scored in an earlier run: {}.", inputs.len() - missing.len()));
    }

    progress.start("Scoring the unlabelled text", missing.iter().map(|&at| inputs[at].len()).sum());
    let mut done = inputs.len() - missing.len();
    for group in batches(&missing, ENCODED_GROUP_TOKENS, |&at| inputs[at].len()) {
        progress.carry_on()?;
        let group_inputs: Vec<&Input> = group.iter().map(|&at| &inputs[at]).collect();
        for (&at, probabilities) in group.iter().zip(teacher.probabilities(&teacher.members, &group_inputs)?) {
            let frozen = Frozen::new(&probabilities, None);
            cache.put(&key(at), &frozen.values)?;
            scores[at] = Some(frozen);
        }
        done += group.len();
        progress.advance(group_inputs.iter().map(|input| input.len()).sum());
        progress.status(&format!("{done} of {} documents scored by the teacher", inputs.len()));
    }
    let taught = documents.iter().zip(inputs).zip(scores.into_iter().flatten());
    Ok(taught.map(|((document, input), scores)| Example::taught(document, input, scores)).collect())
}
