//! A folder that takes its place only once it is complete.

use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use super::paths::{Destination, destination, is_stream, temporary};

pub struct Folder {
    destination: Destination,
    staging: TempDir,
}

impl Folder {
    /// Refuses a folder that holds anything but `replaceable`, so that nobody's files are lost.
    pub fn check(path: &Path, replaceable: &[&str]) -> Result<()> {
        ensure!(!path.is_file() && !is_stream(path), "{} cannot hold a folder; choose another output", path.display());
        for entry in fs::read_dir(path).into_iter().flatten().flatten() {
            let name = entry.file_name();
            if !replaceable.iter().any(|own| name == *own) {
                bail!("{} already holds {name:?}; choose a new or empty folder", path.display());
            }
        }
        Ok(())
    }

    pub fn new(path: &Path, replaceable: &[&str]) -> Result<Self> {
        Self::check(path, replaceable)?;
        let destination = destination(path)?;
        let staging = temporary(&destination.path, 0o777).tempdir_in(&destination.folder);
        let staging = staging.with_context(|| format!("cannot write {}", destination.path.display()))?;
        Ok(Self { destination, staging })
    }

    pub fn add(&self, name: &str, content: &[u8]) -> Result<()> {
        let file = self.staging.path().join(name);
        let written = file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&file, content));
        written.with_context(|| format!("cannot write {}", self.destination.path.join(name).display()))
    }

    pub fn finish(self) -> Result<()> {
        self.swap().with_context(|| format!("cannot write {}", self.destination.path.display()))
    }

    fn swap(&self) -> io::Result<()> {
        let Destination { path, folder } = &self.destination;
        let aside = tempfile::tempdir_in(folder)?;
        let old = aside.path().join("old");
        if path.exists() {
            fs::rename(path, &old)?;
        }
        let renamed = fs::rename(self.staging.path(), path);
        if renamed.is_err() {
            let _ = fs::rename(&old, path);
        }
        renamed
    }
}
