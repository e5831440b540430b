//! The vectors of many texts, made on every core and kept on disk.
//!
//! A file of the cache is named for its model. It holds the digests of some texts, and then their vectors.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use half::f16;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::cache::{self, Cache, CachedFile};
use crate::encoder::sentence_model::{AnyTokenizer, SentenceModel};
use crate::fingerprint::Fingerprint;
use crate::nn::matrix::Matrix;
use crate::sentence::SentenceNetwork;
use crate::{Progress, Result};

/// Vectors of about two million passages.
const CACHE_BYTES: u64 = 2_000_000_000;
/// A run that is stopped loses no more than these.
const TEXTS_IN_FILE: usize = 1024;
const TEXTS_IN_TASK: usize = 4;
/// For each thread, between reports of progress.
const TASKS_IN_STEP: usize = 32;

type TextDigest = [u8; 16];

fn digest(text: &str) -> TextDigest {
    *Sha256::digest(text).first_chunk().expect("SHA-256 has 32 bytes")
}

pub fn default_cache() -> Result<Cache> {
    let folder: PathBuf = cache::root()?.join("vectors");
    Ok(Cache::new(folder, CACHE_BYTES))
}

pub struct SentenceEncoder {
    pub name: String,
    fingerprint: String,
    tokenizer: AnyTokenizer,
    network: SentenceNetwork,
}

impl SentenceEncoder {
    /// `name` is a hub name or a folder.
    pub fn load(name: &str, progress: &dyn Progress) -> Result<Self> {
        let SentenceModel { name, fingerprint, tokenizer, network } = SentenceModel::load(name, progress)?;
        Ok(Self { name, fingerprint, tokenizer, network: network.packed() })
    }

    pub fn width(&self) -> usize {
        self.network.width()
    }

    /// A row of length 1 for each text.
    pub fn encode(&self, texts: &[&str], progress: &dyn Progress) -> Result<Matrix> {
        let task = |texts: &[&str]| {
            let pieces: Vec<Vec<u32>> = texts.iter().map(|text| self.tokenizer.pieces(text)).collect::<Result<_>>()?;
            Ok(self.network.encode(&pieces).data)
        };
        let mut values = Vec::with_capacity(texts.len() * self.width());
        for texts in texts.chunks(TASKS_IN_STEP * TEXTS_IN_TASK * rayon::current_num_threads()) {
            progress.carry_on()?;
            let parts: Vec<Vec<f32>> =
                texts.par_chunks(TEXTS_IN_TASK).with_max_len(1).map(task).collect::<Result<_>>()?;
            values.extend(parts.into_iter().flatten());
            progress.advance(texts.len());
        }
        Ok(Matrix::new(texts.len(), self.width(), values))
    }

    /// Gives `take` each distinct text with its vector, which is the same whether or not it was in the cache.
    /// Returns how many were not. A cache that cannot be written costs only time.
    pub fn encode_cached(
        &self,
        texts: &[String],
        cache: &Cache,
        progress: &dyn Progress,
        mut take: impl FnMut(&str, &[f32]),
    ) -> Result<usize> {
        let digests: Vec<TextDigest> = texts.iter().map(|text| digest(text)).collect();
        let mut wanted: FxHashMap<TextDigest, &str> =
            digests.iter().copied().zip(texts.iter().map(|text| &**text)).collect();
        let mut take_stored = |text: &str, bytes: &[u8]| {
            let values = bytes.as_chunks().0.iter().map(|&pair| f16::from_le_bytes(pair).to_f32());
            take(text, &values.collect::<Vec<_>>());
        };
        for file in cache.files() {
            let Some(bytes) = self.read_if_wanted(cache, &file, &wanted) else { continue };
            for (digest, vector) in self.entries(&bytes) {
                if let Some(text) = wanted.remove(digest) {
                    take_stored(text, vector);
                }
            }
        }

        let missing: Vec<&str> = digests.iter().filter_map(|digest| wanted.remove(digest)).collect();
        progress.start("Encoding", missing.len());
        let mut is_writable = true;
        for texts in missing.chunks(TEXTS_IN_FILE) {
            let bytes = self.new_file(texts, progress)?;
            let mut content = Fingerprint::default();
            content.add(&bytes);
            if is_writable && let Err(error) = cache.put(&format!("{}-{}", self.fingerprint, content.finish()), &bytes)
            {
                progress.note(&format!("warning: {error}"));
                is_writable = false;
            }
            for (text, (_, vector)) in texts.iter().zip(self.entries(&bytes)) {
                take_stored(text, vector);
            }
        }
        Ok(missing.len())
    }

    fn new_file(&self, texts: &[&str], progress: &dyn Progress) -> Result<Vec<u8>> {
        let mut bytes: Vec<u8> = texts.iter().flat_map(|text| digest(text)).collect();
        bytes.extend(self.encode(texts, progress)?.data.iter().flat_map(|&value| f16::from_f32(value).to_le_bytes()));
        Ok(bytes)
    }

    fn vector_bytes(&self) -> usize {
        self.width() * size_of::<f16>()
    }

    /// How many bytes of a file are digests. `None` if it is cut short.
    fn digest_bytes(&self, size: usize) -> Option<usize> {
        let entry = size_of::<TextDigest>() + self.vector_bytes();
        size.is_multiple_of(entry).then_some(size / entry * size_of::<TextDigest>())
    }

    fn entries<'a>(&self, bytes: &'a [u8]) -> impl Iterator<Item = (&'a TextDigest, &'a [u8])> {
        let (digests, vectors) = bytes.split_at(self.digest_bytes(bytes.len()).unwrap_or(0));
        digests.as_chunks().0.iter().zip(vectors.chunks_exact(self.vector_bytes()))
    }

    /// `None` also for a file that is not as it was written.
    fn read_if_wanted(
        &self,
        cache: &Cache,
        file: &CachedFile,
        wanted: &FxHashMap<TextDigest, &str>,
    ) -> Option<Vec<u8>> {
        let key = file.path.file_stem()?.to_str()?;
        let written = key.strip_prefix(&self.fingerprint)?.strip_prefix('-')?;
        let size = usize::try_from(file.size).ok()?;
        let mut digests = vec![0; self.digest_bytes(size)?];
        File::open(&file.path).ok()?.read_exact(&mut digests).ok()?;
        digests.as_chunks().0.iter().find(|digest| wanted.contains_key(*digest))?;
        let bytes = cache.get(key, size)?;
        let mut content = Fingerprint::default();
        content.add(&bytes);
        (content.finish() == written).then_some(bytes)
    }
}
