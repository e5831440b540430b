//! The BERT family's forward pass: BERT, DistilBERT, RoBERTa and XLM-R.

use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use rten_simd::SimdUnaryOp;
use serde::Deserialize;

use super::checkpoint::Checkpoint;
use super::dense::{Dense, Precision};
use super::hub::Repository;
use super::pieces::{Layout, Splitter};
use crate::Progress;
use crate::features::Fingerprint;
use crate::nn::attention::Head;
use crate::nn::matrix::{Matrix, add, normalize};

/// Pieces per batch: enough to keep the multiply busy, few enough to stay in cache.
const BATCH_PIECES: usize = 384;
const LONGEST_WINDOW: usize = 512;

#[derive(Deserialize)]
struct Config {
    model_type: Option<String>,
    #[serde(alias = "n_layers")]
    num_hidden_layers: usize,
    #[serde(alias = "n_heads")]
    num_attention_heads: usize,
    #[serde(alias = "activation")]
    hidden_act: Option<String>,
    layer_norm_eps: Option<f32>,
    pad_token_id: Option<usize>,
    position_embedding_type: Option<String>,
}

/// A weight and its bias.
pub type Pair = (Matrix, Matrix);

/// One transformer layer, whose linear maps are `L`.
#[derive(Clone)]
pub struct Layer<L, N = Pair> {
    /// Queries, keys and values, with the attention's scale folded into the queries.
    pub joined: L,
    pub merge: L,
    pub attention_norm: N,
    pub widen: L,
    pub narrow: L,
    pub output_norm: N,
}

pub struct Bert {
    pub splitter: Splitter,
    pub fingerprint: String,
    pub heads: usize,
    pub epsilon: f32,
    words: Matrix,
    /// From the first position used, with the segment embedding added in.
    positions: Matrix,
    embedding_norm: Pair,
    frozen: Vec<Layer<Dense>>,
    /// The top layers, left for a tagger to train.
    pub trainable: Vec<Layer<Pair>>,
}

/// A checkpoint seen through its family's names.
struct Reader<'a> {
    checkpoint: &'a Checkpoint,
    prefix: &'a str,
    width: usize,
    fingerprint: Fingerprint,
}

impl Reader<'_> {
    fn table(&mut self, name: &str) -> Result<Matrix> {
        let table = self.checkpoint.matrix(&format!("{}embeddings.{name}_embeddings.weight", self.prefix))?;
        ensure!(self.width == 0 || table.cols == self.width, "the {name} embeddings are not {} wide", self.width);
        self.width = table.cols;
        self.fingerprint.add_weights(&table.data);
        Ok(table)
    }

    /// `inputs` is `None` for a layer norm, which old checkpoints store as `gamma` and `beta`.
    fn pair(&mut self, name: &str, inputs: Option<usize>, outputs: Option<usize>) -> Result<Pair> {
        let name = format!("{}{name}", self.prefix);
        let is_old = self.checkpoint.names().any(|known| known.strip_suffix(".gamma") == Some(&name));
        let [weight, bias] =
            if is_old { ["gamma", "beta"] } else { ["weight", "bias"] }.map(|part| format!("{name}.{part}"));
        let outputs = outputs.map_or_else(|| self.checkpoint.matrix(&bias).map(|bias| bias.cols), Ok)?;
        let (rows, cols) = inputs.map_or((1, outputs), |inputs| (outputs, inputs));
        let pair = (self.checkpoint.shaped(&weight, rows, cols)?, self.checkpoint.shaped(&bias, 1, outputs)?);
        self.fingerprint.add_weights(&pair.0.data);
        Ok(pair)
    }

    fn layer(&mut self, index: usize, distilled: bool, heads: usize) -> Result<Layer<Pair>> {
        let (stack, names) = match distilled {
            true => (
                "transformer",
                [
                    "attention.q_lin",
                    "attention.k_lin",
                    "attention.v_lin",
                    "attention.out_lin",
                    "sa_layer_norm",
                    "ffn.lin1",
                    "ffn.lin2",
                    "output_layer_norm",
                ],
            ),
            false => (
                "encoder",
                [
                    "attention.self.query",
                    "attention.self.key",
                    "attention.self.value",
                    "attention.output.dense",
                    "attention.output.LayerNorm",
                    "intermediate.dense",
                    "output.dense",
                    "output.LayerNorm",
                ],
            ),
        };
        let [query, key, value, merge, attention_norm, widen, narrow, output_norm] =
            names.map(|name| format!("{stack}.layer.{index}.{name}"));
        let (width, scale) = (Some(self.width), (heads as f32 / self.width as f32).sqrt());
        let (mut weights, mut biases) = (Vec::new(), Vec::new());
        for (name, scale) in [(query, scale), (key, 1.0), (value, 1.0)] {
            let (weight, bias) = self.pair(&name, width, width)?;
            weights.extend(weight.data.iter().map(|weight| weight * scale));
            biases.extend(bias.data.iter().map(|bias| bias * scale));
        }
        let widen = self.pair(&widen, width, None)?;
        Ok(Layer {
            joined: (Matrix::new(3 * self.width, self.width, weights), Matrix::new(1, 3 * self.width, biases)),
            merge: self.pair(&merge, width, width)?,
            attention_norm: self.pair(&attention_norm, None, width)?,
            narrow: self.pair(&narrow, Some(widen.0.rows), width)?,
            widen,
            output_norm: self.pair(&output_norm, None, width)?,
        })
    }
}

impl<L, N> Layer<L, N> {
    /// Converts each part, given its name.
    pub fn map<M, O, C>(
        self,
        context: &mut C,
        linear: impl Fn(&mut C, &str, L) -> M,
        norm: impl Fn(&mut C, &str, N) -> O,
    ) -> Layer<M, O> {
        Layer {
            joined: linear(context, "joined", self.joined),
            merge: linear(context, "merge", self.merge),
            attention_norm: norm(context, "attention_norm", self.attention_norm),
            widen: linear(context, "widen", self.widen),
            narrow: linear(context, "narrow", self.narrow),
            output_norm: norm(context, "output_norm", self.output_norm),
        }
    }
}

impl Bert {
    /// The top `finetune` layers are kept apart, and [`Self::encode`] stops below them.
    pub fn load(name: &str, precision: Precision, finetune: usize, progress: &dyn Progress) -> Result<Self> {
        let repository = Repository::new(name)?;
        let path = repository.require(&["config.json", "bert_config.json"], progress)?;
        let config: Config = serde_json::from_slice(&std::fs::read(&path)?)
            .with_context(|| format!("{} is not a BERT configuration", path.display()))?;
        let (distilled, first_position) = match config.model_type.as_deref().unwrap_or("bert") {
            "bert" => (false, 0),
            "distilbert" => (true, 0),
            "roberta" | "xlm-roberta" | "camembert" => (false, config.pad_token_id.unwrap_or(1) + 1),
            other => bail!("{name:?} is a {other:?} model; HARE runs bert, distilbert, roberta and xlm-roberta"),
        };
        for (setting, supported) in [(&config.hidden_act, "gelu"), (&config.position_embedding_type, "absolute")] {
            ensure!(
                setting.as_ref().is_none_or(|value| value == supported),
                "{name:?} uses {setting:?}, and HARE runs {supported:?} only"
            );
        }
        let (depth, heads) = (config.num_hidden_layers, config.num_attention_heads);
        ensure!(finetune <= depth, "cannot fine-tune {finetune} layers: {name:?} has {depth}");

        let checkpoint = Checkpoint::open(&repository.require(&["model.safetensors", "pytorch_model.bin"], progress)?)?;
        let prefix = checkpoint
            .names()
            .filter_map(|name| name.strip_suffix("embeddings.word_embeddings.weight"))
            .min()
            .unwrap_or("");
        let mut reader = Reader { checkpoint: &checkpoint, prefix, width: 0, fingerprint: Fingerprint::default() };
        let (words, all_positions) = (reader.table("word")?, reader.table("position")?);
        ensure!(heads > 0 && reader.width.is_multiple_of(heads), "{name:?} cannot have {heads} heads");
        let mut positions =
            Matrix::from_rows(words.cols, all_positions.each_row().skip(first_position).take(LONGEST_WINDOW));
        ensure!(positions.rows >= 8, "{name:?} has a window of only {} pieces", positions.rows);
        if !distilled {
            let segments = reader.table("token_type")?;
            positions.each_row_mut().for_each(|row| add(row, segments.row(0)));
        }
        let embedding_norm = reader.pair("embeddings.LayerNorm", None, Some(words.cols))?;
        let (mut frozen, mut trainable) = (Vec::new(), Vec::new());
        for index in 0..depth {
            let layer = reader.layer(index, distilled, heads)?;
            if index + finetune < depth {
                frozen.push(layer.map(&mut (), |(), _, pair| Dense::new(pair, precision), |(), _, pair| pair));
            } else {
                trainable.push(layer);
            }
        }
        let (splitter, epsilon) =
            (Splitter::load(&repository, positions.rows, progress)?, config.layer_norm_eps.unwrap_or(1e-12));
        let probe = hare_core::corpus::Document::new("", "The Patient's café: 12.5 m 行走");
        let pieces =
            splitter.layout(&crate::input::Input::new(&probe, Default::default(), None), Default::default())?.ids;
        reader.fingerprint.add(format!("{heads} {pieces:?}").as_bytes());
        Ok(Self {
            splitter,
            fingerprint: reader.fingerprint.finish(),
            heads,
            epsilon,
            words,
            positions,
            embedding_norm,
            frozen,
            trainable,
        })
    }

    pub fn width(&self) -> usize {
        self.words.cols
    }

    /// The states that [`Self::encode`] can give: the embeddings, and each frozen layer's.
    pub fn states(&self) -> usize {
        self.frozen.len() + 1
    }

    /// For each layout, its pieces' last `layers` states side by side.
    pub fn encode(&self, layouts: &[Layout], layers: usize) -> Result<Vec<Matrix>> {
        let known = |layout: &Layout| layout.ids.iter().all(|&id| (id as usize) < self.words.rows);
        ensure!(layouts.iter().all(known), "the tokenizer has pieces that the encoder's weights lack");
        let mut batches: Vec<Vec<(usize, Range<usize>)>> = Vec::new();
        let mut filled = BATCH_PIECES;
        for (index, window) in layouts
            .iter()
            .enumerate()
            .flat_map(|(index, layout)| layout.windows.iter().map(move |window| (index, window)))
        {
            if filled >= BATCH_PIECES {
                batches.push(Vec::new());
                filled = 0;
            }
            filled += window.len();
            batches.last_mut().into_iter().for_each(|batch| batch.push((index, window.clone())));
        }
        let forward = |batch: &Vec<(usize, Range<usize>)>| {
            self.forward(
                &batch.iter().map(|(index, rows)| &layouts[*index].ids[rows.clone()]).collect::<Vec<_>>(),
                layers,
            )
        };
        let encoded: Vec<Matrix> = batches.par_iter().with_max_len(1).map(forward).collect();
        let mut states: Vec<Matrix> =
            layouts.iter().map(|layout| Matrix::zeros(layout.ids.len(), layers * self.width())).collect();
        for (batch, encoded) in batches.into_iter().zip(encoded) {
            let mut start = 0;
            for (index, rows) in batch {
                states[index].slice_mut(rows.clone()).copy_from_slice(encoded.slice(start..start + rows.len()));
                start += rows.len();
            }
        }
        Ok(states)
    }

    fn forward(&self, windows: &[&[u32]], layers: usize) -> Matrix {
        let mut x = Matrix::from_rows(
            self.width(),
            windows.iter().flat_map(|ids| ids.iter().map(|&id| self.words.row(id as usize))),
        );
        let places = Matrix::from_rows(x.cols, windows.iter().map(|ids| self.positions.slice(0..ids.len())));
        let heads = Head::all(&crate::input::end_to_end(windows.iter().map(|ids| ids.len())), x.cols, self.heads);
        let add_and_norm = |x: &mut Matrix, other: &Matrix, (gain, bias): &Pair| {
            for (row, other) in x.each_row_mut().zip(other.each_row()) {
                add(row, other);
                normalize(row, self.epsilon, Some(&gain.data), Some(&bias.data));
            }
        };
        add_and_norm(&mut x, &places, &self.embedding_norm);
        let mut kept = Matrix::zeros(x.rows, layers * x.cols);
        for depth in 0..self.states() {
            if let Some(layer) = depth.checked_sub(1).map(|index| &self.frozen[index]) {
                let (joined, mut attended) = (layer.joined.apply(&x), Matrix::zeros(x.rows, x.cols));
                heads
                    .iter()
                    .for_each(|head| attended.add_block(head.rows.start, head.cols.start, &head.attend(&joined).0));
                add_and_norm(&mut x, &layer.merge.apply(&attended), &layer.attention_norm);
                let mut wide = layer.widen.apply(&x);
                rten_vecmath::Gelu {}.map_mut(&mut wide.data);
                add_and_norm(&mut x, &layer.narrow.apply(&wide), &layer.output_norm);
            }
            if let Some(slot) = (depth + layers).checked_sub(self.states()) {
                kept.add_block(0, slot * x.cols, &x);
            }
        }
        kept
    }
}
