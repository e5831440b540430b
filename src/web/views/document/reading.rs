//! The document on show, and the moves within it and to its neighbours.

use std::collections::BTreeSet;

use leptos::prelude::*;

use super::inspector::Inspected;
use crate::web::job::Shared;
use crate::web::parts::reader::{Appearance, appearance_of, gold_appearance, next_offset, token_at};
use crate::web::state::{App, EvaluatedSet, OpenDocument, to_document};
use hare_core::analysis::evaluation::Ranked;
use hare_core::corpus::offsets::CharRange;

#[derive(Clone, Copy)]
pub struct Reading {
    pub app: App,
    pub document: Memo<Option<OpenDocument>>,
    pub heat: Memo<bool>,
    pub appearance: Memo<Option<Shared<Appearance>>>,
    pub cursor: RwSignal<Option<u32>>,
    /// Where the search's words are in the text.
    pub found: Memo<Vec<CharRange>>,
    /// The documents to turn through: the ranking, narrowed by any search.
    listed: Memo<Vec<Ranked>>,
}

/// The figures that a document is shown by, and its row in them.
fn row_of(app: App, document: Memo<Option<OpenDocument>>) -> Option<(Shared<EvaluatedSet>, usize)> {
    let current = app.current.get()?;
    let row = current.prepared.row_at(document.get()?.index)?;
    Some((current, row))
}

/// In order.
fn gold_labels(app: App) -> Vec<String> {
    let Some(opened) = app.opened.get() else { return Vec::new() };
    let mut labels = BTreeSet::new();
    for gold in opened.documents.iter().filter_map(|scored| scored.document.gold.as_ref()) {
        labels.extend(gold.fragments().map(|(_, label)| label));
    }
    labels.into_iter().map(str::to_owned).collect()
}

impl Reading {
    pub fn start(app: App) -> Self {
        let id = app.linked(|link| link.doc.clone());
        let document = Memo::new(move |_| {
            let prepared = app.prepared.get()?;
            let named = id.read().as_deref().and_then(|id| prepared.row_of(id));
            let row = named.or_else(|| app.current.get()?.chosen_row(None))?;
            Some(prepared.scores.open_document(prepared.documents[row]))
        });
        let heat = app.linked(|link| link.heat);
        let gold_labels = Memo::new(move |_| gold_labels(app));
        let appearance = Memo::new(move |before: Option<&Option<Shared<Appearance>>>| {
            let (current, row) = row_of(app, document)?;
            let appearance = if current.prepared.scores.shows_gold() {
                gold_appearance(&current, row, document.get()?.document(), &gold_labels.read())
            } else {
                appearance_of(&current, row, heat.get())
            };
            Some(Shared::after(before.and_then(Option::as_ref), appearance))
        });
        let found = Memo::new(move |_| match (app.search.sought.get(), document.get()) {
            (Some(sought), Some(document)) => sought.ranges_in(document.text()),
            _ => Vec::new(),
        });
        let listed = Memo::new(move |_| app.with_current(|current| app.search.narrow(current)));
        let reading = Self { app, document, heat, appearance, cursor: app.linked_cursor(document), found, listed };
        reading.open_at_first_match();
        reading
    }

    /// Unless the link names a place.
    fn open_at_first_match(self) {
        let wanted = Memo::new(move |_| {
            self.document.track();
            let first = self.found.read().first()?.start;
            self.app.untuned.read().at.is_none().then_some(first)
        });
        Effect::new(move || {
            if let Some(at) = wanted.get() {
                self.app.replace(|link| link.at = Some(at));
            }
        });
    }

    pub fn row(self) -> Option<(Shared<EvaluatedSet>, usize)> {
        row_of(self.app, self.document)
    }

    /// Whether the highlights are the gold itself, for want of any scores.
    pub fn shows_gold(self) -> bool {
        self.app.with_prepared(|prepared| prepared.scores.shows_gold())
    }

    pub fn inspected(self) -> Option<Inspected> {
        let (current, row) = self.row()?;
        let appearance = self.appearance.get()?;
        let token = token_at(&appearance.tokens, self.cursor.get()?)?;
        Some(Inspected { current, row, token, range: appearance.tokens[token] })
    }

    pub fn listed_count(self) -> usize {
        self.listed.read().len()
    }

    /// Among the listed documents, from 0.
    pub fn place(self) -> Option<usize> {
        let (_, row) = self.row()?;
        self.listed.read().iter().position(|ranked| ranked.row == row)
    }

    /// From a document that the search leaves out, either way leads to the first that it found.
    fn neighbour(self, by: isize) -> Option<String> {
        let place = self.place().map_or(Some(0), |place| place.checked_add_signed(by))?;
        let row = self.listed.read().get(place)?.row;
        Some(self.app.current.get()?.prepared.document(row).id.clone())
    }

    pub fn turn(self, by: isize) {
        if let Some(id) = untrack(|| self.neighbour(by)) {
            self.app.go(to_document(id, None));
        }
    }

    pub fn skip_to_segment(self, forwards: bool) {
        let Some(appearance) = self.appearance.get_untracked() else { return };
        let every_layer = 0..appearance.layers.len();
        if let Some(start) = appearance.next_segment(every_layer, self.cursor.get_untracked(), forwards) {
            self.cursor.set(Some(start));
        }
    }

    pub fn skip_to_match(self) {
        let starts: Vec<u32> = self.found.read_untracked().iter().map(|range| range.start).collect();
        if let Some(start) = next_offset(&starts, self.cursor.get_untracked(), true) {
            self.cursor.set(Some(start));
        }
    }
}
