//! A list of terms: one to a line, each with an optional label beside it.

use crate::input::error::{ReadError, quoted};
use crate::input::file::{File, Text};
use crate::input::notices::Notices;
use crate::tables::rows::Row;
use crate::tables::{delimited, header};
use hare_core::terms::{Added, TermList};

const SUFFIXES: [&str; 3] = [".txt", ".csv", ".tsv"];
/// Column names in order of preference, as [`header::plain`] gives them.
const TERM_NAMES: [&str; 10] =
    ["term", "terms", "phrase", "phrases", "keyword", "keywords", "pattern", "word", "words", "name"];
const LABEL_NAMES: [&str; 6] = ["label", "labels", "type", "category", "class", "tag"];

pub fn is_named_as_list(file: &File) -> bool {
    file.has_suffix(&SUFFIXES)
}

struct Columns {
    term: usize,
    label: Option<usize>,
    /// How many rows come before the first term.
    skipped: usize,
}

impl Columns {
    /// A lone word such as "term" is a header only at the top, since further down it may well be a term.
    fn of_header(rows: &[Row]) -> Option<Self> {
        let first_wide = rows.iter().position(|row| filled(row) > 1);
        rows.iter().take(header::ROWS_SEARCHED).enumerate().find_map(|(at, row)| {
            let label = header::usual(&row.cells, &LABEL_NAMES).first().copied();
            let text = header::usual(&row.cells, &["text"]).first().copied().filter(|_| label.is_some());
            let term = header::usual(&row.cells, &TERM_NAMES).first().copied().or(text)?;
            (at == 0 || label.is_some() || first_wide == Some(at)).then_some(Self { term, label, skipped: at + 1 })
        })
    }
}

fn filled(row: &Row) -> usize {
    row.cells.iter().filter(|cell| !cell.trim().is_empty()).count()
}

/// Terms often hold commas, so in a text file only a header shows that anything but a tab parts the columns.
fn delimiter(text: &Text) -> u8 {
    let lines = || text.head.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).take(header::ROWS_SEARCHED);
    let parts_a_header = |&mark: &u8| {
        lines().any(|line| {
            let cells: Vec<String> = line.split(char::from(mark)).map(str::to_owned).collect();
            cells.len() > 1
                && !header::usual(&cells, &TERM_NAMES).is_empty()
                && !header::usual(&cells, &LABEL_NAMES).is_empty()
        })
    };
    let lines_with = |&mark: &u8| lines().filter(|line| line.contains(char::from(mark))).count();
    // The last wins a tie.
    let commonest = || b"|;\t,".iter().copied().max_by_key(lines_with).filter(|_| text.file.has_suffix(&[".csv"]));
    b"\t,;|".iter().copied().find(parts_a_header).or_else(commonest).unwrap_or(b'\t')
}

pub fn read(file: &File, encoding: Option<&str>, notices: &Notices) -> Result<TermList, ReadError> {
    if !is_named_as_list(file) {
        return Err(file.whole().error("a list of terms is a .txt, .csv or .tsv file, with one term to a line"));
    }
    let text = file.read_in(encoding)?;
    let delimiter = delimiter(&text);
    let mut rows: Vec<Row> = delimited::rows(text, delimiter, notices).collect::<Result<_, _>>()?;
    rows.retain(|row| !row.is_blank());
    let columns = Columns::of_header(&rows).unwrap_or(Columns { term: 0, label: Some(1), skipped: 0 });
    let rows = &rows[columns.skipped..];
    let label_of =
        |row: &'_ Row| columns.label.map(|column| row.cell(column).to_owned()).filter(|label| !label.is_empty());
    let has_labels = rows.iter().any(|row| label_of(row).is_some());
    let mut list = TermList::default();
    for row in rows {
        let place = file.line(row.line);
        let term = row.cell(columns.term);
        let label = label_of(row);
        if columns.skipped == 0 && filled(row) > 2 {
            return Err(place.error("there are over two columns; name them in a header, as term and label"));
        } else if term.is_empty() {
            notices.add("rows with no term, left out", place);
            continue;
        } else if has_labels && label.is_none() {
            let cause = "has no label, though other terms have; label all or none, and quote a term that holds a comma";
            return Err(place.error(format!("{} {cause}", quoted(term))));
        }
        if list.add(term, label.as_deref()).map_err(|cause| place.error(cause))? == Added::OtherLabel {
            notices.add("terms listed again under another label, which keep their first", place);
        }
    }
    if list.is_empty() {
        return Err(file.whole().error("the list has no terms"));
    }
    Ok(list)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_as(name: &str, content: &str) -> Result<(Vec<String>, Vec<String>), String> {
        let list = read(&File::in_memory(name, content.as_bytes()), None, &Notices::default());
        let list = list.map_err(|error| error.to_string())?;
        Ok((list.queries().unwrap(), list.set("").labels.into_iter().map(|label| label.name).collect()))
    }

    #[test]
    fn a_list_reads_the_same_however_it_was_saved() {
        let clean = read_as("a.tsv", "fever\tSign\npain, chest\tSymptom\n");
        assert_eq!(clean.clone().unwrap().1, ["Sign", "Symptom"]);
        for (name, content) in [
            ("a.txt", "\u{feff}fever\tSign\r\n\r\n pain, chest \t Symptom"),
            ("a.csv", "fever,Sign\n\"pain, chest\",Symptom\n,\n"),
            ("a.CSV", "My terms\n\nLabel;Source;TERM\rSign;x;fever\rSymptom;y;pain, chest\r"),
            ("a.txt", "term,label\nfever,Sign\n\"pain, chest\",Symptom\n"),
        ] {
            assert_eq!(read_as(name, content), clean, "{content:?}");
        }
        assert_eq!(read_as("a.txt", "Term\npain, chest\nterm\n").unwrap().0, ["\"pain, chest\"", "\"term\""]);
    }

    #[test]
    fn what_is_ambiguous_is_refused_with_its_line() {
        for (name, content, cause) in [
            ("a.csv", "fever\npain, chest\n", "a.csv, line 1"),
            ("a.csv", "1,fever,Sign\n", "header"),
            ("a.txt", "\n \n", "no terms"),
            ("a.jsonl", "{}", "list of terms"),
        ] {
            assert!(read_as(name, content).unwrap_err().contains(cause), "{content:?}");
        }
    }
}
