//! Makes the vectors that the workspace asks for, on several workers. Reading goes on meanwhile.
//!
//! Replies drive it, and no timer, since a browser slows the timers of a tab that is out of sight.

use std::cell::RefCell;
use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::connection::Connection;
use super::state::Review;
use crate::web::browser::now;
use crate::web::lazy_part;
use crate::web::worker::Worker;
use hare_review::workspace::EncodedCount;
use hare_worker::{Request, ReviewRequest, VectorSource};

/// As `hare export --encoder` names it.
const ENCODER_PART: &str = "hare-encoder.bin";
/// Each holds its own copy of the model.
const MOST_WORKERS: usize = 6;
const TEXTS_IN_BATCH: usize = 8;
/// Enough to keep every worker busy between two visits to the workspace.
const TEXTS_AHEAD: usize = 1024;
const LEAST_PAUSE_MS: f64 = 1000.0;
/// A pause is at least this many times a visit, during which a verdict would have to wait.
const PAUSE_BY_VISIT: f64 = 10.0;
const MOST_FAILURES: usize = 3;

#[derive(Clone, Default, PartialEq)]
pub enum Encoding {
    #[default]
    Idle,
    Running(EncodedCount),
    /// With the cause.
    Stopped(String),
}

/// One opening's work.
struct Crew {
    review: Review,
    connection: Rc<Connection>,
    state: RefCell<CrewState>,
}

#[derive(Default)]
struct CrewState {
    /// The likeliest first.
    waiting: VecDeque<String>,
    /// Whether the workspace has more texts than it gave.
    has_more: bool,
    /// The texts that left `waiting`, until the workspace has their vectors.
    taken: BTreeSet<String>,
    /// Texts, and their lines of vectors, that the workspace has yet to be given.
    made: (Vec<String>, Vec<u8>),
    busy_workers: usize,
    most_workers: usize,
    /// It spares the next query the wait for a model.
    spare_worker: Option<Worker>,
    failures: usize,
    is_restored: bool,
    is_visiting: bool,
    needs_visit: bool,
    next_visit: f64,
}

/// Half of the cores, which leaves the rest to reading.
fn worker_count() -> usize {
    let cores = window().navigator().hardware_concurrency() as usize;
    (cores / 2).clamp(2, MOST_WORKERS).min(cores.max(1))
}

impl Review {
    pub(super) fn encode_in_background(self) {
        let crew = RwSignal::new_local(None::<Rc<Crew>>);
        Effect::new(move || {
            let connection = self.connection.get();
            let state = CrewState { most_workers: worker_count(), ..CrewState::default() };
            let crew_of = |connection| Rc::new(Crew { review: self, connection, state: state.into() });
            crew.set(connection.map(crew_of));
            self.encoding.set(Encoding::Idle);
        });
        Effect::new(move || {
            let _ = (self.topic.read(), self.indexing.read());
            self.encoding_retried.track();
            if let Some(crew) = crew.get() {
                crew.state.borrow_mut().failures = 0;
                crew.visit_soon();
            }
        });
        // An event may bring a text of its own, such as an example.
        let events = Memo::new(move |_| self.with_overview(|overview| overview.events));
        Effect::new(move || {
            events.track();
            if let Some(crew) = crew.get_untracked().filter(|_| self.encoding.get_untracked() == Encoding::Idle) {
                crew.visit_soon();
            }
        });
    }
}

impl Crew {
    fn is_current(&self) -> bool {
        self.review.is_connected_by(&self.connection)
    }

    fn visit_soon(self: Rc<Self>) {
        let mut state = self.state.borrow_mut();
        state.needs_visit = true;
        if std::mem::replace(&mut state.is_visiting, true) {
            return;
        }
        drop(state);
        spawn_local(async move {
            while self.is_current() && std::mem::take(&mut self.state.borrow_mut().needs_visit) {
                if let Err(cause) = self.visit().await {
                    self.state.borrow_mut().waiting.clear();
                    self.show(Encoding::Stopped(cause));
                }
            }
            self.state.borrow_mut().is_visiting = false;
        });
    }

    fn show(&self, encoding: Encoding) {
        if self.is_current() && *self.review.encoding.read_untracked() != encoding {
            self.review.encoding.set(encoding);
        }
    }

    /// Brings the workspace what was made, and asks what to make next.
    async fn visit(self: &Rc<Self>) -> Result<(), String> {
        let Self { review, connection, state } = &**self;
        if !std::mem::replace(&mut state.borrow_mut().is_restored, true) {
            review.restore_vectors(connection).await?;
            if !connection.vectors.borrow().is_empty() {
                review.news.notify();
            }
        }
        let started = now();
        state.borrow_mut().next_visit = f64::INFINITY;
        self.deliver().await?;
        let is_indexed = connection.indexed.get().is_some();
        if is_indexed && lazy_part::is_carried(ENCODER_PART) && state.borrow().failures < MOST_FAILURES {
            self.fetch_texts().await?;
        }
        state.borrow_mut().next_visit = now() + LEAST_PAUSE_MS.max(PAUSE_BY_VISIT * (now() - started));
        Ok(())
    }

    async fn deliver(&self) -> Result<(), String> {
        let (texts, lines) = std::mem::take(&mut self.state.borrow_mut().made);
        if texts.is_empty() {
            return Ok(());
        }
        let kept = self.review.keep_vectors(&self.connection, &lines, VectorSource::Encoder).await;
        for text in &texts {
            self.state.borrow_mut().taken.remove(text);
        }
        self.review.news.notify();
        kept
    }

    async fn fetch_texts(self: &Rc<Self>) -> Result<(), String> {
        let seat = self.review.seat.get_untracked().unwrap_or_default();
        let most = self.state.borrow().taken.len() + TEXTS_AHEAD;
        let request = ReviewRequest::TextsToEncode(seat, most);
        let (texts, count): (Vec<String>, EncodedCount) = self.connection.ask(request).await?;
        self.show(if texts.is_empty() { Encoding::Idle } else { Encoding::Running(count) });

        let state = &mut *self.state.borrow_mut();
        state.has_more = texts.len() == most;
        state.waiting = texts.into_iter().filter(|text| !state.taken.contains(text)).collect();
        // Starting a worker takes as long as several batches.
        let useful = state.waiting.len().div_ceil(4 * TEXTS_IN_BATCH);
        while state.busy_workers < useful.min(state.most_workers) {
            state.busy_workers += 1;
            spawn_local(self.clone().work());
        }
        Ok(())
    }

    /// One worker's turn, which lasts until no text waits.
    async fn work(self: Rc<Self>) {
        let worker = self.encode_waiting().await;
        let mut state = self.state.borrow_mut();
        state.busy_workers -= 1;
        match worker {
            Ok(worker) => {
                state.spare_worker = Some(worker);
                state.failures = 0;
            }
            Err(cause) => {
                state.failures += 1;
                // Memory may be short, so those that are left go on alone.
                state.most_workers = state.busy_workers.max(1);
                if state.failures >= MOST_FAILURES {
                    self.show(Encoding::Stopped(cause));
                }
            }
        }
        if state.busy_workers == 0 {
            drop(state);
            self.clone().visit_soon();
        }
    }

    async fn encode_waiting(self: &Rc<Self>) -> Result<Worker, String> {
        let spare = self.state.borrow_mut().spare_worker.take();
        let worker = match spare {
            Some(worker) => worker,
            None => start_worker().await?,
        };
        while let Some(texts) = self.next_batch() {
            let reply = worker.exchange::<()>(&Request::Encode(texts.clone()), &[]).await;
            let mut state = self.state.borrow_mut();
            let lines = reply.inspect_err(|_| state.taken.retain(|text| !texts.contains(text)))?.1;
            state.made.0.extend(texts);
            state.made.1.extend(lines.to_vec());
            let is_running_low = state.has_more && state.waiting.len() < TEXTS_AHEAD / 4 && !state.is_visiting;
            if is_running_low || now() > state.next_visit {
                drop(state);
                self.clone().visit_soon();
            }
        }
        Ok(worker)
    }

    fn next_batch(&self) -> Option<Vec<String>> {
        let state = &mut *self.state.borrow_mut();
        let count = state.waiting.len().min(TEXTS_IN_BATCH);
        let texts: Vec<String> = state.waiting.drain(..count).collect();
        state.taken.extend(texts.iter().cloned());
        (self.is_current() && !texts.is_empty()).then_some(texts)
    }
}

async fn start_worker() -> Result<Worker, String> {
    let worker = Worker::start().await?;
    worker.ask_with_part::<()>(&Request::OpenEncoder, ENCODER_PART).await?;
    Ok(worker)
}
