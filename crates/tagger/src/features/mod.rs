//! Frozen features: what a tagger is given for each token and does not train.

pub mod cache;
pub mod skipgram;
pub mod vectors;
pub mod window;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use half::f16;
use half::slice::HalfFloatSliceExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use strum::{Display, EnumString, VariantArray};

use super::Progress;
use super::encoder::bert::Bert;
use super::encoder::dense::Precision;
use super::encoder::elmo::Elmo;
use super::encoder::pieces::{Extent, Layout};
use super::input::{Input, batches};
use super::nn::matrix::Matrix;
use super::nn::tape::pooled;
use cache::Cache;
use window::{VectorFile, Words};

pub const DEFAULT_ENCODER: &str = "sentence-transformers/all-MiniLM-L6-v2";
/// Tokens encoded at a time, which bounds the memory that full-precision states take.
pub const ENCODING_BATCH: usize = 16_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Kind {
    Static,
    Elmo,
    Bert,
}

/// Which features, and from where.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spec {
    pub kind: Kind,
    /// A hub name, folder or file. `None` for vectors learned from the corpus.
    pub source: Option<String>,
    /// Words on each side in a static window.
    pub context: usize,
    /// How many of a BERT's last layers are mixed.
    pub layers: usize,
    /// How many of them train instead.
    pub finetune: usize,
    pub precision: Precision,
    #[serde(default)]
    pub extent: Extent,
}

/// Identifies weights by their content, wherever they are kept.
#[derive(Default)]
pub struct Fingerprint(Sha256);

impl Fingerprint {
    pub fn add(&mut self, bytes: &[u8]) {
        self.0.update((bytes.len() as u64).to_le_bytes());
        self.0.update(bytes);
    }

    /// A spread of a tensor's values: any further training changes them all.
    pub fn add_weights(&mut self, weights: &[f32]) {
        let sample = weights.iter().step_by(weights.len() / 4096 + 1).flat_map(|weight| weight.to_le_bytes());
        self.add(&sample.collect::<Vec<_>>());
    }

    pub fn finish(self) -> String {
        self.0.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

/// One document's features. Half precision halves the cache and the memory that training takes.
pub struct Frozen {
    values: Vec<f16>,
    cols: usize,
    /// Present where rows are word pieces, for fine-tuning. Otherwise they are tokens.
    pub pieces: Option<Layout>,
}

impl Frozen {
    fn new(states: &Matrix, pieces: Option<Layout>) -> Self {
        let mut values = vec![f16::ZERO; states.data.len()];
        values.convert_from_f32_slice(&states.data);
        Self { values, cols: states.cols, pieces }
    }

    /// The given rows of several documents, one after another.
    pub fn stack(parts: &[(&Self, Range<usize>)]) -> Matrix {
        let mut stacked = Matrix::zeros(parts.iter().map(|(_, rows)| rows.len()).sum(), parts[0].0.cols);
        let mut start = 0;
        for (frozen, rows) in parts {
            frozen.values[rows.start * frozen.cols..rows.end * frozen.cols]
                .convert_to_f32_slice(stacked.slice_mut(start..start + rows.len()));
            start += rows.len();
        }
        stacked
    }
}

#[derive(Clone)]
pub enum Source {
    /// Vectors that training has yet to learn.
    Unlearned,
    Learned(Arc<Matrix>),
    Vectors(Arc<VectorFile>),
    Elmo(Arc<Elmo>),
    Bert(Arc<Bert>),
}

#[derive(Clone)]
pub struct Features {
    pub spec: Spec,
    pub source: Source,
    pub cache: Option<Arc<Cache>>,
}

impl Features {
    pub fn load(spec: &Spec, progress: &dyn Progress) -> Result<Self> {
        let source = match (spec.kind, spec.source.as_deref()) {
            (Kind::Static, None) => Source::Unlearned,
            (Kind::Static, Some(path)) => Source::Vectors(VectorFile::open(Path::new(path))?.into()),
            (Kind::Elmo, folder) => {
                Source::Elmo(Elmo::load(Path::new(folder.context("ELMo needs --encoder FOLDER")?))?.into())
            }
            (Kind::Bert, name) => {
                let bert = Bert::load(name.unwrap_or(DEFAULT_ENCODER), spec.precision, spec.finetune, progress)?;
                ensure!(spec.layers > 0, "--layers must be at least 1");
                Source::Bert(bert.into())
            }
        };
        Ok(Self { spec: spec.clone(), source, cache: None })
    }

    pub fn fingerprint(&self) -> Option<&str> {
        match &self.source {
            Source::Unlearned | Source::Learned(_) => None,
            Source::Vectors(file) => Some(&file.fingerprint),
            Source::Elmo(elmo) => Some(&elmo.fingerprint),
            Source::Bert(bert) => Some(&bert.fingerprint),
        }
    }

    /// How many layers lie side by side in a row, and how wide each is.
    pub fn shape(&self) -> (usize, usize) {
        match &self.source {
            Source::Unlearned | Source::Learned(_) => (1, skipgram::DIMENSIONS),
            Source::Vectors(file) => (1, file.dimensions),
            Source::Elmo(elmo) => (elmo.layers(), elmo.width()),
            Source::Bert(bert) if self.spec.finetune > 0 => (1, bert.width()),
            Source::Bert(bert) => (self.spec.layers.min(bert.states()), bert.width()),
        }
    }

    /// How many tokens' features to hold at once.
    pub fn tokens_in_memory(&self) -> usize {
        (256 << 20) / (self.shape().0 * self.shape().1)
    }

    /// Full-precision states, with their layout if they are by word piece.
    pub fn compute(&self, inputs: &[&Input]) -> Result<Vec<(Matrix, Option<Layout>)>> {
        let windows = |words: Words| {
            inputs.par_iter().map(|input| Ok((words.window_means(input, self.spec.context)?, None))).collect()
        };
        match &self.source {
            Source::Unlearned => unreachable!("training learns the vectors first"),
            Source::Learned(table) => windows(Words::Learned(table)),
            Source::Vectors(file) => windows(Words::File(file)),
            Source::Elmo(elmo) => {
                let words = |input: &&Input<'_>| {
                    input
                        .passages
                        .iter()
                        .map(|passage| passage.clone().map(|token| input.word(token).to_owned()).collect())
                        .collect::<Vec<Vec<_>>>()
                };
                let passages: Vec<Vec<String>> = inputs.iter().flat_map(words).collect();
                let encode = |batch: &[Vec<String>]| {
                    elmo.encode(
                        &batch.iter().map(|words| words.iter().map(String::as_str).collect()).collect::<Vec<_>>(),
                    )
                };
                let encoded: Vec<Matrix> = batches(&passages, 4000, Vec::len).into_par_iter().map(encode).collect();
                let mut rows = encoded.iter().flat_map(Matrix::each_row);
                Ok(inputs
                    .iter()
                    .map(|input| {
                        (Matrix::from_rows(elmo.layers() * elmo.width(), rows.by_ref().take(input.len())), None)
                    })
                    .collect())
            }
            Source::Bert(bert) => {
                let layouts: Vec<Layout> = inputs
                    .par_iter()
                    .map(|input| bert.splitter.layout(input, self.spec.extent))
                    .collect::<Result<_>>()?;
                let states = bert.encode(&layouts, self.shape().0)?.into_par_iter().zip(layouts);
                let by_token = |(states, layout): (Matrix, Layout)| match self.spec.finetune {
                    0 => (pooled(&states, &layout.tokens), None),
                    _ => (states, Some(layout)),
                };
                Ok(states.map(by_token).collect())
            }
        }
    }

    /// Everything that a document's features depend on.
    fn key(&self, input: &Input) -> String {
        let mut key = Fingerprint::default();
        let Spec { finetune, precision, extent, .. } = self.spec;
        key.add(format!("1 {:?} {:?} {finetune} {precision} {extent:?}", self.fingerprint(), self.shape()).as_bytes());
        key.add(input.text.as_bytes());
        for ranges in [&input.bytes, &input.passages] {
            key.add(bytemuck::cast_slice(
                &ranges.iter().flat_map(|range| [range.start, range.end]).collect::<Vec<_>>(),
            ));
        }
        key.finish()
    }

    /// Static features are quicker to compute than to read back.
    fn useful_cache(&self) -> Option<&Cache> {
        self.cache.as_deref().filter(|_| self.spec.kind != Kind::Static)
    }

    fn cached(&self, input: &Input) -> Option<Frozen> {
        let (cache, cols) = (self.useful_cache()?, self.shape().0 * self.shape().1);
        let pieces = match &self.source {
            Source::Bert(bert) if self.spec.finetune > 0 => Some(bert.splitter.layout(input, self.spec.extent).ok()?),
            _ => None,
        };
        let rows = pieces.as_ref().map_or(input.len(), |layout| layout.ids.len());
        Some(Frozen { values: cache.get(&self.key(input), rows * cols)?, cols, pieces })
    }

    pub fn frozen(&self, inputs: &[&Input]) -> Result<Vec<Frozen>> {
        let mut found: Vec<Option<Frozen>> = inputs.par_iter().map(|input| self.cached(input)).collect();
        let missing: Vec<usize> = (0..inputs.len()).filter(|&index| found[index].is_none()).collect();
        for batch in batches(&missing, ENCODING_BATCH, |&index| inputs[index].len()) {
            let computed = self.compute(&batch.iter().map(|&index| inputs[index]).collect::<Vec<_>>())?;
            for (&index, (states, pieces)) in batch.iter().zip(computed) {
                let frozen = found[index].insert(Frozen::new(&states, pieces));
                if let Some(cache) = self.useful_cache() {
                    cache.put(&self.key(inputs[index]), &frozen.values)?;
                }
            }
        }
        Ok(found.into_iter().flatten().collect())
    }

    /// Fills the cache ahead of training, so that the wait has a progress bar.
    pub fn prepare(&self, inputs: &[&Input], progress: &dyn Progress) -> Result<()> {
        if let Source::Vectors(file) = &self.source {
            progress.note(&file.coverage(inputs));
        }
        let Some(cache) = self.useful_cache() else { return Ok(()) };
        progress.start("Encoding", inputs.iter().map(|input| input.len()).sum());
        for batch in batches(inputs, ENCODING_BATCH, |input| input.len()) {
            self.frozen(batch)?;
            progress.advance(batch.iter().map(|input| input.len()).sum());
        }
        Ok(cache.evict()?)
    }
}
