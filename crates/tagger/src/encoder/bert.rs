//! The BERT family as a source of word pieces' states: BERT, DistilBERT, RoBERTa and XLM-R.

use std::ops::Range;

use rayon::prelude::*;

use super::bert_weights::{BertWeights, Config};
use super::hub::Repository;
use super::pieces::Splitter;
use super::{checkpoint, tokenizer};
use crate::features::frozen::Layout;
use crate::input::Input;
use crate::nn::dense::Dense;
use crate::nn::matrix::Matrix;
use crate::nn::stack::Stack;
use crate::nn::transformer::TopWeights;
use crate::spec::{Extent, Spec};
use crate::weights::Weights;
use crate::{Error, Progress, Result};
use hare_core::corpus::Document;
use hare_core::corpus::tokens::Breaks;

/// Pieces per batch: enough to keep the multiply busy, few enough to stay in cache.
const BATCH_PIECES: usize = 384;
/// Its pieces go into the fingerprint, to tell tokenizers apart.
pub(super) const PROBE: &str = "The Patient's café: 12.5 m 行走";

pub struct Bert {
    pub splitter: Splitter,
    pub fingerprint: String,
    words: Matrix,
    frozen: Stack,
    /// The top layers, left for a tagger to train, and what all layers share.
    pub top: TopWeights,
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
        let (words, mut frozen) = weights.embeddings(&config, &family, name)?;
        let mut top = TopWeights { layers: Vec::new(), heads, epsilon: frozen.epsilon };
        for index in 0..depth {
            let layer = weights.layer(index, &family, heads)?;
            if index + finetune < depth {
                frozen.layers.push(layer.map(|linear| Dense::new(linear, spec)));
            } else {
                top.layers.push(layer);
            }
        }

        let splitter = Splitter::new(tokenizer, frozen.positions.rows)?;
        let probe = Document::new("", PROBE);
        let pieces = splitter.layout(&Input::new(&probe, Breaks::default(), None), Extent::default())?.ids;
        weights.fingerprint.add(format!("{heads} {pieces:?}").as_bytes());
        let fingerprint = weights.fingerprint.finish();
        Ok((Self { splitter, fingerprint, words, frozen, top }, file))
    }

    pub fn width(&self) -> usize {
        self.words.cols
    }

    /// The states that [`Self::encode`] can give: the embeddings, and each frozen layer's.
    pub fn states(&self) -> usize {
        self.frozen.layers.len() + 1
    }

    /// For each layout, its pieces' last `layers` states side by side.
    pub fn encode(&self, layouts: &[Layout], layers: usize) -> Result<Vec<Matrix>> {
        let mut ids = layouts.iter().flat_map(|layout| &layout.ids);
        if ids.any(|&id| id as usize >= self.words.rows) {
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
        let ids = windows.iter().copied().flatten();
        let words = Matrix::from_rows(self.width(), ids.map(|&id| self.words.row(id as usize)));
        let lengths: Vec<usize> = windows.iter().map(|ids| ids.len()).collect();
        self.frozen.forward(words, &lengths, layers)
    }
}
