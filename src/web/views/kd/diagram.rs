//! One sentence with its phrases and relation arcs: gold above the text, and the submission below.

use hare_core::corpus::offsets::{CharRange, char_count};
use hare_core::corpus::sorting::sort_by;
use hare_core::kd::matching::MatchKind;
use hare_core::kd::sentences::{Mark, Sentence};
use leptos::prelude::*;

// All in pixels.
/// A character of the sentence.
const LETTER: f64 = 9.0;
/// A character of a label.
const SMALL_LETTER: f64 = 6.2;
const LANE: f64 = 19.0;
const PHRASE_HEIGHT: f64 = LANE - 4.0;
const TEXT_HALF: f64 = 12.0;
const MARGIN: f64 = 78.0;
/// An arc leaves this far towards its partner, so that it does not hide one that arrives.
const LEAN: f64 = 5.0;

const ABOVE: f64 = -1.0;
const BELOW: f64 = 1.0;

fn across(offset: u32) -> f64 {
    MARGIN + f64::from(offset) * LETTER
}

fn middle(range: CharRange) -> f64 {
    (across(range.start) + across(range.end)) / 2.0
}

/// So that no verdict rests on colour.
pub fn sign(verdict: MatchKind) -> &'static str {
    match verdict {
        MatchKind::Correct => "",
        MatchKind::Partial => "≈",
        MatchKind::Missing => "−",
        MatchKind::Incorrect => "×",
        MatchKind::Spurious => "+",
    }
}

fn caption(mark: &Mark) -> String {
    let mut caption: String = mark.errors.iter().map(|&error| sign(error)).collect();
    caption += &mark.label;
    if let Some(target) = &mark.elsewhere {
        caption += &format!(" → {}", target.sentence);
    }
    caption
}

fn shape(mark: &Mark, outline: String, caption: String, x: f64, y: f64) -> AnyView {
    let kind = if mark.is_relation { "arc" } else { "phrase" };
    let verdict = mark.errors.last().unwrap_or(&MatchKind::Correct);
    view! {
        <g class=format!("{kind} {verdict}")>
            <path d=outline />
            <text x=x y=y>
                {caption}
            </text>
        </g>
    }
    .into_any()
}

#[derive(Clone, Copy)]
struct Stretch {
    left: f64,
    right: f64,
}

/// Where an arc meets a phrase.
struct Anchor {
    phrase: CharRange,
    /// From the middle of the text.
    distance: f64,
}

/// What is drawn on one side of the text.
struct Side {
    /// [`ABOVE`] or [`BELOW`].
    away: f64,
    /// From the text outwards, what each lane holds.
    lanes: Vec<Vec<Stretch>>,
    anchors: Vec<Anchor>,
    shapes: Vec<AnyView>,
}

impl Side {
    fn new(marks: &[Mark], away: f64) -> Self {
        let size = |mark: &Mark| {
            let [from, to] = mark.ends;
            (middle(from) - middle(to)).abs() + f64::from(from.len() + to.len())
        };
        // Short ones go nearest the text, so that nested phrases and arcs stack outwards.
        let mut sorted: Vec<&Mark> = marks.iter().collect();
        sort_by(&mut sorted, |a, b| size(a).total_cmp(&size(b)));
        let mut side = Self { away, lanes: Vec::new(), anchors: Vec::new(), shapes: Vec::new() };
        for mark in sorted.iter().filter(|mark| !mark.is_relation) {
            side.add_phrase(mark);
        }
        let first_arc_lane = side.lanes.len();
        for mark in sorted.iter().filter(|mark| mark.is_relation) {
            side.add_arc(mark, first_arc_lane);
        }
        side
    }

    /// Takes the nearest lane from `nearest` on in which `stretch` is free.
    fn take_lane(&mut self, nearest: usize, stretch: Stretch) -> f64 {
        let is_apart = |taken: &Stretch| taken.right <= stretch.left || stretch.right <= taken.left;
        let free = (nearest..self.lanes.len()).find(|&lane| self.lanes[lane].iter().all(is_apart));
        let lane = free.unwrap_or(self.lanes.len());
        if free.is_none() {
            self.lanes.push(Vec::new());
        }
        self.lanes[lane].push(stretch);
        lane as f64
    }

    fn add_phrase(&mut self, mark: &Mark) {
        let [phrase, _] = mark.ends;
        let left = across(phrase.start);
        let right = across(phrase.end);
        let near = TEXT_HALF + LANE * self.take_lane(0, Stretch { left, right });
        let outline = format!("M{left} {}H{right}v{}H{left}z", self.away * near, self.away * PHRASE_HEIGHT);
        let fitting = caption(mark).chars().take(((right - left) / SMALL_LETTER) as usize).collect();
        self.shapes.push(shape(mark, outline, fitting, middle(phrase), self.away * (near + PHRASE_HEIGHT / 2.0)));
        self.anchors.push(Anchor { phrase, distance: near + PHRASE_HEIGHT });
    }

    fn anchor_height(&self, phrase: CharRange) -> f64 {
        let anchor = self.anchors.iter().find(|anchor| anchor.phrase == phrase);
        self.away * anchor.map_or(TEXT_HALF, |anchor| anchor.distance)
    }

    fn add_arc(&mut self, mark: &Mark, first_lane: usize) {
        let [source, target] = mark.ends;
        let caption = caption(mark);
        let half_caption = f64::from(char_count(&caption)) * SMALL_LETTER / 2.0;
        let lean = LEAN.copysign(middle(target) - middle(source));
        let from = middle(source) + lean;
        // An arc to another sentence runs out past the edge, far enough to show beside its caption.
        let overrun = if mark.elsewhere.is_some() { -8.0 } else { 1.0 };
        let to = middle(target) - lean * overrun;
        let centre = ((from + to) / 2.0).max(half_caption);
        let left = from.min(to).min(centre - half_caption) - 2.0;
        let right = from.max(to).max(centre + half_caption) + 2.0;
        let lane = self.take_lane(first_lane, Stretch { left, right });
        let height = self.away * (TEXT_HALF + LANE * (lane + 0.6));

        let mut outline = format!("M{from} {}V{height}H{to}", self.anchor_height(source));
        if mark.elsewhere.is_some() {
            outline += &format!("m{0} -3l{lean} 3l{0} 3", -lean);
        } else {
            let barb = self.away * 6.0;
            outline += &format!("V{}m-3 {barb}l3 {}l3 {barb}", self.anchor_height(target), -barb);
        }
        self.shapes.push(shape(mark, outline, caption, centre, height));
    }

    /// How far it reaches from the middle of the text.
    fn depth(&self) -> f64 {
        TEXT_HALF + LANE * self.lanes.len().max(1) as f64 + 4.0
    }

    fn right_edge(&self) -> f64 {
        self.lanes.iter().flatten().map(|stretch| stretch.right).fold(0.0, f64::max)
    }
}

pub fn diagram(sentence: &Sentence, has_submission: bool) -> AnyView {
    let gold = Side::new(&sentence.gold, ABOVE);
    let submitted = Side::new(&sentence.submitted, BELOW);
    let text_end = across(char_count(&sentence.text));
    let width = text_end.max(gold.right_edge()).max(submitted.right_edge()) + 10.0;
    let height = gold.depth() + submitted.depth();
    let view_box = format!("0 {} {width} {height}", -gold.depth());
    let name = |name: &'static str, away: f64| view! { <text class="side" x="0" y=away * 20.0>{name}</text> };
    view! {
        <svg class="diagram" role="img" aria-label=sentence.text.clone() width=width height=height viewBox=view_box>
            {name("gold", ABOVE)}
            {has_submission.then(|| name("submitted", BELOW))}
            <text class="sentence" x=MARGIN y="0" textLength=text_end - MARGIN>
                {sentence.text.clone()}
            </text>
            {gold.shapes}
            {submitted.shapes}
        </svg>
    }
    .into_any()
}
