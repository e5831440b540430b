//! Bytes, encodings and the scores file.

use std::io::Write;

use super::*;
use crate::Stream;
use crate::input::source::Source;
use hare_core::scores::set::SetInfo;
use hare_core::scores::stored::header_line;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn gzip_and_utf16_read_as_the_plain_file() {
    let line = r#"{"id":"é","text":"🙂 walks"}"#;
    let utf16: Vec<u8> = format!("\u{feff}{line}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [gzip(line.as_bytes()), utf16] {
        assert_eq!(read(&[("a.jsonl.gz", bytes)], &ReadOptions::default()).unwrap(), read_one("a.jsonl", line));
    }
    refused(&[("a.jsonl.gz", &gzip(line.as_bytes())[..20])], "cut off");
    refused(&[("a.json.gz", gzip(&vec![b'['; 1 << 20]).repeat(80))], "over 200 times its size");
}

#[test]
fn scores_files_say_what_is_wrong() {
    let easy = |scores: &str| {
        format!(
            r#"{{"format":"hare-scores","version":1,"sets":[{{"name":"m"}}],"documents":[{{"id":1,"text":"a b","sets":{{"m":{{"starts":[0,2],"ends":[1,3],"scores":{scores}}}}}}}]}}"#
        )
    };
    assert_eq!(
        read_one("s.json", &easy("[0.1,0.8]")),
        read_one("s.json", &easy(r#"{"floor":0.1,"tokens":[1],"scores":[0.8]}"#))
    );
    refused(&[("s.json", easy("[0.1]"))], "there are 1 scores for 2 tokens");
    refused(&[("s.json", easy("[0.1,2]"))], "the score 2 is outside 0 to 1");
    refused(&[("s.json", easy("[0.1,NaN]"))], "NaN");
    refused(&[("s.json", r#"{"format":"hare-scores","version":3,"sets":7}"#)], "newer than the version 2");
    refused(&[("s.json", header_line(&[SetInfo::binary("m")]))], "cut off: its closing line is missing");
}

#[test]
fn values_can_go_to_another_thread() {
    fn is_send<T: Send>() {}
    is_send::<(File, Notices, Source, Stream, ReadOptions, ReadError)>();
    let file = File::in_memory("a.jsonl", *br#"{"text":"walks"}"#);
    let stream = Source::File(file).open(&ReadOptions::default()).unwrap();
    assert_eq!(std::thread::spawn(|| stream.records.flatten().count()).join().unwrap(), 1);
}

fn text_in(label: &str, name: &str, bytes: &[u8]) -> Result<String, String> {
    let reading = ReadOptions { encoding: Some(label.to_owned()), ..ReadOptions::default() };
    let mut scores = read(&[(name, bytes)], &reading).map_err(|error| error.to_string())?;
    Ok(scores.documents.remove(0).document.text)
}

#[test]
fn a_legacy_encoding_is_named_and_never_guessed() {
    let latin = b"id,text\r\n1,caf\xe9 \x80\r\n";
    assert_eq!(refused(&[("a.csv", latin)], "a.csv, line 2: this is not UTF-8"), Some(Remedy::NameEncoding));
    assert_eq!(text_in("latin1", "a.csv", latin).unwrap(), "café €");
    assert_eq!(text_in("shift_jis", "a.txt", b"\x95\xe0\x8d\x73").unwrap(), "歩行");
    assert_eq!(text_in("shift_jis", "a.txt", b"a\n\x95").unwrap_err(), "a.txt: line 2 is not Shift_JIS text");
    assert_eq!(text_in("latin1", "a.txt", &[0xe9; 100_000]).unwrap(), "é".repeat(100_000));
    assert_eq!(text_in("latin1", "a.txt", "\u{feff}café".as_bytes()).unwrap(), "café");
    assert_eq!(text_in("latin1", "a.json", r#"[{"text":"café"}]"#.as_bytes()).unwrap(), "café");
    assert_holds(&text_in("klingon", "a.txt", b"a").unwrap_err(), "\"klingon\" is no known encoding");
    for (label, _) in crate::input::encoding::COMMON {
        assert_eq!(crate::input::encoding::check(label), Ok(()));
    }
}

#[test]
fn text_full_of_nuls_is_refused() {
    for text in ["id,text\n1,She walks\n", "Она ходит сама по дому."] {
        let unmarked: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for name in ["a.txt", "a.csv"] {
            assert_eq!(refused(&[(name, &unmarked)], "full of NUL"), Some(Remedy::NameEncoding));
        }
        assert!(text.contains(&text_in("utf-16le", "a.txt", &unmarked).unwrap()));
    }
    refused(
        &[("a.jsonl", json!({"text": "S\0h\0e\0"}).to_string())],
        "line 1: document \"a-1\": the text is full of NUL",
    );
    check(&[("a.txt", "She\0 walks\0\0\0\0")], &["a unlabelled"]);
}

#[test]
fn errors_carry_their_remedy() {
    assert_eq!(refused(&[("a.dat", "?")], "the format is not recognised"), Some(Remedy::NameFormat));
    let remedy = refused(&[("a.jsonl", r#"{"texto":"anda"}"#)], "the record has no \"text\"");
    assert_eq!(remedy, Some(Remedy::NameTextKey { candidates: vec!["texto".into()] }));
    let twice = format!("{}]}}\n", header_line(&[SetInfo::binary("m")])).repeat(2);
    assert_eq!(refused(&[("s.json", twice)], "line 3: there is more"), Some(Remedy::MergeScoresFiles));
}
