//! Progress bars, notes and warnings, all on standard error.

use std::cell::RefCell;
use std::fmt::Display;
use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

use hare_formats::input::notices::Notices;
use hare_model::Progress;

static IS_QUIET: AtomicBool = AtomicBool::new(false);

/// A program that HARE runs within. It takes what would go to standard error.
pub trait Listener: Progress + Send {
    fn warn(&self, warning: &str);
}

thread_local! {
    static LISTENER: RefCell<Option<Arc<dyn Listener>>> = const { RefCell::new(None) };
}

/// For all that this thread says from now on.
pub fn listen(listener: Arc<dyn Listener>) {
    LISTENER.set(Some(listener));
}

pub fn listener() -> Option<Arc<dyn Listener>> {
    LISTENER.with_borrow(Clone::clone)
}

/// For a second pass over the same input, which would say everything again.
pub fn quietly<T>(work: impl FnOnce() -> T) -> T {
    IS_QUIET.store(true, Ordering::Relaxed);
    let result = work();
    IS_QUIET.store(false, Ordering::Relaxed);
    result
}

/// A message is not worth failing for, so a closed standard error is ignored.
pub fn say(message: impl Display) {
    if let Some(listener) = listener() {
        listener.note(&message.to_string());
    } else if !IS_QUIET.load(Ordering::Relaxed) {
        let _ = writeln!(std::io::stderr(), "{message}");
    }
}

pub fn warn(message: impl Display) {
    match listener() {
        Some(listener) => listener.warn(&message.to_string()),
        None => say(format_args!("warning: {message}")),
    }
}

/// Warns of each flag that was given, as its pair says. `why` follows "has no effect".
pub fn no_effect<'a>(flags: impl IntoIterator<Item = (&'a str, bool)>, why: &str) {
    for (flag, _) in flags.into_iter().filter(|&(_, is_given)| is_given) {
        warn(format_args!("{flag} has no effect {why}"));
    }
}

pub fn report(notices: &Notices) {
    for notice in notices.take_with_remedies() {
        warn(super::remedies::explain_notice(&notice));
    }
}

/// Draws only on a terminal. Elsewhere, as in a log, each status is a line.
pub struct Bar(ProgressBar);

impl Bar {
    pub fn new() -> Self {
        Self(ProgressBar::no_length().with_finish(ProgressFinish::AndClear))
    }
}

impl Progress for Bar {
    /// With no steps, the bar just counts.
    fn start(&self, stage: &str, steps: usize) {
        let template = if steps == 0 {
            "{prefix} {human_pos} ({elapsed}) {msg}"
        } else {
            "{prefix} {bar:30} {percent}% ({elapsed}, up to {eta} left) {msg}"
        };
        self.0.set_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()));
        self.0.reset();
        self.0.set_length(steps as u64);
        self.0.set_message("");
        self.0.set_prefix(stage.to_owned());
    }

    fn advance(&self, steps: usize) {
        self.0.inc(steps as u64);
    }

    fn status(&self, status: &str) {
        let left = self.0.eta();
        match self.0.is_hidden() {
            true if left.as_secs() > 0 => say(format_args!("{status}; up to {} left", HumanDuration(left))),
            true => say(status),
            false => self.0.set_message(status.to_owned()),
        }
    }

    fn note(&self, note: &str) {
        self.0.suspend(|| say(note));
    }
}
