//! From rows of cells to documents, whatever file the rows came from.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::extracted::Row;
use crate::input::error::{ReadError, listed, quoted};
use crate::input::file::File;
use crate::input::remedy::Remedy;
use crate::readers::tables::header::{self, ID_NAMES, TEXT_NAMES, TITLE_NAMES};
use crate::{Options, Record, Stream};
use hare_core::corpus::Document;
use hare_core::corpus::sorting::sort_by_key;
use hare_core::report::listings::SEGMENT_COLUMNS;

/// The columns are chosen on this many rows.
const ROWS_SAMPLED: usize = 200;
const ROWS_PREVIEWED: usize = 10;

/// How a table starts, and the columns that reading it would take.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Preview {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub text_column: Option<usize>,
    pub id_column: Option<usize>,
    pub title_column: Option<usize>,
}

/// A title as the first paragraph of its text. Either may be missing.
pub fn titled(title: &str, text: &str) -> String {
    match (title.trim(), text.trim()) {
        ("", _) => text.to_owned(),
        (title, "") => title.to_owned(),
        (title, _) => format!("{title}\n\n{text}"),
    }
}

/// A table's first filled rows, cut at its header.
struct Start {
    above: Vec<Row>,
    header: Row,
    /// A bad row keeps its place, since those after it may still be read.
    below: Vec<Result<Row, ReadError>>,
}

impl Start {
    fn read(rows: impl Iterator<Item = Result<Row, ReadError>>, reading: &Options) -> Result<Self, ReadError> {
        let mut sample: Vec<_> = rows.take(ROWS_SAMPLED).collect();
        let sound = sample.iter().map_while(|row| row.as_ref().ok()).map(|row| &row.cells[..]);
        let found = header::find(sound, reading.text_column.as_deref());
        // The header may be the row that could not be read, or lie below it.
        if !found.is_some_and(|header| header.names_text)
            && let Some(Err(error)) = sample.iter().take(header::ROWS_SEARCHED).find(|row| row.is_err())
        {
            return Err(error.clone());
        }
        let below = sample.split_off(found.map_or(0, |header| header.index + 1));
        let mut above: Vec<Row> = sample.into_iter().flatten().collect();
        let mut header = above.pop().unwrap_or(Row { line: 1, cells: Vec::new() });
        for name in &mut header.cells {
            *name = name.trim().to_owned();
        }
        Ok(Self { above, header, below })
    }

    fn names(&self) -> Vec<String> {
        self.header.cells.iter().filter(|name| !name.is_empty()).cloned().collect()
    }

    /// The preferred of the likely columns, unless it is mostly empty beside another.
    fn text_column(&self, reading: &Options) -> Option<usize> {
        if let Some(name) = &reading.text_column {
            return header::named(&self.header.cells, name);
        }
        let likely = header::usual(&self.header.cells, &TEXT_NAMES);
        let filled = |column: usize| self.below.iter().flatten().filter(|row| !row.cell(column).is_empty()).count();
        let most = likely.iter().map(|&column| filled(column)).max()?;
        likely.into_iter().find(|&column| 2 * filled(column) >= most)
    }

    fn id_column(&self, reading: &Options) -> Option<usize> {
        match &reading.id_column {
            Some(name) if name.is_empty() => None,
            Some(name) => header::named(&self.header.cells, name),
            None => header::usual(&self.header.cells, &ID_NAMES).first().copied(),
        }
    }

    fn title_column(&self) -> Option<usize> {
        header::usual(&self.header.cells, &TITLE_NAMES).first().copied()
    }

    fn check_header(&self, file: &File, reading: &Options) -> Result<(), ReadError> {
        let place = file.line(self.header.line);
        let names = self.names();
        let mut seen = HashSet::new();
        if let Some(twice) = names.iter().find(|&name| !seen.insert(name)) {
            return Err(place.error(format!("two columns are named {}", quoted(twice))));
        }
        let lists_segments = SEGMENT_COLUMNS.iter().all(|name| header::named(&names, name).is_some());
        if lists_segments && reading.text_column.is_none() {
            return Err(place.error(
                "this is HARE's table of segments, which has a row per span and not the documents' text; \
                 open the corpus or scores that it was made from",
            ));
        }
        Ok(())
    }

    fn columns(&self, file: &File, reading: &Options) -> Result<Columns, ReadError> {
        let place = file.line(self.header.line);
        let Some(text) = self.text_column(reading) else {
            let wanted = reading.text_column.as_deref().unwrap_or("text");
            let error = place.error(format!("no column is named {wanted:?} among {}", listed(self.names())));
            return Err(error.with(Remedy::NameTextColumn { candidates: self.names() }));
        };
        self.check_header(file, reading)?;
        let id = self.id_column(reading);
        if let (Some(wanted), None) = (reading.id_column.as_ref().filter(|name| !name.is_empty()), id) {
            let error = place.error(format!("no column is named {wanted:?} among {}", listed(self.names())));
            return Err(error.with(Remedy::NameIdColumn { candidates: self.names() }));
        }
        let title = self.title_column().filter(|&title| title != text);
        let names = self.header.cells.clone();
        let mut metadata: Vec<usize> = (0..names.len()).collect();
        metadata.retain(|&column| column != text && Some(column) != id && !names[column].is_empty());
        sort_by_key(&mut metadata, |&column| &names[column]);
        Ok(Columns { names, text, id, title, metadata })
    }

    /// Says what was decided where the table left room for doubt.
    fn report(&self, columns: &Columns, file: &File, reading: &Options) {
        let notices = &reading.notices;
        for row in &self.above {
            notices.add("rows above a table's header, taken for its title", file.line(row.line));
        }
        if reading.with_title && columns.title.is_none() {
            notices.add("tables with no title column to put before the text", &file.path);
        }
        let mut rivals = header::usual(&columns.names, &TEXT_NAMES);
        rivals.retain(|&column| column != columns.text);
        if reading.text_column.is_none() && !rivals.is_empty() {
            let read = quoted(&columns.names[columns.text]);
            let unread = listed(rivals.iter().map(|&column| &columns.names[column]));
            notices.add_with(
                "tables with several likely text columns",
                Remedy::NameTextColumn { candidates: self.names() },
                format_args!("{}, where {read} was read and not {unread}", file.path),
            );
        }
    }
}

struct Columns {
    names: Vec<String>,
    text: usize,
    id: Option<usize>,
    title: Option<usize>,
    /// In the order of their names, from which a map is built fastest.
    metadata: Vec<usize>,
}

impl Columns {
    /// `position` is the row's among the documents, from 1.
    fn document(&self, mut row: Row, position: usize, file: &File, reading: &Options) -> Result<Record, ReadError> {
        let place = file.line(row.line);
        let found = row.cells.len();
        let expected = self.names.len();
        if found <= self.text || (expected..found).any(|column| !row.cell(column).is_empty()) {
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
        let mut text = std::mem::take(&mut row.cells[self.text]);
        let title = self.title.map_or("", |column| row.cell(column));
        if reading.with_title {
            text = titled(title, &text);
        }
        if text.trim().is_empty() && title.is_empty() {
            reading.notices.add("rows with no text", place);
        } else if text.trim().is_empty() {
            reading.notices.add_with("rows with a title and no text", Remedy::AddTitle, place);
        }
        let entry = |&column: &usize| {
            let cell = std::mem::take(row.cells.get_mut(column)?);
            Some((self.names[column].clone(), trimmed(cell).into()))
        };
        let meta = self.metadata.iter().filter_map(entry).collect();
        Ok(Record::at(row.line, Document { meta, ..Document::new(id, text) }))
    }
}

fn trimmed(cell: String) -> String {
    if cell.trim().len() == cell.len() { cell } else { cell.trim().to_owned() }
}

fn filled(rows: impl Iterator<Item = Result<Row, ReadError>>) -> impl Iterator<Item = Result<Row, ReadError>> {
    rows.filter(|row| !row.as_ref().is_ok_and(Row::is_blank)).fuse()
}

/// A document for each filled row below the header.
pub fn documents(
    rows: impl Iterator<Item = Result<Row, ReadError>> + Send + 'static,
    file: &File,
    reading: &Options,
) -> Result<Stream, ReadError> {
    let mut rows = filled(rows);
    let start = Start::read(&mut rows, reading)?;
    let columns = start.columns(file, reading)?;
    start.report(&columns, file, reading);
    let file = file.clone();
    let reading = reading.clone();
    let numbered = start.below.into_iter().chain(rows).zip(1..);
    Ok(Stream::unscored(numbered.map(move |(row, position)| columns.document(row?, position, &file, &reading))))
}

/// For choosing the columns, so it does not need a text column.
pub fn preview(rows: impl Iterator<Item = Result<Row, ReadError>>, reading: &Options) -> Result<Preview, ReadError> {
    let start = Start::read(filled(rows), reading)?;
    Ok(Preview {
        text_column: start.text_column(reading),
        id_column: start.id_column(reading),
        title_column: start.title_column(),
        header: start.header.cells,
        rows: start.below.into_iter().flatten().take(ROWS_PREVIEWED).map(|row| row.cells).collect(),
    })
}
