//! Rows of figures that a command prints, and the page shows or downloads.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};

/// A cell of a table that we write.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Cell {
    Text(String),
    Count(usize),
    /// `None` where undefined.
    Figure(Option<f64>),
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Count(count)
    }
}

impl From<f64> for Cell {
    fn from(figure: f64) -> Self {
        Self::Figure(Some(figure))
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Figure(None), Into::into)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    pub fn new<S: ToString>(header: impl IntoIterator<Item = S>) -> Self {
        Self { header: header.into_iter().map(|name| name.to_string()).collect(), rows: Vec::new() }
    }

    pub fn with_rows(self, rows: impl IntoIterator<Item = Vec<Cell>>) -> Self {
        Self { rows: rows.into_iter().collect(), ..self }
    }

    /// The rows of tables that have the same columns.
    pub fn stacked(tables: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Self::default();
        for table in tables {
            all.header = table.header;
            all.rows.extend(table.rows);
        }
        all
    }

    /// The columns of tables that have the same rows.
    pub fn side_by_side(tables: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Self::default();
        for table in tables {
            all.header.extend(table.header);
            all.rows.resize(table.rows.len(), Vec::new());
            for (row, cells) in all.rows.iter_mut().zip(table.rows) {
                row.extend(cells);
            }
        }
        all
    }

    pub fn insert_column(&mut self, at: usize, name: &str, cells: impl IntoIterator<Item = Cell>) {
        self.header.insert(at, name.to_owned());
        for (row, cell) in self.rows.iter_mut().zip(cells) {
            row.insert(at, cell);
        }
    }
}

/// What JSON calls a column.
pub fn key(name: &str) -> String {
    name.to_lowercase().replace(' ', "_")
}

/// As a list of objects, keyed by the header in snake case.
impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let keys: Vec<String> = self.header.iter().map(|name| key(name)).collect();
        // Reversed, so that a metadata column never hides a figure of the same name.
        let objects = self.rows.iter().map(|row| keys.iter().zip(row).rev().collect::<BTreeMap<_, _>>());
        serializer.collect_seq(objects)
    }
}
