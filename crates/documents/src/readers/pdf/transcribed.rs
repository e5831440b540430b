//! Puts what was recognised on a page beside what is typed on it, so that both are laid out as any other text is.

use hayro_font::kurbo::{Affine, Point, Rect, Vec2};

use super::fragments::Fragment;
use super::page::Page;
use super::place::{ASCENT, CELL_GAP, DESCENT, Placed};
use super::scans::Scan;
use super::words::{Words, is_right_to_left};
use crate::extracted::Prose;
use crate::transcript::{Scans, TranscribedLine, TranscribedWord, Transcript};
use crate::word_boxes::{WordBox, pack};
use hare_core::corpus::offsets::CharRange;
use hare_core::corpus::origin::RecognisedPage;

/// So many typed words at most are looked for among the recognised ones. A stamp has far fewer.
const MOST_TYPED_WORDS: usize = 2000;

fn rectangle([left, top, right, bottom]: [f32; 4]) -> Rect {
    Rect::new(left.into(), top.into(), right.into(), bottom.into())
}

impl Page {
    /// A picture's page, which has no text but what is recognised.
    pub fn of_picture() -> Self {
        Self { scan: Scan::Yes, ..Self::default() }
    }

    /// The page is then as it was turned to be read. What is typed stays, since it is exact.
    pub fn add_transcript(&mut self, transcript: &Transcript) {
        let straightening = Affine::new(transcript.straightening);
        if self.is_garbled() {
            self.fragments.retain(|fragment| fragment.is_entry);
        }
        let typed: Vec<Fragment> = self.fragments.iter().map(|fragment| moved(fragment, straightening)).collect();
        let level = typed.iter().filter(|fragment| fragment.place.direction.is_along_an_edge());
        let taken: Vec<Rect> = level.flat_map(|own| own.text.boxes()).copied().take(MOST_TYPED_WORDS).collect();
        let is_typed = |word: &TranscribedWord| taken.iter().any(|own| own.contains(rectangle(word.bounds).center()));
        self.fragments.clear();
        for line in transcript.lines.iter().filter(|line| !line.is_noise()) {
            let words: Vec<&TranscribedWord> = line.words.iter().filter(|word| !is_typed(word)).collect();
            match line.baseline {
                Some(baseline) => self.fragments.extend(level_fragments(line, baseline.into(), words)),
                None => self.fragments.extend(upright_fragment(line, &words)),
            }
        }
        self.fragments.extend(typed);
        self.strokes.clear();
        self.height = transcript.height;
        self.scan = Scan::No;
    }
}

fn moved(fragment: &Fragment, map: Affine) -> Fragment {
    let mut text = fragment.text.clone();
    text.move_boxes(map);
    Fragment { text, place: fragment.place.moved(map), ..*fragment }
}

/// A fragment's text is as drawn, from left to right whatever the script.
fn as_drawn(word: &str) -> String {
    if word.starts_with(is_right_to_left) { word.chars().rev().collect() } else { word.to_owned() }
}

/// One for each of the line's cells.
fn level_fragments(line: &TranscribedLine, baseline: f64, mut words: Vec<&TranscribedWord>) -> Vec<Fragment> {
    let size = f64::from(line.size);
    words.sort_by(|a, b| a.bounds[0].total_cmp(&b.bounds[0]));
    let mut fragments: Vec<Fragment> = Vec::new();
    for word in words {
        let ink = rectangle(word.bounds);
        if fragments.last().is_none_or(|last| ink.x0 - last.place.right > CELL_GAP * size) {
            let place = Placed::new(Point::new(ink.x0, baseline), Vec2::new(1.0, 0.0), 0.0, size);
            fragments.push(Fragment::new(Words::default(), place));
        }
        if let Some(fragment) = fragments.last_mut() {
            let bounds = Rect::new(ink.x0, baseline - ASCENT * size, ink.x1, baseline + DESCENT * size);
            fragment.text.part(' ');
            fragment.text.push(&as_drawn(&word.text), bounds);
            fragment.place.right = ink.x1;
        }
    }
    fragments
}

fn upright_fragment(line: &TranscribedLine, words: &[&TranscribedWord]) -> Option<Fragment> {
    let (first, last) = (rectangle(words.first()?.bounds), rectangle(words.last()?.bounds));
    let whole = first.union(last);
    let (origin, forward) = match last.y0 < first.y0 {
        true => (Point::new(whole.x1, whole.y1), Vec2::new(0.0, -1.0)),
        false => (whole.origin(), Vec2::new(0.0, 1.0)),
    };
    let mut text = Words::default();
    for word in words {
        text.part(' ');
        text.push(&as_drawn(&word.text), rectangle(word.bounds));
    }
    Some(Fragment::new(text, Placed::new(origin, forward, whole.height(), line.size.into())))
}

/// Moves the recognised pages' words back to where a viewer shows them, and notes those pages.
pub fn finish(prose: &mut Prose, scans: &Scans) {
    let mut boxes: Vec<Vec<WordBox>> = vec![Vec::new(); prose.page_starts.len()];
    for place in &mut prose.word_places {
        let Some(Ok(transcript)) = scans.transcripts.get(&place.page) else { continue };
        let shown = Affine::new(transcript.straightening).inverse().transform_rect_bbox(rectangle(place.bounds));
        place.bounds = [shown.x0, shown.y0, shown.x1, shown.y1].map(|points| points as f32);
        let index = place.page as usize - 1;
        let start = prose.page_starts[index];
        let range = CharRange::new(place.range.start - start, place.range.end - start);
        boxes[index].push(WordBox { range, bounds: place.bounds });
    }
    for (page, boxes) in (1..).zip(boxes) {
        if let Some(Ok(transcript)) = scans.transcripts.get(&page) {
            prose.recognised_pages.push(RecognisedPage { page, is_poor: transcript.is_poor(), boxes: pack(&boxes) });
        }
    }
}
