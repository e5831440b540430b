//! Features, taggers and training. A model loads from bytes, and the caller reads and writes its files.
//!
//! `encoder` and `pretrained` read vectors and encoders that are too large for that, and are native only.
//! `sentence` runs a compact copy of an encoder, natively and in the page.

mod abbreviations;
pub mod calibration;
#[cfg(not(target_arch = "wasm32"))]
pub mod distilling;
#[cfg(not(target_arch = "wasm32"))]
pub mod encoder;
mod epoch;
mod error;
mod example;
mod explain;
pub mod features;
pub mod fingerprint;
mod fitting;
mod hashing;
pub mod input;
pub mod kd;
pub mod model;
pub mod nn;
mod outputs;
mod paper;
mod pool;
pub mod portable;
#[cfg(not(target_arch = "wasm32"))]
pub mod pretrained;
pub mod recipe;
pub mod request;
pub mod scoring;
pub mod sentence;
mod sentence_path;
mod sequence;
pub mod spec;
pub mod split;
pub mod storage;
mod subwords;
pub mod suiting;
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
    /// Asked every so often. [`Error::Cancelled`] ends the work.
    fn carry_on(&self) -> Result<()> {
        Ok(())
    }
}

/// Reports nothing.
pub struct Quiet;

impl Progress for Quiet {}
