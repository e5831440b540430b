//! Version 2 of the log let a verdict reach every record with the same text, DOI or title. This finds the records that
//! had a verdict only in that way, so that the reader is told why they are unread again.

use std::collections::HashMap;

use hare_core::corpus::Document;

use crate::duplicates::citation::{doi, year};
use crate::event::{Decision, Event, Extent};
use crate::project::Project;
use hare_core::ids::Id;

const FEWEST_TITLE_WORDS: usize = 4;
const MOST_WITH_ONE_TITLE: usize = 6;

fn title(document: &Document) -> Option<String> {
    let is_whole_file = document.file().is_some_and(|file| file == document.id);
    let written = document.column("title")?.to_lowercase();
    let words: Vec<&str> = written.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    (words.len() >= FEWEST_TITLE_WORDS && !is_whole_file).then(|| words.concat())
}

fn telling(document: &Document) -> [Option<String>; 5] {
    let column = |name| document.column(name).map(String::from);
    let year = column("year").or_else(|| column("publication_year")).and_then(|own| Some(year(&own)?.to_string()));
    [column("doi").and_then(|own| doi(&own)), year, column("date"), column("patient"), column("patient_id")]
}

/// For each document, the first that it was folded with.
pub fn originals(project: &Project) -> Vec<usize> {
    let apart = project.texts_kept_apart();
    let is_apart = |index: usize| apart.contains_key(&project.records().digests()[index]);
    let documents = project.documents();
    let titles: Vec<_> = documents.iter().enumerate().map(|(at, own)| title(own).filter(|_| !is_apart(at))).collect();
    let facts: Vec<_> = documents.iter().map(telling).collect();
    let mut by_title: HashMap<&String, Vec<usize>> = HashMap::new();
    for (index, title) in titles.iter().enumerate().filter_map(|(index, title)| Some((index, title.as_ref()?))) {
        by_title.entry(title).or_default().push(index);
    }
    let mut by_doi = HashMap::new();
    let mut originals: Vec<usize> = Vec::new();
    for index in 0..documents.len() {
        let agrees =
            |other: usize| facts[other].iter().zip(&facts[index]).all(|(a, b)| a.is_none() || b.is_none() || a == b);
        let same_text = (!project.text(index).trim().is_empty()).then(|| project.records().twins(index)[0]);
        let same_doi =
            facts[index][0].as_ref().filter(|_| !is_apart(index)).map(|doi| *by_doi.entry(doi).or_insert(index));
        let namesakes =
            titles[index].as_ref().map(|title| &by_title[title]).filter(|own| own.len() <= MOST_WITH_ONE_TITLE);
        let mut earlier = namesakes.into_iter().flatten().copied().filter(|&other| other < index);
        let same_title = earlier.find(|&other| agrees(other) && agrees(originals[other]));
        let other = [same_text, same_doi, same_title].into_iter().flatten().find(|&other| other < index);
        originals.push(other.map_or(index, |other| originals[other]));
    }
    originals
}

/// The documents that such a verdict reached, its own among them.
pub fn once_decided<'a>(project: &Project, topic: Id, earlier_originals: impl FnOnce() -> &'a [usize]) -> Vec<usize> {
    let own = project.log().decisions(topic);
    let earlier = own.filter_map(Event::judging).filter(|own| own.record.is_none() && own.extent == Extent::Document);
    let deciding = earlier.filter(|own| matches!(own.decision, Decision::Relevant(_) | Decision::Accept(_)));
    let judged: Vec<usize> = deciding.filter_map(|own| project.records().of(own)).collect();
    if judged.is_empty() {
        return judged;
    }
    let originals = earlier_originals();
    let mut is_decided = vec![false; originals.len()];
    for document in judged {
        is_decided[originals[document]] = true;
    }
    (0..originals.len()).filter(|&document| is_decided[originals[document]]).collect()
}
