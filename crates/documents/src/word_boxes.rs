//! The boxes of one page's words, and the short form in which a document keeps those of a scan.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

use hare_core::corpus::offsets::CharRange;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WordBox {
    /// From the start of the page's text.
    pub range: CharRange,
    /// Left, top, right and bottom, in points from the top left corner of the page as a viewer crops and turns it.
    pub bounds: [f32; 4],
}

/// Six whole numbers for each: its distance from the word before, its length, and its left, top, width and height.
pub fn pack(boxes: &[WordBox]) -> String {
    let mut packed = String::new();
    let mut reached = 0;
    for WordBox { range, bounds } in boxes {
        let [left, top, right, bottom] = bounds.map(|points| points.round() as u32);
        let (width, height) = (right.saturating_sub(left), bottom.saturating_sub(top));
        let gap = range.start.saturating_sub(reached);
        let _ = write!(packed, "{gap} {} {left} {top} {width} {height} ", range.len());
        reached = range.end;
    }
    packed.pop();
    packed
}

/// What is damaged is read as far as it goes.
pub fn unpack(packed: &str) -> Vec<WordBox> {
    let numbers: Vec<u32> = packed.split(' ').map_while(|number| number.parse().ok()).collect();
    let mut boxes = Vec::new();
    let mut reached = 0_u32;
    for &[gap, length, left, top, width, height] in numbers.as_chunks().0 {
        let start = reached.saturating_add(gap);
        reached = start.saturating_add(length);
        let [left, top, width, height] = [left, top, width, height].map(|points| points as f32);
        boxes.push(WordBox { range: CharRange::new(start, reached), bounds: [left, top, left + width, top + height] });
    }
    boxes
}

/// Whether `next` goes on from `run` along one line, which runs across the page or, on a turned one, down it.
fn continues(run: [f32; 4], next: [f32; 4]) -> bool {
    [(0, 1), (1, 0)].into_iter().any(|(along, across)| {
        let thickness = next[across + 2] - next[across];
        let drift = (next[across] - run[across]).abs() + (next[across + 2] - run[across + 2]).abs();
        let gap = (next[along] - run[along + 2]).max(run[along] - next[along + 2]);
        drift < 0.5 * thickness && gap < 1.5 * thickness
    })
}

/// A box for each line's worth of the words that `range` touches. `words` are in the order of the text.
pub fn covering(words: &[WordBox], range: CharRange) -> Vec<[f32; 4]> {
    let mut runs: Vec<[f32; 4]> = Vec::new();
    for WordBox { bounds, .. } in words.iter().filter(|word| word.range.overlaps(range)) {
        match runs.last_mut() {
            Some(run) if continues(*run, *bounds) => {
                *run = [run[0].min(bounds[0]), run[1].min(bounds[1]), run[2].max(bounds[2]), run[3].max(bounds[3])];
            }
            _ => runs.push(*bounds),
        }
    }
    runs
}

/// The word that is meant by pointing at a place. Beside a line, that is the line's own end.
pub fn nearest(words: &[WordBox], [x, y]: [f32; 2]) -> Option<CharRange> {
    const WEIGHT_OF_ANOTHER_LINE: f32 = 20.0;
    let is_wide = |word: &&WordBox| word.bounds[2] - word.bounds[0] > word.bounds[3] - word.bounds[1];
    let is_level = 2 * words.iter().filter(is_wide).count() >= words.len();
    let distance = |word: &WordBox| {
        let [left, top, right, bottom] = word.bounds;
        let (across, down) = ((left - x).max(x - right).max(0.0), (top - y).max(y - bottom).max(0.0));
        if is_level { across + WEIGHT_OF_ANOTHER_LINE * down } else { down + WEIGHT_OF_ANOTHER_LINE * across }
    };
    Some(words.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?.range)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn word(start: u32, end: u32, bounds: [f32; 4]) -> WordBox {
        WordBox { range: CharRange::new(start, end), bounds }
    }

    #[test]
    fn a_range_has_a_box_for_each_line_and_a_point_beside_a_line_means_its_end() {
        let words = [
            word(0, 3, [0.0, 0.0, 30.0, 10.0]),
            word(4, 9, [35.0, 0.0, 90.0, 10.0]),
            word(10, 12, [0.0, 14.0, 20.0, 24.0]),
        ];
        assert_eq!(covering(&words, CharRange::new(2, 11)), [[0.0, 0.0, 90.0, 10.0], [0.0, 14.0, 20.0, 24.0]]);
        assert_eq!(covering(&words, CharRange::new(3, 10)), [words[1].bounds]);
        assert_eq!(nearest(&words, [80.0, 19.0]), Some(words[2].range));
    }

    #[test]
    fn boxes_are_kept_to_the_point() {
        let packed = pack(&[word(0, 3, [10.2, 20.0, 29.8, 30.0]), word(5, 9, [-2.0, 40.0, 25.0, 50.0])]);
        assert_eq!(packed, "0 3 10 20 20 10 2 4 0 40 25 10");
        assert_eq!(unpack(&packed), [word(0, 3, [10.0, 20.0, 30.0, 30.0]), word(5, 9, [0.0, 40.0, 25.0, 50.0])]);
    }
}
