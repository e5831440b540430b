//! An encoder's states as features, kept in the cache where there is one.

use std::path::Path;

use rayon::prelude::*;

use super::cache::Cache;
use crate::encoder::bert::Bert;
use crate::encoder::elmo::Elmo;
use crate::features::frozen::{Frozen, Layout};
use crate::features::{Pretrained, Shape};
use crate::fingerprint::Fingerprint;
use crate::input::{Input, batches};
use crate::nn::matrix::Matrix;
use crate::nn::tape::pooled;
use crate::nn::transformer::TopWeights;
use crate::spec::{DEFAULT_ENCODER, Kind, Spec};
use crate::{Error, Progress, Result};

/// Tokens encoded at a time, which bounds the memory that full-precision states take.
pub const ENCODING_BATCH: usize = 16_000;
/// Tokens that one thread takes through ELMo together.
const ELMO_BATCH: usize = 4000;

enum Encoder {
    Elmo(Box<Elmo>),
    Bert(Box<Bert>),
}

pub struct EncoderFeatures {
    spec: Spec,
    encoder: Encoder,
    cache: Option<Cache>,
}

/// One document's states at full precision.
pub struct States {
    pub values: Matrix,
    /// Present where rows are word pieces, for fine-tuning. Otherwise they are tokens.
    pieces: Option<Layout>,
}

impl EncoderFeatures {
    pub fn load(spec: &Spec, cache: Option<Cache>, progress: &dyn Progress) -> Result<Self> {
        let source = spec.source.as_deref();
        let encoder = if spec.kind == Kind::Elmo {
            let folder = source.ok_or(Error::NoElmoFolder)?;
            Encoder::Elmo(Box::new(Elmo::load(Path::new(folder))?))
        } else if spec.layers == 0 {
            return Err(Error::NoLayers);
        } else {
            let name = source.unwrap_or(DEFAULT_ENCODER);
            Encoder::Bert(Box::new(Bert::load(name, spec, progress)?))
        };
        Ok(Self { spec: spec.clone(), encoder, cache })
    }

    /// How many word pieces the encoder reads of a document. ELMo reads whole tokens.
    pub fn pieces(&self, input: &Input) -> Result<usize> {
        match &self.encoder {
            Encoder::Elmo(_) => Ok(input.len()),
            Encoder::Bert(bert) => Ok(bert.splitter.layout(input, self.spec.extent)?.ids.len()),
        }
    }

    pub fn states(&self, inputs: &[&Input]) -> Result<Vec<States>> {
        match &self.encoder {
            Encoder::Elmo(elmo) => Ok(self.elmo_states(elmo, inputs)),
            Encoder::Bert(bert) => self.bert_states(bert, inputs),
        }
    }

    fn elmo_states(&self, elmo: &Elmo, inputs: &[&Input]) -> Vec<States> {
        let mut passages: Vec<Vec<&str>> = Vec::new();
        for input in inputs {
            for passage in &input.passages {
                passages.push(passage.clone().map(|token| input.word(token)).collect());
            }
        }
        let batches = batches(&passages, ELMO_BATCH, Vec::len);
        let encoded: Vec<Matrix> = batches.into_par_iter().map(|batch| elmo.encode(batch)).collect();
        let mut rows = encoded.iter().flat_map(Matrix::each_row);
        let mut states = Vec::new();
        for input in inputs {
            let values = Matrix::from_rows(self.shape().values(), rows.by_ref().take(input.len()));
            states.push(States { values, pieces: None });
        }
        states
    }

    fn bert_states(&self, bert: &Bert, inputs: &[&Input]) -> Result<Vec<States>> {
        let layouts: Vec<Layout> =
            inputs.par_iter().map(|input| bert.splitter.layout(input, self.spec.extent)).collect::<Result<_>>()?;
        let by_piece = bert.encode(&layouts, self.shape().layers)?;
        let states = |(values, layout): (Matrix, Layout)| {
            if self.spec.finetune > 0 {
                States { values, pieces: Some(layout) }
            } else {
                States { values: pooled(&values, &layout.tokens), pieces: None }
            }
        };
        Ok(by_piece.into_par_iter().zip(layouts).map(states).collect())
    }

    /// Everything that a document's features depend on. Changing how it is worded empties everyone's cache.
    fn key(&self, input: &Input) -> String {
        let Spec { finetune, precision, extent, tokenizing, exact_outliers, .. } = self.spec;
        let Shape { layers, width } = self.shape();
        let encoder = format!("1 Some({:?}) ({layers}, {width})", self.fingerprint());
        let mut key = Fingerprint::default();
        key.add(format!("{encoder} {finetune} {precision} {extent:?} {tokenizing:?} {exact_outliers}").as_bytes());
        key.add(input.text.as_bytes());
        for ranges in [&input.bytes, &input.passages] {
            let bounds: Vec<usize> = ranges.iter().flat_map(|range| [range.start, range.end]).collect();
            key.add(bytemuck::cast_slice(&bounds));
        }
        key.finish()
    }

    fn cached(&self, input: &Input) -> Option<Frozen> {
        let cache = self.cache.as_ref()?;
        let pieces = match &self.encoder {
            Encoder::Bert(bert) if self.spec.finetune > 0 => Some(bert.splitter.layout(input, self.spec.extent).ok()?),
            _ => None,
        };
        let rows = pieces.as_ref().map_or(input.len(), |layout| layout.ids.len());
        let cols = self.shape().values();
        Some(Frozen { values: cache.get(&self.key(input), rows * cols)?, cols, pieces })
    }
}

impl Pretrained for EncoderFeatures {
    fn fingerprint(&self) -> &str {
        match &self.encoder {
            Encoder::Elmo(elmo) => &elmo.fingerprint,
            Encoder::Bert(bert) => &bert.fingerprint,
        }
    }

    fn shape(&self) -> Shape {
        match &self.encoder {
            Encoder::Elmo(elmo) => Shape { layers: elmo.layers(), width: elmo.width() },
            Encoder::Bert(bert) if self.spec.finetune > 0 => Shape { layers: 1, width: bert.width() },
            Encoder::Bert(bert) => Shape { layers: self.spec.layers.min(bert.states()), width: bert.width() },
        }
    }

    fn frozen(&self, inputs: &[&Input]) -> Result<Vec<Frozen>> {
        let mut found: Vec<Option<Frozen>> = inputs.par_iter().map(|input| self.cached(input)).collect();
        let missing: Vec<usize> = (0..inputs.len()).filter(|&index| found[index].is_none()).collect();
        for batch in batches(&missing, ENCODING_BATCH, |&index| inputs[index].len()) {
            let computed = self.states(&batch.iter().map(|&index| inputs[index]).collect::<Vec<_>>())?;
            for (&index, states) in batch.iter().zip(computed) {
                found[index] = Some(Frozen::new(&states.values, states.pieces));
            }
        }
        Ok(found.into_iter().flatten().collect())
    }

    /// Fills the cache. Text that is only scored is read once, and stays out of it.
    fn prepare(&self, inputs: &[&Input], progress: &dyn Progress) -> Result<()> {
        let Some(cache) = &self.cache else { return Ok(()) };
        progress.start("Encoding", inputs.iter().map(|input| input.len()).sum());
        for batch in batches(inputs, ENCODING_BATCH / 4, |input| input.len()) {
            progress.carry_on()?;
            let missing: Vec<&Input> = batch.iter().copied().filter(|input| self.cached(input).is_none()).collect();
            for (input, states) in missing.iter().zip(self.states(&missing)?) {
                cache.put(&self.key(input), &Frozen::new(&states.values, None).values)?;
            }
            progress.advance(batch.iter().map(|input| input.len()).sum());
        }
        cache.evict()
    }

    fn top_weights(&self) -> Option<&TopWeights> {
        match &self.encoder {
            Encoder::Bert(bert) if self.spec.finetune > 0 => Some(&bert.top),
            _ => None,
        }
    }
}
