//! ELMo, from AllenNLP's `options.json` and HDF5 weights. Every passage starts from a zero state.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use hdf5_reader::Hdf5File;
use rayon::prelude::*;
use rten_simd::SimdUnaryOp;
use rten_vecmath::{Sigmoid, Tanh};
use serde::Deserialize;

use super::dense::{Dense, Precision};
use crate::features::Fingerprint;
use crate::input::end_to_end;
use crate::nn::lstm::Schedule;
use crate::nn::matrix::{Matrix, Packed, add};

/// The character ids that follow the 256 bytes.
const SENTENCE_START: usize = 256;
const SENTENCE_END: usize = 257;
const WORD_START: usize = 258;
const WORD_END: usize = 259;
const PADDING: usize = 260;

#[derive(Deserialize)]
struct Options {
    lstm: LstmOptions,
    char_cnn: CnnOptions,
}

#[derive(Deserialize)]
struct LstmOptions {
    cell_clip: Option<f32>,
    proj_clip: Option<f32>,
    use_skip_connections: bool,
    n_layers: usize,
    projection_dim: usize,
    dim: usize,
}

#[derive(Deserialize)]
struct CnnOptions {
    embedding: Embedding,
    /// Width and count.
    filters: Vec<(usize, usize)>,
    n_highway: usize,
    max_characters_per_token: usize,
    activation: String,
}

#[derive(Deserialize)]
struct Embedding {
    dim: usize,
}

struct Cell {
    input: Dense,
    recurrent: Packed,
    projection: Packed,
}

pub struct Elmo {
    pub fingerprint: String,
    options: Options,
    characters: Matrix,
    convolutions: Vec<Dense>,
    /// The gate, then the transform.
    highways: Vec<[Dense; 2]>,
    projection: Dense,
    /// By direction, then layer.
    cells: [Vec<Cell>; 2],
}

struct Weights {
    file: Hdf5File,
    fingerprint: Fingerprint,
}

impl Weights {
    fn matrix(&mut self, name: &str, rows: usize, cols: usize) -> Result<Matrix> {
        let array =
            self.file.dataset(name).and_then(|dataset| dataset.read_array::<f32>()).with_context(|| name.to_owned())?;
        ensure!(
            array.len() == rows * cols && rows * cols > 0,
            "{name} has shape {:?}, which does not match options.json",
            array.shape()
        );
        let data: Vec<f32> = array.into_iter().collect();
        self.fingerprint.add_weights(&data);
        Ok(Matrix::new(rows, cols, data))
    }

    /// `name` has a `?` where the weight's name has `W` and the bias's `b`.
    fn dense(&mut self, name: &str, inputs: usize, outputs: usize) -> Result<Dense> {
        let weight = self.matrix(&name.replace('?', "W"), inputs, outputs)?;
        Ok(dense(&weight, inputs, self.matrix(&name.replace('?', "b"), 1, outputs)?))
    }
}

/// From the first `inputs` rows of a weight stored inputs by outputs.
fn dense(weight: &Matrix, inputs: usize, bias: Matrix) -> Dense {
    let turned = (0..weight.cols).flat_map(|col| (0..inputs).map(move |row| weight.row(row)[col])).collect();
    Dense::new((Matrix::new(weight.cols, inputs, turned), bias), Precision::F32)
}

impl Elmo {
    pub fn load(folder: &Path) -> Result<Self> {
        let find = |endings: &[&str]| -> Result<_> {
            let entries = std::fs::read_dir(folder)
                .with_context(|| format!("ELMo needs --encoder FOLDER; cannot open {}", folder.display()))?;
            let paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
            let found = endings
                .iter()
                .find_map(|ending| paths.iter().filter(|path| path.to_string_lossy().ends_with(ending)).min());
            found.cloned().with_context(|| format!("{} has no {}", folder.display(), endings[0]))
        };
        let (options, weights) = (find(&["options.json"])?, find(&["weights.hdf5", ".hdf5", ".h5"])?);
        let options = serde_json::from_slice(&std::fs::read(&options)?)
            .with_context(|| format!("cannot read {}", options.display()))?;
        let load =
            || Self::build(options, Weights { file: Hdf5File::open(&weights)?, fingerprint: Fingerprint::default() });
        load().with_context(|| format!("cannot read {}", weights.display()))
    }

    fn build(options: Options, mut weights: Weights) -> Result<Self> {
        let (cnn, width, size) = (&options.char_cnn, options.lstm.projection_dim, options.lstm.dim);
        ensure!(
            cnn.filters.iter().all(|&(span, _)| span.max(3) <= cnn.max_characters_per_token),
            "a filter is wider than a token"
        );
        let filters = cnn.filters.iter().map(|&(_, count)| count).sum();
        let characters = weights.matrix("char_embed", PADDING + 1, cnn.embedding.dim)?;
        let convolutions = cnn.filters.iter().enumerate();
        let convolutions = convolutions
            .map(|(at, &(span, count))| weights.dense(&format!("CNN/?_cnn_{at}"), span * cnn.embedding.dim, count));
        let convolutions = convolutions.collect::<Result<_>>()?;
        let mut highways = Vec::new();
        for at in 0..cnn.n_highway {
            let mut part = |name: &str| weights.dense(&format!("CNN_high_{at}/?_{name}"), filters, filters);
            highways.push([part("carry")?, part("transform")?]);
        }
        let projection = weights.dense("CNN_proj/?_proj", filters, width)?;
        let mut cells = [Vec::new(), Vec::new()];
        for (direction, layer) in
            (0..2).flat_map(|direction| (0..options.lstm.n_layers).map(move |layer| (direction, layer)))
        {
            let name = |part: &str| format!("RNN_{direction}/RNN/MultiRNNCell/Cell{layer}/LSTMCell/{part}");
            let (joined, mut bias) =
                (weights.matrix(&name("W_0"), 2 * width, 4 * size)?, weights.matrix(&name("B"), 1, 4 * size)?);
            // TensorFlow orders the gates input, candidate, forget, output, and adds 1 to the third.
            bias.data[2 * size..3 * size].iter_mut().for_each(|bias| *bias += 1.0);
            let recurrent = Packed::new(joined.block(width..2 * width, 0..4 * size));
            let projection = Packed::new(weights.matrix(&name("W_P_0"), size, width)?.view());
            cells[direction].push(Cell { input: dense(&joined, width, bias), recurrent, projection });
        }
        Ok(Self {
            fingerprint: weights.fingerprint.finish(),
            options,
            characters,
            convolutions,
            highways,
            projection,
            cells,
        })
    }

    pub fn layers(&self) -> usize {
        self.options.lstm.n_layers + 1
    }

    pub fn width(&self) -> usize {
        2 * self.options.lstm.projection_dim
    }

    /// One row per word of the passages, with its layers side by side.
    pub fn encode(&self, passages: &[Vec<&str>]) -> Matrix {
        let longest = self.options.char_cnn.max_characters_per_token - 2;
        let (mut spellings, mut known, mut rows) =
            (vec![vec![SENTENCE_START], vec![SENTENCE_END]], HashMap::new(), Vec::new());
        for passage in passages {
            rows.push(0);
            for word in passage {
                rows.push(*known.entry(word).or_insert_with(|| {
                    spellings.push(word.bytes().take(longest).map(usize::from).collect());
                    spellings.len() - 1
                }));
            }
            rows.push(1);
        }
        let embedded = self.embed(&spellings);
        let tokens = Matrix::from_rows(embedded.cols, rows.iter().map(|&row| embedded.row(row)));
        let sequences = end_to_end(passages.iter().map(|passage| passage.len() + 2));
        let mut states = Matrix::zeros(tokens.rows, self.layers() * self.width());
        for (direction, cells) in self.cells.iter().enumerate() {
            let schedule = Schedule::new(&sequences, direction == 1);
            let mut x = Matrix::from_rows(tokens.cols, schedule.order.iter().map(|&row| tokens.row(row)));
            for layer in 0..self.layers() {
                if layer > 0 {
                    let mut output = self.recur(&cells[layer - 1], &x, &schedule);
                    if layer > 1 && self.options.lstm.use_skip_connections {
                        add(&mut output.data, &x.data);
                    }
                    x = output;
                }
                let start = layer * self.width() + direction * x.cols;
                schedule
                    .order
                    .iter()
                    .zip(x.each_row())
                    .for_each(|(&row, state)| add(&mut states.row_mut(row)[start..], state));
            }
        }
        Matrix::from_rows(states.cols, sequences.iter().map(|rows| states.slice(rows.start + 1..rows.end - 1)))
    }

    /// The character CNN, the highway layers and the projection.
    fn embed(&self, spellings: &[Vec<usize>]) -> Matrix {
        let cnn = &self.options.char_cnn;
        let pooled = spellings.par_iter().flat_map_iter(|spelling| {
            let ids = [WORD_START].iter().chain(spelling).chain(&[WORD_END]).chain(std::iter::repeat(&PADDING));
            let letters = Matrix::from_rows(
                cnn.embedding.dim,
                ids.take(cnn.max_characters_per_token).map(|&id| self.characters.row(id)),
            );
            cnn.filters.iter().zip(&self.convolutions).flat_map(move |(&(span, count), convolution)| {
                // Windows of padding alone are all alike, so one stands for the rest.
                let starts = 0..(letters.rows - span + 1).min(spelling.len() + 3);
                let responses = convolution
                    .apply(&Matrix::from_rows(span * letters.cols, starts.map(|at| letters.slice(at..at + span))));
                (0..count).map(move |filter| responses.each_row().map(|row| row[filter]).fold(f32::MIN, f32::max))
            })
        });
        let data: Vec<f32> =
            pooled.map(|peak| if cnn.activation == "tanh" { peak.tanh() } else { peak.max(0.0) }).collect();
        let mut x = Matrix::new(spellings.len(), data.len() / spellings.len(), data);
        for [gate, transform] in &self.highways {
            let (mut gate, transformed) = (gate.apply(&x), transform.apply(&x));
            Sigmoid {}.map_mut(&mut gate.data);
            x.data
                .iter_mut()
                .zip(gate.data)
                .zip(transformed.data)
                .for_each(|((x, gate), new)| *x += gate * (new.max(0.0) - *x));
        }
        self.projection.apply(&x)
    }

    fn recur(&self, cell: &Cell, x: &Matrix, schedule: &Schedule) -> Matrix {
        let LstmOptions { cell_clip, proj_clip, dim: size, .. } = self.options.lstm;
        let clip = |value: f32, bound: Option<f32>| {
            bound.filter(|&bound| bound > 0.0).map_or(value, |bound| value.clamp(-bound, bound))
        };
        let (mut gates, mut output) = (cell.input.apply(x), Matrix::zeros(x.rows, x.cols));
        let mut memory = Matrix::zeros(schedule.steps.first().map_or(0, |rows| rows.len()), size);
        for (time, rows) in schedule.steps.iter().enumerate() {
            if let Some(before) = schedule.before(time) {
                cell.recurrent.accumulate(gates.slice_mut(rows.clone()), output.block(before, 0..x.cols));
            }
            let mut hidden = Matrix::zeros(rows.len(), size);
            for ((row, memory), hidden) in rows.clone().zip(memory.each_row_mut()).zip(hidden.each_row_mut()) {
                let gates = gates.row_mut(row);
                Sigmoid {}.map_mut(&mut gates[..size]);
                Tanh {}.map_mut(&mut gates[size..2 * size]);
                Sigmoid {}.map_mut(&mut gates[2 * size..]);
                (0..size).for_each(|k| {
                    memory[k] = clip(gates[2 * size + k] * memory[k] + gates[k] * gates[size + k], cell_clip)
                });
                hidden.copy_from_slice(memory);
                Tanh {}.map_mut(hidden);
                hidden.iter_mut().zip(&gates[3 * size..]).for_each(|(hidden, gate)| *hidden *= gate);
            }
            let projected = output.slice_mut(rows.clone());
            cell.projection.accumulate(projected, hidden.view());
            projected.iter_mut().for_each(|value| *value = clip(*value, proj_clip));
        }
        output
    }
}
