//! Text without the shapes that only a font needs.

use unicode_normalization::UnicodeNormalization;

/// Ligatures and other shapes of presentation become the letters that one would type.
pub fn plain(text: &str) -> String {
    let mut letters = String::new();
    for character in text.chars() {
        match character {
            '\u{feff}' | '\u{200b}' => {}
            '\u{2f00}'..='\u{2fdf}' | '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' => {
                letters.extend(std::iter::once(character).nfkc());
            }
            // Where Word puts the bullets of the Symbol and Wingdings fonts.
            '\u{f0b7}' | '\u{f0a7}' => letters.push('•'),
            // Where Adobe puts old-style figures and small capitals.
            '\u{f730}'..='\u{f739}' | '\u{f761}'..='\u{f77a}' => letters.push(char::from(character as u8)),
            _ if character.is_whitespace() => letters.push(' '),
            _ if character.is_control() => letters.push(char::REPLACEMENT_CHARACTER),
            _ => letters.push(character),
        }
    }
    letters
}
