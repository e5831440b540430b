//! A file that is being written. On Linux it has no name until it is whole, so a kill leaves nothing of it.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::paths::Destination;
use super::staging::{Staging, clear_abandoned};
use super::{receipt, unfinished};

pub struct Draft {
    pub file: File,
    /// `None` while the file has no name.
    staging: Option<Staging>,
    destination: Destination,
}

impl Draft {
    pub fn new(destination: Destination) -> io::Result<Self> {
        clear_abandoned(&destination);
        if let Ok(file) = nameless::create(&destination.folder) {
            return Ok(Self { file, staging: None, destination });
        }
        let staging = Staging::new(&destination)?;
        let file = unfinished::whole_step(|| File::create(staging.new_output()))?;
        Ok(Self { file, staging: Some(staging), destination })
    }

    /// The file takes the mode of the one that it replaces.
    pub fn finish(self) -> io::Result<()> {
        let Self { file, staging, destination } = self;
        if let Ok(earlier) = destination.path.metadata() {
            file.set_permissions(earlier.permissions())?;
        }
        file.sync_all()?;
        // A link cannot replace a file, so it is made beside it and renamed.
        let staging = match staging {
            Some(staging) => staging,
            None => staged(&file, &destination)?,
        };
        drop(file);
        unfinished::whole_step(|| {
            fs::rename(staging.new_output(), &destination.path)?;
            receipt::issue(&destination.path);
            Ok(())
        })
    }
}

fn staged(file: &File, destination: &Destination) -> io::Result<Staging> {
    let staging = Staging::new(destination)?;
    unfinished::whole_step(|| nameless::link(file, &staging.new_output()))?;
    Ok(staging)
}

#[cfg(target_os = "linux")]
mod nameless {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::{File, Path, fs, io};

    /// Fails on a file system that has no such files, and where `/proc` could not name it later.
    pub fn create(folder: &Path) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666))?);
        fs::metadata(address(&file))?;
        Ok(file)
    }

    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, address(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn address(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use super::{File, Path, io};

    pub fn create(_folder: &Path) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn link(_file: &File, _path: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
