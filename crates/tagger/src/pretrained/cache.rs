//! Frozen features and a teacher's work on disk, by content. They derive from private text, so only their owner can read them.

use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;
use std::{fs, io};

use bytemuck::Pod;

use crate::{Error, Result};

const EXTENSION: &str = "features";

pub struct Cache {
    folder: PathBuf,
    limit: u64,
    /// What this run has used. It is read again every epoch, so it stays until the run ends.
    in_use: Mutex<HashSet<PathBuf>>,
}

pub struct CachedFile {
    pub path: PathBuf,
    pub size: u64,
    last_used: Option<SystemTime>,
}

/// HARE's own part of the user's cache folder.
pub fn root() -> Result<PathBuf> {
    let chosen = std::env::var_os("HARE_CACHE").map(PathBuf::from);
    chosen.or_else(|| Some(dirs::cache_dir()?.join("hare"))).ok_or(Error::NoCacheFolder)
}

impl Cache {
    pub fn default_folder() -> Result<PathBuf> {
        Ok(root()?.join("features"))
    }

    pub fn new(folder: PathBuf, limit: u64) -> Self {
        Self { folder, limit, in_use: Mutex::default() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn in_use(&self) -> MutexGuard<'_, HashSet<PathBuf>> {
        self.in_use.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn claim(&self, key: &str) -> PathBuf {
        let path = self.folder.join(key).with_extension(EXTENSION);
        self.in_use().insert(path.clone());
        path
    }

    fn unwritable(&self, source: io::Error) -> Error {
        Error::Cache { folder: self.folder.clone(), source }
    }

    /// `None` unless exactly `count` values are stored.
    pub fn get<T: Pod>(&self, key: &str, count: usize) -> Option<Vec<T>> {
        let mut file = fs::File::options().read(true).write(true).open(self.claim(key)).ok()?;
        if file.metadata().ok()?.len() != (size_of::<T>() * count) as u64 {
            return None;
        }
        let mut values = vec![T::zeroed(); count];
        io::Read::read_exact(&mut file, bytemuck::cast_slice_mut(&mut values)).ok()?;
        // Eviction goes by this time.
        file.set_modified(SystemTime::now()).ok()?;
        Some(values)
    }

    pub fn put<T: Pod>(&self, key: &str, values: &[T]) -> Result<()> {
        let write = || -> io::Result<()> {
            let mut builder = fs::DirBuilder::new();
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
            builder.recursive(true).create(&self.folder)?;
            // Temporary files are their owner's alone, and keep that mode when renamed.
            let mut file = tempfile::Builder::new().suffix(&format!(".{EXTENSION}")).tempfile_in(&self.folder)?;
            file.write_all(bytemuck::cast_slice(values))?;
            file.persist(self.claim(key)).map(drop).map_err(|failure| failure.error)
        };
        write().map_err(|error| self.unwritable(error))
    }

    /// The longest unused first.
    pub fn files(&self) -> Vec<CachedFile> {
        let mut files = Vec::new();
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let path = entry.path();
            if path.extension().is_some_and(|found| found == EXTENSION)
                && let Ok(metadata) = entry.metadata()
            {
                files.push(CachedFile { path, size: metadata.len(), last_used: metadata.modified().ok() });
            }
        }
        files.sort_by_key(|file| file.last_used);
        files
    }

    /// Removes the longest unused files until the rest fit the limit, sparing those of this run.
    pub fn evict(&self) -> Result<()> {
        let files = self.files();
        let in_use = self.in_use();
        let mut total: u64 = files.iter().map(|file| file.size).sum();
        for file in files.iter().filter(|file| !in_use.contains(&file.path)) {
            if total <= self.limit {
                break;
            }
            // Another run may have removed it first.
            if let Err(error) = fs::remove_file(&file.path)
                && file.path.exists()
            {
                return Err(self.unwritable(error));
            }
            total -= file.size;
        }
        Ok(())
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        let used = std::mem::take(&mut *self.in_use());
        if !used.is_empty() {
            let _ = self.evict();
        }
    }
}

#[cfg(test)]
mod tests {
    use half::f16;

    use super::*;

    #[test]
    fn the_longest_unused_go_first_once_their_run_has_ended() {
        let home = tempfile::tempdir().unwrap();
        let open = || Cache::new(home.path().join("features"), 8);
        let cache = open();
        for (key, age) in [("a", 30), ("b", 20), ("c", 10)] {
            cache.put(key, &[f16::ONE; 2]).unwrap();
            let file = fs::File::options().write(true).open(cache.claim(key)).unwrap();
            file.set_modified(SystemTime::now() - std::time::Duration::from_secs(age)).unwrap();
        }
        cache.evict().unwrap();
        assert_eq!(
            (cache.files().len(), cache.get("a", 2), cache.get::<f16>("a", 3)),
            (3, Some(vec![f16::ONE; 2]), None)
        );
        #[cfg(unix)]
        for path in [cache.folder(), &cache.files()[0].path] {
            assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o077, 0);
        }
        drop(cache);
        assert_eq!(["a", "b", "c"].map(|key| open().get::<f16>(key, 2).is_some()), [true, false, true]);
    }
}
