//! A model's files on disk.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::output::Folder;
use super::progress;
use hare_model::kd::Model;
use hare_model::spec::Precision;
use hare_model::storage::{DESCRIPTION, Description, Saved, WEIGHTS};
use hare_model::tagger::Tagger;
use hare_model::{Error, Progress, kd, pretrained};

pub fn files(folder: &Path) -> [PathBuf; 2] {
    [DESCRIPTION, WEIGHTS].map(|file| folder.join(file))
}

pub fn save(path: &Path, model: &Saved) -> Result<()> {
    let folder = Folder::new(path)?;
    folder.add(DESCRIPTION, &model.description)?;
    if let Some(weights) = &model.weights {
        folder.add(WEIGHTS, weights)?;
    }
    folder.finish()
}

fn shown(folder: &Path, file: &str) -> String {
    folder.join(file).display().to_string()
}

fn read_description(folder: &Path) -> Result<Vec<u8>> {
    let bytes = fs::read(folder.join(DESCRIPTION));
    bytes.with_context(|| format!("{} is not a model: cannot read {DESCRIPTION}", folder.display()))
}

fn read_weights(folder: &Path) -> Result<Vec<u8>> {
    fs::read(folder.join(WEIGHTS)).with_context(|| format!("cannot read {}", shown(folder, WEIGHTS)))
}

/// `moved_to` is where the model's encoder or vectors are now.
pub fn load_tagger(
    folder: &Path,
    moved_to: Option<&str>,
    precision: Option<Precision>,
    progress: &dyn Progress,
) -> Result<Tagger> {
    let mut description = Description::parse(&shown(folder, DESCRIPTION), &read_description(folder)?)?;
    let is_unused = precision.is_some_and(|precision| !description.set_precision(precision));
    progress::no_effect([("--precision", is_unused)], "on a model with no BERT-family encoder");
    let weights = read_weights(folder)?;
    let features = match (description.needed(), moved_to) {
        (Some(needed), _) => Some(pretrained::find(&needed, moved_to, progress)?),
        (None, Some(offered)) => return Err(Error::NeedsNoPretrained(offered.to_owned()).into()),
        (None, None) => None,
    };
    Ok(description.into_tagger(&shown(folder, WEIGHTS), weights, features)?)
}

pub fn load_portable(folder: &Path) -> Result<Tagger> {
    let description = Description::parse(&shown(folder, DESCRIPTION), &read_description(folder)?)?;
    description.check_portable()?;
    Ok(description.into_tagger(&shown(folder, WEIGHTS), read_weights(folder)?, None)?)
}

pub fn load_kd(folder: &Path, moved_to: Option<&str>, progress: &dyn Progress) -> Result<Model> {
    match kd::storage::Description::parse(&shown(folder, DESCRIPTION), &read_description(folder)?)? {
        kd::storage::Description::Baseline(baseline) => {
            progress::no_effect([("--encoder", moved_to.is_some())], "on the baseline");
            Ok(Model::Baseline(baseline))
        }
        kd::storage::Description::System(system) => {
            let features = pretrained::find(&system.needed(), moved_to, progress)?;
            Ok(system.into_model(&shown(folder, WEIGHTS), read_weights(folder)?, features)?)
        }
    }
}
