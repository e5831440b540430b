//! Runs a reader on a thread of its own, so that a panic or a hang costs only its file.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::refusal::Refusal;

/// Parsers recurse, and an overflow would end the process. Only what is used of this takes memory.
const STACK_BYTES: usize = 32 << 20;

/// A thread cannot be ended from outside, so one that is stuck runs on until the process ends.
pub fn guarded<T: Send + 'static>(
    limit: Duration,
    read: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    let (sender, receiver) = mpsc::channel();
    let reader = thread::Builder::new().name("reader".to_owned()).stack_size(STACK_BYTES);
    reader.spawn(move || _ = sender.send(read())).map_err(|_| Refusal::Crashed)?;
    match receiver.recv_timeout(limit) {
        Ok(result) => result,
        Err(RecvTimeoutError::Timeout) => Err(Refusal::TimedOut(limit)),
        Err(RecvTimeoutError::Disconnected) => Err(Refusal::Crashed),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_and_a_hang_become_refusals() {
        let patient = Duration::from_secs(60);
        assert_eq!(guarded::<()>(patient, || panic!("on purpose")), Err(Refusal::Crashed));

        let (release, wait) = mpsc::channel::<()>();
        let brief = Duration::from_millis(10);
        assert_eq!(guarded(brief, move || Ok(wait.recv().is_ok())), Err(Refusal::TimedOut(brief)));
        drop(release);

        assert_eq!(guarded(patient, || Ok(1)), Ok(1));
    }
}
