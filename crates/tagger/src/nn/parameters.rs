//! A network's named weights, and their gradients.

use std::collections::BTreeMap;

use super::matrix::{Matrix, add};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id(pub(super) usize);

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub value: Matrix,
    /// Multiplies the learning rate.
    pub rate: f32,
    /// A lookup table, of which a batch touches few rows.
    pub is_table: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Parameters(pub Vec<Parameter>);

impl Parameters {
    pub fn add(&mut self, name: String, value: Matrix) -> Id {
        self.add_at_rate(name, value, 1.0)
    }

    pub fn add_at_rate(&mut self, name: String, value: Matrix, rate: f32) -> Id {
        self.0.push(Parameter { name, value, rate, is_table: false });
        Id(self.0.len() - 1)
    }

    /// The shares of a sum over `layers` frozen layers, equal at first.
    pub fn add_mix(&mut self, layers: usize) -> Id {
        self.add("mix".to_owned(), Matrix::filled(1, layers, (layers as f32).recip()))
    }

    /// How many numbers they hold in all.
    pub fn count(&self) -> usize {
        self.0.iter().map(|parameter| parameter.value.data.len()).sum()
    }

    pub fn flattened(&self) -> Vec<f32> {
        self.0.iter().flat_map(|parameter| &parameter.value.data).copied().collect()
    }

    /// Weights of the same shapes, from [`Self::flattened`] ones.
    pub fn filled_from(&self, values: &[f32]) -> Self {
        let mut filled = self.clone();
        for (weight, &value) in filled.0.iter_mut().flat_map(|parameter| &mut parameter.value.data).zip(values) {
            *weight = value;
        }
        filled
    }

    pub fn are_finite(&self) -> bool {
        self.0.iter().all(|parameter| parameter.value.data.iter().all(|weight| weight.is_finite()))
    }

    /// Starts at zero, so a row that training never meets adds nothing to a prediction.
    pub fn add_table(&mut self, name: &str, rows: usize, cols: usize, rate: f32) -> Id {
        self.0.push(Parameter { name: name.to_owned(), value: Matrix::zeros(rows, cols), rate, is_table: true });
        Id(self.0.len() - 1)
    }

    /// Moves each weight a `share` of the way to its value in `other`.
    pub fn approach(&mut self, other: &Self, share: f32) {
        for (own, other) in self.0.iter_mut().zip(&other.0) {
            for (own, other) in own.value.data.iter_mut().zip(&other.value.data) {
                *own += share * (other - *own);
            }
        }
    }
}

impl std::ops::Index<Id> for Parameters {
    type Output = Matrix;

    fn index(&self, id: Id) -> &Matrix {
        &self.0[id.0].value
    }
}

impl std::ops::IndexMut<Id> for Parameters {
    fn index_mut(&mut self, id: Id) -> &mut Matrix {
        &mut self.0[id.0].value
    }
}

#[derive(Debug, Default)]
pub struct Gradients {
    pub(super) whole: BTreeMap<Id, Matrix>,
    /// By table and row.
    pub(super) rows: BTreeMap<(Id, u32), Vec<f32>>,
}

impl Gradients {
    pub fn add(&mut self, id: Id, gradient: Matrix) {
        if let Some(known) = self.whole.get_mut(&id) {
            add(&mut known.data, &gradient.data);
        } else {
            self.whole.insert(id, gradient);
        }
    }

    pub fn row(&mut self, id: Id, row: u32, cols: usize) -> &mut [f32] {
        self.rows.entry((id, row)).or_insert_with(|| vec![0.0; cols])
    }
}
