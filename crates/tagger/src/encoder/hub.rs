//! Finds an encoder's files in a folder, in the shared Hugging Face cache, or on the hub.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use ureq::config::RedirectAuthHeaders;
use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body, RequestBuilder};

use crate::{Cause, Error, Progress, Result};

pub enum Repository {
    Folder(PathBuf),
    Hub(Hub),
}

pub struct Hub {
    name: String,
    /// This model's folder in the cache that `huggingface_hub` keeps.
    cache: PathBuf,
    token: Option<String>,
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

fn is_offline() -> bool {
    variable("HF_HUB_OFFLINE").is_some_and(|value| ["1", "true", "yes", "on"].contains(&value.to_lowercase().as_str()))
}

/// A name from the hub becomes a path, so it must not climb out of the cache.
fn is_plain(name: &str) -> bool {
    !name.is_empty() && !name.starts_with('.') && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

impl Repository {
    pub fn new(name: &str) -> Result<Self> {
        if Path::new(name).is_dir() {
            return Ok(Self::Folder(name.into()));
        }
        if name.split('/').count() > 2 || !name.split('/').all(is_plain) {
            return Err(Error::NotAnEncoder(name.to_owned()));
        }
        let user_cache =
            variable("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(dirs::home_dir()?.join(".cache")));
        let home = variable("HF_HOME").map(PathBuf::from).or_else(|| Some(user_cache?.join("huggingface")));
        let home = home.ok_or(Error::NoHubFolder)?;
        let cache = variable("HF_HUB_CACHE").map_or_else(|| home.join("hub"), PathBuf::from);
        let token =
            variable("HF_TOKEN").or_else(|| Some(fs::read_to_string(home.join("token")).ok()?.trim().to_owned()));
        Ok(Self::Hub(Hub {
            name: name.to_owned(),
            cache: cache.join(format!("models--{}", name.replace('/', "--"))),
            token,
        }))
    }

    /// The first of `files` that is at hand, or else the first that the hub has.
    pub fn first_of(&self, files: &[&str], progress: &dyn Progress) -> Result<Option<PathBuf>> {
        let folder = match self {
            Self::Folder(folder) => Some(folder.clone()),
            Self::Hub(hub) => hub.commit().map(|commit| hub.cache.join("snapshots").join(commit)),
        };
        let at_hand = folder.and_then(|folder| files.iter().map(|file| folder.join(file)).find(|path| path.is_file()));
        if let Self::Hub(hub) = self
            && at_hand.is_none()
            && !is_offline()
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
            Self::Hub(hub) => Error::NotOnHub { name: hub.name.clone(), wanted },
        })
    }
}

fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

impl Hub {
    fn commit(&self) -> Option<String> {
        Some(fs::read_to_string(self.cache.join("refs/main")).ok()?.trim().to_owned()).filter(|commit| is_plain(commit))
    }

    fn download(&self, file: &str, progress: &dyn Progress) -> Result<Option<PathBuf>, Cause> {
        // Once one file is cached, the others come from the same commit.
        let revision = self.commit().unwrap_or_else(|| "main".to_owned());
        if self.cache.join(".no_exist").join(&revision).join(file).exists() {
            return Ok(None);
        }
        let endpoint = variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".to_owned());
        let url = format!("{}/{}/resolve/{revision}/{file}", endpoint.trim_end_matches('/'), self.name);
        let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
        let config = Agent::config_builder().tls_config(tls.build()).http_status_as_error(false);
        let agent: Agent = config.timeout_connect(Some(std::time::Duration::from_secs(30))).build().into();
        // The commit is named before any redirect to the file's storage.
        let found = self.authorized(agent.head(&url)).config().max_redirects(0).build().call()?;
        let commit = header(&found, "x-repo-commit").filter(|commit| is_plain(commit)).unwrap_or(&revision);
        let request = self.authorized(agent.get(&url)).config().redirect_auth_headers(RedirectAuthHeaders::SameHost);
        let response = request.build().call()?;
        match response.status().as_u16() {
            200 => Ok(Some(self.store(response, file, commit, progress)?)),
            404 if revision != "main" => {
                let absent = self.cache.join(".no_exist").join(&revision);
                fs::create_dir_all(&absent)?;
                fs::write(absent.join(file), "")?;
                Ok(None)
            }
            404 => Ok(None),
            status @ (401 | 403) => {
                Err(format!("the hub answered {status}: the model does not exist, or needs HF_TOKEN").into())
            }
            status => Err(format!("the hub answered {status}").into()),
        }
    }

    fn authorized<B>(&self, request: RequestBuilder<B>) -> RequestBuilder<B> {
        match &self.token {
            Some(token) => request.header("authorization", format!("Bearer {token}")),
            None => request,
        }
    }

    fn store(
        &self,
        response: Response<Body>,
        file: &str,
        commit: &str,
        progress: &dyn Progress,
    ) -> io::Result<PathBuf> {
        let snapshot = self.cache.join("snapshots").join(commit);
        fs::create_dir_all(&snapshot)?;
        fs::create_dir_all(self.cache.join("refs"))?;
        let size = header(&response, "content-length").and_then(|length| length.parse::<usize>().ok());
        progress.start(&format!("Downloading {file} (kB)"), size.unwrap_or(0) / 1000);
        let mut partial = tempfile::NamedTempFile::new_in(&snapshot)?;
        let mut body = response.into_body().into_reader();
        while io::copy(&mut body.by_ref().take(100_000), &mut partial)? > 0 {
            progress.advance(100);
        }
        partial.flush()?;
        partial.persist(snapshot.join(file))?;
        fs::write(self.cache.join("refs/main"), commit)?;
        Ok(snapshot.join(file))
    }
}
