//! The PDFs and pictures that a project may hold after its documents, each in pieces of a line.
//!
//! The header does not count them. One that is cut off is known by its fingerprint, and costs no text and no mark.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::input::error::ReadError;
use crate::input::file::File;
use crate::input::lines::FilledLines;
use hare_core::ids::Digest;

/// Of a file, in one line.
pub const PIECE_BYTES: u64 = 3 << 18;
const START: &str = "{\"original\":\"";
const MIDDLE: &str = "\",\"base64\":\"";
const END: &str = "\"}";

/// The pieces of one file follow each other in order.
pub fn line(fingerprint: Digest, piece: &[u8]) -> String {
    format!("{START}{fingerprint}{MIDDLE}{}{END}\n", STANDARD.encode(piece))
}

/// Also where it is cut off.
pub(super) fn is_piece(line: &str) -> bool {
    line.starts_with(START) || START.starts_with(line.trim_end())
}

/// How many bytes a file of this size adds to a project, nearly.
pub fn stored_size(bytes: u64) -> u64 {
    bytes * 4 / 3
}

fn piece(line: &str) -> Option<(Digest, Vec<u8>)> {
    let (fingerprint, coded) = line.strip_prefix(START)?.trim_end().strip_suffix(END)?.split_once(MIDDLE)?;
    Some((fingerprint.parse().ok()?, STANDARD.decode(coded).ok()?))
}

/// An item for each of the project's lines, so that the caller can pause among its documents too.
pub fn pieces(project: &File) -> Result<impl Iterator<Item = Option<(Digest, Vec<u8>)>> + use<>, ReadError> {
    Ok(FilledLines::of(project.read()?).map_while(Result::ok).map(|line| piece(&line.content)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ReadOptions;
    use crate::input::source::read_all;
    use crate::stored::project;
    use hare_core::corpus::Document;

    #[test]
    fn a_project_opens_with_its_originals_and_also_where_they_are_cut_off() {
        let documents = project::start(project::Review::default(), 1) + &project::line(Document::new("a.pdf", "Text"));
        let fingerprint = Digest::of("a");
        let whole = documents.clone() + &line(fingerprint, b"%PDF") + &line(fingerprint, &[0, 255]);
        let open = |length: usize| File::in_memory("p.hare", &whole.as_bytes()[..length]);
        let found: Vec<_> = pieces(&open(whole.len())).unwrap().flatten().collect();
        assert_eq!(found, [(fingerprint, b"%PDF".to_vec()), (fingerprint, vec![0, 255])]);
        for length in documents.len()..=whole.len() {
            assert_eq!(read_all(vec![open(length)], None, &ReadOptions::default()).unwrap().documents.len(), 1);
        }
    }
}
