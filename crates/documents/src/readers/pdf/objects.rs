//! Reads the kinds of value that several parts of a PDF share.

use hayro_font::hayro_syntax::object::{Array, Dict, MaybeRef, Name, Object};
use hayro_font::hayro_syntax::xref::XRef;
use hayro_font::kurbo::Rect;

use super::ligatures::plain;

/// Where PDFDocEncoding departs from Latin-1: from 0x18, and from 0x80.
const ACCENTS: &str = "˘ˇˆ˙˝˛˚˜";
const SIGNS: &str = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\u{fffd}€";

pub fn rectangle(dictionary: &Dict, key: &str) -> Option<Rect> {
    let [x0, y0, x1, y1] = dictionary.get::<[f64; 4]>(key)?;
    Some(Rect::new(x0, y0, x1, y1).abs())
}

pub fn has_name(dictionary: &Dict, key: &str, name: &str) -> bool {
    dictionary.get::<Name>(key).is_some_and(|found| found.as_str() == name)
}

/// The dictionaries of the array under `key`. The parser's own iterator would stop at the first that is missing.
pub fn dictionaries<'a>(parent: &Dict<'a>, key: &str, xref: &'a XRef) -> Vec<Dict<'a>> {
    let array = parent.get::<Array>(key).unwrap_or_default();
    let resolved = array.raw_iter().filter_map(|item| match item {
        MaybeRef::Ref(reference) => xref.get::<Dict>(reference.into()),
        MaybeRef::NotRef(object) => object.into_dict(),
    });
    resolved.collect()
}

/// A text string, a text stream or a name, on one line.
pub fn text(object: &Object) -> Option<String> {
    let decoded = match object {
        Object::String(string) => decode(string.as_bytes()),
        Object::Stream(stream) => decode(&stream.decoded_data().ok()?),
        Object::Name(name) => name.as_str().to_owned(),
        Object::Number(number) => number.to_string(),
        _ => return None,
    };
    Some(plain(decoded.trim_end_matches('\0')))
}

pub fn text_under(dictionary: &Dict, key: &str) -> Option<String> {
    text(&dictionary.get::<Object>(key)?)
}

fn decode(bytes: &[u8]) -> String {
    if let Some((encoding, mark)) = encoding_rs::Encoding::for_bom(bytes) {
        return encoding.decode_without_bom_handling(&bytes[mark..]).0.into_owned();
    }
    let character = |&byte: &u8| match byte {
        0x18..=0x1f => ACCENTS.chars().nth(usize::from(byte - 0x18)),
        0x80..=0xa0 => SIGNS.chars().nth(usize::from(byte - 0x80)),
        _ => Some(char::from(byte)),
    };
    bytes.iter().filter_map(character).collect()
}
