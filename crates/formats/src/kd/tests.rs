use crate::input::file::File;
use crate::input::notices::Notices;
use crate::kd::bundle::{self, exported};
use crate::kd::files;
use hare_core::corpus::offsets::CharRange;
use hare_core::kd::matching::{Counts, MatchKind, judge};
use hare_core::kd::*;
use hare_core::scores::score::Score;

fn annotations(contents: [&str; 3]) -> Annotations {
    let mut annotations = Annotations::default();
    for (subtask, content) in "ABC".chars().zip(contents) {
        files::parse(
            &File::in_memory("f", content.replace(';', "\r\n").as_bytes()),
            subtask,
            &mut annotations,
            &Notices::default(),
        )
        .unwrap();
    }
    annotations
}

/// Lines are separated by `;`.
#[track_caller]
fn check(gold: [&str; 3], submitted: [&str; 3], expected: &str) {
    let items = judge(&annotations(gold), &annotations(submitted));
    assert_eq!(
        items.iter().map(|item| format!("{} {}", item.subtask, item.verdict)).collect::<Vec<_>>().join(", "),
        expected
    );
}

#[test]
fn phrases_pair_in_file_order() {
    check(["1 0 5", "", ""], ["1 0 9;0 0 5", "", ""], "A correct, A spurious");
    check(["1 0 5", "", ""], ["1 5 9", "", ""], "A partial");
    check(["1 0 5", "", ""], ["1 2 2", "", ""], "A missing, A spurious");
    check(["1 0 9;2 0 5", "", ""], ["1 0 5;2 1 4", "", ""], "A partial, A missing, A spurious");
}

#[test]
fn labels_and_relations_follow_the_pairs() {
    let gold = ["1 0 5;2 7 9", "1 Concept;2 Action", "target 2 1;target 2 1"];
    check(gold, ["8 7 9;9 0 5", "8 Concept", "target 8 9"], "A correct, A correct, B incorrect, C correct, C correct");
    check(
        gold,
        ["8 7 9;9 0 5", "", "target 9 8;target 9 8"],
        "A correct, A correct, C missing, C missing, C spurious, C spurious",
    );
    let counts = Counts::of(&judge(&annotations(gold), &annotations(["8 7 8;9 20 25", "8 Action", ""])));
    assert_eq!((counts.marks("ABC").precision, counts.marks("ABC").recall), (1.5 / 3.0, 1.5 / 5.0));
}

#[test]
fn a_relation_may_name_a_phrase_as_brat_does() {
    assert_eq!(annotations(["", "", "target 11 T9"]), annotations(["", "", "target 11 9"]));
    let (mut read, notices) = (Annotations::default(), Notices::default());
    files::parse(&File::in_memory("f", b"target 124 E6".as_slice()), 'C', &mut read, &notices).unwrap();
    assert!(read.relations.is_empty() && notices.take()[0].contains("left out"));
}

fn folder(files: &[(&str, &str)]) -> Vec<File> {
    files.iter().map(|(name, content)| File::in_memory(name, content.as_bytes())).collect()
}

#[test]
fn folders_warn_refuse_and_export() {
    let gold = folder(&[
        ("input/input_t.txt", "x\né b"),
        ("gold/output_A_t.txt", "0 2 3"),
        ("gold/output_B_t.txt", "0 Concept"),
        ("gold/output_C_t.txt", ""),
    ]);
    let notices = Notices::default();
    let read =
        |content| bundle::from_folders("gold", &gold, &folder(&[("scenario1-ABC/output_A_t.txt", content)]), &notices);
    let bundle = read("0\t2\t3\n").unwrap();
    assert_eq!(bundle.counts(Score::HALF)[0].get("A", MatchKind::Correct), 1);
    let said = notices.take().join("\n");
    assert!(said.contains("counted as empty: 5") && said.contains("submitted ids of 0"), "{said}");
    assert_eq!(bundle::from_export(&File::in_memory("kd.json", exported(&bundle))).unwrap(), bundle);
    assert_eq!(
        sentences::as_scores(&bundle).documents[1].document.gold.as_ref().unwrap().spans[0].extent(),
        CharRange::new(0, 1)
    );
    assert_eq!(
        read("\n1 2").unwrap_err().to_string(),
        "scenario1-ABC/output_A_t.txt, line 2: expected ID START END, found \"1 2\""
    );
}

#[test]
fn an_input_saved_with_crlf_keeps_its_offsets() {
    let (folder, notices) =
        (files::Folder::new(&folder(&[("input_t.txt", "x\r\né b\r\n")])).unwrap(), Notices::default());
    assert_eq!(folder.text(Scenario::Phrases, "t", &notices).unwrap().unwrap(), "x\né b\n");
    assert!(notices.take()[0].contains("CRLF"));
}
