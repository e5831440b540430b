//! The tables and the report that a review ends in.

pub mod agreement;
pub mod methods;
pub mod results;
pub mod sent_table;
mod workbook;
