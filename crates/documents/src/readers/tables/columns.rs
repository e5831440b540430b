//! Makes a document of a row.

use crate::extracted::Row;
use crate::input::error::ReadError;
use crate::input::file::File;
use crate::input::remedy::Remedy;
use crate::readers::joining::{answers, titled};
use crate::readers::references::markup::{plain_abstract, plain_title};
use crate::{Options, Record};
use hare_core::corpus::Document;

pub struct Columns {
    pub names: Vec<String>,
    /// At least one.
    pub texts: Vec<usize>,
    pub id: Option<usize>,
    /// Unless it is among the texts.
    pub title: Option<usize>,
    /// In the order of their names, from which a map is built fastest.
    pub metadata: Vec<usize>,
    pub puts_title_first: bool,
    /// Databases leave markup and placeholders in such tables.
    pub are_of_references: bool,
}

impl Columns {
    /// `position` is the row's among the documents, from 1.
    pub fn document(&self, mut row: Row, position: usize, file: &File, reading: &Options) -> Result<Record, ReadError> {
        let place = file.line(row.line);
        let found = row.cells.len();
        let expected = self.names.len();
        if found <= self.texts[0] || (expected..found).any(|column| !row.cell(column).is_empty()) {
            let cause = format!("the row has {found} fields and the header {expected}; is a text's quoting missing?");
            return Err(place.error(cause));
        }
        if row.cells.iter().any(|cell| cell.starts_with("[{") && cell.contains("\"start\"")) {
            reading.notices.add("rows whose spans were kept as metadata; for gold, export JSON", place);
        }
        let id = match self.id.map_or("", |column| row.cell(column)) {
            "" => format!("{}-{position}", file.title()),
            id => id.to_owned(),
        };
        let as_written = if self.are_of_references { self.clean(&mut row) } else { Vec::new() };
        let mut document = Document::new(id, self.text(&row));
        for text in as_written {
            document.add_earlier_text(&text);
        }
        if document.text.trim().is_empty() && self.title_in(&row).is_empty() {
            reading.notices.add("rows with no text", place);
        } else if document.text.trim().is_empty() {
            reading.notices.add_with("rows with a title and no text", Remedy::AddTitle, place);
        }
        let entry = |&column: &usize| {
            let cell = std::mem::take(row.cells.get_mut(column)?);
            Some((self.names[column].clone(), trimmed(cell).into()))
        };
        document.meta = self.metadata.iter().filter_map(entry).collect();
        Ok(Record::at(row.line, document))
    }

    fn title_in<'a>(&self, row: &'a Row) -> &'a str {
        self.title.map_or("", |column| row.cell(column))
    }

    fn text(&self, row: &Row) -> String {
        let text = match self.texts[..] {
            [only] => row.cells[only].clone(),
            _ => answers(self.texts.iter().map(|&column| (self.names[column].as_str(), row.cell(column)))),
        };
        if self.puts_title_first { titled(self.title_in(row), &text) } else { text }
    }

    /// Gives the texts that the row had as it was written: without its title, and with it.
    fn clean(&self, row: &mut Row) -> Vec<String> {
        let text = &row.cells[self.texts[0]];
        let as_written = vec![text.clone(), titled(self.title_in(row), text)];
        for &column in self.texts.iter().chain(&self.title) {
            if let Some(cell) = row.cells.get_mut(column) {
                *cell = if Some(column) == self.title { plain_title(cell) } else { plain_abstract(cell) };
            }
        }
        as_written
    }
}

fn trimmed(cell: String) -> String {
    if cell.trim().len() == cell.len() { cell } else { cell.trim().to_owned() }
}
