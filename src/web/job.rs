//! Long work in slices, so that the page keeps answering, and stale work stops.

use std::cell::Cell;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use leptos::prelude::*;

use super::browser::{give_way, now};

const SLICE_MS: f64 = 12.0;
/// One change can start several jobs, and they share its frame with the drawing.
const FIRST_SLICE_MS: f64 = 1.5;

/// A large value that signals compare by identity.
pub struct Shared<T>(Arc<T>);

impl<T> Shared<T> {
    pub fn new(value: T) -> Self {
        Self(Arc::new(value))
    }
}

impl<T: PartialEq> Shared<T> {
    /// The one before, if it is equal, so that nothing is drawn again.
    pub fn after(before: Option<&Self>, value: T) -> Self {
        before.filter(|before| *before.0 == value).cloned().unwrap_or_else(|| Self::new(value))
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// How many jobs have outlasted a slice and are still running.
#[derive(Clone, Copy)]
pub struct Working(pub RwSignal<usize>);

/// Hands out a [`Pace`] for each run of some work. Each makes the one before it stale.
#[derive(Clone, Default)]
pub struct Runs(Rc<Cell<u64>>);

impl Runs {
    pub fn next(&self, working: Option<Working>) -> Pace {
        self.0.set(self.0.get() + 1);
        Pace { runs: self.clone(), own: self.0.get(), slice_ends: now() + FIRST_SLICE_MS, working, counted: false }
    }
}

pub struct Pace {
    runs: Runs,
    own: u64,
    slice_ends: f64,
    working: Option<Working>,
    counted: bool,
}

impl Pace {
    /// Whether a later run has taken this one's place.
    pub fn is_stale(&self) -> bool {
        self.runs.0.get() != self.own
    }

    /// Gives way if the slice is used up. `None` means that the work is no longer wanted.
    pub async fn yield_if_due(&mut self) -> Option<()> {
        if now() > self.slice_ends {
            self.count_as_working();
            give_way().await;
            self.slice_ends = now() + SLICE_MS;
        }
        (!self.is_stale()).then_some(())
    }

    fn count_as_working(&mut self) {
        if !self.counted
            && let Some(Working(count)) = self.working
        {
            count.update(|count| *count += 1);
            self.counted = true;
        }
    }

    pub async fn each<T>(&mut self, items: impl IntoIterator<Item = T>, mut work: impl FnMut(T)) -> Option<()> {
        for item in items {
            work(item);
            self.yield_if_due().await?;
        }
        self.yield_if_due().await
    }

    pub async fn collect<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<Vec<T>> {
        let mut all = Vec::new();
        self.each(items, |item| all.push(item)).await?;
        Some(all)
    }
}

impl Drop for Pace {
    fn drop(&mut self) {
        if self.counted
            && let Some(Working(count)) = self.working
        {
            count.update(|count| *count -= 1);
        }
    }
}

/// Runs `work` whenever `input` changes. The last result stays until the next is ready.
pub fn job<I, T, F>(
    input: impl Fn() -> Option<I> + Send + Sync + 'static,
    work: impl Fn(I, Pace) -> F + 'static,
) -> ReadSignal<Option<Shared<T>>>
where
    I: Clone + PartialEq + Send + Sync + 'static,
    T: Send + Sync + 'static,
    F: Future<Output = Option<T>> + 'static,
{
    let input = Memo::new(move |_| input());
    let (result, set_result) = signal(None);
    let runs = Runs::default();
    let working = use_context();
    let last = StoredValue::new_local(runs.clone());
    on_cleanup(move || drop(last.try_with_value(|runs| runs.next(None))));
    Effect::new(move || {
        let pace = runs.next(working);
        let Some(input) = input.get() else { return set_result.set(None) };
        let running = work(input, pace);
        wasm_bindgen_futures::spawn_local(async move {
            if let Some(done) = running.await {
                set_result.try_set(Some(Shared::new(done)));
            }
        });
    });
    result
}
