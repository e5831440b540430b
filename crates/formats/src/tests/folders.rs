//! Mixed folders, zips, and the account of them.

use super::documents::{documents_of, docx, pdf, zipped};
use super::sheets::xlsx;
use super::*;

const RIS: &str = "TY  - JOUR\nTI  - One\nER  - \nTY  - JOUR\nTI  - Two\nER  - \n";

fn ids(scores: &Scores) -> Vec<&str> {
    scores.documents.iter().map(|scored| scored.document.id.as_str()).collect()
}

/// `path: documents` for a file that gave some, and otherwise its note.
fn account(reading: &ReadOptions) -> Vec<String> {
    let line = |entry: crate::input::account::Entry| {
        format!("{}: {}", entry.path, entry.documents().map_or_else(|| entry.note(), |count| count.to_string()))
    };
    reading.account.entries().into_iter().map(line).collect()
}

fn lenient() -> ReadOptions {
    ReadOptions { skips_bad_files: true, ..ReadOptions::default() }
}

#[test]
fn a_mixed_folder_opens_whole_and_accounts_for_every_file() {
    let files: [(&str, Vec<u8>); 12] = [
        ("a.pdf", pdf(&["One.", "Two."])),
        ("a.docx", docx("<p>[Word]</p>")),
        ("a.txt", "Text".into()),
        ("b.txt", RIS.into()),
        ("bad.pdf", "%PDF-1.4".into()),
        ("half.csv", "id,text\n5,Fine\n6,\"Cut".into()),
        ("one.csv", "id,text\n1,First\na,Clash".into()),
        ("orphan.ann", "".into()),
        ("photo.jpg", "x".into()),
        ("sub/more.zip", zipped(&[("c.md", "# Note".into()), ("in.zip", zipped(&[("d.html", "<p>Deep")]))])),
        ("two.xlsx", xlsx(&[("S", "id,text;1,Second")])),
        ("~$a.docx", "x".into()),
    ];
    let reading = ReadOptions::default();
    let scores = read(&files, &reading).unwrap();
    let expected =
        ["a.docx", "a.pdf", "a", "b-1", "b-2", "1", "one.csv/a", "sub/more/c.md", "sub/more/in/d.html", "two.xlsx/1"];
    assert_eq!(ids(&scores), expected);
    let pdf = &scores.documents[1].document;
    assert_eq!(pdf.page_at(pdf.text.find("Two").unwrap() as u32), Some(2));
    assert_eq!(scores.documents[9].document.file(), Some("two.xlsx"));
    let expected = [
        "a.docx: 1",
        "a.pdf: 1",
        "a.txt: 1",
        "b.txt: 2",
        "bad.pdf: this is not a valid PDF",
        "half.csv: line 3: a quote opens",
        "one.csv: 2",
        "orphan.ann: its text, \"orphan.txt\", is missing",
        "photo.jpg: this is a picture",
        "sub/more.zip: its files are listed",
        "sub/more.zip/c.md: 1",
        "sub/more.zip/in/d.html: 1",
        "two.xlsx: 1",
        "~$a.docx: Office keeps",
    ];
    assert_eq!(account(&reading).len(), expected.len());
    for (line, start) in account(&reading).iter().zip(expected) {
        assert_holds(line, start);
    }
    assert_holds(&reading.notices.take().join("\n"), "files skipped because they could not be read: 4");
}

#[test]
fn a_corpus_is_not_joined_by_what_lies_beside_it() {
    let gold = ("a.ann", "T1\tX 0 2\tHe");
    let notices =
        check(&[("a.txt", "He walks"), gold, ("guidelines.md", "Mark it."), ("README.md", "Hi")], &["a: He=X"]);
    assert_holds(&notices, "not read: 2");
    check(&[("a.txt", "He walks"), ("index.csv", "id,text\n1,x"), ("LICENSE.md", "Free")], &["a unlabelled"]);
    check(
        &[("t.jsonl", r#"{"id": "a", "text": "x"}"#), ("README.md", "Hi"), ("pom.xml", "<project/>")],
        &["a unlabelled"],
    );
    check(&[("README.md", "Hi"), ("LICENSE.md", "Free")], &["LICENSE.md unlabelled", "README.md unlabelled"]);
    check(&[("a.txt", "He walks"), ("b.txt", RIS)], &["a unlabelled", "b-1 unlabelled", "b-2 unlabelled"]);
}

#[test]
fn a_bad_file_stops_the_rest_only_among_annotations() {
    let texts: [(&str, &[u8]); 2] = [("a.txt", b"Fine"), ("b.txt", b"caf\xe9")];
    let tables: [(&str, &[u8]); 2] = [("a.csv", b"id,text\na,Fine"), ("b.csv", b"id,text\nb,Fine\nc,caf\xe9")];
    for files in [texts, tables] {
        let reading = ReadOptions::default();
        assert_eq!(ids(&read(&files, &reading).unwrap()), ["a"]);
        assert_holds(&account(&reading)[1], "not UTF-8");
        refused(&[("a.txt", &b"\xe9"[..]), files[1]], "not UTF-8");

        let loose = files.iter().map(|(name, content)| File::in_memory(name, *content)).collect();
        assert_eq!(ids(&read_all(loose, None, &lenient()).unwrap()), ["a"]);
    }
    let annotated = [texts[0], texts[1], ("a.ann", b"T1\tX 0 4\tFine")];
    refused(&annotated, "not UTF-8");
    assert_eq!(ids(&read(&annotated, &lenient()).unwrap()), ["a"]);
    refused(&[("a.jsonl", r#"{"text": "Fine"}"#), ("b.jsonl", "{")], "b.jsonl");
}

#[test]
fn kinds_that_have_no_reader_say_how_to_save_them() {
    for (name, advice) in [("a.doc", "as .docx"), ("a.MSG", "as .eml"), ("a.pptx", "slides as PDF")] {
        refused(&[(name, b"\xd0\xcf\x11\xe0\0\0")], advice);
        let reading = ReadOptions::default();
        read(&[(name, "x"), ("b.md", "Fine")], &reading).unwrap();
        assert_holds(&account(&reading)[0], advice);
    }
    assert_eq!(documents_of("a.doc", "<html><p>A page.", &ReadOptions::default())[0].text, "A page.");
}

#[test]
fn every_entry_of_one_name_in_a_zip_is_read() {
    let mut zip = zipped(&[("a1.txt", "First"), ("b.txt", "Other"), ("a2.txt", "Second"), ("a3.txt", "Third")]);
    for at in memchr::memmem::find_iter(&zip.clone(), ".txt") {
        if zip[at - 1].is_ascii_digit() {
            zip[at - 1] = b'1';
        }
    }
    let found = documents_of("a.zip", zip, &ReadOptions::default());
    let found: Vec<String> = found.iter().map(|document| format!("{}={}", document.id, document.text)).collect();
    assert_eq!(found, ["a1 (2)=Second", "a1 (3)=Third", "a1=First", "b=Other"]);
}

#[test]
fn a_pile_of_which_nothing_can_be_read_is_an_error() {
    refused(&[("a.pdf", "x"), ("b.pdf", "y")], "folder: no file could be read; a.pdf: this is not a valid PDF");
}

#[test]
fn a_zip_by_itself_reads_as_its_folder() {
    let files = [("notes/a.txt", "He walks"), ("notes/a.ann", "T1\tX 0 2\tHe"), ("__MACOSX/notes/._a.txt", "x")];
    let reading = ReadOptions::default();
    assert_eq!(
        documents_of("marks.zip", zipped(&files), &reading).iter().map(summary).collect::<Vec<_>>(),
        ["a: He=X"]
    );
    assert_eq!(account(&reading)[1..], ["marks.zip/a.ann: the annotations of a text", "marks.zip/a.txt: 1"]);
}

#[test]
fn zips_past_a_limit_are_refused() {
    let mut boastful = zipped(&[("a.txt", "x")]);
    let directory = memchr::memmem::rfind(&boastful, b"PK\x01\x02").unwrap();
    boastful[directory + 24..directory + 28].copy_from_slice(&2_000_000_000u32.to_le_bytes());
    refused(&[("a.zip", &boastful)], "unpacks to over the limit");
    refused(&[("a.docx", &boastful)], "unpacks to over the limit");

    let mut modest = zipped(&[("a.txt", "x".repeat(1000))]);
    let directory = memchr::memmem::rfind(&modest, b"PK\x01\x02").unwrap();
    modest[directory + 24..directory + 28].copy_from_slice(&1u32.to_le_bytes());
    refused(&[("a.zip", &modest)], "damaged");

    let nested = (0..3).fold(zipped(&[("a.md", "x")]), |inner, _| zipped(&[("z.zip", inner)]));
    refused(&[("a.zip", nested)], "holds no documents");
}
