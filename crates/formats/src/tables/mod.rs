//! The tables that HARE writes.

pub mod excel;
pub mod write;
