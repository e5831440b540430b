//! A folder that takes its place only once it is complete.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};

use super::paths::{Destination, destination};
use super::staging::{Staging, clear_abandoned};
use super::{receipt, unfinished};

pub struct Folder {
    /// Absolute, and past any link.
    path: PathBuf,
    staging: Staging,
}

impl Folder {
    /// One that will replace `path` whole. A [`super::Guard`] says whether it may.
    pub fn new(path: &Path) -> Result<Self> {
        let destination = destination(path)?;
        Self::staged(destination.path.clone(), &destination)
    }

    /// One whose files will join those in `path`. It is made within `path`, whose parent may not be writable.
    pub fn within(path: &Path) -> Result<Self> {
        let destination = destination(&path.join("files"))?;
        Self::staged(destination.folder.clone(), &destination)
    }

    fn staged(path: PathBuf, beside: &Destination) -> Result<Self> {
        clear_abandoned(beside);
        let staging = Staging::new(beside).with_context(|| failure(&path))?;
        unfinished::whole_step(|| fs::create_dir(staging.new_output())).with_context(|| failure(&path))?;
        Ok(Self { path, staging })
    }

    pub fn add(&self, name: &str, content: &[u8]) -> Result<()> {
        let file = self.staging.new_output().join(name);
        let write = || file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&file, content));
        unfinished::whole_step(write).with_context(|| failure(&self.path.join(name)))
    }

    pub fn finish(self) -> Result<()> {
        unfinished::whole_step(|| self.swap()).with_context(|| failure(&self.path))
    }

    /// Moves these of its files into place in order, and removes the `outdated` ones there.
    pub fn finish_by_file(self, names: &[String], outdated: &[PathBuf]) -> Result<()> {
        let step = || {
            names.iter().try_for_each(|name| self.move_file(name))?;
            outdated.iter().try_for_each(fs::remove_file)
        };
        unfinished::whole_step(step).with_context(|| failure(&self.path))
    }

    fn move_file(&self, name: &str) -> io::Result<()> {
        let new = self.staging.new_output().join(name);
        let path = self.path.join(name);
        if let Ok(earlier) = path.metadata() {
            fs::set_permissions(&new, earlier.permissions())?;
        }
        fs::rename(new, &path)?;
        receipt::issue(&path);
        Ok(())
    }

    fn swap(&self) -> io::Result<()> {
        let path = &self.path;
        let old = self.staging.old_output();
        if let Ok(earlier) = path.metadata() {
            fs::set_permissions(self.staging.new_output(), earlier.permissions())?;
            fs::rename(path, &old)?;
        }
        if let Err(error) = fs::rename(self.staging.new_output(), path) {
            let _ = fs::rename(&old, path);
            return Err(error);
        }
        receipt::issue(path);
        Ok(())
    }
}

fn failure(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
