//! From rows of cells to documents, whatever file the rows came from.

use super::start::Start;
use crate::extracted::Row;
use crate::input::error::ReadError;
use crate::input::file::File;
use crate::{Options, Stream};

const ROWS_PREVIEWED: usize = 10;

/// How a table starts, and the columns that reading it would take.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Preview {
    pub header: Vec<String>,
    pub header_line: usize,
    pub rows: Vec<Vec<String>>,
    pub text_columns: Vec<usize>,
    pub id_column: Option<usize>,
    pub title_column: Option<usize>,
    pub puts_title_first: bool,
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
        text_columns: start.text_columns(reading),
        puts_title_first: start.puts_title_first(reading),
        id_column: start.id_column(reading),
        title_column: start.title_column(),
        header_line: start.header.line,
        header: start.header.cells,
        rows: start.below.into_iter().flatten().take(ROWS_PREVIEWED).map(|row| row.cells).collect(),
    })
}
