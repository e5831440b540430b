//! Components that several views share.

pub mod account;
pub mod canvas;
pub mod chart;
pub mod controls;
pub mod dropdown;
pub mod encoding;
pub mod fields;
pub mod figures;
mod labels;
pub mod messages;
pub mod meter;
pub mod plot;
pub mod query_note;
mod question;
pub mod reader;
pub mod remedies;
pub mod rows;
mod scans;
pub mod scroll;
pub mod sharing;
pub mod slots;
mod svg;
pub mod text_state;
