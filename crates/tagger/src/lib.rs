//! Features, taggers and training. A model loads from bytes, and the caller reads and writes its files.
//!
//! `encoder` and `pretrained` read vectors and encoders that are too large for that, and are native only.

pub mod calibration;
#[cfg(not(target_arch = "wasm32"))]
pub mod encoder;
mod epoch;
mod error;
mod explain;
pub mod features;
pub mod fingerprint;
mod hashing;
pub mod input;
pub mod kd;
pub mod nn;
mod outputs;
mod paper;
#[cfg(not(target_arch = "wasm32"))]
pub mod pretrained;
pub mod recipe;
pub mod request;
pub mod scoring;
mod sequence;
pub mod spec;
pub mod split;
pub mod storage;
mod subwords;
pub mod tagger;
#[cfg(test)]
mod tests;
pub mod training;
pub mod validation;
pub mod weights;

pub use error::{Cause, Error, Part, Result};

/// Where long work reports to.
pub trait Progress: Sync {
    fn start(&self, _stage: &str, _steps: usize) {}
    fn advance(&self, _steps: usize) {}
    /// How the current stage is going.
    fn status(&self, _status: &str) {}
    /// Something that the user should keep seeing.
    fn note(&self, _note: &str) {}
}

/// Reports nothing.
pub struct Quiet;

impl Progress for Quiet {}
