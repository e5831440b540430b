//! A linear support vector machine with the squared hinge loss, trained by dual coordinate descent (Hsieh and others,
//! 2008).

use fastrand::Rng;

use super::rows::Vector;
use super::vocabulary::Term;

/// The cost of errors, for each example on average. It is low, because a few verdicts are easy to overfit.
const COST: f32 = 0.04;
/// How many times more the relevant examples weigh, in all, than the others.
const RELEVANT_WEIGHT: f32 = 20.0;
const MAX_EPOCHS: usize = 8;
/// Training ends once no example's gradient is larger.
const TOLERANCE: f32 = 0.05;

pub struct Example {
    pub vector: Vector,
    pub relevant: bool,
    /// Among the examples of its class.
    pub weight: f32,
}

fn product(weights: &[f32], vector: &[(Term, f32)]) -> f32 {
    let part = |(term, value): (Term, f32)| weights[term as usize] * value;
    let (fours, rest) = vector.as_chunks::<4>();
    let mut sum = 0.0;
    for &[a, b, c, d] in fours {
        sum += (part(a) + part(b)) + (part(c) + part(d));
    }
    for &entry in rest {
        sum += part(entry);
    }
    sum
}

pub fn add(weights: &mut [f32], vector: &[(Term, f32)], times: f32) {
    for &(term, value) in vector {
        weights[term as usize] += times * value;
    }
}

/// An example's part in the dual problem.
struct Dual<'a> {
    vector: &'a [(Term, f32)],
    sign: f32,
    /// What the loss adds to the diagonal. The less an error costs, the larger it is.
    slack: f32,
    curvature: f32,
    multiplier: f32,
}

fn duals(examples: &[Example]) -> Vec<Dual<'_>> {
    let class_weight = |relevant: bool| -> f32 {
        examples.iter().filter(|example| example.relevant == relevant).map(|example| example.weight).sum()
    };
    let relevant_weight = class_weight(true);
    let other_weight = class_weight(false);
    let share = COST * (relevant_weight + other_weight) / (1.0 + RELEVANT_WEIGHT);
    let mut duals = Vec::with_capacity(examples.len());
    for example in examples {
        let class_cost =
            if example.relevant { share * RELEVANT_WEIGHT / relevant_weight } else { share / other_weight };
        let slack = 0.5 / (class_cost * example.weight);
        let square: f32 = example.vector.iter().map(|(_, value)| value * value).sum();
        let sign = if example.relevant { 1.0 } else { -1.0 };
        // The bias is the weight of a term that every example has once.
        duals.push(Dual { vector: &example.vector, sign, slack, curvature: square + 1.0 + slack, multiplier: 0.0 });
    }
    duals
}

/// A weight for each of `term_count` terms. The bias is dropped, since it changes no order.
pub fn train(examples: &[Example], term_count: usize) -> Vec<f32> {
    let mut duals = duals(examples);
    let mut weights = vec![0.0; term_count];
    let mut bias = 0.0;
    let mut rng = Rng::with_seed(0);
    for _ in 0..MAX_EPOCHS {
        // `Rng::shuffle` draws by pointer width, and so would give the page another order.
        for last in 1..duals.len() {
            duals.swap(last, rng.u64(..=last as u64) as usize);
        }
        let mut is_settled = true;
        for dual in &mut duals {
            let margin = dual.sign * (product(&weights, dual.vector) + bias);
            let gradient = margin - 1.0 + dual.slack * dual.multiplier;
            let step = (-gradient / dual.curvature).max(-dual.multiplier);
            if step != 0.0 {
                is_settled &= gradient.abs() < TOLERANCE;
                dual.multiplier += step;
                add(&mut weights, dual.vector, step * dual.sign);
                bias += step * dual.sign;
            }
        }
        if is_settled {
            break;
        }
    }
    weights
}
