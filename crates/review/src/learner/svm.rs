//! A linear support vector machine with the squared hinge loss, trained by dual coordinate descent (Hsieh and others,
//! 2008).

use fastrand::Rng;

use super::rows::Vector;
use super::tuning::Tuning;
use super::vocabulary::Term;

const MAX_EPOCHS: usize = 8;
/// Training ends once no example's gradient is larger.
const TOLERANCE: f32 = 0.05;

pub struct Example<V> {
    pub vector: V,
    pub relevant: bool,
    /// Among the examples of its class.
    pub weight: f32,
}

/// A vector, sparse or dense. Its sums have a fixed order, which unlike the compiler's choice is the same everywhere.
pub trait Features {
    fn product(&self, weights: &[f32]) -> f32;
    fn add_to(&self, weights: &mut [f32], times: f32);
    /// Of its length.
    fn square(&self) -> f32;
}

impl Features for Vector {
    fn product(&self, weights: &[f32]) -> f32 {
        let part = |(term, value): (Term, f32)| weights[term as usize] * value;
        let (fours, rest) = self.as_chunks::<4>();
        let mut sum = 0.0;
        for &[a, b, c, d] in fours {
            sum += (part(a) + part(b)) + (part(c) + part(d));
        }
        for &entry in rest {
            sum += part(entry);
        }
        sum
    }

    fn add_to(&self, weights: &mut [f32], times: f32) {
        for &(term, value) in self {
            weights[term as usize] += times * value;
        }
    }

    fn square(&self) -> f32 {
        self.iter().map(|(_, value)| value * value).sum()
    }
}

impl Features for Vec<f32> {
    fn product(&self, weights: &[f32]) -> f32 {
        let ((eights, rest), (other_eights, other_rest)) = (self.as_chunks::<8>(), weights.as_chunks::<8>());
        let mut sums = [0.0; 8];
        for (eight, other) in eights.iter().zip(other_eights) {
            sums = std::array::from_fn(|at| sums[at] + eight[at] * other[at]);
        }
        sums.iter().sum::<f32>() + rest.iter().zip(other_rest).map(|(value, weight)| value * weight).sum::<f32>()
    }

    fn add_to(&self, weights: &mut [f32], times: f32) {
        for (weight, value) in weights.iter_mut().zip(self) {
            *weight += times * value;
        }
    }

    fn square(&self) -> f32 {
        self.product(self)
    }
}

/// An example's part in the dual problem.
struct Dual<'a, V> {
    vector: &'a V,
    sign: f32,
    /// What the loss adds to the diagonal. The less an error costs, the larger it is.
    slack: f32,
    curvature: f32,
    multiplier: f32,
}

fn duals<V: Features>(examples: &[Example<V>], tuning: Tuning) -> Vec<Dual<'_, V>> {
    let class_weight = |relevant: bool| -> f32 {
        examples.iter().filter(|example| example.relevant == relevant).map(|example| example.weight).sum()
    };
    let relevant_weight = class_weight(true);
    let other_weight = class_weight(false);
    let share = tuning.cost * (relevant_weight + other_weight) / (1.0 + tuning.relevant_weight);
    let mut duals = Vec::with_capacity(examples.len());
    for example in examples {
        let class_cost =
            if example.relevant { share * tuning.relevant_weight / relevant_weight } else { share / other_weight };
        let slack = 0.5 / (class_cost * example.weight);
        let square = example.vector.square();
        let sign = if example.relevant { 1.0 } else { -1.0 };
        // The bias is the weight of a term that every example has once.
        duals.push(Dual { vector: &example.vector, sign, slack, curvature: square + 1.0 + slack, multiplier: 0.0 });
    }
    duals
}

/// A weight for each of the vectors' `dimensions`. The bias is dropped, since it changes no order.
pub fn train<V: Features>(examples: &[Example<V>], dimensions: usize, tuning: Tuning) -> Vec<f32> {
    let mut duals = duals(examples, tuning);
    let mut weights = vec![0.0; dimensions];
    let mut bias = 0.0;
    let mut rng = Rng::with_seed(0);
    for _ in 0..MAX_EPOCHS {
        // `Rng::shuffle` draws by pointer width, and so would give the page another order.
        for last in 1..duals.len() {
            duals.swap(last, rng.u64(..=last as u64) as usize);
        }
        let mut is_settled = true;
        for dual in &mut duals {
            let margin = dual.sign * (dual.vector.product(&weights) + bias);
            let gradient = margin - 1.0 + dual.slack * dual.multiplier;
            let step = (-gradient / dual.curvature).max(-dual.multiplier);
            if step != 0.0 {
                is_settled &= gradient.abs() < TOLERANCE;
                dual.multiplier += step;
                dual.vector.add_to(&mut weights, step * dual.sign);
                bias += step * dual.sign;
            }
        }
        if is_settled {
            break;
        }
    }
    weights
}
