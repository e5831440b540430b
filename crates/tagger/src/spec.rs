//! Which frozen features a model takes, as its description stores them.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

pub const DEFAULT_ENCODER: &str = "sentence-transformers/all-MiniLM-L6-v2";
/// A teacher runs once and is then thrown away, so it may be slow.
pub const DEFAULT_TEACHER: &str = "google-bert/bert-base-uncased";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Kind {
    Static,
    Elmo,
    Bert,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Precision {
    #[default]
    F32,
    Int8,
}

/// How much text the encoder is given at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Extent {
    #[default]
    Passage,
    Sentence,
}

/// How an encoder's tokenizer is built.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tokenizing {
    /// From its vocabulary, with most of its configuration ignored. A model that was trained so must be run so.
    #[default]
    Bare,
    Configured,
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
    #[serde(default)]
    pub tokenizing: Tokenizing,
    /// Whether int8 leaves the few huge weights unrounded. A model that was trained without that is run without it.
    #[serde(default)]
    pub exact_outliers: bool,
}

impl Spec {
    /// Features with no window, of an encoder's last layer alone.
    pub fn plain(origin: Origin) -> Self {
        Self {
            kind: origin.kind,
            source: origin.source,
            context: 0,
            layers: 1,
            finetune: 0,
            precision: Precision::default(),
            extent: Extent::default(),
            tokenizing: Tokenizing::Configured,
            exact_outliers: true,
        }
    }

    /// Whether the vectors are learned from the corpus, and so are stored with the model.
    pub fn is_learned(&self) -> bool {
        self.kind == Kind::Static && self.source.is_none()
    }
}

/// A kind of features, and the hub name, folder or file that gives them if one is named.
#[derive(Clone, Debug, PartialEq)]
pub struct Origin {
    pub kind: Kind,
    pub source: Option<String>,
}
