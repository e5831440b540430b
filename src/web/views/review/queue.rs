//! The list beside the text, with the search that can take its place.

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::arranging;
use crate::web::link::Link;
use crate::web::parts::fields::{anchor, button};
use crate::web::parts::figures::excerpt;
use crate::web::parts::query_note::query_note;
use crate::web::parts::rows::{following, headings};
use crate::web::review::{Review, to_spot};
use hare_core::analysis::snippet::{Excerpt, best_segment};
use hare_core::corpus::offsets::{CharRange, TextIndex};
use hare_core::corpus::tokens::extent;
use hare_core::passages::Unit;
use hare_core::report::wording::counted;
use hare_review::guide::Heading;
use hare_review::workspace::{Command, QueueRow, QueueWindow, RowOutcome, RowState, Spot};
use hare_worker::ReviewRequest;

/// About as many characters as the list has room for.
const LONGEST_EXCERPT: u32 = 44;
const ROW_HEIGHT: f64 = 58.0;

/// A unit, with the first word that a search found in it.
type Listed = (usize, CharRange, Option<CharRange>);

/// A trained set's best segment in a whole document.
fn best_part(review: Review, document: usize) -> Option<CharRange> {
    review.guiding.set.get().filter(|_| review.topic.read().as_ref().is_some_and(|own| own.unit == Unit::Document))?;
    let set = &review.guiding.made.get()?.wanted.set;
    let row = set.prepared.row_at(document)?;
    let run = best_segment(&set.prepared.tracks[row], set.settings())?;
    Some(extent(&set.prepared.annotation(row).tokens.ranges(), &run))
}

fn brief(review: Review, (document, range, matched): Listed) -> Option<Excerpt> {
    let opened = review.app.opened.get().filter(|opened| document < opened.documents.len())?;
    let text = TextIndex::new(opened.text(document));
    let marked = matched.or_else(|| best_part(review, document)).unwrap_or(CharRange::new(range.start, range.start));
    let rest = CharRange::new(marked.end, range.end.min(marked.end + LONGEST_EXCERPT));
    let after = text.slice(rest).replace(char::is_whitespace, " ");
    Some(Excerpt { after, ..Excerpt::at_most(LONGEST_EXCERPT, &text, marked, 0) })
}

/// The class of what was decided, and the words that then stand in place of its text.
fn outcome(row: QueueRow) -> Option<(&'static str, Option<String>)> {
    Some(match row {
        QueueRow::Unit { state: RowState::Judged(true), .. } => ("yes", None),
        QueueRow::Unit { state: RowState::Judged(false), .. } => ("no", None),
        QueueRow::Unit { state: RowState::Unsure, .. } => ("unsure", None),
        QueueRow::Answer { outcome, .. } => match outcome? {
            RowOutcome::Found(value) => ("yes", Some(value).filter(|own| !own.is_empty())),
            RowOutcome::Without => ("none", Some("None seen".to_owned())),
            RowOutcome::Unsure => ("unsure", Some("Unsure".to_owned())),
        },
        _ => return None,
    })
}

/// Its cells change in place as the order does.
fn unit_cells(review: Review, row: Memo<Option<QueueRow>>) -> AnyView {
    let listed = Memo::new(move |_| match row.get()? {
        QueueRow::Unit { document, range, matched, .. } => Some((document, range, matched)),
        QueueRow::Answer { document, range, key_sentence, .. } => {
            Some((document, range, key_sentence.map(|own| CharRange::new(own.start, own.start))))
        }
        QueueRow::Heading(_) => None,
    });
    let id = Memo::new(move |_| {
        if let Some(QueueRow::Answer { name, .. }) = row.get() {
            return name;
        }
        let id = || Some(review.app.opened.get()?.documents.get(listed.get()?.0)?.document.id.clone());
        id().unwrap_or_default()
    });
    let open = move |link: &mut Link| {
        if let Some((opened, (document, range, _))) = review.app.opened.get().zip(listed.get()) {
            to_spot(&opened, Spot { document, offset: range.start })(link);
        }
    };
    let brief = Memo::new(move |_| listed.get().and_then(|listed| brief(review, listed)).unwrap_or_default());
    let outcome = Memo::new(move |_| outcome(row.get()?));
    let second_line = move || match outcome.get() {
        Some((class, Some(words))) => {
            view! { <span class=format!("excerpt state {class}")><bdi>{words}</bdi></span> }.into_any()
        }
        Some((class, None)) => {
            view! { <span class=format!("state {class}") role="img" aria-label=class></span>{excerpt(brief)} }
                .into_any()
        }
        None => excerpt(brief),
    };
    view! { <td class="document">{move || listed.read().is_some().then(|| anchor(id, open))}<div>{second_line}</div></td> }
    .into_any()
}

fn heading_cell(Heading { title, about }: Heading) -> AnyView {
    view! {
        <td class="document group">
            <strong><bdi>{title}</bdi></strong>
            <span class="excerpt">{about}</span>
        </td>
    }
    .into_any()
}

fn list(review: Review) -> AnyView {
    // The rows that the reader has scrolled to, beyond those that came with the snapshot.
    let further = RwSignal::new(Vec::<QueueWindow>::new());
    let is_fetching = StoredValue::new(false);
    Effect::new(move || review.snapshot.with(|_| further.set(Vec::new())));
    let fetch = move |index: usize| {
        let Some(seat) = review.seat.get_untracked().filter(|_| !is_fetching.get_value()) else { return };
        is_fetching.set_value(true);
        spawn_local(async move {
            let window: Option<QueueWindow> = review.ask(ReviewRequest::QueueWindow(seat, index)).await;
            is_fetching.try_set_value(false);
            if let Some(window) = window.filter(|window| index < window.length) {
                further.try_update(|all| all.push(window));
            }
        });
    };
    let cells = move |index: usize| {
        let row = Memo::new(move |_| {
            let at = |window: &QueueWindow| window.rows.get(index.checked_sub(window.start)?).cloned();
            let list = &review.snapshot.get()?.list;
            let row = at(list).or_else(|| further.read().iter().rev().find_map(at));
            if row.is_none() && index < list.length {
                fetch(index);
            }
            row
        });
        let heading =
            Memo::new(move |_| if let QueueRow::Heading(heading) = row.get()? { Some(heading) } else { None });
        (move || heading.get().map_or_else(|| unit_cells(review, row), heading_cell)).into_any()
    };
    let count = Signal::derive(move || review.snapshot.get().map_or(0, |snapshot| snapshot.list.length));
    let chosen = Signal::derive(move || review.snapshot.get()?.list.chosen);
    let header = headings(&[("Document", "text")]);
    following("Review queue", "queue", ROW_HEIGHT, (count, chosen), header, cells)
}

/// The place is left with the search, so that reading starts anew at its first match.
pub fn search_for(review: Review, query: String) {
    review.search.set(query);
    review.app.go(Link::leave_place);
}

fn search_outcome(review: Review) -> AnyView {
    let summary = Memo::new(move |_| review.snapshot.get()?.search);
    let outcome = move || {
        let (found, noun, query) = (summary.get()?, review.noun(), review.search.get());
        let told = match found.count {
            0 => format!("No {noun} matches. Try fewer words, or others."),
            count if count > found.listed => format!("The best {} of {}.", found.listed, counted(count, noun)),
            count => format!("{} found.", counted(count, noun)),
        };
        let can_add = found.count > 0 && review.topic.get().is_some_and(|topic| !topic.queries.contains(&query));
        Some(view! {
            <p class="hint">{told}</p>
            <div class="row tight">
                {button("Back to the queue", "", move || search_for(review, String::new()))}
                {can_add.then(|| button("Add to the topic", "", move || review.send(Command::AddQuery(query.clone()))))}
            </div>
        })
    };
    view! { <div class="outcome" role="status">{outcome}</div> }.into_any()
}

pub fn show(review: Review) -> AnyView {
    let submit = move |event: web_sys::Event| {
        let field = event_target::<web_sys::HtmlInputElement>(&event);
        search_for(review, field.value().trim().to_owned());
        // The keys that judge must work at once.
        let _ = field.blur();
    };
    view! {
        <input
            type="search"
            aria-label="Search"
            placeholder="Search these documents"
            spellcheck="false"
            autocomplete="off"
            disabled=move || review.snapshot.get().is_none_or(|snapshot| !snapshot.is_indexed)
            prop:value=review.search
            on:change=submit
        />
        {query_note(move || review.search.get())}
        {search_outcome(review)}
        {list(review)}
        {arranging::show(review)}
    }
    .into_any()
}
