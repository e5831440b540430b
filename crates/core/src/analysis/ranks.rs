//! Ranks, and Spearman's correlation between them.

/// Indices from the highest key to the lowest. Ties keep their order.
pub fn descending(keys: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..keys.len()).collect();
    order.sort_by(|&a, &b| keys[b].total_cmp(&keys[a]));
    order
}

/// The same indices, with those of equal keys together.
pub fn ties(keys: &[f64]) -> Vec<Vec<usize>> {
    descending(keys).chunk_by(|&a, &b| keys[a] == keys[b]).map(<[usize]>::to_vec).collect()
}

/// Each key's rank from 1, highest first, with ties at their average.
pub fn average_ranks(keys: &[f64]) -> Vec<f64> {
    let mut ranks = vec![0.0; keys.len()];
    let mut before = 0;
    for tied in descending(keys).chunk_by(|&a, &b| keys[a] == keys[b]) {
        let rank = before as f64 + (tied.len() + 1) as f64 / 2.0;
        for &index in tied {
            ranks[index] = rank;
        }
        before += tied.len();
    }
    ranks
}

/// Pearson's correlation of two rankings. `None` where either side is all tied.
pub fn correlation(a: &[f64], b: &[f64]) -> Option<f64> {
    let middle = (a.len() + 1) as f64 / 2.0;
    let moment = |x: &[f64], y: &[f64]| x.iter().zip(y).map(|(x, y)| (x - middle) * (y - middle)).sum::<f64>();
    let spread = (moment(a, a) * moment(b, b)).sqrt();
    (spread > 0.0).then(|| moment(a, b) / spread)
}

pub fn spearman(pairs: impl IntoIterator<Item = (f64, f64)>) -> Option<f64> {
    let (a, b): (Vec<f64>, Vec<f64>) = pairs.into_iter().unzip();
    correlation(&average_ranks(&a), &average_ranks(&b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_share_their_average_rank() {
        assert_eq!(average_ranks(&[5.0, 9.0, 5.0, 1.0]), [2.5, 1.0, 2.5, 4.0]);
        let rho = spearman([(1.0, 1.0), (2.0, 2.0), (2.0, 3.0), (4.0, 4.0)]).unwrap();
        assert!((rho - 0.9f64.sqrt()).abs() < 1e-12);
        assert_eq!(spearman([(1.0, 1.0), (1.0, 2.0)]), None);
    }
}
