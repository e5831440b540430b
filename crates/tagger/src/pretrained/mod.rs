//! Features from outside the model: files of word vectors, and encoders with their cache on disk.

pub mod cache;
pub mod encoded;
pub mod sentence_vectors;
mod vector_features;
pub mod vectors;

use std::path::Path;
use std::sync::Arc;

use crate::features::{Features, Source};
use crate::spec::{Kind, Origin, Spec};
use crate::storage::Needed;
use crate::{Error, Progress, Result};
use cache::Cache;
use encoded::EncoderFeatures;
use vector_features::VectorFeatures;

/// A local path is stored whole, so that the model works from any folder.
fn lasting(source: &str) -> String {
    match Path::new(source).canonicalize() {
        Ok(path) => path.display().to_string(),
        Err(_) => source.to_owned(),
    }
}

pub fn vectors_at(path: &str) -> Origin {
    Origin { kind: Kind::Static, source: Some(lasting(path)) }
}

/// A folder that holds ELMo's options is ELMo. Any other folder, and any hub name, is of the BERT family.
pub fn encoder_at(name: &str) -> Origin {
    let mut entries = std::fs::read_dir(name).into_iter().flatten().flatten();
    let is_elmo = entries.any(|entry| entry.file_name().to_string_lossy().ends_with("options.json"));
    Origin { kind: if is_elmo { Kind::Elmo } else { Kind::Bert }, source: Some(lasting(name)) }
}

/// Only an encoder uses the cache: static features are quicker to compute than to read back.
pub fn load(spec: &Spec, cache: Option<Cache>, progress: &dyn Progress) -> Result<Features> {
    let source = match (spec.kind, spec.source.as_deref()) {
        (Kind::Static, None) => Source::Unlearned,
        (Kind::Static, Some(path)) => {
            Source::Pretrained(Arc::new(VectorFeatures::open(Path::new(path), spec.context)?))
        }
        _ => Source::Pretrained(Arc::new(EncoderFeatures::load(spec, cache, progress)?)),
    };
    Ok(Features { spec: spec.clone(), source })
}

/// Loads what a stored model needs, from `moved_to` if that is given.
pub fn find(needed: &Needed, moved_to: Option<&str>, progress: &dyn Progress) -> Result<Features> {
    let mut spec = needed.spec.clone();
    if let Some(moved_to) = moved_to {
        spec.source = Some(moved_to.to_owned());
    }
    load(&spec, None, progress)
        .map_err(|error| Error::NeedsPretrained { needed: needed.name(), source: Some(Box::new(error)) })
}
