//! Sorts a message's MIME parts, of RFC 2046, into what is shown and what is attached.

use mail_parser::decoders::base64::base64_decode;
use mail_parser::{Message, MessageParser, MimeHeaders};

use super::text::{decoded, from_quoted_printable, unflowed};
use crate::extracted::Member;
use crate::limits::{MAX_DEPTH, MAX_ENTRIES};
use crate::readers::html::read_html;
use crate::refusal::Refusal;

const MESSAGE: &str = "message/rfc822";
/// For an attachment whose name has none.
const SUFFIXES: [(&str, &str); 11] = [
    (MESSAGE, ".eml"),
    ("message/global", ".eml"),
    ("text/plain", ".txt"),
    ("text/html", ".html"),
    ("text/csv", ".csv"),
    ("text/rtf", ".rtf"),
    ("application/rtf", ".rtf"),
    ("application/pdf", ".pdf"),
    ("application/zip", ".zip"),
    ("application/vnd.openxmlformats-officedocument.wordprocessingml.document", ".docx"),
    ("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", ".xlsx"),
];

pub struct Part<'a> {
    pub headers: Option<Message<'a>>,
    body: &'a [u8],
    /// How many parts hold it.
    depth: usize,
    /// Its type if it names none.
    default_type: &'static str,
}

#[derive(Default)]
pub struct Shown {
    /// None is blank.
    pub texts: Vec<String>,
    pub attachments: Vec<Member>,
    pub is_cut_off: bool,
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}

impl<'a> Part<'a> {
    pub fn of(bytes: &'a [u8]) -> Self {
        let length: usize = lines(bytes).take_while(|line| !matches!(*line, b"\n" | b"\r\n")).map(<[u8]>::len).sum();
        let blank_line = lines(&bytes[length..]).next().unwrap_or_default();
        let (header, body) = bytes.split_at(length + blank_line.len());
        Self { headers: MessageParser::default().parse_headers(header), body, depth: 0, default_type: "text/plain" }
    }

    /// In lower case, such as `text/html`.
    fn media_type(&self) -> String {
        match self.headers.as_ref().and_then(MimeHeaders::content_type) {
            Some(named) => format!("{}/{}", named.ctype(), named.subtype().unwrap_or("plain")).to_lowercase(),
            None => self.default_type.to_owned(),
        }
    }

    fn parameter(&self, name: &str) -> Option<&str> {
        self.headers.as_ref()?.content_type()?.attribute(name)
    }

    fn has_parameter(&self, name: &str, value: &str) -> bool {
        self.parameter(name).is_some_and(|own| own.eq_ignore_ascii_case(value))
    }

    fn file_name(&self) -> Option<&str> {
        let name = self.headers.as_ref()?.attachment_name()?.rsplit(['/', '\\']).next()?.trim();
        (!name.is_empty()).then_some(name)
    }

    fn is_attached(&self) -> bool {
        let disposition = self.headers.as_ref().and_then(MimeHeaders::content_disposition);
        self.file_name().is_some() || disposition.is_some_and(|disposition| disposition.is_attachment())
    }

    /// `None` where it is not in the coding that it names.
    fn content(&self) -> Option<Vec<u8>> {
        let coding = self.headers.as_ref().and_then(MimeHeaders::content_transfer_encoding);
        match coding.unwrap_or_default().trim().to_lowercase().as_str() {
            "base64" => base64_decode(self.body),
            "quoted-printable" => Some(from_quoted_printable(self.body)),
            _ => Some(self.body.to_vec()),
        }
    }

    pub fn shown(&self, encoding: Option<&str>) -> Result<Shown, Refusal> {
        let media_type = self.media_type();
        let mut shown = Shown::default();
        match media_type.as_str() {
            "multipart/encrypted" | "application/pkcs7-mime" | "application/x-pkcs7-mime" => {
                let cause = "the content is encrypted or sealed; open it in a mail program and save it as PDF";
                shown.attachments.push(Member { name: "content".to_owned(), bytes: Err(cause.to_owned()) });
            }
            // A signature is nothing that a reader sees.
            "application/pgp-signature" | "application/pkcs7-signature" | "application/x-pkcs7-signature" => {}
            several if several.starts_with("multipart/") => return self.shown_of_several(several, encoding),
            "text/plain" | "text/html" if !self.is_attached() => shown.texts.extend(self.text(encoding)?),
            _ => shown.attachments.push(self.attachment(&media_type)),
        }
        Ok(shown)
    }

    fn shown_of_several(&self, media_type: &str, encoding: Option<&str>) -> Result<Shown, Refusal> {
        if self.depth == MAX_DEPTH {
            return Err(Refusal::EmbeddedTooDeep);
        }
        let (pieces, is_closed) = split(self.body, self.parameter("boundary").unwrap_or_default());
        if pieces.is_empty() {
            return Ok(Shown { texts: self.text(encoding)?.into_iter().collect(), ..Shown::default() });
        } else if pieces.len() > MAX_ENTRIES {
            return Err(Refusal::TooManyEntries);
        }
        let default_type = if media_type == "multipart/digest" { MESSAGE } else { "text/plain" };
        let mut all = Shown { is_cut_off: !is_closed, ..Shown::default() };
        for piece in pieces {
            let shown = Part { depth: self.depth + 1, default_type, ..Part::of(piece) }.shown(encoding)?;
            // Of several forms of one text, a mail program shows the last.
            if media_type == "multipart/alternative" && !shown.texts.is_empty() {
                all.texts.clear();
            }
            all.texts.extend(shown.texts);
            all.attachments.extend(shown.attachments);
            all.is_cut_off |= shown.is_cut_off;
        }
        Ok(all)
    }

    fn text(&self, encoding: Option<&str>) -> Result<Option<String>, Refusal> {
        let bytes = self.content().ok_or_else(|| Refusal::Damaged("a text is not valid Base64".to_owned()))?;
        let labels = [self.parameter("charset"), Some("utf-8"), encoding];
        let text = labels.into_iter().flatten().find_map(|label| decoded(&bytes, label));
        let text = text.ok_or(Refusal::UnknownEncoding)?.replace("\r\n", "\n");
        let text = match self.media_type().as_str() {
            "text/html" => read_html(&text)?.text,
            _ if self.has_parameter("format", "flowed") => unflowed(&text, self.has_parameter("delsp", "yes")),
            _ => text,
        };
        Ok(Some(text.trim_start_matches('\n').trim_end().to_owned()).filter(|text| !text.is_empty()))
    }

    fn attachment(&self, media_type: &str) -> Member {
        let mut name = self.file_name().unwrap_or("attachment").to_owned();
        let suffix = SUFFIXES.iter().find(|(known, _)| *known == media_type).map_or("", |(_, suffix)| suffix);
        // A forwarded message is named after its subject, which may hold a full stop.
        if !name.contains('.') || (suffix == ".eml" && !name.to_lowercase().ends_with(suffix)) {
            name.push_str(suffix);
        }
        let bytes = self.content().ok_or_else(|| "the attachment is damaged".to_owned());
        let charset = self.parameter("charset").filter(|_| media_type.starts_with("text/") && suffix != ".rtf");
        // A byte-order mark tells the file's own reader of the encoding that only the message knew.
        let as_utf8 = |bytes: Vec<u8>| match charset.and_then(|label| decoded(&bytes, label)) {
            Some(text) if text.as_bytes() != bytes || !text.is_ascii() => format!("\u{feff}{text}").into_bytes(),
            _ => bytes,
        };
        Member { name, bytes: bytes.map(as_utf8) }
    }
}

/// The pieces between the lines that hold `boundary`, and whether the closing one was met.
fn split<'a>(body: &'a [u8], boundary: &str) -> (Vec<&'a [u8]>, bool) {
    let delimiter = format!("--{boundary}");
    let mut pieces = Vec::new();
    let mut start = None;
    let mut at = 0;
    for line in lines(body) {
        if let Some(end @ (b"" | b"--")) = line.trim_ascii_end().strip_prefix(delimiter.as_bytes()) {
            pieces.extend(start.map(|start| without_line_end(&body[start..at])));
            if !end.is_empty() {
                return (pieces, true);
            }
            start = Some(at + line.len());
        }
        at += line.len();
    }
    pieces.extend(start.map(|start| &body[start..]));
    (pieces, false)
}

/// The line end before a boundary belongs to it.
fn without_line_end(piece: &[u8]) -> &[u8] {
    piece.strip_suffix(b"\r\n").or(piece.strip_suffix(b"\n")).unwrap_or(piece)
}
