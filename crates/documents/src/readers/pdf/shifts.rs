//! Spells out a fragment's letters, with its superscripts and subscripts set off from what they stand beside.

use std::borrow::Cow;

use hayro_font::kurbo::Rect;

use super::canvas::{Drawn, Ink};
use super::place::Placed;
use super::words::Words;
use crate::readers::scripts::{Position, placed};

/// A note's number or an isotope's mass, before the first word of a line, has no more glyphs than this.
pub const LONGEST_PREFIX: usize = 8;
/// More is small print beside large, as after a drop capital.
const LONGEST_SHIFT: usize = 24;

pub struct Letter<'a> {
    pub text: Cow<'a, str>,
    pub glyph: &'a Drawn,
    /// A space comes before it.
    pub is_spaced: bool,
}

/// How `part` is shifted, if it is in smaller type beside `host`.
pub fn between(part: &Placed, host: &Placed) -> Option<Position> {
    if part.size > 0.92 * host.size || part.size < 0.4 * host.size {
        return None;
    }
    match host.drop_to(part) {
        -0.75..-0.15 => Some(Position::Raised),
        0.07..0.65 => Some(Position::Lowered),
        _ => None,
    }
}

impl Letter<'_> {
    fn place(&self) -> &Placed {
        &self.glyph.place
    }

    fn push_to(&self, words: &mut Words) {
        if self.is_spaced {
            words.part(' ');
        }
        words.push(&self.text, self.glyph.bounds);
    }

    fn is_digit(&self) -> bool {
        self.text.bytes().all(|byte| byte.is_ascii_digit())
    }

    fn can_host(&self) -> bool {
        self.text.starts_with(char::is_alphanumeric)
    }

    /// Whether it starts a superscript or a subscript of `host`.
    fn shift(&self, host: &Letter) -> Option<Position> {
        let drop = host.place().drop_to(self.place());
        if drop.abs() < 0.07 {
            return None;
        }
        let smaller = between(self.place(), host.place());
        if self.is_spaced {
            // Recognition gives each word a size and a baseline of its own.
            return smaller.filter(|&shift| shift == Position::Raised && self.glyph.ink != Ink::Clear);
        }
        // The A of LaTeX's name is tucked over the L.
        let is_tucked = self.text == "A" && self.place().left < host.place().right - 0.2 * host.place().size;
        // Plain programs raise an exponent and leave its size.
        let is_exponent = host.is_digit() && (self.is_digit() || ["-", "−"].contains(&&*self.text)) && drop < -0.25;
        smaller.filter(|_| !is_tucked).or(is_exponent.then_some(Position::Raised))
    }
}

pub fn spell(letters: &[Letter]) -> Words {
    let mut words = Words::with_capacity(letters.len());
    // Nearly every line is all on one baseline.
    if letters.iter().all(|letter| letter.place().baseline == letters[0].place().baseline) {
        letters.iter().for_each(|letter| letter.push_to(&mut words));
        words.trim_end();
        return words;
    }
    let is_after_prefix = |letter: &&Letter| letter.can_host() && between(letters[0].place(), letter.place()).is_some();
    let mut host = letters.iter().take(LONGEST_PREFIX).find(is_after_prefix);
    let mut rest = letters;
    while let Some(first) = rest.first() {
        let shift = host.and_then(|host| Some((first.shift(host)?, host.place())));
        let count = shift.map_or(1, |(shift, host)| {
            let is_alike = |letter: &&Letter| {
                between(letter.place(), host) == Some(shift) || first.place().drop_to(letter.place()).abs() < 0.02
            };
            rest.iter().take_while(is_alike).count().max(1)
        });
        let taken = match shift {
            Some((shift, host)) if count <= LONGEST_SHIFT => push_shifted(&mut words, rest, count, shift, host),
            _ => {
                if shift.is_some() && first.is_digit() {
                    words.part(' ');
                }
                for letter in &rest[..count] {
                    letter.push_to(&mut words);
                    host = if letter.can_host() { Some(letter) } else { host };
                }
                count
            }
        };
        rest = &rest[taken..];
    }
    words.trim_end();
    words
}

/// The first `count` letters of `rest` are shifted. Gives how many were written, which is more for a fraction.
fn push_shifted(words: &mut Words, rest: &[Letter], count: usize, shift: Position, host: &Placed) -> usize {
    let is_numerator = shift == Position::Raised && rest[..count].iter().all(Letter::is_digit);
    let has_slash = is_numerator && rest.get(count).is_some_and(|next| ["/", "⁄"].contains(&&*next.text));
    let is_small_digit = |letter: &&Letter| letter.is_digit() && letter.place().size < 0.92 * host.size;
    let denominator = if has_slash { rest[count + 1..].iter().take_while(is_small_digit).count() } else { 0 };
    if denominator > 0 {
        let fraction = &rest[..count + 1 + denominator];
        if rest[0].is_spaced || words.ends_with(char::is_alphanumeric) {
            words.part(' ');
        }
        let (text, bounds) = together(fraction);
        words.push(&text.replace(' ', "").replace('⁄', "/"), bounds);
        return fraction.len();
    }
    // A raised number is no part of the word before or after it, though it is of a unit such as m².
    let is_number = shift == Position::Raised && rest[0].is_digit();
    let follows_word = words.chars().rev().take(4).take_while(|character| character.is_alphabetic()).count() == 4;
    let starts_note = is_number && words.is_empty();
    if rest[0].is_spaced || (is_number && follows_word) {
        words.part(' ');
    }
    let (text, bounds) = together(&rest[..count]);
    let written = placed(words, shift, &text);
    words.push(&written, bounds);
    let would_fuse =
        written.ends_with(|last: char| last.is_ascii_digit()) && rest.get(count).is_some_and(Letter::is_digit);
    if starts_note || would_fuse {
        words.part(' ');
    }
    count
}

/// There is at least one letter.
fn together(letters: &[Letter]) -> (String, Rect) {
    let mut text = letters[0].text.to_string();
    let mut bounds = letters[0].glyph.bounds;
    for letter in &letters[1..] {
        text.extend([if letter.is_spaced { " " } else { "" }, &letter.text]);
        bounds = bounds.union(letter.glyph.bounds);
    }
    (text, bounds)
}
