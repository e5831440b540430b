//! Seeded draws that are the same on every target. fastrand's own go by the width of a pointer.

use fastrand::Rng;

/// What `rng.usize(..count)` gives on a 64-bit target.
pub fn below(rng: &mut Rng, count: usize) -> usize {
    rng.u64(..count as u64) as usize
}

/// What `rng.shuffle(items)` gives on a 64-bit target.
pub fn shuffle<T>(rng: &mut Rng, items: &mut [T]) {
    for last in 1..items.len() {
        items.swap(last, below(rng, last + 1));
    }
}

#[cfg(all(test, target_pointer_width = "64"))]
mod tests {
    use super::*;

    #[test]
    fn draws_are_those_of_release_1() {
        let mut ours: Vec<usize> = (0..100).collect();
        let mut theirs = ours.clone();
        shuffle(&mut Rng::with_seed(7), &mut ours);
        Rng::with_seed(7).shuffle(&mut theirs);
        assert_eq!(ours, theirs);
        assert_eq!(below(&mut Rng::with_seed(7), 1000), Rng::with_seed(7).usize(..1000));
    }
}
