//! Undoes what mail does to a text on its way.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use mail_parser::decoders::quoted_printable::quoted_printable_decode_char;

/// Without what an editor may put before the first line, and with LF where an old Mac ends lines in CR alone.
pub fn as_sent(bytes: &[u8]) -> Cow<'_, [u8]> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    if bytes.contains(&b'\n') {
        return bytes.into();
    }
    bytes.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect()
}

/// As RFC 2045 advises, an `=` that starts no code stays as it is.
pub fn from_quoted_printable(written: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(written.len());
    for line in written.split_inclusive(|&byte| byte == b'\n') {
        let content = line.trim_ascii_end();
        let is_continued = content.ends_with(b"=");
        let mut rest = content.strip_suffix(b"=").unwrap_or(content);
        while let Some((&byte, after)) = rest.split_first() {
            let coded = after.first_chunk().filter(|_| byte == b'=');
            let coded = coded.and_then(|&[high, low]| quoted_printable_decode_char(high, low));
            bytes.push(coded.unwrap_or(byte));
            rest = if coded.is_some() { &after[2..] } else { after };
        }
        if !is_continued && line.ends_with(b"\n") {
            bytes.extend(b"\r\n");
        }
    }
    bytes
}

/// `None` where the label is unknown, or the bytes are not in that encoding.
pub fn decoded(bytes: &[u8], label: &str) -> Option<String> {
    // ASCII is what a program declares when it has not looked, and UTF-8 holds all of it.
    let is_ascii = label.eq_ignore_ascii_case("us-ascii");
    let declared = if is_ascii { UTF_8 } else { Encoding::for_label_no_replacement(label.as_bytes())? };
    let (text, _, has_errors) = declared.decode(bytes);
    (!has_errors).then(|| text.into_owned())
}

/// Joins the lines of `format=flowed`, where RFC 3676 has a closing space mean that the next line carries on.
pub fn unflowed(text: &str, deletes_space: bool) -> String {
    let mut joined = String::new();
    // The depth of quotation of a line that is yet to end.
    let mut open = None;
    for line in text.lines() {
        let unquoted = line.trim_start_matches('>');
        let depth = line.len() - unquoted.len();
        let content = unquoted.strip_prefix(' ').unwrap_or(unquoted);
        if open != Some(depth) {
            joined.extend(open.map(|_| '\n'));
            joined.push_str(&line[..depth]);
            joined.extend((depth > 0).then_some(' '));
        }
        let flows = content.ends_with(' ') && content != "-- ";
        joined.push_str(if flows && deletes_space { &content[..content.len() - 1] } else { content });
        joined.extend((!flows).then_some('\n'));
        open = flows.then_some(depth);
    }
    joined
}
