//! Finds a table's header, and the columns to read, in its first rows.

use std::collections::HashSet;

use super::columns::Columns;
use super::header::{self, ABSTRACT_NAMES, CITATION_NAMES, ID_NAMES, TEXT_NAMES, TITLE_NAMES};
use crate::Options;
use crate::extracted::Row;
use crate::input::error::{ReadError, listed, quoted};
use crate::input::file::File;
use crate::input::remedy::Remedy;
use hare_core::corpus::sorting::sort_by_key;
use hare_core::report::listings::SEGMENT_COLUMNS;

/// The columns are chosen on this many rows.
pub const ROWS_SAMPLED: usize = 200;

/// A table's first filled rows, cut at its header.
pub struct Start {
    above: Vec<Row>,
    pub header: Row,
    /// A bad row keeps its place, since those after it may still be read.
    pub below: Vec<Result<Row, ReadError>>,
}

impl Start {
    pub fn read(rows: impl Iterator<Item = Result<Row, ReadError>>, reading: &Options) -> Result<Self, ReadError> {
        let mut sample: Vec<_> = rows.take(ROWS_SAMPLED).collect();
        let sound = sample.iter().map_while(|row| row.as_ref().ok()).map(|row| &row.cells[..]);
        let found = header::find(sound, reading.text_columns.first().map(String::as_str));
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

    /// Those that were named and are there, or else the likely one.
    pub fn text_columns(&self, reading: &Options) -> Vec<usize> {
        if reading.text_columns.is_empty() {
            return self.likely_text_column().or_else(|| self.cited_titles()).into_iter().collect();
        }
        let mut seen = HashSet::new();
        let named = reading.text_columns.iter().filter_map(|name| header::named(&self.header.cells, name));
        named.filter(|&column| seen.insert(column)).collect()
    }

    /// The preferred of the usual columns, unless it is mostly empty beside another.
    fn likely_text_column(&self) -> Option<usize> {
        let likely = header::usual(&self.header.cells, &TEXT_NAMES);
        let filled = |column: usize| self.below.iter().flatten().filter(|row| !row.cell(column).is_empty()).count();
        let most = likely.iter().map(|&column| filled(column)).max()?;
        likely.into_iter().find(|&column| 2 * filled(column) >= most)
    }

    /// The titles, in a table that has other parts of a citation too. PubMed's has no abstracts.
    fn cited_titles(&self) -> Option<usize> {
        self.title_column().filter(|_| header::usual(&self.header.cells, &CITATION_NAMES).len() > 1)
    }

    fn are_of_references(&self, texts: &[usize]) -> bool {
        let abstracts = header::usual(&self.header.cells, &ABSTRACT_NAMES);
        texts.iter().any(|column| abstracts.contains(column) || self.cited_titles() == Some(*column))
    }

    /// A column that was named is read by itself, unless titles were asked for too.
    pub fn puts_title_first(&self, reading: &Options) -> bool {
        let by_default = || reading.text_columns.is_empty() && self.are_of_references(&self.text_columns(reading));
        reading.with_title.unwrap_or_else(by_default)
    }

    pub fn id_column(&self, reading: &Options) -> Option<usize> {
        match &reading.id_column {
            Some(name) if name.is_empty() => None,
            Some(name) => header::named(&self.header.cells, name),
            None => header::usual(&self.header.cells, &ID_NAMES).first().copied(),
        }
    }

    pub fn title_column(&self) -> Option<usize> {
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
        if lists_segments && reading.text_columns.is_empty() {
            return Err(place.error(
                "this is HARE's table of segments, which has a row per span and not the documents' text; \
                 open the corpus or scores that it was made from",
            ));
        }
        Ok(())
    }

    pub fn columns(&self, file: &File, reading: &Options) -> Result<Columns, ReadError> {
        let absent = |wanted: &str| {
            file.line(self.header.line).error(format!("no column is named {wanted:?} among {}", listed(self.names())))
        };
        let texts = self.text_columns(reading);
        let missing = reading.text_columns.iter().find(|name| header::named(&self.header.cells, name).is_none());
        if texts.is_empty() || missing.is_some() {
            let error = absent(missing.map_or("text", String::as_str));
            return Err(error.with(Remedy::NameTextColumn { candidates: self.names() }));
        }
        self.check_header(file, reading)?;
        let id = self.id_column(reading);
        if let (Some(wanted), None) = (reading.id_column.as_ref().filter(|name| !name.is_empty()), id) {
            return Err(absent(wanted).with(Remedy::NameIdColumn { candidates: self.names() }));
        }
        let names = self.header.cells.clone();
        let is_kept = |column| !texts.contains(&column) || self.cited_titles() == Some(column);
        let mut metadata: Vec<usize> = (0..names.len()).collect();
        metadata.retain(|&column| is_kept(column) && Some(column) != id && !names[column].is_empty());
        sort_by_key(&mut metadata, |&column| &names[column]);
        Ok(Columns {
            title: self.title_column().filter(|title| !texts.contains(title)),
            puts_title_first: self.puts_title_first(reading),
            are_of_references: self.are_of_references(&texts),
            names,
            texts,
            id,
            metadata,
        })
    }

    /// Says what was decided where the table left room for doubt.
    pub fn report(&self, columns: &Columns, file: &File, reading: &Options) {
        let notices = &reading.notices;
        for row in &self.above {
            notices.add("rows above a table's header, taken for its title", file.line(row.line));
        }
        if reading.with_title == Some(true) && columns.title.is_none() {
            notices.add("tables with no title column to put before the text", &file.path);
        }
        let mut rivals = header::usual(&columns.names, &TEXT_NAMES);
        rivals.retain(|&column| column != columns.texts[0]);
        if reading.text_columns.is_empty() && !rivals.is_empty() {
            let read = quoted(&columns.names[columns.texts[0]]);
            let unread = listed(rivals.iter().map(|&column| &columns.names[column]));
            notices.add_with(
                "tables with several likely text columns",
                Remedy::NameTextColumn { candidates: self.names() },
                format_args!("{}, where {read} was read and not {unread}", file.path),
            );
        }
    }
}
