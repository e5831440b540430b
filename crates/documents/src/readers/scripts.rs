//! Superscripts and subscripts in plain text, where 10⁹ must not become 109.

const PLAIN: &str = "0123456789+-−–=()";
const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾";
const LOWERED: &str = "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎";
/// These belong to the number before them, as in 21st.
const ORDINAL_ENDINGS: [&str; 9] = ["st", "nd", "rd", "th", "er", "re", "ère", "ème", "eme"];
/// A longer stretch is small print, and no script.
const MAX_WORDS: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Position {
    #[default]
    Level,
    Raised,
    Lowered,
}

/// How `text` is written when it is set at `position` and follows `before`.
pub fn placed(before: &str, position: Position, text: &str) -> String {
    let has_letters = text.contains(char::is_alphabetic);
    let is_small_print = has_letters && text.split_whitespace().nth(MAX_WORDS).is_some();
    match position {
        Position::Level => text.to_owned(),
        _ if is_small_print && before.ends_with(char::is_alphanumeric) => format!(" {}", text.trim_start()),
        _ if is_small_print => text.to_owned(),
        Position::Raised => raised(text),
        Position::Lowered if before.ends_with(|last: char| last.is_alphabetic() || last == ')') => text.to_owned(),
        Position::Lowered => lowered(text),
    }
}

/// Numbers take Unicode's small forms, as in `10⁻³`. Anything with letters follows a caret, as in `12.5^a` or
/// `e^(2x)`. Marks such as `*` and `®` stay as they are.
pub fn raised(text: &str) -> String {
    if ORDINAL_ENDINGS.contains(&text.trim().to_lowercase().as_str()) {
        return text.to_owned();
    }
    shifted(text, RAISED, '^')
}

/// As [`raised`], with an underscore for the caret. After a letter a subscript can stay plain, as one would search
/// for `CO2` or `HbA1c`.
pub fn lowered(text: &str) -> String {
    shifted(text, LOWERED, '_')
}

/// What a raised or lowered character is on the line.
pub fn levelled(character: char) -> Option<char> {
    let mut forms = RAISED.chars().zip(PLAIN.chars()).chain(LOWERED.chars().zip(PLAIN.chars()));
    forms.find(|&(form, _)| form == character).map(|(_, plain)| plain)
}

fn shifted(text: &str, forms: &str, sign: char) -> String {
    let core = text.trim();
    if !core.contains(char::is_alphabetic) {
        let small = |character| PLAIN.chars().zip(forms.chars()).find(|&(plain, _)| plain == character);
        return text.chars().map(|character| small(character).map_or(character, |(_, form)| form)).collect();
    }
    let is_bracketed = core.starts_with(['(', '[']) && core.ends_with([')', ']']);
    let marked =
        if core.chars().count() == 1 || is_bracketed { format!("{sign}{core}") } else { format!("{sign}({core})") };
    text.replacen(core, &marked, 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_cannot_be_taken_for_part_of_a_number() {
        let cases =
            [("9", "⁹"), ("−3 ", "⁻³ "), ("1,4–6", "¹,⁴⁻⁶"), ("a", "^a"), ("2x ", "^(2x) "), ("th", "th"), ("®", "®")];
        for (text, expected) in cases {
            assert_eq!(raised(text), expected);
        }
        assert_eq!(lowered("10"), "₁₀");
        assert_eq!(lowered("max"), "_(max)");
    }
}
