//! Whether short documents are records of papers, which are screened whole, or notes, which are read by the passage.

use std::collections::HashSet;

use hare_core::corpus::Document;
use hare_core::corpus::tokens::is_line_end;
use hare_core::passages::Unit;

use crate::duplicates::citation::folded_words;

const TITLE_WORDS: std::ops::RangeInclusive<usize> = 4..=60;
/// An abstract is prose, with lines at least this long on average. A note's are shorter.
const PROSE_LINE_BYTES: usize = 120;

/// The words of a first line that could be a title, without its numbers, and with an abstract under it.
fn title_words(text: &str) -> Option<Vec<String>> {
    let (title, rest) = text.trim().split_once(is_line_end)?;
    let is_field = title.split_whitespace().next()?.ends_with(':') && rest.split_whitespace().next()?.ends_with(':');
    let lines = rest.split(is_line_end).filter(|line| !line.trim().is_empty()).count();
    let is_abstract = rest.len() >= (PROSE_LINE_BYTES * lines).max(2 * title.len());
    let mut words = folded_words(title);
    words.retain(|word| !word.contains(char::is_numeric));
    (TITLE_WORDS.contains(&words.len()) && is_abstract && !is_field).then_some(words)
}

fn starts_with_its_title(document: &Document) -> bool {
    let has_citation = ["authors", "year", "doi"].iter().any(|name| document.column(name).is_some());
    has_citation
        && document.column("title").is_some_and(|title| !title.is_empty() && document.text.starts_with(&*title))
}

/// Documents where they are short, and four in five are a single passage or a paper's record.
pub fn suited_unit(documents: &[Document]) -> Unit {
    if Unit::suited_to(documents.iter().map(|document| document.text.as_str())) == Unit::Passage {
        return Unit::Passage;
    }
    // Notes share their headings. Each paper has a title of its own, though two databases may give the same record.
    let (mut titles, mut titled, mut whole) = (HashSet::new(), 0, 0);
    for document in documents {
        if starts_with_its_title(document) || Unit::Passage.byte_ranges(&document.text).len() <= 1 {
            whole += 1;
        } else if let Some(title) = title_words(&document.text) {
            titles.insert(title);
            titled += 1;
        }
    }
    let records = if 3 * titles.len() >= titled { titled } else { 0 };
    if 5 * (whole + records) >= 4 * documents.len() { Unit::Document } else { Unit::Passage }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unit_of(text: impl Fn(&str) -> String) -> Unit {
        let names = ["ash", "oak", "elm", "fir", "yew", "box", "bay", "fig", "lime", "pine", "plum", "pear"];
        suited_unit(&names.map(|name| Document::new(name, text(name))))
    }

    #[test]
    fn records_are_read_whole_and_notes_by_the_passage_even_where_short() {
        let prose = "The patients walked further than before. ".repeat(35);
        let finding = "she walked to the door and back with a frame, and needed help on the stairs.";
        assert_eq!(unit_of(|name| format!("A trial of {name} in walking.\n{prose}")), Unit::Document);
        assert_eq!(
            unit_of(|name| format!("A trial of {name} in walking\nAIM: {prose}\nRESULT: none.")),
            Unit::Document
        );
        assert_eq!(unit_of(|name| format!("Fell by the {name}.")), Unit::Document);

        assert_eq!(unit_of(|name| format!("A man fell by the {name}. {prose}")), Unit::Passage);
        assert_eq!(unit_of(|name| format!("Progress note of the ward, day {}\n{prose}", name.len())), Unit::Passage);
        assert_eq!(unit_of(|name| format!("History: fell by the {name} tree.\nCourse: {prose}")), Unit::Passage);
        assert_eq!(
            unit_of(|name| format!("Seen with Dr {name} today.\n\nThen {finding}\n\nLater {finding}")),
            Unit::Passage
        );
    }
}
