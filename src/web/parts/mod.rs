//! Components that several views share.

pub mod chart;
pub mod controls;
pub mod fields;
pub mod figures;
pub mod markup;
pub mod messages;
pub mod plot;
pub mod reader;
pub mod rows;
