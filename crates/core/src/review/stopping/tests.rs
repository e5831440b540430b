use super::*;

#[test]
fn a_long_dry_stretch_bounds_what_remains() {
    let verdicts = [vec![true; 20], vec![false; 60]].concat();
    let estimate = Screening::new(100).estimate(&verdicts);
    // With two missing, both must be among the 20 unread of the last 80.
    assert!((estimate.p_value - 20.0 * 19.0 / (80.0 * 79.0)).abs() < 1e-9, "{estimate:?}");
    assert_eq!((estimate.at_most, estimate.likely, estimate.may_stop), (2, 0.0, false));
    assert_eq!(Screening::new(100).estimate(&[]).at_most, 100);
    assert!(Screening::new(80).estimate(&verdicts).may_stop);
}

#[test]
fn a_simulation_stops_where_the_estimate_first_allows() {
    let verdicts: Vec<bool> =
        (0..400usize).map(|at| at < 40 || (at < 150 && at.is_multiple_of(13)) || at == 390).collect();
    let read = (1..=400).find(|&read| Screening::new(400).estimate(&verdicts[..read]).may_stop).unwrap();
    let simulation = simulate(&verdicts).unwrap();
    assert_eq!((simulation.read_at_stop, simulation.recall_at_stop), (read as f64 / 400.0, 48.0 / 49.0));
    assert_eq!(simulation.read_to_target, 131.0 / 400.0);
    assert_eq!(simulate(&[false; 3]), None);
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
        let mut first_stop = None;
        for read in 0..=verdicts.len() {
            let so_far = &verdicts[..read];
            let plain = |missing: usize| plain_p_value(&screening, so_far, missing);
            let estimate = screening.estimate(so_far);
            let p_value = plain(missing_under_target(finds(so_far).len()));
            assert!((estimate.p_value - p_value).abs() < 1e-9, "seed {seed}, read {read}: {estimate:?} {p_value}");
            assert_eq!(estimate.may_stop, p_value < SIGNIFICANCE, "seed {seed}, read {read}");
            // Where a chance is exactly 1 in 20, rounding decides.
            assert!(plain(estimate.at_most) > SIGNIFICANCE - 1e-12, "seed {seed}, read {read}");
            assert!(plain(estimate.at_most + 1) < SIGNIFICANCE + 1e-12, "seed {seed}, read {read}");
            if estimate.may_stop {
                first_stop.get_or_insert(read as f64 / verdicts.len() as f64);
            }
        }
        if verdicts.contains(&true) {
            assert_eq!(simulate(&verdicts).map(|simulation| simulation.read_at_stop), first_stop, "seed {seed}");
        }
    }
}
