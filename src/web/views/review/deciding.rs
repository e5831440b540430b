//! The unit on screen, and the commands that the reader gives on it.

use leptos::html::Div;
use leptos::prelude::*;

use crate::web::job::Shared;
use crate::web::parts::reader::{Appearance, RangeLayer, clear_selection, selected_range};
use crate::web::review::Review;
use crate::web::state::OpenDocument;
use hare_core::corpus::offsets::{CharRange, union};
use hare_core::passages::Unit;
use hare_review::ranges::without;
use hare_review::workspace::{Command, Marking, Pointer, Shown, Spot};

#[derive(Clone, Copy)]
pub struct OnScreen {
    pub review: Review,
    pub shown: Memo<Option<Shown>>,
    pub spot: Memo<Option<Spot>>,
    pub document: Memo<Option<OpenDocument>>,
    pub is_whole_document: Memo<bool>,
    pub seeks_answers: Memo<bool>,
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
        Self { review, shown, spot, document, is_whole_document, seeks_answers }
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
    /// What was just taken back, or why nothing happened.
    pub status: RwSignal<String>,
    /// The unit that the browser last drew. No decision lands on any other.
    pub drawn: StoredValue<Option<Spot>>,
}

impl Deciding {
    pub fn with_copies(self) -> RwSignal<bool> {
        self.copy_choices[usize::from(self.screen.is_whole_document.get())]
    }

    fn send(self, spot: Option<Spot>, command: Command, done: &'static str) {
        self.screen.review.send_on(spot, command, move |result| {
            self.status.try_set(result.map_or_else(|why| why.to_string(), |_| done.to_owned()));
        });
    }

    pub fn decide(self, command: Command) {
        let spot = self.screen.spot.get().filter(|&spot| self.drawn.get_value() == Some(spot));
        if spot.is_some() && self.screen.review.is_at_rest() {
            self.send(spot, command, "");
        }
    }

    /// `None` sets it aside as unsure.
    pub fn judge(self, relevant: Option<bool>) {
        self.decide(match relevant {
            Some(true) if self.screen.seeks_answers.get() => {
                Command::Answer { value: self.value.get(), selection: selected_range(self.frame) }
            }
            _ => Command::Judge { relevant, with_copies: self.with_copies().get() },
        });
        clear_selection();
    }

    /// Marks the selected text, which is thereby used up, or else the segment at the cursor.
    pub fn mark(self, marking: Marking) {
        let segments = self.segments.get().map(|segments| segments.editable()).unwrap_or_default();
        let pointer = Pointer { selection: selected_range(self.frame), cursor: self.cursor.get(), segments };
        clear_selection();
        self.decide(Command::Mark(marking, pointer));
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
        self.send(None, Command::Undo, "Taken back.");
    }

    pub fn redo(self) {
        self.send(None, Command::Redo, "Done again.");
    }
}
