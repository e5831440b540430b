//! Word pieces: the encoder's tokenizer, overlapping windows, and the way back to our tokens.

use std::ops::Range;
use std::path::Path;

use serde_json::Value;
use tokenizers::models::{bpe::BPE, wordpiece::WordPiece};
use tokenizers::pre_tokenizers::{bert::BertPreTokenizer, byte_level::ByteLevel};
use tokenizers::{Tokenizer, normalizers::BertNormalizer};

use super::hub::Repository;
use crate::features::frozen::Layout;
use crate::input::Input;
use crate::spec::Extent;
use crate::{Error, Progress, Result};

pub struct Splitter {
    tokenizer: Tokenizer,
    /// The pieces that open and close a window.
    markers: [u32; 2],
    /// How many pieces fit between them.
    capacity: usize,
}

fn load_tokenizer(repository: &Repository, progress: &dyn Progress) -> Result<Tokenizer> {
    let path = repository.require(&["tokenizer.json", "vocab.txt", "vocab.json"], progress)?;
    let tokenizer = if path.ends_with("tokenizer.json") {
        Tokenizer::from_file(&path)
    } else if path.ends_with("vocab.txt") {
        word_piece(&path, &tokenizer_config(repository, progress)?)
    } else {
        byte_pairs(&path, &repository.require(&["merges.txt"], progress)?)
    };
    tokenizer.map_err(|error| Error::unreadable(&path, error))
}

/// Null where there is none.
fn tokenizer_config(repository: &Repository, progress: &dyn Progress) -> Result<Value> {
    let Some(path) = repository.first_of(&["tokenizer_config.json"], progress)? else { return Ok(Value::Null) };
    let bytes = std::fs::read(&path).map_err(|error| Error::unreadable(&path, error))?;
    serde_json::from_slice(&bytes).map_err(|error| Error::malformed(&path, error))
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

impl Splitter {
    pub(super) fn load(repository: &Repository, window: usize, progress: &dyn Progress) -> Result<Self> {
        let mut tokenizer = load_tokenizer(repository, progress)?;
        tokenizer.with_padding(None).with_truncation(None).map_err(Error::Tokenizer)?;
        // "[SEP]" in a document is text, not a marker.
        tokenizer.set_encode_special_tokens(true);
        let pair = |[open, close]: [&str; 2]| Some([tokenizer.token_to_id(open)?, tokenizer.token_to_id(close)?]);
        let markers = pair(["[CLS]", "[SEP]"])
            .or_else(|| pair(["<s>", "</s>"]))
            .ok_or_else(|| Error::Unsupported("the tokenizer has neither [CLS] nor <s>".to_owned()))?;
        Ok(Self { tokenizer, markers, capacity: window - 2 })
    }

    pub fn layout(&self, input: &Input, extent: Extent) -> Result<Layout> {
        let mut layout = Layout::default();
        for passage in &input.passages {
            let first = layout.windows.len();
            match extent {
                Extent::Passage => self.append(input, passage, &mut layout)?,
                Extent::Sentence => {
                    for sentence in input.sentences_in(passage) {
                        self.append(input, &sentence.tokens, &mut layout)?;
                    }
                }
            }
            layout.passages.push(first..layout.windows.len());
        }
        Ok(layout)
    }

    fn append(&self, input: &Input, tokens: &Range<usize>, layout: &mut Layout) -> Result<()> {
        let first = layout.windows.len();
        let words = &input.bytes[tokens.clone()];
        let base = words[0].start;
        let encoding = self.tokenizer.encode(&input.text[base..words[words.len() - 1].end], false);
        let encoding = encoding.map_err(Error::Tokenizer)?;
        let ids = encoding.get_ids();
        let offsets = encoding.get_offsets();
        let windows = windows(ids.len(), self.capacity);
        for window in &windows {
            let start = layout.ids.len();
            layout.ids.extend([&self.markers[..1], &ids[window.clone()], &self.markers[1..]].concat());
            layout.windows.push(start..layout.ids.len());
        }
        let mut piece = 0;
        let mut chosen = 0;
        for word in words {
            piece += offsets[piece..].iter().take_while(|&&(_, end)| base + end <= word.start).count();
            let count = offsets[piece..].iter().take_while(|&&(start, _)| base + start < word.end).count();
            // Each token is read from the window in which it has the most context.
            while windows.get(chosen + 1).is_some_and(|next| 2 * piece >= next.start + windows[chosen].end) {
                chosen += 1;
            }
            let window = &windows[chosen];
            let rows = &layout.windows[first + chosen];
            let row = rows.start + 1 + piece - window.start;
            // A token that the tokenizer dropped, such as a control character, borrows the next piece.
            layout.tokens.push(row..row + count.min(window.end - piece).max(1));
        }
        Ok(())
    }
}

/// The fewest equal windows that overlap by a quarter of `capacity` and cover `count` pieces.
fn windows(count: usize, capacity: usize) -> Vec<Range<usize>> {
    let overlap = capacity / 4;
    let advance = count.saturating_sub(overlap);
    let number = advance.div_ceil(capacity - overlap).max(1);
    (0..number).map(|at| at * advance / number..((at + 1) * advance / number + overlap).min(count)).collect()
}
