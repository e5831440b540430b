//! What must be done to a file before a program without the heavy readers can read it.

use serde::{Deserialize, Serialize};

use crate::format::Kind;

/// It holds every option that bears on the result. The page stores texts under a digest of it, as JSON, so that form
/// may not change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Need {
    Extract { kind: Kind, encoding: Option<String>, sheet: Option<String>, text_column: Option<String> },
    Decode { encoding: Option<String> },
}
