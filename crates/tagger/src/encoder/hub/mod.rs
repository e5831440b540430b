//! Finds a model's files in a folder, in the cache that `huggingface_hub` keeps, or on the hub.

mod client;
mod settings;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::{Cause, Error, Progress, Result};
use client::Client;
use settings::Settings;

pub enum Repository {
    Folder(PathBuf),
    Hub(Hub),
}

pub struct Hub {
    name: String,
    /// A branch, a tag or a commit.
    revision: String,
    /// This model's folder in the cache.
    cache: PathBuf,
    settings: Settings,
}

/// A name from the hub becomes a path, so it must not climb out of the cache.
pub(super) fn is_plain(name: &str) -> bool {
    !name.is_empty() && !name.starts_with('.') && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

/// The repository and the revision of `OWNER/NAME@REVISION`, in which the owner and the revision may be left out.
pub fn parse_name(name: &str) -> Option<(&str, &str)> {
    let (name, revision) = name.split_once('@').unwrap_or((name, "main"));
    (name.split('/').count() <= 2 && name.split('/').chain(revision.split('/')).all(is_plain))
        .then_some((name, revision))
}

pub(super) fn read_json(path: &Path) -> Result<Value> {
    let bytes = fs::read(path).map_err(|error| Error::unreadable(path, error))?;
    serde_json::from_slice(&bytes).map_err(|error| Error::malformed(path, error))
}

impl Repository {
    pub fn new(name: &str) -> Result<Self> {
        if Path::new(name).is_dir() {
            return Ok(Self::Folder(name.into()));
        }
        let (name, revision) = parse_name(name).ok_or_else(|| Error::NotAnEncoder(name.to_owned()))?;
        let settings = Settings::from_environment()?;
        let cache = settings.cache.join(format!("models--{}", name.replace('/', "--")));
        Ok(Self::Hub(Hub { name: name.to_owned(), revision: revision.to_owned(), cache, settings }))
    }

    /// `None` for a folder, and before any file was found.
    pub fn commit(&self) -> Option<String> {
        let Self::Hub(hub) = self else { return None };
        hub.commit()
    }

    /// The first of `files` that is at hand, or else the first that the hub has.
    pub fn first_of(&self, files: &[&str], progress: &dyn Progress) -> Result<Option<PathBuf>> {
        let folder = match self {
            Self::Folder(folder) => Some(folder.clone()),
            Self::Hub(hub) => hub.commit().map(|commit| hub.snapshot(&commit)),
        };
        let at_hand = folder.and_then(|folder| files.iter().map(|file| folder.join(file)).find(|path| path.is_file()));
        if let Self::Hub(hub) = self
            && at_hand.is_none()
            && !hub.settings.is_offline
        {
            for &file in files {
                let failed = |source| Error::Download { name: hub.name.clone(), file: file.to_owned(), source };
                if let Some(path) = hub.download(file, progress).map_err(failed)? {
                    return Ok(Some(path));
                }
            }
        }
        Ok(at_hand)
    }

    pub fn require(&self, files: &[&str], progress: &dyn Progress) -> Result<PathBuf> {
        let wanted = files.join(" or ");
        self.first_of(files, progress)?.ok_or_else(|| match self {
            Self::Folder(folder) => Error::MissingFile { folder: folder.clone(), wanted },
            Self::Hub(hub) if hub.settings.is_offline => Error::NotCached { name: hub.full_name(), wanted },
            Self::Hub(hub) => Error::NotOnHub { name: hub.full_name(), wanted },
        })
    }

    /// Null where there is no such file.
    pub fn json(&self, file: &str, progress: &dyn Progress) -> Result<Value> {
        self.first_of(&[file], progress)?.map_or(Ok(Value::Null), |path| read_json(&path))
    }
}

impl Hub {
    fn full_name(&self) -> String {
        if self.revision == "main" { self.name.clone() } else { format!("{}@{}", self.name, self.revision) }
    }

    fn names_commit(&self) -> bool {
        self.revision.len() == 40 && self.revision.chars().all(|c| c.is_ascii_hexdigit())
    }

    fn reference(&self) -> PathBuf {
        self.cache.join("refs").join(&self.revision)
    }

    fn commit(&self) -> Option<String> {
        if self.names_commit() {
            return Some(self.revision.clone());
        }
        Some(fs::read_to_string(self.reference()).ok()?.trim().to_owned()).filter(|commit| is_plain(commit))
    }

    fn snapshot(&self, commit: &str) -> PathBuf {
        self.cache.join("snapshots").join(commit)
    }

    fn path_on_hub(&self, revision: &str, file: &str) -> String {
        format!("/{}/resolve/{}/{file}", self.name, revision.replace('/', "%2F"))
    }

    fn download(&self, file: &str, progress: &dyn Progress) -> Result<Option<PathBuf>, Cause> {
        // Once one file is cached, the others come from the same commit.
        let known = self.commit();
        let absence = |commit: &str| self.cache.join(".no_exist").join(commit).join(file);
        if known.as_deref().is_some_and(|commit| absence(commit).exists()) {
            return Ok(None);
        }
        let client = Client::new(&self.settings, progress)?;
        let on_hub = self.path_on_hub(known.as_ref().unwrap_or(&self.revision), file);
        let located = client.locate(&on_hub)?;
        if !located.exists {
            known.map(|commit| write_small(&absence(&commit), "")).transpose()?;
            return Ok(None);
        }
        // A plain file server as a mirror names no commit.
        let commit =
            known.or(located.commit.filter(|commit| is_plain(commit))).unwrap_or(self.revision.replace('/', "-"));
        let path = self.snapshot(&commit).join(file);
        path.parent().map(fs::create_dir_all).transpose()?;
        let partial_path = path.with_added_extension("incomplete");
        let partial = fs::File::options().append(true).read(true).create(true).open(&partial_path)?;
        // Another run may be fetching the same file. Some network file systems have no locks.
        let _ = partial.lock();
        if !path.is_file() {
            client.fetch(&on_hub, &partial, &format!("Downloading {file} (kB)"))?;
            partial.sync_all()?;
            fs::rename(partial_path, &path)?;
        }
        if self.commit().is_none() {
            write_small(&self.reference(), &commit)?;
        }
        Ok(Some(path))
    }
}

fn write_small(path: &Path, content: &str) -> std::io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    fs::write(path, content)
}
