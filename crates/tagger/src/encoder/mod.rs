//! Pretrained encoders: the BERT family and ELMo, from a folder or the Hugging Face hub.

pub mod bert;
mod bert_weights;
pub mod checkpoint;
mod dense;
pub mod elmo;
mod hub;
pub mod pickle;
pub mod pieces;
#[cfg(test)]
mod tests;
