//! One document's row in the ranking. Its cells change in place as the settings move.

use leptos::prelude::*;

use super::Listing;
use super::classes::Badge;
use crate::web::job::Shared;
use crate::web::link::Link;
use crate::web::parts::fields::anchor;
use crate::web::parts::figures::{Lane, cells_path, tagged_excerpt};
use crate::web::state::{EvaluatedSet, to_document};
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
#[derive(Clone, Default, PartialEq)]
pub struct Brief {
    id: String,
    best: Excerpt,
    /// That of the segment, where the set has several.
    label: Option<String>,
}

impl Brief {
    pub fn new(current: &EvaluatedSet, row: usize, longest: u32, context: u32) -> Self {
        let prepared = &current.prepared;
        let text = prepared.text(row);
        let segment = best_track_and_segment(&prepared.tracks[row], current.settings());
        let labelled = segment.as_ref().filter(|_| prepared.info().labels.len() > 1);
        let label =
            labelled.map(|&(track, _)| prepared.info().span_label(prepared.preparation.labels[track]).to_owned());
        let best = match segment {
            Some((_, run)) if !text.is_empty() => {
                let range = extent(&prepared.annotation(row).tokens.ranges(), &run);
                Excerpt::at_most(longest, &TextIndex::new(text), range, context)
            }
            _ => Excerpt::default(),
        };
        Self { id: prepared.document(row).id.clone(), best, label }
    }
}

/// `open` gives the link to a document by its id.
pub fn document_cell(brief: Signal<Brief>, open: fn(&mut Link, String)) -> AnyView {
    let id = Memo::new(move |_| brief.get().id);
    let best = Memo::new(move |_| brief.get().best);
    let label = Memo::new(move |_| brief.get().label);
    view! { <td class="document">{anchor(id, move |link| open(link, id.get()))}{tagged_excerpt(best.into(), label.into())}</td> }.into_any()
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
            brief: Brief::new(current, ranked.row, LONGEST_EXCERPT, CONTEXT),
            strip: Strip::new(current, ranked.row),
            class: classing.badge(&outcome),
            score: outcome.model.printed(settings.model_scorer),
            gold_rank: ranked.gold_rank.map_or("–".into(), grouped),
            gold_score: outcome.judged.map_or("–".into(), |judged| judged.gold.printed(settings.gold_scorer)),
        })
    }
}

pub fn cells(listing: Memo<Option<Shared<Listing>>>, index: usize, has_gold: Memo<bool>) -> AnyView {
    let line = Memo::new(move |_| listing.get().and_then(|listing| Line::new(&listing, index)).unwrap_or_default());
    // Each part has an effect of its own. Rebuilding whole cells would set all their attributes again, which is slower.
    let part = move |part: fn(&Line) -> &String| move || part(&line.read()).clone();
    let gold = move || {
        view! {
            <td class="number rank">{part(|line| &line.gold_rank)}</td>
            <td class="number score wide">{part(|line| &line.gold_score)}</td>
        }
    };
    view! {
        <td class="number rank">{part(|line| &line.rank)}</td>
        {document_cell(Signal::derive(move || line.read().brief.clone()), |link, id| to_document(id, None)(link))}
        <td class="where wide">
            <svg class="strip" aria-hidden="true" viewBox=format!("0 0 {STRIP_CELLS} 1.3") preserveAspectRatio="none">
                <path class="model" d=part(|line| &line.strip.model) />
                <path class="gold" d=part(|line| &line.strip.gold) />
            </svg>
        </td>
        <td class="class" style:--class=part(|line| &line.class.colour)><span>{part(|line| &line.class.name)}</span></td>
        <td class="number score">{part(|line| &line.score)}</td>
        {move || has_gold.get().then(gold)}
    }
    .into_any()
}
