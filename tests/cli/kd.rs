//! eHealth-KD: the baseline and our system, from `kd train` through `kd predict` to `kd score`.

use std::collections::BTreeSet;

use serde_json::json;

use crate::corpus::{below, rng};
use crate::support::*;

const SUBMISSION: [&str; 6] = [
    "scenario1-ABC/output_A_salud.txt",
    "scenario1-ABC/output_B_salud.txt",
    "scenario1-ABC/output_C_salud.txt",
    "scenario2-BC/output_B_salud.txt",
    "scenario2-BC/output_C_salud.txt",
    "scenario3-C/output_C_salud.txt",
];
const SYSTEM: &str = "--encoder bert --layers 2 --epochs 30";

/// Sentences of a subject, an action and a target.
#[derive(Default)]
struct Topic {
    text: String,
    /// Id, start, end and class.
    phrases: Vec<(usize, usize, usize, &'static str)>,
    relations: Vec<(&'static str, usize, usize)>,
}

impl Topic {
    /// Ids run 100, 103, 106 and so on, so that they differ from any that `hare` makes.
    fn new(name: &str, sentences: usize) -> Self {
        let mut topic = Self::default();
        let mut rng = rng(name);
        for _ in 0..sentences {
            let mut pick = |words: [&'static str; 2]| words[below(&mut rng, 2)];
            topic.text += pick(["El ", "Hoy el "]);
            let subject = topic.add(pick(["niño", "médico"]), "Concept", " ");
            let action = topic.add(pick(["toma", "evita"]), "Action", pick([" la ", " una "]));
            let target = topic.add(pick(["infusión", "vacuna"]), "Concept", ".\n");
            topic.relations.extend([("subject", action, subject), ("target", action, target)]);
        }
        topic
    }

    fn add(&mut self, word: &str, class: &'static str, then: &str) -> usize {
        let id = 100 + 3 * self.phrases.len();
        let start = self.text.chars().count();
        self.phrases.push((id, start, start + word.chars().count(), class));
        self.text.extend([word, then]);
        id
    }

    fn write_subtasks(&self, dir: &Dir, folder: &str, subtasks: &str) {
        for subtask in subtasks.chars() {
            let content: String = match subtask {
                'A' => self.phrases.iter().map(|(id, start, end, _)| format!("{id}\t{start}\t{end}\n")).collect(),
                'B' => self.phrases.iter().map(|(id, .., class)| format!("{id}\t{class}\n")).collect(),
                _ => self.relations.iter().map(|(label, from, to)| format!("{label}\t{from}\t{to}\n")).collect(),
            };
            dir.write(&format!("{folder}/output_{subtask}_salud.txt"), content);
        }
    }

    fn write_labelled(&self, dir: &Dir, folder: &str) {
        dir.write(&format!("{folder}/input/input_salud.txt"), &self.text);
        self.write_subtasks(dir, &format!("{folder}/gold"), "ABC");
    }

    fn write_scenarios(&self, dir: &Dir, folder: &str) {
        for (scenario, given) in [("scenario1-ABC", ""), ("scenario2-BC", "A"), ("scenario3-C", "AB")] {
            dir.write(&format!("{folder}/input/{scenario}/input_salud.txt"), &self.text);
            self.write_subtasks(dir, &format!("{folder}/input/{scenario}"), given);
        }
    }

    fn write_brat(&self, dir: &Dir, folder: &str) {
        let spans = self.phrases.iter().map(|&(id, start, end, class)| {
            format!("T{id}\t{class} {start} {end}\t{}\n", self.text.chars().take(end).skip(start).collect::<String>())
        });
        let links = (1..).zip(&self.relations);
        let links = links.map(|(id, (label, from, to))| format!("R{id}\t{label} Arg1:T{from} Arg2:T{to}\n"));
        dir.write(&format!("{folder}/salud.ann"), spans.chain(links).collect::<String>());
        dir.write(&format!("{folder}/salud.txt"), &self.text);
    }
}

/// Holds `training`, `develop`, and develop's text in the organisers' layout as `test`.
fn with_topics() -> Dir {
    let dir = Dir::new();
    let develop = Topic::new("develop", 5);
    Topic::new("training", 40).write_labelled(&dir, "training");
    develop.write_labelled(&dir, "develop");
    develop.write_scenarios(&dir, "test");
    dir.fixture("encoders/bert");
    dir
}

fn assert_same_submission(dir: &Dir, a: &str, b: &str) {
    assert_eq!(dir.files(a), dir.files(b));
    for file in dir.files(a).iter() {
        dir.assert_same(&format!("{a}/{file}"), &format!("{b}/{file}"));
    }
}

/// Checks `model`'s submission for develop, whichever way that is laid out.
fn check_predicts(dir: &Dir) {
    dir.run("kd predict model develop -o submission");
    assert_eq!(dir.files("submission"), SUBMISSION);
    let report = dir.json("kd score develop/gold submission");
    assert_figures(&report, &json!({"abc_f1": 1, "bc_f1": 1, "c_f1": 1, "macro": 1}));
    assert_figures(&report["scenario1"], &json!({"correct_A": 15, "correct_B": 15, "correct_C": 10}));

    let ids = |file: &str| -> BTreeSet<usize> {
        let content = dir.read(&format!("submission/{file}"));
        let fields = content.lines().flat_map(|line| line.split('\t').take(if file.contains("_A_") { 1 } else { 3 }));
        fields.filter_map(|field| field.parse().ok()).collect()
    };
    let made = ids(SUBMISSION[0]);
    let given = (0..15).map(|at| 100 + 3 * at).collect::<BTreeSet<_>>();
    assert_eq!((made.len(), made.first()), (15, Some(&1)));
    for file in SUBMISSION[1..3].iter() {
        assert_eq!(ids(file), made, "{file}");
    }
    for file in SUBMISSION[3..].iter() {
        assert_eq!(ids(file), given, "{file}");
    }

    // `test` has no gold beyond what each scenario is given, so equal answers show that none was read.
    dir.run("kd predict model test -o from-scenarios");
    assert_same_submission(dir, "submission", "from-scenarios");
}

#[test]
fn the_baseline_repeats_what_it_has_seen() {
    let dir = with_topics();
    assert_holds(&dir.run("kd train training --baseline -o model").stderr, "training text");
    check_predicts(&dir);

    dir.write("new/input_salud.txt", "El NIÑO bebe la vacuna.\nToma agua.\n");
    assert_holds(&dir.run("kd predict model new -o submission").stderr, "scenarios left out");
    assert_eq!(dir.files("submission"), SUBMISSION[..3]);
    let written = [0, 1, 2].map(|at| dir.read(&format!("submission/{}", SUBMISSION[at])));
    // "Toma" is in another sentence, so it gets no relation.
    assert_eq!(written, ["1\t3\t7\n2\t16\t22\n3\t24\t28\n", "1\tConcept\n2\tConcept\n3\tAction\n", ""]);
}

#[test]
fn the_system_learns_phrases_classes_and_relations() {
    let dir = with_topics();
    dir.run(&format!("kd train training {SYSTEM} --seeds 2 -o model"));
    check_predicts(&dir);

    dir.refuses("kd score develop submission --threshold 0.9", &["--confidences"]);
    dir.run("kd predict model develop --confidences -o confident");
    assert_eq!(dir.json("kd score develop confident"), dir.json("kd score develop submission"));
    // The rule is learned too well to leave any doubt, so one relation is given some.
    let mut confidences = dir.read_json("confident/confidences.json");
    confidences["scenarios"][2]["salud"]["relations"][0]["confidence"] = json!(0.6);
    dir.write("confident/confidences.json", confidences.to_string());
    dir.run("kd score develop confident --threshold 0.7 --scores phrases.json");
    assert_eq!(dir.json("eval phrases.json")["threshold"], 0.7);
    for (threshold, recall) in [(0.6, 1.0), (0.61, 0.9)] {
        assert_figures(
            &dir.json(&format!("kd score develop confident --threshold {threshold}")),
            &json!({"c_rec": recall}),
        );
    }
    dir.run("kd score develop confident --scores phrases.json");
    assert_figures(&dir.json("eval phrases.json"), &json!({"documents": 5, "f1": 1}));

    dir.fixture("encoders/distilbert");
    dir.refuses("kd predict model develop --encoder distilbert -o other", &["distilbert", "different weights"]);
    dir.refuses("predict model develop/input -o scores.json", &["hare-kd-model"]);

    dir.write("blank/input_salud.txt", "");
    dir.run("kd predict model blank -o nothing");
    assert_eq!(dir.read(&format!("nothing/{}", SUBMISSION[0])), "");
}

#[test]
fn a_brat_corpus_with_relations_trains_the_same_models() {
    let dir = with_topics();
    Topic::new("training", 40).write_brat(&dir, "brat");
    for options in
        ["--baseline", "--encoder bert --epochs 1 --seeds 1", "--encoder bert --epochs 1 --seeds 1 --finetune 1"]
    {
        dir.run(&format!("kd train training {options} -o model"));
        dir.run(&format!("kd train brat {options} -o from-brat"));
        assert_same_submission(&dir, "model", "from-brat");
        assert_holds(&dir.read("from-brat/model.json"), "\"subject\"");
        dir.run("kd predict from-brat develop -o submission");
        assert_eq!(dir.read(&format!("submission/{}", SUBMISSION[3])).lines().count(), 15);
    }
}

#[test]
fn a_corpus_without_relations_gives_none() {
    let dir = with_topics();
    Topic { relations: Vec::new(), ..Topic::new("training", 10) }.write_brat(&dir, "brat");
    dir.run("kd train brat --encoder bert --epochs 1 --seeds 1 -o model");
    dir.run("kd predict model develop -o submission");
    assert_figures(&dir.json("kd score develop submission")["scenario3"], &json!({"missing_C": 10, "spurious_C": 0}));
}

#[test]
fn only_the_scenarios_that_are_present_are_answered() {
    let dir = with_topics();
    dir.run("kd train training --baseline -o model");
    dir.copy(&dir.path("test/input/scenario3-C"), "third/input/scenario3-C");
    dir.run("kd predict model third -o submission");
    assert_eq!(dir.files("submission"), SUBMISSION[5..]);
    assert_holds(&dir.run("kd score develop submission").stderr, SUBMISSION[0]);
    assert_figures(&dir.json("kd score develop submission"), &json!({"abc_f1": 0, "c_f1": 1, "macro": 1.0 / 3.0}));

    std::fs::remove_file(dir.path("third/input/scenario3-C/output_B_salud.txt")).unwrap();
    dir.refuses("kd predict model third -o submission", &["output_B_salud.txt", "missing"]);
}

#[test]
fn score_counts_each_kind_of_error() {
    let dir = Dir::new();
    dir.write("task/input/input_salud.txt", "El niño toma la vacuna hoy.\n");
    for (folder, files) in [
        ("task/gold", ["1 3 7\n2 8 12\n3 16 22\n", "1 Concept\n2 Action\n3 Concept\n", "subject 2 1\ntarget 2 3\n"]),
        (
            "ours/scenario1-ABC",
            ["7 0 7\n8 8 12\n9 23 26\n", "7 Action\n8 Action\n9 Concept\n", "subject 8 7\nis-a 8 9\n"],
        ),
    ] {
        for (subtask, content) in ["A", "B", "C"].iter().zip(files) {
            dir.write(&format!("{folder}/output_{subtask}_salud.txt"), content);
        }
    }
    let report = dir.json("kd score task/gold ours --details");
    let counts = json!({
        "correct_A": 1, "partial_A": 1, "missing_A": 1, "spurious_A": 1, "correct_B": 1, "incorrect_B": 1,
        "correct_C": 1, "missing_C": 1, "spurious_C": 1,
    });
    assert_eq!(report["scenario1"], counts);
    // Three correct and half a partial, of seven submitted and seven in gold.
    assert_figures(&report, &json!({"abc_prec": 0.5, "abc_rec": 0.5, "abc_f1": 0.5}));
    let partial = items(&report["details"]["scenario1"]["items"]).iter().find(|item| item["verdict"] == "partial");
    assert_holds(partial.unwrap()["submitted"].as_str().unwrap(), "El niño");

    dir.write("ours/scenario1-ABC/output_A_salud.txt", "7 0 7\n8 eight 12\n");
    dir.refuses("kd score task/gold ours", &["output_A_salud.txt, line 2", "ID START END"]);
}
