//! How the files of the heavy readers start. A program that lacks those readers must know too.

/// The container of an old Office file, or of an encrypted new one.
pub const COMPOUND_FILE: &[u8] = &[0xd0, 0xcf, 0x11, 0xe0];
/// A message has a sender, and one of these.
const MAIL_HEADERS: [&str; 4] = ["message-id", "mime-version", "received", "subject"];

/// Web systems also give the name `.xls` to HTML and to text with tabs.
pub fn is_binary_workbook(start: &[u8]) -> bool {
    start.starts_with(COMPOUND_FILE) || start.starts_with(b"PK\x03\x04")
}

pub fn is_pdf(head: &str) -> bool {
    head.starts_with("%PDF-")
}

#[cfg(feature = "heavy")]
pub fn is_tiff(start: &[u8]) -> bool {
    matches!(start, [b'I', b'I', b'*' | b'+', 0, ..] | [b'M', b'M', 0, b'*' | b'+', ..])
}

#[cfg(feature = "heavy")]
pub fn is_picture(start: &[u8]) -> bool {
    is_tiff(start) || start.starts_with(b"\x89PNG") || start.starts_with(b"\xff\xd8\xff")
}

pub fn is_rtf(head: &str) -> bool {
    head.trim_start_matches('\u{feff}').trim_start().starts_with("{\\rtf")
}

pub fn is_html(head: &str) -> bool {
    let head = head.trim_start_matches('\u{feff}').trim_start();
    let starts_with = |tag: &str| head.get(..tag.len()).is_some_and(|start| start.eq_ignore_ascii_case(tag));
    starts_with("<!doctype html") || starts_with("<html")
}

/// The name of the field that a line of a message's header starts.
pub fn header_name(line: &[u8]) -> Option<&[u8]> {
    let name = &line[..line.iter().position(|&byte| !byte.is_ascii_graphic() || byte == b':')?];
    (!name.is_empty() && line[name.len()] == b':').then_some(name)
}

pub fn is_message(head: &str) -> bool {
    let header = head.trim_start_matches('\u{feff}').lines().take_while(|line| !line.is_empty());
    let fields = header.filter(|line| !line.starts_with([' ', '\t']));
    let names: Vec<&[u8]> = fields.map_while(|line| header_name(line.as_bytes())).collect();
    let has = |wanted: &str| names.iter().any(|name| name.eq_ignore_ascii_case(wanted.as_bytes()));
    has("from") && MAIL_HEADERS.into_iter().any(has)
}

pub fn is_mailbox(head: &str) -> bool {
    head.starts_with("From ") && head.split_once('\n').is_some_and(|(_, rest)| is_message(rest))
}
