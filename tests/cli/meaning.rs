//! `--encoder`, with a model so small that its words can be placed by hand.

use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::json;

use crate::support::*;

/// Each piece, and the dimension that it points along.
const PIECES: [(&str, usize); 7] =
    [("[UNK]", 0), ("[CLS]", 0), ("[SEP]", 0), ("tumble", 1), ("fell", 1), ("supper", 2), ("ate", 2)];
const WIDTH: usize = 8;
/// Model-written.
const NOTES: [&str; 4] = [
    "The patient slept through the night and was not in pain.",
    "She ate all of the soup that was on the tray.",
    "He fell on the stairs when he was on his way to the ward.",
    "There is no change in the dose for the rest of the week.",
];

fn write_encoder(dir: &Dir) {
    let along = |axis: usize| (0..WIDTH).map(move |at| f32::from(at == axis));
    let tensors: [(&str, Vec<f32>); 5] = [
        ("word_embeddings.weight", PIECES.iter().flat_map(|&(_, axis)| along(axis)).collect()),
        ("position_embeddings.weight", vec![0.0; 32 * WIDTH]),
        ("token_type_embeddings.weight", vec![0.0; WIDTH]),
        ("LayerNorm.weight", [vec![0.05], vec![1.0; WIDTH - 1]].concat()),
        ("LayerNorm.bias", vec![0.0; WIDTH]),
    ];
    let views = tensors.iter().map(|(name, values)| {
        let view = TensorView::new(Dtype::F32, vec![values.len() / WIDTH, WIDTH], bytemuck::cast_slice(values));
        (format!("embeddings.{name}"), view.unwrap())
    });
    dir.write("tiny/model.safetensors", safetensors::serialize(views, None).unwrap());
    dir.write("tiny/config.json", json!({"num_hidden_layers": 0, "num_attention_heads": 1}).to_string());
    dir.write("tiny/vocab.txt", PIECES.map(|(piece, _)| piece).join("\n"));
}

fn with_notes(notes: &[&str]) -> Dir {
    let dir = Dir::new();
    write_encoder(&dir);
    let line = |(id, text): (usize, &&str)| {
        let spans = if text.contains("fell") { json!([[0, 7, "Falls"]]) } else { json!([]) };
        format!("{}\n", json!({"id": id.to_string(), "text": text, "label": spans}))
    };
    dir.write("notes.jsonl", notes.iter().enumerate().map(line).collect::<String>());
    dir
}

#[test]
fn a_query_finds_a_note_that_has_none_of_its_words() {
    let dir = with_notes(&NOTES);
    dir.refuses("find notes.jsonl --query tumble -o scores.json", &["matches"]);
    for (query, id) in [("tumble", "2"), ("supper", "1")] {
        dir.run(&format!("find notes.jsonl --query {query} --encoder tiny -o {query}.json"));
        assert_holds(
            &dir.run(&format!("rank {query}.json --top 1 --json")).stdout.replace(' ', ""),
            &format!(":\"{id}\""),
        );
        dir.run(&format!("simulate notes.jsonl --query {query} --encoder tiny --trace {query}.jsonl"));
        assert_eq!(dir.read_jsonl(&format!("{query}.jsonl"))[0]["id"], id);
    }
}

#[test]
fn vectors_are_made_once_and_cleared_with_the_cache() {
    let dir = with_notes(&NOTES);
    let find =
        |query: &str, output: &str| dir.run(&format!("find notes.jsonl --query {query} --encoder tiny -o {output}"));
    assert_holds(&find("tumble", "first.json").stderr, "Texts encoded: 5 of 5.");
    assert!(!find("tumble", "again.json").stderr.contains("encoded"));
    dir.assert_same("first.json", "again.json");
    assert_holds(&find("supper", "other.json").stderr, "Texts encoded: 1 of 5.");
    assert_holds(&dir.run("cache clear").stdout, "Removed 2 files of vectors");
    assert!(dir.files("cache/vectors").is_empty());
}

#[test]
fn another_language_is_ordered_by_its_words_alone() {
    let dir = with_notes(&[
        "La paciente se cayó en la escalera de su casa y no pudo levantarse por el dolor.",
        "El paciente comió toda la sopa que le dieron en la cena y durmió toda la noche.",
        "No hay cambios en la dosis para el resto de la semana, según lo que dijo el médico.",
    ]);
    dir.run("find notes.jsonl --query sopa -o words.json");
    let said = dir.run("find notes.jsonl --query sopa --encoder tiny -o both.json").stderr;
    assert_holds(&said, "--encoder has no effect");
    dir.assert_same("words.json", "both.json");
}

#[test]
fn a_missing_encoder_is_refused() {
    with_notes(&NOTES).refuses("find notes.jsonl --query fell --encoder no/such -o scores.json", &["no/such"]);
}
