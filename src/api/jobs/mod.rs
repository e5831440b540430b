//! What the commands and the Python module both do, as functions of typed options.
//!
//! It is no part of the stable API. The options' fields are the commands' flags, and their comments the help.

pub mod compare;
pub mod eval;
pub mod export;
pub mod find;
pub mod predict;
pub mod rank;
pub mod review;
pub mod scores;
pub mod train;

/// The options that several jobs take, and the parsers and limits of their values.
pub mod options {
    pub use crate::api::support::any_model::ModelArgs;
    pub use crate::api::support::examples::ExampleArgs;
    pub use crate::api::support::limits;
    pub use crate::api::support::output::Consent;
    pub use crate::api::support::reading::{Embedding, ReadArgs, encoding_label};
    pub use crate::api::support::recipe::{OverrideArgs, TrainingArgs, sizes};
    pub use crate::api::support::selection::ScoresArgs;
    pub use crate::api::support::settings::{SettingsArgs, threshold};
    pub use crate::api::support::values::{key_and_value, named, within};
}

pub use super::support::output::remove_cancelled;
pub use super::support::progress::{Listener, listen};
pub use super::support::remedies::explain;
pub use hare_model::model::Model;
pub use hare_model::{Error as ModelError, Progress};
