//! What a topic's decisions on one text amount to. The page shows this, and exports are made of it.

use std::collections::BTreeSet;

use crate::decisions::{Decisions, Occasion};
use crate::event::{Event, Extent, Moment, Reached};
use crate::ranges::{any_overlaps, tidied, trimmed, without};
use hare_core::corpus::offsets::{CharRange, TextIndex, union};

/// On a document or a passage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict {
    pub relevant: bool,
    /// When it was first given, however it was corrected since.
    pub given: Moment,
    pub reached: Reached,
    /// False where it only follows from accepted text, so that the reader may not have finished.
    pub is_final: bool,
}

/// Every list is sorted, and its ranges are apart.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marks {
    pub accepted: Vec<CharRange>,
    pub rejected: Vec<CharRange>,
    /// Passages that were judged relevant with no part singled out.
    pub found: Vec<CharRange>,
    /// What was judged not relevant as a whole.
    pub dismissed: Vec<CharRange>,
    is_all_dismissed: bool,
    decisions: Decisions,
}

impl Marks {
    /// `events` are those that stand for one topic and this text, in order of time.
    pub fn of<'a>(events: impl Iterator<Item = &'a Event>, text: &str) -> Self {
        let mut decisions = Decisions::of(events);
        if decisions == Decisions::default() {
            return Self::default();
        }
        let text = TextIndex::new(text);
        decisions.strokes.retain(|stroke| trimmed(stroke.range, &text).is_some());
        Self::derived(decisions, text.len(), &|ranges| tidied(ranges, &text))
    }

    /// Good for verdicts only, since the ends of ranges are not tidied.
    pub fn without_text<'a>(events: impl Iterator<Item = &'a Event>) -> Self {
        Self::derived(Decisions::of(events), u32::MAX, &union)
    }

    fn derived(decisions: Decisions, length: u32, tidied: &dyn Fn(Vec<CharRange>) -> Vec<CharRange>) -> Self {
        let stroked = |accepted: bool| {
            let strokes = decisions.strokes.iter().filter(|stroke| stroke.accepted == accepted);
            union(strokes.map(|stroke| stroke.range).collect())
        };

        let dismissed = standing_noes(&decisions);
        let accepted = tidied(without(&stroked(true), &dismissed));
        let rejected = tidied(without(&union([stroked(true), stroked(false)].concat()), &accepted));
        let whole_passages = relevant_passages(&decisions).map(|(range, _)| range);
        let whole_passages = union(whole_passages.filter(|&range| !any_overlaps(&accepted, range)).collect());
        let found = tidied(without(&without(&whole_passages, &dismissed), &rejected));
        let undismissed = without(&[CharRange::new(0, length)], &dismissed);
        let is_all_dismissed = !dismissed.is_empty() && tidied(undismissed).is_empty();
        Self { accepted, rejected, found, dismissed, is_all_dismissed, decisions }
    }

    pub fn is_empty(&self) -> bool {
        self.decisions == Decisions::default()
    }

    /// The relevant text, in order.
    pub fn spans(&self) -> Vec<CharRange> {
        let mut spans = [&self.accepted[..], &self.found].concat();
        spans.sort_unstable();
        spans
    }

    fn has_span_in(&self, extent: Extent) -> bool {
        any_overlaps(&self.accepted, extent.range()) || any_overlaps(&self.found, extent.range())
    }

    /// Whether it was called relevant with nothing to say where. It then cannot be complete.
    pub fn is_relevant_somewhere(&self, extent: Extent) -> bool {
        self.decisions.answers.get(&extent).is_some_and(|answer| answer.relevant)
            && !self.has_span_in(extent)
            && !self.is_dismissed(extent)
    }

    pub fn is_complete(&self, extent: Extent) -> bool {
        self.decisions.complete.contains_key(&extent) && !self.is_relevant_somewhere(extent)
    }

    pub fn is_unsure(&self, extent: Extent) -> bool {
        self.decisions.unsure.contains_key(&extent)
    }

    pub fn unsure_ranges(&self) -> Vec<CharRange> {
        union(self.decisions.unsure.keys().map(|extent| extent.range()).collect())
    }

    /// Those that were applied to this very extent.
    pub fn codes(&self, extent: Extent) -> Vec<String> {
        self.decisions.codes.iter().filter(|(own, _)| *own == extent).map(|(_, code)| code.clone()).collect()
    }

    pub fn has_code(&self, extent: Extent, code: &str) -> bool {
        self.decisions.codes.iter().any(|(own, own_code)| *own == extent && own_code == code)
    }

    pub fn note(&self, extent: Extent) -> Option<&str> {
        self.decisions.notes.get(&extent).map(String::as_str)
    }

    /// The codes and notes on `extent`, with those given while reading by another unit.
    pub fn remarks_in(&self, extent: Extent) -> (Vec<String>, Option<String>) {
        let bears = |own: &Extent| match (own, extent) {
            (Extent::Document, Extent::Passage(range)) => self.is_first_of_interest(range),
            _ => own.range().overlaps(extent.range()),
        };
        let codes = self.decisions.codes.iter().filter(|(own, _)| bears(own)).map(|(_, code)| code.clone());
        let notes: Vec<&str> =
            self.decisions.notes.iter().filter(|(own, _)| bears(own)).map(|(_, note)| &**note).collect();
        (codes.collect::<BTreeSet<_>>().into_iter().collect(), (!notes.is_empty()).then(|| notes.join("\n")))
    }

    /// What was said of a whole document goes with its first relevant passage, or else with its first.
    fn is_first_of_interest(&self, passage: CharRange) -> bool {
        let start = self.spans().first().map_or(0, |span| span.start);
        passage.start <= start && start < passage.end
    }

    fn is_dismissed(&self, extent: Extent) -> bool {
        let has_own_yes = self.decisions.answers.get(&extent).is_some_and(|answer| answer.relevant);
        match extent {
            Extent::Document => self.is_all_dismissed && !has_own_yes,
            Extent::Passage(range) => without(&[range], &self.dismissed).is_empty(),
        }
    }

    /// The text whose relevance is known. `None` is all of it.
    pub fn reviewed(&self, length: u32) -> Option<Vec<CharRange>> {
        if self.is_dismissed(Extent::Document) || self.is_complete(Extent::Document) {
            return None;
        }
        let complete = self.decisions.complete.keys().filter(|&&extent| self.is_complete(extent));
        let mut known: Vec<CharRange> = complete.map(|extent| extent.range()).collect();
        known.extend([&self.accepted[..], &self.found, &self.rejected, &self.dismissed].concat());
        Some(union(known.into_iter().map(|range| CharRange::new(range.start, range.end.min(length))).collect()))
    }

    pub fn verdict(&self, extent: Extent) -> Option<Verdict> {
        let is_closed = self.is_dismissed(extent) || self.is_complete(extent) || self.is_complete(Extent::Document);
        let relevant = self.has_span_in(extent) || self.is_relevant_somewhere(extent);
        if (!relevant && !is_closed) || self.is_unsure(extent) {
            return None;
        }
        let occasion = self.first_occasion(extent)?;
        let is_own = occasion.extent == extent || occasion.reached == Reached::Known;
        let reached = if is_own { occasion.reached } else { Reached::Browsing };
        let is_final = is_closed || self.decisions.answers.contains_key(&extent);
        Some(Verdict { relevant, given: occasion.moment, reached, is_final })
    }

    /// The earliest decision that gives `extent` a verdict, or else the earliest on any extent.
    fn first_occasion(&self, extent: Extent) -> Option<Occasion> {
        let Decisions { answers, complete, strokes, .. } = &self.decisions;
        let accepted = strokes.iter().filter(|stroke| stroke.accepted && stroke.range.overlaps(extent.range()));
        let answered = answers.get(&extent).map(|answer| answer.first);
        let own = accepted.map(|stroke| stroke.occasion).chain(answered).chain(complete.get(&extent).copied());
        let any = || answers.values().map(|answer| answer.first).chain(complete.values().copied());
        own.min_by_key(|occasion| occasion.moment).or_else(|| any().min_by_key(|occasion| occasion.moment))
    }
}

fn relevant_passages(decisions: &Decisions) -> impl Iterator<Item = (CharRange, Moment)> + '_ {
    let answers = decisions.answers.iter().filter(|(extent, answer)| answer.relevant && **extent != Extent::Document);
    answers.map(|(extent, answer)| (extent.range(), answer.last))
}

/// A "no" hides what was accepted in its extent before it, and gives way to what is accepted there after it.
/// Neither is erased, so taking back the later one restores the earlier.
fn standing_noes(decisions: &Decisions) -> Vec<CharRange> {
    let strokes = decisions.strokes.iter().filter(|stroke| stroke.accepted);
    let yeses: Vec<(CharRange, Moment)> =
        strokes.map(|stroke| (stroke.range, stroke.occasion.moment)).chain(relevant_passages(decisions)).collect();
    let mut standing = Vec::new();
    for (extent, answer) in decisions.answers.iter().filter(|(_, answer)| !answer.relevant) {
        let is_overruled = yeses.iter().any(|&(range, moment)| moment > answer.last && range.overlaps(extent.range()));
        if !is_overruled {
            standing.push(extent.range());
        }
    }
    union(standing)
}
