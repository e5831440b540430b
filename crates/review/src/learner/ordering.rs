//! Scores as an order.

/// At most `count` of `candidates`, from the highest `score` down. The lowest wins a tie.
pub fn best_first(candidates: impl Iterator<Item = usize>, score: impl Fn(usize) -> f32, count: usize) -> Vec<usize> {
    // Whole numbers sort much faster than pairs compared through a table.
    let key = |index: usize| {
        let bits = (score(index) + 0.0).to_bits();
        let descending = if bits >> 31 == 0 { bits ^ (u32::MAX >> 1) } else { bits };
        u64::from(descending) << 32 | index as u64
    };
    let mut keys: Vec<u64> = candidates.map(key).collect();
    if count < keys.len() {
        keys.select_nth_unstable(count);
        keys.truncate(count);
    }
    keys.sort_unstable();
    keys.into_iter().map(|key| key as u32 as usize).collect()
}

/// How many units score at least as high as each.
pub fn ranks(scores: &[f32]) -> Vec<u32> {
    let mut ranks = vec![0; scores.len()];
    let mut reached = 0;
    for tied in best_first(0..scores.len(), |unit| scores[unit], usize::MAX).chunk_by(|&a, &b| scores[a] == scores[b]) {
        reached += tied.len() as u32;
        for &unit in tied {
            ranks[unit] = reached;
        }
    }
    ranks
}
