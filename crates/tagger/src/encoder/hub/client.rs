//! Requests to the hub, which time out, are tried again, and take up a download where it stopped.

use std::fs::File;
use std::io::{self, Read};
use std::time::{Duration, Instant};

use ureq::config::RedirectAuthHeaders;
use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body, RequestBuilder};

use super::settings::{Settings, unreadable_proxy, withholds_token};
use crate::{Cause, Progress};

/// In a row, with nothing gained.
const MOST_RETRIES: u32 = 4;
const FIRST_WAIT: Duration = Duration::from_millis(500);
/// The hub counts requests over five minutes, and may ask for all of that.
const LONGEST_WAIT: Duration = Duration::from_secs(301);
/// How soon a wait notices that the work is no longer wanted.
const NAP: Duration = Duration::from_millis(200);
const MOST_REDIRECTS: usize = 5;
const CHUNK_KILOBYTES: usize = 100;

/// Why one try failed.
enum Failure {
    /// With how long the hub asked us to wait.
    Passing(Cause, Option<Duration>),
    Lasting(Cause),
}

impl From<ureq::Error> for Failure {
    fn from(error: ureq::Error) -> Self {
        use io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, TimedOut, UnexpectedEof};
        let is_passing = match &error {
            ureq::Error::Timeout(_) | ureq::Error::BodyStalled => true,
            ureq::Error::Io(error) => {
                matches!(error.kind(), BrokenPipe | ConnectionAborted | ConnectionReset | TimedOut | UnexpectedEof)
            }
            _ => false,
        };
        if is_passing { Self::Passing(error.into(), None) } else { Self::Lasting(error.into()) }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        ureq::Error::from(error).into()
    }
}

fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

/// The wait that a `RateLimit` header such as `"api";r=0;t=55` asks for: until each quota that is used up is renewed.
fn until_renewed(quotas: &str) -> Option<Duration> {
    let number = |quota: &str, name: &str| {
        let mut parameters = quota.split(';').filter_map(|parameter| parameter.split_once('='));
        parameters.find(|(own, _)| own.trim() == name)?.1.trim().parse::<u32>().ok()
    };
    let used_up = quotas.split(',').filter(|quota| number(quota, "r") == Some(0));
    let seconds = used_up.filter_map(|quota| number(quota, "t")).max()?;
    // The hub rounds to whole seconds.
    Some(Duration::from_secs(u64::from(seconds) + 1))
}

fn refusal(response: &Response<Body>) -> Failure {
    let status = response.status().as_u16();
    let answer = format!("the hub answered {status}");
    match status {
        401 | 403 => {
            let needed = if withholds_token() { "HF_HUB_DISABLE_IMPLICIT_TOKEN unset" } else { "HF_TOKEN" };
            Failure::Lasting(format!("{answer}: the model does not exist, or needs {needed}").into())
        }
        408 | 429 | 500 | 502..=504 => {
            let renewal = header(response, "ratelimit").filter(|_| status == 429).and_then(until_renewed);
            let seconds = header(response, "retry-after").and_then(|seconds| seconds.parse().ok());
            Failure::Passing(answer.into(), renewal.or(seconds.map(Duration::from_secs)))
        }
        _ => Failure::Lasting(answer.into()),
    }
}

pub struct Client<'a> {
    agent: Agent,
    settings: &'a Settings,
    progress: &'a dyn Progress,
}

/// What the hub says of a file, before any redirect to its storage.
pub struct Located {
    pub exists: bool,
    pub commit: Option<String>,
}

impl<'a> Client<'a> {
    pub fn new(settings: &'a Settings, progress: &'a dyn Progress) -> Result<Self, Cause> {
        if let Some(variable) = unreadable_proxy() {
            return Err(format!("{variable} is not the address of an HTTP or SOCKS proxy").into());
        }
        let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build();
        let limit = Some(settings.timeout);
        let config = Agent::config_builder().tls_config(tls).http_status_as_error(false);
        let config =
            config.timeout_resolve(limit).timeout_connect(limit).timeout_per_read(limit).timeout_per_write(limit);
        Ok(Self {
            agent: config.redirect_auth_headers(RedirectAuthHeaders::SameHost).build().into(),
            settings,
            progress,
        })
    }

    fn authorized<B>(&self, request: RequestBuilder<B>) -> RequestBuilder<B> {
        match &self.settings.token {
            Some(token) => request.header("authorization", format!("Bearer {token}")),
            None => request,
        }
    }

    fn wait(&self, wait: Duration) -> Result<(), Cause> {
        let start = Instant::now();
        while let Some(left) = wait.checked_sub(start.elapsed()) {
            std::thread::sleep(left.min(NAP));
            self.progress.carry_on()?;
        }
        Ok(())
    }

    /// `gained` measures how far the work has come.
    fn retrying<T>(&self, gained: impl Fn() -> u64, attempt: impl Fn() -> Result<T, Failure>) -> Result<T, Cause> {
        let mut retries = 0;
        let mut furthest = gained();
        loop {
            let (cause, asked) = match attempt() {
                Ok(done) => return Ok(done),
                Err(Failure::Lasting(cause)) => return Err(cause),
                Err(Failure::Passing(cause, asked)) => (cause, asked),
            };
            if gained() > furthest {
                furthest = gained();
                retries = 0;
            }
            if retries == MOST_RETRIES {
                return Err(format!("{cause}, after {} tries; run again to resume", retries + 1).into());
            }
            let wait = asked.unwrap_or(FIRST_WAIT * 2u32.pow(retries)).min(LONGEST_WAIT);
            self.progress.note(&format!("Trying again in {} s: {cause}.", wait.as_secs_f32()));
            self.wait(wait)?;
            retries += 1;
        }
    }

    /// `path` starts with a slash. A renamed repository redirects to another such path, where the commit is named.
    pub fn locate(&self, path: &str) -> Result<Located, Cause> {
        let endpoint = &self.settings.endpoint;
        let origin = endpoint.match_indices('/').nth(2).map_or(&endpoint[..], |(end, _)| &endpoint[..end]);
        let attempt = || {
            let mut url = format!("{endpoint}{path}");
            for _ in 0..MOST_REDIRECTS {
                let response = self.authorized(self.agent.head(&url)).config().max_redirects(0).build().call()?;
                let commit = header(&response, "x-repo-commit").map(str::to_owned);
                let location = header(&response, "location").map(|to| to.strip_prefix(origin).unwrap_or(to));
                match (response.status().as_u16(), location.filter(|to| to.starts_with('/'))) {
                    (300..400, Some(moved)) if commit.is_none() => url = format!("{origin}{moved}"),
                    (200..400, _) => return Ok(Located { exists: true, commit }),
                    (404, _) => return Ok(Located { exists: false, commit }),
                    _ => return Err(refusal(&response)),
                }
            }
            Err(Failure::Lasting("the hub redirects without end".into()))
        };
        self.retrying(|| 0, attempt)
    }

    /// Appends what `partial` lacks.
    pub fn fetch(&self, path: &str, partial: &File, stage: &str) -> Result<(), Cause> {
        let held = || partial.metadata().map_or(0, |metadata| metadata.len());
        let attempt = || {
            let mut request = self.authorized(self.agent.get(format!("{}{path}", self.settings.endpoint)));
            if held() > 0 {
                request = request.header("range", format!("bytes={}-", held()));
            }
            let response = request.call()?;
            let follows = header(&response, "content-range")
                .is_some_and(|range| range.starts_with(&format!("bytes {}-", held())));
            match response.status().as_u16() {
                200 => partial.set_len(0)?,
                206 if follows => {}
                206 | 416 => {
                    partial.set_len(0)?;
                    return Err(Failure::Passing("the download could not be resumed".into(), Some(Duration::ZERO)));
                }
                _ => return Err(refusal(&response)),
            }
            self.progress.start(stage, response.body().content_length().unwrap_or(0) as usize / 1000);
            let mut body = response.into_body().into_reader();
            while io::copy(&mut body.by_ref().take(1000 * CHUNK_KILOBYTES as u64), &mut &*partial)? > 0 {
                self.progress.advance(CHUNK_KILOBYTES);
                self.progress.carry_on().map_err(|cancelled| Failure::Lasting(cancelled.into()))?;
            }
            Ok(())
        };
        self.retrying(held, attempt)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_quota_that_is_used_up_is_waited_for() {
        let seconds = |quotas| until_renewed(quotas).map(|wait| wait.as_secs());
        assert_eq!(seconds(r#""api";r=0;t=55"#), Some(56));
        assert_eq!(seconds(r#""api"; r = 9; t = 200, "resolvers"; t=7; r=0"#), Some(8));
        assert_eq!(seconds(r#""api";r=1;t=55"#), None);
        assert_eq!(seconds(r#""api";r=0;t=soon"#), None);
    }
}
