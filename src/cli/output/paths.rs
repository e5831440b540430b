//! What an output's path stands for.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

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

pub struct Destination {
    /// Absolute, and past any link.
    pub path: PathBuf,
    pub folder: PathBuf,
}

/// Follows a link, and makes the folder that will hold the output.
pub fn destination(path: &Path) -> Result<Destination> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().context("an output needs a name")?.to_owned();
    fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    Ok(Destination { path, folder })
}

/// Temporary files are private by default. An output gets the usual mode, or that of what it replaces.
pub fn temporary(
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
