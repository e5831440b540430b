//! One document's row in the ranking. Its cells change in place as the settings move.

use leptos::prelude::*;

use super::row_classes;
use crate::web::browser::grouped;
use crate::web::link::Link;
use crate::web::parts::fields::anchor;
use crate::web::parts::figures::{cells_path, excerpt};
use crate::web::state::{Current, app, to_document};
use hare_core::analysis::evaluation::Ranked;
use hare_core::analysis::snippet::{Excerpt, best_segment, occupied_cells};
use hare_core::corpus::offsets::TextIndex;
use hare_core::corpus::tokens::extent;

const STRIP_CELLS: usize = 80;
/// About as many characters as the widest cell shows. More would be laid out, then hidden.
const LONGEST_EXCERPT: u32 = 110;

/// A document's id, and its best segment.
#[derive(Clone, Default, PartialEq)]
pub struct Brief {
    id: String,
    best: Excerpt,
}

impl Brief {
    pub fn new(current: &Current, row: usize, longest: u32, context: u32) -> Self {
        let (prepared, text) = (&current.prepared, current.prepared.text(row));
        let run = best_segment(&prepared.tracks[row], current.settings()).filter(|_| !text.is_empty());
        let range = run.map(|run| extent(&prepared.annotation(row).tokens.ranges(), &run));
        let best = range.map(|range| Excerpt::at_most(longest, &TextIndex::new(text), range, context));
        Self { id: prepared.document(row).id.clone(), best: best.unwrap_or_default() }
    }
}

/// `open` gives the link to a document by its id.
pub fn document_cell(brief: Signal<Brief>, open: fn(&mut Link, String)) -> AnyView {
    let id = Memo::new(move |_| brief.get().id);
    let best = Memo::new(move |_| brief.get().best);
    view! { <td class="document">{anchor(id, move |link| open(link, id.get()))}{excerpt(best)}</td> }.into_any()
}

/// Where in the document the model's segments lie, and under them gold's, as SVG paths.
fn strip(current: &Current, row: usize) -> [String; 2] {
    let (tracks, settings) = (&current.prepared.tracks[row], current.settings());
    let model: Vec<_> = tracks
        .iter()
        .zip(&settings.thresholds)
        .map(|(track, &threshold)| track.relevant(threshold, settings.blanks))
        .collect();
    let gold: Vec<_> = tracks.iter().filter_map(|track| Some(track.gold.as_ref()?.relevant.clone())).collect();
    [(model, 0), (gold, 1)].map(|(flags, line)| cells_path(&occupied_cells(&flags, STRIP_CELLS), line, false))
}

/// What the cells show.
#[derive(Default, PartialEq)]
struct Line {
    rank: String,
    brief: Brief,
    strip: [String; 2],
    class: String,
    colour: String,
    score: String,
    gold_rank: String,
    gold_score: String,
}

impl Line {
    fn new(current: &Current, link: &Link, ranked: Ranked) -> Self {
        let (outcome, settings) = (current.evaluation.outcomes[ranked.row], current.settings());
        let (class, colour) = row_classes::badge(current, ranked.row, &row_classes::in_use(current, link));
        Self {
            rank: grouped(ranked.model_rank),
            brief: Brief::new(current, ranked.row, LONGEST_EXCERPT, 24),
            strip: strip(current, ranked.row),
            class: class.to_owned(),
            colour,
            score: outcome.model.printed(settings.model_scorer),
            gold_rank: ranked.gold_rank.map_or("–".into(), grouped),
            gold_score: outcome.judged.map_or("–".into(), |judged| judged.gold.printed(settings.gold_scorer)),
        }
    }
}

pub fn cells(ranked: impl Fn() -> Option<Ranked> + Send + Sync + 'static, has_gold: Memo<bool>) -> AnyView {
    let app = app();
    let line = Memo::new(move |_| {
        let shown = app.current.get().zip(ranked());
        shown.map(|(current, ranked)| Line::new(&current, &app.link.read(), ranked)).unwrap_or_default()
    });
    let part = move |part: fn(&Line) -> &String| Signal::derive(move || part(&line.read()).clone());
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
                <path class="model" d=part(|line| &line.strip[0]) /><path class="gold" d=part(|line| &line.strip[1]) />
            </svg>
        </td>
        <td class="class" style:--class=part(|line| &line.colour)><span>{part(|line| &line.class)}</span></td>
        <td class="number score">{part(|line| &line.score)}</td>
        {move || has_gold.get().then(gold)}
    }
    .into_any()
}
