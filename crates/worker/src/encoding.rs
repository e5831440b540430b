//! Makes the vectors of texts, with the sentence encoder that came in the page.

use hare_formats::stored::vector_lines;
use hare_model::sentence::CompactEncoder;
use hare_review::meaning::TextVectors;

/// A line of vectors.
pub fn encode(encoder: &CompactEncoder, texts: &[String]) -> Vec<u8> {
    let rows = encoder.encode(texts);
    let mut vectors = TextVectors::new(encoder.name(), rows.cols);
    for (text, row) in texts.iter().zip(rows.each_row()) {
        vectors.insert(text, row);
    }
    vector_lines::write(&vectors).into_bytes()
}
