//! Fetches the file that a link or an export points at.

use js_sys::{Reflect, Uint8Array};
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::ReadableStreamDefaultReader;

use super::batch::{Batch, file_of};
use super::read::Stopped;
use crate::web::browser::{built_in_address, describe, fetch};
use crate::web::job::Pace;
use crate::web::link::DEMO;
use crate::web::state::Loading;

pub struct Download {
    name: String,
    address: String,
}

async fn next_chunk(reader: &ReadableStreamDefaultReader) -> Result<Option<Uint8Array>, JsValue> {
    let step = JsFuture::from(reader.read()).await?;
    Ok(Reflect::get(&step, &"value".into())?.dyn_into().ok())
}

/// The length that a server gives for what it has compressed is not that of what the page receives.
fn length_to_come(response: &web_sys::Response) -> Result<Option<f64>, JsValue> {
    let headers = response.headers();
    if headers.has("content-encoding")? {
        return Ok(None);
    }
    Ok(headers.get("content-length")?.and_then(|length| length.parse().ok()))
}

impl Download {
    /// What a link's `data` means. With none, it is the scores that the page was exported with, if there are any.
    pub fn of(data: Option<&str>) -> Option<Self> {
        let (name, address) = match data {
            None => ("scores.json", built_in_address("data")?),
            Some(DEMO) => ("demo.json", built_in_address("demo")?),
            Some(address) => {
                let path = address.split(['?', '#']).next()?;
                (path.rsplit('/').next()?, address.to_owned())
            }
        };
        Some(Self { name: name.to_owned(), address })
    }

    pub async fn fetch(&self, progress: RwSignal<Option<Loading>>, pace: &mut Pace) -> Result<Batch, Stopped> {
        match self.chunks(progress, pace).await {
            Ok(Some(chunks)) => Ok(Batch::new(file_of(&self.name, chunks), None)),
            Ok(None) => Err(Stopped::Superseded),
            Err(error) => Err(Stopped::from(format!(
                "{} could not be loaded ({}). Check the address, or open the file from this computer.",
                self.name,
                describe(&error)
            ))),
        }
    }

    /// `None` if something else was opened meanwhile.
    async fn chunks(
        &self,
        progress: RwSignal<Option<Loading>>,
        pace: &mut Pace,
    ) -> Result<Option<Vec<Uint8Array>>, JsValue> {
        let response = fetch(&self.address).await?;
        let body = response.body().ok_or_else(|| js_sys::Error::new("the answer was empty"))?;
        let total = length_to_come(&response)?;
        let reader = body.get_reader().unchecked_into();
        let mut chunks = Vec::new();
        let mut received = 0.0;
        while let Some(chunk) = next_chunk(&reader).await? {
            received += f64::from(chunk.length());
            chunks.push(chunk);
            if pace.yield_if_due().await.is_none() {
                return Ok(None);
            }
            let what = format!("Downloading: {:.1} MB", received / 1e6);
            progress.set(Some(Loading { what, done: total.map(|total| received / total) }));
        }
        Ok(Some(chunks))
    }
}
