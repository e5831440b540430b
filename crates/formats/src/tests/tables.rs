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
    let chosen = ReadOptions { text_columns: vec!["body".into()], ..ReadOptions::default() };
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
fn only_references_have_their_titles_read_by_default() {
    let table = "id,Title,Abstract Note\n1,Gait,It improved.\n2,Falls,\n3,,None fell.\n";
    let titled = ["1=Gait\n\nIt improved.", "2=Falls", "3=None fell."];
    let untitled = ["1=It improved.", "2=", "3=None fell."];
    assert_eq!(check_texts("a.csv", table, &titled), "");
    let with_title = |on| ReadOptions { with_title: Some(on), ..ReadOptions::default() };
    assert_eq!(texts_with(&with_title(false), "a.csv", table).0, untitled);
    assert_eq!(texts_with(&reading_of(&["Abstract Note"]), "a.csv", table).0, untitled);
    check_texts("a.csv", "PMID,Title,Authors,DOI\n7,Gait,Ng A,10.1/x\n", &["7=Gait"]);

    for name in ["a.csv", "a.txt"] {
        check_texts(name, "AU,TI,ID,AB\nNg,Gait,STROKE,It improved.\n", &["a-1=Gait\n\nIt improved."]);
    }

    let notes = &table.replace("Abstract Note", "text");
    assert_eq!(check_texts("a.csv", notes, &untitled), "rows with a title and no text: 1 (a.csv, line 3)");
    assert_eq!(texts_with(&with_title(true), "a.csv", notes).0, titled);
    assert_holds(&texts_with(&with_title(true), "a.csv", "text\nwalks\n").1, "no title column");
}

#[test]
fn a_table_of_references_loses_its_markup_and_placeholders_and_other_tables_keep_theirs() {
    let table = "id,Title,Abstract\n1,<i>Alnus</i> stands,p &lt; 0.05\n2,Canes,[No abstract available]\n";
    check_texts("a.csv", table, &["1=Alnus stands\n\np < 0.05", "2=Canes"]);
    check_texts("a.csv", &table.replace("Abstract", "text"), &["1=p &lt; 0.05", "2=[No abstract available]"]);
}

fn reading_of(columns: &[&str]) -> ReadOptions {
    ReadOptions { text_columns: columns.iter().map(|&name| name.to_owned()).collect(), ..ReadOptions::default() }
}

#[test]
fn each_answer_of_a_survey_keeps_its_question() {
    let questions = reading_of(&["Bad?", "Good?"]);
    let expected = ["1=Bad?\nParking.\n\nGood?\nThe nurses.", "2=Good?\nFood."];
    assert_eq!(texts_with(&questions, "a.csv", "id,Good?,Bad?\n1,The nurses.,Parking.\n2,Food.,\n").0, expected);
    let records = [json!({"id": 1, "Good?": "The nurses.", "Bad?": "Parking."}), json!({"id": 2, "Good?": "Food."})];
    assert_eq!(texts_with(&questions, "a.jsonl", &records.map(|record| record.to_string()).join("\n")).0, expected);
    let error = read(&[("a.csv", "id,Bad?\n1,Parking.")], &questions).unwrap_err();
    assert_holds(error.cause(), "no column is named \"Good?\"");
}

#[test]
fn our_table_of_segments_is_refused_for_what_it_is() {
    refused(&[("a.csv", "\u{feff}id,label,start,end,score,text\nn,Gait,4,9,,walks\n")], "HARE's table of segments");
}

#[test]
fn a_preview_needs_no_text_column() {
    let rows: String = (1..30).map(|id| format!("{id};\"a;b\"\n")).collect();
    let file = File::in_memory("a.csv", format!("Export\nnumber;story\n{rows}").as_bytes());
    let Preview { header, rows, text_columns, .. } = delimited::preview(&file, &Options::default()).unwrap();
    assert_eq!(header, ["number", "story"]);
    assert_eq!(rows.len(), 10);
    assert_eq!(rows[0], ["1", "a;b"]);
    assert!(text_columns.is_empty());
    let chosen = Options { text_columns: vec!["story".into()], ..Options::default() };
    assert_eq!(delimited::preview(&file, &chosen).unwrap().text_columns, [1]);
}
