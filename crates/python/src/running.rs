//! Runs work off Python's thread. That thread waits without the GIL, and wakes for news and for signals.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use hare::jobs::{self, Listener, ModelError, Progress};
use pyo3::exceptions::{PyConnectionError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

const SIGNAL_CHECKS: Duration = Duration::from_millis(50);

/// The kind of news, with its text and its count.
type News = (&'static str, String, usize);

enum Message<T> {
    News(News),
    Done(anyhow::Result<T>),
    Panicked,
}

struct Relay<T> {
    sender: Sender<Message<T>>,
    is_cancelled: AtomicBool,
}

impl<T> Relay<T> {
    /// Nobody listens any more once the work is cancelled.
    fn send(&self, message: Message<T>) {
        let _ = self.sender.send(message);
    }

    fn tell(&self, kind: &'static str, text: &str, count: usize) {
        self.send(Message::News((kind, text.to_owned(), count)));
    }
}

impl<T: Send> Progress for Relay<T> {
    fn start(&self, stage: &str, steps: usize) {
        self.tell("start", stage, steps);
    }

    fn advance(&self, steps: usize) {
        self.tell("advance", "", steps);
    }

    fn status(&self, status: &str) {
        self.tell("status", status, 0);
    }

    fn note(&self, note: &str) {
        self.tell("note", note, 0);
    }

    fn carry_on(&self) -> Result<(), ModelError> {
        if self.is_cancelled.load(Ordering::Relaxed) { Err(ModelError::Cancelled) } else { Ok(()) }
    }
}

impl<T: Send> Listener for Relay<T> {
    fn warn(&self, warning: &str) {
        self.tell("warning", warning, 0);
    }
}

fn exception(error: &anyhow::Error) -> PyErr {
    let message = jobs::explain(error);
    if error.chain().any(|cause| matches!(cause.downcast_ref(), Some(ModelError::Download { .. }))) {
        return PyConnectionError::new_err(message);
    }
    match error.chain().find_map(|cause| cause.downcast_ref::<io::Error>()) {
        Some(cause) => io::Error::new(cause.kind(), message).into(),
        None => PyValueError::new_err(message),
    }
}

/// `hear` is called with each piece of news. If it raises, or a signal's handler does, the work is cancelled.
pub fn run<T: Send + 'static>(
    hear: &Bound<PyAny>,
    work: impl FnOnce(Arc<dyn Listener>) -> anyhow::Result<T> + Send + 'static,
) -> PyResult<T> {
    let (sender, receiver) = mpsc::channel();
    let relay = Arc::new(Relay { sender, is_cancelled: AtomicBool::new(false) });
    // A pool of its own, since a forked process has none of its parent's threads.
    let on_panic = relay.clone();
    let pool = rayon::ThreadPoolBuilder::new().panic_handler(move |_| on_panic.send(Message::Panicked)).build();
    let pool = pool.map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
    let own = relay.clone();
    pool.spawn(move || own.send(Message::Done(work(own.clone()))));

    let receiver = Mutex::new(receiver);
    let next = || receiver.lock().map_or(Err(RecvTimeoutError::Disconnected), |news| news.recv_timeout(SIGNAL_CHECKS));
    let wait = || loop {
        hear.py().check_signals()?;
        match hear.py().detach(next) {
            Ok(Message::News(news)) => drop(hear.call1(news)?),
            Ok(Message::Done(result)) => return result.map_err(|error| exception(&error)),
            Err(RecvTimeoutError::Timeout) => {}
            Ok(Message::Panicked) | Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("HARE met a fault of its own; standard error has the details"));
            }
        }
    };
    let result = wait();
    relay.is_cancelled.store(true, Ordering::Relaxed);
    jobs::remove_cancelled();
    result
}
