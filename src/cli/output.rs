//! Writes files and folders whole or not at all, and prints tables.

use std::fmt::Display;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use comfy_table::CellAlignment;
use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::TempDir;

use hare_core::analysis::metrics::printed;
use hare_core::report::table::Cell;
use hare_core::report::table::Table;
use hare_core::scores::set::SetInfo;
use hare_core::scores::stored::{CLOSING_LINE, document_line, header_line};
use hare_core::scores::{ScoredDocument, Scores};

pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// A device or pipe, which cannot be replaced by renaming.
pub fn is_stream(path: &Path) -> bool {
    is_standard_stream(path) || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Follows a link, and makes the folder that will hold the output. Returns both.
pub fn destination(path: &Path) -> Result<(PathBuf, PathBuf)> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let parent = path.parent().context("an output needs a name")?.to_owned();
    fs::create_dir_all(&parent).with_context(|| format!("cannot make {}", parent.display()))?;
    Ok((path, parent))
}

/// Temporary files are private by default. An output gets the usual mode, or that of what it replaces.
fn temporary(
    replaces: &Path,
    #[cfg_attr(not(unix), allow(unused_variables))] mode: u32,
) -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
    if let Ok(existing) = replaces.metadata() {
        builder.permissions(existing.permissions());
    }
    builder
}

/// `-` is standard output, and a name that ends in `.gz` is compressed.
pub fn write_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    write_as(path, has_extension(path, "gz"), write)
}

/// For content that is already what its name says.
pub fn write_verbatim(path: &Path, bytes: &[u8]) -> Result<()> {
    write_as(path, false, |out| Ok(out.write_all(bytes)?))
}

fn write_as(path: &Path, compress: bool, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let fill = |sink: &mut dyn Write| -> Result<()> {
        let mut buffered = BufWriter::new(sink);
        if compress {
            let mut zipped = GzEncoder::new(&mut buffered, Compression::default());
            write(&mut zipped)?;
            zipped.finish()?;
        } else {
            write(&mut buffered)?;
        }
        Ok(buffered.flush()?)
    };
    let written = match path {
        _ if is_standard_stream(path) => fill(&mut io::stdout().lock()),
        _ if is_stream(path) => {
            fs::File::options().write(true).open(path).map_err(Into::into).and_then(|mut device| fill(&mut device))
        }
        _ => destination(path).and_then(|(path, parent)| {
            let mut file = temporary(&path, 0o666).tempfile_in(parent)?;
            fill(file.as_file_mut())?;
            file.as_file().sync_all()?;
            file.persist(path).map(drop).map_err(|failure| failure.error.into())
        }),
    };
    // What `write` failed to read already names its own file.
    written.map_err(|error| {
        if error.is::<io::Error>() { error.context(format!("cannot write {}", path.display())) } else { error }
    })
}

pub fn write_bytes(path: &Path, bytes: &[u8]) -> Result<()> {
    write_file(path, |out| Ok(out.write_all(bytes)?))
}

pub fn write_documents<D: std::borrow::Borrow<ScoredDocument>>(
    out: &mut dyn Write,
    sets: &[SetInfo],
    documents: impl IntoIterator<Item = Result<D>>,
) -> Result<()> {
    out.write_all(header_line(sets).as_bytes())?;
    for (position, scored) in documents.into_iter().enumerate() {
        out.write_all(document_line(scored?.borrow(), sets, position == 0).as_bytes())?;
    }
    Ok(writeln!(out, "{CLOSING_LINE}")?)
}

pub fn write_scores(path: &Path, scores: &Scores) -> Result<()> {
    write_file(path, |out| write_documents(out, &scores.sets, scores.documents.iter().map(Ok)))
}

/// A folder that takes its place only once it is complete.
pub struct Folder {
    path: PathBuf,
    staging: TempDir,
}

impl Folder {
    /// Refuses a folder that holds anything but `replaceable`, so that nobody's files are lost.
    pub fn check(path: &Path, replaceable: &[&str]) -> Result<()> {
        ensure!(!path.is_file() && !is_stream(path), "{} cannot hold a folder; choose another output", path.display());
        let mut entries = fs::read_dir(path).into_iter().flatten().flatten();
        match entries.find(|entry| !replaceable.iter().any(|name| entry.file_name() == *name)) {
            Some(other) => {
                anyhow::bail!("{} already holds {:?}; choose a new or empty folder", path.display(), other.file_name())
            }
            None => Ok(()),
        }
    }

    pub fn new(path: &Path, replaceable: &[&str]) -> Result<Self> {
        Self::check(path, replaceable)?;
        let (path, parent) = destination(path)?;
        let staging =
            temporary(&path, 0o777).tempdir_in(parent).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self { path, staging })
    }

    pub fn add(&self, name: &str, content: &[u8]) -> Result<()> {
        let file = self.staging.path().join(name);
        let written = file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&file, content));
        written.with_context(|| format!("cannot write {}", self.path.join(name).display()))
    }

    pub fn finish(self) -> Result<()> {
        let swap = || -> io::Result<()> {
            let aside = tempfile::tempdir_in(self.path.parent().unwrap_or(&self.path))?;
            let old = aside.path().join("old");
            if self.path.exists() {
                fs::rename(&self.path, &old)?;
            }
            fs::rename(self.staging.path(), &self.path).inspect_err(|_| drop(fs::rename(&old, &self.path)))
        };
        swap().with_context(|| format!("cannot write {}", self.path.display()))
    }
}

pub fn print(text: impl Display) -> Result<()> {
    Ok(writeln!(io::stdout(), "{text}")?)
}

pub fn print_table(table: &Table) -> Result<()> {
    // Users' text must not reach the terminal as escape codes.
    let visible = |text: &str| text.replace(char::is_control, " ");
    let cell = |cell: &Cell| match cell {
        Cell::Text(text) => visible(text),
        Cell::Count(count) => count.to_string(),
        Cell::Figure(figure) => printed(*figure),
    };
    let mut drawn = comfy_table::Table::new();
    drawn.load_preset(comfy_table::presets::NOTHING).set_header(table.header.iter().map(|name| visible(name)));
    drawn.add_rows(table.rows.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>()));
    for (index, column) in drawn.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if !matches!(table.rows.first().and_then(|row| row.get(index)), Some(Cell::Text(_))) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    print(drawn.trim_fmt())
}

/// A table as a list of objects, keyed by its header in snake case.
pub fn table_json(table: &Table) -> serde_json::Value {
    let value = |cell: &Cell| match cell {
        Cell::Text(text) => serde_json::json!(text),
        Cell::Count(count) => serde_json::json!(count),
        Cell::Figure(figure) => serde_json::json!(figure),
    };
    let keys: Vec<String> = table.header.iter().map(|name| name.to_lowercase().replace(' ', "_")).collect();
    // Reversed, so that a metadata column never hides a figure of the same name.
    let object =
        |row: &Vec<Cell>| keys.iter().cloned().zip(row.iter().map(value)).rev().collect::<serde_json::Map<_, _>>();
    table.rows.iter().map(object).collect()
}

pub fn print_or_json(table: &Table, json: bool) -> Result<()> {
    if json { print(table_json(table)) } else { print_table(table) }
}

pub fn write_table(path: &Path, table: &Table) -> Result<()> {
    write_bytes(
        path,
        &hare_formats::tables::write::delimited(table, if has_extension(path, "tsv") { b'\t' } else { b',' }),
    )
}
