//! What the start and the end of a line tell about its place in a sentence or a list.

use super::place::Placed;

pub const BULLETS: [char; 8] = ['•', '◦', '▪', '■', '●', '‣', '○', '∙'];

pub fn ends_sentence(text: &str) -> bool {
    let is_note_mark = |character: char| character.is_numeric() && !character.is_ascii();
    let is_in_notes = |character: char| is_note_mark(character) || ",⁻".contains(character);
    let bare = if text.ends_with(is_note_mark) { text.trim_end_matches(is_in_notes) } else { text };
    let bare = bare.trim_end_matches(['"', '”', '’', ')', '»']);
    bare.ends_with(['.', '!', '?', ':', '。', '！', '？', '؟'])
}

/// As far as letter case tells.
pub fn starts_mid_sentence(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() && !first.is_uppercase())
}

/// Whether one sentence seems to run from the line `last` into the line `next`.
pub fn runs_on(last: &str, next: &str) -> bool {
    let is_in_capitals = |text: &str| !text.contains(char::is_lowercase) && text.split(' ').count() >= 5;
    let could_go_on = starts_mid_sentence(next) || (is_in_capitals(last) && is_in_capitals(next));
    could_go_on && !ends_sentence(last) && !last.ends_with(';')
}

/// Whether the first word of `next` seems too long for the room between `line` and `margin`.
pub fn had_no_room(line: &Placed, margin: f64, next: &str) -> bool {
    let letters = next.chars().take_while(|&letter| letter != ' ').count();
    margin - line.right < (0.6 * letters as f64 + 1.0) * line.size
}

/// A bullet, or what numbers an item or a clause, such as `2.`, `(a)`, `[12]` or `4.1`.
pub fn is_item_label(text: &str) -> bool {
    let is_sign = text.parse::<char>().is_ok_and(|sign| !sign.is_alphanumeric());
    let is_closed = text.len() <= 7 && !text.contains(' ') && text.ends_with(['.', ')', ']']);
    let is_clause = text.contains('.') && text.bytes().all(|byte| byte == b'.' || byte.is_ascii_digit());
    is_sign || is_closed || is_clause
}
