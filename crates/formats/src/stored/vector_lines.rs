//! A sentence encoder's vectors as lines of JSON. A project file ends with these, and the page keeps them as they are.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hare_review::meaning::TextVectors;

const START: &str = "{\"vectors\":\"";
const END: &str = "\"}";

/// With its line break.
pub fn write(vectors: &TextVectors) -> String {
    format!("{START}{}{END}\n", STANDARD.encode(vectors.to_bytes()))
}

/// `None` where it is damaged. Vectors can be made again, so that is no error.
pub fn read(line: &str) -> Option<TextVectors> {
    let bytes = STANDARD.decode(line.strip_prefix(START)?.strip_suffix(END)?).ok()?;
    TextVectors::from_bytes(&bytes).ok()
}

/// Also where it is cut off.
pub fn is_recognised(line: &str) -> bool {
    line.starts_with(START) || START.starts_with(line)
}
