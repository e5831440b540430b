//! Starts a worker and asks things of it. Its code is loaded only then.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use gloo::events::EventListener;
use gloo::file::{Blob, ObjectUrl};
use gloo::timers::callback::Timeout;
use js_sys::{Array, ArrayBuffer, Function, Promise, Uint8Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;

use super::browser::describe;
use super::lazy_part;
use hare_worker::Request;

const NO_START: &str = "the browser did not let the worker run";
const LEFT_OUT: &str = "a report leaves out the readers of PDF, Office and zip files, and runs no model. \
    Use the whole viewer, which `hare export -o hare.html` writes";

/// Dropping it ends the worker, and whatever it was doing.
pub struct Worker {
    inner: web_sys::Worker,
    /// Replies come in the order of their requests.
    waiting: Rc<RefCell<VecDeque<Function>>>,
    has_failed: Rc<RefCell<bool>>,
    _listeners: [EventListener; 2],
    _script: ObjectUrl,
}

pub enum Unanswered {
    Late,
    /// The worker is of no further use.
    Stopped(String),
    /// It has answered with an error, and goes on.
    Refused(String),
}

impl From<Unanswered> for String {
    fn from(unanswered: Unanswered) -> Self {
        match unanswered {
            Unanswered::Late => "it took too long".to_owned(),
            Unanswered::Stopped(cause) | Unanswered::Refused(cause) => cause,
        }
    }
}

impl Worker {
    /// The worker that answers a [`Request`].
    pub async fn start() -> Result<Self, String> {
        Self::start_after("").await
    }

    /// Whether this page came with that worker.
    pub fn is_carried() -> bool {
        lazy_part::is_carried("hare-worker.js")
    }

    /// The same worker, with a `script` of its own that takes a first `message`.
    pub async fn start_with(script: &str, message: &JsValue) -> Result<Self, String> {
        let worker = Self::start_after(script).await?;
        worker.inner.post_message(message).map_err(|error| describe(&error))?;
        Ok(worker)
    }

    async fn start_after(script: &str) -> Result<Self, String> {
        if !Self::is_carried() {
            return Err(LEFT_OUT.to_owned());
        }
        Self::start_from(script, "hare-worker.js", "hare-worker_bg.wasm").await
    }

    /// The worker that answers a `ReviewRequest`.
    pub async fn start_review() -> Result<Self, String> {
        Self::start_from("", "hare-review-worker.js", "hare-review-worker_bg.wasm").await
    }

    async fn start_from(script: &str, glue: &str, wasm: &str) -> Result<Self, String> {
        let glue = [script, &lazy_part::text(glue).await?].join("\n");
        let wasm = lazy_part::bytes(wasm).await?;
        Self::spawn(&glue, &wasm).map_err(|error| describe(&error))
    }

    /// It starts from a blob, since a page that is a file may not start one from an address.
    fn spawn(glue: &str, wasm: &ArrayBuffer) -> Result<Self, JsValue> {
        let script = [glue, include_str!("../../assets/worker.js")].join("\n");
        let script = ObjectUrl::from(Blob::new_with_options(script.as_str(), Some("text/javascript")));
        let inner = web_sys::Worker::new(&script)?;
        inner.post_message_with_transfer(wasm, &Array::of1(wasm))?;

        let waiting: Rc<RefCell<VecDeque<Function>>> = Rc::default();
        let has_failed: Rc<RefCell<bool>> = Rc::default();
        let on_reply = EventListener::new(&inner, "message", {
            let waiting = waiting.clone();
            move |event| {
                if let Some(resolve) = waiting.borrow_mut().pop_front() {
                    let _ = resolve.call1(&JsValue::NULL, &event.unchecked_ref::<web_sys::MessageEvent>().data());
                }
            }
        });
        let on_failure = EventListener::new(&inner, "error", {
            let waiting = waiting.clone();
            let has_failed = has_failed.clone();
            move |_| {
                has_failed.replace(true);
                for resolve in waiting.take() {
                    let _ = resolve.call1(&JsValue::NULL, &no_start());
                }
            }
        });
        Ok(Self { inner, waiting, has_failed, _listeners: [on_reply, on_failure], _script: script })
    }

    /// `T` is what the request says that its reply holds.
    pub async fn ask<T: DeserializeOwned>(&self, request: &Request) -> Result<T, String> {
        self.ask_with(request, &[]).await
    }

    pub async fn ask_with<T: DeserializeOwned>(&self, request: &Request, attached: &[u8]) -> Result<T, String> {
        Ok(self.exchange(request, attached).await?.0)
    }

    /// With a lazy part attached, which is handed over and never copied.
    pub async fn ask_with_part<T: DeserializeOwned>(&self, request: &Request, name: &str) -> Result<T, String> {
        let attached = Uint8Array::new(&*lazy_part::bytes(name).await?);
        let reply = JsFuture::from(self.send(request, &attached)?).await;
        Ok(parse(&reply.map_err(|error| describe(&error))?)?.0)
    }

    /// The bytes of the reply stay outside the page's own memory.
    pub async fn exchange<T: DeserializeOwned>(
        &self,
        request: &impl Serialize,
        attached: &[u8],
    ) -> Result<(T, Uint8Array), Unanswered> {
        let reply = JsFuture::from(self.send(request, &attached.into()).map_err(Unanswered::Stopped)?).await;
        parse(&reply.map_err(|error| Unanswered::Stopped(describe(&error)))?)
    }

    /// The same, with bytes each way. A worker that is late or has failed is of no further use.
    pub async fn ask_within<T: DeserializeOwned>(
        &self,
        request: &Request,
        attached: &[u8],
        limit: Duration,
    ) -> Result<(T, Vec<u8>), Unanswered> {
        let (answer, attached) = self.exchange_within(request, attached, limit).await?;
        Ok((answer, attached.to_vec()))
    }

    pub async fn exchange_within<T: DeserializeOwned>(
        &self,
        request: &Request,
        attached: &[u8],
        limit: Duration,
    ) -> Result<(T, Uint8Array), Unanswered> {
        let replied = self.send(request, &attached.into()).map_err(Unanswered::Stopped)?;
        let mut timer = None;
        let late = Promise::new(&mut |resolve, _| {
            timer = Some(Timeout::new(limit.as_millis() as u32, move || _ = resolve.call0(&JsValue::NULL)));
        });
        let reply = JsFuture::from(Promise::race(&Array::of2(&replied, &late))).await;
        drop(timer);
        match reply {
            Ok(reply) if reply.is_undefined() => Err(Unanswered::Late),
            Ok(reply) => parse(&reply),
            Err(error) => Err(Unanswered::Stopped(describe(&error))),
        }
    }

    fn send(&self, request: &impl Serialize, attached: &Uint8Array) -> Result<Promise, String> {
        if *self.has_failed.borrow() {
            return Ok(Promise::resolve(&no_start()));
        }
        let json = serde_json::to_string(request).map_err(|error| error.to_string())?;
        let message = Array::of2(&json.into(), attached);
        self.inner
            .post_message_with_transfer(&message, &Array::of1(&attached.buffer()))
            .map_err(|error| describe(&error))?;
        Ok(Promise::new(&mut |resolve, _| self.waiting.borrow_mut().push_back(resolve)))
    }
}

fn no_start() -> JsValue {
    NO_START.into()
}

/// A worker that has stopped sends just the cause.
fn parse<T: DeserializeOwned>(reply: &JsValue) -> Result<(T, Uint8Array), Unanswered> {
    let parts: &Array = reply.dyn_ref().ok_or_else(|| Unanswered::Stopped(reply.as_string().unwrap_or_default()))?;
    let json = parts.get(0).as_string().unwrap_or_default();
    let answer: Result<T, String> = serde_json::from_str(&json).unwrap_or_else(|error| Err(error.to_string()));
    Ok((answer.map_err(Unanswered::Refused)?, parts.get(1).unchecked_into()))
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.inner.terminate();
    }
}
