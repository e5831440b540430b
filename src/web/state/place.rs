//! Keeps the document on show, and the place in it, in the link.

use leptos::prelude::*;

use super::{App, OpenDocument, chosen};
use crate::web::link::{Link, Scope, View};

fn shows_one_document(link: &Link) -> bool {
    link.view == Some(View::Document) || (link.view == Some(View::Analysis) && link.scope == Scope::Document)
}

impl App {
    /// With no `doc` a view shows the first in the ranking, which a change of settings would make another. So the
    /// link gets its id as soon as it is known.
    pub(super) fn name_shown_document(self) {
        let unnamed = Memo::new(move |_| {
            let link = self.untuned.read();
            if link.doc.is_some() || !shows_one_document(&link) {
                return None;
            }
            let current = self.current.get()?;
            if !chosen::is_up_to_date(&current.prepared, self.scores.get()?, &link) {
                return None;
            }
            Some(current.prepared.document(current.chosen_row(None)?).id.clone())
        });
        Effect::new(move || {
            if let Some(id) = unnamed.get() {
                self.replace(|link| link.doc = Some(id));
            }
        });
    }

    /// A reader's cursor, which follows the link's `at` and writes it. Moving it is no step in history.
    pub fn linked_cursor(self, document: Memo<Option<OpenDocument>>) -> RwSignal<Option<u32>> {
        let at = self.linked(|link| link.at);
        let cursor = RwSignal::new(at.get_untracked());
        Effect::new(move || {
            document.track();
            if at.get() != cursor.get_untracked() {
                cursor.set(at.get());
            }
        });
        Effect::watch(move || cursor.get(), move |&at, _, _| self.replace(|link| link.at = at), false);
        cursor
    }
}
