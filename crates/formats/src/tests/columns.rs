//! CoNLL, WebAnno, and the original HARE's predictions.

use super::*;
use crate::columns::{conll, transitions};
use crate::input::remedy::TagColumn;

#[test]
fn conll_schemes_agree() {
    for tags in
        [["I-A", "I-A", "B-A", "O"], ["B-A", "I-A", "B-A", "O"], ["B-A", "E-A", "S-A", "O"], ["B-A", "L-A", "U-A", "O"]]
    {
        for layout in ["{word}\t{tag}", "{word} NN {tag}", "{number}\t{word}\t{tag}\t_"] {
            let row = |(at, word): (usize, &str)| {
                layout.replace("{number}", &(at + 1).to_string()).replace("{word}", word).replace("{tag}", tags[at])
            };
            let sentence = ["#", "\"", "hip", "."].into_iter().enumerate().map(row).collect::<Vec<_>>().join("\r\n");
            let both = format!("# text = x\n{sentence}\n\n\n{sentence}");
            check(&[("a.tsv", &both)], &["a-1: # \"=A, hip=A", "a-2: # \"=A, hip=A"]);
            check(&[("a.txt", &format!("-DOCSTART- O\n\n{both}"))], &["a-1: # \"=A, hip=A, # \"=A, hip=A"]);
        }
    }
    refused(&[("a.conll", "a\tO\nb\tX-Y\nc\tO")], "line 2: \"X-Y\" is not a tag");
    check(&[("a.txt", "Today I walked")], &["a unlabelled"]);
}

#[test]
fn predictions_tsv_as_people_save_it() {
    let clean = read_one("p.tsv", "a\t0\t\"\t1\t0.3\na\t1\t,\t0\t1\n");
    assert_eq!(summary(&clean.documents[0].document), "a: \"=relevant");
    assert_eq!(
        read_one("p.tsv", "Run 4\r\ndoc;line;token;gold;score\r\na;0;\"\"\"\";1;0,3\r\n;;;;\r\na;1;,;0;1\r\n"),
        clean
    );
    refused(&[("p.tsv", "a\t0\tx\t1\tNaN\n")], "line 1: bad score: a score is NaN");
    refused(&[("p.tsv", "a\t0\tx\t1\t0\nb\t0\tx\t1\t0\na\t0\tx\t1\t0")], "line 3: duplicate id");
    for saved in ["0.9 0.1\n0.25 0.75", "\u{feff}0,9;0,1\r\n\r\n0,25;0,75\r\n", "9,1\n1,3\n"] {
        let matrix = transitions::read(&File::in_memory("t.txt", saved.as_bytes()), &Notices::default());
        assert_eq!(matrix.unwrap().0, [[0.9, 0.1], [0.25, 0.75]]);
    }
}

#[test]
fn lookalikes_are_not_misread() {
    check(&[("a.txt", "Eating I\nBathing S\n")], &["a unlabelled"]);
    let by_column = transitions::read(&File::in_memory("t.txt", *b"0.75 0.5\n0.25 0.5"), &Notices::default());
    assert_eq!(by_column.unwrap().0, [[0.75, 0.25], [0.5, 0.5]]);
}

#[test]
fn several_tag_columns_need_a_choice() {
    let nested = [("a.conll", "left B-Pain B-Body\nhip I-Pain I-Body\nache I-Pain O\n")];
    let column = |number, label: &str| TagColumn { number, labels: vec![label.to_owned()] };
    let candidates = vec![column(2, "Pain"), column(3, "Body")];
    assert_eq!(refused(&nested, "several columns hold tags"), Some(Remedy::ChooseTagColumns { candidates }));
    let choosing = |numbers: &[usize]| ReadOptions { tag_columns: numbers.to_vec(), ..ReadOptions::default() };
    check_with(&choosing(&[2]), &nested, &["a-1: left hip ache=Pain"]);
    check_with(&choosing(&[2, 3]), &nested, &["a-1: left hip ache=Pain, left hip=Body"]);
    for number in [0, 1, 4] {
        assert_holds(&read(&nested, &choosing(&[number])).unwrap_err().to_string(), "holds no tags");
    }
}

#[test]
fn chunks_and_columns_with_no_spans_leave_no_doubt() {
    check(&[("a.conll", "hip NN B-NP B-Body\naches VBZ B-VP O\n")], &["a-1: hip=Body"]);
    check(&[("a.conll", "it PRP B-NP O\naches VBZ B-VP O\n")], &["a-1: "]);
    check(&[("a.conll", "it PRP B-NP\naches VBZ B-VP\n")], &["a-1: it=NP, aches=VP"]);
    check(&[("a.conll", "hip B-Body O\naches O O\n")], &["a-1: hip=Body"]);
    check(&[("a.conll", "hip B-Body B-Body\naches O O\n")], &["a-1: hip=Body"]);
}

#[test]
fn tokens_may_be_blank_or_hold_a_space() {
    for rows in [
        "hip\tB-X\n\tB-X\nache\tI-X\n",
        "hip B-X\n  O\nache I-X\n",
        "hip NN B-X\n\u{a0} SP O\nache NN I-X\n",
        "hip\tNN\tB-X\n \tSP\tO\nache\tNN\tI-X\n",
        "1\thip\tB-X\n2\t\tO\n3\tache\tB-X\n",
    ] {
        assert_holds(
            &check(&[("a.conll", rows)], &["a-1: hip=X, ache=X"]),
            "blank token, left out: 1 (a.conll, line 2)",
        );
        assert_eq!(first_document("a.conll", rows).text, "hip ache");
    }
    for rows in ["in O\nNew York City B-X\nnow O\n", "in\tO\nNew York City\tB-X\n", "1 in O\n2 New York City B-X\n"] {
        check(&[("a.conll", rows)], &["a-1: New York City=X"]);
    }
    refused(&[("a.conll", "in O\nhip B-X B-Y\nnow O\n")], "line 2: the row has 3 columns and most have 2");
    refused(&[("a.conll", "in O\nhip\nnow O\n")], "line 2: expected a token and a tag");
}

#[test]
fn joined_tags_are_no_label() {
    for tag in ["B-X,B-Y", "B-X|I-Y", "I-X;O", "O,B-X", "B-X+B-Y"] {
        refused(&[("a.conll", format!("a\tO\nb\t{tag}\nc\tO\n"))], &format!("line 2: {tag:?} joins several tags"));
    }
    check(&[("a.conll", "a\tB-Ear,Nose\n")], &["a-1: a=Ear,Nose"]);
}

#[test]
fn label_studio_conll_has_a_document_per_task() {
    let rows = "-DOCSTART- -X- O\nhip -X- _ B-Body part\n\nfine -X- _ O\n\n";
    check(&[("a.conll", rows)], &["a-1: hip=Body part", "a-2: "]);
}

#[test]
fn conll_of_a_review_has_its_gold_and_no_unread_text() {
    let spans = json!([[0, 14, "_Reviewed-Knee pain"], [4, 14, "Knee pain"], [26, 30, "_Reviewed-Knee pain"]]);
    let record = json!({"text": "Her knee hurts and aches. Fine", "label": spans});
    let notices = Notices::default();
    let rows = conll::document(&first_document("a.jsonl", &record.to_string()), &notices);
    assert_eq!(rows, "-DOCSTART- -X- O O\n\nHer\tO\nknee\tB-Knee_pain\nhurts\tI-Knee_pain\n\nFine\tO\n\n");
    assert_holds(&notices.take().join("\n"), "unreviewed text was left out: 1");
}

fn webanno(layers: &[&str], text: &str, rows: &[&str]) -> String {
    let rows: String = rows.iter().map(|row| format!("{}\t\n", row.replace(' ', "\t"))).collect();
    format!("#FORMAT=WebAnno TSV 3.3\n{}\n\n\n#Text={text}\n{rows}", layers.join("\n"))
}

#[test]
fn webanno_keeps_stacked_and_partial_spans() {
    let layers = ["#T_SP=x.Entity|identifier|value", "#T_RL=x.Link|label|BT_x.Entity"];
    let first = webanno(&layers, r"🙂 a\_b", &["1-1 0-2 🙂 * * _ _", r"1-2 3-6 a\_b *[1] A\|B[1] of 1-1[0_1]"]);
    let second = "\n#Text=cd\n2-1\t7-9\tcd\t_\t_\t_\t_\t\n2-1.1\t7-8\tc\t*[1]|*[2]\tA\\|B[1]|C[2]\t_\t_\t\n";
    check(&[("a.tsv", &(first + second))], &["a: 🙂=Entity, a_b\nc=A|B, c=C, 0>1=of"]);
}

#[test]
fn webanno_escapes_its_text_and_not_its_tokens() {
    let rows = [r"1-1 0-4 a\nb X", "1-2 5-8 é🙂 Y"];
    let file = webanno(&["#T_SP=x.Entity|value"], r"a\\nb \u00E9\uD83D\uDE42", &rows);
    check(&[("a.tsv", &file)], &[r"a: a\nb=X, é🙂=Y"]);
}

#[test]
fn webanno_relations_link_the_spans_of_their_layer() {
    let rows = ["1-1 0-1 a X P _", "1-2 2-3 b Y Q 1-1"];
    for (base, link) in [("x.Outer", "0>2=Link"), ("x.Inner", "1>3=Link")] {
        let layers = ["#T_SP=x.Outer|value", "#T_SP=x.Inner|value", &format!("#T_RL=x.Link|BT_{base}")];
        check(&[("a.tsv", &webanno(&layers, "a b", &rows))], &[&format!("a: a=X, a=P, b=Y, b=Q, {link}")]);
    }
}

#[test]
fn webanno_grammar_is_no_gold() {
    let api = "de.tudarmstadt.ukp.dkpro.core.api";
    let speech = format!("#T_SP={api}.lexmorph.type.pos.POS|PosValue");
    let syntax = format!("#T_RL={api}.syntax.type.dependency.Dependency|DependencyType|BT_{api}.lexmorph.type.pos.POS");
    let file =
        webanno(&[&speech, "#T_SP=x.Entity|value", &syntax], "a b", &["1-1 0-1 a DT _ det 1-2", "1-2 2-3 b NN X _ _"]);
    assert_eq!(
        check(&[("a.tsv", &file)], &["a: b=X"]),
        "layers of grammar, left out: 2 (a.tsv, POS; a.tsv, Dependency)"
    );
    check(&[("a.tsv", &webanno(&[&speech], "a", &["1-1 0-1 a DT"]))], &["a unlabelled"]);
}
