//! What the reader of one file may need to be told, and where it reports what it could not keep.

use std::sync::Arc;

use crate::engine::Engine;
use crate::format::Format;
use crate::input::account::Account;
use crate::input::notices::Notices;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Overrides recognition.
    pub format: Option<Format>,
    /// The label of a legacy encoding, such as `windows-1252`.
    pub encoding: Option<String>,
    pub id_column: Option<String>,
    /// Where there are several, as in a survey, each answer follows its column's name.
    pub text_columns: Vec<String>,
    /// Whether a table's titles go before its texts. By default, only those of references do.
    pub with_title: Option<bool>,
    /// A workbook's sheet, by name or by position from 1. By default, all are read.
    pub sheet: Option<String>,
    /// It reads scans. Without one they are refused.
    pub engine: Option<Arc<dyn Engine>>,
    pub account: Account,
    pub notices: Notices,
}
