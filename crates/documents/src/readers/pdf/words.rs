//! Text that knows the box of each of its words.

use std::ops::Deref;

use hayro_font::kurbo::{Affine, Rect};

/// Stands where a table's cell wraps, until it is known whether a hyphen there belongs to the word.
pub const WRAP: char = '\n';

#[derive(Clone, Debug, Default)]
pub struct Words {
    text: String,
    /// One for each stretch of the text between white space.
    boxes: Vec<Rect>,
}

pub fn is_blank(character: char) -> bool {
    character.is_ascii_whitespace()
}

pub fn is_right_to_left(character: char) -> bool {
    matches!(character, '\u{590}'..='\u{8ff}') && !character.is_numeric()
}

pub fn reads_from_right(characters: impl Iterator<Item = char>) -> bool {
    let letters = characters.filter(|character| character.is_alphabetic());
    letters.map(|letter| if is_right_to_left(letter) { 1 } else { -1 }).sum::<i64>() > 0
}

impl Deref for Words {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl Words {
    pub fn with_capacity(letters: usize) -> Self {
        Self { text: String::with_capacity(letters + letters / 4), boxes: Vec::with_capacity(letters / 4 + 1) }
    }

    pub fn has_right_to_left(&self) -> bool {
        !self.is_ascii() && self.contains(is_right_to_left)
    }

    pub fn boxes(&self) -> &[Rect] {
        &self.boxes
    }

    pub fn move_boxes(&mut self, map: Affine) {
        self.boxes.iter_mut().for_each(|bounds| *bounds = map.transform_rect_bbox(*bounds));
    }

    /// Each word with its box.
    pub fn each(&self) -> impl Iterator<Item = (&str, Rect)> {
        self.text.split_ascii_whitespace().zip(self.boxes.iter().copied())
    }

    fn is_in_word(&self) -> bool {
        self.text.as_bytes().last().is_some_and(|last| !last.is_ascii_whitespace())
    }

    pub fn push(&mut self, text: &str, bounds: Rect) {
        for character in text.chars() {
            self.push_character(character, bounds);
        }
    }

    fn push_character(&mut self, character: char, bounds: Rect) {
        let is_in_word = self.is_in_word();
        match self.boxes.last_mut() {
            _ if character == ' ' && !is_in_word => return,
            _ if is_blank(character) => {}
            Some(word) if is_in_word => *word = word.union(bounds),
            _ => self.boxes.push(bounds),
        }
        self.text.push(character);
    }

    /// Adds a tab, a wrap or a space. A space is added only after a word.
    pub fn part(&mut self, blank: char) {
        if blank != ' ' && self.text.ends_with(' ') {
            self.text.pop();
        }
        self.push_character(blank, Rect::ZERO);
    }

    pub fn append(&mut self, other: &Self) {
        let mut boxes = other.boxes.iter();
        if self.is_in_word()
            && !other.starts_with(is_blank)
            && let (Some(word), Some(rest)) = (self.boxes.last_mut(), boxes.next())
        {
            *word = word.union(*rest);
        }
        self.boxes.extend(boxes);
        self.text.push_str(other);
    }

    pub fn trim_end(&mut self) {
        self.text.truncate(self.text.trim_ascii_end().len());
    }

    /// Turns a line from the order in which it is seen to the order in which it is read.
    pub fn logical(self, page_reads_from_right: bool) -> Self {
        if !self.has_right_to_left() {
            return self;
        }
        let mut seen = Vec::new();
        let mut boxes = self.boxes.iter();
        for stretch in self.split_inclusive(is_blank) {
            let bounds = if stretch.starts_with(is_blank) { None } else { boxes.next() };
            seen.extend(stretch.chars().map(|character| (character, bounds.copied().unwrap_or_default())));
        }
        let from_right = page_reads_from_right || reads_from_right(self.chars());
        if from_right {
            seen.reverse();
        }
        let runs_against =
            |&(letter, _): &(char, Rect)| letter.is_alphanumeric() && is_right_to_left(letter) != from_right;
        for stretch in seen.split_mut(|item| item.0.is_alphanumeric() && !runs_against(item)) {
            let first = stretch.iter().position(runs_against);
            let last = stretch.iter().rposition(runs_against);
            if let (Some(first), Some(last)) = (first, last) {
                stretch[first..=last].reverse();
            }
        }
        let mut read = Self::default();
        for (character, bounds) in seen {
            read.push_character(character, bounds);
        }
        read
    }
}
