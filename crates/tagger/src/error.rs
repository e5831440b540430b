//! What can go wrong. A message says what is the matter, and each front end adds its own remedy.

use std::path::{Path, PathBuf};

use crate::spec::Kind;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Another library's error, or a few words, that say why.
pub type Cause = Box<dyn std::error::Error + Send + Sync>;

/// One side of a split.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Part {
    Training,
    Dev,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    // What was asked for.
    #[error("{origin:?} gives {kind} features, which are not among those asked for")]
    KindNotAsked { origin: String, kind: Kind, asked: Vec<Kind> },
    #[error("the fast preset uses no pretrained features")]
    FastWithFeatures,
    #[error("the paper's tagger needs features")]
    PaperWithoutFeatures,
    #[error("two encoders or vector files share a name")]
    SharedName,
    #[error("fine-tuning needs the best preset and a BERT-family encoder")]
    CannotFinetune,
    #[error("only the paper's tagger samples its tokens")]
    CannotSample,

    #[error("the distilled preset needs unlabelled documents")]
    NoUnlabelled,
    #[error("the work was cancelled")]
    Cancelled,

    // Training.
    #[error("no unlabelled document is left to learn from: each is empty, or among the labelled ones")]
    NothingUnlabelled,
    #[error("the training documents have no gold spans")]
    NoGoldSpans,
    #[error("no span is labelled {label:?}; the labels are {{{}}}", quoted_list(present))]
    UnknownLabel { label: String, present: Vec<String> },
    #[error("the {0} documents have no relevant token")]
    NothingRelevant(Part),
    /// `label` is named where the tagger has several.
    #[error(
        "nothing in the {part} documents is marked not relevant{}: every reviewed token is relevant",
        label.as_ref().map(|label| format!(" to {label:?}")).unwrap_or_default()
    )]
    NothingIrrelevant { part: Part, label: Option<String> },
    #[error("{0}")]
    Grouping(Cause),
    #[error(
        "training needs at least two labelled documents or groups, to hold some out, and copies of a text are one group"
    )]
    TooFewToHoldOut,
    #[error("{folds} folds need at least {folds} labelled documents or groups, and there are {groups}")]
    TooFewForFolds { folds: usize, groups: usize },
    #[error("training needs key phrases, and at least two sentences")]
    TooFewPhrases,
    #[error("training diverged")]
    Diverged,
    #[error(transparent)]
    Threads(#[from] rayon::ThreadPoolBuildError),

    // Stored models.
    #[error("{file}")]
    Malformed { file: String, source: Cause },
    #[error("cannot read {file}")]
    Unreadable { file: String, source: Cause },
    #[error("cannot store the model")]
    Unstorable(#[source] Cause),
    #[error("the model tokenises by {0:?}, which this HARE does not know; upgrade HARE")]
    UnknownTokenizer(String),
    #[error("the model has no weights")]
    NoWeights,
    #[error("{file} is not the file that the model was saved with: it is damaged, or comes from another run")]
    OtherWeights { file: String },
    #[error("{file} has no tensor {name:?}")]
    NoTensor { file: String, name: String },
    #[error("{file}: tensor {name:?} {fault}")]
    BadTensor { file: String, name: String, fault: String },
    #[error("the model holds no examples")]
    NoExamples,
    #[error("only a model that HARE trained can explain its segments")]
    CannotExplain,
    #[error(
        "the model needs {0:?}, which cannot run in a page; \
        train one with the fast preset, or with the distilled preset to keep most of an encoder's skill"
    )]
    NotPortable(String),

    // Pretrained features.
    #[error("the model needs {needed:?}")]
    NeedsPretrained { needed: String, source: Option<Box<Error>> },
    #[error("the model was trained on {needed:?}, and {offered:?} holds different weights")]
    OtherPretrained { needed: String, offered: String },
    #[error("the model was trained with no encoder or vectors, and cannot take {0:?}")]
    NeedsNoPretrained(String),
    #[error("ELMo needs a folder")]
    NoElmoFolder,
    #[error("cannot open {}", folder.display())]
    UnreadableElmoFolder { folder: PathBuf, source: std::io::Error },
    #[error("at least one of the encoder's layers must be used")]
    NoLayers,
    #[error("{} has no {wanted}", folder.display())]
    MissingFile { folder: PathBuf, wanted: String },
    /// An encoder of a kind or shape that HARE does not run.
    #[error("{0}")]
    Unsupported(String),
    #[error("the tokenizer failed")]
    Tokenizer(#[source] Cause),

    // The hub and the cache.
    #[error("the encoder {0:?} is neither a folder nor a hub name")]
    NotAnEncoder(String),
    #[error("there is no home folder for the hub's cache; set HF_HOME")]
    NoHubFolder,
    #[error("the hub has no {wanted} for {name:?}; check the name")]
    NotOnHub { name: String, wanted: String },
    #[error("the cache has no {wanted} for {name:?}, and HF_HUB_OFFLINE or TRANSFORMERS_OFFLINE forbids downloads")]
    NotCached { name: String, wanted: String },
    #[error("cannot download {file} of {name:?}")]
    Download { name: String, file: String, source: Cause },
    #[error("there is no cache folder; set HARE_CACHE")]
    NoCacheFolder,
    #[error("cannot write to the feature cache in {}; set HARE_CACHE to move it", folder.display())]
    Cache { folder: PathBuf, source: std::io::Error },
}

impl Error {
    pub(crate) fn unreadable(file: impl AsRef<Path>, cause: impl Into<Cause>) -> Self {
        Self::Unreadable { file: file.as_ref().display().to_string(), source: cause.into() }
    }

    pub(crate) fn malformed(file: impl AsRef<Path>, cause: impl Into<Cause>) -> Self {
        Self::Malformed { file: file.as_ref().display().to_string(), source: cause.into() }
    }
}

fn quoted_list(names: &[String]) -> String {
    let quoted: Vec<String> = names.iter().map(|name| format!("{name:?}")).collect();
    quoted.join(", ")
}
