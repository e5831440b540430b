//! CSV and TSV.

use super::*;
use hare_core::report::table::Table;
use hare_documents::Options;
use hare_documents::readers::tables::delimited;
use hare_documents::readers::tables::rows::Preview;

#[test]
fn tables_as_people_save_them() {
    let clean = read_one("a.csv", "id,text,ward\n1,\"a, \"\"b\"\"\nc\",East\n");
    assert_eq!(
        (clean.documents[0].document.text.as_str(), clean.documents[0].document.column("Ward").as_deref()),
        ("a, \"b\"\nc", Some("East"))
    );
    for saved in [
        "Notes for May;;\r\n;;\r\nID; Text ;ward\r\n;;\r\n1;\"a, \"\"b\"\"\nc\";East",
        "\u{feff}ward\tNote ID\tTEXT\t\nEast\t1\t\"a, \"\"b\"\"\nc\"\t\n",
    ] {
        assert_eq!(read_one("a.csv", saved), clean);
    }
    refused(&[("a.csv", "id,story\n1,x")], "no column is named \"text\"");
    refused(&[("a.csv", "id,text\n1,a, b")], "line 2: the row has 3 fields");
    refused(&[("a.csv", "id,text\n1,\"a\n2,b\n")], "line 2: a quote opens");
    let table = Table::new(["id"]).with_rows([vec!["=1+1".into(), " @x".into(), (-0.5).into()]]);
    assert_eq!(
        String::from_utf8(crate::tables::write::delimited(&table, b',')).unwrap(),
        "\u{feff}id\n'=1+1,' @x,-0.5\n"
    );
}

/// Each document as `id=text`, and the notices.
fn texts_with(reading: &ReadOptions, name: &str, content: &str) -> (Vec<String>, String) {
    let documents = read(&[(name, content)], reading).unwrap().documents;
    let texts = documents.iter().map(|scored| format!("{}={}", scored.document.id, scored.document.text));
    (texts.collect(), reading.notices.take().join("\n"))
}

#[track_caller]
fn check_texts(name: &str, content: &str, expected: &[&str]) -> String {
    let (texts, notices) = texts_with(&ReadOptions::default(), name, content);
    assert_eq!(texts, expected);
    notices
}

#[test]
fn a_stray_quote_merges_no_rows_in_silence() {
    for later in ["3,a \"frail\" man,y", "3,\"Quoted, well\",y", "3,4\" step,y"] {
        refused(&[("a.csv", format!("id,text,ward\n1,\"Open,x\n2,fine,x\n{later}\n"))], "line 2: a quote opens");
    }
    let inches = "id,text,ward\n1,\"Open,x\n2,fine,x\n3,step of 4\",y\n";
    assert_holds(&texts_with(&ReadOptions::default(), "a.csv", inches).1, "looks like further rows");
    assert_holds(
        &check_texts("a.csv", "id,text\n1,\"I fell\" she said\n", &["1=I fell she said"]),
        "without the two marks",
    );
    assert_eq!(
        check_texts("a.csv", "id,text\n1,a 4\" step\n2,\"a\n\"\"b\"\"\"\n", &["1=a 4\" step", "2=a\n\"b\""]),
        ""
    );
    let unquoted = "id\ttext\na\t\"I fell\" she said\nb\t\"Cannot\nc\t4\" step\n";
    check_texts("a.tsv", unquoted, &["a=\"I fell\" she said", "b=\"Cannot", "c=4\" step"]);
}

#[test]
fn lines_are_numbered_alike_with_any_line_end() {
    // Longer than the parser's buffer.
    let rows: String = (0..9000).map(|id| format!("{id},\"a\nb\"\n")).collect();
    for line_end in ["\n", "\r\n", "\r"] {
        refused(&[("a.csv", "id,text\n1,a,b\n".replace('\n', line_end))], "line 2: the row has 3 fields");
        refused(
            &[("a.csv", format!("\nid,text\n{rows}\n\nx,a,b").replace('\n', line_end))],
            "line 18005: the row has 3",
        );
    }
}

#[test]
fn the_text_column_is_told_and_never_an_empty_one() {
    let notices = check_texts("a.csv", "id,Content,Body\n1,memo,walks\n", &["1=memo"]);
    assert_holds(&notices, "where \"Content\" was read and not \"Body\"");
    check_texts("a.csv", "id,text,abstract\n1, ,walks\n2,,sits\n3,see pdf,rests\n", &["1=walks", "2=sits", "3=rests"]);
    let chosen = ReadOptions { text_column: Some("body".into()), ..ReadOptions::default() };
    assert_eq!(
        texts_with(&chosen, "a.csv", "id,Content,Body\n1,memo,walks\n"),
        (vec!["1=walks".into()], String::new())
    );
}

#[test]
fn a_title_is_no_header_and_neither_is_data() {
    for title in ["Note,exported 2024", "Note,draft", "Title,Ward notes", "Note", "ID,77\nAbstract,May 2024"] {
        for table in ["id,text\n1,walks\n", "id;text\n1;walks\n"] {
            assert_holds(&check_texts("a.csv", &format!("{title}\n{table}"), &["1=walks"]), "taken for its title");
        }
    }
    check_texts("a.csv", "Note,exported 2024\npatient,text\nP1,walks\n", &["a-1=walks"]);
    check_texts("a.csv", "patient,kind,note\nAnn,Text,walks\n", &["a-1=walks"]);
    check_texts("a.csv", "text\nNote\nwalks\n", &["a-1=Note", "a-2=walks"]);
    let remedy =
        refused(&[("a.csv", "Note,exported 2024\nid,story\n1,walks\n")], "line 2: no column is named \"text\"");
    assert_eq!(remedy, Some(Remedy::NameTextColumn { candidates: vec!["id".into(), "story".into()] }));
}

#[test]
fn a_txt_file_is_a_table_only_if_it_plainly_is() {
    for table in [
        "id\ttext\n1\twalks\n2\tsits\n",
        "Export\r\n\r\nid\tward\tNote\r\n1\tE\twalks\r\n2\tW\tsits",
        "id,text\n1,walks\n2,sits",
    ] {
        check_texts("a.txt", table, &["1=walks", "2=sits"]);
    }
    for note in [
        "Note\tFollow-up\nDate\tMonday\n",
        "ID\t4471\nName\tAnn\n",
        "Note, briefly\nShe walks, slowly\n",
        "id\ttext\nShe walks.\n",
    ] {
        check_texts("a.txt", note, &[&format!("a={note}")]);
    }
}

#[test]
fn a_title_goes_before_the_text_if_asked() {
    let table = "id,Title,Abstract Note\n1,Gait,It improved.\n2,Falls,\n3,,None fell.\n";
    let notices = check_texts("a.csv", table, &["1=It improved.", "2=", "3=None fell."]);
    assert_eq!(notices, "rows with a title and no text: 1 (a.csv, line 3)");
    let reading = ReadOptions { with_title: true, ..ReadOptions::default() };
    assert_eq!(texts_with(&reading, "a.csv", table).0, ["1=Gait\n\nIt improved.", "2=Falls", "3=None fell."]);
    assert_holds(&texts_with(&reading, "a.csv", "text\nwalks\n").1, "no title column");
}

#[test]
fn our_table_of_segments_is_refused_for_what_it_is() {
    refused(&[("a.csv", "\u{feff}id,label,start,end,score,text\nn,Gait,4,9,,walks\n")], "HARE's table of segments");
}

#[test]
fn a_preview_needs_no_text_column() {
    let rows: String = (1..30).map(|id| format!("{id};\"a;b\"\n")).collect();
    let file = File::in_memory("a.csv", format!("Export\nnumber;story\n{rows}").as_bytes());
    let Preview { header, rows, text_column, .. } = delimited::preview(&file, &Options::default()).unwrap();
    assert_eq!(header, ["number", "story"]);
    assert_eq!(rows.len(), 10);
    assert_eq!(rows[0], ["1", "a;b"]);
    assert_eq!(text_column, None);
    let chosen = Options { text_column: Some("story".into()), ..Options::default() };
    assert_eq!(delimited::preview(&file, &chosen).unwrap().text_column, Some(1));
}
