//! Gathers glyphs into fragments: stretches of a line with no wide gap. Distances in constants are in ems.

use std::borrow::Cow;

use hayro_font::kurbo::Rect;
use unicode_normalization::char::compose;

use super::canvas::Drawn;
use super::place::{CELL_GAP, FRAGMENT_GAP, Placed, WORD_GAP, rows};
use super::shifts::{self, Letter};
use super::words::{Words, is_right_to_left};
use crate::readers::scripts::placed;

/// How wide a space can grow in a narrow, justified column.
const STRETCHED_SPACE: f64 = 8.0;
/// In letters.
const USUAL_LINE: usize = 96;

/// Its text is as drawn, from left to right whatever the script.
#[derive(Clone, Debug)]
pub struct Fragment {
    pub text: Words,
    pub place: Placed,
    /// From its first baseline to its last, in points: more than 0 for a cell that wraps.
    pub depth: f64,
    /// It is a whole row of a table, with a tab after each cell.
    pub is_row: bool,
    /// It was filled in, so it is no running line or line number, and no part of the word beside it.
    pub is_entry: bool,
}

impl Fragment {
    pub fn new(text: Words, place: Placed) -> Self {
        Self { text, place, depth: 0.0, is_row: false, is_entry: false }
    }

    /// Cuts upright text wherever `key` differs between the boxes of two words. An entry stays whole.
    pub fn split_by(&self, key: impl Fn(Rect) -> usize) -> Vec<(usize, Self)> {
        let mut parts: Vec<(usize, Self)> = Vec::new();
        for (word, bounds) in self.text.each() {
            let key = key(bounds);
            if parts.last().is_none_or(|(last_key, _)| *last_key != key && !self.is_entry) {
                parts.push((
                    key,
                    Self { text: Words::default(), place: Placed { left: bounds.x0, ..self.place }, ..*self },
                ));
            }
            if let Some((_, part)) = parts.last_mut() {
                part.text.part(' ');
                part.text.push(word, bounds);
                part.place.right = bounds.x1;
            }
        }
        parts
    }

    /// One fragment from those of a line, which are in order from the left. There is at least one.
    pub fn of_line(parts: &[&Self], wide_gap: char) -> Self {
        let longest = parts.iter().max_by_key(|part| part.text.len()).unwrap_or(&parts[0]);
        let mut line = Self { place: Placed { left: parts[0].place.left, ..longest.place }, ..parts[0].clone() };
        line.place.right = parts[0].place.right;
        for pair in parts.windows(2) {
            let (last, part) = (pair[0], pair[1]);
            let gap = (part.place.left - line.place.right) / line.place.size;
            let touches = (-1.0..=WORD_GAP).contains(&gap) && !last.is_entry && !part.is_entry;
            let shift = shifts::between(&part.place, &last.place).filter(|_| touches);
            let digits_meet = last.text.ends_with(char::is_numeric) && part.text.starts_with(char::is_numeric);
            if gap > CELL_GAP {
                line.text.part(wide_gap);
            } else if !touches || (digits_meet && shift.is_none() && last.place.drop_to(&part.place).abs() > 0.07) {
                line.text.part(' ');
            }
            match (shift, part.text.boxes()) {
                (Some(shift), &[bounds]) => line.text.push(&placed(&last.text, shift, &part.text), bounds),
                _ => line.text.append(&part.text),
            }
            line.place.right = line.place.right.max(part.place.right);
            line.depth = line.depth.max(part.depth);
            line.is_row |= part.is_row;
        }
        line
    }
}

/// The positions in `fragments` of those that are `wanted`, in rows from the top, each from the left.
pub fn in_rows(fragments: &[Fragment], wanted: impl Fn(&Fragment) -> bool) -> Vec<Vec<usize>> {
    let mut order: Vec<usize> = (0..fragments.len()).filter(|&at| wanted(&fragments[at])).collect();
    order.sort_by(|&a, &b| fragments[a].place.baseline.total_cmp(&fragments[b].place.baseline));
    let mut found: Vec<Vec<usize>> = rows(&order, |&at| fragments[at].place).map(<[_]>::to_vec).collect();
    for row in &mut found {
        row.sort_by(|&a, &b| fragments[a].place.left.total_cmp(&fragments[b].place.left));
    }
    found
}

/// `glyphs` are in the order of drawing, and so are the fragments.
pub fn gather(glyphs: &[Drawn]) -> Vec<Fragment> {
    let mut fragments = Vec::new();
    let mut open: Option<Open> = None;
    // The width of the spaces since the last letter, and whether the pen was set down anew.
    let mut spaces = None;
    let mut has_moved = false;
    for glyph in glyphs {
        has_moved |= glyph.has_moved;
        if glyph.text.bytes().all(|byte| byte == b' ') {
            if !glyph.text.is_empty() {
                *spaces.get_or_insert(0.0) += glyph.place.width();
            }
            continue;
        }
        let is_one_space = spaces.is_some_and(|width| width < FRAGMENT_GAP * glyph.place.size);
        let widest_gap = if is_one_space && !has_moved { STRETCHED_SPACE } else { FRAGMENT_GAP };
        match &mut open {
            Some(open) if open.takes(glyph, widest_gap) => open.extend(glyph, spaces),
            _ => fragments.extend(open.replace(Open::new(glyph)).map(Open::close)),
        }
        (spaces, has_moved) = (None, false);
    }
    fragments.extend(open.map(Open::close));
    // Bold and shadows can be made by drawing the same text again, a little aside.
    fragments.dedup_by(|again, first| {
        let is_near = (again.place.left - first.place.left).abs() < 0.1 * first.place.size;
        is_near && *again.text == *first.text && again.place.is_level_with(&first.place)
    });
    fragments
}

/// TeX draws an accent as a glyph of its own, over or under its letter.
fn accented(letter: char, accent: char) -> Option<char> {
    let combining = match accent {
        '`' => '\u{300}',
        '´' => '\u{301}',
        'ˆ' => '\u{302}',
        '˜' => '\u{303}',
        '¯' => '\u{304}',
        '˘' => '\u{306}',
        '˙' => '\u{307}',
        '¨' => '\u{308}',
        '˚' => '\u{30a}',
        '˝' => '\u{30b}',
        'ˇ' => '\u{30c}',
        '¸' => '\u{327}',
        '˛' => '\u{328}',
        _ => return None,
    };
    compose(if letter == 'ı' { 'i' } else { letter }, combining)
}

fn letter(glyph: &Drawn, is_spaced: bool) -> Letter<'_> {
    // A ligature's letters are in reading order, and the whole line will be turned round.
    let is_turned = glyph.text.starts_with(is_right_to_left);
    let text = if is_turned { Cow::Owned(glyph.text.chars().rev().collect()) } else { Cow::Borrowed(&*glyph.text) };
    Letter { text, glyph, is_spaced }
}

/// The fragment that is being gathered. It has at least one letter.
struct Open<'a> {
    letters: Vec<Letter<'a>>,
    place: Placed,
    last: Placed,
}

impl<'a> Open<'a> {
    fn new(glyph: &'a Drawn) -> Self {
        let mut letters = Vec::with_capacity(USUAL_LINE);
        letters.push(letter(glyph, false));
        Self { letters, place: glyph.place, last: glyph.place }
    }

    fn takes(&self, glyph: &Drawn, widest_gap: f64) -> bool {
        let (last, next) = (&self.last, &glyph.place);
        let em = next.size.max(last.size);
        let gap = next.left - self.place.right;
        // A wide letter starts a little before its accent.
        let step_back = if glyph.text.starts_with(is_right_to_left) { 0.0 } else { 0.3 * em };
        let is_drop_capital = last.size > 1.8 * next.size && self.letters.len() == 1;
        let is_shifted = || shifts::between(next, &self.place).or(shifts::between(&self.place, next)).is_some();
        // What is written on a blank must come before the next label.
        let ends_blank =
            || &*glyph.text != "_" && self.letters.iter().rev().take_while(|it| it.text == "_").count() > 2;
        next.direction == last.direction
            && (next.is_level_with(&self.place) || is_drop_capital || (gap < 0.4 * em && is_shifted()))
            && next.left >= last.left - step_back
            && gap < widest_gap * next.size.min(last.size).max(0.7 * em)
            && !ends_blank()
    }

    fn extend(&mut self, glyph: &'a Drawn, spaces: Option<f64>) {
        let (last, next) = (self.last, glyph.place);
        let gap = next.left - self.place.right;
        let overlaps = gap < -0.5 * next.width().min(last.width());
        if !(overlaps && (self.repeats(glyph) || self.merge_accent(&glyph.text))) {
            // Some programs kern with a space that they then take back.
            let has_space = spaces.is_some_and(|width| gap > 0.04 * next.size || width == 0.0);
            self.letters.push(letter(glyph, has_space || gap > WORD_GAP * next.size.max(last.size)));
        }
        // A line may start with a note's number or a large capital, so its first few glyphs can still set its size.
        if self.letters.len() <= shifts::LONGEST_PREFIX && glyph.text.starts_with(char::is_alphanumeric) {
            let is_at_start = self.place.width() < 1.2 * self.place.size && glyph.text.starts_with(char::is_alphabetic);
            let follows_mark = shifts::between(&self.place, &next).is_some();
            if follows_mark || (is_at_start && shifts::between(&next, &self.place).is_none()) {
                self.place.size = next.size;
                self.place.baseline = next.baseline;
            }
        }
        self.place.right = self.place.right.max(next.right);
        self.last = next;
    }

    fn repeats(&self, glyph: &Drawn) -> bool {
        let is_near = (glyph.place.left - self.last.left).abs() < 0.1 * glyph.place.size;
        let is_level = self.last.drop_to(&glyph.place).abs() < 0.2;
        is_near && is_level && self.letters.last().is_some_and(|last| last.glyph.text == glyph.text)
    }

    fn merge_accent(&mut self, text: &str) -> bool {
        let Some(last) = self.letters.last_mut() else { return false };
        let (Ok(before), Ok(next)) = (last.text.parse::<char>(), text.parse::<char>()) else { return false };
        let Some(letter) = accented(next, before).or_else(|| accented(before, next)) else { return false };
        last.text = Cow::Owned(letter.into());
        true
    }

    fn close(self) -> Fragment {
        Fragment::new(shifts::spell(&self.letters), self.place)
    }
}
