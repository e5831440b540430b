//! Keeps the learner in the worker abreast of the review. Reading never waits for it.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::{Catalogued, StoredLog, Subject};
use crate::web::browser::mark;
use crate::web::job::{Pace, Runs, Shared};
use crate::web::state::App;
use crate::web::worker::Worker;
use hare_core::learner::{Evidence, MAX_PILE_BYTES};
use hare_core::review::ids::Id;
use hare_core::review::teaching::{self, Lineup, Outlook, Question};
use hare_worker::{Found, Lesson, Request};

/// About as much text as one message carries, or asks the scores of.
const BATCH_BYTES: usize = 400_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Indexing {
    /// With the share that is done.
    Running(f64),
    Ready,
    Cancelled,
    TooLarge,
    Failed(String),
}

/// A worker that holds the documents.
pub struct Indexed {
    pub worker: Worker,
    /// The evidence that it has been sent.
    taught: RefCell<Evidence>,
}

impl Indexed {
    /// It must be sent before another is made.
    pub fn lesson(&self, evidence: &Evidence) -> Lesson {
        Lesson::between(&self.taught.replace(evidence.clone()), evidence)
    }
}

/// What an order is of. One for anything else is of no use.
#[derive(Clone, PartialEq)]
struct Context {
    documents: Shared<Catalogued>,
    topic: Id,
    scope: Id,
    queries: Vec<String>,
    is_guided: bool,
}

#[derive(Clone)]
struct Answer {
    context: Context,
    outlook: Shared<Outlook>,
    /// How many events the log had, unless a verdict has been given since.
    events: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Learning {
    pub indexing: RwSignal<Indexing>,
    /// The unit on screen.
    pub shown: RwSignal<Option<usize>>,
    pub outlook: Memo<Option<Shared<Outlook>>>,
    /// Whether an answer is still to come.
    pub is_busy: RwSignal<bool>,
    pub prior: Memo<Option<Vec<f32>>>,
    pub(super) indexed: RwSignal<Option<Rc<Indexed>>, LocalStorage>,
    answer: RwSignal<Option<Answer>>,
    context: Memo<Option<Context>>,
    has_news: StoredValue<bool>,
    runs: StoredValue<Runs, LocalStorage>,
    app: App,
    stored: StoredLog,
    subject: Subject,
}

/// Runs of documents with about [`BATCH_BYTES`] of text each.
pub fn batches(documents: &Catalogued) -> Vec<Range<usize>> {
    let mut batches: Vec<Range<usize>> = Vec::new();
    let mut bytes = 0;
    for index in 0..documents.opened.documents.len() {
        match batches.last_mut() {
            Some(batch) if bytes < BATCH_BYTES => batch.end += 1,
            _ => {
                batches.push(index..index + 1);
                bytes = 0;
            }
        }
        bytes += documents.opened.text(index).len();
    }
    batches
}

fn context(subject: Subject) -> Option<Context> {
    let topic = subject.topic.get()?;
    Some(Context {
        documents: subject.documents.get()?,
        topic: topic.id,
        scope: subject.scope.get()?.id,
        queries: topic.queries,
        is_guided: subject.ordering_guide.read().is_some(),
    })
}

impl Learning {
    pub fn start(app: App, stored: StoredLog, subject: Subject) -> Self {
        let answer = RwSignal::new(None::<Answer>);
        let context = Memo::new(move |_| context(subject));
        let learning = Self {
            indexing: RwSignal::new(Indexing::Running(0.0)),
            shown: RwSignal::new(None),
            outlook: Memo::new(move |_| {
                let context = context.get()?;
                answer.get().filter(|answer| answer.context == context).map(|answer| answer.outlook)
            }),
            is_busy: RwSignal::new(false),
            prior: Memo::new(move |_| {
                Some(teaching::prior(&subject.documents.get()?.catalog, &*subject.ordering_guide.get()?))
            }),
            indexed: RwSignal::new_local(None),
            answer,
            context,
            has_news: StoredValue::new(false),
            runs: StoredValue::new_local(Runs::default()),
            app,
            stored,
            subject,
        };
        Effect::new(move || {
            subject.documents.with(|_| ());
            learning.restart();
        });
        Effect::new(move || learning.note_changes());
        learning
    }

    /// Indexes the documents anew.
    pub fn restart(self) {
        let pace = self.stop(Indexing::Running(0.0));
        let Some(documents) = self.subject.documents.get_untracked() else { return };
        let bytes: usize = (0..documents.opened.documents.len()).map(|index| documents.opened.text(index).len()).sum();
        if bytes > MAX_PILE_BYTES {
            return self.indexing.set(Indexing::TooLarge);
        }
        spawn_local(async move {
            let result = self.index(&documents, &pace).await;
            if pace.is_stale() {
                return;
            }
            match result {
                Ok(worker) => {
                    self.indexed.set(Some(Rc::new(Indexed { worker, taught: RefCell::default() })));
                    self.indexing.set(Indexing::Ready);
                }
                Err(cause) => self.indexing.set(Indexing::Failed(cause)),
            }
        });
    }

    pub fn cancel(self) {
        self.stop(Indexing::Cancelled);
    }

    fn stop(self, state: Indexing) -> Pace {
        self.indexed.set(None);
        self.answer.set(None);
        self.indexing.set(state);
        self.runs.read_value().next(None)
    }

    /// Stops early once `pace` is stale.
    async fn index(self, documents: &Catalogued, pace: &Pace) -> Result<Worker, String> {
        mark("index-start");
        let worker = Worker::start().await?;
        worker.ask::<()>(&Request::BeginPile(documents.catalog.unit())).await?;
        let batches = batches(documents);
        for (number, batch) in batches.iter().enumerate() {
            if pace.is_stale() {
                return Ok(worker);
            }
            self.indexing.set(Indexing::Running(number as f64 / batches.len() as f64));
            let texts = batch.clone().map(|index| documents.opened.text(index).to_owned()).collect();
            worker.ask::<()>(&Request::AddTexts(texts)).await?;
        }
        worker.ask::<()>(&Request::FinishPile).await?;
        mark("index-end");
        Ok(worker)
    }

    fn note_changes(self) {
        // A memo that is only tracked, and never read, would not notice a second change.
        let is_ready = self.subject.standing.read().is_some() && self.context.read().is_some();
        self.prior.with(|_| ());
        self.shown.track();
        if !is_ready || self.indexed.read().is_none() {
            return;
        }
        self.has_news.set_value(true);
        if !self.is_busy.get_untracked() {
            self.is_busy.set(true);
            spawn_local(self.ask_until_current());
        }
    }

    /// One question at a time, so that a quick reader builds no backlog.
    async fn ask_until_current(self) {
        *self.app.working.write() += 1;
        while self.has_news.get_value() {
            // The next passage is drawn first.
            TimeoutFuture::new(0).await;
            self.has_news.set_value(false);
            self.ask().await;
        }
        *self.app.working.write() -= 1;
        self.is_busy.set(false);
    }

    pub(super) fn evidence(self) -> Option<Evidence> {
        let topic = self.subject.topic.get()?;
        let prior = self.prior.get();
        self.subject.with_standing(|standing| Some(teaching::evidence(&topic, &standing.progress, prior)))
    }

    fn question(self) -> Option<Question> {
        let documents = self.subject.scope.get()?.documents();
        let shown = self
            .shown
            .get()
            .filter(|&unit| self.subject.documents.get().is_some_and(|own| unit < own.catalog.entries().len()));
        self.subject.with_standing(|standing| Some(Question::new(&standing.progress, documents, shown)))
    }

    async fn ask(self) -> Option<()> {
        let indexed = self.indexed.get_untracked()?;
        let context = self.context.get_untracked()?;
        let events = Some(self.stored.log.read_untracked().events().len());
        let question = untrack(|| self.question())?;
        let lesson = indexed.lesson(&untrack(|| self.evidence())?);
        mark("learn-start");
        let reply = indexed.worker.ask(&Request::Learn(lesson, question)).await;
        mark("learn-end");
        let is_current = self.indexed.read_untracked().as_ref().is_some_and(|current| Rc::ptr_eq(current, &indexed));
        match reply {
            _ if !is_current => {}
            Ok(outlook) => self.answer.set(Some(Answer { context, outlook: Shared::new(outlook), events })),
            Err(cause) => _ = self.stop(Indexing::Failed(cause)),
        }
        Some(())
    }

    /// Takes up the order that was learned ahead for this verdict, which is about to be recorded. If it is not
    /// ready, the last order serves.
    pub fn anticipate(self, unit: usize, relevant: bool) {
        let Some(answer) = self.answer.get_untracked() else { return };
        let is_fresh = answer.events == Some(self.stored.log.read_untracked().events().len());
        if !is_fresh || answer.outlook.now.shown != Some(unit) {
            return;
        }
        let now: &Lineup = if relevant { &answer.outlook.after_yes } else { &answer.outlook.after_no };
        let outlook = Outlook { now: now.clone(), ..Outlook::clone(&answer.outlook) };
        self.answer.set(Some(Answer { outlook: Shared::new(outlook), events: None, ..answer }));
    }

    /// `None` while the documents are not indexed.
    pub async fn search(self, query: String) -> Option<Found> {
        let indexed = self.indexed.get_untracked()?;
        let documents = self.subject.scope.get_untracked()?.documents();
        indexed.worker.ask(&Request::Search { query, documents }).await.ok()
    }
}
