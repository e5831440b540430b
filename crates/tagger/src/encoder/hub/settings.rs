//! The environment variables of `huggingface_hub`, read as it reads them.

use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs};

use crate::{Error, Result};

const PROXY_VARIABLES: [&str; 6] = ["ALL_PROXY", "all_proxy", "HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"];
const USUAL_TIMEOUT_SECONDS: f64 = 10.0;

pub struct Settings {
    pub cache: PathBuf,
    pub endpoint: String,
    pub token: Option<String>,
    pub is_offline: bool,
    /// The longest silence within a download.
    pub timeout: Duration,
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

fn is_true(value: Option<String>) -> bool {
    value.is_some_and(|value| ["1", "true", "yes", "on"].contains(&value.to_lowercase().as_str()))
}

/// HARE has no other way to be given a token, so none is then sent.
pub fn withholds_token() -> bool {
    is_true(variable("HF_HUB_DISABLE_IMPLICIT_TOKEN"))
}

fn path_in(name: &str) -> Option<PathBuf> {
    let written = variable(name)?;
    let home = || dirs::home_dir().map(|home| home.display().to_string());
    Some(shellexpand::full_with_context_no_errors(&written, home, variable).into_owned().into())
}

impl Settings {
    pub fn from_environment() -> Result<Self> {
        let user_cache = path_in("XDG_CACHE_HOME").or_else(|| Some(dirs::home_dir()?.join(".cache")));
        let home = path_in("HF_HOME").or_else(|| Some(user_cache?.join("huggingface"))).ok_or(Error::NoHubFolder)?;
        let token_file = path_in("HF_TOKEN_PATH").unwrap_or_else(|| home.join("token"));
        let token = variable("HF_TOKEN").or_else(|| variable("HUGGING_FACE_HUB_TOKEN"));
        let token = token.or_else(|| fs::read_to_string(token_file).ok()).filter(|_| !withholds_token());
        let offline = variable("HF_HUB_OFFLINE").or_else(|| variable("TRANSFORMERS_OFFLINE"));
        let seconds = variable("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|seconds| seconds.parse().ok());
        let seconds = seconds.filter(|seconds| (0.1..1e6).contains(seconds)).unwrap_or(USUAL_TIMEOUT_SECONDS);
        Ok(Self {
            cache: path_in("HF_HUB_CACHE").or_else(|| path_in("HUGGINGFACE_HUB_CACHE")).unwrap_or(home.join("hub")),
            endpoint: variable("HF_ENDPOINT")
                .as_deref()
                .unwrap_or("https://huggingface.co")
                .trim_end_matches('/')
                .to_owned(),
            token: token.map(|token| token.trim().replace(['\r', '\n'], "")).filter(|token| !token.is_empty()),
            is_offline: is_true(offline),
            timeout: Duration::from_secs_f64(seconds),
        })
    }
}

/// The variable of a proxy that `ureq` cannot read. It would pass over that one in silence.
pub fn unreadable_proxy() -> Option<&'static str> {
    let (name, address) = PROXY_VARIABLES.iter().find_map(|&name| Some((name, variable(name)?)))?;
    ureq::Proxy::new(&address).is_err().then_some(name)
}
