//! Whether text was wrapped to a width, so that its line ends mean nothing.

use std::ops::RangeInclusive;

use super::tokens::{Breaks, is_ideograph, is_line_end};

/// The columns at which text is ever wrapped.
const WIDTHS: RangeInclusive<usize> = 30..=200;
/// A note has many short lines of its author's, so one wrap in this many line ends is enough.
const ENDS_PER_WRAP: usize = 5;

/// Paragraphs for hard-wrapped text, and otherwise lines.
pub fn suitable_breaks<'a>(texts: impl IntoIterator<Item = &'a str>) -> Breaks {
    let mut ends = 0;
    let mut wraps = 0;
    for text in texts {
        let lines: Vec<&str> = text.split("\r\n").flat_map(|part| part.split(is_line_end)).map(str::trim_end).collect();
        let width = usual_width(&lines);
        for pair in lines.windows(2).filter(|pair| !pair[0].is_empty() && !pair[1].is_empty()) {
            ends += 1;
            wraps += usize::from(width.is_some_and(|width| is_wrap(pair[0], pair[1].trim_start(), width)));
        }
    }
    if wraps >= 2 && wraps * ENDS_PER_WRAP >= ends { Breaks::Paragraph } else { Breaks::Line }
}

fn columns(text: &str) -> usize {
    text.chars().map(|c| 1 + usize::from(is_ideograph(c))).sum()
}

/// That of the long lines, less the odd one that sticks out.
fn usual_width(lines: &[&str]) -> Option<usize> {
    let mut widths: Vec<usize> = lines.iter().map(|line| columns(line)).collect();
    widths.retain(|width| width >= WIDTHS.start());
    widths.sort_unstable();
    widths.get(widths.len() * 9 / 10).copied().filter(|width| WIDTHS.contains(width))
}

/// Whether `line` is full, and `next` goes on with its sentence. Type of varying width leaves some slack.
fn is_wrap(line: &str, next: &str, width: usize) -> bool {
    let word = next.split(|c: char| c.is_whitespace() || is_ideograph(c)).next().unwrap_or_default();
    let is_full = 2 * columns(line) >= width && 20 * (columns(line) + 1 + columns(word)) > 17 * width;
    let is_unfinished = !line.ends_with(['.', '!', '?', ':', ';', '。']);
    let is_item = word.ends_with(':') || (word.chars().count() <= 3 && word.ends_with(['.', ')', '-', '*', '•', '–']));
    let starts_anew = next.starts_with(char::is_uppercase) && line.contains(char::is_lowercase);
    is_full && is_unfinished && !is_item && !starts_anew
}

#[cfg(test)]
mod tests {
    use super::*;

    const WRAPPED: &str = "She walks to the corner shop on most days\nwith a cane, and climbs the stairs at home\n\
        slowly. Her daughter helps with the heavy\nshopping.\n\nBP 120/80\nHR 70";

    #[test]
    fn wrapped_text_is_known_in_any_case_and_with_any_line_ends() {
        for text in [WRAPPED.to_owned(), WRAPPED.to_uppercase(), WRAPPED.replace('\n', "\r\n")] {
            assert_eq!(suitable_breaks([text.as_str()]), Breaks::Paragraph, "{text}");
        }
    }

    #[test]
    fn an_authors_own_lines_stay_breaks() {
        for line in [
            "she walks to the shop on most days .\n",
            "Walks to the corner shop on most days\n",
            "- walks to the corner shop on most days\n",
            "gait: walks to the shop on most days\n",
            "walks daily\n",
        ] {
            assert_eq!(suitable_breaks([line.repeat(6).as_str()]), Breaks::Line, "{line}");
        }
    }
}
