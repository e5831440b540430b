//! E-mail. A message's text is its subject and its body, and each attachment is a file of its own.
//!
//! `mail-parser` reads the headers. It would also parse mail within mail to any depth, so the parts are split here.

pub mod mailbox;
mod parts;
mod text;

use mail_parser::{Address, Message};

use super::joining::titled;
use super::signatures::header_name;
use crate::extracted::{Doubt, Extracted, Found, Prose};
use crate::refusal::Refusal;
use parts::Part;

/// `encoding` is for a text that declares none, or the wrong one.
pub fn read(bytes: &[u8], encoding: Option<&str>) -> Result<Found, Refusal> {
    let sent = text::as_sent(bytes);
    let bytes = mailbox::without_separator(&sent);
    let part = Part::of(bytes);
    let headers = part.headers.as_ref().filter(|_| header_name(bytes).is_some());
    let headers = headers.ok_or(Refusal::Invalid("e-mail message"))?;
    let shown = part.shown(encoding)?;
    let subject = headers.subject().unwrap_or_default();
    let cut_off = shown.is_cut_off.then(|| Doubt::LeftOut("the end of the message, which is cut off".to_owned()));
    let prose = Prose {
        text: titled(subject, &shown.texts.join("\n\n")),
        title: headers.subject().map(str::to_owned),
        doubts: cut_off.into_iter().collect(),
        fields: fields(headers),
        ..Prose::default()
    };
    Ok(Found { extracted: Some(Extracted::Prose(prose)), embedded: shown.attachments })
}

fn fields(headers: &Message) -> Vec<(String, String)> {
    let fields = [
        ("from", people(headers.from())),
        ("to", people(headers.all_to())),
        ("cc", people(headers.all_cc())),
        ("bcc", people(headers.all_bcc())),
        ("date", headers.date().map(|date| date.to_rfc3339()).unwrap_or_default()),
    ];
    fields.into_iter().filter(|(_, value)| !value.is_empty()).map(|(name, value)| (name.to_owned(), value)).collect()
}

/// A line for each.
fn people<'a>(lists: impl IntoIterator<Item = &'a Address<'a>>) -> String {
    let mut lines = Vec::new();
    for person in lists.into_iter().flat_map(Address::iter) {
        lines.extend(match (person.name(), person.address()) {
            (Some(name), Some(address)) => Some(format!("{name} <{address}>")),
            (name, address) => name.or(address).map(str::to_owned),
        });
    }
    lines.join("\n")
}
