//! Messages, mailboxes, and the files within them.

use super::documents::{documents_of, pdf, zipped};
use super::*;

const HEADER: &str = "From: Ann Lee <ann@example.org>\nTo: b@example.org, c@example.org\nSubject: Roof\n";

/// The parts each start with their own header.
fn multipart(kind: &str, parts: &[&str]) -> String {
    let boundary = format!("{kind}{}", parts.concat().len());
    let parts: String = parts.iter().map(|part| format!("--{boundary}\n{part}\n")).collect();
    format!("Content-Type: multipart/{kind}; boundary={boundary}\n\n{parts}--{boundary}--\n")
}

fn attached(name: &str, content: &[u8]) -> String {
    let coded: String = content.iter().map(|byte| format!("={byte:02X}=\n")).collect();
    format!(
        "Content-Disposition: attachment; filename=\"{name}\"\nContent-Transfer-Encoding: quoted-printable\n\n{coded}"
    )
}

fn forwarding(message: &str) -> String {
    format!("{HEADER}Content-Type: message/rfc822\n\n{message}")
}

/// Each document as `id=text`, and the account's notes.
fn texts(name: &str, content: impl AsRef<[u8]>) -> (Vec<String>, String) {
    let reading = ReadOptions::default();
    let documents = documents_of(name, content, &reading);
    let notes: Vec<String> =
        reading.account.entries().iter().map(|entry| format!("{}: {}", entry.path, entry.note())).collect();
    (documents.iter().map(|document| format!("{}={}", document.id, document.text)).collect(), notes.join("\n"))
}

#[track_caller]
fn check_body(rest: impl AsRef<[u8]>, expected: &str) {
    assert_eq!(texts("a.eml", [HEADER.as_bytes(), rest.as_ref()].concat()).0, [format!("a.eml=Roof\n\n{expected}")]);
}

#[test]
fn a_message_is_its_subject_and_body_with_its_people_as_metadata() {
    let message = "From: =?iso-8859-1?Q?Ren=E9?= <r@example.org>\nTo: b@example.org, c@example.org\n\
                   Date: Mon, 1 Feb 2021 09:00:00 +0100\nSubject: =?utf-8?B?Q2Fmw6k=?=\n roof\n\nIt leaks.\nBadly.\n";
    for (name, line_end) in [("a.eml", "\n"), ("17.", "\r\n"), ("a.eml", "\r")] {
        let content = message.replace('\n', line_end);
        let document = &documents_of(name, content, &ReadOptions::default())[0];
        assert_eq!(document.text, "Café roof\n\nIt leaks.\nBadly.");
        let values = ["from", "to", "date"].map(|name| document.column(name).unwrap());
        assert_eq!(values, ["René <r@example.org>", "b@example.org\nc@example.org", "2021-02-01T09:00:00+01:00"]);
    }
    refused(&[("a.eml", "Just some words.\n")], "not a valid e-mail message");
}

#[test]
fn a_body_is_read_in_the_coding_and_the_encoding_that_it_declares() {
    check_body("Content-Transfer-Encoding: quoted-printable\n\nThe caf=C3=A9 ro=  \nof, 1 = 1", "The café roof, 1 = 1");
    check_body("Content-Type: text/plain; charset=shift_jis\nContent-Transfer-Encoding: BASE64\n\nleCNcw==\n", "歩行");
    check_body(b"Content-Type: text/html; charset=windows-1252\n\n<p>5 \x80</p>", "5 €");
    check_body("Content-Type: text/plain; charset=us-ascii\n\ncafé", "café");
    check_body("Content-Type: text/plain; format=flowed\n\nIt \nleaks.\n> Does \n> it?\n", "It leaks.\n> Does it?");

    let undeclared = [HEADER.as_bytes(), b"\ncaf\xe9"].concat();
    assert_eq!(refused(&[("a.eml", &undeclared)], "neither UTF-8"), Some(Remedy::NameEncoding));
    let latin = ReadOptions { encoding: Some("latin1".to_owned()), ..ReadOptions::default() };
    assert_eq!(documents_of("a.eml", undeclared, &latin)[0].text, "Roof\n\ncafé");
}

#[test]
fn one_of_two_forms_of_a_body_is_read() {
    check_body(
        multipart("alternative", &["\nIt *leaks*.", "Content-Type: text/html\n\nIt <b>leaks</b>."]),
        "It leaks.",
    );
    check_body(multipart("alternative", &["\nIt leaks.", "Content-Type: text/html\n\n<img src=a>"]), "It leaks.");
}

#[test]
fn each_attachment_is_a_document_or_is_named_as_skipped() {
    let parts = [
        "\nSee these.",
        &attached("terms.pdf", &pdf(&["Signed."])),
        &attached("../terms.pdf", b"%PDF-1.4"),
        &attached("more.zip", &zipped(&[("rows.csv", "id,text\n1,A row.")])),
        &attached("photo.jpg", b"x"),
        "Content-Type: text/plain; charset=latin1; name=note.txt\nContent-Transfer-Encoding: base64\n\nY2Fm6Q==",
        "Content-Type: message/rfc822\n\nFrom: d@example.org\nSubject: Earlier\n\nIt dripped.",
    ];
    let (found, notes) = texts("a.eml", format!("{HEADER}{}", multipart("mixed", &parts)));
    let expected = [
        "a.eml=Roof\n\nSee these.",
        "a.eml/terms.pdf=Signed.",
        "a.eml/more.zip/rows.csv/1=A row.",
        "a.eml/note.txt=café",
        "a.eml/attachment.eml=Earlier\n\nIt dripped.",
    ];
    assert_eq!(found, expected);
    assert_holds(&notes, "a.eml/terms (2).pdf: this is not a valid PDF");
    assert_holds(&notes, "a.eml/photo.jpg: this is a picture");
}

#[test]
fn what_cannot_be_read_of_a_message_is_named() {
    let whole = format!("{HEADER}{}", multipart("mixed", &["\nIt leaks a lot, and more each day."]));
    assert_holds(&texts("a.eml", &whole[..whole.len() - 20]).1, "the end of the message, which is cut off");
    let sealed = format!("{HEADER}Content-Type: application/pkcs7-mime\n\nMIAG");
    assert_holds(&texts("a.eml", sealed).1, "a.eml/content: the content is encrypted");
}

#[test]
fn a_mailbox_gives_each_message_and_goes_on_past_a_bad_one() {
    let start = format!("From ann@example.org Mon Feb  1 09:00:00 2021\n{HEADER}\n");
    let one = "One.\n\nFrom here on\nNote: it leaks.\n>From there too.\n\n";
    let mailbox =
        [start.as_bytes(), one.as_bytes(), start.as_bytes(), b"\xff\n\n", start.as_bytes(), b"Three."].concat();
    for name in ["a.mbox", "Inbox"] {
        let (found, notes) = texts(name, &mailbox);
        let first = format!("{name}/1.eml=Roof\n\nOne.\n\nFrom here on\nNote: it leaks.\nFrom there too.");
        assert_eq!(found, [first, format!("{name}/3.eml=Roof\n\nThree.")]);
        assert_holds(&notes, "2.eml: the text is neither UTF-8");
    }
    refused(&[("a.mbox", [start.as_bytes(), b"\xff"].concat())], "a.mbox: no file in it could be read; a.mbox/1.eml");
    refused(&[("a.mbox", HEADER)], "not a valid mbox file");
}

#[test]
fn the_limits_cover_mail_within_mail() {
    let deep = (0..1000).fold(format!("{HEADER}\nCore."), |inner, _| forwarding(&inner));
    let (found, notes) = texts("a.eml", deep);
    assert_eq!(found.len(), 16);
    assert_holds(&notes, "deeper than the limit of 16");
    let parts = (0..20).fold("\nCore.".to_owned(), |inner, _| multipart("mixed", &[&inner]));
    refused(&[("a.eml", format!("{HEADER}{parts}"))], "deeper than the limit of 16");
}

#[test]
fn an_attachment_is_listed_under_the_number_of_its_message() {
    let parts = ["Content-Type: text/plain\n\nIt leaks.", &attached("quote.txt", b"Two days of work.")];
    let mut file = File::in_memory("a.eml", (HEADER.to_owned() + &multipart("mixed", &parts)).into_bytes());
    (file.path, file.checksum) = ("a.eml #2".to_owned(), Some(hare_core::ids::Id(1)));
    let read = read_all(vec![file], None, &ReadOptions { names_files: true, ..ReadOptions::default() }).unwrap();
    let files: Vec<_> = read.documents.iter().flat_map(|scored| scored.document.listed_files()).collect();
    assert_eq!(files, ["a.eml #2", "a.eml #2/quote.txt"]);
}
