use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::bert::Bert;
use super::elmo::Elmo;
use crate::Quiet;
use crate::input::Input;
use crate::nn::matrix::Matrix;
use crate::nn::parameters::Parameters;
use crate::nn::tape::Tape;
use crate::nn::transformer::TopLayers;
use crate::spec::{Extent, Kind, Origin, Precision, Spec};
use hare_core::corpus::Document;
use hare_core::corpus::tokens::Breaks;

/// Layer, token, dimension.
type States = Vec<Vec<Vec<f32>>>;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures").join(name)
}

fn json<T: serde::de::DeserializeOwned>(path: &Path) -> T {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

fn largest_error(found: &Matrix, expected: &[Vec<Vec<f32>>]) -> f32 {
    let rows = (0..expected[0].len()).flat_map(|token| expected.iter().flat_map(move |layer| &layer[token]));
    assert_eq!(found.data.len(), rows.clone().count());
    assert!(found.data.iter().all(|value| value.is_finite()));
    found.data.iter().zip(rows).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

fn bert(name: &str, precision: Precision, finetune: usize) -> Bert {
    let spec = Spec { precision, finetune, ..Spec::plain(Origin { kind: Kind::Bert, source: None }) };
    Bert::load(fixture(&format!("encoders/{name}")).to_str().unwrap(), &spec, &Quiet).unwrap()
}

#[test]
fn each_family_matches_transformers() {
    #[derive(Deserialize)]
    struct Expected {
        text: String,
        ids: Vec<u32>,
        hidden: States,
    }
    for name in ["bert", "distilbert", "roberta", "xlm-roberta", "bert-legacy", "roberta-zip"] {
        let expected: Expected = json(&fixture(&format!("encoders/{name}/expected.json")));
        let encoder = bert(name, Precision::F32, 0);
        let document = Document::new("", expected.text);
        let layouts = [encoder.splitter.layout(&Input::new(&document, Breaks::Line, None), Extent::Passage).unwrap()];
        assert_eq!(layouts[0].ids, expected.ids, "{name}");
        let error = largest_error(&encoder.encode(&layouts, 4).unwrap()[0], &expected.hidden);
        assert!(error < 1e-3, "{name}: {error}");

        let rounded =
            largest_error(&bert(name, Precision::Int8, 0).encode(&layouts, 3).unwrap()[0], &expected.hidden[1..]);
        assert!((1e-3..0.5).contains(&rounded), "{name} in int8: {rounded}");

        let split = bert(name, Precision::F32, 2);
        let mut parameters = Parameters::default();
        let top = TopLayers::new(&mut parameters, &split.top);
        let below = split.encode(&layouts, 1).unwrap().remove(0);
        let states = top.apply(&mut Tape::predicting(&parameters), below.into(), &layouts[0].windows);
        assert!(largest_error(&states, &expected.hidden[3..]) < 1e-3, "{name}, top layers");
    }
}

#[test]
fn long_text_is_windowed_and_no_token_is_dropped() {
    let text = format!("{} \u{7} [SEP] {}\n\u{7}", "the walk 行 ".repeat(150), "é".repeat(400));
    for name in ["bert", "roberta", "xlm-roberta"] {
        let document = Document::new("", &text);
        let encoder = bert(name, Precision::F32, 0);
        let input = Input::new(&document, Breaks::Line, None);
        let layout = encoder.splitter.layout(&input, Extent::Passage).unwrap();
        assert!(layout.windows.len() > 5 && layout.windows.iter().all(|window| window.len() <= 64));
        assert_eq!(layout.tokens.len(), input.len());
        let pieces = |token: usize| &layout.ids[layout.tokens[token].clone()];
        assert!((3..450).all(|token| pieces(token) == pieces(3 + token % 3)), "{name}");
        assert!((0..input.len()).all(|token| !pieces(token).is_empty()));
        assert_eq!(encoder.encode(std::slice::from_ref(&layout), 1).unwrap()[0].rows, layout.ids.len());
    }
}

#[test]
fn a_sentence_at_a_time_gives_the_same_pieces_in_more_windows() {
    let document = Document::new("", "The walk. The walk 行.\nthe walk");
    let encoder = bert("bert", Precision::F32, 0);
    let input = Input::new(&document, Breaks::Line, None);
    let [whole, split] =
        [Extent::Passage, Extent::Sentence].map(|extent| encoder.splitter.layout(&input, extent).unwrap());
    assert_eq!(whole.passages, [0..1, 1..2]);
    assert_eq!(split.passages, [0..2, 2..3]);
    assert!(
        (0..input.len()).all(|token| whole.ids[whole.tokens[token].clone()] == split.ids[split.tokens[token].clone()])
    );
}

#[test]
fn elmo_matches_a_plain_implementation() {
    #[derive(Deserialize)]
    struct Expected {
        words: Vec<String>,
        layers: States,
    }
    let expected: Expected = json(&fixture("elmo/expected.json"));
    let words: Vec<&str> = expected.words.iter().map(String::as_str).collect();
    let states = Elmo::load(&fixture("elmo")).unwrap().encode(&[vec!["first"], words]);
    assert!(largest_error(&Matrix::from_rows(states.cols, states.each_row().skip(1)), &expected.layers) < 1e-4);
}

#[test]
#[ignore = "needs ../shared"]
fn elmo_matches_allennlp() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/formats/elmo");
    let elmo = Elmo::load(&folder).unwrap();
    let sentences = json::<Vec<Vec<String>>>(&folder.join("sentences.json"));
    for (batch, sentences) in sentences.iter().enumerate() {
        let file = hdf5_reader::Hdf5File::open(folder.join(format!("lm_embeddings_{batch}.hdf5"))).unwrap();
        let expected = file.dataset("0").unwrap().read_array::<f32>().unwrap();
        let states = elmo.encode(&[sentences[0].split(' ').collect()]);
        for (token, row) in states.each_row().enumerate() {
            for (at, found) in row[64..].iter().enumerate() {
                assert!((found - expected[[at / 16, token, at % 16]]).abs() < 1e-4);
            }
        }
    }
}
