//! The open scores. Their text may still be on the site that they came from.

use std::ops::Deref;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use js_sys::Uint8Array;
use leptos::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use super::browser::{describe, fetch};
use super::job::Shared;
use super::link::View;
use hare_core::scores::Scores;
use hare_core::scores::text_parts::TextParts;
use hare_formats::input::file::File;
use hare_formats::kd::bundle::Bundle;
use hare_formats::records::json::parse;

pub struct OpenScores {
    scores: Scores,
    /// The eHealth-KD submission that the scores were made from.
    pub kd: Option<Shared<Bundle>>,
    remote: Option<(TextParts, Vec<Part>)>,
    /// Where a failed fetch is told.
    error: RwSignal<Option<String>>,
}

#[derive(Default)]
struct Part {
    texts: OnceLock<Vec<String>>,
    asked_for: AtomicBool,
    arrived: ArcTrigger,
}

impl Deref for OpenScores {
    type Target = Scores;

    fn deref(&self) -> &Scores {
        &self.scores
    }
}

async fn texts_at(address: &str) -> Result<Vec<String>, String> {
    let bytes = async { JsFuture::from(fetch(address).await?.array_buffer()?).await }
        .await
        .map_err(|error| describe(&error))?;
    let file = File::in_memory(address, Uint8Array::new(&bytes).to_vec());
    file.read().and_then(|text| parse(&text.into_string()?, &file, 1)).map_err(|error| error.to_string())
}

impl OpenScores {
    pub fn new(scores: Scores, kd: Option<Bundle>, parts: Option<TextParts>, error: RwSignal<Option<String>>) -> Self {
        let remote = parts
            .map(|parts| (scores.documents.chunks(parts.documents_each).map(|_| Part::default()).collect(), parts));
        Self { scores, kd: kd.map(Shared::new), remote: remote.map(|(all, parts)| (parts, all)), error }
    }

    pub fn usual_view(&self) -> View {
        if self.kd.is_some() { View::Kd } else { View::Ranking }
    }

    pub fn has_remote_text(&self) -> bool {
        self.remote.is_some()
    }

    pub fn lacks_text(&self) -> bool {
        self.remote.is_none() && self.documents.iter().any(|scored| scored.text_withheld)
    }

    async fn fetch_part(&self, number: usize) -> Option<()> {
        let (parts, all) = self.remote.as_ref()?;
        if all[number].texts.get().is_none() {
            let fetched = texts_at(&parts.file_name(number)).await;
            all[number].asked_for.store(false, Ordering::Relaxed);
            let report = |cause| {
                self.error
                    .set(Some(format!("Some of the text could not be loaded ({cause}). Reload the page to try again.")))
            };
            all[number]
                .texts
                .set(fetched.map_err(report).ok()?)
                .into_iter()
                .for_each(|()| all[number].arrived.notify());
        }
        Some(())
    }

    /// Brings in the text of some documents, by their indices.
    pub async fn fetch_text_of(&self, indices: impl Iterator<Item = usize>) -> Option<()> {
        let Some((parts, _)) = &self.remote else { return Some(()) };
        for index in indices {
            self.fetch_part(index / parts.documents_each).await?;
        }
        Some(())
    }

    /// For work that reads every document.
    pub async fn fetch_text(&self) -> Option<()> {
        self.fetch_text_of(0..self.documents.len()).await
    }
}

impl Shared<OpenScores> {
    /// A text that is not here yet is empty. It is then fetched, and whatever asked for it runs again.
    pub fn text(&self, index: usize) -> &str {
        let Some((parts, all)) = &self.remote else { return &self.documents[index].document.text };
        let (number, own) = (index / parts.documents_each, self.clone());
        if let Some(texts) = all[number].texts.get() {
            return texts.get(index % parts.documents_each).map_or("", String::as_str);
        }
        all[number].arrived.track();
        if !all[number].asked_for.swap(true, Ordering::Relaxed) {
            spawn_local(async move { _ = own.fetch_part(number).await });
        }
        ""
    }
}
