//! Each thing that the reader can do to the unit on screen.

use leptos::html::Div;
use leptos::prelude::*;

use super::place::{Place, to_unit};
use crate::web::job::Shared;
use crate::web::parts::reader::{Appearance, RangeLayer, clear_selection, selected_range};
use hare_core::corpus::offsets::{CharRange, union};
use hare_core::review::editing::{Resize, replacing, resized, segment_at, whole_words};
use hare_core::review::event::{Act, Decision, Event, Extent};
use hare_core::review::marks::Marks;
use hare_core::review::progress::Answering;
use hare_core::review::ranges::without;

const POINT_FIRST: &str = "Select some text first, or click a word.";
const SAY_WHERE: &str = "This is marked relevant, so accept the relevant text first.";
const WHOLE_PASSAGE: &str = "The whole passage is marked relevant. Judge it not relevant, or undo.";

/// The text that is marked or suggested. No two lists overlap.
#[derive(Clone, PartialEq)]
pub struct Segments {
    suggested: Vec<CharRange>,
    repeated: Vec<CharRange>,
    pub marks: Marks,
}

impl Segments {
    pub fn new(suggested: Vec<CharRange>, repeated: Vec<CharRange>, marks: Marks) -> Self {
        let unmarked = without(&union(suggested), &union([marks.spans(), marks.rejected.clone()].concat()));
        let suggested = without(&unmarked, &union(repeated));
        Self { repeated: without(&unmarked, &suggested), suggested, marks }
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
            layer("accepted", "accepted", &self.marks.accepted),
            layer("rejected", "rejected", &self.marks.rejected),
            layer("relevant", "whole", &self.marks.found),
        ];
        Appearance::of_ranges(text, layers)
    }

    fn editable(&self) -> Vec<CharRange> {
        [&self.marks.accepted[..], &self.marks.rejected, &self.suggested, &self.repeated].concat()
    }
}

#[derive(Clone, Copy)]
pub struct Deciding {
    pub place: Place,
    pub segments: Memo<Option<Segments>>,
    pub appearance: Memo<Option<Shared<Appearance>>>,
    pub cursor: RwSignal<Option<u32>>,
    pub frame: NodeRef<Div>,
    /// Whether a verdict goes to identical passages too.
    pub with_copies: RwSignal<bool>,
    /// What was just taken back, or why nothing happened.
    pub status: RwSignal<&'static str>,
    /// The unit that the browser last drew. No decision lands on any other.
    pub drawn: StoredValue<Option<usize>>,
}

impl Deciding {
    fn shown_unit(self) -> Option<usize> {
        self.place.unit.get().filter(|&unit| self.drawn.get_value() == Some(unit))
    }

    pub fn extent(self) -> Option<Extent> {
        let documents = self.place.review.subject.documents.get()?;
        let unit = self.place.unit.get().filter(|&unit| unit < documents.catalog.entries().len())?;
        Some(documents.catalog.extent(unit))
    }

    fn refuse<T>(self, why: &'static str) -> Option<T> {
        self.status.set(why);
        None
    }

    pub fn decide(self, decisions: Vec<Decision>) -> Option<()> {
        let unit = self.shown_unit()?;
        let documents = self.place.review.subject.documents.get()?;
        let reached = self.place.reached();
        let acts = decisions.into_iter().map(|decision| documents.catalog.judging(unit, reached, decision)).collect();
        self.status.set("");
        self.place.review.record(acts);
        Some(())
    }

    /// `None` sets it aside as unsure.
    pub fn judge(self, relevant: Option<bool>) -> Option<()> {
        let review = self.place.review;
        let answering = Answering { unit: self.shown_unit()?, relevant, reached: self.place.reached() };
        let with_copies = self.with_copies.get();
        let acts = review.subject.with_standing(|standing| {
            Some(standing.progress.verdict_acts(&standing.documents.catalog, answering, with_copies))
        })?;
        self.status.set("");
        if let Some(relevant) = relevant {
            review.learning.anticipate(answering.unit, relevant);
        }
        review.record(acts);
        clear_selection();
        self.place.move_on()
    }

    pub fn is_complete(self) -> bool {
        let extent = self.extent();
        self.segments.read().as_ref().zip(extent).is_some_and(|(segments, extent)| segments.marks.is_complete(extent))
    }

    pub fn toggle_complete(self) -> Option<()> {
        if self.segments.get()?.marks.is_relevant_somewhere(self.extent()?) {
            return self.refuse(SAY_WHERE);
        }
        self.decide(vec![Decision::Complete(!self.is_complete())])
    }

    /// The selected text, which is thereby used up, or else the segment at the cursor.
    fn target(self) -> Option<CharRange> {
        let tokens = &self.appearance.get()?.tokens;
        if let Some(selected) = selected_range(self.frame) {
            clear_selection();
            return whole_words(tokens, selected).or_else(|| self.refuse(POINT_FIRST));
        }
        let cursor = self.cursor.get().or_else(|| self.refuse(POINT_FIRST))?;
        segment_at(tokens, &self.segments.get()?.editable(), cursor)
    }

    pub fn mark(self, decision: fn(CharRange) -> Decision) -> Option<()> {
        let range = self.target()?;
        if decision(range) == Decision::Unmark(range) {
            let marks = self.segments.get()?.marks;
            let touches = |ranges: &[CharRange]| ranges.iter().any(|own| own.overlaps(range));
            if !touches(&marks.accepted) && !touches(&marks.rejected) {
                return self.refuse(if touches(&marks.found) { WHOLE_PASSAGE } else { "There is no mark here." });
            }
        }
        self.decide(vec![decision(range)])?;
        self.cursor.set(Some(range.start));
        Some(())
    }

    pub fn resize(self, resize: Resize) -> Option<()> {
        let old = self.target()?;
        let new = resized(&self.appearance.get()?.tokens, old, resize)?;
        self.decide(replacing(old, new))?;
        self.cursor.set(Some(new.start));
        Some(())
    }

    pub fn skip(self, forwards: bool) -> Option<()> {
        let appearance = self.appearance.get()?;
        let from = self.cursor.get().or(self.extent()?.range().start.checked_sub(1));
        clear_selection();
        self.cursor.set(Some(appearance.next_segment(0..appearance.layers.len(), from, forwards)?));
        Some(())
    }

    pub fn undo(self) -> Option<()> {
        let event = self.reversible(true).or_else(|| self.refuse("There is nothing to undo."))?;
        self.reverse(&event, Act::Undo(event.id), "Taken back.")
    }

    pub fn redo(self) -> Option<()> {
        let event = self.reversible(false).or_else(|| self.refuse("There is nothing to redo."))?;
        self.reverse(&event, Act::Redo(event.id), "Done again.")
    }

    /// The first event of the action to undo or redo. It must be on a document that can be shown.
    fn reversible(self, undoing: bool) -> Option<Event> {
        let review = self.place.review;
        let catalog = &review.subject.documents.get()?.catalog;
        let topic = review.subject.topic.read().as_ref()?.id;
        let is_open = |text| catalog.documents_with(text).iter().any(|&document| review.subject.can_show(document));
        let reviewer = review.stored.local.reviewer();
        let log = review.stored.log.read();
        if undoing { log.to_undo(topic, &reviewer, is_open) } else { log.to_redo(topic, &reviewer, is_open) }.cloned()
    }

    /// Records `act`, and shows the place that it changed.
    fn reverse(self, event: &Event, act: Act, status: &'static str) -> Option<()> {
        let review = self.place.review;
        let documents = review.subject.documents.get()?;
        let judging = event.judging()?;
        let document =
            *documents.catalog.documents_with(judging.text).iter().find(|&&own| review.subject.can_show(own))?;
        let show = to_unit(&documents, documents.catalog.unit_at(document, judging.extent.range().start)?);
        let at = match judging.decision {
            Decision::Accept(range) | Decision::Reject(range) | Decision::Unmark(range) => Some(range.start),
            _ => None,
        };
        review.record(vec![act]);
        review.app.go(|link| {
            show(link);
            link.at = at;
        });
        self.status.set(status);
        Some(())
    }
}
