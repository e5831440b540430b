//! brat, Knowtator, PubTator and the original HARE's corpus.

use super::*;
use crate::standoff::brat;
use hare_core::corpus::gold::{Gold, Span};

#[test]
fn standoff_folders() {
    let ann = "T1\tGait 2 7;12 16\twalks runs\r\nT2\tWho 0 1\t🙂\nR1\tby Arg1:T1 Arg2:T2\nA1\tSure T1\nT3\tX 3 3\t\n";
    let notices = check(
        &[
            ("b.txt", "x"),
            ("sub/a.TXT", "🙂 walks and runs"),
            ("sub/a.ann", ann),
            (".hidden.txt", ""),
            ("notes.pdf", ""),
        ],
        &["b unlabelled", "sub/a: walks=Gait, runs=Gait, 🙂=Who, 0>1=by"],
    );
    assert!(
        notices.contains("empty spans left out: 1 (sub/a.ann, line 5)") && notices.contains("notes.pdf"),
        "{notices}"
    );
    for offsets in ["3 8", "4 9"] {
        check(&[("a.txt", "\u{feff}he walks"), ("a.ann", &format!("T1\tGait {offsets}\twalks"))], &["a: walks=Gait"]);
    }
    refused(
        &[("a.txt", "she walks"), ("a.ann", "\nT1\tGait 3 8\twalks")],
        "a.ann, line 2: the span should read \"walks\"",
    );
    refused(&[("b.txt", ""), ("a.ann", "")], "a.ann: its text, \"a.txt\", is missing");
    check(&[("txt/a.txt", "up a|b"), ("csv/a.csv", "Gait|3|6|a|b|Objective|Patient|0")], &["a: a|b=Gait"]);

    let xml = r#"<annotations><annotation><mention id="m"/><span start="3" end="5"/><span start="8" end="10"/>
        <spannedText>up ... on</spannedText></annotation><classMention id="m"><mentionClass id="Gait"/></classMention></annotations>"#;
    check(&[("a.txt", "🙂 up & on"), ("a.txt.knowtator.xml", xml)], &["a: up=Gait, on=Gait"]);
    refused(&[("a.txt", ""), ("a.knowtator.xml", &"<a b='/>'><!--</a>-->".repeat(9000))], "nests deeper");
}

#[test]
fn brat_file_names_stay_inside_their_folder() {
    let (mut writer, notices) = (brat::Writer::default(), Notices::default());
    let names =
        ["../up", "/root", "C:\\x", "a", "A"].map(|id| writer.files(&Document::new(id, ""), &notices).remove(0).0);
    assert_eq!(names, ["_../up.txt", "_/root.txt", "C__x.txt", "a.txt", "A-5.txt"]);
}

#[test]
fn an_empty_annotation_file_may_be_unread() {
    let files = [("a.txt", "sits"), ("a.ann", ""), ("b.txt", "rests"), ("b.ann", "T1\t_Reviewed 0 5\trests")];
    assert_holds(&check(&files, &["a: ", "b: rests=_Reviewed"]), "opening a text makes one too: 1 (a.ann)");
    let reading = ReadOptions { empty_is_unlabelled: true, ..ReadOptions::default() };
    assert_eq!(check_with(&reading, &files, &["a unlabelled", "b: rests=_Reviewed"]), "");
}

#[test]
fn ehost_adjudication_is_left_out() {
    let xml = "<annotations/>";
    let files = [("corpus/a.txt", "x"), ("saved/a.txt.knowtator.xml", xml), ("adjudication/a.txt.knowtator.xml", xml)];
    assert_holds(&check(&files, &["corpus/a: "]), "adjudication folder, left out: 1");
}

#[test]
fn pubtator_and_its_oddities() {
    let gout = "1|t|Gout.\n1|a|It hurts\n1\t9\t14\thurts\tPain\tD1\n1\tCID\tD1\tD2\n\n";
    let notices = check(&[("a.txt", &format!("{gout}2|t|None\n\n{gout}"))], &["1: hurts=Pain", "2: "]);
    assert_holds(&notices, "relations between concepts");
    assert_holds(&notices, "repeated unchanged, read once: 1 (a.txt, line 8)");
    refused(&[("a.txt", format!("{gout}{}", gout.replace("Pain", "Ache")))], "line 6: duplicate id");
    refused(&[("a.txt", "1|t|Gout.\n1\t0\t3\tGout\tPain")], "line 2: the span should read");
    let notices = check(&[("a.txt", "1|t|A 'bad' hip\n1\t2\t11\t bad  hip\tPain")], &["1: 'bad' hip=Pain"]);
    assert_holds(&notices, "has spaces for the text's punctuation");
    refused(&[("a.txt", "1|t|A sbad' hip\n1\t2\t11\t bad  hip\tPain")], "the span should read");
}

fn written(documents: &[Document]) -> Vec<(String, String)> {
    let mut writer = brat::Writer::default();
    let mut files: Vec<_> = documents.iter().flat_map(|document| writer.files(document, &Notices::default())).collect();
    files.extend(writer.configuration_files());
    files
}

fn labelled(id: &str, label: &str) -> Document {
    let gold = Gold { spans: vec![Span::new(CharRange::new(0, 5), label)], ..Gold::default() };
    Document { gold: Some(gold), ..Document::new(id, "walks") }
}

#[test]
fn brat_reads_back_ids_that_end_in_txt_and_labels_in_any_script() {
    let documents = [labelled("a", "步行"), labelled("a.txt", "疼痛"), labelled("b.txt", "Équilibre_é")];
    let files = written(&documents);
    let again = read(&files, &ReadOptions::default()).unwrap().documents;
    assert_eq!(again.into_iter().map(|scored| scored.document).collect::<Vec<_>>(), documents);
    for (name, content) in &files {
        assert_eq!(content.is_ascii(), name != "visual.conf", "{name}");
    }
    assert_holds(&files.last().unwrap().1, "_u6B65__u884C_ | 步行\n");
}
