//! Finds a table's header below any title, and knows what columns are usually called.

/// Column names in order of preference, as [`plain`] gives them.
pub const TEXT_NAMES: [&str; 9] =
    ["text", "notetext", "reporttext", "documenttext", "content", "body", "abstract", "abstractnote", "note"];
pub const ID_NAMES: [&str; 7] = ["id", "documentid", "docid", "noteid", "reportid", "pmid", "filename"];
pub const TITLE_NAMES: [&str; 4] = ["title", "articletitle", "documenttitle", "primarytitle"];
pub const ABSTRACT_NAMES: [&str; 2] = ["abstract", "abstractnote"];
/// What a table of references has beside its titles.
pub const CITATION_NAMES: [&str; 8] =
    ["authors", "author", "doi", "pmid", "journal", "journalbook", "sourcetitle", "publicationyear"];

/// Web of Science and Ovid name their columns by tag. They count where the first two are both there.
const TAGS: [(&str, &str); 3] = [("ti", "title"), ("ab", "abstract"), ("id", "keywords")];

/// A header is among this many filled rows.
pub const ROWS_SEARCHED: usize = 20;
const MOST_WORDS_IN_NAME: usize = 8;

/// A name in lower case, without spaces or punctuation.
pub fn plain(name: &str) -> String {
    name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

/// The column that a user named: exactly so, or else in any case and punctuation.
pub fn named(header: &[String], name: &str) -> Option<usize> {
    let exact = header.iter().position(|cell| cell.trim() == name.trim());
    let wanted = plain(name);
    exact.or_else(|| header.iter().position(|cell| !wanted.is_empty() && plain(cell) == wanted))
}

/// The columns that have one of the `usual` names, the preferred first.
pub fn usual(header: &[String], usual: &[&str]) -> Vec<usize> {
    let mut names: Vec<String> = header.iter().map(|cell| plain(cell)).collect();
    if TAGS.iter().take(2).all(|(tag, _)| names.iter().any(|name| name == tag)) {
        for name in &mut names {
            if let Some((_, meaning)) = TAGS.iter().find(|(tag, _)| tag == name) {
                *name = (*meaning).to_owned();
            }
        }
    }
    usual.iter().filter_map(|wanted| names.iter().position(|name| name == wanted)).collect()
}

/// What speaks for a row being the header.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    /// Among the filled rows.
    pub index: usize,
    pub names_text: bool,
    /// How many of the text, id and title columns it names.
    pub known_columns: usize,
    /// Up to its last filled cell.
    pub width: usize,
    /// Whether every cell could be a name, unlike "exported 2024" or a sentence.
    pub holds_only_names: bool,
}

impl Candidate {
    fn new(index: usize, cells: &[String], text_column: Option<&str>) -> Self {
        let names_text = match text_column {
            Some(name) => named(cells, name).is_some(),
            None => !usual(cells, &TEXT_NAMES).is_empty(),
        };
        let names_id = !usual(cells, &ID_NAMES).is_empty();
        let names_title = !usual(cells, &TITLE_NAMES).is_empty();
        Self {
            index,
            names_text,
            known_columns: usize::from(names_text) + usize::from(names_id) + usize::from(names_title),
            width: cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1),
            holds_only_names: cells.iter().all(|cell| could_be_name(cell)),
        }
    }

    /// Whether this row is the header, and an `earlier` one only a title that shares a word with one. A row of
    /// data may hold such a word too, so there must be a reason.
    fn displaces(self, earlier: Self) -> bool {
        if self.known_columns > earlier.known_columns {
            return true;
        }
        if self.known_columns < earlier.known_columns || !self.holds_only_names {
            return false;
        }
        !earlier.holds_only_names || self.width > earlier.width || (self.names_text && !earlier.names_text)
    }
}

fn could_be_name(cell: &str) -> bool {
    let is_number = |word: &str| word.contains(|c: char| c.is_ascii_digit()) && !word.contains(char::is_alphabetic);
    let mut words = cell.split_whitespace();
    words.clone().nth(MOST_WORDS_IN_NAME).is_none() && !words.any(is_number)
}

/// The header among a table's first filled rows. Where no row has a known name, it is the first of the widest.
pub fn find<'a>(rows: impl Iterator<Item = &'a [String]>, text_column: Option<&str>) -> Option<Candidate> {
    let mut best: Option<Candidate> = None;
    for (index, cells) in rows.take(ROWS_SEARCHED).enumerate() {
        let row = Candidate::new(index, cells, text_column);
        let is_better = match best {
            None => true,
            Some(best) if best.known_columns == 0 => row.known_columns > 0 || row.width > best.width,
            Some(best) => row.displaces(best),
        };
        if is_better {
            best = Some(row);
        }
    }
    best
}
