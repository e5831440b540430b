//! A project's vectors, so that none is made twice. They give away what texts are about, so they are sealed too.

use std::rc::Rc;

use js_sys::{Array, Uint8Array};
use leptos::prelude::*;
use send_wrapper::SendWrapper;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

use super::connection::Connection;
use super::state::Review;
use super::store::Setting;
use crate::web::browser::{describe, give_way};
use crate::web::job::Runs;
use hare_formats::input::file::File;
use hare_formats::stored::{project, vector_lines};
use hare_worker::{ReviewRequest, VectorSource};

/// The workspace learns anew after each message, and copying a longer one would hold up the page.
const MESSAGE_BYTES: usize = 2_000_000;

/// Some lines of vectors, outside the page's own memory.
#[derive(Clone)]
pub struct VectorLines(SendWrapper<Blob>);

impl VectorLines {
    fn new(lines: &Uint8Array) -> Option<Self> {
        let blob = Blob::new_with_u8_array_sequence(&Array::of1(lines)).ok()?;
        Some(Self(SendWrapper::new(blob)))
    }

    /// Those of a project file.
    pub async fn of_project(file: &File) -> Vec<Self> {
        let mut all = Vec::new();
        let mut run = String::new();
        let mut pace = Runs::default().next(None);
        let mut lines = project::each_line(file).peekable();
        while let Some(line) = lines.next() {
            if vector_lines::is_recognised(&line) {
                run.extend([&line, "\n"]);
            }
            if run.len() > MESSAGE_BYTES || (lines.peek().is_none() && !run.is_empty()) {
                all.extend(Self::new(&std::mem::take(&mut run).as_bytes().into()));
            }
            pace.yield_if_due().await;
        }
        all
    }

    pub fn blob(&self) -> &Blob {
        &self.0
    }

    pub async fn bytes(&self) -> Result<Vec<u8>, String> {
        let buffer = JsFuture::from(self.0.array_buffer()).await.map_err(|error| describe(&error))?;
        Ok(Uint8Array::new(&buffer).to_vec())
    }
}

impl Connection {
    /// Gives the workspace's encoder, and the lines that were new to it.
    async fn add_vectors(&self, lines: &[u8], source: VectorSource) -> Result<(String, Uint8Array), String> {
        let (encoder, new): (String, _) = self.exchange(ReviewRequest::AddVectors(source), lines).await?;
        if self.encoder.replace(encoder.clone()) != encoder {
            self.vectors.take();
        }
        if new.length() > 0 {
            self.vectors.borrow_mut().extend(VectorLines::new(&new));
        }
        Ok((encoder, new))
    }
}

impl Review {
    /// Gives the workspace the vectors that the browser has, and then those that came with the documents.
    pub(super) async fn restore_vectors(self, connection: &Rc<Connection>) -> Result<(), String> {
        let arrived = std::mem::take(&mut self.arrival.write_untracked().vectors);
        let encoder: String = connection.store.setting(Setting::Encoder).await.unwrap_or_default();
        let mut rows = connection.store.vector_rows(&encoder).await.into_iter().peekable();
        let mut lines = Vec::new();
        while let Some(row) = rows.next().filter(|_| self.is_connected_by(connection)) {
            lines.extend(connection.store.vectors_in(&row).await.unwrap_or_default());
            if lines.len() > MESSAGE_BYTES || rows.peek().is_none() {
                connection.add_vectors(&std::mem::take(&mut lines), VectorSource::Stored).await?;
            }
        }
        for lines in arrived {
            self.keep_vectors(connection, &lines.bytes().await?, VectorSource::Stored).await?;
        }
        Ok(())
    }

    /// Gives them to the workspace, and stores those that were new to it.
    pub(super) async fn keep_vectors(
        self,
        connection: &Rc<Connection>,
        lines: &[u8],
        source: VectorSource,
    ) -> Result<(), String> {
        let (encoder, new) = connection.add_vectors(lines, source).await?;
        for line in new.to_vec().split_inclusive(|&byte| byte == b'\n') {
            // The reader may have had the storage cleared meanwhile.
            if self.is_connected_by(connection) {
                connection.store.add_vectors(&encoder, line);
                give_way().await;
            }
        }
        Ok(())
    }
}
