//! Pretrained encoders: the BERT family and ELMo, from a folder or the Hugging Face hub.

pub mod bert;
mod bert_weights;
pub mod checkpoint;
pub mod classifier;
mod dense;
pub mod elmo;
pub mod hub;
pub mod pickle;
pub mod pieces;
mod tags;
#[cfg(test)]
mod tests;
mod tokenizer;
