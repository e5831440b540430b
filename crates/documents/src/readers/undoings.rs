//! Guesses at what the first release read from a PDF, made by taking back what today's text adds. A mark's digest tells
//! whether one is right. None is where lines were dropped or came in another order.

use hare_core::corpus::earlier::Undoing;
use hare_core::corpus::offsets::ByteRange;

use super::scripts::levelled;

/// A script is no longer than this.
const SCRIPT_BYTES: usize = 60;

pub const OF_PDF: [Undoing; 4] = [
    |text| undo(text, &[script, tick]),
    |text| undo(text, &[script, tick, row_end, empty_cells]),
    |text| undo(text, &[script, tick, row_end, cell_gap]),
    |text| undo(text, &[script, tick, cell_gap]),
];

/// From the text before a place and after it: how many bytes there were otherwise, and what they were.
type Rule = fn(&str, &str) -> Option<(usize, String)>;

fn undo(text: &str, rules: &[Rule]) -> Vec<(ByteRange, String)> {
    let mut changes: Vec<(ByteRange, String)> = Vec::new();
    for (at, _) in text.char_indices().filter(|&(_, c)| c != ' ' && !c.is_ascii_alphanumeric()) {
        if changes.last().is_none_or(|(last, _)| last.end <= at) {
            let change = rules.iter().find_map(|rule| rule(&text[..at], &text[at..]));
            changes.extend(change.map(|(length, was)| (at..at + length, was)));
        }
    }
    changes
}

fn script(_: &str, rest: &str) -> Option<(usize, String)> {
    let first = rest.chars().next()?;
    if let Some(inside) = rest.strip_prefix("^(").or(rest.strip_prefix("_(")) {
        let (script, _) = inside[..inside.floor_char_boundary(SCRIPT_BYTES)].split_once(')')?;
        return Some((script.len() + "^()".len(), script.to_owned()));
    } else if rest.strip_prefix('^').is_some_and(|after| after.starts_with(char::is_alphabetic)) {
        return Some((1, String::new()));
    }
    Some((first.len_utf8(), Some(first).filter(|first| !first.is_ascii()).and_then(levelled)?.to_string()))
}

fn tick(_: &str, rest: &str) -> Option<(usize, String)> {
    let after = rest.strip_prefix(['☐', '☒'])?;
    Some((rest.len() - after.strip_prefix(' ').unwrap_or(after).len(), String::new()))
}

/// A table's rows were lines, and not paragraphs.
fn row_end(before: &str, rest: &str) -> Option<(usize, String)> {
    let lines = [rest.strip_prefix("\n\n")?.lines().next()?, before.lines().next_back()?];
    lines.iter().all(|line| line.contains('\t')).then(|| (2, "\n".to_owned()))
}

fn tabs_as(gap: &str, before: &str, rest: &str) -> Option<(usize, String)> {
    let count = rest.len() - rest.trim_start_matches('\t').len();
    let was = if before.is_empty() || before.ends_with('\n') { "" } else { gap };
    (count > 0 && rest[..count] != *was).then(|| (count, was.to_owned()))
}

fn empty_cells(before: &str, rest: &str) -> Option<(usize, String)> {
    tabs_as("\t", before, rest)
}

fn cell_gap(before: &str, rest: &str) -> Option<(usize, String)> {
    tabs_as(" ", before, rest)
}

#[cfg(test)]
mod tests {
    use hare_core::corpus::Document;

    use super::*;

    #[test]
    fn scripts_ticks_and_tables_are_taken_back() {
        let mut document = Document::new("a.pdf", "Roe^(a,b): 10⁹ ☒ Yes\n\n\tA\tB\n\nC\t\tD");
        OF_PDF.into_iter().for_each(|undoing| document.add_undoing(undoing));
        let tables: Vec<String> =
            document.earlier_texts().map(|text| text.replace("Roea,b: 109 Yes\n\n", "")).collect();
        assert_eq!(tables, ["\tA\tB\n\nC\t\tD", "A\tB\nC\tD", "A B\nC D", "A B\n\nC D"]);
    }
}
