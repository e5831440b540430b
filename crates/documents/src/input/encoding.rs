//! Text in another encoding than UTF-8. The user or a byte-order mark names it, and nothing is guessed.
//!
//! The decoder's tables would add a quarter to the page, so they come with the `heavy` feature.

use crate::input::bytes::Bytes;

/// For a menu: each label, and what it is used for. Any other label of the WHATWG Encoding Standard works too.
pub const COMMON: [(&str, &str); 17] = [
    ("windows-1252", "Western European, Latin-1"),
    ("macintosh", "Western European, old Mac"),
    ("windows-1250", "Central European"),
    ("iso-8859-2", "Central European, Latin-2"),
    ("windows-1251", "Cyrillic"),
    ("windows-1253", "Greek"),
    ("windows-1254", "Turkish"),
    ("windows-1255", "Hebrew"),
    ("windows-1256", "Arabic"),
    ("windows-1257", "Baltic"),
    ("windows-874", "Thai"),
    ("gb18030", "Simplified Chinese"),
    ("big5", "Traditional Chinese"),
    ("shift_jis", "Japanese"),
    ("euc-kr", "Korean"),
    ("utf-16le", "Unicode, as Windows writes it"),
    ("utf-16be", "Unicode, big-endian"),
];

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum EncodingError {
    #[error("{0:?} is no known encoding, such as windows-1252, shift_jis or utf-16le")]
    Unknown(String),
    #[error("this is not UTF-8 text, which alone is read here; save the file as UTF-8")]
    NotBuilt,
}

/// The encoding that a file's first bytes declare, and how many bytes say so.
pub(crate) fn declared(start: &[u8]) -> Option<(&'static str, usize)> {
    match start {
        [0xef, 0xbb, 0xbf, ..] => Some((UTF8, 3)),
        [0xff, 0xfe, ..] => Some(("utf-16le", 2)),
        [0xfe, 0xff, ..] => Some(("utf-16be", 2)),
        _ => None,
    }
}

pub(crate) const UTF8: &str = "utf-8";

pub const FULL_OF_NULS: &str = "the text is full of NUL characters, as UTF-16 is when it has no byte-order mark";

/// UTF-16 has a NUL in every ASCII character, so even in other scripts the spaces give it away. A stray NUL is
/// harmless, and so is the padding that some databases add.
pub fn is_full_of_nuls(text: &[u8]) -> bool {
    const MOST_NULS_IN: usize = 25;
    let Some(last) = text.iter().rposition(|&byte| byte != 0) else { return !text.is_empty() };
    let nuls = memchr::memchr_iter(0, &text[..last]).count();
    nuls > 1 && nuls * MOST_NULS_IN > last
}

/// Whether `label` names an encoding that this build reads.
pub fn check(label: &str) -> Result<(), EncodingError> {
    as_utf8(Box::new(std::io::empty()), label).map(drop)
}

/// UTF-8 passes unchecked, so that its readers can name the line of a bad byte.
pub(super) fn only_utf8(bytes: Bytes, label: &str) -> Result<Bytes, EncodingError> {
    if label == UTF8 { Ok(bytes) } else { Err(EncodingError::NotBuilt) }
}

#[cfg(feature = "heavy")]
pub(super) use decoding::as_utf8;
#[cfg(not(feature = "heavy"))]
pub(super) use only_utf8 as as_utf8;

#[cfg(feature = "heavy")]
mod decoding {
    use std::io::{self, BufRead, BufReader, Cursor, Read};

    use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};

    use super::{Bytes, EncodingError};

    const BUFFER_BYTES: usize = 1 << 16;

    /// UTF-8 passes unchecked, so that its readers can name the line of a bad byte.
    pub fn as_utf8(bytes: Bytes, label: &str) -> Result<Bytes, EncodingError> {
        let known = Encoding::for_label_no_replacement(label.as_bytes());
        let encoding = known.ok_or_else(|| EncodingError::Unknown(label.to_owned()))?;
        if encoding == UTF_8 {
            return Ok(bytes);
        }
        Ok(Box::new(Decoding {
            bytes: BufReader::with_capacity(BUFFER_BYTES, bytes),
            decoder: encoding.new_decoder_without_bom_handling(),
            decoded: Cursor::default(),
            line: 1,
            ended: false,
        }))
    }

    /// Refuses bytes that the encoding lacks, where a ready-made reader would replace them in silence.
    struct Decoding {
        bytes: BufReader<Bytes>,
        decoder: Decoder,
        decoded: Cursor<Vec<u8>>,
        line: usize,
        ended: bool,
    }

    impl Decoding {
        fn decode_more(&mut self) -> io::Result<()> {
            let input = self.bytes.fill_buf()?;
            self.ended = input.is_empty();
            let mut output = vec![0; BUFFER_BYTES];
            let (result, used, written) =
                self.decoder.decode_to_utf8_without_replacement(input, &mut output, self.ended);
            self.bytes.consume(used);
            output.truncate(written);
            self.line += memchr::memchr_iter(b'\n', &output).count();
            if let DecoderResult::Malformed(..) = result {
                self.ended = true;
                let name = self.decoder.encoding().name();
                return Err(io::Error::other(format!("line {} is not {name} text", self.line)));
            }
            self.decoded = Cursor::new(output);
            Ok(())
        }
    }

    impl Read for Decoding {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            while self.decoded.fill_buf()?.is_empty() && !self.ended {
                self.decode_more()?;
            }
            self.decoded.read(buffer)
        }
    }
}
