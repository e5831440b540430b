//! One document's row in the ranking. Its cells change in place as the settings move.

use leptos::prelude::*;

use super::Listing;
use super::classes::Badge;
use crate::web::job::Shared;
use crate::web::parts::figures::{Lane, cells_path};
use crate::web::parts::slots::{Slot, keep_filled};
use crate::web::state::{EvaluatedSet, app, to_document};
use hare_core::analysis::snippet::{Excerpt, best_track_and_segment, occupied_cells};
use hare_core::corpus::offsets::TextIndex;
use hare_core::corpus::tokens::extent;
use hare_core::report::wording::grouped;

const STRIP_CELLS: usize = 80;
/// About as many characters as the widest cell shows. More would be laid out, then hidden.
const LONGEST_EXCERPT: u32 = 110;
/// The characters shown on each side of it.
const CONTEXT: u32 = 24;

/// A document's id, and its best segment.
#[derive(Default)]
struct Brief {
    id: String,
    best: Excerpt,
    /// That of the segment, where the set has several, or else empty.
    label: String,
}

impl Brief {
    fn new(current: &EvaluatedSet, row: usize) -> Self {
        let prepared = &current.prepared;
        let text = prepared.text(row);
        let segment = best_track_and_segment(&prepared.tracks[row], current.settings());
        let labelled = segment.as_ref().filter(|_| prepared.info().labels.len() > 1);
        let label =
            labelled.map(|&(track, _)| prepared.info().span_label(prepared.preparation.labels[track]).to_owned());
        let best = match segment {
            Some((_, run)) if !text.is_empty() => {
                let range = extent(&prepared.annotation(row).tokens.ranges(), &run);
                Excerpt::at_most(LONGEST_EXCERPT, &TextIndex::new(text), range, CONTEXT)
            }
            _ => Excerpt::default(),
        };
        Self { id: prepared.document(row).id.clone(), best, label: label.unwrap_or_default() }
    }
}

/// Where in the document the model's segments lie, and under them gold's, as SVG paths.
#[derive(Default)]
struct Strip {
    model: String,
    gold: String,
}

impl Strip {
    fn new(current: &EvaluatedSet, row: usize) -> Self {
        let blanks = current.settings().blanks;
        let mut model = Vec::new();
        let mut gold = Vec::new();
        for (track, threshold) in current.highlights(row).labels() {
            model.push(track.relevant(threshold, blanks));
            gold.extend(track.gold.as_ref().map(|gold| gold.relevant.clone()));
        }
        Self {
            model: cells_path(&occupied_cells(&model, STRIP_CELLS), Lane::Row(0)),
            gold: cells_path(&occupied_cells(&gold, STRIP_CELLS), Lane::Row(1)),
        }
    }
}

/// What the cells show.
#[derive(Default)]
struct Line {
    rank: String,
    brief: Brief,
    strip: Strip,
    class: Badge,
    score: String,
    gold_rank: String,
    gold_score: String,
}

impl Line {
    fn new(Listing { current, rows, classing }: &Listing, index: usize) -> Option<Self> {
        let ranked = rows.get(index)?;
        let outcome = current.evaluation.outcomes[ranked.row];
        let settings = current.settings();
        Some(Self {
            rank: grouped(ranked.model_rank),
            brief: Brief::new(current, ranked.row),
            strip: Strip::new(current, ranked.row),
            class: classing.badge(&outcome),
            score: outcome.model.printed(settings.model_scorer),
            gold_rank: ranked.gold_rank.map_or("–".into(), grouped),
            gold_score: outcome.judged.map_or("–".into(), |judged| judged.gold.printed(settings.gold_scorer)),
        })
    }
}

const SLOTS: [Slot<Line>; 12] = [
    Slot::text("td", |line| &line.rank),
    Slot::text("a bdi", |line| &line.brief.id),
    Slot::attribute("a", "title", |line| &line.brief.id),
    Slot::text(".before", |line| &line.brief.best.before),
    Slot::text("mark", |line| &line.brief.best.text),
    Slot::attribute("mark", "data-tag", |line| &line.brief.label),
    Slot::text(".after", |line| &line.brief.best.after),
    Slot::attribute("path.model", "d", |line| &line.strip.model),
    Slot::attribute("path.gold", "d", |line| &line.strip.gold),
    Slot::style(".class", "--class", |line| &line.class.colour),
    Slot::text(".class span", |line| &line.class.name),
    Slot::text(".score", |line| &line.score),
];
const GOLD_SLOTS: [Slot<Line>; 2] =
    [Slot::text(".score + .rank", |line| &line.gold_rank), Slot::text(".score.wide", |line| &line.gold_score)];

pub fn cells(listing: Memo<Option<Shared<Listing>>>, index: usize, has_gold: bool) -> AnyView {
    let app = app();
    let line = move || listing.get().and_then(|listing| Line::new(&listing, index)).unwrap_or_default();
    let first_cell = NodeRef::<leptos::html::Td>::new();
    let slots = SLOTS.into_iter().chain(GOLD_SLOTS.into_iter().filter(|_| has_gold)).collect();
    keep_filled(move || first_cell.get()?.parent_element(), slots, line);
    let id = move || {
        let listing = listing.get_untracked()?;
        Some(listing.current.prepared.document(listing.rows.get(index)?.row).id.clone())
    };
    let open = move || to_document(id().unwrap_or_default(), None);
    view! {
        <td class="number rank" node_ref=first_cell></td>
        <td class="document">
            <a href=move || app.address(open()) on:click=move |event| app.follow(&event, open())><bdi></bdi></a>
            <span class="excerpt" dir="auto"><span class="before"></span><mark></mark><span class="after"></span></span>
        </td>
        <td class="where wide">
            <svg class="strip" aria-hidden="true" viewBox=format!("0 0 {STRIP_CELLS} 1.3") preserveAspectRatio="none">
                <path class="model" />
                <path class="gold" />
            </svg>
        </td>
        <td class="class"><span></span></td>
        <td class="number score"></td>
        {has_gold.then(|| view! { <td class="number rank"></td><td class="number score wide"></td> })}
    }
    .into_any()
}
