//! Two sets on one document, with the documents sorted by how far the sets disagree.

use leptos::html::Div;
use leptos::prelude::*;

use super::sides::{Sides, shared_rows};
use crate::web::browser::grouped;
use crate::web::job::{Pace, Shared, job};
use crate::web::keys::shortcuts;
use crate::web::link::Link;
use crate::web::parts::chart::{Chart, Series, Stroke};
use crate::web::parts::fields::{anchor, button, check};
use crate::web::parts::figures::cell;
use crate::web::parts::plot::plot;
use crate::web::parts::reader::{Appearance, Layer, Reader, appearance_of, link_scrolling};
use crate::web::parts::rows::{following, headings};
use crate::web::state::{Current, app};
use hare_core::analysis::disagreement::Disagreement;
use hare_core::analysis::ranks::descending;
use hare_core::scores::packed::Tokens;

type Pair = [Shared<Current>; 2];

struct Sorted {
    pair: Pair,
    /// Each document's rows, and the characters that each set alone finds relevant.
    documents: Vec<([usize; 2], [usize; 2])>,
}

impl Sorted {
    fn id(&self, place: usize) -> Option<String> {
        Some(self.pair[0].prepared.document(self.documents.get(place)?.0[0]).id.clone())
    }
}

fn disagreement(pair: &Pair, rows: [usize; 2]) -> Disagreement {
    Disagreement::between([0, 1].map(|side| pair[side].highlights(rows[side])))
}

async fn sort(pair: Pair, mut pace: Pace) -> Option<Sorted> {
    let all = pace.collect(shared_rows(&pair).map(|rows| (rows, disagreement(&pair, rows).characters()))).await?;
    let order = descending(&all.iter().map(|(_, [a, b])| (a + b) as f64).collect::<Vec<_>>());
    Some(Sorted { documents: order.into_iter().map(|at| all[at]).collect(), pair })
}

/// The last layer is what both sets mark.
fn difference_look(pair: &Pair, rows: [usize; 2]) -> Appearance {
    let (found, prepared) = (disagreement(pair, rows), &pair[0].prepared);
    let only = |side: usize| Layer {
        name: pair[side].prepared.info().name.clone(),
        class: format!("label-{}", [1, 4][side]),
        tokens: found.only(side),
    };
    let both =
        Layer { name: String::new(), class: "agreed".to_owned(), tokens: found.relevant[0].and(&found.relevant[1]) };
    let gold = |&label: &usize| {
        Some(
            prepared
                .document(rows[0])
                .gold
                .as_ref()?
                .on_tokens(&found.pieces, &prepared.info().label_filter(label))?
                .relevant,
        )
    };
    let (tokens, breaks) = Tokens::in_text(prepared.text(rows[0]), &found.pieces, prepared.info().breaks).unpack();
    let gold = prepared.preparation.labels.iter().filter_map(gold).collect();
    Appearance { tokens, breaks, layers: vec![only(0), only(1), both], tagged: true, gold, reviewed: None, heat: None }
}

/// The plot, and the place in the list of each of its points.
fn rank_chart(sorted: &Sorted) -> (Chart, Vec<usize>) {
    let ranks = sorted.pair.each_ref().map(|set| {
        let mut ranks = vec![0.0; set.ranking.len()];
        set.ranking.iter().for_each(|ranked| ranks[ranked.row] = ranked.model_rank as f64);
        ranks
    });
    let point = |place: usize| (ranks[0][sorted.documents[place].0[0]], ranks[1][sorted.documents[place].0[1]]);
    // More dots than this would be a solid block. Those with the most disagreement stay.
    let shown: Vec<usize> =
        descending(&(0..sorted.documents.len().min(3000)).map(|place| -point(place).0).collect::<Vec<_>>());
    let series = Series::new("Document", Stroke::Dots, shown.iter().map(|&place| point(place)));
    let [x_range, y_range] = ranks.each_ref().map(|ranks| (0.0, ranks.len() as f64 + 1.0));
    (
        Chart {
            x_range,
            y_range,
            diagonal: true,
            ..Chart::new("Rank by the first set", "Rank by the second", vec![series])
        },
        shown,
    )
}

fn to_place(id: String) -> impl Fn(&mut Link) + Clone + Send + Sync {
    move |link| (link.doc, link.at) = (Some(id.clone()), None)
}

pub fn show(sides: Sides) -> AnyView {
    let app = app();
    let (sorted, id, as_difference) =
        (job(move || sides.pair.get(), sort), app.linked(|link| link.doc.clone()), app.linked(|link| link.difference));
    // With no id in the link, the first document stays while the order changes.
    let chosen = Memo::new(move |before: Option<&Option<(usize, String)>>| {
        let sorted = sorted.get()?;
        let wanted =
            id.get().or(before.cloned().flatten().map(|(_, id)| id)).and_then(|id| sorted.pair[0].prepared.row_of(&id));
        let place = sorted.documents.iter().position(|(rows, _)| Some(rows[0]) == wanted).unwrap_or(0);
        Some((place, sorted.id(place)?))
    });
    let place = Memo::new(move |_| Some(chosen.get()?.0));
    let shown =
        move || sorted.get().and_then(|sorted| Some((sorted.pair.clone(), sorted.documents.get(place.get()?)?.0)));
    let document = Memo::new(move |_| {
        shown().map(|([first, _], rows)| first.prepared.scores.open_document(first.prepared.documents[rows[0]]))
    });
    let looks = [0, 1].map(|side| {
        Memo::new(move |_| shown().map(|(pair, rows)| Shared::new(appearance_of(&pair[side], rows[side], false))))
    });
    let merged = Memo::new(move |_| shown().map(|(pair, rows)| Shared::new(difference_look(&pair, rows))));
    let cursor = RwSignal::new(None);
    Effect::new(move || {
        document.track();
        cursor.set(None);
    });
    let open =
        move |place: usize| sorted.get_untracked().and_then(|sorted| sorted.id(place)).map(|id| app.go(to_place(id)));
    let turn = move |by: isize| _ = place.get_untracked().and_then(|place| open(place.checked_add_signed(by)?));
    let skip = move |forwards: bool| {
        let next = merged.get_untracked().and_then(|look| look.next_segment(0..2, cursor.get_untracked(), forwards));
        cursor.update(|cursor| *cursor = next.or(*cursor));
    };
    shortcuts(&[], move |key| {
        match key {
            "n" | "p" => skip(key == "n"),
            "j" => turn(1),
            "k" => turn(-1),
            _ => return false,
        }
        true
    });
    let name = move |side: usize| move || sides.pair.get().map(|pair| pair[side].prepared.info().name.clone());
    let readers = move || {
        if as_difference.get() {
            return view! { <Reader document appearance=merged cursor /> }.into_any();
        }
        let frames = [NodeRef::<Div>::new(), NodeRef::new()];
        link_scrolling(frames);
        let half = |side: usize| {
            view! {
                <div class="centre">
                    <h3>
                        <bdi>{name(side)}</bdi>
                    </h3>
                    <Reader
                        document
                        appearance=looks[side]
                        cursor
                        frame=frames[side]
                        label=["Text by the first set", "Text by the second set"][side]
                    />
                </div>
            }
        };
        view! { <div class="beside">{[0, 1].map(half)}</div> }.into_any()
    };
    let row = move |place: usize| {
        let cells = sorted.get().and_then(|sorted| Some((sorted.id(place)?, sorted.documents[place].1)));
        cells
            .map(|(id, only)| {
                view! {
                    <td class="document">{anchor(id.clone(), to_place(id))}</td>
                    {only.map(|count| cell(count.into()))}
                }
            })
            .into_any()
    };
    let ranks = Memo::new(move |_| sorted.get().map(|sorted| rank_chart(&sorted)));
    let choose = Callback::new(move |(point, _): (usize, f64)| {
        _ = ranks.get_untracked().and_then(|(_, places)| open(*places.get(point)?))
    });
    let count = Signal::derive(move || sorted.get().map_or(0, |sorted| sorted.documents.len()));
    let header =
        headings(&[("Characters marked only by", "text"), ("First", "number rank"), ("Second", "number rank")]);
    let title = move || {
        chosen.get().map_or("The two sets share no document".to_owned(), |(place, id)| {
            format!("{id} ({} of {})", grouped(place + 1), grouped(count.get()))
        })
    };
    view! {
        <div class="reading fill">
            <div class="centre">
                <div class="row heading">
                    <h2>
                        <bdi>{title}</bdi>
                    </h2>
                    {check(
                        "One difference view".to_owned(),
                        as_difference.into(),
                        Callback::new(move |on| app.go(|link| link.difference = on)),
                    )}
                    {button("Next difference", "n", move || skip(true))}
                    {button("Previous", "k", move || turn(-1))}
                    {button("Next", "j", move || turn(1))}
                </div>
                {readers}
                <p class="hint">
                    {move || {
                        as_difference
                            .get()
                            .then_some("A tag names the one set that marks a stretch. Grey is marked by both. ")
                    }}"Gold is underlined."
                </p>
            </div>
            <aside aria-label="Documents">
                {following("Documents by disagreement", "few", 34.0, (count, place.into()), header, row)}
                {plot(
                    "Rank against rank",
                    "ranks",
                    Memo::new(move |_| Some(ranks.get()?.0)),
                    Signal::stored(None),
                    Some(("opens the document", choose)),
                )}
            </aside>
        </div>
    }
    .into_any()
}
