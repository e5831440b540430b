//! A folder that takes its place only once it is complete.

use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};

use super::paths::{Destination, destination, is_stream};
use super::staging::{Staging, clear_abandoned};

pub struct Folder {
    destination: Destination,
    staging: Staging,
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
        let staging = stage(&destination);
        let staging = staging.with_context(|| format!("cannot write {}", destination.path.display()))?;
        Ok(Self { destination, staging })
    }

    pub fn add(&self, name: &str, content: &[u8]) -> Result<()> {
        let file = self.staging.new_output().join(name);
        let written = file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&file, content));
        written.with_context(|| format!("cannot write {}", self.destination.path.join(name).display()))
    }

    pub fn finish(self) -> Result<()> {
        self.swap().with_context(|| format!("cannot write {}", self.destination.path.display()))
    }

    fn swap(&self) -> io::Result<()> {
        let path = &self.destination.path;
        let old = self.staging.old_output();
        if let Ok(earlier) = path.metadata() {
            fs::set_permissions(self.staging.new_output(), earlier.permissions())?;
            fs::rename(path, &old)?;
        }
        let renamed = fs::rename(self.staging.new_output(), path);
        if renamed.is_err() {
            let _ = fs::rename(&old, path);
        }
        renamed
    }
}

fn stage(destination: &Destination) -> io::Result<Staging> {
    clear_abandoned(destination);
    let staging = Staging::new(destination)?;
    fs::create_dir(staging.new_output())?;
    Ok(staging)
}
