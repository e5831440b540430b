//! RIS and PubMed's format.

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
    refused(&[("a.ris", "TY  - JOUR\nER  - \nTI  - Lost\nER  - ")], "a.ris, line 3: the field TI is outside a record");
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
