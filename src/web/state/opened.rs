//! The opened documents, with whatever sets came with them. Their text may still be on the site that they came from.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::web::browser::{describe, fetch_bytes};
use crate::web::job::Shared;
use crate::web::link::View;
use hare_core::corpus::Document;
use hare_core::corpus::metadata::Filter;
use hare_core::kd::bundle::Bundle;
use hare_core::scores::Scores;
use hare_core::scores::text_parts::TextParts;
use hare_formats::input::file::File;
use hare_formats::records::json::parse;
use hare_formats::stored::project;

pub struct Opened {
    scores: Scores,
    /// The eHealth-KD submission that each set was made from, or else the task's gold alone.
    pub kd: Option<Vec<Shared<Bundle>>>,
    /// For a corpus that has gold and no set.
    pub(super) gold_set: Option<Scores>,
    remote: Option<RemoteText>,
    by_id: OnceLock<HashMap<String, usize>>,
    /// The filter that was last asked about, and its first document.
    last_filter: Mutex<Option<(Filter, Option<usize>)>>,
}

/// A large site's text, which is fetched a part at a time.
struct RemoteText {
    layout: TextParts,
    parts: Vec<Part>,
    /// Where a failed fetch is told.
    error: RwSignal<Option<String>>,
}

#[derive(Default)]
struct Part {
    texts: OnceLock<Vec<String>>,
    asked_for: AtomicBool,
    failed: AtomicBool,
    /// Fires when a fetch ends, either way.
    answered: ArcTrigger,
}

async fn texts_at(address: &str) -> Result<Vec<String>, String> {
    let bytes = fetch_bytes(address).await.map_err(|error| describe(&error))?;
    let file = File::in_memory(address, bytes);
    let json = file.read().and_then(|text| text.into_string()).map_err(|error| error.to_string())?;
    parse(&json, &file, 1).map_err(|error| error.to_string())
}

impl RemoteText {
    async fn fetch(&self, number: usize) -> Option<()> {
        let part = &self.parts[number];
        if part.texts.get().is_some() {
            return Some(());
        }
        let fetched = texts_at(&self.layout.file_name(number)).await;
        // Of two fetches under way at once, the first to arrive counts.
        if part.texts.get().is_some() {
            return Some(());
        }
        part.failed.store(fetched.is_err(), Ordering::Relaxed);
        part.answered.notify();
        match fetched {
            Ok(texts) => part.texts.set(texts).ok(),
            Err(cause) => {
                let message = format!("Some of the text could not be loaded ({cause}). Reload the page to try again.");
                self.error.set(Some(message));
                None
            }
        }
    }
}

impl Deref for Opened {
    type Target = Scores;

    fn deref(&self) -> &Scores {
        &self.scores
    }
}

impl Opened {
    pub fn new(scores: Scores, kd: Option<Vec<Bundle>>) -> Self {
        Self {
            scores,
            kd: kd.map(|bundles| bundles.into_iter().map(Shared::new).collect()),
            gold_set: None,
            remote: None,
            by_id: OnceLock::new(),
            last_filter: Mutex::default(),
        }
    }

    pub fn with_gold_set(self, gold_set: Scores) -> Self {
        Self { gold_set: Some(gold_set), ..self }
    }

    /// For documents whose text lies in parts beside the page. A failed fetch is told in `error`.
    pub fn with_remote_text(self, layout: TextParts, error: RwSignal<Option<String>>) -> Self {
        let parts = self.documents.chunks(layout.documents_each).map(|_| Part::default()).collect();
        Self { remote: Some(RemoteText { layout, parts, error }), ..self }
    }

    /// The view of a link that names none.
    pub fn usual_view(&self) -> View {
        if self.kd.is_some() {
            View::Kd
        } else if self.sets.is_empty() && self.gold_set.is_none() {
            View::Start
        } else {
            View::Ranking
        }
    }

    /// Whether it is documents alone, with no scores or gold, as a reviewer has them.
    pub fn is_plain_pile(&self) -> bool {
        self.usual_view() == View::Start
    }

    pub fn index_of(&self, id: &str) -> Option<usize> {
        let ids = || self.documents.iter().map(|scored| scored.document.id.clone()).zip(0..).collect();
        self.by_id.get_or_init(ids).get(id).copied()
    }

    /// The first document with this value in a column.
    pub fn first_with(&self, column: &str, value: &str) -> Option<usize> {
        let filter = Filter { column: column.to_owned(), value: value.to_owned() };
        let mut last = self.last_filter.lock().ok()?;
        last.take_if(|(own, _)| *own != filter);
        let first = || self.documents.iter().position(|scored| filter.keeps(&scored.document));
        last.get_or_insert_with(|| (filter.clone(), first())).1
    }

    pub fn has_remote_text(&self) -> bool {
        self.remote.is_some()
    }

    /// Whether the file was exported without its text.
    pub fn lacks_text(&self) -> bool {
        self.remote.is_none() && self.documents.iter().any(|scored| scored.text_withheld)
    }

    /// Brings in the text of some documents, by their indices. `None` if that failed, which the user is told.
    pub async fn fetch_text_of(&self, indices: impl Iterator<Item = usize>) -> Option<()> {
        let Some(remote) = &self.remote else { return Some(()) };
        for index in indices {
            remote.fetch(index / remote.layout.documents_each).await?;
        }
        Some(())
    }

    /// For work that reads every document.
    pub async fn fetch_text(&self) -> Option<()> {
        self.fetch_text_of(0..self.documents.len()).await
    }
}

impl Shared<Opened> {
    /// A text that is not here yet is empty. It is then fetched, and whatever asked for it runs again.
    pub fn text(&self, index: usize) -> &str {
        let Some(remote) = &self.remote else { return &self.documents[index].document.text };
        let documents_each = remote.layout.documents_each;
        let part = &remote.parts[index / documents_each];
        if let Some(texts) = part.texts.get() {
            return texts.get(index % documents_each).map_or("", String::as_str);
        }
        part.answered.track();
        if !part.asked_for.swap(true, Ordering::Relaxed) {
            let opened = self.clone();
            spawn_local(async move {
                opened.fetch_text_of(index..index + 1).await;
            });
        }
        ""
    }

    /// The document as a line of a project file.
    pub fn project_line(&self, index: usize) -> String {
        project::line(Document { text: self.text(index).to_owned(), ..self.documents[index].document.clone() })
    }

    pub fn open_document(&self, index: usize) -> OpenDocument {
        OpenDocument { opened: self.clone(), index }
    }
}

/// One of the opened documents. It stays the same whichever sets score it.
#[derive(Clone, PartialEq)]
pub struct OpenDocument {
    pub opened: Shared<Opened>,
    pub index: usize,
}

impl OpenDocument {
    /// Its own `text` may be empty: read that with [`Self::text`].
    pub fn document(&self) -> &Document {
        &self.opened.documents[self.index].document
    }

    pub fn id(&self) -> &str {
        &self.document().id
    }

    pub fn text(&self) -> &str {
        self.opened.text(self.index)
    }

    /// Why there is no text to show, if there is none.
    pub fn why_blank(&self) -> Option<&'static str> {
        if !self.text().trim().is_empty() {
            return None;
        }
        let part = self.opened.remote.as_ref().map(|remote| &remote.parts[self.index / remote.layout.documents_each]);
        Some(match part {
            Some(part) if part.failed.load(Ordering::Relaxed) => "The text could not be loaded.",
            Some(part) if part.texts.get().is_none() => "Loading the text…",
            None if self.opened.documents[self.index].text_withheld => "This file was exported without its text.",
            _ => "This document is empty.",
        })
    }
}
