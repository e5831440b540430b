//! A cell's value as text.

use calamine::{Data, ExcelDateTime};

/// `format` is the cell's number format, such as `00000`.
pub fn text_of(value: Data, format: Option<&str>) -> String {
    let shown = |number: f64| as_shown(number, format?);
    match value {
        Data::String(text) => text,
        Data::Bool(truth) => truth.to_string().to_uppercase(),
        Data::DateTime(moment) => moment_text(&moment),
        Data::Float(number) => shown(number).unwrap_or_else(|| number.to_string()),
        Data::Int(number) => shown(number as f64).unwrap_or_else(|| number.to_string()),
        other => other.to_string(),
    }
}

/// A piece of a number format.
#[derive(PartialEq)]
enum Piece {
    /// It shows a digit, and 0 where the number has none.
    Zero,
    /// It shows a digit only where the number has one.
    Digit,
    Literal(char),
    /// A decimal point, a separator of thousands, an exponent or the like.
    Other(char),
}

/// Those of the format's section for positive numbers, as section 18.8.31 of ECMA-376 has them.
fn pieces(format: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut characters = format.chars();
    while let Some(character) = characters.next().filter(|&character| character != ';') {
        match character {
            '0' => pieces.push(Piece::Zero),
            '#' | '?' => pieces.push(Piece::Digit),
            '\\' => pieces.extend(characters.next().map(Piece::Literal)),
            '"' => pieces.extend(characters.by_ref().take_while(|&inner| inner != '"').map(Piece::Literal)),
            '[' => _ = characters.find(|&inner| inner == ']'),
            '_' | '*' => _ = characters.next(),
            '-' | '+' | '(' | ')' | ':' | ' ' => pieces.push(Piece::Literal(character)),
            other => pieces.push(Piece::Other(other)),
        }
    }
    pieces
}

/// For the formats under which the bare value would mislead: a percentage, and an id that is padded with zeros.
/// No digit is rounded away.
fn as_shown(number: f64, format: &str) -> Option<String> {
    if !format.contains(['0', '%']) {
        return None;
    }
    let pieces = pieces(format);
    if pieces.contains(&Piece::Other('%')) {
        let percent: f64 = format!("{:.12e}", number * 100.0).parse().ok()?;
        return Some(format!("{percent}%"));
    }
    let zeros = pieces.iter().filter(|piece| **piece == Piece::Zero).count();
    let is_id = zeros > 1 && !pieces.iter().any(|piece| matches!(piece, Piece::Other(_)));
    (is_id && number >= 0.0 && number.fract() == 0.0).then(|| padded(&number.to_string(), &pieces))
}

/// The digits fill their places from the right, and the first place takes all that are left.
fn padded(digits: &str, pieces: &[Piece]) -> String {
    let first_place = pieces.iter().position(|piece| matches!(piece, Piece::Zero | Piece::Digit));
    let mut digits = digits.chars().rev();
    let mut backwards = Vec::new();
    for (index, piece) in pieces.iter().enumerate().rev() {
        backwards.extend(match piece {
            Piece::Zero => digits.next().or(Some('0')),
            Piece::Digit => digits.next(),
            Piece::Literal(character) | Piece::Other(character) => Some(*character),
        });
        if Some(index) == first_place {
            backwards.extend(&mut digits);
        }
    }
    backwards.into_iter().rev().collect()
}

/// In ISO 8601, since the cell holds only a count of days.
fn moment_text(moment: &ExcelDateTime) -> String {
    let days = moment.as_f64();
    if moment.is_duration() || days < 1.0 {
        let seconds = (days.abs() * 86_400.0).round() as u64;
        let sign = if days < 0.0 { "-" } else { "" };
        return format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    if days.fract() == 0.0 { date } else { format!("{date} {hour:02}:{minute:02}:{second:02}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_and_percentages_read_as_shown_and_other_numbers_as_they_are() {
        for (number, format, expected) in [
            (42.0, "00000", "00042"),
            (1234567.0, "00000", "1234567"),
            (1234567.0, r"000\-00\-0000", "001-23-4567"),
            (7.0, r#"[Blue]"P;"000;"none""#, "P;007"),
            (0.07, "0%", "7%"),
            (0.12345, "0.0%", "12.345%"),
            (5.0, r#"0"%""#, "5"),
            (2.5, "00000", "2.5"),
            (2.0, "0.00", "2"),
            (1234.0, "#,##0", "1234"),
            (3.0, "General", "3"),
        ] {
            assert_eq!(text_of(Data::Float(number), Some(format)), expected, "{format}");
        }
    }
}
