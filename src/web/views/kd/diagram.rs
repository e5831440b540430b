//! One sentence with its phrases and relation arcs: gold above the text, and the submission below.

use leptos::prelude::*;

use hare_core::corpus::offsets::{CharRange, char_count};
use hare_core::kd::matching::MatchKind;
use hare_core::kd::sentences::{Mark, Sentence};

/// In pixels: a character of the sentence, a character of a label, and a lane.
const LETTER: f64 = 9.0;
const SMALL_LETTER: f64 = 6.2;
const LANE: f64 = 19.0;
const TEXT_HALF: f64 = 12.0;
const MARGIN: f64 = 78.0;

fn across(offset: u32) -> f64 {
    MARGIN + f64::from(offset) * LETTER
}

fn middle(range: CharRange) -> f64 {
    (across(range.start) + across(range.end)) / 2.0
}

/// A sign, so that no verdict rests on colour.
pub fn sign(verdict: MatchKind) -> &'static str {
    ["", "≈", "−", "×", "+"][verdict as usize]
}

/// Takes the lowest lane from `lowest` up in which `stretch` is free.
fn take_lane(lanes: &mut Vec<Vec<(f64, f64)>>, lowest: usize, stretch: (f64, f64)) -> usize {
    let is_free = |&lane: &usize| lanes[lane].iter().all(|taken| taken.1 <= stretch.0 || stretch.1 <= taken.0);
    let lane = (lowest..lanes.len()).find(is_free).unwrap_or(lanes.len());
    lanes.resize(lanes.len().max(lane + 1), Vec::new());
    lanes[lane].push(stretch);
    lane
}

fn shape(mark: &Mark, outline: String, (x, y): (f64, f64), label: String) -> AnyView {
    let class = format!("{} {}", if mark.is_relation { "arc" } else { "phrase" }, mark.verdict);
    view! {
        <g class=class>
            <path d=outline />
            <text x=x y=y>
                {label}
            </text>
        </g>
    }
    .into_any()
}

/// One side's shapes, and how far they reach from the middle of the text. `away` is -1 above it and 1 below.
fn side(marks: &[Mark], away: f64) -> (Vec<AnyView>, f64) {
    let (mut lanes, mut shapes, mut tops) = (Vec::new(), Vec::new(), Vec::new());
    let reach = |mark: &Mark| {
        (middle(mark.ends[0]) - middle(mark.ends[1])).abs() + f64::from(mark.ends[0].len() + mark.ends[1].len())
    };
    // Short ones go nearest the text, so that nested phrases and arcs stack outwards.
    let order = hare_core::analysis::ranks::descending(&marks.iter().map(|mark| -reach(mark)).collect::<Vec<_>>());
    let of_kind =
        |is_relation: bool| order.iter().map(|&at| &marks[at]).filter(move |mark| mark.is_relation == is_relation);
    for mark in of_kind(false) {
        let (left, right) = (across(mark.ends[0].start), across(mark.ends[0].end));
        let near = TEXT_HALF + LANE * take_lane(&mut lanes, 0, (left, right)) as f64;
        let label = format!("{}{}", sign(mark.verdict), mark.label)
            .chars()
            .take(((right - left) / SMALL_LETTER) as usize)
            .collect();
        let outline = format!("M{left} {}H{right}v{}H{left}z", away * near, away * (LANE - 4.0));
        shapes.push(shape(mark, outline, (middle(mark.ends[0]), away * (near + LANE / 2.0 - 2.0)), label));
        tops.push((mark.ends[0], near + LANE - 4.0));
    }
    let lowest = lanes.len();
    for mark in of_kind(true) {
        let label = format!("{}{}", sign(mark.verdict), mark.label);
        // An arc leaves a little towards its partner, so that it does not hide one that arrives.
        let (lean, half) = (
            5.0f64.copysign(middle(mark.ends[1]) - middle(mark.ends[0])),
            f64::from(char_count(&label)) * SMALL_LETTER / 2.0,
        );
        let (from, to) = (middle(mark.ends[0]) + lean, middle(mark.ends[1]) - lean);
        let centre = (from + to) / 2.0;
        let lane = take_lane(
            &mut lanes,
            lowest,
            (from.min(to).min(centre - half) - 2.0, from.max(to).max(centre + half) + 2.0),
        );
        let height = away * (TEXT_HALF + LANE * (lane as f64 + 0.6));
        let [start, end] =
            mark.ends.map(|range| away * tops.iter().find(|top| top.0 == range).map_or(TEXT_HALF, |top| top.1));
        let head = format!("m-3 {0}l3 {1}l3 {0}", away * 6.0, away * -6.0);
        shapes.push(shape(mark, format!("M{from} {start}V{height}H{to}V{end}{head}"), (centre, height), label));
    }
    (shapes, TEXT_HALF + LANE * lanes.len().max(1) as f64 + 4.0)
}

pub fn diagram(sentence: &Sentence) -> AnyView {
    let ((gold, above), (submitted, below)) = (side(&sentence.marks[0], -1.0), side(&sentence.marks[1], 1.0));
    let end = across(char_count(&sentence.text));
    let (width, height) = (end + 30.0, above + below);
    view! {
        <svg
            class="diagram"
            role="img"
            aria-label=sentence.text.clone()
            width=width
            height=height
            viewBox=format!("0 {} {width} {height}", -above)
        >
            {[("gold", -20), ("submitted", 20)]
                .map(|(name, y)| {
                    view! {
                        <text class="side" x="0" y=y>
                            {name}
                        </text>
                    }
                })}
            <text class="sentence" x=MARGIN y="0" textLength=end - MARGIN>
                {sentence.text.clone()}
            </text>
            {gold}
            {submitted}
        </svg>
    }
    .into_any()
}
