//! One document's row in the ranking. Its cells change in place as the settings move.

use leptos::prelude::*;

use super::Listing;
use super::classes::Badge;
use crate::web::job::Shared;
use crate::web::link::Link;
use crate::web::parts::fields::anchor;
use crate::web::parts::figures::{Lane, cells_path, excerpt};
use crate::web::state::{EvaluatedSet, to_document};
use hare_core::analysis::snippet::{Excerpt, best_segment, occupied_cells};
use hare_core::corpus::offsets::TextIndex;
use hare_core::corpus::tokens::extent;
use hare_core::report::wording::grouped;

const STRIP_CELLS: usize = 80;
/// About as many characters as the widest cell shows. More would be laid out, then hidden.
const LONGEST_EXCERPT: u32 = 110;
/// The characters shown on each side of it.
const CONTEXT: u32 = 24;

/// A document's id, and its best segment.
#[derive(Clone, Default, PartialEq)]
pub struct Brief {
    id: String,
    best: Excerpt,
}

impl Brief {
    pub fn new(current: &EvaluatedSet, row: usize, longest: u32, context: u32) -> Self {
        let prepared = &current.prepared;
        let text = prepared.text(row);
        let best = match best_segment(&prepared.tracks[row], current.settings()) {
            Some(run) if !text.is_empty() => {
                let range = extent(&prepared.annotation(row).tokens.ranges(), &run);
                Excerpt::at_most(longest, &TextIndex::new(text), range, context)
            }
            _ => Excerpt::default(),
        };
        Self { id: prepared.document(row).id.clone(), best }
    }
}

/// `open` gives the link to a document by its id.
pub fn document_cell(brief: Signal<Brief>, open: fn(&mut Link, String)) -> AnyView {
    let id = Memo::new(move |_| brief.get().id);
    let best = Memo::new(move |_| brief.get().best);
    view! { <td class="document">{anchor(id, move |link| open(link, id.get()))}{excerpt(best)}</td> }.into_any()
}

/// Where in the document the model's segments lie, and under them gold's, as SVG paths.
#[derive(Default, PartialEq)]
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
#[derive(Default, PartialEq)]
struct Line {
    rank: String,
    brief: Brief,
    strip: Strip,
    class: Badge,
    score: String,
    /// Its rank and score, where the set has gold.
    gold: Option<(String, String)>,
}

impl Line {
    fn new(Listing { current, rows, classing }: &Listing, index: usize) -> Option<Self> {
        let ranked = rows.get(index)?;
        let outcome = current.evaluation.outcomes[ranked.row];
        let settings = current.settings();
        let gold_score = outcome.judged.map_or("–".into(), |judged| judged.gold.printed(settings.gold_scorer));
        Some(Self {
            rank: grouped(ranked.model_rank),
            brief: Brief::new(current, ranked.row, LONGEST_EXCERPT, CONTEXT),
            strip: Strip::new(current, ranked.row),
            class: classing.badge(&outcome),
            score: outcome.model.printed(settings.model_scorer),
            gold: current.has_gold.then(|| (ranked.gold_rank.map_or("–".into(), grouped), gold_score)),
        })
    }
}

/// The cells after the document's.
fn figure_cells(line: &Line) -> impl IntoView + use<> {
    let Line { strip, class, score, gold, .. } = line;
    let gold_cells =
        |(rank, score)| view! { <td class="number rank">{rank}</td><td class="number score wide">{score}</td> };
    view! {
        <td class="where wide">
            <svg class="strip" aria-hidden="true" viewBox=format!("0 0 {STRIP_CELLS} 1.3") preserveAspectRatio="none">
                <path class="model" d=strip.model.clone() />
                <path class="gold" d=strip.gold.clone() />
            </svg>
        </td>
        <td class="class" style:--class=class.colour.clone()><span>{class.name.clone()}</span></td>
        <td class="number score">{score.clone()}</td>
        {gold.clone().map(gold_cells)}
    }
}

/// An effect costs more than the cells that it changes, so there are few.
pub fn cells(listing: Memo<Option<Shared<Listing>>>, index: usize) -> AnyView {
    let line = Memo::new(move |_| listing.get().and_then(|listing| Line::new(&listing, index)).unwrap_or_default());
    view! {
        <td class="number rank">{move || line.read().rank.clone()}</td>
        {document_cell(Signal::derive(move || line.read().brief.clone()), |link, id| to_document(id, None)(link))}
        {move || line.with(figure_cells)}
    }
    .into_any()
}
