//! The search in the ranking, which also says which documents the reader turns through.

use leptos::prelude::*;

use super::{EvaluatedSet, Opened};
use crate::web::job::{Pace, Shared, job};
use hare_core::analysis::evaluation::Ranked;
use hare_core::search::matching::TextSearch;

struct SearchResult {
    opened: Shared<Opened>,
    /// Whether each document matches. `None` if the text could not be loaded.
    matches: Option<Vec<bool>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum SearchState {
    /// Nothing is asked for.
    Off,
    Searching,
    /// The text could not be loaded.
    Failed,
    Done,
}

#[derive(Clone, Copy)]
pub struct Search {
    /// Kept out of the link, since they may be words of the text.
    pub words: RwSignal<String>,
    /// `None` too where the words are a malformed query.
    pub sought: Memo<Option<TextSearch>>,
    pub state: Memo<SearchState>,
    /// That of the last search stays while the next is typed.
    outcome: ReadSignal<Option<Shared<SearchResult>>>,
}

async fn search((opened, sought): (Shared<Opened>, TextSearch), mut pace: Pace) -> Option<SearchResult> {
    if opened.fetch_text().await.is_none() {
        return (!pace.is_stale()).then_some(SearchResult { opened, matches: None });
    }
    let is_match = |index: usize| sought.is_in_document(&opened.documents[index].document, opened.text(index));
    let matches = pace.collect((0..opened.documents.len()).map(is_match)).await?;
    Some(SearchResult { opened, matches: Some(matches) })
}

impl Search {
    pub fn start(opened: RwSignal<Option<Shared<Opened>>>) -> Self {
        let words = RwSignal::new(String::new());
        let sought = Memo::new(move |_| TextSearch::new(&words.read()).ok().flatten());
        let outcome = job(move || opened.get().zip(sought.get()), search);
        let state = Memo::new(move |_| {
            if sought.read().is_none() {
                return SearchState::Off;
            }
            match outcome.get() {
                None => SearchState::Searching,
                Some(outcome) if outcome.matches.is_none() => SearchState::Failed,
                Some(_) => SearchState::Done,
            }
        });
        Self { words, sought, state, outcome }
    }

    /// The ranking, less the documents that are not known to match.
    pub fn narrow(self, current: &EvaluatedSet) -> Vec<Ranked> {
        if self.state.get() == SearchState::Off {
            return current.ranking.clone();
        }
        let prepared = &current.prepared;
        let Some(outcome) = self.outcome.get().filter(|outcome| outcome.opened == prepared.scores.opened) else {
            return Vec::new();
        };
        let Some(matches) = &outcome.matches else { return Vec::new() };
        current.ranking.iter().filter(|ranked| matches[prepared.documents[ranked.row]]).copied().collect()
    }
}
