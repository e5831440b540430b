//! Gathers glyphs into fragments: stretches of a line with no wide gap. Distances in constants are in ems.

use hayro_font::kurbo::{Point, Vec2};
use unicode_normalization::char::compose;

/// A wider gap is a space. Justified text shrinks its spaces to about a sixth.
pub const WORD_GAP: f64 = 0.14;
/// A wider gap may be the gutter between columns.
const FRAGMENT_GAP: f64 = 0.8;
/// How wide a space can grow in a narrow, justified column.
const STRETCHED_SPACE: f64 = 8.0;
/// Superscripts and subscripts stay within this of the baseline.
pub const SAME_LINE: f64 = 0.5;

/// The direction of writing, rounded so that the skewed lines of a recognised scan share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Direction {
    right: i8,
    down: i8,
}

impl Direction {
    pub const UPRIGHT: Self = Self { right: 4, down: 0 };
}

/// Where text lies, with the page turned so that it runs to the right, and later lines are at greater `baseline`.
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub direction: Direction,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    pub size: f64,
}

impl Placed {
    /// `forward` has length 1.
    pub fn new(origin: Point, forward: Vec2, width: f64, size: f64) -> Self {
        let direction = Direction { right: (forward.x * 4.0).round() as i8, down: (forward.y * 4.0).round() as i8 };
        let is_along_an_edge = direction.right == 0 || direction.down == 0;
        let forward = if is_along_an_edge { forward.round() } else { forward };
        let left = forward.dot(origin.to_vec2());
        Self { direction, left, right: left + width, baseline: forward.cross(origin.to_vec2()), size }
    }

    pub fn width(&self) -> f64 {
        self.right - self.left
    }

    pub fn is_level_with(&self, other: &Self) -> bool {
        (self.baseline - other.baseline).abs() < SAME_LINE * self.size.max(other.size)
    }
}

/// Its text is as drawn, from left to right whatever the script.
#[derive(Debug)]
pub struct Fragment {
    pub text: String,
    pub place: Placed,
}

/// Glyphs that are to be read as other text.
struct Replacement {
    text: String,
    depth: usize,
    place: Option<Placed>,
}

#[derive(Default)]
pub struct Collector {
    fragments: Vec<Fragment>,
    last_glyph: Option<Placed>,
    /// The width of the spaces drawn since the last glyph.
    spaces: Option<f64>,
    /// The pen was set down anew since the last glyph.
    has_moved: bool,
    marked_depth: usize,
    replacement: Option<Replacement>,
}

pub fn is_right_to_left(character: char) -> bool {
    matches!(character, '\u{590}'..='\u{8ff}') && !character.is_numeric()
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

impl Collector {
    pub fn move_pen(&mut self) {
        self.has_moved = true;
    }

    pub fn begin_marked(&mut self, actual_text: Option<String>) {
        self.marked_depth += 1;
        if self.replacement.is_none() {
            self.replacement = actual_text.map(|text| Replacement { text, depth: self.marked_depth, place: None });
        }
    }

    pub fn end_marked(&mut self) {
        let ended = self.replacement.take_if(|replacement| replacement.depth >= self.marked_depth);
        if let Some(Replacement { text, place: Some(place), .. }) = ended {
            self.add(&text, place);
        }
        self.marked_depth = self.marked_depth.saturating_sub(1);
    }

    pub fn add(&mut self, text: &str, glyph: Placed) {
        if let Some(replacement) = &mut self.replacement {
            let place = replacement.place.get_or_insert(glyph);
            place.left = place.left.min(glyph.left);
            place.right = place.right.max(glyph.right);
        } else if text.bytes().all(|byte| byte == b' ') {
            if !text.is_empty() {
                *self.spaces.get_or_insert(0.0) += glyph.width();
            }
        } else if text.starts_with(is_right_to_left) {
            // A ligature's letters are in reading order, and the whole line will be turned round.
            self.add_visible(&text.chars().rev().collect::<String>(), glyph);
        } else {
            self.add_visible(text, glyph);
        }
    }

    fn add_visible(&mut self, text: &str, glyph: Placed) {
        let spaces = self.spaces.take();
        let is_one_space = spaces.is_some_and(|width| width < FRAGMENT_GAP * glyph.size);
        let has_moved = std::mem::take(&mut self.has_moved);
        let widest_gap = if is_one_space && !has_moved { STRETCHED_SPACE } else { FRAGMENT_GAP };
        match (self.last_glyph.replace(glyph), self.fragments.last_mut()) {
            (Some(last), Some(fragment)) if continues(fragment, &last, &glyph, text, widest_gap) => {
                fragment.extend(text, &last, &glyph, spaces);
            }
            _ => self.fragments.push(Fragment { text: text.to_owned(), place: glyph }),
        }
    }

    pub fn finish(mut self) -> Vec<Fragment> {
        self.marked_depth = 0;
        self.end_marked();
        // Bold and shadows can be made by drawing the same text again, a little aside.
        self.fragments.dedup_by(|again, first| {
            let is_near = (again.place.left - first.place.left).abs() < 0.1 * first.place.size;
            is_near && again.text == first.text && again.place.is_level_with(&first.place)
        });
        self.fragments
    }
}

fn continues(fragment: &Fragment, last: &Placed, glyph: &Placed, text: &str, widest_gap: f64) -> bool {
    let em = glyph.size.max(last.size);
    // A wide letter starts a little before its accent.
    let step_back = if text.starts_with(is_right_to_left) { 0.0 } else { 0.3 * em };
    let is_drop_capital = last.size > 1.8 * glyph.size && fragment.text.chars().nth(1).is_none();
    glyph.direction == last.direction
        && (glyph.is_level_with(&fragment.place) || is_drop_capital)
        && glyph.left >= last.left - step_back
        && glyph.left - fragment.place.right < widest_gap * glyph.size.min(last.size).max(0.7 * em)
}

impl Fragment {
    fn extend(&mut self, text: &str, last: &Placed, glyph: &Placed, spaces: Option<f64>) {
        let gap = glyph.left - self.place.right;
        let overlaps = gap < -0.5 * glyph.width().min(last.width());
        let is_repeated = overlaps && self.text.ends_with(text) && (glyph.left - last.left).abs() < 0.1 * glyph.size;
        if !(is_repeated || overlaps && self.merge_accent(text)) {
            // Some programs kern with a space that they then take back.
            let has_space = spaces.is_some_and(|width| gap > 0.04 * glyph.size || width == 0.0);
            if has_space || gap > WORD_GAP * glyph.size.max(last.size) || self.meets_note_mark(text, last, glyph) {
                self.text.push(' ');
            }
            self.text.push_str(text);
        }
        // A line may start with a note's number or a large capital, so its first few glyphs can still set its size.
        if self.place.width() < 1.2 * self.place.size && text.starts_with(char::is_alphabetic) {
            let is_subscript = glyph.size < self.place.size && glyph.baseline > self.place.baseline;
            if !is_subscript {
                self.place.size = glyph.size;
                self.place.baseline = glyph.baseline;
            }
        }
        self.place.right = self.place.right.max(glyph.right);
    }

    fn merge_accent(&mut self, text: &str) -> bool {
        let (Some(before), Ok(next)) = (self.text.chars().next_back(), text.parse::<char>()) else { return false };
        let Some(letter) = accented(next, before).or_else(|| accented(before, next)) else { return false };
        self.text.pop();
        self.text.push(letter);
        true
    }

    /// A raised number is no part of the word before or after it, though it is of a unit such as m².
    fn meets_note_mark(&self, text: &str, last: &Placed, glyph: &Placed) -> bool {
        let rise = last.baseline - glyph.baseline;
        if rise > 0.2 * last.size && glyph.size < last.size {
            let letters = self.text.chars().rev().take(4).take_while(|character| character.is_alphabetic()).count();
            return letters == 4 && text.starts_with(char::is_numeric);
        }
        let is_lowered = -rise > 0.2 * glyph.size && glyph.size > last.size;
        is_lowered && self.text.len() <= 3 && self.text.chars().all(char::is_numeric)
    }
}
