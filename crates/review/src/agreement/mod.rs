//! How far two readers agree, counting only what both of them reviewed.

mod corpora;
mod kappa;

use std::collections::BTreeSet;

use crate::catalog::Catalog;
use crate::event::{Event, Extent, Judging, Reached};
use crate::log::Log;
use crate::marks::Marks;
use crate::project::Project;
use crate::team::Findings;
pub use corpora::{LeftOut, compare_corpora};
use hare_core::corpus::gold::{Gold, LabelFilter, Span};
use hare_core::corpus::offsets::{CharRange, char_count};
use hare_core::corpus::tokens::{overlapping, tokenize};
use hare_core::ids::{Digest, Id};
pub use kappa::{Crossed, Kappa};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Agreement {
    /// Those of which both reviewed anything.
    pub documents: usize,
    /// On verdicts: a passage's or a document's.
    pub units: Kappa,
    pub tokens: Kappa,
    /// Spans match if their ends and their label do.
    pub spans: Crossed,
    pub span_f1: Option<f64>,
    pub units_of_first_only: usize,
    pub units_of_second_only: usize,
    /// In the documents that both have text of, those that only one of them reviewed.
    pub tokens_left_out: usize,
}

/// Takes the documents one by one.
#[derive(Clone, Debug, Default)]
pub struct Comparing {
    units: Vec<Crossed>,
    tokens: Vec<Crossed>,
    so_far: Agreement,
}

impl Comparing {
    /// Gives whether both judged any of them.
    fn add_verdicts(&mut self, verdicts: impl IntoIterator<Item = [Option<bool>; 2]>) -> bool {
        let mut crossed = Crossed::default();
        for pair in verdicts {
            match pair {
                [Some(first), Some(second)] => crossed.add(first, second),
                [Some(_), None] => self.so_far.units_of_first_only += 1,
                [None, Some(_)] => self.so_far.units_of_second_only += 1,
                [None, None] => {}
            }
        }
        self.units.extend(Some(crossed).filter(|crossed| crossed.total() > 0));
        crossed.total() > 0
    }

    /// Gives whether both reviewed any of the text.
    fn add_spans(&mut self, tokens: &[CharRange], golds: [&Gold; 2], topic: &LabelFilter) -> bool {
        let [first, second] = golds.map(|gold| gold.on_tokens(tokens, topic));
        let mut crossed = Crossed::default();
        let mut is_shared = vec![false; tokens.len()];
        for (token, is_shared) in is_shared.iter_mut().enumerate() {
            match [&first, &second].map(|gold| gold.as_ref()?.get(token)) {
                [Some(first), Some(second)] => {
                    crossed.add(first, second);
                    *is_shared = true;
                }
                [None, None] => {}
                _ => self.so_far.tokens_left_out += 1,
            }
        }
        let is_compared = |span: &&Span| {
            let is_reviewed = |&range: &CharRange| is_shared[overlapping(tokens, range)].contains(&true);
            topic.includes(&span.label) && span.fragments.iter().any(is_reviewed)
        };
        let [first, second] = golds.map(|gold| gold.spans.iter().filter(is_compared).collect::<BTreeSet<_>>());
        for span in first.union(&second) {
            self.so_far.spans.add(first.contains(span), second.contains(span));
        }
        self.tokens.extend(Some(crossed).filter(|crossed| crossed.total() > 0));
        crossed.total() > 0
    }

    /// One document of two corpora. It counts as relevant if it has a span, and as not if all of it was reviewed.
    fn add_gold(&mut self, tokens: &[CharRange], golds: [&Gold; 2], topic: &LabelFilter) {
        let verdict = |gold: &Gold| {
            let is_whole = gold.coverage.of_topic(&topic.labels).parts().is_none();
            is_whole.then(|| gold.spans.iter().any(|span| topic.includes(&span.label)))
        };
        let has_verdicts = self.add_verdicts([golds.map(verdict)]);
        let has_tokens = self.add_spans(tokens, golds, topic);
        self.so_far.documents += usize::from(has_verdicts || has_tokens);
    }

    /// One document that two reviewers may have marked. A copy was not judged for itself, so it is left out.
    pub fn add_marks(&mut self, sides: &[(&Project, Rater); 2], catalog: &Catalog, document: usize) {
        if catalog.is_folded(document) {
            return;
        }
        let text = sides[0].0.text(document);
        let marks = sides.each_ref().map(|(project, Rater { log, topic, reviewer })| {
            let events = project.decisions_on(*topic, document);
            let own = events.iter().map(AsRef::as_ref).filter(|event| log.reviewer_of(event) == *reviewer);
            Marks::of(own.filter(|event| event.judging().is_some_and(|own| own.reached != Reached::Known)), text)
        });
        // The passages of an identical document were judged along with the first.
        let is_copy = |unit: usize| own_verdicts(&marks, catalog.extent(unit)) == [None; 2];
        if sides[0].0.records().twins(document)[0] != document && catalog.units_of(document).all(is_copy) {
            return;
        }
        if marks.iter().all(Marks::is_empty) {
            return;
        }
        let has_verdicts =
            self.add_verdicts(catalog.units_of(document).map(|unit| own_verdicts(&marks, catalog.extent(unit))));
        let gold = |marks: &Marks| {
            let Findings { spans, reviewed, .. } = Findings::of(marks, char_count(text));
            Gold::reviewed_for(
                &[String::new()],
                spans.into_iter().map(|range| Span::new(range, "")).collect(),
                reviewed,
            )
        };
        let golds = marks.each_ref().map(gold);
        let has_tokens = self.add_spans(&tokenize(text), golds.each_ref(), &LabelFilter::anything());
        self.so_far.documents += usize::from(has_verdicts || has_tokens);
    }

    /// Without the documents, only verdicts can be compared.
    pub fn add_logs(&mut self, readers: &[Rater; 2]) {
        let judgings = || readers.iter().flat_map(Rater::decisions).filter_map(Event::judging);
        let record = |judging: &Judging| (judging.text, judging.record.filter(|key| key.has_twin));
        let places: BTreeSet<_> = judgings().map(|judging| (record(judging), judging.extent)).collect();
        for of_one in Vec::from_iter(places).chunk_by(|a, b| a.0 == b.0) {
            let wanted = of_one[0].0;
            let is_on_it = |event: &&Event| event.judging().is_some_and(|judging| record(judging) == wanted);
            let marks = readers.each_ref().map(|own| Marks::without_text(own.decisions_on(wanted.0).filter(is_on_it)));
            let has_verdicts = self.add_verdicts(of_one.iter().map(|&(_, extent)| own_verdicts(&marks, extent)));
            self.so_far.documents += usize::from(has_verdicts);
        }
    }

    pub fn finish(self) -> Agreement {
        let span_f1 = self.so_far.spans.f1();
        Agreement { units: Kappa::of(&self.units), tokens: Kappa::of(&self.tokens), span_f1, ..self.so_far }
    }
}

/// A passage that both reached only as a copy says nothing new, and a known example was not judged in this review.
fn own_verdicts(marks: &[Marks; 2], extent: Extent) -> [Option<bool>; 2] {
    let verdicts = marks.each_ref().map(|marks| marks.verdict(extent).filter(|own| own.reached != Reached::Known));
    let are_copies =
        extent != Extent::Document && verdicts.iter().flatten().all(|verdict| verdict.reached == Reached::Copy);
    verdicts.map(|verdict| if are_copies { None } else { Some(verdict?.relevant) })
}

/// One side of a comparison.
#[derive(Clone, Copy)]
pub struct Rater<'a> {
    pub log: &'a Log,
    pub topic: Id,
    pub reviewer: &'a str,
}

impl<'a> Rater<'a> {
    fn decisions(&self) -> impl Iterator<Item = &'a Event> {
        self.log.decisions(self.topic).filter(|event| self.log.reviewer_of(event) == self.reviewer)
    }

    /// How many decisions both hold, as when one file was saved after the other.
    pub fn shared_decisions(&self, other: &Self) -> usize {
        self.decisions()
            .filter(|event| other.log.get(event.id).is_some_and(|own| other.log.reviewer_of(own) == other.reviewer))
            .count()
    }

    fn decisions_on(&self, text: Digest) -> impl Iterator<Item = &'a Event> {
        self.log.decisions_by(self.topic, text, self.reviewer)
    }
}
