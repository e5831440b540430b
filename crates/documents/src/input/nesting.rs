//! Holds all the files within one file to the limits together, however deep they lie.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use crate::limits::{MAX_DEPTH, MAX_ENTRIES, MAX_UNPACKED_BYTES};
use crate::refusal::Refusal;

#[derive(Default)]
struct Taken {
    bytes: AtomicU64,
    entries: AtomicUsize,
}

/// Where a file lies within the one that the user opened.
#[derive(Clone, Default)]
pub struct Nesting {
    depth: usize,
    /// `None` for the outermost file, so that each reading of it starts a new count.
    taken: Option<Arc<Taken>>,
}

impl Nesting {
    /// That of the files within this one, which are `entries` in number and `bytes` in all.
    pub fn within(&self, entries: usize, bytes: u64) -> Result<Self, Refusal> {
        if self.depth == MAX_DEPTH {
            return Err(Refusal::EmbeddedTooDeep);
        }
        let taken = self.taken.clone().unwrap_or_default();
        taken.entries.fetch_add(entries, Relaxed);
        taken.bytes.fetch_add(bytes, Relaxed);
        let inner = Self { depth: self.depth + 1, taken: Some(taken) };
        inner.check()?;
        Ok(inner)
    }

    /// Fails once the outermost file has given more than it may.
    pub fn check(&self) -> Result<(), Refusal> {
        match &self.taken {
            Some(taken) if taken.entries.load(Relaxed) > MAX_ENTRIES => Err(Refusal::TooManyEntries),
            Some(taken) if taken.bytes.load(Relaxed) > MAX_UNPACKED_BYTES => Err(Refusal::UnpacksTooLarge),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_at_every_depth_count_together_and_each_reading_starts_anew() {
        let outermost = Nesting::default();
        for (entries, bytes, refusal) in
            [(MAX_ENTRIES / 2, 0, Refusal::TooManyEntries), (0, MAX_UNPACKED_BYTES / 2, Refusal::UnpacksTooLarge)]
        {
            let messages = outermost.within(entries, bytes).unwrap();
            let attachments = messages.within(entries, bytes).unwrap();
            assert_eq!(attachments.within(1, 1).err(), Some(refusal));
            assert!(messages.check().is_err());
        }
    }
}
