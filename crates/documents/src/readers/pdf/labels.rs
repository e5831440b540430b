//! What a viewer calls each page, where the file says so: `iv`, `12` or `A-3`.

use std::collections::{BTreeMap, HashMap, HashSet};

use hayro_font::hayro_syntax::Pdf;
use hayro_font::hayro_syntax::object::{Array, Dict, Name};

use super::objects::{dictionaries, text_under};
use crate::limits::MAX_ENTRIES;
use crate::readers::numerals::{Case, Numeral};

const ALPHABET: &str = "abcdefghijklmnopqrstuvwxyz";
const LONGEST_PREFIX: usize = 40;

/// Empty where they are the pages' positions. One that several pages share gains the position, as a viewer shows it.
pub fn read<'a>(pdf: &'a Pdf, catalog: &Dict<'a>) -> Vec<String> {
    let styles = styles(pdf, catalog);
    let count = pdf.pages().len();
    let label = |index: usize| {
        let own = styles.range(..=index).next_back().map(|(first, style)| written(style, index - first));
        own.filter(|label| !label.is_empty()).unwrap_or_else(|| (index + 1).to_string())
    };
    let labels: Vec<String> = (0..count).map(label).collect();
    if (1..).zip(&labels).all(|(position, label): (usize, _)| *label == position.to_string()) {
        return Vec::new();
    }
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for label in &labels {
        *uses.entry(label).or_default() += 1;
    }
    let distinct = |(position, label): (usize, &String)| match uses[label.as_str()] {
        1 => label.clone(),
        _ => format!("{label} ({position} of {count})"),
    };
    (1..).zip(&labels).map(distinct).collect()
}

/// By the index of the first page that has each. They are the leaves of a tree.
fn styles<'a>(pdf: &'a Pdf, catalog: &Dict<'a>) -> BTreeMap<usize, Dict<'a>> {
    let mut styles = BTreeMap::new();
    let mut waiting = Vec::from_iter(catalog.get::<Dict>("PageLabels"));
    let mut visited = HashSet::new();
    while let Some(node) = waiting.pop().filter(|_| visited.len() + waiting.len() < MAX_ENTRIES) {
        if !visited.insert(node.data().as_ptr()) {
            continue;
        }
        let pairs = node.get::<Array>("Nums").unwrap_or_default();
        let mut items = pairs.flex_iter();
        while let (Some(first), Some(style)) = (items.next::<usize>(), items.next::<Dict>()) {
            styles.insert(first, style);
        }
        waiting.extend(dictionaries(&node, "Kids", pdf.xref()));
    }
    styles
}

fn written(style: &Dict, pages_before: usize) -> String {
    let numeral = match style.get::<Name>("S").as_ref().map(Name::as_str) {
        Some("D") => Numeral::Decimal,
        Some("R") => Numeral::Roman(Case::Upper),
        Some("r") => Numeral::Roman(Case::Lower),
        Some("A") => Numeral::RepeatedLetter(Case::Upper, ALPHABET),
        Some("a") => Numeral::RepeatedLetter(Case::Lower, ALPHABET),
        _ => Numeral::None,
    };
    let prefix: String = text_under(style, "P").unwrap_or_default().chars().take(LONGEST_PREFIX).collect();
    let number = i64::from(style.get::<i32>("St").unwrap_or(1)) + pages_before as i64;
    format!("{prefix}{}", numeral.write(number)).trim().to_owned()
}
