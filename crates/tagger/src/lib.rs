//! Features, taggers and training.

pub mod calibration;
pub mod encoder;
pub mod epoch;
pub mod explain;
pub mod features;
pub mod folds;
pub mod input;
pub mod kd;
pub mod nn;
pub mod outputs;
pub mod paper;
pub mod recipe;
pub mod sequence;
pub mod storage;
pub mod subwords;
pub mod tagger;
pub mod training;

/// Where long work reports to.
pub trait Progress: Sync {
    fn start(&self, _stage: &str, _steps: usize) {}
    fn advance(&self, _steps: usize) {}
    /// How the current stage is going.
    fn status(&self, _status: &str) {}
    /// Something that the user should keep seeing.
    fn note(&self, _note: &str) {}
}

#[cfg(test)]
pub struct Quiet;

#[cfg(test)]
impl Progress for Quiet {}
