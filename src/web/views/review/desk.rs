//! The state of a review, and each thing that the reader can do to it.

use leptos::prelude::*;

use super::queue::{self, Queue, to_review};
use super::segments;
use crate::web::job::{Shared, job};
use crate::web::parts::reader::Appearance;
use crate::web::state::{App, OpenDocument, app};
use hare_core::analysis::ranks::descending;
use hare_core::corpus::Document;
use hare_core::corpus::tokens::extent;
use hare_formats::stored::marks::{Marks, digest};

#[derive(Clone, Copy)]
pub struct Desk {
    app: App,
    label: StoredValue<String>,
    /// Of every document's text.
    digests: ReadSignal<Option<Shared<Vec<String>>>>,
    /// For every document, the time of its verdict and the verdict.
    judged: Memo<Vec<Option<(f64, bool)>>>,
    pub queue: ReadSignal<Option<Shared<Queue>>>,
    /// In the queue, of the document being read.
    pub place: Memo<Option<usize>>,
    pub document: Memo<Option<OpenDocument>>,
    pub marks: Memo<Option<Marks>>,
    pub look: Memo<Option<Shared<Appearance>>>,
    pub cursor: RwSignal<Option<u32>>,
    pub frame: NodeRef<leptos::html::Div>,
    /// Each change's document id and cursor, and the marks before it.
    pub history: RwSignal<Vec<(String, Option<u32>, Marks)>>,
}

impl Desk {
    pub fn start(label: String) -> Self {
        let (app, label, queue) = (app(), StoredValue::new(label), queue::start());
        let digests = job(
            move || app.scores.get(),
            |scores, mut pace| async move {
                scores.fetch_text().await?;
                pace.collect((0..scores.documents.len()).map(|index| digest(scores.text(index)))).await
            },
        );
        let marks_of = move |index: usize| Some(app.ledger.get(digests.get()?.get(index)?, &label.read_value()));
        let judged = Memo::new(move |_| {
            let of = |index: usize| marks_of(index).and_then(|marks| Some((marks.read_at, marks.relevant?)));
            (0..digests.get().map_or(0, |digests| digests.len())).map(of).collect()
        });
        let id = app.linked(|link| link.doc.clone());
        // With no id in the link, reading starts at the first document without a verdict, and stays there.
        let row = Memo::new(move |before: Option<&Option<usize>>| {
            let (queue, _) = queue.get().zip(digests.get())?;
            let (prepared, rows) =
                (&queue.current.prepared, || queue.arranged.documents.iter().map(|placed| placed.row));
            let wanted = id.get().and_then(|id| prepared.row_of(&id)).or(before.copied().flatten());
            let is_unread = |&row: &usize| {
                untrack(|| marks_of(prepared.documents[row])).is_some_and(|marks| marks.relevant.is_none())
            };
            rows().find(|&row| Some(row) == wanted).or_else(|| rows().find(is_unread)).or(rows().next())
        });
        let place = Memo::new(move |_| {
            queue
                .get()
                .zip(row.get())
                .and_then(|(queue, row)| queue.arranged.documents.iter().position(|placed| placed.row == row))
        });
        let document = Memo::new(move |_| {
            let prepared = queue.get()?.current.prepared.clone();
            Some(prepared.scores.open_document(*prepared.documents.get(row.get()?)?))
        });
        let marks = Memo::new(move |_| marks_of(document.get()?.index));
        let look = Memo::new(move |_| {
            let queue = queue.get()?;
            Some(Shared::new(segments::look(&queue, place.get()?, &marks.get()?)))
        });
        let (cursor, linked_place) = (RwSignal::new(None), app.linked(|link| link.at));
        Effect::new(move || {
            document.track();
            cursor.set(linked_place.get());
        });
        Self {
            app,
            label,
            digests,
            judged,
            queue,
            place,
            document,
            marks,
            look,
            cursor,
            frame: NodeRef::new(),
            history: RwSignal::default(),
        }
    }

    pub fn marks_of(self, row: usize) -> Option<Marks> {
        let index = *self.queue.get()?.current.prepared.documents.get(row)?;
        Some(self.app.ledger.get(self.digests.get()?.get(index)?, &self.label.read_value()))
    }

    /// Those of the queue's documents, in the order they were given.
    pub fn verdicts(self) -> Vec<bool> {
        let Some(queue) = self.queue.get() else { return Vec::new() };
        let (judged, documents) = (self.judged.read(), &queue.current.prepared.documents);
        let given = queue.arranged.documents.iter().filter_map(|placed| *judged.get(documents[placed.row])?);
        let (earliness, verdicts): (Vec<f64>, Vec<bool>) = given.map(|(time, verdict)| (-time, verdict)).unzip();
        descending(&earliness).into_iter().map(|at| verdicts[at]).collect()
    }

    /// Every marked document of the set, whatever the filter, with its marks as its gold.
    pub fn corrected(self) -> Vec<Document> {
        let Some(prepared) = self.queue.get().map(|queue| queue.current.prepared.clone()) else { return Vec::new() };
        let corrected = |row: usize| {
            let document = Document { text: prepared.text(row).to_owned(), ..prepared.document(row).clone() };
            Some(
                self.marks_of(row)
                    .filter(|marks| !marks.is_empty())?
                    .applied_to(document, prepared.info().labels.len() > 1),
            )
        };
        (0..prepared.tracks.len()).filter_map(corrected).collect()
    }

    pub fn turn(self, by: isize) -> Option<()> {
        let queue = self.queue.get()?;
        let next = queue.arranged.documents.get(self.place.get()?.checked_add_signed(by)?)?;
        self.app.go(to_review(queue.current.prepared.document(next.row).id.clone(), None));
        Some(())
    }

    pub fn skip(self, forwards: bool) -> Option<()> {
        let look = self.look.get()?;
        self.cursor.set(Some(look.next_segment(0..look.layers.len(), self.cursor.get(), forwards)?));
        Some(())
    }

    /// `change` also gets the time, and gives `None` where it has nothing to do.
    pub fn edit(self, change: impl FnOnce(&mut Marks, f64) -> Option<()>) -> Option<()> {
        let (before, document) = self.marks.get().zip(self.document.get())?;
        let (mut marks, cursor) = (before.clone(), self.cursor.get());
        change(&mut marks, js_sys::Date::now())?;
        if marks != before {
            self.history.write().push((document.id().to_owned(), cursor, before));
            self.app.ledger.put(marks);
        }
        Some(())
    }

    pub fn judge(self, relevant: bool) -> Option<()> {
        self.edit(|marks, now| {
            marks.judge(relevant, now);
            Some(())
        })?;
        self.turn(1)
    }

    /// Accepts or rejects the segment in hand, or with `None` takes its mark off.
    pub fn decide(self, accepted: Option<bool>) -> Option<()> {
        let look = self.look.get()?;
        let range = extent(&look.tokens, &segments::target(&look, self.frame, self.cursor.get())?);
        self.edit(|marks, now| {
            match accepted {
                Some(true) => marks.accept(range, now),
                Some(false) => marks.reject(range),
                None => marks.clear(range),
            }
            self.cursor.set(Some(range.start));
            Some(())
        })
    }

    pub fn resize(self, by: [isize; 2]) -> Option<()> {
        let look = self.look.get()?;
        let run = segments::target(&look, self.frame, self.cursor.get())?;
        self.edit(|marks, now| {
            segments::resize(marks, &look.tokens, run, by, now).map(|range| self.cursor.set(Some(range.start)))
        })
    }

    pub fn undo(self) -> Option<()> {
        let (id, cursor, before) = self.history.write().pop()?;
        self.app.ledger.put(before);
        self.app.go(to_review(id, cursor));
        self.cursor.set(cursor);
        Some(())
    }
}
