//! Puts what was filled in or typed over a page beside the text that it answers. Distances in constants are in ems.

use hayro_font::kurbo::Rect;

use super::fields::{TICKED, UNTICKED};
use super::fragments::Fragment;
use super::place::{ASCENT, Direction, Placed};
use super::words::Words;

/// In points, for a field whose own type is not known.
const USUAL_SIZE: f64 = 10.0;
const LETTER_WIDTH: f64 = 0.5;
/// How many fragments on a field's rows, or above it, are tried as its label.
const MOST_LABELS: usize = 128;

/// A field's answer, or a typed remark.
pub struct Entry {
    /// In the viewer's space.
    bounds: Rect,
    fragment: Fragment,
}

impl Entry {
    /// From what its appearance draws. `None` if that is no text.
    pub fn drawn(lines: &[Fragment], bounds: Rect) -> Option<Self> {
        let mut text = Words::default();
        for line in lines {
            text.part(' ');
            text.append(&line.text);
        }
        Self::new(text, bounds, lines.first()?.place.size)
    }

    /// From its value, which is set as a viewer might set it. `None` if that is blank.
    pub fn typed(value: &str, bounds: Rect) -> Option<Self> {
        let size = USUAL_SIZE.min(bounds.height());
        let top = first_baseline(bounds, size) - ASCENT * size;
        let mut text = Words::default();
        let (mut x, mut y) = (bounds.x0, top);
        for word in value.split_ascii_whitespace() {
            let width = (LETTER_WIDTH * size * word.chars().count() as f64).min(bounds.width());
            if x + width > bounds.x1 {
                (x, y) = (bounds.x0, (y + size).min(bounds.y1 - size));
            }
            text.part(' ');
            text.push(word, Rect::new(x, y, x + width, y + size));
            x += width + LETTER_WIDTH * size;
        }
        Self::new(text, bounds, size)
    }

    pub fn tick(is_ticked: bool, bounds: Rect) -> Option<Self> {
        let mut text = Words::default();
        text.push(if is_ticked { TICKED } else { UNTICKED }, bounds);
        Self::new(text, bounds, USUAL_SIZE.min(bounds.height()))
    }

    fn new(text: Words, bounds: Rect, size: f64) -> Option<Self> {
        let inked = text.boxes().iter().copied().reduce(|all, word| all.union(word))?.intersect(bounds);
        let baseline = first_baseline(bounds, size);
        let place = Placed { direction: Direction::UPRIGHT, left: inked.x0, right: inked.x1, baseline, size };
        Some(Self { bounds, fragment: Fragment { is_entry: true, ..Fragment::new(text, place) } })
    }

    pub fn is_answer(&self) -> bool {
        *self.fragment.text != *UNTICKED
    }

    /// The nearest text on its first row that has any, or else the nearest above it. `labels` are sorted by baseline.
    fn label(&self, labels: &[(usize, Placed)]) -> Option<(usize, Placed)> {
        let own = &self.fragment.place;
        let frame = Placed { left: self.bounds.x0, right: self.bounds.x1, ..*own };
        let (above, rest) = labels.split_at(labels.partition_point(|(_, label)| label.baseline < self.bounds.y0 + 1.0));
        let lowest = (self.bounds.y1 + 0.3 * own.size).min(own.baseline + 4.0 * own.size);
        let beside = rest.iter().take(MOST_LABELS).take_while(|(_, label)| label.baseline < lowest);
        let distance = |label: &Placed| label.gap_to(&frame).max(0.0) + 4.0 * (label.baseline - own.baseline).abs();
        let is_nearer = |a: &&(usize, Placed), b: &&(usize, Placed)| distance(&a.1).total_cmp(&distance(&b.1));
        beside.min_by(is_nearer).or_else(|| above.iter().rev().take(MOST_LABELS).min_by(is_nearer)).copied()
    }
}

/// One line is centred in its field, and several start at the top.
fn first_baseline(bounds: Rect, size: f64) -> f64 {
    if bounds.height() < 2.5 * size { bounds.center().y + 0.3 * size } else { bounds.y0 + size }
}

/// Gives the fragments in the order of drawing, with each entry as if it had been drawn with its label.
pub fn insert(entries: Vec<Entry>, fragments: Vec<Fragment>) -> Vec<Fragment> {
    if entries.is_empty() {
        return fragments;
    }
    let places = fragments.iter().map(|fragment| fragment.place).enumerate();
    let mut labels: Vec<_> = places.filter(|(_, place)| place.is_upright()).collect();
    labels.sort_by(|a, b| a.1.baseline.total_cmp(&b.1.baseline));
    let mut ordered: Vec<(usize, Fragment)> = fragments.into_iter().enumerate().collect();
    for mut entry in entries {
        let label = entry.label(&labels);
        if let Some((_, label)) = label.filter(|(_, label)| label.baseline > entry.bounds.y0) {
            entry.fragment.place.baseline = label.baseline;
            entry.fragment.place.size = label.size;
        }
        ordered.push((label.map_or(usize::MAX, |(at, _)| at), entry.fragment));
    }
    ordered.sort_by(|(a_label, a), (b_label, b)| {
        let by_place = a.place.baseline.total_cmp(&b.place.baseline).then(a.place.left.total_cmp(&b.place.left));
        a_label.cmp(b_label).then(by_place)
    });
    ordered.into_iter().map(|(_, fragment)| fragment).collect()
}
