//! Takes a sentence encoder's vectors into the workspace.

use serde::{Deserialize, Serialize};

use hare_formats::stored::vector_lines;
use hare_review::meaning::TextVectors;
use hare_review::workspace::Workspace;

/// The page seals a line in one go, so it must be short.
const VECTORS_IN_LINE: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum VectorSource {
    /// The page's own encoder. Its vectors take the place of another's.
    Encoder,
    /// The browser's storage or a project file. They never take the place of another encoder's.
    Stored,
}

/// Gives the name of the workspace's encoder, and the vectors of `lines` that were new to it, as lines.
pub fn add_vectors(workspace: &mut Workspace, lines: &str, source: VectorSource) -> (String, Vec<u8>) {
    let known = workspace.vectors();
    let mut arriving = lines.lines().filter_map(vector_lines::read).peekable();
    let chosen = arriving.peek().filter(|_| source == VectorSource::Encoder || known.is_empty()).unwrap_or(known);
    let mut new = TextVectors::new(chosen.encoder(), chosen.width());
    let mut new_lines = String::new();
    let mut unwritten = new.clone();
    for mut vectors in arriving {
        if vectors.is_comparable_with(&new) {
            vectors.remove_those_of(known);
            vectors.remove_those_of(&new);
            unwritten.extend(vectors.clone());
            new.extend(vectors);
        }
        if unwritten.len() >= VECTORS_IN_LINE {
            new_lines += &vector_lines::write(&unwritten);
            unwritten = TextVectors::new(new.encoder(), new.width());
        }
    }
    if !unwritten.is_empty() {
        new_lines += &vector_lines::write(&unwritten);
    }
    if !new.is_empty() {
        workspace.add_vectors(new);
    }
    (workspace.vectors().encoder().to_owned(), new_lines.into_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(encoder: &str, texts: &[&str]) -> String {
        let mut vectors = TextVectors::new(encoder, 2);
        texts.iter().for_each(|text| vectors.insert(text, &[1.0, text.len() as f32]));
        vector_lines::write(&vectors)
    }

    #[test]
    fn only_new_vectors_are_kept_and_only_the_pages_encoder_replaces_another() {
        let mut workspace = Workspace::default();
        let mut check = |lines: &[String], source, encoder: &str, new: String| {
            assert_eq!(add_vectors(&mut workspace, &lines.concat(), source), (encoder.to_owned(), new.into_bytes()));
        };
        let damaged = line("a", &["lost"])[..30].to_owned() + "\n";
        let mixed = [damaged, line("a", &["x"]), line("b", &["y"]), line("a", &["x", "z"])];
        check(&mixed, VectorSource::Stored, "a", line("a", &["x", "z"]));
        check(&mixed, VectorSource::Stored, "a", String::new());
        check(&[line("a", &["x", "y"])], VectorSource::Encoder, "a", line("a", &["y"]));
        check(&[line("b", &["x"])], VectorSource::Stored, "a", String::new());
        check(&[line("b", &["x"])], VectorSource::Encoder, "b", line("b", &["x"]));
        assert_eq!(workspace.vectors().len(), 1);
    }
}
