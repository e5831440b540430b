//! Writes a file whole or not at all.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use flate2::Compression;
use flate2::write::GzEncoder;

use super::draft::Draft;
use super::paths::{destination, has_extension, is_standard_stream, is_stream};

/// `-` is standard output, and a name that ends in `.gz` is compressed.
pub fn write_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    if !has_extension(path, "gz") {
        return write_plain(path, write);
    }
    write_plain(path, |out| {
        let mut zipped = GzEncoder::new(out, Compression::default());
        write(&mut zipped)?;
        zipped.finish()?;
        Ok(())
    })
}

pub fn write_bytes(path: &Path, bytes: &[u8]) -> Result<()> {
    write_file(path, |out| Ok(out.write_all(bytes)?))
}

fn write_plain(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let written = write_unbuffered(path, |sink| {
        let mut buffered = BufWriter::new(sink);
        write(&mut buffered)?;
        Ok(buffered.flush()?)
    });
    match written {
        // What `write` failed to read is another kind of error, and already names its own file.
        Err(error) if error.is::<io::Error>() => Err(error.context(format!("cannot write {}", path.display()))),
        other => other,
    }
}

fn write_unbuffered(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    if is_standard_stream(path) || path == Path::new("/dev/stdout") {
        return write(&mut io::stdout().lock());
    }
    if is_stream(path) {
        return write(&mut fs::File::options().append(true).open(path)?);
    }
    let mut draft = Draft::new(destination(path)?)?;
    write(&mut draft.file)?;
    Ok(draft.finish()?)
}
