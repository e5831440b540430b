//! A bidirectional LSTM over many sequences at once, with its backward pass.

use std::ops::Range;

use fastrand::Rng;
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Sigmoid, Tanh};

use super::layers::{Affine, Linear};
use super::lstm_step::Step;
use super::matrix::{Matrix, Packed, add};
use super::parameters::{Id, Parameters};
use super::tape::{Tape, Var};

/// Rows rearranged by time step, longest sequence first, so that each step is one block of rows and
/// continues the first rows of the step before.
pub struct Schedule {
    /// The original row of each scheduled row.
    pub order: Vec<usize>,
    pub steps: Vec<Range<usize>>,
}

impl Schedule {
    pub fn new(sequences: &[Range<usize>], backwards: bool) -> Self {
        let mut sequences = sequences.to_vec();
        sequences.sort_by_key(|sequence| std::cmp::Reverse(sequence.len()));
        let mut order = Vec::new();
        let mut steps = Vec::new();
        for time in 0..sequences.first().map_or(0, Range::len) {
            let start = order.len();
            let running = sequences.iter().take_while(|sequence| time < sequence.len());
            order.extend(
                running.map(|sequence| if backwards { sequence.end - 1 - time } else { sequence.start + time }),
            );
            steps.push(start..order.len());
        }
        Self { order, steps }
    }

    /// The rows that the rows of step `time` continue.
    pub fn before(&self, time: usize) -> Option<Range<usize>> {
        let start = self.steps[time.checked_sub(1)?].start;
        Some(start..start + self.steps[time].len())
    }
}

/// Some columns of an input in which many tokens have the same values, with each distinct row held once.
pub struct Shared<'a> {
    pub rows: &'a Matrix,
    pub first_col: usize,
    pub by_token: &'a [usize],
}

#[derive(Clone, Copy, Debug)]
struct Direction {
    input: Linear,
    recurrent: Id,
}

/// What a direction's forward pass leaves, in scheduled order. Gates are input, forget, output, candidate.
struct Trace {
    schedule: Schedule,
    inputs: Matrix,
    gates: Matrix,
    cells: Matrix,
    squashed: Matrix,
    hidden: Matrix,
}

fn quarters(gates: &[f32]) -> [&[f32]; 4] {
    std::array::from_fn(|gate| &gates[gate * gates.len() / 4..][..gates.len() / 4])
}

impl Direction {
    fn forward(self, parameters: &Parameters, x: &Matrix, schedule: Schedule) -> Trace {
        let recurrent = Packed::new(parameters[self.recurrent].transposed());
        let size = parameters[self.recurrent].cols;
        let inputs = Matrix::from_rows(x.cols, schedule.order.iter().map(|&row| x.row(row)));
        let mut gates = Matrix::repeating(&parameters[self.input.bias].data, inputs.rows);
        Packed::new(parameters[self.input.weight].transposed()).accumulate(&mut gates.data, inputs.view());
        let mut cells = Matrix::zeros(inputs.rows, size);
        let mut squashed = Matrix::zeros(inputs.rows, size);
        let mut hidden = Matrix::zeros(inputs.rows, size);
        for (time, rows) in schedule.steps.iter().enumerate() {
            if let Some(before) = schedule.before(time) {
                recurrent.accumulate(gates.slice_mut(rows.clone()), hidden.block(before.clone(), 0..size));
                cells.data.copy_within(before.start * size..before.end * size, rows.start * size);
            }
            for row in rows.clone() {
                let (openings, candidate) = gates.row_mut(row).split_at_mut(3 * size);
                Sigmoid {}.map_mut(openings);
                Tanh {}.map_mut(candidate);
                let [input, forget, output, candidate] = quarters(gates.row(row));
                let cell = &mut cells.row_mut(row)[..size];
                let squashed = &mut squashed.row_mut(row)[..size];
                let hidden = hidden.row_mut(row);
                for ((c, f), (i, g)) in cell.iter_mut().zip(forget).zip(input.iter().zip(candidate)) {
                    *c = f * *c + i * g;
                }
                squashed.copy_from_slice(cell);
                Tanh {}.map_mut(squashed);
                for ((h, o), s) in hidden.iter_mut().zip(output).zip(&*squashed) {
                    *h = o * s;
                }
            }
        }
        Trace { schedule, inputs, gates, cells, squashed, hidden }
    }

    /// Keeps only the present step, and takes each distinct input through the weights once.
    fn predict(
        self,
        parameters: &Parameters,
        parts: &[Shared; 2],
        schedule: &Schedule,
        mut emit: impl FnMut(usize, &[f32]),
    ) {
        let weight = &parameters[self.input.weight];
        let project = |part: &Shared, mut start: Matrix| {
            let cols = part.first_col..part.first_col + part.rows.cols;
            Packed::new(weight.block(0..weight.rows, cols).transposed()).accumulate(&mut start.data, part.rows.view());
            start
        };
        let first = project(&parts[0], Matrix::zeros(parts[0].rows.rows, weight.rows));
        let second = project(&parts[1], Matrix::repeating(&parameters[self.input.bias].data, parts[1].rows.rows));
        let recurrent = Packed::new(parameters[self.recurrent].transposed());
        let size = parameters[self.recurrent].cols;
        let widest = schedule.steps.first().map_or(0, Range::len);
        let mut from_hidden = Matrix::zeros(widest, 4 * size);
        let mut cells = Matrix::zeros(widest, size);
        let mut hidden = Matrix::zeros(widest, size);
        for rows in &schedule.steps {
            recurrent.overwrite(from_hidden.slice_mut(0..rows.len()), hidden.block(0..rows.len(), 0..size));
            for (slot, &token) in schedule.order[rows.clone()].iter().enumerate() {
                let parts =
                    [from_hidden.row(slot), first.row(parts[0].by_token[token]), second.row(parts[1].by_token[token])];
                Step { parts, cell: cells.row_mut(slot), hidden: hidden.row_mut(slot) }.dispatch();
                emit(token, hidden.row(slot));
            }
        }
    }

    /// Gradients by the input weights, bias and recurrent weights, and by the scheduled inputs.
    fn backward(
        self,
        parameters: &Parameters,
        trace: &Trace,
        gradient: &Matrix,
        first_col: usize,
    ) -> ([(Id, Matrix); 3], Matrix) {
        let Trace { schedule, inputs, gates, cells, squashed, hidden } = trace;
        let recurrent = Packed::new(parameters[self.recurrent].view());
        let size = hidden.cols;
        let mut by_hidden =
            Matrix::from_rows(size, schedule.order.iter().map(|&row| &gradient.row(row)[first_col..first_col + size]));
        let mut by_gates = Matrix::zeros(gates.rows, gates.cols);
        let mut earlier = Matrix::zeros(hidden.rows, size);
        let mut by_cells = Matrix::zeros(schedule.steps.first().map_or(0, Range::len), size);
        let no_cell = vec![0.0; size];
        for (time, rows) in schedule.steps.iter().enumerate().rev() {
            let before = schedule.before(time);
            for (slot, row) in rows.clone().enumerate() {
                let [input, forget, output, candidate] = quarters(gates.row(row)).map(|gate| &gate[..size]);
                let last_cell = &before.as_ref().map_or(&no_cell[..], |before| cells.row(before.start + slot))[..size];
                let by_h = &by_hidden.row(row)[..size];
                let squashed = &squashed.row(row)[..size];
                let by_cell = &mut by_cells.row_mut(slot)[..size];
                let (by_input, rest) = by_gates.row_mut(row).split_at_mut(size);
                let (by_forget, rest) = rest.split_at_mut(size);
                let (by_output, by_candidate) = rest.split_at_mut(size);
                let by_candidate = &mut by_candidate[..size];
                for k in 0..size {
                    let by_c = by_cell[k] + by_h[k] * output[k] * (1.0 - squashed[k] * squashed[k]);
                    by_input[k] = by_c * candidate[k] * input[k] * (1.0 - input[k]);
                    by_forget[k] = by_c * last_cell[k] * forget[k] * (1.0 - forget[k]);
                    by_output[k] = by_h[k] * squashed[k] * output[k] * (1.0 - output[k]);
                    by_candidate[k] = by_c * input[k] * (1.0 - candidate[k] * candidate[k]);
                    by_cell[k] = by_c * forget[k];
                }
            }
            if let Some(before) = before {
                earlier.slice_mut(rows.clone()).copy_from_slice(hidden.slice(before.clone()));
                recurrent.accumulate(by_hidden.slice_mut(before), by_gates.block(rows.clone(), 0..4 * size));
            }
        }
        let weights = [
            (self.input.weight, Matrix::product(by_gates.transposed(), inputs.view())),
            (self.input.bias, by_gates.column_sums()),
            (self.recurrent, Matrix::product(by_gates.transposed(), earlier.view())),
        ];
        (weights, Matrix::product(by_gates.view(), parameters[self.input.weight].view()))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct BiLstm([Direction; 2]);

impl BiLstm {
    pub fn new(parameters: &mut Parameters, name: &str, inputs: usize, size: usize, rng: &mut Rng) -> Self {
        Self(["forward", "backward"].map(|direction| {
            let name = format!("{name}.{direction}");
            let bound = (size as f32).sqrt().recip();
            // Forget gates start open, so that early gradients travel far.
            let mut bias = Matrix::zeros(1, 4 * size);
            bias.data[size..2 * size].fill(1.0);
            let weight = Matrix::uniform(4 * size, inputs, bound, rng);
            let input = Linear::from_weights(parameters, &name, Affine { weight, bias }, 1.0);
            Direction {
                input,
                recurrent: parameters.add(format!("{name}.recurrent"), Matrix::uniform(4 * size, size, bound, rng)),
            }
        }))
    }

    /// As [`Self::apply`] without training, on the sum of two parts.
    pub fn predict(self, parameters: &Parameters, parts: &[Shared; 2], sequences: &[Range<usize>]) -> Matrix {
        let size = parameters[self.0[0].recurrent].cols;
        let mut states = Matrix::zeros(parts[0].by_token.len(), 2 * size);
        for (side, direction) in self.0.into_iter().enumerate() {
            let emit =
                |token: usize, hidden: &[f32]| states.row_mut(token)[side * size..][..size].copy_from_slice(hidden);
            direction.predict(parameters, parts, &Schedule::new(sequences, side == 1), emit);
        }
        states
    }

    /// Both directions' states side by side. `sequences` must cover the rows of `x`.
    pub fn apply(self, tape: &mut Tape, x: Var, sequences: &[Range<usize>]) -> Var {
        let parameters = tape.parameters;
        let input = &*x;
        let run = |side: usize| self.0[side].forward(parameters, input, Schedule::new(sequences, side == 1));
        let traces = <[Trace; 2]>::from(rayon::join(|| run(0), || run(1)));
        let size = traces[0].hidden.cols;
        let mut value = Matrix::zeros(x.rows, 2 * size);
        for (side, trace) in traces.iter().enumerate() {
            for (&row, hidden) in trace.schedule.order.iter().zip(trace.hidden.each_row()) {
                value.row_mut(row)[side * size..][..size].copy_from_slice(hidden);
            }
        }
        tape.record(value, move |gradient, backward| {
            let run = |side: usize| self.0[side].backward(parameters, &traces[side], &gradient, side * size);
            let mut by_x = Matrix::zeros(x.rows, x.cols);
            let (forwards, backwards) = rayon::join(|| run(0), || run(1));
            for ((weights, by_inputs), trace) in [forwards, backwards].into_iter().zip(&traces) {
                for (id, slopes) in weights {
                    backward.gradients.add(id, slopes);
                }
                for (&row, slopes) in trace.schedule.order.iter().zip(by_inputs.each_row()) {
                    add(by_x.row_mut(row), slopes);
                }
            }
            backward.send(&x, || by_x);
        })
    }
}
