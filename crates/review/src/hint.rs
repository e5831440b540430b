//! A hint that little is left to find. It is a rule of thumb, and unlike the stopping test it promises nothing.

/// However small the pile, a shorter run with no find can be chance.
const SHORTEST_DRY_RUN: usize = 50;

/// The fewer the finds, the less the learner knows and the more one miss costs, so the longer the run must be: half of
/// the pile after one find, a tenth after 25, and a twentieth after 100.
fn dry_run(total: usize, finds: usize) -> usize {
    SHORTEST_DRY_RUN + (total as f64 / (2.0 * (finds as f64).sqrt())) as usize
}

/// How long a run with no find brings the hint, which may be longer than what is left. `None` until something is found,
/// since the query may just be wrong.
fn dry_run_needed(total: usize, verdicts: &[bool]) -> Option<usize> {
    let finds = verdicts.iter().filter(|&&relevant| relevant).count();
    (finds > 0).then(|| dry_run(total, finds))
}

/// `verdicts` says of each unit read from the head of the learner's order whether it was relevant.
pub fn is_due(total: usize, verdicts: &[bool]) -> bool {
    let dry = verdicts.iter().rev().take_while(|&&relevant| !relevant).count();
    dry_run_needed(total, verdicts).is_some_and(|needed| dry >= needed)
}

/// How many of a whole pile's `verdicts` are read before the hint first comes. All of them, if it never does.
pub fn read_at_hint(verdicts: &[bool]) -> usize {
    let mut due = verdicts.len();
    let mut finds = 0;
    for (read, &relevant) in (1..).zip(verdicts) {
        if relevant {
            finds += 1;
            due = read + dry_run(verdicts.len(), finds);
        } else if read >= due {
            return read;
        }
    }
    verdicts.len()
}
