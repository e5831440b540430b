//! Word pieces: the encoder's tokenizer, overlapping windows, and the way back to our tokens.

use std::ops::Range;

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokenizers::models::{bpe::BPE, wordpiece::WordPiece};
use tokenizers::pre_tokenizers::{bert::BertPreTokenizer, byte_level::ByteLevel};
use tokenizers::{Tokenizer, normalizers::BertNormalizer};

use super::hub::Repository;
use crate::Progress;
use crate::input::Input;

pub struct Splitter {
    tokenizer: Tokenizer,
    /// The pieces that open and close a window.
    markers: [u32; 2],
    /// How many pieces fit between them.
    capacity: usize,
}

/// How much text the encoder is given at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Extent {
    #[default]
    Passage,
    Sentence,
}

/// A document's windows of pieces, end to end. Rows index `ids`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    pub ids: Vec<u32>,
    pub windows: Vec<Range<usize>>,
    /// Each token's rows. Never empty, so that no token goes unscored.
    pub tokens: Vec<Range<usize>>,
    /// Each passage's windows.
    pub passages: Vec<Range<usize>>,
}

fn load_tokenizer(repository: &Repository, progress: &dyn Progress) -> Result<Tokenizer> {
    let path = repository.require(&["tokenizer.json", "vocab.txt", "vocab.json"], progress)?;
    let name = path.to_string_lossy();
    let tokenizer = if path.ends_with("tokenizer.json") {
        Tokenizer::from_file(&path)
    } else if path.ends_with("vocab.txt") {
        let config = repository.first_of(&["tokenizer_config.json"], progress)?.map(std::fs::read).transpose()?;
        let config: Value =
            config.map_or(Ok(Value::Null), |bytes| serde_json::from_slice(&bytes)).context("tokenizer_config.json")?;
        // As in `transformers`, text is lower-cased unless the folder says otherwise.
        let normalizer =
            BertNormalizer::new(true, true, config["strip_accents"].as_bool(), config["do_lower_case"] != false);
        WordPiece::from_file(&name).build().map(|model| {
            let mut tokenizer = Tokenizer::new(model);
            tokenizer.with_normalizer(Some(normalizer)).with_pre_tokenizer(Some(BertPreTokenizer));
            tokenizer
        })
    } else {
        BPE::from_file(&name, &repository.require(&["merges.txt"], progress)?.to_string_lossy()).build().map(|model| {
            let mut tokenizer = Tokenizer::new(model);
            tokenizer.with_pre_tokenizer(Some(ByteLevel::new(false, true, true)));
            tokenizer
        })
    };
    tokenizer.map_err(|error| anyhow!("cannot read {name}: {error}"))
}

impl Splitter {
    pub fn load(repository: &Repository, window: usize, progress: &dyn Progress) -> Result<Self> {
        let mut tokenizer = load_tokenizer(repository, progress)?;
        tokenizer.with_padding(None).with_truncation(None).map_err(|error| anyhow!("{error}"))?;
        // "[SEP]" in a document is text, not a marker.
        tokenizer.set_encode_special_tokens(true);
        let pair = |[open, close]: [&str; 2]| Some([tokenizer.token_to_id(open)?, tokenizer.token_to_id(close)?]);
        let markers = pair(["[CLS]", "[SEP]"])
            .or_else(|| pair(["<s>", "</s>"]))
            .context("the tokenizer has neither [CLS] nor <s>")?;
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
        let (first, words) = (layout.windows.len(), &input.bytes[tokens.clone()]);
        let base = words[0].start;
        let encoding = self.tokenizer.encode(&input.text[base..words[words.len() - 1].end], false);
        let encoding = encoding.map_err(|error| anyhow!("the tokenizer failed: {error}"))?;
        let (ids, offsets) = (encoding.get_ids(), encoding.get_offsets());
        let windows = windows(ids.len(), self.capacity);
        for window in &windows {
            let start = layout.ids.len();
            layout.ids.extend([&self.markers[..1], &ids[window.clone()], &self.markers[1..]].concat());
            layout.windows.push(start..layout.ids.len());
        }
        let (mut piece, mut chosen) = (0, 0);
        for word in words {
            piece += offsets[piece..].iter().take_while(|&&(_, end)| base + end <= word.start).count();
            let count = offsets[piece..].iter().take_while(|&&(start, _)| base + start < word.end).count();
            // Each token is read from the window in which it has the most context.
            while windows.get(chosen + 1).is_some_and(|next| 2 * piece >= next.start + windows[chosen].end) {
                chosen += 1;
            }
            let (window, rows) = (&windows[chosen], &layout.windows[first + chosen]);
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
