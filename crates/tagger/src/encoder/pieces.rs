//! Word pieces: the encoder's tokenizer, overlapping windows, and the way back to our tokens.

use std::ops::Range;

use tokenizers::{Encoding, Tokenizer};

use crate::features::frozen::Layout;
use crate::input::Input;
use crate::spec::Extent;
use crate::{Error, Result};

/// With its two markers, a window of 256.
const MOST_PIECES_TAGGED: usize = 254;

pub struct Splitter {
    tokenizer: Tokenizer,
    /// The pieces that open and close a window.
    markers: [u32; 2],
    /// How many pieces fit between them.
    capacity: usize,
}

impl Splitter {
    pub(super) fn new(mut tokenizer: Tokenizer, window: usize) -> Result<Self> {
        tokenizer.with_padding(None).with_truncation(None).map_err(Error::Tokenizer)?;
        // "[SEP]" in a document is text, not a marker.
        tokenizer.set_encode_special_tokens(true);
        let pair = |[open, close]: [&str; 2]| Some([tokenizer.token_to_id(open)?, tokenizer.token_to_id(close)?]);
        let markers = pair(["[CLS]", "[SEP]"])
            .or_else(|| pair(["<s>", "</s>"]))
            .ok_or_else(|| Error::Unsupported("the tokenizer has neither [CLS] nor <s>".to_owned()))?;
        Ok(Self { tokenizer, markers, capacity: window - 2 })
    }

    pub(super) fn markers(&self) -> [u32; 2] {
        self.markers
    }

    /// With offsets in bytes.
    pub(super) fn pieces(&self, text: &str) -> Result<Encoding> {
        self.tokenizer.encode(text, false).map_err(Error::Tokenizer)
    }

    /// Whether punctuation is parted from words before they are split, as BERT's tokenizers do.
    pub(super) fn knows_words(&self) -> bool {
        matches!(self.tokenizer.get_model(), tokenizers::ModelWrapper::WordPiece(_))
    }

    /// A checkpoint's head was tuned on short texts, and tags worse late in a window that the encoder could still take.
    pub(super) fn tagging_windows(&self, pieces: usize) -> Vec<Range<usize>> {
        windows(pieces, self.capacity.min(MOST_PIECES_TAGGED))
    }

    /// A window's pieces between their markers.
    pub(super) fn framed(&self, ids: &[u32]) -> Vec<u32> {
        [&self.markers[..1], ids, &self.markers[1..]].concat()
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
        let encoding = self.pieces(&input.text[base..words[words.len() - 1].end])?;
        let ids = encoding.get_ids();
        let offsets = encoding.get_offsets();
        let windows = windows(ids.len(), self.capacity);
        for window in &windows {
            let start = layout.ids.len();
            layout.ids.extend(self.framed(&ids[window.clone()]));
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

#[cfg(test)]
mod tests {
    use tokenizers::models::wordpiece::WordPiece;

    use super::*;

    #[test]
    fn a_checkpoint_tags_in_windows_shorter_than_its_encoder_takes() {
        let splitter = Splitter { tokenizer: Tokenizer::new(WordPiece::default()), markers: [0, 1], capacity: 510 };
        assert_eq!(splitter.tagging_windows(254).len(), 1);
        for count in [255, 400, 510, 10_000] {
            let windows = splitter.tagging_windows(count);
            assert!(windows.iter().all(|window| window.len() <= 254), "{windows:?}");
            assert!(windows.windows(2).all(|pair| pair[1].start < pair[0].end));
            assert_eq!(windows.last().map(|window| window.end), Some(count));
        }
    }
}
