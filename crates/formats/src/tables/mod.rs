//! The tables that HARE writes.

#[cfg(feature = "documents")]
pub mod excel;
pub mod write;
