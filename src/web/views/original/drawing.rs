//! The worker that draws pages. It has one file open, and is asked one thing at a time, so that what has left the
//! screen before its turn is never drawn.

use std::rc::Rc;
use std::time::Duration;

use futures_util::lock::Mutex;
use js_sys::Uint8Array;
use leptos::prelude::*;
use serde::de::DeserializeOwned;

use crate::web::load::bytes_of;
use crate::web::review::Originals;
use crate::web::worker::{Unanswered, Worker};
use hare_core::ids::Digest;
use hare_documents::limits::time_limit;
use hare_worker::{OpenedOriginal, PageRequest, Request};

const TIME_FOR_A_PAGE: Duration = Duration::from_secs(30);
const DAMAGED: &str = "the project's copy of the file is damaged";

#[derive(Default)]
struct Desk {
    worker: Option<Worker>,
    open: Option<OpenedOriginal>,
}

thread_local! {
    static DESK: Rc<Mutex<Desk>> = Rc::default();
}

#[derive(Clone, Copy)]
pub struct Drawing {
    pub originals: Originals,
    pub fingerprint: Digest,
}

impl Desk {
    async fn ask<T: DeserializeOwned>(
        &mut self,
        request: PageRequest,
        attached: &[u8],
        limit: Duration,
    ) -> Result<(T, Uint8Array), String> {
        let open = self.open.take();
        let worker = match self.worker.take() {
            Some(worker) => worker,
            None => Worker::start().await?,
        };
        let reply = worker.exchange_within(&Request::Pages(request), attached, limit).await;
        if matches!(reply, Ok(_) | Err(Unanswered::Refused(_))) {
            *self = Self { worker: Some(worker), open };
        }
        Ok(reply?)
    }

    async fn open(&mut self, Drawing { originals, fingerprint }: Drawing) -> Result<&OpenedOriginal, String> {
        if let Some(open) = self.open.take().filter(|open| open.fingerprint == fingerprint) {
            return Ok(self.open.insert(open));
        }
        let file = originals.files.read_untracked().get(&fingerprint).ok_or("the file is closed")?.file.clone();
        let bytes = bytes_of(&file).map_err(|error| error.cause().to_owned())?;
        let opened = self.ask::<OpenedOriginal>(PageRequest::Open, &bytes, time_limit(bytes.len())).await;
        match opened {
            Ok((open, _)) if open.fingerprint == fingerprint => Ok(self.open.insert(open)),
            Err(cause) if hare_core::corpus::origin::fingerprint_of(&bytes) == fingerprint => Err(cause),
            // The reader is then asked for it.
            _ => {
                originals.files.write().remove(&fingerprint);
                Err(DAMAGED.to_owned())
            }
        }
    }
}

impl Drawing {
    /// Each page's width and height, in points.
    pub async fn sizes(self) -> Result<Vec<[f32; 2]>, String> {
        let desk = DESK.with(Rc::clone);
        Ok(desk.lock().await.open(self).await?.sizes.clone())
    }

    /// `None` if it was no longer wanted when its turn came.
    pub async fn ask<T: DeserializeOwned>(
        self,
        request: PageRequest,
        is_wanted: &dyn Fn() -> bool,
    ) -> Option<Result<(T, Uint8Array), String>> {
        let desk = DESK.with(Rc::clone);
        let mut desk = desk.lock().await;
        if !is_wanted() {
            return None;
        }
        Some(match desk.open(self).await {
            Ok(_) => desk.ask(request, &[], TIME_FOR_A_PAGE).await,
            Err(cause) => Err(cause),
        })
    }
}
