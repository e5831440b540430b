//! Long work that can give way, so that the page and the commands run the same loops.
//!
//! Such work is an `async fn` that takes a [`Pacing`], and gives `None` once it is no longer wanted.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

pub trait Pacing {
    /// Called between steps. `None` means that the work should stop.
    fn yield_if_due(&mut self) -> impl Future<Output = Option<()>>;
}

/// The pacing of a command or a test, which never waits and never stops the work.
pub struct Uninterrupted;

impl Pacing for Uninterrupted {
    async fn yield_if_due(&mut self) -> Option<()> {
        Some(())
    }
}

/// The result of work that was given [`Uninterrupted`].
pub fn at_once<T>(work: impl Future<Output = Option<T>>) -> T {
    match pin!(work).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(Some(result)) => result,
        _ => unreachable!("uninterrupted work neither waits nor stops"),
    }
}
