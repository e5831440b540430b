//! A BERT-family checkpoint, seen through its family's names.

use std::path::Path;

use serde::Deserialize;

use super::hub::read_json;
use crate::fingerprint::Fingerprint;
use crate::nn::layers::Affine;
use crate::nn::matrix::{Matrix, add};
use crate::nn::stack::Stack;
use crate::nn::transformer::Layer;
use crate::weights::Weights;
use crate::{Error, Result};

pub const FAMILIES: &str = "bert, distilbert, roberta and xlm-roberta";
const LONGEST_WINDOW: usize = 512;
pub const SHORTEST_WINDOW: usize = 8;

#[derive(Deserialize)]
pub struct Config {
    model_type: Option<String>,
    #[serde(alias = "n_layers")]
    pub num_hidden_layers: usize,
    #[serde(alias = "n_heads")]
    pub num_attention_heads: usize,
    #[serde(alias = "activation")]
    hidden_act: Option<String>,
    layer_norm_eps: Option<f32>,
    pad_token_id: Option<usize>,
    position_embedding_type: Option<String>,
    pub tokenizer_class: Option<String>,
}

/// How a family's checkpoints differ from the others'.
pub struct Family {
    names: &'static LayerNames,
    has_segments: bool,
    first_position: usize,
}

impl Config {
    pub fn read(path: &Path) -> Result<Self> {
        let json = read_json(path)?;
        // Another family names its sizes otherwise, and its name says more than a missing key does.
        let kind =
            json["model_type"].as_str().map(|kind| format!(" (it is of a {kind:?} model; HARE runs {FAMILIES})"));
        Self::deserialize(&json).map_err(|error| {
            let cause = kind.filter(|_| json["hidden_size"].is_null()).unwrap_or_else(|| format!(": {error}"));
            Error::Unsupported(format!("{} is not a BERT configuration{cause}", path.display()))
        })
    }

    /// Refuses what HARE does not run. `name` is the encoder's.
    pub fn family(&self, name: &str) -> Result<Family> {
        let bert = Family { names: &BERT, has_segments: true, first_position: 0 };
        let family = match self.model_type.as_deref().unwrap_or("bert") {
            "bert" => bert,
            "distilbert" => Family { names: &DISTILBERT, has_segments: false, ..bert },
            "roberta" | "xlm-roberta" | "camembert" => {
                Family { first_position: self.pad_token_id.unwrap_or(1) + 1, ..bert }
            }
            other => {
                return Err(Error::Unsupported(format!("{name:?} is a {other:?} model; HARE runs {FAMILIES}")));
            }
        };
        for (setting, supported) in [(&self.hidden_act, "gelu"), (&self.position_embedding_type, "absolute")] {
            if let Some(setting) = setting
                && setting != supported
            {
                return Err(Error::Unsupported(format!("{name:?} uses {setting:?}, and HARE runs {supported:?} only")));
            }
        }
        Ok(family)
    }
}

struct LayerNames {
    stack: &'static str,
    query: &'static str,
    key: &'static str,
    value: &'static str,
    merge: &'static str,
    attention_norm: &'static str,
    widen: &'static str,
    narrow: &'static str,
    output_norm: &'static str,
}

const BERT: LayerNames = LayerNames {
    stack: "encoder",
    query: "attention.self.query",
    key: "attention.self.key",
    value: "attention.self.value",
    merge: "attention.output.dense",
    attention_norm: "attention.output.LayerNorm",
    widen: "intermediate.dense",
    narrow: "output.dense",
    output_norm: "output.LayerNorm",
};

const DISTILBERT: LayerNames = LayerNames {
    stack: "transformer",
    query: "attention.q_lin",
    key: "attention.k_lin",
    value: "attention.v_lin",
    merge: "attention.out_lin",
    attention_norm: "sa_layer_norm",
    widen: "ffn.lin1",
    narrow: "ffn.lin2",
    output_norm: "output_layer_norm",
};

/// Whatever is read goes into the fingerprint, so stored models depend on the order of reading.
pub struct BertWeights<'a> {
    weights: &'a Weights,
    prefix: &'a str,
    /// Known once a table is read.
    width: usize,
    pub fingerprint: Fingerprint,
}

impl<'a> BertWeights<'a> {
    pub fn new(weights: &'a Weights) -> Self {
        let prefixes = weights.names().filter_map(|name| name.strip_suffix("embeddings.word_embeddings.weight"));
        Self { weights, prefix: prefixes.min().unwrap_or(""), width: 0, fingerprint: Fingerprint::default() }
    }

    /// The table of word pieces, and a stack that has no layers yet. `name` is the encoder's.
    pub fn embeddings<L>(&mut self, config: &Config, family: &Family, name: &str) -> Result<(Matrix, Stack<L>)> {
        let words = self.table("word")?;
        let all_positions = self.table("position")?;
        let used = all_positions.each_row().skip(family.first_position).take(LONGEST_WINDOW);
        let mut positions = Matrix::from_rows(words.cols, used);
        if positions.rows < SHORTEST_WINDOW {
            return Err(Error::Unsupported(format!("{name:?} has a window of only {} pieces", positions.rows)));
        }
        if family.has_segments {
            let segments = self.table("token_type")?;
            for row in positions.each_row_mut() {
                add(row, segments.row(0));
            }
        }
        let norm = self.norm("embeddings.LayerNorm")?;
        let heads = config.num_attention_heads;
        if heads == 0 || !words.cols.is_multiple_of(heads) {
            return Err(Error::Unsupported(format!("{name:?} cannot have {heads} heads")));
        }
        let epsilon = config.layer_norm_eps.unwrap_or(1e-12);
        Ok((words, Stack { positions, norm, layers: Vec::new(), heads, epsilon }))
    }

    fn table(&mut self, name: &str) -> Result<Matrix> {
        let table = self.weights.matrix(&format!("{}embeddings.{name}_embeddings.weight", self.prefix))?;
        if self.width != 0 && table.cols != self.width {
            return Err(Error::Unsupported(format!("the {name} embeddings are not {} wide", self.width)));
        }
        self.width = table.cols;
        self.fingerprint.add_weights(&table.data);
        Ok(table)
    }

    fn linear(&mut self, name: &str, inputs: usize, outputs: usize) -> Result<Affine> {
        let weight = self.weights.shaped(&format!("{}{name}.weight", self.prefix), outputs, inputs)?;
        let bias = self.weights.shaped(&format!("{}{name}.bias", self.prefix), 1, outputs)?;
        self.fingerprint.add_weights(&weight.data);
        Ok(Affine { weight, bias })
    }

    /// Old checkpoints store a layer norm as `gamma` and `beta`.
    fn norm(&mut self, name: &str) -> Result<Affine> {
        let name = format!("{}{name}", self.prefix);
        let is_old = self.weights.names().any(|known| known.strip_suffix(".gamma") == Some(&name));
        let part = |part: &str| self.weights.shaped(&format!("{name}.{part}"), 1, self.width);
        let weight = part(if is_old { "gamma" } else { "weight" })?;
        let bias = part(if is_old { "beta" } else { "bias" })?;
        self.fingerprint.add_weights(&weight.data);
        Ok(Affine { weight, bias })
    }

    pub fn layer(&mut self, index: usize, family: &Family, heads: usize) -> Result<Layer> {
        let names = family.names;
        let full = |part: &str| format!("{}.layer.{index}.{part}", names.stack);
        let width = self.width;
        let attention_scale = (heads as f32 / width as f32).sqrt();
        let mut weights = Vec::new();
        let mut biases = Vec::new();
        for (part, scale) in [(names.query, attention_scale), (names.key, 1.0), (names.value, 1.0)] {
            let Affine { weight, bias } = self.linear(&full(part), width, width)?;
            weights.extend(weight.data.iter().map(|weight| weight * scale));
            biases.extend(bias.data.iter().map(|bias| bias * scale));
        }
        let wide = self.weights.matrix(&format!("{}{}.bias", self.prefix, full(names.widen)))?.cols;
        Ok(Layer {
            joined: Affine { weight: Matrix::new(3 * width, width, weights), bias: Matrix::new(1, 3 * width, biases) },
            widen: self.linear(&full(names.widen), width, wide)?,
            merge: self.linear(&full(names.merge), width, width)?,
            attention_norm: self.norm(&full(names.attention_norm))?,
            narrow: self.linear(&full(names.narrow), wide, width)?,
            output_norm: self.norm(&full(names.output_norm))?,
        })
    }
}
