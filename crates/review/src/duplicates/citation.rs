//! What a record says of itself, with the spellings of different databases made alike.

use hare_core::corpus::Document;
use hare_core::search::words::{fold, words};

const YEARS: [&str; 4] = ["year", "publication year", "pubyear", "py"];
const AUTHORS: [&str; 5] = ["authors", "author", "author full names", "first author", "au"];
const TITLES: [&str; 4] = ["title", "article title", "document title", "primary title"];
const JOURNALS: [&str; 10] =
    ["journal", "t2", "jo", "jf", "ja", "j2", "source title", "publication title", "journal book", "secondary title"];
const PAGES: [&str; 5] = ["sp", "pages", "page start", "start page", "page"];
const ISSUES: [&str; 3] = ["is", "issue", "number"];
/// A column with one of these words in its name says whom a record is about, or which occasion.
const PEOPLE: [&str; 12] = [
    "patient",
    "patientid",
    "mrn",
    "pid",
    "participant",
    "respondent",
    "client",
    "person",
    "encounter",
    "admission",
    "visit",
    "hadm",
];
const PEOPLE_BY_WHOLE_NAME: [&str; 4] = ["subject id", "case id", "nhs number", "medical record number"];
/// What exports write where they have nothing.
const PLACEHOLDERS: [&str; 9] =
    ["na", "none", "null", "nan", "unknown", "untitled", "anonymous", "notavailable", "noauthornameavailable"];
/// What PubMed and Cochrane add to a title.
const TITLE_ADDITIONS: [&str; 3] = ["[erratum", "<original>", "[abstract"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Citation {
    /// In letters and digits alone, as are the other fields.
    pub title: Option<String>,
    pub title_words: usize,
    /// The words of the first author's name, without initials.
    pub author: Vec<String>,
    pub year: Option<u32>,
    pub doi: Option<String>,
    pub journal: Vec<String>,
    pub volume: Option<u32>,
    pub issue: Option<u32>,
    pub first_page: Option<u32>,
    /// By column: the patient, the visit, or a date where there is no citation.
    pub about: Vec<(String, String)>,
}

pub fn folded_words(text: &str) -> Vec<String> {
    let folded = |range| {
        let mut key = String::new();
        fold(&text[range], &mut key);
        key
    };
    words(text).into_iter().map(folded).collect()
}

fn first_number(text: &str) -> Option<u32> {
    text.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}

/// Without the address or the "doi:" that some exports put first.
pub fn doi(written: &str) -> Option<String> {
    let written = written.to_lowercase();
    let doi = written[written.find("10.")?..].split_whitespace().next()?;
    doi.contains('/').then(|| doi.trim_end_matches('.').to_owned())
}

/// Exports write it as `2001`, `2001//` or `2001 May`.
pub fn year(written: &str) -> Option<u32> {
    written.split(|c: char| !c.is_ascii_digit()).find(|digits| digits.len() == 4)?.parse().ok()
}

fn first_author(written: &str) -> Vec<String> {
    let first = written.split(['\n', ';', ',']).next().unwrap_or_default().split(" and ").next().unwrap_or_default();
    let is_initials = |word: &&str| word.chars().count() <= 3 && !word.contains(char::is_lowercase);
    let all: Vec<&str> = words(first).into_iter().map(|range| &first[range]).collect();
    let mut names: Vec<&str> = all.iter().copied().filter(|word| !is_initials(word)).collect();
    if names.is_empty() {
        names.extend(all.first());
    }
    folded_words(&names.join(" "))
}

fn title_words(written: &str) -> Vec<String> {
    let lower = written.to_lowercase();
    let end = TITLE_ADDITIONS.iter().filter_map(|addition| lower.find(addition)).min();
    folded_words(&lower[..end.unwrap_or(lower.len())])
}

impl Citation {
    pub fn of(document: &Document) -> Self {
        let named = |name: &str| Some((folded_words(name).join(" "), document.column(name)?));
        let mut columns: Vec<_> = document.column_names().filter_map(named).collect();
        columns.retain(|(_, value)| value.len() > 40 || !PLACEHOLDERS.contains(&folded_words(value).concat().as_str()));
        let field = |names: &[&str]| {
            names.iter().find_map(|name| columns.iter().find(|(own, _)| own == name)).map(|(_, value)| &**value)
        };

        // A web page's title is often its site's, so only records count.
        let is_whole_file = document.file().is_some_and(|file| file == document.id);
        let title = field(&TITLES).filter(|_| !is_whole_file).map(title_words).unwrap_or_default();
        let mut citation = Self {
            title: (!title.is_empty()).then(|| title.concat()),
            title_words: title.len(),
            author: field(&AUTHORS).map(first_author).unwrap_or_default(),
            year: field(&YEARS).and_then(year),
            doi: field(&["doi", "do"]).and_then(doi),
            journal: field(&JOURNALS).map(folded_words).unwrap_or_default(),
            volume: field(&["volume", "vl"]).and_then(first_number),
            issue: field(&ISSUES).and_then(first_number),
            first_page: field(&PAGES).and_then(first_number),
            about: Vec::new(),
        };
        let is_published = citation.doi.is_some() || citation.year.is_some() || !citation.journal.is_empty();
        let tells = |name: &str| {
            PEOPLE_BY_WHOLE_NAME.contains(&name)
                || name.split(' ').any(|word| PEOPLE.contains(&word) || (word == "date" && !is_published))
        };
        let telling = columns.iter().filter(|(name, _)| tells(name));
        citation.about = telling.map(|(name, value)| (name.clone(), value.to_lowercase())).collect();
        citation
    }
}

/// What follows the title in a record's text.
pub fn summary(document: &Document) -> &str {
    let text = &document.text;
    let title = TITLES.iter().find_map(|name| document.column(name)).unwrap_or_default();
    text.trim_start().strip_prefix(&*title).unwrap_or(text).trim()
}
