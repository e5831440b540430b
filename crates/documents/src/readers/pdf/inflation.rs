//! The parser inflates a stream whatever its size, so those that could be huge are measured before it runs.

use std::io::{self, Read};

use flate2::read::ZlibDecoder;
use memchr::memmem;

use crate::limits::{MAX_PART_BYTES, MAX_UNPACKED_BYTES};
use crate::refusal::Refusal;

/// Deflate grows at most 1,032 times, so one pass over a stream this short stays far under the limit.
const HARMLESS_BYTES: usize = 32 << 10;
/// How far before a stream its dictionary is looked for.
const DICTIONARY_BYTES: usize = 1024;

pub fn check(bytes: &[u8]) -> Result<(), Refusal> {
    let mut total = 0;
    for size in inflated_sizes(bytes, false) {
        total += size;
        if size > MAX_PART_BYTES || total > MAX_UNPACKED_BYTES {
            return Err(Refusal::UnpacksTooLarge);
        }
    }
    Ok(())
}

/// Pictures are unpacked only to be drawn, and one at a time. In a browser, one that is too large ends only a worker.
#[cfg(not(target_arch = "wasm32"))]
pub fn check_pictures(bytes: &[u8]) -> Result<(), Refusal> {
    if inflated_sizes(bytes, true).any(|size| size > MAX_PART_BYTES) { Err(Refusal::UnpacksTooLarge) } else { Ok(()) }
}

/// Of the streams that could be huge: either the pictures, or all the others.
fn inflated_sizes(bytes: &[u8], of_pictures: bool) -> impl Iterator<Item = u64> {
    let keywords: Vec<usize> = memmem::find_iter(bytes, b"stream").chain([bytes.len()]).collect();
    (1..keywords.len()).filter_map(move |next| {
        let at = keywords[next - 1];
        if bytes[..at].ends_with(b"end") {
            return None;
        }
        let before = &bytes[at.saturating_sub(DICTIONARY_BYTES)..at];
        let dictionary = &before[memmem::rfind(before, b" obj").unwrap_or(0)..];
        let passes = memmem::find_iter(dictionary, b"/FlateDecode").count();
        let data = bytes[at + b"stream".len()..keywords[next]].trim_ascii_start();
        let is_harmless = passes == 0 || (passes == 1 && data.len() < HARMLESS_BYTES);
        (!is_harmless && is_picture(dictionary) == of_pictures).then(|| inflated_size(data, passes))
    })
}

fn is_picture(dictionary: &[u8]) -> bool {
    [&b"/Subtype /Image"[..], b"/Subtype/Image"].iter().any(|entry| memmem::find(dictionary, entry).is_some())
}

/// Counts no further than the limit. A damaged stream counts as far as it goes.
fn inflated_size(data: &[u8], passes: usize) -> u64 {
    let mut reader: Box<dyn Read + '_> = Box::new(data);
    for _ in 0..passes {
        reader = Box::new(ZlibDecoder::new(reader));
    }
    let mut limited = reader.take(MAX_PART_BYTES + 1);
    _ = io::copy(&mut limited, &mut io::sink());
    MAX_PART_BYTES + 1 - limited.limit()
}
