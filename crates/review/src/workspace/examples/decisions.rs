//! A column of earlier decisions. A value that might mean either refuses the whole column.

use std::collections::{BTreeMap, BTreeSet};

use hare_core::report::wording::counted;

use super::{Located, naming, quoted};
use crate::project::Project;
use crate::workspace::Declined;

const YES: [&str; 8] = ["yes", "y", "1", "1.0", "true", "include", "included", "relevant"];
const NO: [&str; 9] = ["no", "n", "0", "0.0", "false", "exclude", "excluded", "irrelevant", "not relevant"];
const UNDECIDED: [&str; 9] = ["maybe", "unsure", "unclear", "undecided", "not read", "?", "na", "n/a", "nan"];

/// As the documents spell it.
fn column_named<'a>(project: &'a Project, wanted: &str) -> Result<&'a str, Declined> {
    let names: BTreeSet<&str> = project.documents().iter().flat_map(|document| document.column_names()).collect();
    let in_any_case = || names.iter().find(|name| name.to_lowercase() == wanted.trim().to_lowercase());
    names.get(wanted).or_else(in_any_case).copied().ok_or_else(|| {
        let known = naming("They have", &Vec::from_iter(names.iter().copied())).unwrap_or_default();
        Declined::Unusable(format!("The documents have no column {}. {known}", quoted(wanted)).trim_end().to_owned())
    })
}

pub(super) fn locate(project: &Project, column: &str) -> Result<Located, Declined> {
    let column = column_named(project, column)?;
    // Folded duplicates are one record, which has no decision if they disagree.
    let mut by_record: BTreeMap<usize, Option<bool>> = BTreeMap::new();
    let mut undecided = Vec::new();
    for (document, &original) in project.documents().iter().zip(&project.duplicates().originals) {
        let written = document.column(column).unwrap_or_default();
        let relevant = match written.trim().to_lowercase().as_str() {
            "" => continue,
            value if YES.contains(&value) => true,
            value if NO.contains(&value) => false,
            value if UNDECIDED.contains(&value) => {
                undecided.push(written.into_owned());
                continue;
            }
            _ => {
                return Err(Declined::Unusable(format!(
                    "The column {} has {} for {}. A decision is yes or no, 1 or 0, or include or exclude, and a blank \
                     is unread. Nothing was added.",
                    quoted(column),
                    quoted(&written),
                    quoted(&document.id),
                )));
            }
        };
        let decision = by_record.entry(original).or_insert(Some(relevant));
        *decision = decision.filter(|&earlier| earlier == relevant);
    }

    let values = Vec::from_iter(undecided.iter().map(String::as_str).collect::<BTreeSet<_>>());
    let disputed = by_record.iter().filter(|(_, decision)| decision.is_none());
    let disputed: Vec<&str> = disputed.map(|(&document, _)| project.documents()[document].id.as_str()).collect();
    let remarks = [
        naming(&format!("Left unread, {} with no decision", counted(undecided.len(), "document")), &values),
        naming("Left unread, since their duplicates were decided otherwise", &disputed),
    ];
    let verdicts: Vec<_> = by_record.iter().filter_map(|(&document, &decision)| Some((document, decision?))).collect();
    if verdicts.is_empty() {
        return Err(Declined::Unusable(format!("The column {} holds no decision that can be used.", quoted(column))));
    }
    Ok(Located { verdicts, remarks: remarks.into_iter().flatten().collect(), ..Located::default() })
}
