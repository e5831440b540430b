//! Which unit a file's offsets are taken to count.

use serde_json::Value;
use strum::VariantArray;

use super::*;
use crate::input::counting::Offsets;

/// Each way of counting puts the span elsewhere.
const TEXT: &str = "Better 🙂🙂🙂\r\n\r\nSeveral mornings walking outdoors happily afterwards.";
const QUOTE: &str = "walking outdoors";

fn counted(offsets: Offsets) -> [usize; 2] {
    let before = &TEXT[..TEXT.find(QUOTE).unwrap()];
    let start = match offsets {
        Offsets::CodePoints => before.chars().count(),
        Offsets::Utf16 => before.encode_utf16().count(),
        Offsets::CodePointsCrlfAsOne => before.replace("\r\n", "\n").chars().count(),
        Offsets::Utf16CrlfAsOne => before.replace("\r\n", "\n").encode_utf16().count(),
    };
    [start, start + QUOTE.len()]
}

fn own_record(offsets: Offsets) -> Value {
    let [start, end] = counted(offsets);
    json!({"id": "a", "text": TEXT, "label": [[start, end, "Gait"]]})
}

fn doccano_record(offsets: Offsets) -> Value {
    let mut record = own_record(offsets);
    record["Comments"] = json!([]);
    record
}

const RIGHT: [&str; 1] = ["a: walking outdoors=Gait"];

#[test]
fn a_quote_settles_the_unit() {
    for &offsets in Offsets::VARIANTS {
        let [start, end] = counted(offsets);
        let annotation = format!("T1\tGait {start} {end}\t{QUOTE}");
        assert_eq!(check(&[("a.txt", TEXT), ("a.ann", &annotation)], &RIGHT), "");
    }
}

#[test]
fn without_a_quote_word_edges_do_and_the_reading_is_told() {
    let told =
        ["as code points: 1", "as UTF-16 units: 1", "as code points with a CRLF as one", "as UTF-16 units with a"];
    for (&offsets, told) in Offsets::VARIANTS.iter().zip(told) {
        assert_holds(&check(&[("a.jsonl", &doccano_record(offsets).to_string())], &RIGHT), told);
    }
}

#[test]
fn without_word_edges_the_tool_does() {
    let text = "🙂患者可以行走十米";
    let doccano = json!({"id": "a", "text": text, "entities": [{"start_offset": 6, "end_offset": 8, "label": "Gait"}]});
    check(&[("a.jsonl", &doccano.to_string())], &["a: 行走=Gait"]);
    let label_studio = json!([{"id": "a", "text": text, "label": [{"start": 5, "end": 7, "labels": ["Gait"]}]}]);
    check(&[("a.json", &label_studio.to_string())], &["a: 行走=Gait"]);
}

#[test]
fn a_file_s_clear_documents_decide_for_its_unclear_ones() {
    let unclear = json!({"id": "b", "text": "a\r\n\r\nb c d", "label": [[5, 6, "X"]], "Comments": []});
    check(&[("a.jsonl", &unclear.to_string())], &["b: b=X"]);
    let both = format!("{unclear}\n{}", doccano_record(Offsets::Utf16CrlfAsOne));
    check(&[("a.jsonl", &both)], &["b: c=X", RIGHT[0]]);
}

#[test]
fn our_own_records_stay_in_code_points_unless_told() {
    assert_eq!(check(&[("a.jsonl", &own_record(Offsets::CodePoints).to_string())], &RIGHT), "");
    let notices = check(&[("a.jsonl", &own_record(Offsets::Utf16).to_string())], &["a: king outdoors ha=Gait"]);
    assert_holds(&notices, "would not if their offsets counted otherwise: 1 (a.jsonl, line 1, as utf-16)");
    let past_the_end = json!({"text": "🙂 up", "label": [[3, 5, "X"]]}).to_string();
    assert_eq!(refused(&[("a.jsonl", past_the_end)], "ends past"), Some(Remedy::NameOffsets));
    for &offsets in Offsets::VARIANTS {
        let reading = ReadOptions { offsets: Some(offsets), ..ReadOptions::default() };
        assert_eq!(check_with(&reading, &[("a.jsonl", &own_record(offsets).to_string())], &RIGHT), "");
    }
}

#[test]
fn a_named_unit_overrides_word_edges_but_not_a_format_s_own() {
    let reading = ReadOptions { offsets: Some(Offsets::Utf16), ..ReadOptions::default() };
    let record = doccano_record(Offsets::CodePoints).to_string();
    check_with(&reading, &[("a.jsonl", &record)], &["a: gs walking outdo=Gait"]);
    check_with(&reading, &[("a.conll", "🙂 O\nup B-X\n")], &["a-1: up=X"]);
}
