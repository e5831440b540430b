//! Recognises a file's pages natively, one to each processor, and each under a time limit.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use crate::engine::Engine;
use crate::guard::guarded;
use crate::limits::{RECOGNITION_TIME_LIMIT, time_limit};
use crate::original::Original;
use crate::readers::pdf;
use crate::recognition::transcribe;
use crate::refusal::Refusal;
use crate::transcript::Scans;

/// Each page takes a few hundred megabytes at most.
const MOST_THREADS: usize = 8;

/// A page that fails costs only itself.
pub fn recognise(bytes: Vec<u8>, pages: &[u32], engine: &Arc<dyn Engine>) -> Result<Scans, Refusal> {
    let original = Arc::new(guarded(time_limit(bytes.len()), move || {
        pdf::inflation::check_pictures(&bytes)?;
        Original::open(bytes)
    })?);
    let waiting = Mutex::new(pages.iter().copied());
    let transcripts = Mutex::new(BTreeMap::new());
    let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = || {
        while let Some(page) = next() {
            let (original, engine) = (original.clone(), engine.clone());
            let transcript = guarded(RECOGNITION_TIME_LIMIT, move || transcribe(&original, page, &*engine));
            let transcript = transcript.map_err(|refusal| refusal.to_string());
            transcripts.lock().unwrap_or_else(PoisonError::into_inner).insert(page, transcript);
        }
    };
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS).min(pages.len());
    thread::scope(|scope| (0..threads).for_each(|_| _ = scope.spawn(work)));
    let transcripts = transcripts.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok(Scans { transcripts, unrecognised: Vec::new() })
}
