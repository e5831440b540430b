//! Reads a model of `sentence-transformers`, or any BERT that is to be used as one.

use std::path::Path;

use serde_json::Value;
use tokenizers::normalizers::NormalizerWrapper;
use tokenizers::pre_tokenizers::PreTokenizerWrapper;
use tokenizers::{ModelWrapper, Tokenizer};

use super::bert::PROBE;
use super::bert_weights::{BertWeights, Config, SHORTEST_WINDOW};
use super::hub::Repository;
use super::pieces::Splitter;
use super::{checkpoint, tokenizer};
use crate::nn::matrix::Matrix;
use crate::nn::rounded::{RoundedAffine, RoundedMatrix};
use crate::sentence::{CompactEncoder, Normalizing, Pooling, SentenceNetwork, WordPieces};
use crate::spec::Tokenizing;
use crate::{Error, Progress, Result};

/// The steps of a `sentence-transformers` pipeline that HARE runs.
const MODULES: [&str; 3] = ["Transformer", "Pooling", "Normalize"];

pub struct SentenceModel {
    /// What a review calls it. A folder's holds no path, and tells its weights from others.
    pub name: String,
    pub(crate) fingerprint: String,
    pub(crate) tokenizer: AnyTokenizer,
    pub(crate) network: SentenceNetwork<RoundedAffine>,
}

pub(crate) enum AnyTokenizer {
    WordPieces(WordPieces),
    Other(Box<Splitter>),
}

impl AnyTokenizer {
    pub fn pieces(&self, text: &str) -> Result<Vec<u32>> {
        match self {
            Self::WordPieces(tokenizer) => Ok(tokenizer.pieces(text)),
            Self::Other(splitter) => Ok(splitter.pieces(text)?.get_ids().to_vec()),
        }
    }
}

impl SentenceModel {
    /// `name` is a hub name or a folder.
    pub fn load(name: &str, progress: &dyn Progress) -> Result<Self> {
        let repository = Repository::new(name)?;
        let config = Config::read(&repository.require(&["config.json", "bert_config.json"], progress)?)?;
        let family = config.family(name)?;
        let pooling = pooling(&repository, name, progress)?;
        let class = config.tokenizer_class.as_deref();
        let tokenizer = tokenizer::load(&repository, Tokenizing::Configured, class, progress)?;
        let file = checkpoint::of(&repository, progress)?;
        let mut weights = BertWeights::new(&file);
        let (words, mut stack) = weights.embeddings(&config, &family, name)?;
        if tokenizer.get_vocab(true).into_values().any(|piece| piece as usize >= words.rows) {
            return Err(Error::Unsupported("the tokenizer has pieces that the encoder's weights lack".to_owned()));
        }
        for index in 0..config.num_hidden_layers {
            let layer = weights.layer(index, &family, stack.heads)?;
            stack.layers.push(layer.map(|linear| RoundedAffine::new(linear, true)));
        }
        if let Some(trained_on) = repository.json("sentence_bert_config.json", progress)?["max_seq_length"].as_u64() {
            let window = (trained_on as usize).max(SHORTEST_WINDOW);
            stack.positions = Matrix::from_rows(words.cols, stack.positions.each_row().take(window));
        }

        let word_pieces = word_pieces(&tokenizer);
        let window = stack.positions.rows;
        let splitter = Splitter::new(tokenizer, window)?;
        let markers = splitter.markers();
        let tokenizer = word_pieces.map_or_else(|| AnyTokenizer::Other(Box::new(splitter)), AnyTokenizer::WordPieces);
        let settings = format!("{} {window} {pooling:?} {:?}", stack.heads, tokenizer.pieces(PROBE)?);
        weights.fingerprint.add(settings.as_bytes());
        let fingerprint = weights.fingerprint.finish();
        let name = match &repository {
            Repository::Folder(folder) => format!("{} ({})", last_part(folder), &fingerprint[..8]),
            Repository::Hub(_) => name.to_owned(),
        };
        let network = SentenceNetwork { words: RoundedMatrix::new(&words), stack, markers, pooling };
        Ok(Self { name, fingerprint, tokenizer, network })
    }

    /// What `CompactEncoder::from_bytes` reads.
    pub fn into_compact_bytes(self) -> Result<Vec<u8>> {
        let Self { name, tokenizer, network, .. } = self;
        let AnyTokenizer::WordPieces(tokenizer) = tokenizer else {
            return Err(Error::Unsupported(format!(
                "{name:?} cannot run in a page, which splits words only as BERT's WordPiece tokenizer does"
            )));
        };
        CompactEncoder { name, tokenizer, network }.to_bytes()
    }
}

/// A model's terms, as far as its files give them.
pub fn licence(name: &str, progress: &dyn Progress) -> Result<String> {
    let repository = Repository::new(name)?;
    // A mirror may serve the weights alone.
    let text_of = |file: &str| std::fs::read_to_string(repository.first_of(&[file], progress).ok()??).ok();
    let card = text_of("README.md").unwrap_or_default();
    let terms = match card.lines().find_map(|line| line.strip_prefix("license:")) {
        Some(named) => format!("Its model card gives its licence as {}.", named.trim()),
        None => "Its model card has its terms.".to_owned(),
    };
    Ok([terms].into_iter().chain(text_of("LICENSE")).collect::<Vec<_>>().join("\n\n"))
}

fn last_part(folder: &Path) -> String {
    let whole = folder.canonicalize().unwrap_or_default();
    whole.file_name().unwrap_or_default().display().to_string()
}

/// The mean, unless the model says otherwise. Refuses a pipeline whose vectors HARE would get wrong.
fn pooling(repository: &Repository, name: &str, progress: &dyn Progress) -> Result<Pooling> {
    let modules = repository.json("modules.json", progress)?;
    let mut kinds =
        modules.as_array().into_iter().flatten().filter_map(|module| module["type"].as_str()?.rsplit('.').next());
    if let Some(other) = kinds.find(|kind| !MODULES.contains(kind)) {
        return Err(Error::Unsupported(format!("{name:?} has a {other:?} module, which HARE does not run")));
    }
    let config = repository.json("1_Pooling/config.json", progress)?;
    let flags = config.as_object().into_iter().flatten().filter(|(_, value)| **value == Value::Bool(true));
    let mut modes: Vec<&str> = flags.filter_map(|(key, _)| key.strip_prefix("pooling_mode_")).collect();
    modes.extend(config["pooling_mode"].as_str());
    match modes[..] {
        [] | ["mean" | "mean_tokens"] => Ok(Pooling::Mean),
        ["cls" | "cls_token"] => Ok(Pooling::First),
        _ => Err(Error::Unsupported(format!("{name:?} pools by {modes:?}, and HARE runs the mean or the first piece"))),
    }
}

/// `None` unless it is BERT's own kind, with no words added.
pub(crate) fn word_pieces(tokenizer: &Tokenizer) -> Option<WordPieces> {
    let ModelWrapper::WordPiece(model) = tokenizer.get_model() else { return None };
    let NormalizerWrapper::BertNormalizer(normalizer) = tokenizer.get_normalizer()? else { return None };
    let PreTokenizerWrapper::BertPreTokenizer(_) = tokenizer.get_pre_tokenizer()? else { return None };
    if tokenizer.get_added_tokens_decoder().values().any(|token| !token.special) {
        return None;
    }
    let vocabulary = tokenizer.get_vocab(false);
    let prefix = &model.continuing_subword_prefix;
    let continuation = |(text, &piece): (&String, &u32)| Some((text.strip_prefix(prefix)?.to_owned(), piece));
    Some(WordPieces {
        normalizing: Normalizing {
            drops_controls: normalizer.clean_text,
            parts_ideographs: normalizer.handle_chinese_chars,
            strips_accents: normalizer.strip_accents.unwrap_or(normalizer.lowercase),
            lowercases: normalizer.lowercase,
        },
        unknown: *vocabulary.get(&model.unk_token)?,
        longest_word: model.max_input_chars_per_word,
        continuations: vocabulary.iter().filter_map(continuation).collect(),
        starts: vocabulary.into_iter().collect(),
    })
}
