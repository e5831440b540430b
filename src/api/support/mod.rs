//! What jobs share: their common options, opening inputs, writing outputs, and telling of progress.

pub mod account;
pub mod any_model;
pub mod encoder_part;
pub mod examples;
pub mod inputs;
pub mod lazy_part;
pub mod limits;
pub mod marks;
pub mod meaning;
pub mod model_errors;
pub mod model_folder;
pub mod notices;
pub mod output;
pub mod page;
pub mod page_recognition;
pub mod progress;
pub mod reading;
pub mod recipe;
pub mod remedies;
pub mod selection;
pub mod set_choice;
pub mod settings;
mod tesseract;
pub mod training_data;
pub mod values;

use values::{key_and_value, keyword, within};
