//! Runs the built `hare` on tiny generated corpora. One binary, so that it links once.

mod bad_input;
mod cache;
mod checkpoints;
mod compare;
mod consent;
mod corpus;
mod distilling;
mod documents;
mod entities;
mod experiments;
mod find;
mod formats;
mod hub;
#[cfg(target_os = "linux")]
mod interruptions;
mod kd;
mod misses;
mod mock_hub;
mod no_text;
mod options;
mod outputs;
mod partial_gold;
mod predict;
mod rank;
mod reference;
mod reviews;
mod settings;
mod site;
mod splits;
mod support;
mod terms;
mod training;
mod version_1;
mod version_2;
mod view;
mod wrapping;
