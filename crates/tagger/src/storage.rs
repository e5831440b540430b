//! A model as two files: a versioned description in JSON, and weights in safetensors.

use fastrand::Rng;
use half::f16;
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::calibration::Calibration;
use crate::features::{Features, Source, skipgram};
use crate::nn::matrix::Matrix;
use crate::nn::parameters::Parameters;
use crate::outputs::Outputs;
use crate::recipe::Recipe;
use crate::sentence_path::SentencePath;
use crate::spec::{Kind, Precision, Spec};
use crate::tagger::{Network, Tagger};
use crate::weights::Weights;
use crate::{Error, Result};
use hare_core::corpus::tokens::TOKENIZER;
use hare_core::scores::set::SetInfo;
use hare_core::scores::stored::{Stamp, check_sets};

pub const DESCRIPTION: &str = "model.json";
pub const WEIGHTS: &str = "weights.safetensors";
const FORMAT: &str = "hare-model";
/// Version 2 adds the distilled preset, the sentence path and abbreviations. A model with none is written as version 1.
const VERSION: u32 = 2;
const LEARNED_VECTORS: &str = "vectors";

/// The content of a model's files.
#[derive(PartialEq)]
pub struct Saved {
    pub description: Vec<u8>,
    /// Only eHealth-KD's baseline has none.
    pub weights: Option<Vec<u8>>,
}

/// The vectors or encoder that a model was trained on, which are not stored with it.
pub struct Needed<'a> {
    pub spec: &'a Spec,
    pub fingerprint: Option<&'a str>,
}

impl Needed<'_> {
    pub(crate) fn name(&self) -> String {
        self.spec.source.clone().unwrap_or_else(|| "vectors that it learned".to_owned())
    }

    /// Refuses any features but those of training.
    pub(crate) fn accept(&self, offered: Option<Features>) -> Result<Features> {
        let Some(offered) = offered else { return Err(Error::NeedsPretrained { needed: self.name(), source: None }) };
        if offered.fingerprint() != self.fingerprint {
            let offered = offered.spec.source.unwrap_or_default();
            return Err(Error::OtherPretrained { needed: self.name(), offered });
        }
        Ok(offered)
    }
}

/// All of a tagger but its weights.
#[derive(Serialize, Deserialize)]
pub struct Description {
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
    /// The first release did not record this.
    weights_sha256: Option<String>,
}

impl Description {
    /// `file` is what errors call the bytes.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self> {
        let description: Self = parse_versioned(file, bytes, FORMAT, VERSION)?;
        if description.tokenizer != TOKENIZER {
            return Err(Error::UnknownTokenizer(description.tokenizer));
        }
        check_sets(std::slice::from_ref(&description.set)).map_err(|cause| Error::malformed(file, cause))?;
        Ok(description)
    }

    /// Runs the encoder at another precision than in training, and says so in the scores.
    /// False if the model has no encoder that can.
    pub fn set_precision(&mut self, precision: Precision) -> bool {
        let Some(spec) = self.recipe.features.as_mut().filter(|spec| spec.kind == Kind::Bert) else { return false };
        spec.exact_outliers |= spec.precision != precision;
        spec.precision = precision;
        self.set.provenance.insert("precision".to_owned(), precision.to_string());
        true
    }

    /// Refuses a model that cannot run from its own two files, as it must in a page.
    pub fn check_portable(&self) -> Result<()> {
        self.needed().map_or(Ok(()), |needed| Err(Error::NotPortable(needed.name())))
    }

    /// The description's file. The training text's spans stay in it only if `with_examples`.
    pub fn into_file(mut self, with_examples: bool) -> Result<Vec<u8>> {
        self.examples.retain(|_| with_examples);
        // Where the teacher's encoder lay is of no use to anyone else.
        if let Some(spec) = self.recipe.teacher.as_mut().and_then(|teacher| teacher.features.as_mut()) {
            spec.source = None;
        }
        description_file(&self)
    }

    pub fn needed(&self) -> Option<Needed<'_>> {
        let spec = self.recipe.features.as_ref().filter(|spec| !spec.is_learned())?;
        Some(Needed { spec, fingerprint: self.fingerprint.as_deref() })
    }

    /// `pretrained` is what [`Self::needed`] asks for.
    pub fn into_tagger(self, file: &str, weights: Vec<u8>, pretrained: Option<Features>) -> Result<Tagger> {
        let weights = checked_weights(file, weights, self.weights_sha256.as_deref())?;
        let features = match (self.needed(), &self.recipe.features) {
            (Some(needed), _) => Some(needed.accept(pretrained)?),
            (None, Some(spec)) => {
                let table = weights.shaped(LEARNED_VECTORS, skipgram::BUCKETS, skipgram::DIMENSIONS)?;
                Some(Features { spec: spec.clone(), source: Source::Learned(table.into()) })
            }
            (None, None) => None,
        };
        let Self { recipe, set, calibration, examples, .. } = self;
        let outputs = Outputs::new(&recipe, set.labels.len());
        let (network, blank) = Network::new(&recipe, features.as_ref(), outputs, &mut Rng::with_seed(0))?;
        let members = read_members(&weights, &blank, recipe.seeds)?;
        let sentence_path = SentencePath::read(&weights, set.labels.len())?;
        Ok(Tagger { recipe, set, features, network, members, sentence_path, calibration, examples })
    }
}

/// Whether a file that starts so describes a model of either kind.
pub fn is_description(head: &str) -> bool {
    head.split('"').take(8).any(|part| part == FORMAT || part == crate::kd::storage::FORMAT)
}

/// Loads a tagger that needs no pretrained vectors or encoder, as a `fast` one never does.
pub fn from_bytes(description: &[u8], weights: Vec<u8>) -> Result<Tagger> {
    let description = Description::parse(DESCRIPTION, description)?;
    description.check_portable()?;
    description.into_tagger(WEIGHTS, weights, None)
}

pub fn to_bytes(tagger: &Tagger) -> Result<Saved> {
    let features = tagger.features.as_ref();
    let mut others =
        Vec::from_iter(features.and_then(Features::learned_table).map(|table| (LEARNED_VECTORS, table.clone(), true)));
    others.extend(tagger.sentence_path.iter().flat_map(SentencePath::tensors));
    let weights = weights_file(&tagger.members, &others)?;
    let Recipe { teacher, follows_abbreviations, .. } = &tagger.recipe;
    let needs_newest = tagger.sentence_path.is_some() || teacher.is_some() || *follows_abbreviations;
    let description = Description {
        format: FORMAT.to_owned(),
        version: if needs_newest { VERSION } else { 1 },
        tokenizer: TOKENIZER.to_owned(),
        recipe: tagger.recipe.clone(),
        set: tagger.set.clone(),
        fingerprint: features.and_then(Features::fingerprint).map(str::to_owned),
        calibration: tagger.calibration,
        examples: tagger.examples.clone(),
        weights_sha256: Some(sha256(&weights)),
    };
    Ok(Saved { description: description_file(&description)?, weights: Some(weights) })
}

/// The tagger as its files would give it back, since storing rounds some weights.
pub(crate) fn as_stored(tagger: Tagger) -> Result<Tagger> {
    let Saved { description, weights } = to_bytes(&tagger)?;
    Description::parse(DESCRIPTION, &description)?.into_tagger(WEIGHTS, weights.unwrap_or_default(), tagger.features)
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

pub(crate) fn checked_weights(file: &str, bytes: Vec<u8>, recorded_sha256: Option<&str>) -> Result<Weights> {
    if recorded_sha256.is_some_and(|recorded| recorded != sha256(&bytes)) {
        return Err(Error::OtherWeights { file: file.to_owned() });
    }
    Weights::from_safetensors(file, bytes)
}

pub(crate) fn description_file(description: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec_pretty(description).map_err(|error| Error::Unstorable(error.into()))
}

/// The version is read first, so that a newer file is known as such.
pub(crate) fn parse_versioned<T: DeserializeOwned>(file: &str, bytes: &[u8], format: &str, newest: u32) -> Result<T> {
    let stamp: Stamp = serde_json::from_slice(bytes).map_err(|error| Error::malformed(file, error))?;
    stamp.check(format, newest).map_err(|cause| Error::malformed(file, cause))?;
    serde_json::from_slice(bytes).map_err(|error| Error::malformed(file, error))
}

struct StoredTensor {
    name: String,
    dtype: Dtype,
    shape: Vec<usize>,
    bytes: Vec<u8>,
}

impl StoredTensor {
    /// Lookup tables are most of a model, and are stored in half precision.
    fn new(name: String, matrix: &Matrix, is_table: bool) -> Self {
        let shape = vec![matrix.rows, matrix.cols];
        if is_table {
            let bytes = matrix.data.iter().flat_map(|&value| f16::from_f32(value).to_le_bytes()).collect();
            Self { name, dtype: Dtype::F16, shape, bytes }
        } else {
            let bytes = matrix.data.iter().flat_map(|value| value.to_le_bytes()).collect();
            Self { name, dtype: Dtype::F32, shape, bytes }
        }
    }
}

/// `others` are further tensors, each with its name and whether it is a lookup table.
pub(crate) fn weights_file(members: &[Parameters], others: &[(&str, Matrix, bool)]) -> Result<Vec<u8>> {
    let mut tensors = Vec::new();
    for (member, parameters) in members.iter().enumerate() {
        for parameter in &parameters.0 {
            let name = format!("{member}.{}", parameter.name);
            tensors.push(StoredTensor::new(name, &parameter.value, parameter.is_table));
        }
    }
    for (name, matrix, is_table) in others {
        tensors.push(StoredTensor::new((*name).to_owned(), matrix, *is_table));
    }
    let unstorable = |error: safetensors::SafeTensorError| Error::Unstorable(error.into());
    let mut views = Vec::new();
    for StoredTensor { name, dtype, shape, bytes } in &tensors {
        views.push((name, TensorView::new(*dtype, shape.clone(), bytes).map_err(unstorable)?));
    }
    safetensors::serialize(views, None).map_err(unstorable)
}

/// `count` copies of `blank`, filled from the file.
pub(crate) fn read_members(weights: &Weights, blank: &Parameters, count: usize) -> Result<Vec<Parameters>> {
    if count == 0 {
        return Err(Error::NoWeights);
    }
    let mut members = Vec::new();
    for member in 0..count {
        let mut parameters = blank.clone();
        for parameter in &mut parameters.0 {
            let name = format!("{member}.{}", parameter.name);
            parameter.value = weights.shaped(&name, parameter.value.rows, parameter.value.cols)?;
        }
        members.push(parameters);
    }
    Ok(members)
}
