//! A model as a folder: a versioned description in JSON, and weights in safetensors.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Progress;
use super::calibration::Calibration;
use super::encoder::checkpoint::Checkpoint;
use super::encoder::dense::Precision;
use super::features::{Features, Source, Spec, skipgram};
use super::nn::matrix::Matrix;
use super::nn::parameters::Parameters;
use super::outputs::Outputs;
use super::recipe::Recipe;
use super::tagger::{Network, Tagger};
use hare_core::corpus::tokens::TOKENIZER;
use hare_core::scores::set::SetInfo;
use hare_core::scores::stored::{Stamp, check_sets};

pub const DESCRIPTION: &str = "model.json";
pub const WEIGHTS: &str = "weights.safetensors";
const FORMAT: &str = "hare-model";
const VERSION: u32 = 1;
const LEARNED_VECTORS: &str = "vectors";

/// The files of a model's folder: each name with its content.
pub type Files = Vec<(&'static str, Vec<u8>)>;

#[derive(Serialize, Deserialize)]
struct Description {
    format: String,
    version: u32,
    tokenizer: String,
    recipe: Recipe,
    set: SetInfo,
    /// Of the encoder or vectors.
    fingerprint: Option<String>,
    calibration: Option<Calibration>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    examples: Vec<(usize, String)>,
}

/// Lookup tables are most of a model, and are stored in half precision.
pub fn weights_file(members: &[Parameters], vectors: Option<&Matrix>) -> Result<Vec<u8>> {
    let named = members.iter().enumerate().flat_map(|(member, parameters)| {
        parameters
            .0
            .iter()
            .map(move |parameter| (format!("{member}.{}", parameter.name), &parameter.value, parameter.is_table))
    });
    let encode = |(name, matrix, halved): (String, &Matrix, bool)| {
        let values = matrix.data.iter();
        let (dtype, bytes): (_, Vec<u8>) = match halved {
            true => (Dtype::F16, values.flat_map(|&value| half::f16::from_f32(value).to_le_bytes()).collect()),
            false => (Dtype::F32, values.flat_map(|value| value.to_le_bytes()).collect()),
        };
        (name, dtype, vec![matrix.rows, matrix.cols], bytes)
    };
    let tensors: Vec<_> =
        named.chain(vectors.map(|table| (LEARNED_VECTORS.to_owned(), table, true))).map(encode).collect();
    let views =
        tensors.iter().map(|(name, dtype, shape, bytes)| Ok((name, TensorView::new(*dtype, shape.clone(), bytes)?)));
    Ok(safetensors::serialize(views.collect::<Result<Vec<_>>>()?, None)?)
}

/// `count` copies of `blank`, filled from the file.
pub fn read_members(weights: &Checkpoint, blank: &Parameters, count: usize) -> Result<Vec<Parameters>> {
    ensure!(count > 0, "the model has no weights");
    let member = |member: usize| {
        let mut parameters = blank.clone();
        for parameter in &mut parameters.0 {
            parameter.value =
                weights.shaped(&format!("{member}.{}", parameter.name), parameter.value.rows, parameter.value.cols)?;
        }
        Ok(parameters)
    };
    (0..count).map(member).collect()
}

pub fn read_description<T: DeserializeOwned>(folder: &Path, format: &str, newest: u32) -> Result<T> {
    let path = folder.join(DESCRIPTION);
    let bytes = std::fs::read(&path)
        .with_context(|| format!("{} is not a model: cannot read {DESCRIPTION}", folder.display()))?;
    let read = || -> Result<T> {
        serde_json::from_slice::<Stamp>(&bytes)?.check(format, newest).map_err(anyhow::Error::msg)?;
        Ok(serde_json::from_slice(&bytes)?)
    };
    read().with_context(|| path.display().to_string())
}

/// Loads the features that a model was trained on, from `moved_to` if given, and refuses any others.
pub fn load_features(
    spec: &Spec,
    fingerprint: Option<&str>,
    moved_to: Option<&str>,
    progress: &dyn Progress,
) -> Result<Features> {
    let (trained_on, source) =
        (spec.source.as_deref().unwrap_or("vectors that it learned"), moved_to.or(spec.source.as_deref()));
    let features = Features::load(&Spec { source: source.map(str::to_owned), ..spec.clone() }, progress)
        .with_context(|| format!("the model needs {trained_on:?}; if that has moved, pass --encoder or --vectors"))?;
    let offered = source.unwrap_or_default();
    ensure!(
        features.fingerprint() == fingerprint,
        "the model was trained on {trained_on:?}, and {offered:?} holds different weights"
    );
    Ok(features)
}

pub fn files(tagger: &Tagger) -> Result<Files> {
    let description = Description {
        format: FORMAT.to_owned(),
        version: VERSION,
        tokenizer: TOKENIZER.to_owned(),
        recipe: tagger.recipe.clone(),
        set: tagger.set.clone(),
        fingerprint: tagger.features.as_ref().and_then(Features::fingerprint).map(str::to_owned),
        calibration: tagger.calibration,
        examples: tagger.examples.clone(),
    };
    let vectors = tagger
        .features
        .as_ref()
        .and_then(|features| if let Source::Learned(table) = &features.source { Some(&**table) } else { None });
    Ok(vec![
        (DESCRIPTION, serde_json::to_vec_pretty(&description)?),
        (WEIGHTS, weights_file(&tagger.members, vectors)?),
    ])
}

pub fn load(
    folder: &Path,
    moved_to: Option<&str>,
    precision: Option<Precision>,
    progress: &dyn Progress,
) -> Result<Tagger> {
    let Description { tokenizer, mut recipe, set, fingerprint, calibration, examples, .. } =
        read_description(folder, FORMAT, VERSION)?;
    ensure!(
        tokenizer == TOKENIZER,
        "the model tokenises by {tokenizer:?}, which this HARE does not know; upgrade HARE"
    );
    check_sets(std::slice::from_ref(&set)).map_err(anyhow::Error::msg)?;
    ensure!(
        recipe.features.is_some() || moved_to.is_none(),
        "the model was trained with no encoder or vectors, and cannot take {moved_to:?}"
    );
    recipe.features.iter_mut().for_each(|spec| spec.precision = precision.unwrap_or(spec.precision));
    let weights = Checkpoint::open(&folder.join(WEIGHTS))?;
    let mut features = recipe
        .features
        .as_ref()
        .map(|spec| load_features(spec, fingerprint.as_deref(), moved_to, progress))
        .transpose()?;
    if let Some(Features { source: source @ Source::Unlearned, .. }) = &mut features {
        *source = Source::Learned(weights.shaped(LEARNED_VECTORS, skipgram::BUCKETS, skipgram::DIMENSIONS)?.into());
    }
    let outputs = Outputs::new(&recipe, set.labels.len());
    let (network, blank) = Network::new(&recipe, features.as_ref(), outputs, &mut fastrand::Rng::with_seed(0))?;
    Ok(Tagger {
        members: read_members(&weights, &blank, recipe.seeds)?,
        recipe,
        set,
        features,
        network,
        calibration,
        examples,
    })
}
