use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::CompactEncoder;
use crate::Quiet;
use crate::encoder::sentence_model::{SentenceModel, word_pieces};
use crate::nn::matrix::{Matrix, add, dot};
use crate::pretrained::cache::Cache;
use crate::pretrained::sentence_vectors::SentenceEncoder;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/encoders").join(name)
}

fn load(folder: &Path) -> crate::Result<SentenceEncoder> {
    SentenceEncoder::load(folder.to_str().unwrap(), &Quiet)
}

/// The tiny BERT, with one more file.
fn bert_with(file: &str, content: &Value) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for entry in fs::read_dir(fixture("bert")).unwrap().flatten() {
        fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    fs::create_dir(folder.path().join("1_Pooling")).unwrap();
    fs::write(folder.path().join(file), content.to_string()).unwrap();
    folder
}

/// A text, and the last states that `transformers` gives its pieces.
fn expected(name: &str) -> (String, Vec<Vec<f32>>) {
    let json: Value = serde_json::from_slice(&fs::read(fixture(name).join("expected.json")).unwrap()).unwrap();
    (json["text"].as_str().unwrap().to_owned(), serde_json::from_value(json["hidden"][3].clone()).unwrap())
}

fn cosine(a: &[f32], b: &[f32]) -> f32 {
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}

#[test]
fn a_vector_is_the_mean_of_the_states_of_transformers() {
    for name in ["bert", "distilbert", "roberta", "xlm-roberta", "bert-legacy"] {
        let (text, states) = expected(name);
        let mut sum = vec![0.0; states[0].len()];
        states.iter().for_each(|state| add(&mut sum, state));
        let found = load(&fixture(name)).unwrap().encode(&[&text], &Quiet).unwrap().data;
        assert!(cosine(&found, &sum) > 0.998, "{name}: {}", cosine(&found, &sum));
        assert!((dot(&found, &found) - 1.0).abs() < 1e-5);
    }
}

#[test]
fn a_model_pools_as_it_says_or_is_refused() {
    let (text, states) = expected("bert");
    let first = json!({"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false});
    let found = load(bert_with("1_Pooling/config.json", &first).path()).unwrap().encode(&[&text], &Quiet).unwrap();
    assert!(cosine(&found.data, &states[0]) > 0.998);
    for (file, content, words) in [
        ("1_Pooling/config.json", json!({"pooling_mode_max_tokens": true}), "max_tokens"),
        ("modules.json", json!([{"type": "sentence_transformers.models.Dense"}]), "\"Dense\" module"),
    ] {
        let error = load(bert_with(file, &content).path()).err().unwrap().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn all_of_a_long_text_counts() {
    let folder = bert_with("sentence_bert_config.json", &json!({"max_seq_length": 12}));
    let [start, end] = ["the ".repeat(10), ". ".repeat(10)];
    let vectors = load(folder.path()).unwrap().encode(&[&start, &end, &format!("{start}{end}"), ""], &Quiet).unwrap();
    let apart = cosine(vectors.row(0), vectors.row(1));
    assert!(apart < 0.99);
    assert!((0..2).all(|half| cosine(vectors.row(half), vectors.row(2)) > apart + 1e-3));
    assert!(vectors.data.iter().all(|value| value.is_finite()));
}

#[test]
fn a_page_gives_the_native_vectors_in_any_batch() {
    let compact = |name| SentenceModel::load(fixture(name).to_str().unwrap(), &Quiet).unwrap().into_compact_bytes();
    let bytes = compact("bert").unwrap();
    let page = CompactEncoder::from_bytes(&bytes).unwrap();
    let native = load(&fixture("bert")).unwrap();
    let long = "the walk. ".repeat(90);
    let texts = ["the walk", &long, "", "行 walk"];
    let one_by_one: Vec<Matrix> = texts.iter().map(|text| page.encode(&[text])).collect();
    assert_eq!(
        native.encode(&texts, &Quiet).unwrap(),
        Matrix::from_rows(native.width(), one_by_one.iter().map(|one| one.row(0)))
    );
    assert_eq!(page.name(), native.name);
    assert!(page.name().starts_with("bert ("));

    assert!(CompactEncoder::from_bytes(&bytes[..bytes.len() / 2]).is_err());
    assert!(compact("roberta").unwrap_err().to_string().contains("cannot run in a page"));
}

#[test]
fn words_are_split_as_the_tokenizers_crate_splits_them() {
    use tokenizers::normalizers::BertNormalizer;
    let signs: Vec<char> =
        "thewalkTHE  \t\n.,'[#é\u{301}İΣς行한—\u{a0}\u{85}\u{b}\u{7}\u{0}\u{200b}\u{fffd}\u{e000}$😀".chars().collect();
    let mut rng = fastrand::Rng::with_seed(3);
    let mut tokenizer = tokenizers::Tokenizer::from_file(fixture("bert/tokenizer.json")).unwrap();
    tokenizer.set_encode_special_tokens(true);
    for settings in 0..16 {
        let is_set = |bit: u8| settings >> bit & 1 == 1;
        tokenizer.with_normalizer(Some(BertNormalizer::new(is_set(0), is_set(1), Some(is_set(2)), is_set(3))));
        let own = word_pieces(&tokenizer).unwrap();
        let random = (0..60).map(|_| (0..12).map(|_| signs[rng.usize(..signs.len())]).collect());
        for text in random.chain(["the [SEP] walks ##s".to_owned(), "a".repeat(100), "a".repeat(101)]) {
            assert_eq!(own.pieces(&text), tokenizer.encode(&*text, false).unwrap().get_ids(), "{text:?} {settings}");
        }
    }
}

#[test]
fn the_cache_goes_by_model_and_text_and_holds_no_text() {
    let home = tempfile::tempdir().unwrap();
    let cache = Cache::new(home.path().join("vectors"), u64::MAX);
    let run = |name: &str, texts: &[&str]| {
        let texts: Vec<String> = texts.iter().map(|&text| text.to_owned()).collect();
        let mut vectors = std::collections::BTreeMap::new();
        let take = |text: &str, vector: &[f32]| assert!(vectors.insert(text.to_owned(), vector.to_vec()).is_none());
        (load(&fixture(name)).unwrap().encode_cached(&texts, &cache, &Quiet, take).unwrap(), vectors)
    };
    let (made, first) = run("bert", &["the walk", "walk", "the walk"]);
    assert_eq!((made, first.len()), (2, 2));
    assert_eq!(run("bert", &["walk", "the walk"]), (0, first.clone()));

    let file = cache.files().remove(0).path;
    let mut bytes = fs::read(&file).unwrap();
    assert!(!bytes.windows(4).any(|window| window == b"walk"));
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(&file, bytes).unwrap();
    assert_eq!(run("bert", &["the walk", "walk"]), (2, first));
    assert_eq!(run("bert", &["the", "walk"]).0, 1);
    assert_eq!(run("distilbert", &["walk"]).0, 1);
}
