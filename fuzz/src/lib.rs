//! The parsers under fuzzing. They are compiled from the package's source, which keeps them out of its
//! public API and the encoders out of this build.
#![allow(dead_code)]

#[path = "../../src/analysis/mod.rs"]
mod analysis;
#[path = "../../src/corpus/mod.rs"]
mod corpus;
#[path = "../../src/formats/mod.rs"]
mod formats;
#[path = "../../src/kd/mod.rs"]
mod kd;
#[path = "../../src/model/encoder/pickle.rs"]
mod pickle;
#[path = "../../src/scores/mod.rs"]
mod scores;
#[path = "../../src/model/features/vectors.rs"]
mod vectors;

use analysis::settings::Choices;
use formats::file::File;
use formats::spans::Unit;
use formats::{ReadOptions, brat, conll, hare_tsv, jsonl, label_studio, predictions, source};

/// Reads `bytes` as the files `names`, split at zero bytes, and puts whatever is accepted to use.
pub fn read(names: &[&str], format: &str, bytes: &[u8]) {
    let parts = bytes.splitn(names.len(), |&byte| byte == 0);
    let files: Vec<File> = names.iter().zip(parts).map(|(name, part)| File::in_memory(name, part)).collect();
    for format in [format.parse().ok(), None] {
        let reading = ReadOptions { format, tag_names: vec!["O".into(), "B-X".into()], ..ReadOptions::default() };
        let Ok(scores) = source::read_all(files.clone(), None, &reading) else { continue };
        for scored in &scores.documents {
            let (document, notices) = (&scored.document, &reading.notices);
            jsonl::line(document, jsonl::Layout::Prodigy, notices);
            label_studio::task(document, None, Unit::Utf16, notices);
            brat::Writer::default().files(document, notices);
            conll::document(document, notices);
            for (set, annotation) in scores.sets.iter().zip(&scored.annotations) {
                let settings = Choices::default().settings(set);
                annotation
                    .iter()
                    .for_each(|annotation| drop(predictions::segments(document, annotation, set, &settings)));
            }
        }
    }
}

pub fn transitions(bytes: &[u8]) {
    let _ = hare_tsv::transitions(&File::in_memory("transitions.txt", bytes), &Default::default());
}

/// An eHealth-KD input, gold and submission, split at zero bytes.
pub fn submission(bytes: &[u8]) {
    let outputs = ["gold", "submit"]
        .into_iter()
        .flat_map(|side| "ABC".chars().map(move |subtask| format!("{side}/output_{subtask}_t.txt")));
    let names = ["input_t.txt".to_owned()].into_iter().chain(outputs);
    let files = names.zip(bytes.split(|&byte| byte == 0)).map(|(name, part)| File::in_memory(&name, part)).collect();
    let Some(Ok(bundle)) = kd::bundle::Bundle::from_opened(&[files], &Default::default()) else { return };
    kd::sentences::as_scores(&bundle);
    for scenario in kd::Scenario::ALL {
        let judged = bundle.judge(scenario, scores::score::Score::HALF);
        kd::report::details(&judged, scenario);
        kd::report::by_label(&judged, scenario);
    }
}

/// Word vectors, and a pickled checkpoint.
pub fn weights(bytes: &[u8]) {
    pickle::read(&mut &bytes[..]);
    if let Ok(mut vectors) = vectors::Vectors::open(std::io::Cursor::new(bytes)) {
        let _ = ["the", "walks", "é"].map(|word| vectors.get(word));
    }
}
