//! Records that are in the pile twice, as when several databases were searched.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;
use strum::Display;

use super::catalog::Catalog;
use super::ids::Digest;
use crate::corpus::Document;

/// A shorter title, such as "Editorial", is shared by chance.
const FEWEST_TITLE_WORDS: usize = 4;
/// A title that more documents share is the heading of a form.
const MOST_WITH_ONE_TITLE: usize = 6;
/// Records with one title are not the same if they differ in their DOI, their year or one of these.
const TELLING_COLUMNS: [&str; 3] = ["date", "patient", "patient_id"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, Serialize)]
pub enum Likeness {
    #[strum(to_string = "text")]
    Text,
    #[strum(to_string = "DOI")]
    Doi,
    #[strum(to_string = "title")]
    Title,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Duplicate {
    pub document: usize,
    /// An earlier document, which is no duplicate itself.
    pub original: usize,
    pub same: Likeness,
}

/// Without the address or the "doi:" that some exports put first.
fn doi(document: &Document) -> Option<String> {
    let written = document.column("doi")?.to_lowercase();
    let doi = written[written.find("10.")?..].split_whitespace().next()?;
    doi.contains('/').then(|| doi.trim_end_matches('.').to_owned())
}

/// Exports write it as `2001`, `2001//` or `2001 May`.
fn year(document: &Document) -> Option<String> {
    let written = document.column("year").or_else(|| document.column("publication_year"))?;
    written.split(|c: char| !c.is_ascii_digit()).find(|digits| digits.len() == 4).map(str::to_owned)
}

/// A web page's title is often its site's, so only records count.
fn title(document: &Document) -> Option<String> {
    let is_whole_file = document.file().is_some_and(|file| file == document.id);
    let written = document.column("title")?.to_lowercase();
    let words: Vec<&str> = written.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    (words.len() >= FEWEST_TITLE_WORDS && !is_whole_file).then(|| words.concat())
}

fn are_told_apart(first: &Document, second: &Document) -> bool {
    let differ = |first: Option<String>, second: Option<String>| first.zip(second).is_some_and(|(a, b)| a != b);
    let value = |document: &Document, name| document.column(name).map(String::from);
    differ(doi(first), doi(second))
        || differ(year(first), year(second))
        || TELLING_COLUMNS.iter().any(|name| differ(value(first, name), value(second, name)))
}

/// `documents` are those that `catalog` was made from. An empty text is like no other.
pub fn find(documents: &[&Document], catalog: &Catalog, kept_apart: &BTreeSet<Digest>) -> Vec<Duplicate> {
    let is_apart = |index: usize| kept_apart.contains(&catalog.digest(index));
    let titles: Vec<Option<String>> =
        (0..documents.len()).map(|index| if is_apart(index) { None } else { title(documents[index]) }).collect();
    let mut by_title: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, title) in titles.iter().enumerate() {
        if let Some(title) = title {
            by_title.entry(title).or_default().push(index);
        }
    }
    let mut by_doi: HashMap<String, usize> = HashMap::new();
    let mut originals: Vec<usize> = Vec::new();
    let mut duplicates = Vec::new();
    for (index, document) in documents.iter().enumerate() {
        let same_text = if catalog.is_blank(index) { index } else { catalog.documents_with(catalog.digest(index))[0] };
        let own_doi = if is_apart(index) { None } else { doi(document) };
        let same_doi = own_doi.map_or(index, |doi| *by_doi.entry(doi).or_insert(index));
        let namesakes = titles[index].as_deref().map_or(&[][..], |title| &by_title[title]);
        let is_twin =
            |other: &usize| namesakes.len() <= MOST_WITH_ONE_TITLE && !are_told_apart(documents[*other], document);
        let earlier = namesakes.iter().take(MOST_WITH_ONE_TITLE).filter(|&&other| other < index);
        // A namesake with no DOI or year must not link two records that differ in them.
        let same_title = earlier.copied().find(|other| is_twin(other) && is_twin(&originals[*other])).unwrap_or(index);

        let candidates = [(same_text, Likeness::Text), (same_doi, Likeness::Doi), (same_title, Likeness::Title)];
        match candidates.into_iter().find(|&(other, _)| other < index) {
            Some((other, same)) => {
                duplicates.push(Duplicate { document: index, original: originals[other], same });
                originals.push(originals[other]);
            }
            None => originals.push(index),
        }
    }
    duplicates
}
