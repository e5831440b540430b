//! Smoothing of one line's scores by a two-state chain.
//!
//! Weights are rescaled to sum to 1 at every token. That equals working in log space, stays finite on
//! a line of any length, and needs no logarithms.

use crate::scores::score::Score;
use crate::scores::set::Transitions;

const FIRST_TOKEN_PRIOR: [f64; 2] = [0.9, 0.1];
const LEAST_EMISSION: f64 = 1e-5;

fn emissions(score: Score) -> [f64; 2] {
    let p = f64::from(score.units()) * (1.0 / f64::from(Score::UNITS));
    [larger(1.0 - p, LEAST_EMISSION), larger(p, LEAST_EMISSION)]
}

/// Unlike `f64::max`, this is one instruction in wasm. No weight is ever NaN.
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

fn share([irrelevant, relevant]: [f64; 2]) -> f64 {
    relevant / (irrelevant + relevant)
}

/// Appends each token's share of relevant weight, with `join` merging the two ways into a state.
fn forward(line: &[Score], into: impl Fn(usize) -> Transitions, join: impl Fn(f64, f64) -> f64, out: &mut Vec<f64>) {
    let mut relevant = 0.0;
    out.extend(line.iter().enumerate().map(|(token, &score)| {
        let Transitions(matrix) = into(token);
        let emitted = emissions(score);
        let arriving = |to: usize| join((1.0 - relevant) * matrix[0][to], relevant * matrix[1][to]);
        let prior = if token == 0 { FIRST_TOKEN_PRIOR } else { [arriving(0), arriving(1)] };
        relevant = share([prior[0] * emitted[0], prior[1] * emitted[1]]);
        relevant
    }));
}

/// The paper's smoothing. `into` gives the transitions into each token.
pub fn viterbi(line: &[Score], into: impl Fn(usize) -> Transitions, out: &mut Vec<f64>) {
    forward(line, into, larger, out);
}

/// Forward-backward. Appends each token's probability of being relevant to `relevant`, and of
/// beginning a segment to `begins`.
pub fn posterior(line: &[Score], transitions: Transitions, relevant: &mut Vec<f64>, begins: &mut Vec<f64>) {
    let start = relevant.len();
    forward(line, |_| transitions, |a, b| a + b, relevant);
    begins.resize(relevant.len(), 0.0);
    let relevant = &mut relevant[start..];
    let begins = &mut begins[start..];
    let Transitions(matrix) = transitions;
    for token in (1..line.len()).rev() {
        // Given a token's state, the state before it depends on the earlier scores alone.
        let before = relevant[token - 1];
        let was_relevant = |now: usize| {
            let weight = before * matrix[1][now];
            weight / larger((1.0 - before) * matrix[0][now] + weight, f64::MIN_POSITIVE)
        };
        let continued = relevant[token] * was_relevant(1);
        begins[token] = relevant[token] - continued;
        relevant[token - 1] = continued + (1.0 - relevant[token]) * was_relevant(0);
    }
    if let (Some(begin), Some(&first)) = (begins.first_mut(), relevant.first()) {
        *begin = first;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::corpus::strategies::seeded;

    /// Every sequence of states for `line`, with its weight.
    fn paths(line: &[Score], Transitions(t): Transitions) -> Vec<(Vec<usize>, f64)> {
        let path = |code: usize| {
            let states: Vec<usize> = (0..line.len()).map(|token| code >> token & 1).collect();
            let emitted: f64 = states.iter().zip(line).map(|(&state, &score)| emissions(score)[state]).product();
            let moved: f64 = states.windows(2).map(|pair| t[pair[0]][pair[1]]).product();
            let weight = FIRST_TOKEN_PRIOR[states[0]] * emitted * moved;
            (states, weight)
        };
        (0..1 << line.len()).map(path).collect()
    }

    fn chain() -> impl Strategy<Value = (Vec<Score>, Transitions)> {
        let line =
            prop::collection::vec(prop_oneof![0..=10_000u16, Just(0), Just(10_000)].prop_map(Score::from_units), 1..9);
        (line, (0.01..0.99, 0.01..0.99).prop_map(|(a, b)| Transitions([[1.0 - a, a], [1.0 - b, b]])))
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn posterior_and_expected_segments_match_enumeration((line, transitions) in chain()) {
            let mut relevant = Vec::new();
            let mut begins = Vec::new();
            posterior(&line, transitions, &mut relevant, &mut begins);
            let paths = paths(&line, transitions);
            let total: f64 = paths.iter().map(|(_, weight)| weight).sum();
            let mean = |of: &dyn Fn(&[usize]) -> usize| paths.iter().map(|(s, w)| of(s) as f64 * w).sum::<f64>() / total;
            for (token, found) in relevant.iter().enumerate() {
                prop_assert!((found - mean(&|states| states[token])).abs() < 1e-7);
            }
            let segments = mean(&|states| states.split(|&state| state == 0).filter(|run| !run.is_empty()).count());
            prop_assert!((begins.iter().sum::<f64>() - segments).abs() < 1e-7);
        }

        #[test]
        fn viterbi_compares_the_best_paths_into_each_state((line, transitions) in chain()) {
            let mut smoothed = Vec::new();
            viterbi(&line, |_| transitions, &mut smoothed);
            for (token, found) in smoothed.iter().enumerate() {
                let paths = paths(&line[..=token], transitions);
                let best = |state| paths.iter().filter(|(s, _)| s[token] == state).map(|(_, w)| *w).fold(0.0, f64::max);
                prop_assert!((found - share([best(0), best(1)])).abs() < 1e-7);
            }
        }
    }

    #[test]
    fn a_very_long_line_stays_finite() {
        let mut smoothed = Vec::new();
        viterbi(&vec![Score::HALF; 100_000], |_| Transitions::FALLBACK, &mut smoothed);
        assert!(smoothed.iter().all(|score| (0.0..=1.0).contains(score)));
    }
}
