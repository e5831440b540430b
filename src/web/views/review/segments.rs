//! A document's segments under review: how they look, and what resizing does to the marks.

use std::ops::Range;

use leptos::html::Div;
use leptos::prelude::*;

use super::queue::Queue;
use crate::web::parts::reader::{Appearance, Layer, appearance_of, clear_selection, selected_range, token_at};
use hare_core::analysis::repeats::Likeness;
use hare_core::corpus::bits::Bits;
use hare_core::corpus::offsets::CharRange;
use hare_core::corpus::tokens::{extent, overlapping};
use hare_formats::stored::marks::Marks;

/// The layers never overlap. Gold is left out, since it would lead the reader.
pub fn look(queue: &Queue, place: usize, marks: &Marks) -> Appearance {
    let Appearance { tokens, breaks, layers, .. } =
        appearance_of(&queue.current, queue.arranged.documents[place].row, false);
    let flags =
        |ranges: &[CharRange]| Bits::from_ranges(tokens.len(), ranges.iter().map(|&range| overlapping(&tokens, range)));
    let accepted = flags(&marks.accepted);
    let rejected = flags(&marks.rejected).without(&accepted);
    let open = layers[0].tokens.without(&accepted).without(&rejected);
    let exact =
        queue.arranged.repeats(&queue.current, place).into_iter().filter(|repeat| repeat.likeness == Likeness::Exact);
    let repeated = open.and(&flags(&exact.map(|repeat| repeat.segment).collect::<Vec<_>>()));
    let layers = [("", open.without(&repeated)), ("repeat", repeated), ("accepted", accepted), ("rejected", rejected)];
    let layers = layers.map(|(name, tokens)| Layer { name: name.to_owned(), class: name.to_owned(), tokens }).into();
    Appearance { tokens, breaks, layers, tagged: true, gold: Vec::new(), reviewed: None, heat: None }
}

/// The tokens under the text that is selected with the pointer. That selection is used up.
fn selected(look: &Appearance, frame: NodeRef<Div>) -> Option<Range<usize>> {
    let tokens = overlapping(&look.tokens, selected_range(frame)?);
    clear_selection();
    Some(tokens).filter(|tokens| !tokens.is_empty())
}

/// What an edit is about: the selected text, or else the segment at the cursor, or else its one token.
pub fn target(look: &Appearance, frame: NodeRef<Div>, cursor: Option<u32>) -> Option<Range<usize>> {
    selected(look, frame).or_else(|| {
        let token = token_at(&look.tokens, cursor?)?;
        let mut runs = look.layers.iter().flat_map(|layer| layer.tokens.runs(&look.breaks));
        Some(runs.find(|run| run.contains(&token)).unwrap_or(token..token + 1))
    })
}

/// Accepts `run` with its ends moved by a token. A token that it loses is rejected. Gives the new range.
pub fn resize(
    marks: &mut Marks,
    tokens: &[CharRange],
    run: Range<usize>,
    [start, end]: [isize; 2],
    now: f64,
) -> Option<CharRange> {
    let moved = run.start.checked_add_signed(start)?..run.end.checked_add_signed(end)?;
    let range = (!moved.is_empty() && moved.end <= tokens.len()).then(|| extent(tokens, &moved))?;
    marks.reject(extent(tokens, &run));
    marks.accept(range, now);
    Some(range)
}
