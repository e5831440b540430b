//! What version 2 of scores and of models wrote opens whole.

use flate2::read::GzDecoder;
use serde_json::json;

use crate::support::{Dir, assert_figures, token_scores};

#[test]
fn listed_entities_are_kept() {
    let dir = Dir::new();
    dir.fixture("v2/scores.json");
    assert_figures(&dir.json("eval scores.json")["entities"], &json!({"predicted": 4, "gold": 4, "right": 2}));
    dir.run("merge scores.json -o again.json");
    dir.assert_same("scores.json", "again.json");
}

#[test]
fn a_model_with_a_sentence_path_scores_as_it_did() {
    let dir = Dir::new();
    dir.fixture("v2/long");
    let mut weights = Vec::new();
    std::io::copy(&mut GzDecoder::new(&dir.bytes("long/weights.safetensors.gz")[..]), &mut weights).unwrap();
    dir.write("long/weights.safetensors", weights);
    dir.run("predict long long/scores.json -o now.json");
    for label in ["Date", "Law"] {
        let scores =
            |file: &str| token_scores(&dir.run(&format!("convert {file} --to hare-tsv --labels {label} -o -")).stdout);
        let (then, now) = (scores("long/scores.json"), scores("now.json"));
        assert!(then.len() == now.len() && then.iter().any(|&score| score > 0.5));
        assert!(then.iter().zip(now).all(|(then, now)| (then - now).abs() < 1e-3), "{label}");
    }
}
