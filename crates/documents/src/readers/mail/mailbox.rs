//! mbox, as RFC 4155 has it: messages end to end, each after a line that starts with `From `.

use super::text::as_sent;
use crate::extracted::Member;
use crate::limits::MAX_ENTRIES;
use crate::readers::signatures::header_name;
use crate::refusal::Refusal;

const SEPARATOR: &[u8] = b"From ";

/// A message that was saved from a mailbox may keep that line.
pub fn without_separator(message: &[u8]) -> &[u8] {
    match memchr::memchr(b'\n', message) {
        Some(end) if message.starts_with(SEPARATOR) => &message[end + 1..],
        _ => message,
    }
}

/// Some programs leave a body's own `From ` as it is, so the line must also hold a time and have a header after it.
fn is_separator(line: &[u8], next: &[u8]) -> bool {
    let has_time = || line.windows(3).any(|three| matches!(three, [b'0'..=b'9', b':', b'0'..=b'9']));
    line.starts_with(SEPARATOR) && header_name(next).is_some() && (has_time() || line.trim_ascii_end() == b"From -")
}

/// Others put a `>` before it.
fn unquoted(line: &[u8]) -> &[u8] {
    let marks = line.iter().take_while(|&&byte| byte == b'>').count();
    if marks > 0 && line[marks..].starts_with(SEPARATOR) { &line[1..] } else { line }
}

/// The messages are named by their positions, from 1.
pub fn read(bytes: &[u8]) -> Result<Vec<Member>, Refusal> {
    let bytes = &*as_sent(bytes);
    if !bytes.starts_with(SEPARATOR) {
        return Err(Refusal::Invalid("mbox file"));
    }
    let mut lines = without_separator(bytes).split_inclusive(|&byte| byte == b'\n').peekable();
    let mut messages = Vec::new();
    let mut message = Vec::new();
    while let Some(line) = lines.next() {
        if !is_separator(line, lines.peek().unwrap_or(&&[][..])) {
            message.extend(unquoted(line));
        } else if messages.len() < MAX_ENTRIES {
            messages.push(std::mem::take(&mut message));
        } else {
            return Err(Refusal::TooManyEntries);
        }
    }
    messages.push(message);
    Ok((1..).zip(messages).map(|(number, bytes)| Member { name: format!("{number}.eml"), bytes: Ok(bytes) }).collect())
}
