//! The loops in which a frozen transformer spends its time. Matrices are slices, row after row.
//!
//! A row's result never depends on the rows that come with it. All of the workspace's unsafe code is here.

mod attention;
mod int8;
mod rows;
#[cfg(test)]
mod tests;

pub use attention::attend;
pub use int8::{Int8Linear, LARGEST_WEIGHT};
pub use rows::{add_and_norm, gelu};
