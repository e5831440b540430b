//! Bytes that the page or a worker gets when it first needs them: from a file beside a site, or from the end of the
//! offline file. `assets/boot.js` reads both.

use std::borrow::Cow;
use std::io::Write;

use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;

/// A browser parses and decodes a piece in a millisecond or two, and can draw between pieces.
const PIECE_BYTES: usize = 384 * 1024;

#[derive(Clone)]
pub struct LazyPart {
    /// Its file's name in a site, by which the page asks for it. It has no spaces.
    pub name: &'static str,
    pub bytes: Cow<'static, [u8]>,
    /// The copyright and licence of other people's work in it that the lock file does not list.
    pub notice: Option<Cow<'static, str>>,
}

impl LazyPart {
    pub fn new(name: &'static str, bytes: impl Into<Cow<'static, [u8]>>) -> Self {
        Self { name, bytes: bytes.into(), notice: None }
    }

    pub fn with_notice(self, notice: impl Into<Cow<'static, str>>) -> Self {
        Self { notice: Some(notice.into()), ..self }
    }

    /// Gzipped and in base64, so that nothing in it can be markup.
    pub fn inlined(&self) -> Result<String> {
        let name = self.name;
        let tag =
            |piece| format!("<script type=\"text/plain\" data-part=\"{name}\">{}</script>", STANDARD.encode(piece));
        Ok(compressed(&self.bytes)?.chunks(PIECE_BYTES).map(tag).collect())
    }
}

pub fn compressed(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut zipped = GzEncoder::new(Vec::new(), Compression::default());
    zipped.write_all(bytes)?;
    Ok(zipped.finish()?)
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn a_large_part_is_in_pieces_that_each_decode_alone() {
        let mut random = fastrand::Rng::with_seed(1);
        let bytes: Vec<u8> = std::iter::repeat_with(|| random.u8(..)).take(2 * PIECE_BYTES).collect();
        let inlined = LazyPart::new("weights", bytes.clone()).inlined().unwrap();
        let decoded = |tag: &str| STANDARD.decode(tag.split_once('>').unwrap().1).unwrap();
        let pieces: Vec<Vec<u8>> = inlined.split_terminator("</script>").map(decoded).collect();
        assert_eq!(pieces.len(), 3);
        let mut read = Vec::new();
        flate2::read::GzDecoder::new(&pieces.concat()[..]).read_to_end(&mut read).unwrap();
        assert!(read == bytes);
    }
}
