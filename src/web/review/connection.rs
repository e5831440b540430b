//! The line to the worker that hosts one opening's workspace. A worker that dies is started again and told everything.

use std::cell::{Cell, RefCell};

use futures_util::lock::Mutex;
use js_sys::Uint8Array;
use serde::de::DeserializeOwned;

use super::kept_vectors::VectorLines;
use super::store::ProjectStore;
use crate::web::browser::give_way;
use crate::web::job::Shared;
use crate::web::state::Opened;
use crate::web::worker::{Unanswered, Worker};
use hare_core::ids::Id;
use hare_core::passages::Unit;
use hare_review::guide::Guide;
use hare_review::project::OpenedFile;
use hare_worker::{ReviewRequest, VectorSource};

/// About as much as one message carries, so that making it does not hold up the page.
const BATCH_BYTES: usize = 400_000;

pub struct Connection {
    pub opened: Shared<Opened>,
    /// It follows from the documents' names and texts, in any order.
    pub pile: Id,
    pub store: ProjectStore,
    /// The unit by which the worker has indexed the text.
    pub indexed: Cell<Option<Unit>>,
    /// How many stored events this version cannot read.
    pub unreadable: Cell<usize>,
    /// The vectors that the workspace has, and the encoder that made them.
    pub vectors: RefCell<Vec<VectorLines>>,
    pub encoder: RefCell<String>,
    files: Vec<OpenedFile>,
    /// Every event of the project, in runs of lines.
    journal: RefCell<Vec<String>>,
    guide: RefCell<Option<Shared<Guide>>>,
    host: Mutex<Option<Host>>,
}

/// A worker, and what it has been told.
struct Host {
    worker: Worker,
    journalled: usize,
    guide: Option<Shared<Guide>>,
}

impl Host {
    async fn ask<T: DeserializeOwned>(&self, request: ReviewRequest, attached: &[u8]) -> Result<T, Unanswered> {
        Ok(self.worker.exchange(&request, attached).await?.0)
    }
}

impl Connection {
    pub fn new(
        opened: Shared<Opened>,
        pile: Id,
        files: Vec<OpenedFile>,
        store: ProjectStore,
        journal: Vec<String>,
    ) -> Self {
        let (indexed, unreadable, vectors, encoder, guide, host) = Default::default();
        Self { opened, pile, store, indexed, unreadable, vectors, encoder, files, journal: journal.into(), guide, host }
    }

    pub fn journal(&self) -> Vec<String> {
        self.journal.borrow().clone()
    }

    pub fn has_events(&self) -> bool {
        !self.journal.borrow().is_empty()
    }

    /// For events that are stored already.
    pub fn take_in(&self, lines: String) {
        self.journal.borrow_mut().push(lines);
    }

    /// Stores events that the workspace has recorded.
    pub fn keep(&self, lines: String) {
        self.store.add_events(&lines);
        self.take_in(lines);
    }

    pub fn set_guide(&self, guide: Option<Shared<Guide>>) {
        self.guide.replace(guide);
    }

    async fn start(&self) -> Result<Host, Unanswered> {
        let host =
            Host { worker: Worker::start_review().await.map_err(Unanswered::Refused)?, journalled: 0, guide: None };
        self.unreadable.set(0);
        let mut lines = String::new();
        for index in 0..self.opened.documents.len() {
            lines.push_str(&self.opened.project_line(index));
            if lines.len() > BATCH_BYTES || index + 1 == self.opened.documents.len() {
                host.ask::<()>(ReviewRequest::AddDocuments, std::mem::take(&mut lines).as_bytes()).await?;
            }
        }
        host.ask::<()>(ReviewRequest::Open(self.files.clone()), &[]).await?;
        let vectors = self.vectors.borrow().clone();
        for lines in vectors {
            let bytes = lines.bytes().await.map_err(Unanswered::Refused)?;
            host.ask::<String>(ReviewRequest::AddVectors(VectorSource::Stored), &bytes).await?;
        }
        // Without the index that the last worker had, a verdict would lead to no next passage.
        if let Some(unit) = self.indexed.get() {
            while host.ask::<Option<f64>>(ReviewRequest::Index(unit), &[]).await?.is_some_and(|done| done < 1.0) {}
        }
        Ok(host)
    }

    async fn bring_up_to_date(&self, host: &mut Host) -> Result<(), Unanswered> {
        while host.journalled < self.journal.borrow().len() {
            let mut lines = String::new();
            for run in &self.journal.borrow()[host.journalled..] {
                lines.extend([run, "\n"]);
                host.journalled += 1;
                if lines.len() > 10 * BATCH_BYTES {
                    break;
                }
            }
            let unreadable: usize = host.ask(ReviewRequest::Restore, lines.as_bytes()).await?;
            self.unreadable.set(self.unreadable.get() + unreadable);
        }
        let guide = self.guide.borrow().clone();
        if guide != host.guide {
            give_way().await;
            host.ask::<()>(ReviewRequest::Guide(guide.as_deref().cloned()), &[]).await?;
            host.guide = guide;
        }
        Ok(())
    }

    async fn try_once<T: DeserializeOwned>(
        &self,
        place: &mut Option<Host>,
        request: &ReviewRequest,
        attached: &[u8],
    ) -> Result<(T, Uint8Array), Unanswered> {
        let host = match place.take() {
            Some(host) => place.insert(host),
            None => place.insert(self.start().await?),
        };
        self.bring_up_to_date(host).await?;
        host.worker.exchange(request, attached).await
    }

    /// `T` is what the request says that its reply holds. Bytes may travel beside either.
    pub async fn exchange<T: DeserializeOwned>(
        &self,
        request: ReviewRequest,
        attached: &[u8],
    ) -> Result<(T, Uint8Array), String> {
        let mut host = self.host.lock().await;
        let mut may_restart = true;
        loop {
            match self.try_once(&mut host, &request, attached).await {
                Ok(reply) => return Ok(reply),
                Err(Unanswered::Refused(cause)) => return Err(cause),
                Err(_) => *host = None,
            }
            if !std::mem::take(&mut may_restart) {
                return Err("the browser stopped the work twice, perhaps for want of memory".to_owned());
            }
        }
    }

    pub async fn ask<T: DeserializeOwned>(&self, request: ReviewRequest) -> Result<T, String> {
        Ok(self.exchange(request, &[]).await?.0)
    }
}
