//! `compare` on files small enough to work out by hand. `tests/python` checks it against SciPy and others.

use serde_json::{Value, json};

use crate::corpus::{by_word, scores_file};
use crate::support::*;

/// Judged at its threshold of 0.3, set `b` errs only on "well".
fn documents() -> Vec<Value> {
    let document = |id, patient, text, gold: &[(usize, usize)], a: &[f64], b: &[f64]| {
        let spans: Value = gold.iter().map(|(start, end)| json!([start, end, "Mobility"])).collect();
        let sets = json!({"a": by_word(text, a), "b": by_word(text, b)});
        json!({"id": id, "text": text, "meta": {"patient": patient}, "gold": {"spans": spans}, "sets": sets})
    };
    vec![
        document("1", "P1", "She walks very far", &[(4, 18)], &[0.1, 0.9, 0.2, 0.8], &[0.1, 0.9, 0.4, 0.8]),
        document("2", "P1", "He limps and sleeps", &[(3, 8)], &[0.1, 0.05, 0.1, 0.7], &[0.1, 0.6, 0.1, 0.2]),
        document("3", "P2", "She Sleeps well", &[], &[0.1, 0.6, 0.1], &[0.1, 0.1, 0.35]),
        document("4", "P2", "He sits then runs", &[(3, 7), (13, 17)], &[0.1, 0.9, 0.1, 0.9], &[0.1, 0.9, 0.1, 0.9]),
    ]
}

fn with_sets(documents: &[Value]) -> Dir {
    let dir = Dir::new();
    let sets = json!([{"name": "a"}, {"name": "b", "recommended": {"threshold": 0.3}}]);
    dir.write("s.json", scores_file(sets, documents));
    dir
}

#[test]
fn each_set_is_judged_at_its_own_settings() {
    let dir = with_sets(&documents());
    let report = dir.json("compare s.json -k 2");
    let a = json!({
        "set": "a", "threshold": 0.5, "f2": 4.0 / 6.0, "exact_precision": 2.0 / 6.0, "exact_recall": 0.5,
        "overlap_precision": 4.0 / 6.0, "overlap_recall": 0.75, "recall_at_2": 2.0 / 3.0,
    });
    let b = json!({"set": "b", "threshold": 0.3, "f2": 30.0 / 31.0, "exact_precision": 0.8, "exact_recall": 1});
    assert_rows(&report["sets"], json!([a, b]));
    assert_figures(&report, &json!({"a": "a", "b": "b", "paired_documents": 4}));
    assert_figures(&report["f2"], &json!({"delta": 30.0 / 31.0 - 4.0 / 6.0}));
    let [first, second] = ["a", "b"].map(|set| number(&dir.json(&format!("eval s.json --set {set}"))["spearman"]));
    assert!(first < second);
    assert_figures(&report["spearman"], &json!({"delta": second - first}));

    let (forward, reversed) = (&report["f2"], dir.json("compare s.json --set b --set a"));
    let [delta, low, high] = ["delta", "high", "low"].map(|key| -number(&forward[key]));
    assert_figures(&reversed["f2"], &json!({"delta": delta, "low": low, "high": high}));
    ["0.968", "0.301", "resampled by patient"]
        .iter()
        .for_each(|part| assert_holds(&dir.run("compare s.json").stdout, part));
}

#[test]
fn shared_settings_are_the_first_sets() {
    let dir = with_sets(&documents());
    for (options, threshold, f2) in [
        ("--shared", 0.5, [4.0 / 6.0, 25.0 / 29.0]),
        ("--shared --set b --set a", 0.3, [30.0 / 31.0, 4.0 / 6.0]),
        ("--threshold 0.85", 0.85, [15.0 / 27.0; 2]),
    ] {
        let rows = f2.map(|f2| json!({"threshold": threshold, "f2": f2}));
        assert_rows(&dir.json(&format!("compare s.json {options}"))["sets"], json!(rows));
    }
}

#[test]
fn a_set_differs_from_itself_by_exactly_zero() {
    let dir = with_sets(&documents());
    for sets in [
        "s.json --set b --set b",
        "s.json s.json --set a --set a-2",
        "s.json s.json --set b --set b-2 --group-by patient",
    ] {
        let report = dir.json(&format!("compare {sets} --disagreement 1"));
        for figure in ["f2", "spearman"] {
            assert_eq!(report[figure], json!({"delta": 0.0, "low": 0.0, "high": 0.0}), "{figure} of {sets}");
        }
        assert_rows(&report["disagreement"], json!([{"first_only": 0, "second_only": 0}]));
    }
}

#[test]
fn grouped_copies_add_no_certainty() {
    let copy = |(at, mut document): (usize, Value)| {
        document["meta"]["original"] = std::mem::replace(&mut document["id"], json!(format!("copy-{at}")));
        document
    };
    let copies = with_sets(&documents().into_iter().cycle().take(40).enumerate().map(copy).collect::<Vec<_>>());
    let (originals, apart) =
        (with_sets(&documents()).json("compare s.json --group-by="), copies.json("compare s.json --group-by="));
    assert_figures(&copies.json("compare s.json")["f2"], &with_sets(&documents()).json("compare s.json")["f2"]);
    assert_figures(&copies.json("compare s.json --group-by original")["f2"], &originals["f2"]);
    let width = |report: &Value| number(&report["f2"]["high"]) - number(&report["f2"]["low"]);
    assert!(width(&apart) < width(&originals) / 2.0, "{apart} against {originals}");

    assert_eq!(copies.json("compare s.json --group-by="), apart);
    assert_ne!(copies.json("compare s.json --group-by= --seed 2")["f2"], apart["f2"]);
}

#[test]
fn one_group_gives_no_interval() {
    let report = with_sets(&documents()[..2]).json("compare s.json --group-by patient");
    assert_figures(&report["f2"], &json!({"delta": 1.0 - 10.0 / 19.0, "low": null, "high": null}));
}

#[test]
fn only_documents_with_gold_and_both_sets_are_paired() {
    let mut documents = documents();
    documents[1]["gold"] = Value::Null;
    documents[2]["sets"].as_object_mut().unwrap().remove("a");
    assert_eq!(with_sets(&documents).json("compare s.json")["paired_documents"], 3);
    let report = with_sets(&documents).json("compare s.json --scored-only");
    assert_eq!(report["paired_documents"], 2);
    assert_figures(&report["f2"], &json!({"delta": 1.0 - 20.0 / 24.0}));
}

#[test]
fn buckets_split_the_figures() {
    let dir = with_sets(&documents());
    let check = |options: &str, rows| assert_rows(&dir.json(&format!("compare s.json {options}"))["buckets"], rows);
    let by_patient = json!([
        {"bucket": "P1", "set": "a", "documents": 2, "gold_tokens": 4, "precision": 2.0 / 3.0, "recall": 0.5},
        {"bucket": "P1", "set": "b", "documents": 2, "gold_tokens": 4, "precision": 1, "recall": 1},
        {"bucket": "P2", "set": "a", "documents": 2, "gold_tokens": 2, "precision": 2.0 / 3.0, "recall": 1},
        {"bucket": "P2", "set": "b", "documents": 2, "gold_tokens": 2, "precision": 2.0 / 3.0, "recall": 1},
    ]);
    check("--by patient", by_patient);
    let by_span_length = json!([
        {"bucket": "1 token", "segments": 6, "gold_segments": 3, "exact_recall": 2.0 / 3.0},
        {"bucket": "3–5 tokens", "segments": 0, "gold_segments": 1, "exact_recall": 0, "overlap_recall": 1},
    ]);
    check("--set a --by span-length", by_span_length);
    check("--set a --by document-length", json!([{"bucket": "1–50 tokens", "documents": 4, "f2": 4.0 / 6.0}]));
}

#[test]
fn errors_come_most_confident_first_or_by_word() {
    let dir = with_sets(&documents());
    let expected = json!([
        {"set": "a", "id": "2", "kind": "missed", "confidence": 0.95, "context": "He [limps] and sleeps"},
        {"set": "a", "id": "1", "kind": "boundary", "confidence": 0.8, "word": "very", "start": 4, "end": 9},
        {"set": "a", "id": "1", "kind": "boundary", "confidence": 0.8, "word": "very", "start": 15, "end": 18},
        {"set": "a", "id": "2", "kind": "spurious", "confidence": 0.7, "word": "sleeps"},
        {"set": "b", "id": "3", "kind": "spurious", "confidence": 0.35, "word": "well"},
    ]);
    assert_rows(&dir.json("compare s.json --errors 4")["errors"], expected);
    let grouped = dir.json("compare s.json --set a --errors 9 --by-word");
    assert_eq!(column(&grouped["errors"], "word"), ["very", "very", "sleeps", "sleeps", "limps"]);
}

#[test]
fn reliability_sets_scores_against_the_share_of_gold() {
    let report = with_sets(&documents()).json("compare s.json --set a --reliability");
    let bins = items(&report["reliability"]);
    assert_eq!(bins.iter().map(|bin| number(&bin["tokens"])).sum::<f64>(), 15.0);
    assert_figures(&bins[1], &json!({"mean_score": 0.1, "gold_share": 0, "tokens": 7}));
    assert_figures(bins.last().unwrap(), &json!({"mean_score": 0.9, "gold_share": 1, "tokens": 3}));
}

#[test]
fn sets_with_different_tokens_disagree_by_character() {
    let (mut documents, text) = (documents(), "🙂 walked 50ft");
    // Set `a` takes "walked", and set `b` takes "ed 50".
    let pieces = json!({"starts": [2, 6, 9, 11], "ends": [6, 8, 11, 13], "scores": [0.1, 0.9, 0.9, 0.1]});
    documents.push(json!({"id": "5", "text": text, "sets": {"a": by_word(text, &[0.1, 0.9, 0.1]), "b": pieces}}));
    let rows = [("2", 6, 5), ("3", 6, 4), ("5", 4, 2), ("1", 0, 4)];
    let rows = rows.map(|(id, first, second)| json!({"id": id, "first_only": first, "second_only": second}));
    assert_rows(&with_sets(&documents).json("compare s.json --disagreement 4")["disagreement"], json!(rows));
}

#[test]
fn the_best_settings_give_their_figure_in_eval() {
    let dir = with_sets(&documents());
    for goal in ["f2", "spearman"] {
        let report = dir.json(&format!("compare s.json --find-best {goal}"));
        assert_eq!(column(&report["best"], "set"), ["a", "b"]);
        for (best, usual) in items(&report["best"]).iter().zip(items(&report["sets"])) {
            let flags = ["set", "threshold", "blanks", "smoothing"].map(|key| format!("--{key}={}", best[key]));
            let found = dir.json(&format!("eval s.json {}", flags.join(" ").replace('"', "")));
            assert_figures(&found, &json!({goal: best["in_sample"]}));
            assert!(number(&best["in_sample"]) > number(&usual[goal]), "{best} should beat {usual}");
        }
    }
}

#[test]
fn the_cross_validated_figure_exposes_a_lucky_threshold() {
    // Only a threshold of 0.5 suits the first patient's two notes, and no other note asks for it.
    let note = |at: usize| {
        let text = format!("walks day{at}");
        let sets = json!({"a": by_word(&text, if at < 2 { &[0.5, 0.49] } else { &[0.9, 0.1] })});
        let (meta, gold) = (json!({"patient": at.max(1)}), json!({"spans": [[0, 5, "Mobility"]]}));
        json!({"id": at, "text": text, "meta": meta, "gold": gold, "sets": sets})
    };
    let (dir, search) = (with_sets(&[0, 1, 2, 3, 4].map(note)), "compare s.json --set a --find-best f2");
    assert_rows(
        &dir.json(&format!("{search} --group-by="))["best"],
        json!([{"threshold": 0.5, "in_sample": 1, "cross_validated": 1}]),
    );
    let grouped = &dir.json(search)["best"][0];
    assert_figures(grouped, &json!({"threshold": 0.5, "in_sample": 1}));
    assert!(number(&grouped["cross_validated"]) < 1.0, "{grouped}");
}

#[test]
fn compare_refuses_what_it_cannot_judge() {
    let mut documents = documents();
    let dir = with_sets(&documents);
    dir.refuses("compare s.json --set c", &["\"c\"", "\"a\", \"b\""]);
    dir.refuses("compare s.json --group-by ward", &["\"ward\""]);
    dir.refuses("compare s.json --by ward", &["\"ward\"", "span-length"]);
    dir.refuses("compare s.json --set a --disagreement 1", &["two sets"]);
    documents.iter_mut().for_each(|document| document["gold"] = Value::Null);
    with_sets(&documents).refuses("compare s.json", &["no gold", "--gold"]);
}

#[test]
fn the_verdict_names_the_better_set_in_either_order() {
    let copy = |(at, mut document): (usize, Value)| {
        document["id"] = json!(at);
        document["meta"]["patient"] = json!(format!("P{at}"));
        document
    };
    let dir = with_sets(&documents().into_iter().cycle().take(40).enumerate().map(copy).collect::<Vec<_>>());
    for (sets, column) in [("--set a --set b", "b less a"), ("--set b --set a", "a less b")] {
        let printed = dir.run(&format!("compare s.json {sets} --disagreement 1")).stdout;
        assert_holds(&printed, column);
        assert_holds(&printed, "b is better");
        assert!(!printed.contains("a is better") && !printed.contains("First only"), "{printed}");
    }
}

#[test]
fn one_group_gives_no_verdict() {
    let printed = with_sets(&documents()[..2]).run("compare s.json --group-by patient").stdout;
    assert_holds(&printed, "only one patient to resample");
    assert!(!printed.contains("no clear difference"), "{printed}");
}

#[test]
fn sets_judged_against_different_gold_get_no_verdict() {
    let dir = Dir::new();
    let sets = json!([{"name": "a"}, {"name": "b", "labels": [{"name": "relevant", "gold_labels": ["Pain"]}]}]);
    dir.write("s.json", scores_file(sets, &documents()));
    assert_eq!(dir.json("compare s.json")["same_gold"], false);
    assert_holds(&dir.run("compare s.json").stdout, "not comparable");
    assert_eq!(with_sets(&documents()).json("compare s.json")["same_gold"], true);
}

#[test]
fn numeric_buckets_sort_by_size() {
    let mut documents = documents();
    for (document, age) in documents.iter_mut().zip([json!(10), json!(9), json!("100"), json!(9.5)]) {
        document["meta"]["age"] = age;
    }
    let report = with_sets(&documents).json("compare s.json --set a --by age");
    assert_eq!(column(&report["buckets"], "bucket"), ["9", "9.5", "10", "100"]);
}

#[test]
fn the_interval_and_the_folds_are_the_same_in_any_order_and_under_any_names() {
    let text = "He walks and then sits";
    let mut random = fastrand::Rng::with_seed(5);
    let mut scores = || by_word(text, &[(); 5].map(|()| f64::from(random.u8(..10)) / 10.0));
    let mut documents: Vec<Value> = (0..30)
        .map(|id| {
            let sets = json!({"a": scores(), "b": scores()});
            json!({"id": id.to_string(), "text": text, "gold": {"spans": [[3, 8, "Mobility"]]}, "sets": sets})
        })
        .collect();
    let compared = |documents: &[Value]| with_sets(documents).json("compare s.json --find-best f2");
    let expected = compared(&documents);
    assert!(number(&expected["f2"]["low"]) < number(&expected["f2"]["high"]));
    for _ in 0..4 {
        random.shuffle(&mut documents);
        for (at, document) in documents.iter_mut().enumerate() {
            document["id"] = json!(format!("note {at}"));
        }
        let report = compared(&documents);
        assert_eq!((&report["f2"], &report["best"]), (&expected["f2"], &expected["best"]));
    }
}
