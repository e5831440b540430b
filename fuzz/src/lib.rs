//! What the fuzz targets do with their bytes: read them, and put whatever is accepted to use.

use std::io::Cursor;

use hare_core::analysis::predicted::segments;
use hare_core::analysis::settings::Choices;
use hare_core::corpus::Document;
use hare_core::kd::{Scenario, report, sentences};
use hare_core::scores::Scores;
use hare_core::scores::score::Score;
use hare_formats::ReadOptions;
use hare_formats::columns::{conll, transitions};
use hare_formats::input::file::File;
use hare_formats::input::notices::Notices;
use hare_formats::input::source;
use hare_formats::kd::opened;
use hare_formats::records::jsonl::{self, Layout};
use hare_formats::records::label_studio;
use hare_formats::standoff::brat;
use hare_model::encoder::pickle;
use hare_model::pretrained::vectors::Vectors;

/// `bytes` as the files `names`, split at zero bytes.
fn files(names: &[&str], bytes: &[u8]) -> Vec<File> {
    let parts = bytes.splitn(names.len(), |&byte| byte == 0);
    names.iter().zip(parts).map(|(name, part)| File::in_memory(name, part)).collect()
}

/// Reads the files as `format`, as whatever they are recognised to be, and with every option that changes a reading.
pub fn read(names: &[&str], format: &str, bytes: &[u8]) {
    let recognising = ReadOptions { tag_names: vec!["O".into(), "B-X".into()], ..ReadOptions::default() };
    let named = ReadOptions { format: format.parse().ok(), ..recognising.clone() };
    let with_options = ReadOptions {
        encoding: Some("shift_jis".into()),
        with_title: true,
        tag_columns: vec![2, 3],
        offsets: "utf-16-crlf-as-one".parse().ok(),
        empty_is_unlabelled: true,
        ..named.clone()
    };
    for reading in [named, recognising, with_options] {
        if let Ok(scores) = source::read_all(files(names, bytes), None, &reading) {
            put_to_use(&scores);
        }
    }
}

fn put_to_use(scores: &Scores) {
    for scored in &scores.documents {
        write(&scored.document);
        for (index, set) in scores.sets.iter().enumerate() {
            if let Some(annotation) = scored.annotation(index) {
                segments(&scored.document, annotation, set, &Choices::default().settings(set));
            }
        }
    }
}

fn write(document: &Document) {
    let notices = Notices::default();
    for layout in [Layout::Prodigy, Layout::DoccanoRelations] {
        jsonl::line(document, layout, &notices);
    }
    label_studio::task(document, None, &notices);
    brat::Writer::default().files(document, &notices);
    conll::document(document, &notices);
}

pub fn transitions(bytes: &[u8]) {
    let _ = transitions::read(&File::in_memory("transitions.txt", bytes), &Notices::default());
}

/// An eHealth-KD input, gold and submission.
pub fn submission(bytes: &[u8]) {
    let names = [
        "input_t.txt",
        "gold/output_A_t.txt",
        "gold/output_B_t.txt",
        "gold/output_C_t.txt",
        "submit/output_A_t.txt",
        "submit/output_B_t.txt",
        "submit/output_C_t.txt",
    ];
    let Some(Ok(bundle)) = opened::bundle(&[files(&names, bytes)], &Notices::default()) else { return };
    sentences::as_scores(&bundle);
    for scenario in Scenario::ALL {
        let judged = bundle.judge(scenario, Score::HALF);
        report::details(&judged, scenario);
        report::by_label(&judged, scenario);
    }
}

/// Word vectors, and a pickled checkpoint.
pub fn weights(bytes: &[u8]) {
    pickle::read(&mut &bytes[..]);
    if let Ok(mut vectors) = Vectors::open(Cursor::new(bytes)) {
        for word in ["the", "walks", "é"] {
            let _ = vectors.get(word);
        }
    }
}
