//! Finds the stretch of a source that is most like a passage, and the words in which the two differ.

use std::ops::Range;

/// Past this many pairs of words, only an exact copy is looked for.
const MOST_CELLS: usize = 1_000_000;
/// The cost of a word of the passage that the source lacks.
const NEW: u32 = 3;
/// The cost of a word of the source that the passage leaves out. It is low, so that a shortened copy aligns whole.
const DROPPED: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Alignment {
    /// The source's words that stand for the passage.
    pub source: Range<usize>,
    /// The passage's words that the source lacks, in order.
    pub differing: Vec<usize>,
    /// The words of that stretch that the passage lacks, in order.
    pub source_differing: Vec<usize>,
}

/// The cheapest alignment. `None` if the two are too long to compare.
pub fn align(passage: &[&str], source: &[&str]) -> Option<Alignment> {
    if let Some(start) = source.windows(passage.len().max(1)).position(|stretch| stretch == passage) {
        return Some(Alignment { source: start..start + passage.len(), ..Alignment::default() });
    }
    if passage.len().saturating_mul(source.len()) > MOST_CELLS {
        return None;
    }
    Some(trace_back(passage, source, &edit_costs(passage, source)))
}

/// `costs[i][j]` is the least cost of the passage's first `i` words against a stretch that ends before word `j`.
fn edit_costs(passage: &[&str], source: &[&str]) -> Vec<Vec<u32>> {
    let mut costs = vec![vec![0; source.len() + 1]];
    for (i, word) in passage.iter().enumerate() {
        let above = &costs[i];
        let mut row = vec![above[0] + NEW];
        for (j, other) in source.iter().enumerate() {
            let paired = above[j] + NEW * u32::from(word != other);
            row.push(paired.min(above[j + 1] + NEW).min(row[j] + DROPPED));
        }
        costs.push(row);
    }
    costs
}

fn trace_back(passage: &[&str], source: &[&str], costs: &[Vec<u32>]) -> Alignment {
    let mut i = passage.len();
    // Of equal ends the latest is taken, so that a changed last word shows what it replaced.
    let end = (0..=source.len()).rev().min_by_key(|&end| costs[i][end]).unwrap_or(0);
    let mut j = end;
    let mut differing = Vec::new();
    let mut source_differing = Vec::new();
    while i > 0 {
        let is_changed = j > 0 && passage[i - 1] != source[j - 1];
        // Dropping is tried first, so that of two equal words the earlier is paired.
        if j > 0 && costs[i][j] == costs[i][j - 1] + DROPPED {
            j -= 1;
            source_differing.push(j);
        } else if j > 0 && costs[i][j] == costs[i - 1][j - 1] + NEW * u32::from(is_changed) {
            i -= 1;
            j -= 1;
            if is_changed {
                differing.push(i);
                source_differing.push(j);
            }
        } else {
            i -= 1;
            differing.push(i);
        }
    }
    differing.reverse();
    source_differing.reverse();
    Alignment { source: j..end, differing, source_differing }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::corpus::strategies::seeded;

    fn words() -> impl Strategy<Value = Vec<&'static str>> {
        prop::collection::vec(prop::sample::select(&["a", "b", "c", "d"][..]), 0..12)
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn without_their_differences_the_two_are_the_same(passage in words(), source in words()) {
            let found = align(&passage, &source).unwrap();
            let own = (0..passage.len()).filter(|at| !found.differing.contains(at)).map(|at| passage[at]);
            let other = found.source.clone().filter(|at| !found.source_differing.contains(at)).map(|at| source[at]);
            prop_assert_eq!(own.collect::<Vec<_>>(), other.collect::<Vec<_>>());
        }
    }
}
