//! Takes the reader's commands to the workspace in order, and brings back what to show.

use std::rc::Rc;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::connection::Connection;
use super::place::to_spot;
use super::state::{Errand, Indexing, Job, Review};
use super::store::Setting;
use crate::web::browser::{after_paint, random_bytes};
use crate::web::job::Shared;
use crate::web::link::{Link, ReviewOrder, View};
use hare_core::passages::Unit;
use hare_review::workspace::{Clock, Command, Guidance, Overview, Seat, Snapshot};
use hare_worker::{ReviewRequest, Step, Stepped};

/// What is left to do once the reader's commands are carried out, in this order.
#[derive(Clone, Copy, Default)]
struct Chores {
    view: bool,
    advise: bool,
    learn_ahead: bool,
}

/// Sets a signal only if its value is another, so that nothing is drawn again.
fn show<T: PartialEq + Send + Sync + 'static>(signal: RwSignal<Option<Shared<T>>>, value: Option<T>) {
    if signal.read_untracked().as_deref() != value.as_ref() {
        signal.set(value.map(Shared::new));
    }
}

impl Review {
    pub(super) fn drive(self) {
        let chores = StoredValue::new(Chores::default());
        let is_running = StoredValue::new(false);
        let view = self.app.linked(|link| link.view.filter(|view| matches!(view, View::Review | View::Results)));
        let wake = move || {
            if !is_running.get_value() {
                is_running.set_value(true);
                spawn_local(async move {
                    *self.app.working.write() += 1;
                    while self.work(chores).await {}
                    *self.app.working.write() -= 1;
                    is_running.set_value(false);
                });
            }
        };
        let look_again = move || {
            chores.write_value().view = true;
            wake();
        };
        Effect::new(move || {
            self.news.track();
            let _ = (view.get(), self.is_begun.get(), self.guiding.is_pending.get(), self.connection.read());
            self.guiding.made.with(|_| look_again());
        });
        Effect::new(move || {
            if self.seat.get() != self.answered.get_value() && !is_running.get_value() {
                look_again();
            }
        });
        Effect::new(move || self.jobs.with(|_| wake()));
    }

    /// Goes on after a failure, or after indexing was cancelled.
    pub fn try_again(self) {
        self.failure.set(None);
        self.indexing.set(Indexing::Running(0.0));
        self.news.notify();
    }

    /// Does the most pressing thing. Gives whether there was one.
    async fn work(self, chores: StoredValue<Chores>) -> bool {
        let Some((connection, seat)) = self.connection.get_untracked().zip(self.seat.get_untracked()) else {
            return false;
        };
        let is_other_pile = self.app.opened.get_untracked().as_ref() != Some(&connection.opened);
        if is_other_pile || self.guiding.is_pending.get_untracked() || self.failure.read_untracked().is_some() {
            return false;
        }
        connection.set_guide(self.guiding.made.get_untracked().map(|made| made.guide.clone()));
        let job = self.jobs.write_untracked().pop_front();
        if job.is_none() && !self.is_begun.get_untracked() {
            return false;
        }
        let is_stale = chores.get_value().view || self.answered.read_value().as_ref() != Some(&seat);
        let done = if job.is_some() || is_stale {
            chores.set_value(Chores { view: false, advise: true, learn_ahead: true });
            self.busy_with(self.step(&connection, seat, job)).await
        } else if std::mem::take(&mut chores.write_value().advise) {
            after_paint().await;
            self.advise(&connection, seat).await
        } else if let Some(unit) = self.unit_to_index(&connection) {
            self.index(&connection, unit).await
        } else if std::mem::take(&mut chores.write_value().learn_ahead) && self.is_on_review() {
            connection.ask(ReviewRequest::LearnAhead(seat)).await
        } else {
            return false;
        };
        if let Some(cause) = done.err().filter(|_| self.is_connected_by(&connection)) {
            self.failure.set(Some(cause));
        }
        true
    }

    fn is_on_review(self) -> bool {
        self.app.untuned.read_untracked().view == Some(View::Review)
    }

    fn unit_to_index(self, connection: &Connection) -> Option<Unit> {
        let overview = self.overview.get_untracked()?;
        // The grid suggests passages for every topic that is owed answers.
        let unit = match self.app.untuned.read_untracked().view {
            Some(View::Results) => {
                overview.topics.iter().find(|own| own.deleted_by.is_none() && own.seeks_answers())?.unit
            }
            _ => overview.topic.as_ref()?.unit,
        };
        (matches!(self.indexing.get_untracked(), Indexing::Running(_)) && connection.indexed.get() != Some(unit))
            .then_some(unit)
    }

    async fn index(self, connection: &Rc<Connection>, unit: Unit) -> Result<(), String> {
        let done: Option<f64> = connection.ask(ReviewRequest::Index(unit)).await?;
        if self.is_connected_by(connection) && self.indexing.get_untracked() != Indexing::Cancelled {
            self.indexing.set(done.map_or(Indexing::TooLarge, Indexing::Running));
        }
        if done == Some(1.0) {
            connection.indexed.set(Some(unit));
            self.news.notify();
        }
        Ok(())
    }

    async fn advise(self, connection: &Rc<Connection>, seat: Seat) -> Result<(), String> {
        if !self.jobs.read_untracked().is_empty() {
            return Ok(());
        }
        let (overview, guidance): (Overview, Option<Guidance>) = connection.ask(ReviewRequest::Advise(seat)).await?;
        if self.is_connected_by(connection) {
            show(self.overview, Some(overview));
            show(self.guidance, guidance);
        }
        Ok(())
    }

    async fn step(self, connection: &Rc<Connection>, sent: Seat, job: Option<Job>) -> Result<(), String> {
        let seat = Seat { spot: job.as_ref().and_then(|job| job.spot).or(sent.spot), ..sent.clone() };
        let (command, marks, bytes) = match job.as_ref().map(|job| &job.errand) {
            Some(Errand::Command(command)) => (Some(command.clone()), None, &[][..]),
            Some(Errand::Merge((name, bytes, is_project))) => (None, Some((name.clone(), *is_project)), &bytes[..]),
            None => (None, None, &[][..]),
        };
        let moves = command.as_ref().is_some_and(Command::moves);
        let takes_up = matches!(command, Some(Command::Find(_) | Command::FindLike { .. } | Command::SwitchTo(_)));
        if moves {
            self.answered.set_value(None);
        }
        let clock = Clock { now: js_sys::Date::now() as u64, seed: u64::from_le_bytes(random_bytes()) };
        let is_reading = takes_up || self.is_on_review();
        let step = Step { seat: seat.clone(), clock, command, marks, is_reading };
        let (stepped, events) = match connection.exchange::<Stepped>(ReviewRequest::Step(step), bytes).await {
            Ok(reply) => reply,
            Err(cause) => {
                // It is tried again once the worker answers, so nothing that the reader did is lost.
                job.into_iter().for_each(|job| self.jobs.write_untracked().push_front(job));
                return Err(cause);
            }
        };
        if events.length() > 0 {
            connection.keep(String::from_utf8(events.to_vec()).map_err(|error| error.to_string())?);
            self.kept.keep(stepped.marked.iter().map(|&index| &connection.opened.documents[index].document));
        }
        if !self.is_connected_by(connection) {
            return Ok(());
        }
        let Stepped { seat: moved, applied, overview, snapshot, .. } = stepped;
        let takes_up = takes_up && applied.is_ok();
        if moved.reviewer != sent.reviewer {
            connection.store.set(Setting::Reviewer, &moved.reviewer);
            self.reviewer.set(moved.reviewer.clone());
        }
        // What the reader has done to the link meanwhile stands, and is answered next.
        let is_overtaken =
            self.seat.get_untracked().is_none_or(|now| Seat { reviewer: sent.reviewer.clone(), ..now } != sent);
        if takes_up || !is_overtaken {
            let is_same_link = self.answered.read_value().as_ref().is_some_and(|old| old.topic == sent.topic);
            if !self.publish(overview, snapshot, is_reading, is_same_link && job.is_none()) {
                return Ok(());
            }
            let cursor = applied.as_ref().ok().and_then(|applied| applied.cursor);
            self.follow(connection, &seat, &moved, (moves, takes_up), cursor);
            let is_shown = is_reading == self.is_on_review() && (moves || seat.spot == sent.spot);
            self.answered.set_value(self.seat.get_untracked().filter(|_| is_shown));
        } else {
            self.answered.set_value(None);
        }
        job.into_iter().for_each(|job| (job.then)(applied.clone()));
        Ok(())
    }

    /// Gives whether the place still holds. Another set or label brings another topic, in which it means nothing.
    fn publish(
        self,
        overview: Option<Overview>,
        snapshot: Option<Snapshot>,
        is_reading: bool,
        is_same_link: bool,
    ) -> bool {
        let before = self.topic.get_untracked();
        overview.into_iter().for_each(|overview| show(self.overview, Some(overview)));
        let key = |topic: Option<hare_review::topic::Topic>| topic.map(|topic| (topic.id, topic.unit));
        let is_other_topic = key(self.topic.get_untracked()) != key(before.clone());
        if is_other_topic {
            show(self.guidance, None);
            self.indexing.maybe_update(|own| {
                matches!(own, Indexing::Running(_)) && {
                    *own = Indexing::Running(0.0);
                    true
                }
            });
        }
        let has_left_place = before.is_some() && is_same_link && !self.app.has_just_arrived();
        if is_other_topic && (has_left_place || !self.search.read_untracked().is_empty()) {
            self.search.set(String::new());
            if has_left_place {
                self.app.replace(Link::leave_place);
            }
            show(self.snapshot, None);
            self.answered.set_value(None);
            return false;
        }
        show(self.snapshot, snapshot.filter(|_| is_reading));
        true
    }

    /// Brings the link to where the workspace has moved the seat. A reader's move is a step in history.
    fn follow(
        self,
        connection: &Connection,
        sent: &Seat,
        moved: &Seat,
        (moves, takes_up): (bool, bool),
        cursor: Option<u32>,
    ) {
        if moved.search != sent.search {
            self.search.set(moved.search.clone());
        }
        let snapshot = self.snapshot.get_untracked();
        let has_passages = snapshot.as_ref().is_some_and(|snapshot| snapshot.unit == Unit::Passage);
        let change = |link: &mut Link| {
            link.topic = moved.topic;
            if takes_up {
                link.view = Some(View::Review);
            }
            if takes_up || moved.order != sent.order {
                link.queue = ReviewOrder::default();
            }
            let is_elsewhere = moved.spot.map(|spot| spot.document) != sent.spot.map(|spot| spot.document);
            match moved.spot {
                Some(spot) if is_elsewhere || (moves && moved.spot != sent.spot) => {
                    to_spot(&connection.opened, spot)(link)
                }
                None if moves => link.leave_place(),
                _ => {}
            }
            // With the passage in the link, moving the cursor into the text around it does not change it.
            if snapshot.is_some() && moved.spot.is_some() {
                link.passage = moved.spot.map(|spot| spot.offset).filter(|_| has_passages);
            }
            link.at = cursor.or(link.at);
        };
        if moves { self.app.go(change) } else { self.app.replace(change) }
    }
}
