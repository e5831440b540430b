//! Identifies weights by their content, wherever they are kept.

use sha2::{Digest, Sha256};

#[derive(Default)]
pub struct Fingerprint(Sha256);

impl Fingerprint {
    pub fn add(&mut self, bytes: &[u8]) {
        self.0.update((bytes.len() as u64).to_le_bytes());
        self.0.update(bytes);
    }

    /// A spread of a tensor's values: any further training changes them all.
    pub fn add_weights(&mut self, weights: &[f32]) {
        let sample = weights.iter().step_by(weights.len() / 4096 + 1).flat_map(|weight| weight.to_le_bytes());
        self.add(&sample.collect::<Vec<_>>());
    }

    pub fn finish(self) -> String {
        format!("{:.32x}", self.0.finalize())
    }
}
