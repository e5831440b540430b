//! Which model scores the documents. With files open, a change holds only once they have been scored.

use leptos::prelude::*;

use super::Loader;
use super::attempt::{Attempt, Purpose};
use super::finder::Finder;
use super::opening::Opening;
use super::read::Stopped;

impl Loader {
    /// Its name, and what it finds.
    pub fn model(self) -> Option<(String, String)> {
        let Finder { name, finds, .. } = self.finder.get()?;
        Some((name, finds))
    }

    /// The name of the model that the page came with, while that is not in use.
    pub fn idle_model(self) -> Option<String> {
        let is_in_use = self.finder.read().as_ref().is_some_and(Finder::is_built_in);
        Finder::built_in().filter(|_| !is_in_use).map(|finder| finder.name)
    }

    pub fn use_own_model(self) {
        self.load("Reading", async move |_| self.attempt_by(Finder::built_in()));
    }

    pub fn put_model_away(self) {
        self.load("Reading", async move |_| self.attempt_by(None));
    }

    /// Reads what is open again, for `finder` alone to score.
    pub(super) fn attempt_by(self, finder: Option<Finder>) -> Result<Attempt, Stopped> {
        let Some(Opening { origin, batches, .. }) = self.shown.get_untracked() else {
            self.finder.set(finder);
            return Err(Stopped::NothingToOpen);
        };
        Ok(Attempt::new(origin, batches, Some(Purpose::UseModel), finder))
    }
}
