//! Whether the text that a view needs is here. A site fetches it on demand, and an export may have none.

use std::ops::Range;

use leptos::prelude::*;

use crate::web::job::{Shared, job};
use crate::web::state::OpenScores;

#[derive(Clone, Copy, PartialEq)]
pub enum TextState {
    Here,
    Loading,
    Failed,
    /// The scores were exported without it.
    Withheld,
}

/// Some documents, by their indices among all.
#[derive(Clone, PartialEq)]
pub struct WantedText {
    pub scores: Shared<OpenScores>,
    pub indices: Range<usize>,
}

impl WantedText {
    pub fn all(scores: Shared<OpenScores>) -> Self {
        Self { indices: 0..scores.documents.len(), scores }
    }
}

struct Fetch {
    wanted: WantedText,
    has_arrived: bool,
}

/// Fetches the text that is wanted, and follows how that goes.
pub fn fetch_text(wanted: impl Fn() -> Option<WantedText> + Send + Sync + 'static) -> Memo<TextState> {
    let wanted = Memo::new(move |_| wanted());
    let last = job(
        move || wanted.get(),
        |wanted, mut pace| async move {
            let has_arrived = wanted.scores.fetch_text_of(wanted.indices.clone()).await.is_some();
            pace.yield_if_due().await?;
            Some(Fetch { wanted, has_arrived })
        },
    );
    Memo::new(move |_| {
        let Some(wanted) = wanted.get() else { return TextState::Loading };
        if wanted.scores.lacks_text() {
            return TextState::Withheld;
        }
        if !wanted.scores.opened.has_remote_text() {
            return TextState::Here;
        }
        match last.get().filter(|fetch| fetch.wanted == wanted) {
            Some(fetch) if fetch.has_arrived => TextState::Here,
            Some(_) => TextState::Failed,
            None => TextState::Loading,
        }
    })
}

/// Says why `what` is not shown, unless the text is here.
pub fn why_no_text(state: Memo<TextState>, what: &'static str) -> AnyView {
    let reason = move || match state.get() {
        TextState::Here => None,
        TextState::Loading => Some(format!("Loading the text for {what}…")),
        TextState::Failed => Some(format!("The text for {what} could not be loaded. Reload the page to try again.")),
        TextState::Withheld => {
            Some(format!("These scores were exported without their text. For {what}, open scores that have it."))
        }
    };
    (move || reason().map(|reason| view! { <p class="hint" role="status">{reason}</p> })).into_any()
}
