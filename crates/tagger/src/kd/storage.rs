//! An eHealth-KD model as a folder, laid out like a tagger's.

use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::Model;
use super::baseline::Baseline;
use super::network::Network;
use super::system::{Scheme, System};
use crate::Progress;
use crate::encoder::checkpoint::Checkpoint;
use crate::features::Spec;
use crate::storage::{DESCRIPTION, Files, WEIGHTS, load_features, read_description, read_members, weights_file};
use hare_core::corpus::tokens::TOKENIZER;

const FORMAT: &str = "hare-kd-model";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Description {
    format: String,
    version: u32,
    tokenizer: String,
    model: Stored,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Stored {
    Baseline(Baseline),
    System { scheme: Scheme, features: Spec, fingerprint: Option<String>, seeds: usize },
}

pub fn files(model: Model) -> Result<Files> {
    let (model, weights) = match model {
        Model::Baseline(baseline) => (Stored::Baseline(baseline), None),
        Model::System(system) => {
            let System { scheme, features, members, .. } = *system;
            let fingerprint = features.fingerprint().map(str::to_owned);
            (
                Stored::System { scheme, features: features.spec, fingerprint, seeds: members.len() },
                Some(weights_file(&members, None)?),
            )
        }
    };
    let description =
        Description { format: FORMAT.to_owned(), version: VERSION, tokenizer: TOKENIZER.to_owned(), model };
    Ok([(DESCRIPTION, serde_json::to_vec_pretty(&description)?)]
        .into_iter()
        .chain(weights.map(|weights| (WEIGHTS, weights)))
        .collect())
}

pub fn load(folder: &Path, moved_to: Option<&str>, progress: &dyn Progress) -> Result<Model> {
    match read_description::<Description>(folder, FORMAT, VERSION)?.model {
        Stored::Baseline(baseline) => Ok(Model::Baseline(baseline)),
        Stored::System { scheme, features, fingerprint, seeds } => {
            ensure!(
                !scheme.classes.is_empty() && features.source.is_some(),
                "{} is damaged",
                folder.join(DESCRIPTION).display()
            );
            let features = load_features(&features, fingerprint.as_deref(), moved_to, progress)?;
            let (network, blank) =
                Network::new(&features, scheme.classes.len(), scheme.relations.len(), &mut fastrand::Rng::with_seed(0));
            let members = read_members(&Checkpoint::open(&folder.join(WEIGHTS))?, &blank, seeds)?;
            Ok(Model::System(Box::new(System { scheme, features, network, members })))
        }
    }
}
