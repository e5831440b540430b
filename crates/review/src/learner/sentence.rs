//! The sentence of a text that answers.

use unicode_segmentation::UnicodeSegmentation;

use super::model::Model;
use hare_core::corpus::offsets::ByteRange;

/// A line that is at least this long was wrapped, and did not end because its author ended it.
const WRAPPED_LINE_BYTES: usize = 60;
/// A sentence is scaled as if it had this much more weight, in the square. Else a heading beats the text under it.
const PADDING: f32 = 0.1;

/// The same bytes, with spaces for the line ends that lie within a sentence.
fn unwrapped(text: &str) -> String {
    let mut flowing = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let rest = text[flowing.len() + line.len()..].trim_start_matches([' ', '\t']);
        let is_wrapped = line.len() >= WRAPPED_LINE_BYTES || rest.starts_with(char::is_lowercase);
        flowing.extend(line.chars().map(|c| if is_wrapped && matches!(c, '\n' | '\r') { ' ' } else { c }));
    }
    flowing
}

/// As `Dr.`, `J.`, `Inc.` and the `2.` of a list do.
fn ends_in_abbreviation(piece: &str) -> bool {
    let Some(letters) = piece.split_whitespace().next_back().and_then(|word| word.strip_suffix('.')) else {
        return false;
    };
    let is_title = letters.starts_with(char::is_uppercase) && letters.ends_with(char::is_lowercase);
    letters.len() == 1 || (letters.len() <= 3 && is_title)
}

fn sentences(text: &str) -> Vec<ByteRange> {
    let flowing = unwrapped(text);
    let mut sentences: Vec<ByteRange> = Vec::new();
    let mut goes_on = false;
    for (start, piece) in flowing.split_sentence_bound_indices().filter(|(_, piece)| !piece.trim().is_empty()) {
        let end = start + piece.trim_end().len();
        match sentences.last_mut() {
            Some(last) if goes_on => last.end = end,
            _ => sentences.push(end - piece.trim().len()..end),
        }
        goes_on = ends_in_abbreviation(piece);
    }
    sentences
}

impl Model {
    /// The sentence that counts most for the topic. `None` where there is only one, or no word counts for it.
    pub fn key_sentence(&self, text: &str) -> Option<ByteRange> {
        let worth = |sentence: ByteRange| {
            let ids = self.pile.known_words(&text[sentence.clone()]);
            ids.iter().flatten().find(|&&word| !self.pile.is_function(word) && self.word_weight(word) > 0.0)?;
            let mut terms = self.pile.terms_of(&ids);
            Some((sentence, self.pile.rows.product_of(&mut terms, &self.occurrence_weights, PADDING)))
        };
        let all = Some(sentences(text)).filter(|all| all.len() > 1)?;
        all.into_iter().filter_map(worth).min_by(|a, b| b.1.total_cmp(&a.1)).map(|(sentence, _)| sentence)
    }
}
