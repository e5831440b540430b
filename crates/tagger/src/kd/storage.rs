//! An eHealth-KD model's files, laid out like a tagger's.

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use super::Model;
use super::baseline::Baseline;
use super::network::Network;
use super::system::{Scheme, System};
use crate::features::Features;
use crate::spec::Spec;
use crate::storage::{
    Needed, Saved, checked_weights, description_file, parse_versioned, read_members, sha256, weights_file,
};
use crate::{Error, Result};
use hare_core::corpus::tokens::TOKENIZER;

pub(crate) const FORMAT: &str = "hare-kd-model";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stamped {
    format: String,
    version: u32,
    tokenizer: String,
    model: Description,
}

/// A whole baseline, or all of a system but its weights.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Description {
    Baseline(Baseline),
    System(Box<SystemDescription>),
}

#[derive(Serialize, Deserialize)]
pub struct SystemDescription {
    scheme: Scheme,
    features: Spec,
    fingerprint: Option<String>,
    seeds: usize,
    /// The first release did not record this.
    weights_sha256: Option<String>,
}

impl Description {
    /// `file` is what errors call the bytes.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self> {
        let stamped: Stamped = parse_versioned(file, bytes, FORMAT, VERSION)?;
        if let Self::System(system) = &stamped.model
            && (system.scheme.classes.is_empty() || system.features.source.is_none())
        {
            return Err(Error::malformed(file, "it is damaged"));
        }
        Ok(stamped.model)
    }
}

impl SystemDescription {
    pub fn needed(&self) -> Needed<'_> {
        Needed { spec: &self.features, fingerprint: self.fingerprint.as_deref() }
    }

    /// `features` is what [`Self::needed`] asks for.
    pub fn into_model(self, file: &str, weights: Vec<u8>, features: Features) -> Result<Model> {
        let features = self.needed().accept(Some(features))?;
        let weights = checked_weights(file, weights, self.weights_sha256.as_deref())?;
        let scheme = self.scheme;
        let (network, blank) =
            Network::new(&features, scheme.classes.len(), scheme.relations.len(), &mut Rng::with_seed(0));
        let members = read_members(&weights, &blank, self.seeds)?;
        Ok(Model::System(Box::new(System { scheme, features, network, members })))
    }
}

pub fn to_bytes(model: Model) -> Result<Saved> {
    let system = match model {
        Model::Baseline(baseline) => return saved(Description::Baseline(baseline), None),
        Model::System(system) => *system,
    };
    let weights = weights_file(&system.members, &[])?;
    let description = SystemDescription {
        scheme: system.scheme,
        fingerprint: system.features.fingerprint().map(str::to_owned),
        features: system.features.spec,
        seeds: system.members.len(),
        weights_sha256: Some(sha256(&weights)),
    };
    saved(Description::System(Box::new(description)), Some(weights))
}

fn saved(model: Description, weights: Option<Vec<u8>>) -> Result<Saved> {
    let stamped = Stamped { format: FORMAT.to_owned(), version: VERSION, tokenizer: TOKENIZER.to_owned(), model };
    Ok(Saved { description: description_file(&stamped)?, weights })
}
