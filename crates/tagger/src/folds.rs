//! Splits documents into folds or a dev part, keeping each group on one side.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use fastrand::Rng;

use hare_core::corpus::{Document, groups};

fn shuffled_groups(documents: &[&Document], column: Option<&str>, seed: u64) -> Result<Vec<Vec<usize>>> {
    let mut groups = groups(documents, column).map_err(anyhow::Error::msg)?;
    Rng::with_seed(seed).shuffle(&mut groups);
    Ok(groups)
}

/// Each document's fold. Folds are as even as the groups allow.
pub fn assign(documents: &[&Document], folds: usize, column: Option<&str>, seed: u64) -> Result<Vec<usize>> {
    let mut groups = shuffled_groups(documents, column, seed)?;
    ensure!(
        groups.len() >= folds,
        "{folds} folds need at least {folds} labelled documents or groups, and there are {}",
        groups.len()
    );
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    let (mut sizes, mut assigned) = (vec![0; folds], BTreeMap::new());
    for group in groups {
        let fold = (0..folds).min_by_key(|&fold| sizes[fold]).unwrap_or(0);
        sizes[fold] += group.len();
        assigned.extend(group.into_iter().map(|document| (document, fold)));
    }
    Ok(assigned.into_values().collect())
}

/// Training and dev documents. Both get a document with gold spans where the corpus has two.
pub fn hold_out<'a>(
    documents: &[&'a Document],
    fraction: f64,
    column: Option<&str>,
    seed: u64,
) -> Result<[Vec<&'a Document>; 2]> {
    let mut groups = shuffled_groups(documents, column, seed)?;
    ensure!(
        groups.len() >= 2,
        "training needs at least two labelled documents or groups, to hold some out; or pass --dev"
    );
    let has_spans = |group: &Vec<usize>| {
        group.iter().any(|&at| documents[at].gold.as_ref().is_some_and(|gold| gold.counted_spans().next().is_some()))
    };
    if let Some((first, last)) = groups.iter().position(has_spans).zip(groups.iter().rposition(has_spans)) {
        let end = groups.len() - 1;
        groups.swap(last, end);
        groups.swap(if first == last { 0 } else { first }, 0);
    }
    let (wanted, mut sides) = ((documents.len() as f64 * fraction).round() as usize, [Vec::new(), Vec::new()]);
    for (at, group) in groups.iter().enumerate() {
        let to_dev = at == 0 || (sides[1].len() < wanted && at + 1 < groups.len());
        sides[usize::from(to_dev)].extend(group.iter().map(|&document| documents[document]));
    }
    Ok(sides)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_patient_stays_in_one_fold_and_on_one_side() {
        let note = |at: usize| Document {
            meta: [("patient".to_owned(), (at % 7).into())].into(),
            ..Document::new(at.to_string(), "")
        };
        let notes: Vec<Document> = (0..30).map(note).collect();
        let notes: Vec<&Document> = notes.iter().collect();
        let folds = assign(&notes, 3, Some("patient"), 1).unwrap();
        assert!((7..30).all(|at| folds[at] == folds[at - 7]) && (0..3).all(|fold| folds.contains(&fold)));
        let [train, dev] = hold_out(&notes, 0.2, Some("patient"), 1).unwrap();
        assert!(
            train.len() + dev.len() == 30
                && dev.len() >= 6
                && dev.iter().all(|a| train.iter().all(|b| a.meta != b.meta))
        );
        assert!(assign(&notes, 3, Some("ward"), 1).unwrap_err().to_string().contains("no \"ward\""));
    }
}
