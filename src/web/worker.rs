//! Starts the worker and asks things of it. Its code is loaded only then.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use gloo::events::EventListener;
use gloo::file::{Blob, ObjectUrl};
use gloo::timers::callback::Timeout;
use js_sys::{Array, Function, Promise, Uint8Array};
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;

use super::browser::{built_in_address, describe, fetch, page_parsed};
use hare_worker::Request;

const NO_START: &str = "the browser did not let the worker run";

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

async fn built_in(name: &str) -> Result<web_sys::Response, JsValue> {
    fetch(&built_in_address(name).unwrap_or_default()).await
}

/// In the offline file its address is megabytes long, so it is passed on unread for the worker to decode.
fn inlined_wasm() -> Option<JsValue> {
    let tag = leptos::prelude::document().query_selector("meta[name=hare-worker-wasm]").ok()??;
    let address: js_sys::JsString = js_sys::Reflect::get(&tag, &"content".into()).ok()?.dyn_into().ok()?;
    address.starts_with("data:", 0).then(|| address.into())
}

impl Worker {
    pub async fn start() -> Result<Self, String> {
        Self::try_start().await.map_err(|error| describe(&error))
    }

    /// It starts from a blob, since a page that is a file may not start one from an address.
    async fn try_start() -> Result<Self, JsValue> {
        page_parsed().await;
        let glue = JsFuture::from(built_in("worker-glue").await?.text()?).await?.as_string().unwrap_or_default();
        let wasm = match inlined_wasm() {
            Some(address) => address,
            None => JsFuture::from(built_in("worker-wasm").await?.array_buffer()?).await?,
        };
        let script = [glue.as_str(), include_str!("../../assets/worker.js")].join("\n");
        let script = ObjectUrl::from(Blob::new_with_options(script.as_str(), Some("text/javascript")));
        let inner = web_sys::Worker::new(&script)?;
        inner.post_message(&wasm)?;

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

    /// The bytes of the reply stay outside the page's own memory.
    pub async fn exchange<T: DeserializeOwned>(
        &self,
        request: &Request,
        attached: &[u8],
    ) -> Result<(T, Uint8Array), Unanswered> {
        let reply = JsFuture::from(self.send(request, attached).map_err(Unanswered::Stopped)?).await;
        parse(&reply.map_err(|error| Unanswered::Stopped(describe(&error)))?)
    }

    /// The same, with bytes each way. A worker that is late or has failed is of no further use.
    pub async fn ask_within<T: DeserializeOwned>(
        &self,
        request: &Request,
        attached: &[u8],
        limit: Duration,
    ) -> Result<(T, Vec<u8>), Unanswered> {
        let replied = self.send(request, attached).map_err(Unanswered::Stopped)?;
        let mut timer = None;
        let late = Promise::new(&mut |resolve, _| {
            timer = Some(Timeout::new(limit.as_millis() as u32, move || _ = resolve.call0(&JsValue::NULL)));
        });
        let reply = JsFuture::from(Promise::race(&Array::of2(&replied, &late))).await;
        drop(timer);
        match reply {
            Ok(reply) if reply.is_undefined() => Err(Unanswered::Late),
            Ok(reply) => parse(&reply).map(|(answer, attached)| (answer, attached.to_vec())),
            Err(error) => Err(Unanswered::Stopped(describe(&error))),
        }
    }

    fn send(&self, request: &Request, attached: &[u8]) -> Result<Promise, String> {
        if *self.has_failed.borrow() {
            return Ok(Promise::resolve(&no_start()));
        }
        let json = serde_json::to_string(request).map_err(|error| error.to_string())?;
        let message = Array::of2(&json.into(), &Uint8Array::from(attached));
        self.inner.post_message(&message).map_err(|error| describe(&error))?;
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
