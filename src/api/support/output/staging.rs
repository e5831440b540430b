//! A hidden folder beside an output, from which the output is renamed into its place.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::paths::Destination;
use super::unfinished;

const LOCK: &str = "lock";
/// A name holds 255 bytes, and a character takes up to four.
const NAME_CHARS: usize = 50;

pub struct Staging {
    /// Tells other runs that this one is alive.
    lock: Option<File>,
    folder: PathBuf,
}

impl Drop for Staging {
    fn drop(&mut self) {
        // Windows removes no file that is open.
        self.lock = None;
        unfinished::remove(&self.folder);
    }
}

impl Staging {
    pub fn new(destination: &Destination) -> io::Result<Self> {
        let prefix = prefix(destination);
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = unfinished::add(|| Ok(builder.prefix(&prefix).tempdir_in(&destination.folder)?.keep()))?;
        let mut staging = Self { lock: None, folder };
        let lock = unfinished::whole_step(|| File::create(staging.folder.join(LOCK)))?;
        // Some network file systems have no locks, which is no reason to stop.
        let _ = lock.try_lock();
        staging.lock = Some(lock);
        Ok(staging)
    }

    /// Where the output is made.
    pub fn new_output(&self) -> PathBuf {
        self.folder.join("new")
    }

    /// Where the folder that it replaces is put aside.
    pub fn old_output(&self) -> PathBuf {
        self.folder.join("old")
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
