//! Pretrained encoders: the BERT family and ELMo, from a folder or the Hugging Face hub.

pub mod bert;
pub mod checkpoint;
pub mod dense;
pub mod elmo;
pub mod finetune;
pub mod hub;
pub mod pickle;
pub mod pieces;
#[cfg(test)]
mod tests;
