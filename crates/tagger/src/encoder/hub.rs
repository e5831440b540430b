//! Finds an encoder's files in a folder, in the shared Hugging Face cache, or on the hub.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use crate::Progress;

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

/// A name from the hub becomes a path, so it must not climb out of the cache.
fn is_plain(name: &str) -> bool {
    !name.is_empty() && !name.starts_with('.') && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

impl Repository {
    pub fn new(name: &str) -> Result<Self> {
        if Path::new(name).is_dir() {
            return Ok(Self::Folder(name.into()));
        }
        ensure!(
            name.split('/').count() <= 2 && name.split('/').all(is_plain),
            "the encoder {name:?} is neither a folder nor a hub name"
        );
        let user_cache =
            variable("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(dirs::home_dir()?.join(".cache")));
        let home = variable("HF_HOME").map(PathBuf::from).or_else(|| Some(user_cache?.join("huggingface")));
        let home = home.context("there is no home folder for the hub's cache; set HF_HOME")?;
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
        let offline = variable("HF_HUB_OFFLINE")
            .is_some_and(|value| ["1", "true", "yes", "on"].contains(&value.to_lowercase().as_str()));
        match self {
            Self::Hub(hub) if at_hand.is_none() && !offline => {
                let download = |file: &&str| {
                    hub.download(file, progress).with_context(|| format!("cannot download {file} of {:?}", hub.name))
                };
                files.iter().find_map(|file| download(file).transpose()).transpose()
            }
            _ => Ok(at_hand),
        }
    }

    pub fn require(&self, files: &[&str], progress: &dyn Progress) -> Result<PathBuf> {
        let wanted = files.join(" or ");
        self.first_of(files, progress)?.with_context(|| match self {
            Self::Folder(folder) => format!("{} has no {wanted}", folder.display()),
            Self::Hub(hub) => {
                format!("found no {wanted} for {:?}; check the name, and that HF_HUB_OFFLINE is not set", hub.name)
            }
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

    fn download(&self, file: &str, progress: &dyn Progress) -> Result<Option<PathBuf>> {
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
        let authorization = self.token.as_ref().map(|token| format!("Bearer {token}"));

        // The commit is named before any redirect to the file's storage.
        let request =
            authorization.iter().fold(agent.head(&url), |request, value| request.header("authorization", value));
        let found = request.config().max_redirects(0).build().call()?;
        let commit = header(&found, "x-repo-commit").filter(|commit| is_plain(commit)).unwrap_or(&revision);
        let request =
            authorization.iter().fold(agent.get(&url), |request, value| request.header("authorization", value));
        let response =
            request.config().redirect_auth_headers(ureq::config::RedirectAuthHeaders::SameHost).build().call()?;
        match response.status().as_u16() {
            200 => {}
            404 if revision != "main" => {
                let absent = self.cache.join(".no_exist").join(&revision);
                fs::create_dir_all(&absent).and_then(|()| fs::write(absent.join(file), ""))?;
                return Ok(None);
            }
            404 => return Ok(None),
            status @ (401 | 403) => bail!("the hub answered {status}: the model does not exist, or needs HF_TOKEN"),
            status => bail!("the hub answered {status}"),
        }
        let snapshot = self.cache.join("snapshots").join(commit);
        fs::create_dir_all(&snapshot).and_then(|()| fs::create_dir_all(self.cache.join("refs")))?;
        let size = header(&response, "content-length").and_then(|length| length.parse::<usize>().ok());
        progress.start(&format!("Downloading {file} (kB)"), size.unwrap_or(0) / 1000);
        let (mut partial, mut body) = (tempfile::NamedTempFile::new_in(&snapshot)?, response.into_body().into_reader());
        while std::io::copy(&mut body.by_ref().take(100_000), &mut partial)? > 0 {
            progress.advance(100);
        }
        partial.flush()?;
        partial.persist(snapshot.join(file))?;
        fs::write(self.cache.join("refs/main"), commit)?;
        Ok(Some(snapshot.join(file)))
    }
}
