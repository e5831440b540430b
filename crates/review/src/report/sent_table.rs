//! A table that keeps its header and the order of its columns on the way to the page.

use hare_core::report::table::{Cell, Table};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SentTable(#[serde(with = "Parts")] pub Table);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Table")]
struct Parts {
    header: Vec<String>,
    rows: Vec<Vec<Cell>>,
}
