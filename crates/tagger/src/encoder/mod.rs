//! Pretrained encoders: the BERT family and ELMo, from a folder or the Hugging Face hub.

pub mod bert;
mod bert_weights;
pub mod checkpoint;
pub mod classifier;
pub mod elmo;
pub mod hub;
pub mod pickle;
pub mod pieces;
pub mod sentence_model;
mod tags;
#[cfg(test)]
mod tests;
mod tokenizer;
