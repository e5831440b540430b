//! Papers that are named by title, DOI or id. A line that fits several records, or only nearly fits, decides none.

use std::collections::{BTreeSet, HashMap};

use super::{Located, naming};
use crate::duplicates::citation::{Citation, doi, folded_words};
use crate::project::Project;
use crate::workspace::Declined;

/// A reference is cut into no more parts than this to find its title.
const MOST_PARTS: usize = 24;

struct Shelf<'a> {
    project: &'a Project,
    citations: Vec<Citation>,
    by_id: HashMap<&'a str, Vec<usize>>,
    by_doi: HashMap<String, Vec<usize>>,
    by_title: HashMap<String, Vec<usize>>,
}

fn title_key(title: &str) -> String {
    folded_words(title).concat()
}

/// A reference has other numbers that start with "10.", and punctuation after its DOI.
fn doi_in(line: &str) -> Option<String> {
    let found = line.split_whitespace().find_map(|word| doi(&word.replace("%2F", "/").replace("%2f", "/")))?;
    let found = found.trim_end_matches([',', ';', '"', ']', '>', '.']);
    let is_bracketed = found.matches(')').count() > found.matches('(').count();
    Some(found.strip_suffix(')').filter(|_| is_bracketed).unwrap_or(found).to_owned())
}

impl<'a> Shelf<'a> {
    fn of(project: &'a Project) -> Self {
        let citations = project.documents().iter().map(Citation::of).collect();
        let mut shelf =
            Self { project, citations, by_id: HashMap::new(), by_doi: HashMap::new(), by_title: HashMap::new() };
        for (index, (document, citation)) in project.documents().iter().zip(&shelf.citations).enumerate() {
            shelf.by_id.entry(document.id.as_str()).or_default().push(index);
            if let Some(doi) = &citation.doi {
                shelf.by_doi.entry(doi.clone()).or_default().push(index);
            }
            let heading = || title_key(document.text.trim_start().lines().next().unwrap_or_default());
            let titles = [
                citation.title.clone().unwrap_or_else(heading),
                title_key(&document.column("title").unwrap_or_default()),
            ];
            for title in BTreeSet::from(titles).into_iter().filter(|title| !title.is_empty()) {
                shelf.by_title.entry(title).or_default().push(index);
            }
        }
        shelf
    }

    /// Those whose title is the line, or else stands between the stops of a reference that has their year.
    fn titled(&self, line: &str) -> Vec<usize> {
        if let Some(documents) = self.by_title.get(&title_key(line)) {
            return documents.clone();
        }
        let parts: Vec<String> = line.split(['.', '?', '"', '“', '”', '\t']).take(MOST_PARTS).map(title_key).collect();
        let runs = (1..=parts.len()).flat_map(|length| parts.windows(length));
        let documents = runs.filter_map(|run| self.by_title.get(&run.concat())).flatten().copied();
        let has_year =
            |&document: &usize| self.citations[document].year.is_some_and(|year| line.contains(&year.to_string()));
        documents.filter(has_year).collect()
    }

    /// The records that a line may mean. Folded duplicates are one.
    fn meant_by(&self, line: &str) -> BTreeSet<usize> {
        let doi = doi_in(line);
        let mut titled = self.titled(line);
        let may_have_doi =
            |&document: &usize| self.citations[document].doi.as_ref().zip(doi.as_ref()).is_none_or(|(a, b)| a == b);
        titled.retain(may_have_doi);
        let documents = match doi.as_ref().and_then(|doi| self.by_doi.get(doi)) {
            // The abstracts of a meeting share one DOI.
            Some(holders) if holders.iter().any(|own| titled.contains(own)) => {
                holders.iter().copied().filter(|own| titled.contains(own)).collect()
            }
            Some(holders) => holders.clone(),
            None => self.by_id.get(line).cloned().unwrap_or(titled),
        };
        documents.into_iter().map(|document| self.project.duplicates().originals[document]).collect()
    }
}

pub(super) fn locate(project: &Project, list: &str, relevant: bool) -> Result<Located, Declined> {
    let shelf = Shelf::of(project);
    let mut found = BTreeSet::new();
    let mut missing = Vec::new();
    let mut ambiguous = Vec::new();
    for line in list.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()) {
        // A list of DOIs may be on one line.
        let items: Vec<&str> = line.split([' ', '\t']).filter(|item| !item.is_empty()).collect();
        let are_dois = items.iter().all(|item| doi_in(item).is_some());
        for name in if are_dois { items } else { vec![line] } {
            let meant = shelf.meant_by(name);
            match meant.len() {
                0 => missing.push(name),
                1 => found.extend(meant),
                _ => ambiguous.push(name),
            }
        }
    }
    let remarks = [
        naming("Not found among these documents", &missing),
        naming("Several records fit, so none was chosen", &ambiguous),
    ];
    let remarks: Vec<String> = remarks.into_iter().flatten().collect();
    if found.is_empty() {
        return Err(if remarks.is_empty() { Declined::Empty } else { Declined::Unusable(remarks.join(" ")) });
    }
    Ok(Located {
        verdicts: found.into_iter().map(|document| (document, relevant)).collect(),
        remarks,
        ..Located::default()
    })
}
