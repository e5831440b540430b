//! What must be done to a file before a program without the heavy readers can read it.

use serde::{Deserialize, Serialize};

use crate::format::Kind;
use hare_core::ids::Digest;

/// It holds every option that bears on the result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Need {
    Extract { kind: Kind, encoding: Option<String>, sheet: Option<String>, text_column: Option<String> },
    Decode { encoding: Option<String> },
}

impl Need {
    /// The key under which the page stores what was made of a file. It takes in this as JSON, which so may not change.
    pub fn key_for(&self, bytes: &[u8]) -> Digest {
        let need = serde_json::to_string(self).expect("a need has string keys only");
        Digest::of(format!("{} {need}", Digest::of(bytes)))
    }
}
