//! A checkpoint's tokenizer, built from its files as `transformers` builds it.

use std::path::Path;

use serde_json::Value;
use tokenizers::models::{bpe::BPE, wordpiece::WordPiece};
use tokenizers::normalizers::{BertNormalizer, NormalizerWrapper};
use tokenizers::pre_tokenizers::{PreTokenizerWrapper, bert::BertPreTokenizer, byte_level::ByteLevel};
use tokenizers::{AddedToken, Tokenizer};

use super::hub::Repository;
use crate::spec::Tokenizing;
use crate::{Error, Progress, Result};

const CONFIG: &str = "tokenizer_config.json";
/// The classes that `vocab.txt` is enough for, and those that `vocab.json` with `merges.txt` is.
const WORD_PIECE_CLASSES: [&str; 7] =
    ["Bert", "DistilBert", "Electra", "ConvBert", "MobileBert", "SqueezeBert", "MPNet"];
const BYTE_PAIR_CLASSES: [&str; 4] = ["Roberta", "GPT2", "Bart", "Longformer"];
/// These take `tokenizer.json` as it is, whatever stands beside it.
const PLAIN_CLASSES: [&str; 2] = ["PreTrained", "TokenizersBackend"];

/// `model_class` is the tokenizer's class as the model's own configuration names it.
pub fn load(
    repository: &Repository,
    tokenizing: Tokenizing,
    model_class: Option<&str>,
    progress: &dyn Progress,
) -> Result<Tokenizer> {
    let path = repository.require(&["tokenizer.json", "vocab.txt", "vocab.json"], progress)?;
    let is_whole = path.ends_with("tokenizer.json");
    let is_word_piece = path.ends_with("vocab.txt");
    let is_configured = tokenizing == Tokenizing::Configured;
    let config = if is_configured || is_word_piece { repository.json(CONFIG, progress)? } else { Value::Null };
    let class = config["tokenizer_class"].as_str().or(model_class);
    if is_configured && !is_whole {
        check_class(class, if is_word_piece { &WORD_PIECE_CLASSES } else { &BYTE_PAIR_CLASSES }, &path)?;
    }
    let tokenizer = if is_whole {
        Tokenizer::from_file(&path)
    } else if is_word_piece {
        word_piece(&path, &config)
    } else {
        byte_pairs(&path, &repository.require(&["merges.txt"], progress)?)
    };
    let mut tokenizer = tokenizer.map_err(|error| Error::unreadable(&path, error))?;
    if is_configured && !class.is_some_and(|class| PLAIN_CLASSES.contains(&family_of(class))) {
        configure(&mut tokenizer, &config);
    }
    if is_configured && !is_whole {
        add_tokens(&mut tokenizer, &config, &repository.json("added_tokens.json", progress)?);
    }
    Ok(tokenizer)
}

fn family_of(class: &str) -> &str {
    class.trim_end_matches("Fast").trim_end_matches("Tokenizer")
}

fn check_class(class: Option<&str>, known: &[&str], vocabulary: &Path) -> Result<()> {
    match class.filter(|class| !known.contains(&family_of(class))) {
        Some(class) => Err(Error::Unsupported(format!(
            "{} is for {class}, which splits words in a way that HARE cannot; choose a model that has a tokenizer.json",
            vocabulary.display()
        ))),
        None => Ok(()),
    }
}

fn word_piece(vocabulary: &Path, config: &Value) -> tokenizers::Result<Tokenizer> {
    // As in `transformers`, text is lower-cased unless the folder says otherwise.
    let normalizer =
        BertNormalizer::new(true, true, config["strip_accents"].as_bool(), config["do_lower_case"] != false);
    let mut tokenizer = Tokenizer::new(WordPiece::from_file(&vocabulary.to_string_lossy()).build()?);
    tokenizer.with_normalizer(Some(normalizer)).with_pre_tokenizer(Some(BertPreTokenizer));
    Ok(tokenizer)
}

fn byte_pairs(vocabulary: &Path, merges: &Path) -> tokenizers::Result<Tokenizer> {
    let model = BPE::from_file(&vocabulary.to_string_lossy(), &merges.to_string_lossy()).build()?;
    let mut tokenizer = Tokenizer::new(model);
    tokenizer.with_pre_tokenizer(Some(ByteLevel::new(false, true, true)));
    Ok(tokenizer)
}

/// What the configuration states overrides the tokenizer's own file.
fn configure(tokenizer: &mut Tokenizer, config: &Value) {
    if let Some(&NormalizerWrapper::BertNormalizer(mut normalizer)) = tokenizer.get_normalizer() {
        normalizer.lowercase = config["do_lower_case"].as_bool().unwrap_or(normalizer.lowercase);
        normalizer.strip_accents = config.get("strip_accents").map_or(normalizer.strip_accents, Value::as_bool);
        normalizer.handle_chinese_chars =
            config["tokenize_chinese_chars"].as_bool().unwrap_or(normalizer.handle_chinese_chars);
        tokenizer.with_normalizer(Some(normalizer));
    }
    if let Some(&PreTokenizerWrapper::ByteLevel(bytes)) = tokenizer.get_pre_tokenizer()
        && let Some(adds_space) = config["add_prefix_space"].as_bool()
    {
        tokenizer.with_pre_tokenizer(Some(bytes.add_prefix_space(adds_space)));
    }
}

/// The words that were added to a vocabulary, in the order of their ids. Older checkpoints have a file of them.
fn add_tokens(tokenizer: &mut Tokenizer, config: &Value, file: &Value) {
    let in_config = config["added_tokens_decoder"].as_object().into_iter().flatten();
    let in_config = in_config.filter_map(|(id, token)| Some((id.parse().ok()?, token["content"].as_str()?)));
    let in_file = file.as_object().into_iter().flatten().filter_map(|(word, id)| Some((id.as_u64()?, word.as_str())));
    let mut added: Vec<(u64, &str)> =
        in_config.chain(in_file).filter(|(_, word)| tokenizer.token_to_id(word).is_none()).collect();
    added.sort_unstable();
    added.dedup();
    tokenizer.add_tokens(&added.iter().map(|&(_, word)| AddedToken::from(word, false)).collect::<Vec<_>>());
}
