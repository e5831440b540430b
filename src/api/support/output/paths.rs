//! What an output's path stands for.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};

pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// The extension before any `.gz`, in lower case. Empty if there is none.
pub fn inner_extension(path: &Path) -> String {
    let inner = if has_extension(path, "gz") { path.with_extension("") } else { path.to_owned() };
    inner.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A device or pipe, which cannot be replaced by renaming, or whatever the shell has opened for the command.
pub fn is_stream(path: &Path) -> bool {
    let is_redirected = ["/dev/stdout", "/dev/stderr"].iter().any(|name| path == Path::new(name));
    let is_special = || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir());
    is_standard_stream(path) || is_redirected || is_special()
}

/// Absolute, and past any link, even where its last folders have yet to be made.
pub fn resolved(path: &Path) -> io::Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for component in std::path::absolute(path)?.components() {
        if component == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(component);
        }
        if let Component::Normal(_) = component {
            resolved = resolved.canonicalize().unwrap_or(resolved);
        }
    }
    Ok(resolved)
}

pub struct Destination {
    /// Absolute, and past any link.
    pub path: PathBuf,
    pub folder: PathBuf,
}

/// Follows a link, and makes the folder that will hold the output.
pub fn destination(path: &Path) -> Result<Destination> {
    let path = resolved(path)?;
    let folder = path.parent().context("an output needs a name")?.to_owned();
    fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    Ok(Destination { path, folder })
}
