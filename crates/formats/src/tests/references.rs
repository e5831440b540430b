//! Exports of reference managers.

use super::*;
use hare_documents::readers::references::to_ris;

const RIS: &str = "Provider: A Library\n\n1.\nTY  - JOUR\nT1  - Walking\nafter stroke\nAU  - Ng, A.\nAU  - Ó, B.\n\
    N2  - It helps.\nCI - 95% wide.\nKW  - gait\nstroke\nJO  - Gait\nER  - \n\n2.\nTY  - BOOK\nTI  - No abstract\nER  -\n";

#[test]
fn ris_gives_title_and_abstract_as_text_and_the_rest_as_metadata() {
    for (name, content) in [("a.ris", RIS.to_owned()), ("a.txt", format!("\u{feff}{}", RIS.replace('\n', "\r\n")))] {
        let documents = read_one(name, &content).documents;
        let first = &documents[0].document;
        assert_eq!(first.id, "a-1");
        assert_eq!(first.text, "Walking after stroke\n\nIt helps. CI - 95% wide.");
        let expected = json!({
            "type": "JOUR", "title": "Walking after stroke", "authors": "Ng, A.\nÓ, B.", "keywords": "gait\nstroke", "JO": "Gait",
        });
        assert_eq!(json!(first.meta), expected);
        assert_eq!(documents[1].document.text, "No abstract");
    }
}

#[test]
fn ris_that_has_been_through_a_word_processor_keeps_its_abstract() {
    for line in ["AB\u{a0}\u{a0}-\u{a0}It helps.", "AB  – It helps."] {
        assert_eq!(
            first_document("a.ris", &format!("TY  - JOUR\nTI  - Gait\n{line}\nER  - ")).text,
            "Gait\n\nIt helps."
        );
    }
}

#[test]
fn records_survive_being_written_as_ris() {
    let scores = read_one("a.ris", RIS);
    let written: String = scores.documents.iter().map(|scored| to_ris(&scored.document)).collect();
    assert_eq!(read_one("a.ris", &written).documents, scores.documents);

    let row = first_document("a.csv", "Title,text,ward\nGait,\"Two\nlines\",3");
    assert_eq!(to_ris(&row), "TY  - GEN\r\nTI  - Gait\r\nN1  - ward: 3\r\nAB  - Two lines\r\nER  - \r\n\r\n");
}

#[test]
fn damaged_ris_is_reported() {
    let notices =
        check(&[("a.ris", "TY - JOUR\nTI - One\nTY - JOUR\nAU - X\nER -")], &["a-1 unlabelled", "a-2 unlabelled"]);
    assert_holds(&notices, "no closing ER, which may be cut off: 1 (a.ris, line 1)");
    assert_holds(&notices, "neither title nor abstract: 1 (a.ris, line 3)");
    refused(&[("a.ris", "Just words")], "no RIS record");
}

#[test]
fn pubmed_records_take_their_pmid_and_the_fields_of_ris() {
    let nbib = "\nPMID- 12\nIS  - 1234-5678\nIP  - 4\nDP  - 2020 May\nTI  - Walking after\n      stroke.\nAB  - It helps.\n\
        FAU - Ng, Ada\nAU  - Ng A\nAID - 10.1/x [doi]\n\nPMID- 13\nTI  - No abstract.\n";
    for name in ["a.nbib", "a.txt"] {
        check(&[(name, nbib)], &["12 unlabelled", "13 unlabelled"]);
        let first = first_document(name, nbib);
        assert_eq!(first.text, "Walking after stroke.\n\nIt helps.");
        let values = ["SN", "IS", "year", "doi", "authors", "PubMed AU"].map(|name| first.column(name).unwrap());
        assert_eq!(values, ["1234-5678", "4", "2020", "10.1/x", "Ng, Ada", "Ng A"]);
    }
    refused(&[("a.nbib", "PMID- 1\nTI  - A\nstray")], "a.nbib, line 3: expected a field");
}

/// Each record's text, then the values of these names that it has.
fn records(name: &str, content: &str, names: &[&str]) -> Vec<String> {
    let described = |document: Document| {
        let values: Vec<_> = names.iter().filter_map(|name| document.column(name)).collect();
        format!("{}|{}", document.text, values.join("|"))
    };
    read_one(name, content).documents.into_iter().map(|scored| described(scored.document)).collect()
}

#[test]
fn ris_fields_outside_a_record_go_to_the_record_that_they_belong_to() {
    let ovid =
        "TY  - JOUR\nTI  - One\nER  - \nNL  - First\n\nLink: x\n2.\nTY  - JOUR\nTI  - Two\nER  - \nNL  - Second\n";
    assert_eq!(records("a.ris", ovid, &["NL"]), ["One|First", "Two|Second"]);
    let late = "DO  - 10.1/a\nTY  - JOUR\nTI  - One\nER  - \nDO  - 10.1/b\nTY  - JOUR\nTI  - Two\nER  - \n\n\
        AB  - It\nhelps.\nTI  - Three\nTY  - BOOK\nER  - \nTI  - No type\nER  - ";
    let expected = ["One|10.1/a|JOUR", "Two|10.1/b|JOUR", "Three\n\nIt helps.|BOOK", "No type|"];
    assert_eq!(records("a.txt", late, &["doi", "type"]), expected);
}

#[test]
fn markup_and_placeholders_go_unless_marks_are_on_them() {
    let mut document = first_document("a.ris", "TY  - JOUR\nTI  - <i>Alnus</i>\nAB  - [No abstract available]\nER  - ");
    assert_eq!((document.text.as_str(), document.column("title").as_deref()), ("Alnus", Some("Alnus")));
    let written = "<i>Alnus</i>\n\n[No abstract available]";
    hare_core::corpus::rereading::keep_marked_texts([&mut document], &[hare_core::ids::Digest::of(written)].into());
    assert_eq!(document.text, written);
    assert_eq!(records("a.nbib", "PMID- 1\nTI  - [Not Available].\nTT  - Chutes.", &["title"]), ["Chutes.|Chutes."]);
}

#[test]
fn every_format_gives_the_same_record() {
    let eric = "OWN - ERIC\nTI  - Gait in Müller's ward\nAU  - Ng, A.\nAU  - Roy, B.\nJT  - Steps\nAID - https://doi.org/10.1/a_b\n\
        OID - EJ1\nVI  - 4\nPG  - 12\nDP  - May 2020\nAB  - It helps\n5% of 10<sup>3</sup>.\nISSN - 1234\n\nOWN - ERIC\nTI  - Two\nOID - EJ2";
    let tagged = "\u{feff}FN Web of Science\nVR 1.0\nPT J\nAU Ng, A\nAF Ng, A.\n   Roy, B.\nTI Gait in\n   Müller's ward\nSO Steps\n\
        AB It helps 5% of 10³.\nPY 2020\nVL 4\nBP 12\nDI 10.1/a_b\nER\n\nEF\u{feff}FN Web of Science\nVR 1.0\nPT J\nTI Two\nER\n\nEF";
    let table = "PT\tAU\tTI\tSO\tAB\tPY\tVL\tBP\tDI\n\
        J\tNg, A.; Roy, B.\tGait in Müller's ward\tSteps\tIt helps 5% of 10³.\t2020\t4\t12\t10.1/a_b\t\nJ\t\tTwo";
    let bibtex = r#"% @book{old, title = {No}}
        @string{st = "Ste"} @Article{Ng 2020, Title = "Gait in M{\"u}ller's
          ward", author = {Ng, A. and {Roy}, B.}, journal = st # {ps}, volume = 4, pages = {12}, date = {2020-05},
          doi = {10.1/a\_b}, Funding text 1 = {None}, abstract = {It helps 5% of $10^3$.},}
        @comment{a {b}} @article(Ng 2020, title = {Two})"#;
    let endnote = "%0 Journal Article\n%A Ng, A.\n%A Roy, B.\n%T Gait in Müller's ward\n%J Steps\n%X It helps\n\n5% of 10³.\n\n\
        %D 2020\n%V 4\n%P 12\n%R 10.1/a_b\n\n%0 Journal Article\n%T Two";
    let xml = "<xml><records><record><ref-type name='Journal Article'>17</ref-type><contributors><authors>\
        <author><style>Ng, A.</style></author><author>Roy, B.</author></authors></contributors><titles><title>Gait in \
        Müller's ward</title></titles><periodical><full-title>Steps</full-title></periodical><pages>12</pages>\
        <volume>4</volume><dates><year>2020</year></dates><electronic-resource-num>10.1/a_b</electronic-resource-num>\
        <abstract><style>It helps&#xD;5% of 10</style><style face='superscript'>3</style><style>.\u{b}</style></abstract></record>\
        <record><ref-type name='Journal Article'/><titles><title>Two</title></titles></record></records></xml>";
    let names = ["type", "authors", "year", "doi", "JF", "volume", "SP"];
    let expected =
        ["Gait in Müller's ward\n\nIt helps 5% of 10³.|JOUR|Ng, A.\nRoy, B.|2020|10.1/a_b|Steps|4|12", "Two|JOUR"];
    let files =
        [("a.nbib", eric), ("a.ciw", tagged), ("a.tsv", table), ("a.bib", bibtex), ("a.enw", endnote), ("a.xml", xml)];
    for (name, content) in files {
        assert_eq!(records(name, content, &names), expected, "{name}");
        assert_eq!(records("a.txt", content, &names), expected, "{name} as a.txt");
    }
}

#[test]
fn a_table_from_web_of_science_obeys_named_columns() {
    let reading =
        ReadOptions { text_columns: vec!["AB".to_owned()], with_title: Some(false), ..ReadOptions::default() };
    let scores = read(&[("a.txt", "PT\tTI\tAB\nJ\tGait\tIt helps.")], &reading).unwrap();
    assert_eq!(scores.documents[0].document.text, "It helps.");
}

#[test]
fn a_no_break_space_after_a_tag_is_a_space() {
    let exports = [
        ("a.txt", "FN Web of Science\nVR 1.0\nPT J\nTI Gait\nAB\u{a0}It helps.\nER\nEF"),
        ("a.enw", "%0 Journal Article\n%T Gait\n%X\u{a0}It helps.\n"),
    ];
    for (name, export) in exports {
        let text =
            |export: &str| read(&[(name, export)], &ReadOptions::default()).unwrap().documents.remove(0).document.text;
        assert_eq!(text(export), text(&export.replace('\u{a0}', " ")));
    }
}

#[test]
fn damaged_exports_name_their_line() {
    refused(&[("a.bib", "@book{a, title={A}}\n@book{b, title={B")], "a.bib, line 2: in this entry, the closing }");
    refused(&[("a.bib", "@book{a, title={A}\n@book{b, title={B}}")], "a.bib, line 1: in this entry, expected a field");
    let doubling = format!("@string{{a = {{xx}}}}{}", "@string{a = a # a}".repeat(60));
    refused(&[("a.bib", doubling)], "over 20 times as long");
    refused(&[("a.txt", "PT\tTI\nJ\tOne\tstray")], "a.txt, line 2: expected a row");
    refused(&[("a.enw", "Just words")], "a.enw, line 1: expected \"%0\"");
    assert_holds(&check(&[("a.txt", "FN WoS\nVR 1.0\nPT J\nTI Cut")], &["a-1 unlabelled"]), "no closing ER");
}

#[test]
fn a_table_of_references_is_written_under_the_tags_of_ris() {
    let expected = "TY  - GEN\r\nTI  - Gait\r\nAU  - Ng A.\r\nAU  - Roy B.\r\nDO  - 10.1/a\r\nPY  - 2020\r\nAB  - It helps.\r\nER  - \r\n\r\n";
    for (title, authors) in [("Article Title", "Ng A.; Roy B."), ("Title", "Ng A., Roy B.")] {
        let table =
            format!("{title},Author Names,DOI,Publication Year,Abstract\nGait,\"{authors}\",10.1/a,2020,It helps.");
        assert_eq!(to_ris(&first_document("a.csv", &table)), expected);
    }
}
