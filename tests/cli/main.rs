//! Runs the built `hare` on tiny generated corpora. One binary, so that it links once.

mod bad_input;
mod cache;
mod compare;
mod corpus;
mod documents;
mod experiments;
mod find;
mod formats;
mod kd;
mod options;
mod outputs;
mod partial_gold;
mod predict;
mod rank;
mod reference;
mod settings;
mod site;
mod support;
mod training;
mod version_1;
mod view;
