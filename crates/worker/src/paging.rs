//! Holds one PDF or picture open, to draw its pages and to recognise them.

use std::error::Error;

use serde_json::value::{RawValue, to_raw_value};

use crate::{OpenedOriginal, PageRequest, Transcribed};
use hare_core::corpus::origin::fingerprint_of;
use hare_documents::engine::{Engine, GreyPicture};
use hare_documents::original::Original;
use hare_documents::recognition::transcribe;
use hare_documents::transcript::Scans;

#[derive(Default)]
pub struct Paging {
    original: Option<Original>,
}

/// A reply, and the bytes that go with it.
type Reply = Result<(Box<RawValue>, Vec<u8>), Box<dyn Error>>;

impl Paging {
    pub fn answer(&mut self, request: PageRequest, attached: &[u8]) -> Reply {
        let original = self.original.as_ref().ok_or("no file is open");
        let answer = match request {
            PageRequest::Open => {
                self.original = None;
                let sizes = self.original.insert(Original::open(attached.to_vec())?).sizes();
                to_raw_value(&OpenedOriginal { fingerprint: fingerprint_of(attached), sizes })?
            }
            PageRequest::Draw(tile) => return Ok((to_raw_value(&())?, original?.draw(tile)?)),
            PageRequest::WordBoxes { page, text } => to_raw_value(&original?.word_boxes(page, &text)?)?,
            PageRequest::Transcribe(page) => {
                to_raw_value(&serde_json::to_string(&transcribe(original?, page, &Tesseract)?)?)?
            }
        };
        Ok((answer, Vec::new()))
    }
}

pub fn scans_of(transcribed: Vec<Transcribed>) -> Scans {
    let parsed = |json: String| serde_json::from_str(&json).map_err(|_| "what was stored of it is damaged".to_owned());
    let transcripts = transcribed.into_iter().map(|(page, json)| (page, json.and_then(parsed)));
    Scans { transcripts: transcripts.collect(), unrecognised: Vec::new() }
}

/// It is another wasm module in the same worker.
#[derive(Debug)]
struct Tesseract;

#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
extern "C" {
    /// In `assets/recognition.js`. If it throws, the worker has stopped.
    #[wasm_bindgen(js_name = hocrOf)]
    fn hocr_of(width: usize, height: usize, pixels: &[u8]) -> String;
}

impl Engine for Tesseract {
    #[cfg(target_arch = "wasm32")]
    fn hocr(&self, picture: &GreyPicture) -> Result<String, String> {
        Ok(hocr_of(picture.width, picture.height, &picture.pixels))
    }

    #[cfg(not(target_arch = "wasm32"))]
    fn hocr(&self, _: &GreyPicture) -> Result<String, String> {
        Err("it runs only in a browser".to_owned())
    }
}
