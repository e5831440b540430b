//! Records a forward pass and plays it backwards. The simple operations are here.

use std::ops::Range;
use std::rc::Rc;

use fastrand::Rng;
use rten_simd::SimdUnaryOp;
use rten_vecmath::{Erf, Exp, Gelu};

use super::matrix::{Matrix, add, add_scaled, dot};
use super::parameters::{Gradients, Id, Parameters};

/// A value in a forward pass. Without training, it is freed as soon as the last clone goes.
#[derive(Clone)]
pub struct Var {
    value: Rc<Matrix>,
    /// `None` where no gradient needs to reach it.
    step: Option<usize>,
}

impl From<Matrix> for Var {
    fn from(value: Matrix) -> Self {
        Self { value: Rc::new(value), step: None }
    }
}

impl std::ops::Deref for Var {
    type Target = Matrix;

    fn deref(&self) -> &Matrix {
        &self.value
    }
}

impl Var {
    pub fn into_matrix(self) -> Matrix {
        Rc::unwrap_or_clone(self.value)
    }
}

type Step<'p> = Box<dyn FnOnce(Matrix, &mut Backward) + 'p>;

pub struct Tape<'p> {
    pub parameters: &'p Parameters,
    steps: Vec<Step<'p>>,
    /// Present in training only.
    rng: Option<Rng>,
}

/// The state of a backward pass.
pub struct Backward {
    pending: Vec<Option<Matrix>>,
    pub gradients: Gradients,
}

impl Backward {
    /// Hands `var` its gradient, which is worked out only if something needs it.
    pub fn send(&mut self, var: &Var, gradient: impl FnOnce() -> Matrix) {
        match var.step.map(|step| &mut self.pending[step]) {
            Some(Some(known)) => add(&mut known.data, &gradient().data),
            Some(empty) => *empty = Some(gradient()),
            None => {}
        }
    }
}

impl<'p> Tape<'p> {
    pub fn predicting(parameters: &'p Parameters) -> Self {
        Self { parameters, steps: Vec::new(), rng: None }
    }

    pub fn training(parameters: &'p Parameters, rng: Rng) -> Self {
        Self { parameters, steps: Vec::new(), rng: Some(rng) }
    }

    pub fn is_training(&self) -> bool {
        self.rng.is_some()
    }

    /// True with `probability` in training, and never otherwise.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.rng.as_mut().is_some_and(|rng| rng.f32() < probability)
    }

    /// `backward` gets the gradient of the loss by `value`.
    pub fn record(&mut self, value: impl Into<Rc<Matrix>>, backward: impl FnOnce(Matrix, &mut Backward) + 'p) -> Var {
        let mut step = None;
        if self.is_training() {
            step = Some(self.steps.len());
            self.steps.push(Box::new(backward));
        }
        Var { value: value.into(), step }
    }

    /// Gradients of the sum of `losses`.
    pub fn backward(self, losses: &[Var]) -> Gradients {
        let mut backward = Backward { pending: vec![None; self.steps.len()], gradients: Gradients::default() };
        for loss in losses.iter() {
            backward.send(loss, || Matrix::filled(1, 1, 1.0));
        }
        for (index, step) in self.steps.into_iter().enumerate().rev() {
            if let Some(gradient) = backward.pending[index].take() {
                step(gradient, &mut backward);
            }
        }
        backward.gradients
    }

    /// An operation on each element alone, given its value and its slopes.
    fn elementwise(&mut self, x: Var, value: Matrix, slopes: impl FnOnce(&Matrix) -> Vec<f32> + 'p) -> Var {
        self.record(value, move |mut gradient, backward| {
            backward.send(&x, || {
                for (gradient, slope) in gradient.data.iter_mut().zip(slopes(&x)) {
                    *gradient *= slope;
                }
                gradient
            });
        })
    }

    pub fn relu(&mut self, x: Var) -> Var {
        let value = Matrix::new(x.rows, x.cols, x.data.iter().map(|x| x.max(0.0)).collect());
        self.elementwise(x, value, |x| x.data.iter().map(|&x| f32::from(x > 0.0)).collect())
    }

    pub fn gelu(&mut self, x: Var) -> Var {
        let mut value = Matrix::clone(&x);
        Gelu {}.map_mut(&mut value.data);
        self.elementwise(x, value, |x| {
            let mut errors: Vec<f32> = x.data.iter().map(|x| x * std::f32::consts::FRAC_1_SQRT_2).collect();
            let mut densities: Vec<f32> = errors.iter().map(|x| (-x * x).max(-40.0)).collect();
            Erf {}.map_mut(&mut errors);
            Exp {}.map_mut(&mut densities);
            let peak = std::f32::consts::TAU.sqrt().recip();
            for ((erf, density), x) in errors.iter_mut().zip(densities).zip(&x.data) {
                *erf = 0.5 * (1.0 + *erf) + x * density * peak;
            }
            errors
        })
    }

    pub fn dropout(&mut self, x: Var, rate: f32) -> Var {
        let Some(rng) = &mut self.rng else { return x };
        if rate <= 0.0 {
            return x;
        }
        let mut draws = vec![0u8; x.data.len()];
        rng.fill(&mut draws);
        let cut = (rate * 256.0).round().min(255.0) as u8;
        let kept = 256.0 / (256.0 - f32::from(cut));
        let factor = move |&draw: &u8| f32::from(draw >= cut) * kept;
        let value =
            Matrix::new(x.rows, x.cols, x.data.iter().zip(draws.iter().map(factor)).map(|(x, f)| x * f).collect());
        self.elementwise(x, value, move |_| draws.iter().map(factor).collect())
    }

    pub fn add(&mut self, a: Var, b: Var) -> Var {
        let mut value = Matrix::clone(&a);
        add(&mut value.data, &b.data);
        self.record(value, move |gradient, backward| {
            backward.send(&a, || gradient.clone());
            backward.send(&b, || gradient);
        })
    }

    /// Side by side.
    pub fn concat(&mut self, parts: Vec<Var>) -> Var {
        let rows = parts[0].rows;
        let cols = parts.iter().map(|part| part.cols).sum();
        let mut data = Vec::with_capacity(rows * cols);
        for row in 0..rows {
            for part in &parts {
                data.extend_from_slice(part.row(row));
            }
        }
        self.record(Matrix::new(rows, cols, data), move |gradient, backward| {
            let mut start = 0;
            for part in parts {
                backward.send(&part, || {
                    Matrix::from_rows(part.cols, gradient.each_row().map(|row| &row[start..start + part.cols]))
                });
                start += part.cols;
            }
        })
    }

    /// The mean of each range of rows. An empty range gives zeros.
    pub fn pool(&mut self, x: Var, ranges: Vec<Range<usize>>) -> Var {
        let value = pooled(&x, &ranges);
        self.record(value, move |gradient, backward| {
            backward.send(&x, || {
                let mut spread = Matrix::zeros(x.rows, x.cols);
                for (range, gradient) in ranges.into_iter().zip(gradient.each_row()) {
                    for row in range.clone() {
                        add_scaled(spread.row_mut(row), gradient, (range.len() as f32).recip());
                    }
                }
                spread
            });
        })
    }

    pub fn gather(&mut self, x: Var, rows: impl IntoIterator<Item = usize>) -> Var {
        self.pool(x, rows.into_iter().map(|row| row..row + 1).collect())
    }

    /// For each bag, the sum of its rows of `table`, over the square root of their number.
    pub fn embed(&mut self, table: Id, bags: Vec<Vec<u32>>) -> Var {
        let rows = &self.parameters[table];
        let weight = |bag: &[u32]| (bag.len() as f32).sqrt().recip();
        let mut value = Matrix::zeros(bags.len(), rows.cols);
        for (bag, sum) in bags.iter().zip(value.each_row_mut()) {
            for &row in bag.iter() {
                add_scaled(sum, rows.row(row as usize), weight(bag));
            }
        }
        self.record(value, move |gradient, backward| {
            for (bag, gradient) in bags.iter().zip(gradient.each_row()) {
                for &row in bag.iter() {
                    add_scaled(backward.gradients.row(table, row, rows.cols), gradient, weight(bag));
                }
            }
        })
    }

    /// A weighted sum of the frozen layers that lie side by side in `layers`.
    pub fn mix(&mut self, layers: Matrix, weights: Id) -> Var {
        let shares = &self.parameters[weights].data;
        let mut value = Matrix::zeros(layers.rows, layers.cols / shares.len());
        for (sum, row) in value.each_row_mut().zip(layers.each_row()) {
            for (layer, &share) in row.chunks(sum.len()).zip(shares) {
                add_scaled(sum, layer, share);
            }
        }
        self.record(value, move |gradient, backward| {
            let mut slopes = Matrix::zeros(1, shares.len());
            for (gradient, row) in gradient.each_row().zip(layers.each_row()) {
                for (layer, slope) in row.chunks(gradient.len()).zip(&mut slopes.data) {
                    *slope += dot(layer, gradient);
                }
            }
            backward.gradients.add(weights, slopes);
        })
    }
}

pub fn pooled(x: &Matrix, ranges: &[Range<usize>]) -> Matrix {
    let mut means = Matrix::zeros(ranges.len(), x.cols);
    for (range, mean) in ranges.iter().zip(means.each_row_mut()) {
        for row in range.clone() {
            add_scaled(mean, x.row(row), (range.len() as f32).recip());
        }
    }
    means
}
