//! Which documents stay on one side of a split: copies of a text, and a patient's notes.

use std::collections::{BTreeSet, HashMap};

use super::metadata::{MissingGroup, by_value, groups};
use super::{Document, near_copies};

/// These name a patient alone, as a column's name, or before one of [`NUMBERS`].
const PATIENTS: [&str; 8] =
    ["patient", "mrn", "medicalrecord", "participant", "paciente", "pacient", "paziente", "empi"];
/// These only before one. A `subject` alone is a letter's.
const PEOPLE: [&str; 7] = ["pat", "pt", "subject", "subj", "person", "client", "nhs"];
const NUMBERS: [&str; 11] = ["id", "identifier", "number", "num", "no", "nr", "nbr", "key", "code", "mrn", "name"];

pub struct Grouping {
    /// Indices into the documents.
    pub groups: Vec<Vec<usize>>,
    pub column: Option<String>,
    /// How many groups were joined to another, for a text that is a copy or nearly one.
    pub joined: usize,
    /// Whether some copies stay apart, because they would chain most of the column's values into one group.
    pub parts_copies: bool,
}

fn names_patient(column: &str) -> bool {
    let plain = column.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let is_numbered = |who: &&str| plain.strip_prefix(who).is_some_and(|rest| NUMBERS.contains(&rest));
    PATIENTS.contains(&plain.as_str()) || PATIENTS.iter().chain(&PEOPLE).any(is_numbered)
}

/// The column to group by: the one that was `chosen`, where an empty name is none, or else one that tells patients apart.
pub fn column(documents: &[&Document], chosen: Option<&str>) -> Option<String> {
    if let Some(chosen) = chosen {
        return (!chosen.is_empty()).then(|| chosen.to_owned());
    }
    let names: BTreeSet<&String> = documents.iter().flat_map(|document| document.meta.keys()).collect();
    let values = |name: &String| by_value(documents, name).iter().filter(|group| !group.value.is_empty()).count();
    let counted = names.into_iter().filter(|name| names_patient(name)).map(|name| (values(name), name));
    // Of several, the one with the fewest values keeps the most together.
    counted.filter(|&(values, _)| values > 1).min().map(|(_, name)| name.clone())
}

/// What copies have in common, whatever their letter case and spacing. A blank text is no copy.
pub fn wording(document: &Document) -> Option<String> {
    let words: Vec<&str> = document.text.split_whitespace().collect();
    (!words.is_empty()).then(|| words.join(" ").to_lowercase())
}

fn copies(documents: &[&Document]) -> Vec<(usize, usize)> {
    let mut latest = HashMap::new();
    let worded = documents.iter().enumerate().filter_map(|(index, document)| Some((wording(document)?, index)));
    worded.filter_map(|(wording, index)| Some((latest.insert(wording, index)?, index))).collect()
}

/// The groups that remain when those of each pair of documents become one, in the order of their first parts.
fn joined(groups: &[Vec<usize>], pairs: &[(usize, usize)]) -> Vec<Vec<usize>> {
    let group_of: HashMap<usize, usize> =
        groups.iter().enumerate().flat_map(|(at, group)| group.iter().map(move |&member| (member, at))).collect();
    let mut parents: Vec<usize> = (0..groups.len()).collect();
    for (first, second) in pairs {
        let first = root(&mut parents, group_of[first]);
        let second = root(&mut parents, group_of[second]);
        parents[first.max(second)] = first.min(second);
    }
    let mut joined = vec![Vec::new(); groups.len()];
    for (at, group) in groups.iter().enumerate() {
        joined[root(&mut parents, at)].extend(group);
    }
    joined.retain(|group| !group.is_empty());
    joined
}

/// In a forest of joined groups, whose paths it shortens.
pub fn root(parents: &mut [usize], mut group: usize) -> usize {
    while parents[group] != group {
        parents[group] = parents[parents[group]];
        group = parents[group];
    }
    group
}

fn largest(groups: &[Vec<usize>]) -> usize {
    groups.iter().map(Vec::len).max().unwrap_or(0)
}

impl Grouping {
    /// Every document must have a `chosen` column. Where it is a guess, one without it stands alone.
    pub fn new(documents: &[&Document], chosen: Option<&str>) -> Result<Self, MissingGroup> {
        let column = column(documents, chosen);
        let by_column = match &column {
            Some(column) if chosen.is_none() => {
                let (blank, valued): (Vec<_>, Vec<_>) =
                    by_value(documents, column).into_iter().partition(|group| group.value.is_empty());
                let alone = blank.into_iter().flat_map(|group| group.members).map(|member| vec![member]);
                valued.into_iter().map(|group| group.members).chain(alone).collect()
            }
            _ => groups(documents, column.as_deref())?,
        };
        let with_copies = joined(&by_column, &copies(documents));
        let is_chained = largest(&with_copies) > largest(&by_column).max(documents.len() * 3 / 4);
        if column.is_some() && is_chained {
            return Ok(Self { groups: by_column, column, joined: 0, parts_copies: true });
        }
        Ok(Self { joined: by_column.len() - with_copies.len(), groups: with_copies, column, parts_copies: false })
    }

    /// Joins near copies too, unless most of the corpus is then one group. Those are a form, and no copies.
    pub fn with_near_copies(self, documents: &[&Document]) -> Self {
        let groups = joined(&self.groups, &near_copies::pairs(documents.iter().map(|own| own.text.as_str())));
        if largest(&groups) > largest(&self.groups).max(documents.len() / 2) {
            return self;
        }
        Self { joined: self.joined + self.groups.len() - groups.len(), groups, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each note is its text and its value in `column`.
    #[track_caller]
    fn check(column: &str, notes: &[(&str, &str)], chosen: Option<&str>, expected: &[&[usize]]) {
        let note = |&(text, value): &(&str, &str)| Document {
            meta: [(column.to_owned(), value.into())].into(),
            ..Document::new("", text)
        };
        let notes: Vec<Document> = notes.iter().map(note).collect();
        let notes: Vec<&Document> = notes.iter().collect();
        assert_eq!(Grouping::new(&notes, chosen).unwrap().with_near_copies(&notes).groups, expected);
    }

    #[test]
    fn a_patients_column_is_known_by_its_name() {
        let notes = [("a", "P1"), ("b", "P2"), ("c", "p1"), ("d", ""), ("e", "")];
        for column in ["patient", "Patient ID", "SUBJECT_ID", "MRN", "pat_mrn", "person_id"] {
            check(column, &notes, None, &[&[0, 2], &[1], &[3], &[4]]);
        }
        for (column, chosen) in [("subject", None), ("patient_age", None), ("hospital_id", None), ("patient", Some(""))]
        {
            check(column, &notes, chosen, &[&[0], &[1], &[2], &[3], &[4]]);
        }
        check("patient", &[("a", "P1"), ("b", "P1")], None, &[&[0], &[1]]);
    }

    #[test]
    fn copies_join_their_patients_unless_that_joins_nearly_all() {
        check("ward", &[("She walks", ""), ("Rests", ""), ("she\nwalks ", "")], None, &[&[0, 2], &[1]]);
        check("patient", &[("a", "1"), ("b", "2"), ("a", "3"), ("c", "4")], None, &[&[0, 2], &[1], &[3]]);
        check("patient", &[("a", "1"), ("a", "2"), ("a", "3")], None, &[&[0], &[1], &[2]]);
    }

    #[test]
    fn a_text_that_was_copied_forward_joins_its_source_but_a_form_joins_nothing() {
        let text = |family: u32, day: u32| {
            (0..80).map(|word| format!("w{family}-{word} ")).collect::<String>() + &day.to_string()
        };
        let texts = [text(1, 1), text(2, 1), text(1, 2), text(3, 1), text(1, 3), text(4, 1)];
        let notes = texts.each_ref().map(|text| (text.as_str(), ""));
        check("ward", &notes, None, &[&[0, 2, 4], &[1], &[3], &[5]]);
        check("ward", &[notes[0], notes[2], notes[4]], None, &[&[0], &[1], &[2]]);
    }
}
