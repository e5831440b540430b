//! A hidden folder beside an output, from which the output is renamed into its place.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::paths::Destination;

const LOCK: &str = "lock";
/// A name holds 255 bytes, and a character takes up to four.
const NAME_CHARS: usize = 50;

pub struct Staging {
    /// Tells other runs that this one is alive. It closes before its folder is removed.
    _lock: File,
    folder: TempDir,
}

impl Staging {
    pub fn new(destination: &Destination) -> io::Result<Self> {
        let prefix = prefix(destination);
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(&prefix).tempdir_in(&destination.folder)?;
        let lock = File::create(folder.path().join(LOCK))?;
        // Some network file systems have no locks, which is no reason to stop.
        let _ = lock.try_lock();
        Ok(Self { _lock: lock, folder })
    }

    /// Where the output is made.
    pub fn new_output(&self) -> PathBuf {
        self.folder.path().join("new")
    }

    /// Where the folder that it replaces is put aside.
    pub fn old_output(&self) -> PathBuf {
        self.folder.path().join("old")
    }
}

fn prefix(destination: &Destination) -> String {
    let name = destination.path.file_name().unwrap_or_default().to_string_lossy();
    format!(".{}.hare-unfinished-", name.chars().take(NAME_CHARS).collect::<String>())
}

/// Removes what killed runs left of this output. That is a courtesy, so a failure stops nothing.
pub fn clear_abandoned(destination: &Destination) {
    let prefix = prefix(destination);
    for entry in fs::read_dir(&destination.folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(&prefix) && !is_in_use(&entry.path()) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

fn is_in_use(staging: &Path) -> bool {
    let lock = File::options().write(true).open(staging.join(LOCK));
    lock.is_ok_and(|lock| matches!(lock.try_lock(), Err(TryLockError::WouldBlock)))
}
