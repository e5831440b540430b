//! ELMo, from AllenNLP's `options.json` and HDF5 weights. Every passage starts from a zero state.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use hdf5_reader::Hdf5File;
use rayon::prelude::*;
use rten_simd::SimdUnaryOp;
use rten_vecmath::{Sigmoid, Tanh};
use serde::Deserialize;

use crate::fingerprint::Fingerprint;
use crate::input::end_to_end;
use crate::nn::dense::Dense;
use crate::nn::layers::Affine;
use crate::nn::lstm::Schedule;
use crate::nn::matrix::{Matrix, Packed, add};
use crate::{Cause, Error, Result};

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

struct Highway {
    gate: Dense,
    transform: Dense,
}

pub struct Elmo {
    pub fingerprint: String,
    options: Options,
    characters: Matrix,
    convolutions: Vec<Dense>,
    highways: Vec<Highway>,
    projection: Dense,
    /// By direction, then layer.
    cells: [Vec<Cell>; 2],
}

struct Weights {
    file: Hdf5File,
    fingerprint: Fingerprint,
}

impl Weights {
    fn matrix(&mut self, name: &str, rows: usize, cols: usize) -> Result<Matrix, Cause> {
        let array = self.file.dataset(name).and_then(|dataset| dataset.read_array::<f32>());
        let array = array.map_err(|error| format!("{name}: {error}"))?;
        if array.len() != rows * cols || array.is_empty() {
            return Err(format!("{name} has shape {:?}, which does not match options.json", array.shape()).into());
        }
        let data: Vec<f32> = array.into_iter().collect();
        self.fingerprint.add_weights(&data);
        Ok(Matrix::new(rows, cols, data))
    }

    fn cell(&mut self, direction: usize, layer: usize, options: &LstmOptions) -> Result<Cell, Cause> {
        let LstmOptions { projection_dim: width, dim: size, .. } = *options;
        let name = |part: &str| format!("RNN_{direction}/RNN/MultiRNNCell/Cell{layer}/LSTMCell/{part}");
        let joined = self.matrix(&name("W_0"), 2 * width, 4 * size)?;
        let mut bias = self.matrix(&name("B"), 1, 4 * size)?;
        // TensorFlow orders the gates input, candidate, forget, output, and adds 1 to the third.
        for forget in &mut bias.data[2 * size..3 * size] {
            *forget += 1.0;
        }
        let recurrent = Packed::new(joined.block(width..2 * width, 0..4 * size));
        let projection = Packed::new(self.matrix(&name("W_P_0"), size, width)?.view());
        Ok(Cell { input: dense(&joined, width, bias), recurrent, projection })
    }

    /// `name` has a `?` where the weight's name has `W` and the bias's `b`.
    fn dense(&mut self, name: &str, inputs: usize, outputs: usize) -> Result<Dense, Cause> {
        let weight = self.matrix(&name.replace('?', "W"), inputs, outputs)?;
        Ok(dense(&weight, inputs, self.matrix(&name.replace('?', "b"), 1, outputs)?))
    }
}

/// From the first `inputs` rows of a weight stored inputs by outputs.
fn dense(weight: &Matrix, inputs: usize, bias: Matrix) -> Dense {
    let turned = (0..weight.cols).flat_map(|col| (0..inputs).map(move |row| weight.row(row)[col])).collect();
    Dense::exact(Affine { weight: Matrix::new(weight.cols, inputs, turned), bias })
}

/// The file whose name has the earliest of `endings`.
fn find_file(folder: &Path, endings: &[&str]) -> Result<PathBuf> {
    let entries = std::fs::read_dir(folder)
        .map_err(|source| Error::UnreadableElmoFolder { folder: folder.to_owned(), source })?;
    let paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    let with_ending = |ending: &&str| paths.iter().filter(|path| path.to_string_lossy().ends_with(ending)).min();
    let found = endings.iter().find_map(with_ending).cloned();
    found.ok_or_else(|| Error::MissingFile { folder: folder.to_owned(), wanted: endings[0].to_owned() })
}

/// A bound that is absent or zero does not clip.
fn clip(value: f32, bound: Option<f32>) -> f32 {
    match bound {
        Some(bound) if bound > 0.0 => value.clamp(-bound, bound),
        _ => value,
    }
}

impl Elmo {
    pub fn load(folder: &Path) -> Result<Self> {
        let options_path = find_file(folder, &["options.json"])?;
        let weights_path = find_file(folder, &["weights.hdf5", ".hdf5", ".h5"])?;
        let options = std::fs::read(&options_path).map_err(|error| Error::unreadable(&options_path, error))?;
        let options = serde_json::from_slice(&options).map_err(|error| Error::unreadable(&options_path, error))?;
        let file = Hdf5File::open(&weights_path).map_err(|error| Error::unreadable(&weights_path, error))?;
        let weights = Weights { file, fingerprint: Fingerprint::default() };
        Self::build(options, weights).map_err(|cause| Error::unreadable(&weights_path, cause))
    }

    fn build(options: Options, mut weights: Weights) -> Result<Self, Cause> {
        let cnn = &options.char_cnn;
        if cnn.filters.iter().any(|&(span, _)| span.max(3) > cnn.max_characters_per_token) {
            return Err("a filter is wider than a token".into());
        }
        let filters = cnn.filters.iter().map(|&(_, count)| count).sum();
        let characters = weights.matrix("char_embed", PADDING + 1, cnn.embedding.dim)?;
        let mut convolutions = Vec::new();
        for (at, &(span, count)) in cnn.filters.iter().enumerate() {
            convolutions.push(weights.dense(&format!("CNN/?_cnn_{at}"), span * cnn.embedding.dim, count)?);
        }
        let mut highways = Vec::new();
        for at in 0..cnn.n_highway {
            let mut part = |name: &str| weights.dense(&format!("CNN_high_{at}/?_{name}"), filters, filters);
            highways.push(Highway { gate: part("carry")?, transform: part("transform")? });
        }
        let projection = weights.dense("CNN_proj/?_proj", filters, options.lstm.projection_dim)?;
        let mut cells = [Vec::new(), Vec::new()];
        for (direction, cells) in cells.iter_mut().enumerate() {
            for layer in 0..options.lstm.n_layers {
                cells.push(weights.cell(direction, layer, &options.lstm)?);
            }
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
        let mut spellings = vec![vec![SENTENCE_START], vec![SENTENCE_END]];
        let mut known = HashMap::new();
        let mut rows = Vec::new();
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
                for (&row, state) in schedule.order.iter().zip(x.each_row()) {
                    add(&mut states.row_mut(row)[start..], state);
                }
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
        for Highway { gate, transform } in &self.highways {
            let mut gate = gate.apply(&x);
            let transformed = transform.apply(&x);
            Sigmoid {}.map_mut(&mut gate.data);
            for ((x, gate), new) in x.data.iter_mut().zip(gate.data).zip(transformed.data) {
                *x += gate * (new.max(0.0) - *x);
            }
        }
        self.projection.apply(&x)
    }

    fn recur(&self, cell: &Cell, x: &Matrix, schedule: &Schedule) -> Matrix {
        let LstmOptions { cell_clip, proj_clip, dim: size, .. } = self.options.lstm;

        let mut gates = cell.input.apply(x);
        let mut output = Matrix::zeros(x.rows, x.cols);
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
                for k in 0..size {
                    memory[k] = clip(gates[2 * size + k] * memory[k] + gates[k] * gates[size + k], cell_clip);
                }
                hidden.copy_from_slice(memory);
                Tanh {}.map_mut(hidden);
                for (hidden, gate) in hidden.iter_mut().zip(&gates[3 * size..]) {
                    *hidden *= gate;
                }
            }
            let projected = output.slice_mut(rows.clone());
            cell.projection.accumulate(projected, hidden.view());
            for value in projected.iter_mut() {
                *value = clip(*value, proj_clip);
            }
        }
        output
    }
}
