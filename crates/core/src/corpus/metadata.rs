//! Filtering and grouping by metadata. Everywhere, values match whatever their letter case and outer spaces.

use std::cmp::Ordering;
use std::collections::HashMap;

use super::Document;
use super::sorting::sort_by;

/// Two values are the same if their keys are.
pub fn value_key(value: &str) -> String {
    value.trim().to_lowercase()
}

/// Asks for one value in one column. An empty value asks for the documents that have none.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Filter {
    pub column: String,
    pub value: String,
}

impl Filter {
    pub fn keeps(&self, document: &Document) -> bool {
        let own = document.column(&self.column).unwrap_or_default();
        value_key(&own) == value_key(&self.value)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueGroup {
    /// Of its spellings, the one that sorts first. Empty for the documents that have no value.
    pub value: String,
    /// Indices into the documents, in order.
    pub members: Vec<usize>,
}

/// The documents gathered by their value in `column`, with the values sorted as text.
pub fn by_value(documents: &[&Document], column: &str) -> Vec<ValueGroup> {
    let mut groups: Vec<ValueGroup> = Vec::new();
    let mut places: HashMap<String, usize> = HashMap::new();
    for (index, document) in documents.iter().enumerate() {
        let value = document.column(column).unwrap_or_default();
        let place = *places.entry(value_key(&value)).or_insert(groups.len());
        if place == groups.len() {
            groups.push(ValueGroup { value: value.to_string(), members: Vec::new() });
        }
        let group = &mut groups[place];
        if *value < *group.value {
            group.value = value.into_owned();
        }
        group.members.push(index);
    }
    sort_by(&mut groups, |a, b| a.value.cmp(&b.value));
    groups
}

/// The order in which people expect values: numbers by size, then text, in which "P9" precedes "P10".
pub fn natural_order(a: &str, b: &str) -> Ordering {
    let number = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite());
    match (number(a), number(b)) {
        (Some(a), Some(b)) => a.total_cmp(&b),
        (Some(_), None) => Ordering::Less,
        (None, Some(_)) => Ordering::Greater,
        (None, None) => with_padded_numbers(a).cmp(&with_padded_numbers(b)),
    }
}

fn with_padded_numbers(value: &str) -> Vec<u8> {
    const WIDTH: usize = 20;
    let mut padded = Vec::new();
    for run in value_key(value).as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            padded.resize(padded.len() + WIDTH.saturating_sub(run.len()), b'0');
        }
        padded.extend(run);
    }
    padded
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("document {id:?} has no {column:?} to group by")]
pub struct MissingGroup {
    pub id: String,
    pub column: String,
}

/// The indices of the documents that must be drawn or held out together. Without a column, each stands alone.
pub fn groups(documents: &[&Document], column: Option<&str>) -> Result<Vec<Vec<usize>>, MissingGroup> {
    let Some(column) = column else {
        return Ok((0..documents.len()).map(|index| vec![index]).collect());
    };
    if let Some(document) = documents.iter().find(|document| document.column(column).is_none()) {
        return Err(MissingGroup { id: document.id.clone(), column: column.to_owned() });
    }
    Ok(by_value(documents, column).into_iter().map(|group| group.members).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_patient(patient: &str) -> Document {
        Document { meta: [("patient".to_owned(), patient.into())].into(), ..Document::new(patient, "") }
    }

    #[test]
    fn a_filter_keeps_exactly_the_members_of_a_group() {
        let documents = ["p1", "Émile", " P1 ", "", "P2", "émile"].map(of_patient);
        let found = by_value(&documents.each_ref(), "Patient");
        let values: Vec<&str> = found.iter().map(|group| group.value.as_str()).collect();
        assert_eq!(values, ["", "P1", "P2", "Émile"]);
        for ValueGroup { value, members } in found {
            let filter = Filter { column: "patient".to_owned(), value };
            let kept: Vec<usize> = (0..documents.len()).filter(|&index| filter.keeps(&documents[index])).collect();
            assert_eq!(kept, members);
        }
    }

    #[test]
    fn a_patient_is_never_split_by_letter_case() {
        let documents = ["p1", "P2", "P1"].map(of_patient);
        assert_eq!(groups(&documents.each_ref(), Some("patient")), Ok(vec![vec![0, 2], vec![1]]));
        assert_eq!(groups(&documents.each_ref(), Some("ward")).unwrap_err().id, "p1");
    }

    #[test]
    fn numbers_sort_by_size() {
        let mut values = ["P10", "10", "p9", "-3", "9", "2.5", "nan", "2.25"];
        values.sort_by(|a, b| natural_order(a, b));
        assert_eq!(values, ["-3", "2.25", "2.5", "9", "10", "nan", "p9", "P10"]);
    }
}
