//! The unit on screen, and the commands that the reader gives on it.

use gloo::events::EventListener;
use leptos::html::Div;
use leptos::prelude::*;

use super::repeats;
use crate::web::job::Shared;
use crate::web::parts::reader::{Appearance, RangeLayer, clear_selection, has_selection, selected_range};
use crate::web::review::{Review, to_spot};
use crate::web::state::OpenDocument;
use hare_core::corpus::offsets::{CharRange, union};
use hare_core::passages::Unit;
use hare_review::ranges::without;
use hare_review::topic::Topic;
use hare_review::workspace::{Applied, Command, Marking, Pointer, Shown, Spot};

#[derive(Clone, Copy)]
pub struct OnScreen {
    pub review: Review,
    pub shown: Memo<Option<Shown>>,
    pub spot: Memo<Option<Spot>>,
    pub document: Memo<Option<OpenDocument>>,
    pub is_whole_document: Memo<bool>,
    pub seeks_answers: Memo<bool>,
    /// The first unread unit of the queue.
    pub head: Memo<Option<Spot>>,
}

impl OnScreen {
    pub fn of(review: Review) -> Self {
        let shown = Memo::new(move |_| review.snapshot.get()?.shown.clone().ok());
        let spot = Memo::new(move |_| Some(shown.read().as_ref()?.spot));
        let document = Memo::new(move |_| {
            let (opened, index) = (review.app.opened.get()?, spot.get()?.document);
            (index < opened.documents.len()).then(|| opened.open_document(index))
        });
        let is_whole_document = Memo::new(move |_| review.snapshot.get().is_some_and(|own| own.unit == Unit::Document));
        let seeks_answers = Memo::new(move |_| review.topic.read().as_ref().is_some_and(|topic| topic.seeks_answers()));
        let head = Memo::new(move |_| review.snapshot.get()?.head);
        Self { review, shown, spot, document, is_whole_document, seeks_answers, head }
    }

    pub fn go_to_head(self) {
        if let Some((opened, head)) = self.review.app.opened.get_untracked().zip(self.head.get_untracked()) {
            self.review.app.go(to_spot(&opened, head));
        }
    }

    pub fn with<T: Default>(self, read: impl FnOnce(&Shown) -> T) -> T {
        self.shown.read().as_ref().map(read).unwrap_or_default()
    }
}

/// The text that is marked or suggested. No two lists overlap.
#[derive(Clone, PartialEq)]
pub struct Segments {
    suggested: Vec<CharRange>,
    repeated: Vec<CharRange>,
    accepted: Vec<CharRange>,
    rejected: Vec<CharRange>,
    found: Vec<CharRange>,
}

impl Segments {
    pub fn new(suggested: Vec<CharRange>, repeated: Vec<CharRange>, shown: &Shown) -> Self {
        let Shown { accepted, rejected, found, .. } = shown.clone();
        let unmarked = without(&union(suggested), &union([&accepted[..], &rejected, &found].concat()));
        let suggested = without(&unmarked, &union(repeated));
        Self { repeated: without(&unmarked, &suggested), suggested, accepted, rejected, found }
    }

    /// Gold is left out, since it would lead the reader.
    pub fn appearance(&self, text: &str) -> Appearance {
        let layer = |name: &str, class: &str, ranges: &[CharRange]| RangeLayer {
            name: name.to_owned(),
            class: class.to_owned(),
            ranges: ranges.to_vec(),
        };
        let layers = vec![
            layer("", "", &self.suggested),
            layer("repeat", "repeat", &self.repeated),
            layer("accepted", "accepted", &self.accepted),
            layer("rejected", "rejected", &self.rejected),
            layer("relevant", "whole", &self.found),
        ];
        Appearance::of_ranges(text, layers)
    }

    fn editable(&self) -> Vec<CharRange> {
        [&self.accepted[..], &self.rejected, &self.suggested, &self.repeated].concat()
    }
}

/// A search's words, or else a trained set's segments, or else the words that weigh with the learner.
fn suggested(screen: OnScreen) -> Option<Vec<CharRange>> {
    let shown = screen.shown.get()?;
    match (shown.matches, screen.review.guiding.set.get()) {
        (Some(matches), _) => Some(matches),
        (None, Some(set)) => {
            Some(set.highlights(set.row_at(shown.spot.document)?, &screen.review.app.settings_of(&set)?).segments())
        }
        (None, None) => Some(shown.highlights),
    }
}

#[derive(Clone, Copy)]
pub struct Deciding {
    pub screen: OnScreen,
    pub segments: Memo<Option<Segments>>,
    pub appearance: Memo<Option<Shared<Appearance>>>,
    pub cursor: RwSignal<Option<u32>>,
    pub frame: NodeRef<Div>,
    /// Whether a verdict goes to identical passages too, and to identical documents.
    pub copy_choices: [RwSignal<bool>; 2],
    /// What is typed as the answer.
    pub value: RwSignal<String>,
    pub has_selection: RwSignal<bool>,
    /// Whether the list of other topics to mark for is open.
    pub offers_topics: RwSignal<bool>,
    /// What was just taken back, or why nothing happened.
    pub status: RwSignal<String>,
    /// The unit that the browser last drew. No decision lands on any other.
    pub drawn: StoredValue<Option<Spot>>,
}

impl Deciding {
    pub fn on(screen: OnScreen) -> Self {
        let segments = Memo::new(move |_| {
            Some(Segments::new(
                suggested(screen).unwrap_or_default(),
                repeats::exact(screen.review, screen.document),
                screen.shown.read().as_ref()?,
            ))
        });
        let appearance =
            Memo::new(move |_| Some(Shared::new(segments.read().as_ref()?.appearance(screen.document.get()?.text()))));
        let deciding = Self {
            screen,
            segments,
            appearance,
            cursor: screen.review.app.linked_cursor(screen.document),
            frame: NodeRef::new(),
            // Identical documents are different records, and often different people's.
            copy_choices: [true, false].map(RwSignal::new),
            value: RwSignal::default(),
            has_selection: RwSignal::new(false),
            offers_topics: RwSignal::new(false),
            status: RwSignal::default(),
            drawn: StoredValue::new(None),
        };
        Effect::new(move || {
            let spot = screen.spot.get();
            request_animation_frame(move || _ = deciding.drawn.try_set_value(spot));
        });
        let note_selection = move |_: &web_sys::Event| {
            let has_selection = has_selection(deciding.frame);
            deciding.has_selection.maybe_update(|own| std::mem::replace(own, has_selection) != has_selection);
        };
        StoredValue::new_local(EventListener::new(&document(), "selectionchange", note_selection));
        deciding
    }

    pub fn with_copies(self) -> RwSignal<bool> {
        self.copy_choices[usize::from(self.screen.is_whole_document.get())]
    }

    fn send(self, spot: Option<Spot>, command: Command, done: impl Into<String>) {
        let done = done.into();
        let told = move |Applied { reversed, .. }| reversed.map(|what| format!("{done}: {what}.")).unwrap_or(done);
        self.screen.review.send_on(spot, command, move |result| {
            self.status.try_set(result.map_or_else(|why| why.to_string(), told));
        });
    }

    pub fn decide(self, command: Command) {
        self.decide_and_say(command, String::new());
    }

    fn decide_and_say(self, command: Command, done: String) {
        let spot = self.screen.spot.get().filter(|&spot| self.drawn.get_value() == Some(spot));
        if spot.is_some() && self.screen.review.is_at_rest() {
            self.send(spot, command, done);
        }
    }

    /// `None` sets it aside as unsure.
    pub fn judge(self, relevant: Option<bool>) {
        if relevant == Some(true) && self.screen.seeks_answers.get() {
            return self.answer(false);
        }
        self.decide(Command::Judge { relevant, with_copies: self.with_copies().get() });
        clear_selection();
    }

    /// With the selected text as the value, or else what was typed.
    pub fn answer(self, stays: bool) {
        self.decide(Command::Answer { value: self.value.get(), selection: self.selection(), stays });
        clear_selection();
    }

    pub fn selection(self) -> Option<CharRange> {
        selected_range(self.frame)
    }

    /// The selected text, which is thereby used up, or else the segment at the cursor.
    fn take_pointer(self) -> Pointer {
        let segments = self.segments.get().map(|segments| segments.editable()).unwrap_or_default();
        let pointer = Pointer { selection: self.selection(), cursor: self.cursor.get(), segments };
        clear_selection();
        pointer
    }

    pub fn mark(self, marking: Marking) {
        self.decide(Command::Mark(marking, self.take_pointer()));
    }

    pub fn mark_for(self, topic: &Topic) {
        self.decide_and_say(Command::MarkFor(topic.id, self.take_pointer()), format!("Marked for “{}”.", topic.name));
    }

    pub fn skip(self, forwards: bool) {
        let Some(appearance) = self.appearance.get() else { return };
        let from = self.cursor.get().or(self.screen.with(|shown| shown.range.start.checked_sub(1)));
        clear_selection();
        if let Some(next) = appearance.next_segment(0..appearance.layers.len(), from, forwards) {
            self.cursor.set(Some(next));
        }
    }

    pub fn turn(self, by: isize) {
        self.send(None, Command::Turn(by), "");
    }

    pub fn undo(self) {
        self.send(None, Command::Undo, "Taken back");
    }

    pub fn redo(self) {
        self.send(None, Command::Redo, "Done again");
    }
}
