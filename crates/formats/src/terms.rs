//! A list of terms: one to a line, each with an optional label beside it.

use crate::input::error::{ReadError, quoted};
use crate::input::file::{File, Text};
use crate::input::notices::Notices;
use crate::input::spellings::Spellings;
use hare_core::terms::{Added, TermList};
use hare_documents::extracted::Row;
use hare_documents::readers::tables::{delimited, header};

const SUFFIXES: [&str; 3] = [".txt", ".csv", ".tsv"];
/// Column names in order of preference, as [`header::plain`] gives them.
const TERM_NAMES: [&str; 10] =
    ["term", "terms", "phrase", "phrases", "keyword", "keywords", "pattern", "word", "words", "name"];
const LABEL_NAMES: [&str; 6] = ["label", "labels", "type", "category", "class", "tag"];
/// Other names in the headers of vocabularies. None says for sure which column holds the terms.
const OTHER_NAMES: [&str; 10] =
    ["id", "code", "cui", "concept", "description", "display", "entity", "string", "synonym", "text"];
const NAME_THE_COLUMNS: &str = "name the columns in a header, as term and label";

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

/// Refuses rows that would be misread in these columns, and tells of columns that are not read.
fn check_columns(columns: &Columns, rows: &[Row], file: &File, notices: &Notices) -> Result<(), ReadError> {
    let Some(names) = rows[..columns.skipped].last() else {
        if let Some(row) = rows.iter().find(|row| filled(row) > 2) {
            return Err(file.line(row.line).error(format!("there are over two columns; {NAME_THE_COLUMNS}")));
        }
        let is_header = |row: &&Row| {
            filled(row) > 1 && !header::usual(&row.cells, &[&OTHER_NAMES[..], &LABEL_NAMES].concat()).is_empty()
        };
        return rows.first().filter(is_header).map_or(Ok(()), |row| {
            Err(file.line(row.line).error(format!("this header does not say where the terms are; {NAME_THE_COLUMNS}")))
        });
    };
    let is_too_wide = |row: &&Row| row.cells.iter().skip(names.cells.len()).any(|cell| !cell.trim().is_empty());
    if let Some(row) = rows[columns.skipped..].iter().find(is_too_wide) {
        return Err(file
            .line(row.line)
            .error("the row has more cells than the header; quote a term that holds a comma"));
    }
    let unread = names.cells.iter().enumerate().filter(|&(at, name)| at != columns.term && !name.trim().is_empty());
    for (_, name) in unread.filter(|_| columns.label.is_none()) {
        notices.add("columns that were not read; a column of labels is named \"label\"", quoted(name.trim()));
    }
    Ok(())
}

/// What follows a bullet or a number such as "1.", as in a list that was pasted from a document.
fn after_bullet(term: &str) -> Option<&str> {
    let (first, rest) = term.split_once(' ')?;
    let is_numbered = first.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u32>().is_ok());
    (is_numbered || ["-", "*", "•", "–"].contains(&first)).then(|| rest.trim_start())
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
    check_columns(&columns, &rows, file, notices)?;
    let rows = &rows[columns.skipped..];
    let terms = || rows.iter().map(|row| row.cell(columns.term));
    let has_bullets = terms().all(|term| after_bullet(term).is_some());
    if !rows.is_empty() && delimiter == b'\t' && terms().all(|term| term.contains([',', ';', '|'])) {
        let what = "lists with a separator in every line, each read as one term; put one term to a line";
        notices.add(what, &file.path);
    }
    let spellings = Spellings::default();
    let label_of =
        |row: &'_ Row| columns.label.map(|column| row.cell(column).to_owned()).filter(|label| !label.is_empty());
    let has_labels = rows.iter().any(|row| label_of(row).is_some());
    let mut list = TermList::default();
    for row in rows {
        let place = file.line(row.line);
        let term = row.cell(columns.term);
        let term = after_bullet(term).filter(|_| has_bullets).unwrap_or(term);
        let label = label_of(row);
        spellings.check_labels(&label, place, notices);
        if term.ends_with('*') {
            notices.add("terms that end in *, which is no wildcard here; list each form of the word", place);
        }
        if term.is_empty() {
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
            ("a.txt", "- fever\tSign\n2. pain, chest\tSymptom\n"),
            ("a.txt", "term,label\nfever,Sign\n\"pain, chest\",Symptom\n"),
        ] {
            assert_eq!(read_as(name, content), clean, "{content:?}");
        }
        assert_eq!(read_as("a.txt", "Term\npain, chest\nterm\n").unwrap().0, ["\"pain, chest\"", "\"term\""]);
    }

    #[test]
    fn what_may_be_unmeant_is_told() {
        for (name, content, told) in [
            ("a.csv", "term,kind\nfever,Sign\n", "kind"),
            ("a.csv", "fever,Sign\ncough,sign\n", "letter case"),
            ("a.txt", "fever, cough, rash\n", "one term to a line"),
            ("a.txt", "fever*\n", "wildcard"),
        ] {
            let notices = Notices::default();
            read(&File::in_memory(name, content.as_bytes()), None, &notices).unwrap();
            assert!(notices.take().concat().contains(told), "{content:?}");
        }
    }

    #[test]
    fn what_is_ambiguous_is_refused_with_its_line() {
        for (name, content, cause) in [
            ("a.csv", "fever\npain, chest\n", "a.csv, line 1"),
            ("a.csv", "1,fever,Sign\n", "header"),
            ("a.csv", "code,description\nR50,fever\n", "where the terms are"),
            ("a.csv", "term,label\npain, chest,Symptom\n", "a.csv, line 2"),
            ("a.txt", "\n \n", "no terms"),
            ("a.jsonl", "{}", "list of terms"),
        ] {
            assert!(read_as(name, content).unwrap_err().contains(cause), "{content:?}");
        }
    }
}
