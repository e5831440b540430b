//! Just enough of a neural network library: matrices, a tape of fused operations, and Adam.
//!
//! Each operation has its backward pass written out, which is what keeps an LSTM as fast as PyTorch's.

pub mod attention;
pub mod dense;
pub mod layers;
pub mod loss;
pub mod lstm;
mod lstm_step;
pub mod matrix;
pub mod optimizer;
pub mod parameters;
pub mod rounded;
pub mod stack;
pub mod tape;
#[cfg(test)]
mod tests;
pub mod transformer;
