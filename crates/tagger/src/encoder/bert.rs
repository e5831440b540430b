//! The BERT family's forward pass: BERT, DistilBERT, RoBERTa and XLM-R.

use std::ops::Range;

use rayon::prelude::*;
use rten_simd::SimdUnaryOp;

use super::bert_weights::{BertWeights, Config, Family};
use super::dense::Dense;
use super::hub::Repository;
use super::pieces::Splitter;
use super::{checkpoint, tokenizer};
use crate::features::frozen::Layout;
use crate::input::{Input, end_to_end};
use crate::nn::attention::Head;
use crate::nn::layers::Affine;
use crate::nn::matrix::{Matrix, add, normalize};
use crate::nn::transformer::{Layer, TopWeights};
use crate::spec::{Extent, Spec};
use crate::weights::Weights;
use crate::{Error, Progress, Result};
use hare_core::corpus::Document;
use hare_core::corpus::tokens::Breaks;

/// Pieces per batch: enough to keep the multiply busy, few enough to stay in cache.
const BATCH_PIECES: usize = 384;
const LONGEST_WINDOW: usize = 512;
const SHORTEST_WINDOW: usize = 8;
/// Its pieces go into the fingerprint, to tell tokenizers apart.
const PROBE: &str = "The Patient's café: 12.5 m 行走";

pub struct Bert {
    pub splitter: Splitter,
    pub fingerprint: String,
    embeddings: Embeddings,
    frozen: Vec<Layer<Dense>>,
    /// The top layers, left for a tagger to train, and what all layers share.
    pub top: TopWeights,
}

struct Embeddings {
    words: Matrix,
    /// From the first position used, with the segment embedding added in.
    positions: Matrix,
    norm: Affine,
}

impl Embeddings {
    fn read(weights: &mut BertWeights, family: &Family, name: &str) -> Result<Self> {
        let words = weights.table("word")?;
        let all_positions = weights.table("position")?;
        let used = all_positions.each_row().skip(family.first_position).take(LONGEST_WINDOW);
        let mut positions = Matrix::from_rows(words.cols, used);
        if positions.rows < SHORTEST_WINDOW {
            return Err(Error::Unsupported(format!("{name:?} has a window of only {} pieces", positions.rows)));
        }
        if family.has_segments {
            let segments = weights.table("token_type")?;
            for row in positions.each_row_mut() {
                add(row, segments.row(0));
            }
        }
        Ok(Self { words, positions, norm: weights.norm("embeddings.LayerNorm")? })
    }
}

fn freeze(layer: Layer, spec: &Spec) -> Layer<Dense> {
    Layer {
        joined: Dense::new(layer.joined, spec),
        merge: Dense::new(layer.merge, spec),
        attention_norm: layer.attention_norm,
        widen: Dense::new(layer.widen, spec),
        narrow: Dense::new(layer.narrow, spec),
        output_norm: layer.output_norm,
    }
}

/// Some rows of one layout.
struct Window {
    layout: usize,
    rows: Range<usize>,
}

fn window_batches(layouts: &[Layout]) -> Vec<Vec<Window>> {
    let mut batches = Vec::new();
    let mut batch = Vec::new();
    let mut pieces = 0;
    for (index, layout) in layouts.iter().enumerate() {
        for rows in &layout.windows {
            batch.push(Window { layout: index, rows: rows.clone() });
            pieces += rows.len();
            if pieces >= BATCH_PIECES {
                batches.push(std::mem::take(&mut batch));
                pieces = 0;
            }
        }
    }
    if !batch.is_empty() {
        batches.push(batch);
    }
    batches
}

impl Bert {
    /// The top `finetune` layers are kept apart, and [`Self::encode`] stops below them.
    pub fn load(name: &str, spec: &Spec, progress: &dyn Progress) -> Result<Self> {
        Ok(Self::with_weights(&Repository::new(name)?, name, spec, progress)?.0)
    }

    /// Also gives the checkpoint, which may hold a head.
    pub(super) fn with_weights(
        repository: &Repository,
        name: &str,
        spec: &Spec,
        progress: &dyn Progress,
    ) -> Result<(Self, Weights)> {
        let Spec { finetune, tokenizing, .. } = *spec;
        let config = Config::read(&repository.require(&["config.json", "bert_config.json"], progress)?)?;
        let family = config.family(name)?;
        let depth = config.num_hidden_layers;
        let heads = config.num_attention_heads;
        if finetune > depth {
            return Err(Error::Unsupported(format!("cannot fine-tune {finetune} layers: {name:?} has {depth}")));
        }

        let tokenizer = tokenizer::load(repository, tokenizing, config.tokenizer_class.as_deref(), progress)?;
        let file = checkpoint::of(repository, progress)?;
        let mut weights = BertWeights::new(&file);
        let embeddings = Embeddings::read(&mut weights, &family, name)?;
        if heads == 0 || !embeddings.words.cols.is_multiple_of(heads) {
            return Err(Error::Unsupported(format!("{name:?} cannot have {heads} heads")));
        }
        let mut frozen = Vec::new();
        let mut top = TopWeights { layers: Vec::new(), heads, epsilon: config.layer_norm_eps.unwrap_or(1e-12) };
        for index in 0..depth {
            let layer = weights.layer(index, &family, heads)?;
            if index + finetune < depth {
                frozen.push(freeze(layer, spec));
            } else {
                top.layers.push(layer);
            }
        }

        let splitter = Splitter::new(tokenizer, embeddings.positions.rows)?;
        let probe = Document::new("", PROBE);
        let pieces = splitter.layout(&Input::new(&probe, Breaks::default(), None), Extent::default())?.ids;
        weights.fingerprint.add(format!("{heads} {pieces:?}").as_bytes());
        let fingerprint = weights.fingerprint.finish();
        Ok((Self { splitter, fingerprint, embeddings, frozen, top }, file))
    }

    pub fn width(&self) -> usize {
        self.embeddings.words.cols
    }

    /// The states that [`Self::encode`] can give: the embeddings, and each frozen layer's.
    pub fn states(&self) -> usize {
        self.frozen.len() + 1
    }

    /// For each layout, its pieces' last `layers` states side by side.
    pub fn encode(&self, layouts: &[Layout], layers: usize) -> Result<Vec<Matrix>> {
        let mut ids = layouts.iter().flat_map(|layout| &layout.ids);
        if ids.any(|&id| id as usize >= self.embeddings.words.rows) {
            return Err(Error::Unsupported("the tokenizer has pieces that the encoder's weights lack".to_owned()));
        }
        let batches = window_batches(layouts);
        let forward = |batch: &Vec<Window>| {
            let ids: Vec<&[u32]> =
                batch.iter().map(|window| &layouts[window.layout].ids[window.rows.clone()]).collect();
            self.forward(&ids, layers)
        };
        let encoded: Vec<Matrix> = batches.par_iter().with_max_len(1).map(forward).collect();
        let mut states: Vec<Matrix> =
            layouts.iter().map(|layout| Matrix::zeros(layout.ids.len(), layers * self.width())).collect();
        for (batch, encoded) in batches.into_iter().zip(encoded) {
            let mut start = 0;
            for Window { layout, rows } in batch {
                states[layout].slice_mut(rows.clone()).copy_from_slice(encoded.slice(start..start + rows.len()));
                start += rows.len();
            }
        }
        Ok(states)
    }

    fn forward(&self, windows: &[&[u32]], layers: usize) -> Matrix {
        let Embeddings { words, positions, norm } = &self.embeddings;
        let ids = windows.iter().copied().flatten();
        let mut x = Matrix::from_rows(self.width(), ids.map(|&id| words.row(id as usize)));
        let places = Matrix::from_rows(x.cols, windows.iter().map(|ids| positions.slice(0..ids.len())));
        self.add_and_norm(&mut x, &places, norm);

        let heads = Head::all(&end_to_end(windows.iter().map(|ids| ids.len())), x.cols, self.top.heads);
        let mut kept = Matrix::zeros(x.rows, layers * x.cols);
        for depth in 0..self.states() {
            if depth > 0 {
                self.apply_layer(&self.frozen[depth - 1], &mut x, &heads);
            }
            if let Some(slot) = (depth + layers).checked_sub(self.states()) {
                kept.add_block(0, slot * x.cols, &x);
            }
        }
        kept
    }

    fn apply_layer(&self, layer: &Layer<Dense>, x: &mut Matrix, heads: &[Head]) {
        let joined = layer.joined.apply(x);
        let mut attended = Matrix::zeros(x.rows, x.cols);
        for head in heads {
            let (output, _weights) = head.attend(&joined);
            attended.add_block(head.rows.start, head.cols.start, &output);
        }
        self.add_and_norm(x, &layer.merge.apply(&attended), &layer.attention_norm);
        let mut wide = layer.widen.apply(x);
        rten_vecmath::Gelu {}.map_mut(&mut wide.data);
        self.add_and_norm(x, &layer.narrow.apply(&wide), &layer.output_norm);
    }

    fn add_and_norm(&self, x: &mut Matrix, change: &Matrix, norm: &Affine) {
        for (row, change) in x.each_row_mut().zip(change.each_row()) {
            add(row, change);
            normalize(row, self.top.epsilon, Some(&norm.weight.data), Some(&norm.bias.data));
        }
    }
}
