//! The PDFs and pictures that the open documents were read from, as far as this tab has them.

use std::collections::{BTreeMap, HashSet};
use std::io::Read as _;

use js_sys::{Array, Uint8Array};
use leptos::prelude::*;
use web_sys::Blob;

use crate::web::browser::give_way;
use crate::web::state::Opened;
use hare_core::ids::Digest;
use hare_formats::input::file::File;
use hare_formats::stored::originals;

#[derive(Clone)]
pub struct OriginalFile {
    pub file: File,
    pub size: u64,
}

/// By their fingerprints.
pub type OriginalFiles = BTreeMap<Digest, OriginalFile>;

#[derive(Clone, Copy, Default)]
pub struct Originals {
    pub files: RwSignal<OriginalFiles>,
    /// Whether the project's file is to hold them.
    pub are_kept: RwSignal<bool>,
    /// Whether a passage is shown on its page, where there is one.
    pub shows_pages: RwSignal<bool>,
}

impl Originals {
    /// Takes in those of `files` that the documents were read from, and lets go of any others.
    pub fn add(self, files: OriginalFiles, opened: &Opened) {
        let wanted: HashSet<Digest> = opened.documents.iter().filter_map(|own| own.document.fingerprint()).collect();
        let mut all = self.files.write();
        all.extend(files);
        all.retain(|fingerprint, _| wanted.contains(fingerprint));
    }

    /// In bytes.
    pub fn added_size(self) -> u64 {
        self.files.read().values().map(|own| originals::stored_size(own.size)).sum()
    }

    /// Those that the project's file is to hold.
    pub fn kept(self) -> Vec<Digest> {
        if self.are_kept.get() { self.files.read().keys().copied().collect() } else { Vec::new() }
    }

    /// Their lines in a project's file.
    pub(super) async fn lines(self, fingerprints: &[Digest]) -> Option<Blob> {
        let parts = Array::new();
        for &fingerprint in fingerprints {
            let mut unread = self.files.read_untracked().get(&fingerprint)?.file.bytes().ok()?;
            let mut piece = Vec::new();
            while unread.by_ref().take(originals::PIECE_BYTES).read_to_end(&mut piece).ok()? > 0 {
                let line = Uint8Array::from(originals::line(fingerprint, &piece).as_bytes());
                parts.push(&Blob::new_with_u8_array_sequence(&Array::of1(&line)).ok()?.into());
                piece.clear();
                give_way().await;
            }
        }
        Blob::new_with_blob_sequence(&parts).ok()
    }
}
