//! The list beside the text, with the search that can take its place.

use leptos::prelude::*;

use super::arranging;
use super::listing::Line;
use super::place::{Place, to_unit};
use crate::web::link::Link;
use crate::web::parts::fields::{anchor, button, download};
use crate::web::parts::figures::excerpt;
use crate::web::parts::rows::{following, headings};
use crate::web::review::Indexing;
use hare_core::analysis::snippet::{Excerpt, best_segment};
use hare_core::corpus::offsets::{CharRange, TextIndex};
use hare_core::corpus::tokens::extent;
use hare_core::passages::Unit;
use hare_core::report::review::queue_table;
use hare_core::report::wording::{counted, grouped};
use hare_core::review::event::Act;

/// About as many characters as the list has room for.
const LONGEST_EXCERPT: u32 = 44;
const ROW_HEIGHT: f64 = 54.0;

/// What a search found in the unit, or a trained set's best segment.
fn telling_part(place: Place, unit: usize, document: usize) -> Option<CharRange> {
    if let Some(searched) = place.listings.searched.get() {
        return searched.found.best.iter().find(|found| found.unit == unit)?.words.first().copied();
    }
    let guide = place.review.subject.ordering_guide.get()?;
    if place.review.subject.documents.get()?.catalog.unit() == Unit::Passage {
        return None;
    }
    let row = guide.prepared.row_at(document)?;
    let run = best_segment(&guide.prepared.tracks[row], guide.settings())?;
    Some(extent(&guide.prepared.annotation(row).tokens.ranges(), &run))
}

fn brief(place: Place, unit: usize) -> Option<Excerpt> {
    let documents = place.review.subject.documents.get()?;
    let entry = *documents.catalog.entries().get(unit)?;
    let text = TextIndex::new(documents.opened.text(entry.document));
    let marked =
        telling_part(place, unit, entry.document).unwrap_or(CharRange::new(entry.range.start, entry.range.start));
    let rest = CharRange::new(marked.end, entry.range.end.min(marked.end + LONGEST_EXCERPT));
    let after = text.slice(rest).replace(char::is_whitespace, " ");
    Some(Excerpt { after, ..Excerpt::at_most(LONGEST_EXCERPT, &text, marked, 0) })
}

/// Its cells change in place as the order does.
fn unit_cells(place: Place, unit: Memo<Option<usize>>) -> AnyView {
    let documents = place.review.subject.documents;
    let known =
        move || documents.get().zip(unit.get()).filter(|(documents, unit)| *unit < documents.catalog.entries().len());
    let id = Memo::new(move |_| {
        let Some((documents, unit)) = known() else { return String::new() };
        documents.opened.documents[documents.catalog.entries()[unit].document].document.id.clone()
    });
    let open = move |link: &mut Link| {
        if let Some((documents, unit)) = known() {
            to_unit(&documents, unit)(link);
        }
    };
    let brief = Memo::new(move |_| unit.get().and_then(|unit| brief(place, unit)).unwrap_or_default());
    let verdict = move || match place.verdict_of(unit.get()?) {
        Some(verdict) if verdict.relevant => Some("✓ yes"),
        Some(_) => Some("✗ no"),
        None => place.is_unsure(unit.get()?).then_some("unsure"),
    };
    view! {
        <td class="document">{anchor(id, open)}{excerpt(brief)}</td>
        <td class="verdict">{verdict}</td>
    }
    .into_any()
}

fn group_cell(place: Place, index: usize) -> Option<AnyView> {
    let arranged = place.listings.arranged.get()?;
    let group = arranged.arrangement.groups.get(index)?;
    let name = format!("{}. {}", grouped(index + 1), if group.value.is_empty() { "(none)" } else { &group.value });
    let score = group.tally.printed(arranged.wanted.set.settings().model_scorer);
    let about = format!("score {score}, {}", counted(group.rows.len(), "document"));
    let cell = view! {
        <td class="document group" colspan="2">
            <strong>
                <bdi>{name}</bdi>
            </strong>
            <span class="excerpt">{about}</span>
        </td>
    };
    Some(cell.into_any())
}

fn list(place: Place) -> AnyView {
    let listing = place.listings.shown;
    let cells = move |index: usize| {
        let line = Memo::new(move |_| listing.get()?.lines.get(index).copied());
        let group = Memo::new(move |_| if let Line::Group(group) = line.get()? { Some(group) } else { None });
        let unit = Memo::new(move |_| if let Line::Unit(unit) = line.get()? { Some(unit) } else { None });
        (move || group.get().map_or_else(|| unit_cells(place, unit), |group| group_cell(place, group).into_any()))
            .into_any()
    };
    let count = Signal::derive(move || listing.get().map_or(0, |listing| listing.lines.len()));
    let chosen = Signal::derive(move || {
        let shown = Line::Unit(place.unit.get()?);
        listing.get()?.lines.iter().rposition(|&line| line == shown)
    });
    let header = headings(&[("Document", "text"), ("Relevant", "verdict")]);
    following("Review queue", "queue", ROW_HEIGHT, (count, chosen), header, cells)
}

fn search_outcome(place: Place) -> Option<AnyView> {
    let review = place.review;
    let searched = place.listings.searched.get()?;
    let found = &searched.found;
    let noun = review.subject.noun();
    let summary = match found.count {
        0 => format!("No {noun} matches. Try fewer words, or others."),
        count if count > found.best.len() => format!("The best {} of {}.", found.best.len(), counted(count, noun)),
        count => format!("{} found.", counted(count, noun)),
    };
    let query = searched.query.clone();
    let can_add =
        found.count > 0 && review.subject.topic.read().as_ref().is_some_and(|topic| !topic.queries.contains(&query));
    let leave = move || {
        place.listings.query.set(String::new());
        review.app.go(Link::leave_place);
    };
    let outcome = view! {
        <p class="hint">{summary}</p>
        <div class="row tight">
            {button("Back to the queue", "", leave)}
            {can_add.then(|| button("Add to the topic", "", move || review.record(vec![Act::AddQuery(query.clone())])))}
        </div>
    };
    Some(outcome.into_any())
}

fn search(place: Place) -> AnyView {
    let query = place.listings.query;
    Effect::new(move || {
        let Some(searched) = place.listings.searched.get() else { return };
        if let Some(first) = searched.found.best.first() {
            place.show(place.head.get_untracked().unwrap_or(first.unit));
        }
    });
    let submit = move |event: web_sys::Event| {
        let field = event_target::<web_sys::HtmlInputElement>(&event);
        query.set(field.value().trim().to_owned());
        // The keys that judge must work at once.
        let _ = field.blur();
    };
    view! {
        <input
            type="search"
            aria-label="Search"
            placeholder="Search: word \"phrase\" -not"
            spellcheck="false"
            disabled=move || place.review.learning.indexing.get() != Indexing::Ready
            prop:value=query
            on:change=submit
        />
        <div class="outcome" role="status">
            {move || search_outcome(place)}
        </div>
    }
    .into_any()
}

pub fn show(place: Place) -> AnyView {
    let table = move || {
        let listing = place.listings.shown.get_untracked()?;
        place.review.subject.with_standing(|standing| {
            let documents = &standing.documents;
            Some(queue_table(&listing.units, &documents.catalog, &standing.progress, &documents.opened))
        })
    };
    view! {
        {search(place)}
        {list(place)}
        <div class="row spread">{arranging::show(place.review)}{download("queue", table)}</div>
    }
    .into_any()
}
