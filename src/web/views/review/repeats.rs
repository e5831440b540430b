//! In the joint order, the segments that an earlier document holds, or nearly holds.

use leptos::prelude::*;

use crate::web::parts::fields::anchor;
use crate::web::review::Review;
use crate::web::state::OpenDocument;
use hare_core::analysis::repeats::{Likeness, Repeat};
use hare_core::corpus::offsets::{CharRange, TextIndex};

fn of_shown(review: Review, document: Memo<Option<OpenDocument>>) -> Option<Vec<Repeat>> {
    let made = review.guiding.set.get().and(review.guiding.made.get())?;
    let (set, arrangement) = (&made.wanted.set, made.arrangement.as_ref().filter(|own| own.order.joint)?);
    let row = set.prepared.row_at(document.get()?.index)?;
    let position = arrangement.documents.iter().position(|placed| placed.row == row)?;
    Some(arrangement.repeats(set, position))
}

/// Only these are dimmed. A near copy may be a new finding.
pub fn exact(review: Review, document: Memo<Option<OpenDocument>>) -> Vec<CharRange> {
    let repeats = of_shown(review, document).unwrap_or_default();
    repeats.iter().filter(|repeat| matches!(repeat.likeness, Likeness::Exact)).map(|repeat| repeat.segment).collect()
}

/// A stretch of text, with the words that differ in bold.
fn quoted(text: &str, range: CharRange, differing: &[CharRange]) -> AnyView {
    let text = TextIndex::new(text);
    let mut parts = Vec::new();
    let mut reached = range.start;
    for word in differing {
        let before = text.slice(CharRange::new(reached, word.start)).to_owned();
        parts.push(view! { {before}<strong>{text.slice(*word).to_owned()}</strong> });
        reached = word.end;
    }
    view! { <q dir="auto">{parts}{text.slice(CharRange::new(reached, range.end)).to_owned()}</q> }.into_any()
}

fn item(review: Review, document: Memo<Option<OpenDocument>>, repeat: &Repeat) -> Option<AnyView> {
    let prepared = review.guiding.made.get()?.wanted.set.prepared.clone();
    let own = document.get()?;
    let id = prepared.document(repeat.source_row).id.clone();
    let at = repeat.source.start;
    let source = anchor(id.clone(), move |link| {
        link.leave_place();
        link.doc = Some(id.clone());
        link.at = Some(at);
    });
    Some(match &repeat.likeness {
        Likeness::Exact => {
            view! { <li>{quoted(own.text(), repeat.segment, &[])}" is also in "{source}</li> }.into_any()
        }
        Likeness::Near { differing, source_differing } => {
            let theirs = quoted(prepared.text(repeat.source_row), repeat.source, source_differing);
            view! { <li>{quoted(own.text(), repeat.passage, differing)}" differs from "{source}": "{theirs}</li> }
                .into_any()
        }
    })
}

pub fn show(review: Review, document: Memo<Option<OpenDocument>>) -> AnyView {
    let list = move || {
        let repeats = of_shown(review, document).filter(|repeats| !repeats.is_empty())?;
        let items: Vec<AnyView> = repeats.iter().filter_map(|repeat| item(review, document, repeat)).collect();
        Some(view! {
            <h3>"Repeats and near copies"</h3>
            <ul class="repeats" tabindex="0">{items}</ul>
        })
    };
    list.into_any()
}
