//! Finds the project that the opened documents belong to, and takes in the marks that came with them.

use std::collections::HashSet;
use std::rc::Rc;

use gloo::events::EventListener;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;

use super::connection::Connection;
use super::earlier_storage::inherited_row;
use super::kept_vectors::VectorLines;
use super::state::{Errand, Indexing, Job, LastPlace, MarksFile, Review, Saved, Saving};
use super::storage::FORGOTTEN;
use super::store::{Draft, Inherited, ProjectStore, Setting, project_behind};
use crate::web::job::{Pace, Runs, Shared};
use crate::web::link::View;
use crate::web::state::Opened;
use hare_core::corpus::rereading::keep_marked_texts;
use hare_core::ids::Digest;
use hare_core::scores::Scores;
use hare_formats::input::file::File;
use hare_formats::stored::marks;
use hare_review::inheritance::{Bequest, secret_of_pile};
use hare_review::project::OpenedFile;
use hare_review::records::id_of;
use hare_review::topic::Topic;
use hare_review::vault::KeyMaker;
use hare_review::workspace::{Applied, Command, Declined, Overview, Spot};
use hare_worker::ReviewRequest;

impl Review {
    /// Says what is about to be opened. With `continues`, it belongs to the project that is open now.
    pub fn expect(self, files: Vec<OpenedFile>, vectors: Vec<VectorLines>, continues: bool) {
        let connection = self.connection.get_untracked();
        let is_reopening = continues && connection.is_none();
        let open = connection.filter(|own| continues && own.has_events());
        if !continues {
            self.originals.are_kept.set(false);
        }
        let mut arrival = self.arrival.write_untracked();
        arrival.files = files;
        // What the last documents were to go on with is still to be taken up.
        if is_reopening {
            return arrival.vectors.extend(vectors);
        }
        arrival.vectors = open.iter().flat_map(|own| own.vectors.borrow().clone()).chain(vectors).collect();
        arrival.continues = open.map(|own| (own.store.key, own.journal()));
    }

    /// They join the project that is opened next.
    pub fn hold_marks(self, files: Vec<MarksFile>) {
        self.arrival.write_untracked().marks.extend(files);
    }

    /// They join the project that is open.
    pub fn load_marks(self, files: Vec<MarksFile>) {
        self.merged.set(None);
        for (name, bytes, _) in files {
            self.merge(name, bytes, false, |_| {});
        }
    }

    /// Of a project, only what is new is told.
    pub(super) fn merge(self, name: String, bytes: Vec<u8>, is_project: bool, then: impl FnOnce(bool) + 'static) {
        let tell = move |result: Result<Applied, Declined>| {
            then(result.is_ok());
            match result.map(|applied| applied.merged.filter(|report| !(is_project && report.is_idle))) {
                Ok(Some(report)) => self.merged.update(|merged| {
                    let all = merged.get_or_insert_default();
                    all.sentences.extend(report.sentences);
                    all.conflicts.extend(report.conflicts);
                }),
                Ok(None) => {}
                Err(why) => self.app.error.set(Some(why.to_string())),
            }
        };
        self.jobs.write().push_back(Job {
            errand: Errand::Merge((name, bytes, is_project)),
            spot: None,
            then: Box::new(tell),
        });
    }

    /// Gives each document the text that an earlier HARE read from its file, if its marks are on that. Says how many.
    pub async fn keep_marked_texts(self, scores: &mut Scores, pace: &mut Pace) -> Option<usize> {
        let mut earlier = Vec::new();
        pace.each(&scores.documents, |own| earlier.extend(own.document.earlier_texts().map(|text| Digest::of(&*text))))
            .await?;
        if earlier.is_empty() || !scores.sets.is_empty() {
            return Some(0);
        }
        self.storage.until_ready().await;
        let inherited = Inherited::load(self.storage).await;
        let mut marked: HashSet<Digest> = HashSet::new();
        if self.connection.get_untracked().is_some_and(|own| own.has_events()) {
            marked = self.ask(ReviewRequest::MarkedTexts).await.unwrap_or_default();
        }
        for (name, bytes, _) in &self.arrival.read_untracked().marks {
            marked.extend(marks::read(&File::in_memory(name, &bytes[..])).iter().flat_map(|own| own.texts()));
        }
        // The next visit must read the same texts, or it would not find their project.
        let mut unnoted = Vec::new();
        let look_up = |text: Digest| match inherited.of(text).is_empty() {
            true => unnoted.extend(marked.contains(&text).then(|| inherited_row(text, &Bequest::default()))),
            false => _ = marked.insert(text),
        };
        pace.each(earlier, look_up).await?;
        if !unnoted.is_empty() {
            self.storage.put(unnoted, None);
        }
        Some(keep_marked_texts(scores.documents.iter_mut().map(|scored| &mut scored.document), &marked))
    }

    pub(super) fn follow_openings(self) {
        let wanted = Memo::new(move |before: Option<&Option<(Shared<Opened>, usize)>>| {
            let wanted = (self.app.opened.get().filter(|opened| !opened.lacks_text())?, self.arrival.read().round);
            let may_have_project = self.storage.has_rows.get() && !wanted.0.has_remote_text();
            let has_errand = !self.jobs.read().is_empty() || !self.arrival.read().marks.is_empty();
            let is_needed = self.is_begun.get() || may_have_project || has_errand;
            (self.storage.is_ready.get() && (is_needed || before == Some(&Some(wanted.clone())))).then_some(wanted)
        });
        let runs = Runs::default();
        Effect::new(move || {
            let pace = runs.next(use_context());
            self.close();
            if let Some((opened, _)) = wanted.get() {
                spawn_local(async move {
                    if opened.fetch_text().await.is_some() {
                        self.busy_with(self.open(opened, pace)).await;
                    }
                });
            }
        });
        if let Some(channel) = &*self.storage.channel.read_value() {
            let hear = move |event: &web_sys::Event| {
                let message = event.unchecked_ref::<web_sys::MessageEvent>().data().as_string().unwrap_or_default();
                spawn_local(async move { self.hear(Some(message)).await.unwrap_or_default() });
            };
            EventListener::new(channel, "message", hear).forget();
        }
        // A tab that was asleep may have missed a message.
        window_event_listener(leptos::ev::focus, move |_| {
            spawn_local(async move { self.hear(None).await.unwrap_or_default() })
        });
    }

    fn close(self) {
        if self.connection.read_untracked().is_some() {
            self.jobs.write_untracked().clear();
            self.merged.set(None);
        }
        self.connection.set(None);
        self.answered.set_value(None);
        self.overview.set(None);
        self.snapshot.set(None);
        self.guidance.set(None);
        self.nearby.set(None);
        self.failure.set(None);
        self.search.set(String::new());
        self.saving.set(Saving::Idle);
        self.indexing.set(Indexing::Running(0.0));
    }

    async fn open(self, opened: Shared<Opened>, mut pace: Pace) -> Option<()> {
        let inherited = Inherited::load(self.storage).await;
        let (mut maker, mut digests, mut bequests) = (KeyMaker::default(), Vec::new(), Vec::new());
        let mut named = Vec::new();
        let add = |index: usize| {
            let text = Digest::of(opened.text(index));
            named.push(Digest::of(format!("{text} {}", opened.documents[index].document.id)));
            maker.add(text);
            digests.push(text);
            bequests.extend(inherited.of(text));
        };
        pace.each(0..opened.documents.len(), add).await?;
        bequests.extend(inherited.of(secret_of_pile(id_of(digests))));
        bequests.extend(inherited.of_topics(&bequests));

        let keys = maker.finish();
        let own = project_behind(self.storage, &[keys.exact]).await;
        let continues = self.arrival.read_untracked().continues.clone();
        let key = own.or(continues.as_ref().map(|(key, _)| *key));
        let nearby = if key.is_none() { project_behind(self.storage, &keys.near).await } else { None };
        let store = ProjectStore::new(self.storage, key.unwrap_or(keys.exact), keys, own.is_some());
        let mut journal = store.new_events(&mut pace).await;
        if let Some((earlier, events)) = continues {
            store.keep();
            events.iter().filter(|_| earlier != store.key).for_each(|lines| store.add_events(lines));
            journal.extend(events);
        }
        journal.extend(bequests.iter().filter(|own| !own.events.is_empty()).map(|own| own.events.join("\n")));
        let reviewer = store.setting(Setting::Reviewer).await.or(bequests.last().map(|own| own.reviewer.clone()));
        let place: Option<LastPlace> = store.setting(Setting::Place).await;
        let draft: Option<Draft> = store.setting(Setting::Draft).await;
        let saved = store.setting(Setting::Saved).await;
        let shows_pages: Option<bool> = store.setting(Setting::ShowsPages).await;
        let keeps_originals: Option<bool> = store.setting(Setting::KeepsOriginals).await;
        pace.yield_if_due().await?;

        let files = self.arrival.read_untracked().files.clone();
        let connection = Rc::new(Connection::new(opened, id_of(named), files, store, journal));
        self.arrival.write_untracked().continues = None;
        self.reviewer.set(reviewer.unwrap_or_default());
        self.saved.set(saved);
        self.originals.shows_pages.update(|own| *own = shows_pages.unwrap_or(*own));
        self.originals.are_kept.update(|own| *own |= keeps_originals == Some(true));
        self.nearby.set(nearby);
        self.last_place.set(place);
        for json in bequests.into_iter().flat_map(|own| own.old_marks) {
            let errand = Errand::Merge((String::new(), json.into(), false));
            self.jobs.write().push_front(Job { errand, spot: None, then: Box::new(drop) });
        }
        self.take_in_arrivals(&connection, draft);
        if connection.has_events() {
            self.resume(&connection).await;
        }
        (!pace.is_stale()).then(|| self.connection.set(Some(connection)))
    }

    fn take_in_arrivals(self, connection: &Rc<Connection>, draft: Option<Draft>) {
        let marks = std::mem::take(&mut self.arrival.write_untracked().marks);
        let is_only_work = marks.len() == 1 && !connection.has_events();
        for (name, bytes, is_project) in marks {
            let (connection, file) = (connection.clone(), name.clone());
            self.merge(name, bytes, is_project, move |is_merged| {
                let events = untrack(|| self.with_overview(|overview| overview.events));
                if is_merged && is_only_work {
                    self.note_saved(Saved { events, file, pile: is_project.then_some(connection.pile) });
                }
                spawn_local(async move { self.resume(&connection).await.unwrap_or_default() });
            });
        }
        // A note that was being typed when the page closed.
        if let Some(Draft { topic, document, offset, text }) = draft
            && let Some(document) = connection.opened.index_of(&document)
        {
            self.send_then(Command::Note { topic, spot: Spot { document, offset }, text }, move |_| {
                self.keep_draft(None)
            });
        }
    }

    pub fn keep_draft(self, draft: Option<Draft>) {
        if let Some(connection) = self.connection.get_untracked() {
            connection.store.set(Setting::Draft, &draft);
        }
    }

    /// Documents that were last read from a few words open in that topic again, at the place where they were left.
    async fn resume(self, connection: &Connection) -> Option<()> {
        let seat = hare_review::workspace::Seat::default();
        let overview: Overview = connection.ask(ReviewRequest::Overview(seat)).await.ok()?;
        let left_in = self.last_place.get_untracked().map(|place| place.topic);
        let left_in = overview.topics.iter().find(|topic| Some(topic.id) == left_in && topic.deleted_by.is_none());
        let topic: Topic = match left_in {
            Some(topic) => topic.clone(),
            None => connection.ask::<Option<Topic>>(ReviewRequest::LastTopic).await.ok()??,
        };
        let has_no_set = connection.opened.sets.is_empty();
        self.app.opened.get_untracked().filter(|opened| *opened == connection.opened)?;
        self.app.replace(|link| {
            if link.topic.is_none() && (has_no_set || !topic.queries.is_empty()) {
                link.topic = Some(topic.id);
                link.view = link.view.or(has_no_set.then_some(View::Review));
            }
            if link.view == Some(View::Review) && link.doc.is_none() {
                self.return_to_place(link);
            }
        });
        Some(())
    }

    /// Answers whether the nearby project is the one that these documents go on with.
    pub fn answer_nearby(self, goes_on: bool) {
        let Some((key, connection)) = self.nearby.get_untracked().zip(self.connection.get_untracked()) else { return };
        self.nearby.set(None);
        if !goes_on {
            return connection.store.keep();
        }
        // Whatever was done here before the answer goes along.
        let joined = connection.store.moved_to(key);
        connection.journal().iter().for_each(|lines| joined.add_events(lines));
        self.arrival.write_untracked().vectors = connection.vectors.borrow().clone();
        self.arrival.update(|arrival| arrival.round += 1);
    }

    /// Takes in what another tab has stored: the row that it names, or else all that this tab lacks.
    async fn hear(self, message: Option<String>) -> Option<()> {
        let connection = self.connection.get_untracked()?;
        let rows = match message {
            Some(message) if message == FORGOTTEN => {
                self.start_afresh();
                Vec::new()
            }
            Some(name) => vec![connection.store.announced_events(name).await?],
            None => connection.store.new_events(&mut Runs::default().next(None)).await,
        };
        for lines in rows {
            connection.take_in(lines);
            self.news.notify();
        }
        Some(())
    }

    /// The project's file is let go of first, so that the empty review is not saved over it.
    fn start_afresh(self) {
        self.let_go_of_files();
        self.app.notices.set(Vec::new());
        self.snapshot.set(None);
        self.app.replace(|link| {
            link.topic = None;
            link.leave_place();
        });
        self.kept.forget();
        self.arrival.update(|arrival| arrival.round += 1);
    }

    pub async fn forget(self) {
        if self.storage.forget().await {
            self.start_afresh();
        } else {
            self.app.error.set(Some("The browser did not let its storage be cleared.".to_owned()));
        }
    }
}
