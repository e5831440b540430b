use super::*;

#[test]
fn a_long_dry_stretch_bounds_what_remains() {
    let verdicts = [vec![true; 20], vec![false; 60]].concat();
    // With two missing, both must be among the 20 unread of the last 80, which has a chance of 0.06.
    assert_eq!(Screening::new(100).at_most_left(&verdicts), 2);
    assert_eq!(Screening::new(100).at_most_left(&[]), 100);
    assert_eq!(Screening::new(80).at_most_left(&verdicts), 0);
}

/// The test by its definition: every stretch and every term, at a cubic cost over a review.
fn plain_p_value(screening: &Screening, verdicts: &[bool], missing: usize) -> f64 {
    let total = screening.documents();
    if missing > total - verdicts.len() {
        return 0.0;
    }
    let finds = finds(verdicts);
    let mut least: f64 = 1.0;
    for (before, &start) in [0].iter().chain(&finds).enumerate() {
        let found = finds.len() - before;
        let urn = Urn { size: total - start, relevant: found + missing, drawn: verdicts.len() - start };
        least = least.min((*urn.possible().start()..=found).map(|count| screening.chance_of_exactly(count, urn)).sum());
    }
    least
}

/// A review whose chance of a find changes steadily: falling as down a good ranking, level, or rising.
fn random_review(seed: u64) -> Vec<bool> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let total = rng.u64(1..160);
    let first_chance = rng.f64();
    let slope = [-6.0, -2.0, 0.0, 1.0][rng.u64(..4) as usize];
    (0..total).map(|at| rng.f64() < first_chance * (1.0 + slope * at as f64 / total as f64) + 0.01).collect()
}

#[test]
fn the_quick_test_gives_what_the_plain_one_does() {
    for seed in 0..60 {
        let verdicts = random_review(seed);
        let screening = Screening::new(verdicts.len());
        for read in 0..=verdicts.len() {
            let so_far = &verdicts[..read];
            let plain = |missing: usize| plain_p_value(&screening, so_far, missing);
            let at_most = screening.at_most_left(so_far);
            // Where a chance is exactly 1 in 20, rounding decides.
            assert!(plain(at_most) > SIGNIFICANCE - 1e-12, "seed {seed}, read {read}");
            assert!(plain(at_most + 1) < SIGNIFICANCE + 1e-12, "seed {seed}, read {read}");
        }
    }
}
