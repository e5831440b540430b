//! Word, HTML, Markdown, Excel and Parquet.

use std::io::{Cursor, Write};
use std::sync::Arc;

use super::*;

pub fn zipped<C: AsRef<[u8]>>(files: &[(&str, C)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn links(targets: &[(&str, &str)]) -> String {
    let link = |(kind, path): &(&str, &str)| {
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(r#"<Relationship Id="{path}" Type="{kind}" Target="{path}"/>"#)
    };
    format!("<Relationships>{}</Relationships>", targets.iter().map(link).collect::<String>())
}

/// `[text]` stands for a run.
fn word_part(root: &str, content: &str) -> String {
    format!(r#"<{root} xmlns="urn:w">{}</{root}>"#, content.replace('[', "<r><t>").replace(']', "</t></r>"))
}

pub fn docx(body: &str) -> Vec<u8> {
    let notes = r#"<footnote id="0"><p>[rule]</p></footnote><footnote id="1"><p>[ Kept note.]</p></footnote>
                   <footnote id="2"><p>[Dropped note.]</p></footnote>"#;
    zipped(&[
        ("_rels/.rels", links(&[("officeDocument", "word/main.xml")])),
        ("word/main.xml", word_part("document", body)),
        ("word/_rels/main.xml.rels", links(&[("footnotes", "notes.xml"), ("footer", "footer.xml")])),
        ("word/notes.xml", word_part("footnotes", notes)),
        ("word/footer.xml", word_part("ftr", "<p>[12]</p>")),
    ])
}

/// A page for each text.
pub fn pdf(pages: &[&str]) -> Vec<u8> {
    let kids: String = (0..pages.len()).map(|page| format!("{} 0 R ", 3 + 2 * page)).collect();
    let shared = "/MediaBox[0 0 600 800]/Resources<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>>>";
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        format!("<</Type/Pages/Kids[{kids}]/Count {}{shared}>>", pages.len()),
    ];
    for text in pages {
        let content = format!("BT /F1 10 Tf 50 500 Td ({text}) Tj ET");
        objects.push(format!("<</Type/Page/Parent 2 0 R/Contents {} 0 R>>", objects.len() + 2));
        objects.push(format!("<</Length {}>> stream\n{content}\nendstream", content.len()));
    }
    let body: String = (1..).zip(objects).map(|(number, object)| format!("{number} 0 obj {object} endobj\n")).collect();
    format!("%PDF-1.4\n{body}trailer <</Root 1 0 R>>\n%%EOF\n").into()
}

pub fn documents_of(name: &str, content: impl AsRef<[u8]>, reading: &ReadOptions) -> Vec<Document> {
    read(&[(name, content)], reading).unwrap().documents.into_iter().map(|scored| scored.document).collect()
}

#[track_caller]
fn check_text(name: &str, content: impl AsRef<[u8]>, expected: &str) {
    assert_eq!(documents_of(name, content, &ReadOptions::default())[0].text, expected);
}

#[test]
fn word_reads_as_with_changes_accepted() {
    let body = r#"<p>[He ]<del><r><delText>ran</delText><footnoteReference id="2"/></r></del><ins>[walks]</ins>
        <moveFrom>[ away]</moveFrom><r><rPr><vanish/></rPr><t>unseen</t></r><r><footnoteReference id="1"/></r></p>
        <p><pPr><tabs><tab/></tabs><rPr><del/></rPr></pPr>[One ]</p>
        <p><r><instrText>PAGE</instrText></r>[line]<r><br/><sym font="Symbol" char="F0B3"/></r>[5]</p>"#;
    check_text("a.docx", docx(body), "He walks\n\nOne line\n≥5\n\nKept note.");
}

#[test]
fn word_gives_tables_by_row_and_a_text_box_once() {
    let text_box = "<txbxContent><p>[Boxed]</p></txbxContent>";
    let body = format!(
        "<p>[Be]<r><AlternateContent><Choice>{text_box}</Choice><Fallback>{text_box}</Fallback></AlternateContent></r>\
         [fore]</p><tbl><tr><tc><p>[a]</p></tc><tc><p>[b]</p></tc></tr>\
         <tr><trPr><del/></trPr><tc><p>[gone]</p></tc></tr><tr><tc><p/></tc><tc><p>[d]</p></tc></tr></tbl><p>[After]</p>"
    );
    check_text("a.DOCX", docx(&body), "Before\n\nBoxed\n\na\tb\n\n\td\n\nAfter");
}

#[test]
fn office_files_that_cannot_be_read_say_why() {
    let name = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes);
    let locked: Vec<u8> = [0xd0, 0xcf, 0x11, 0xe0].into_iter().chain(name).collect();
    refused(&[("a.docx", &locked)], "needs a password");
    refused(&[("a.xlsx", &locked)], "needs a password");
    refused(&[("a.docx", &docx("<p>[a]</p>")[..200])], "a.docx: this is not a valid Word document");
    refused(&[("a.docx", docx("<p/>"))], "holds no text");
    refused(&[("a.docx", docx(&"<p>".repeat(5000)))], "nests deeper");
    refused(&[("a.doc", "x")], "save it as .docx");
    refused(&[("a.pdf", "")], "the file is empty");
}

#[test]
fn html_gives_what_a_reader_sees() {
    let page = "<!doctype html><title>A &amp; B</title><style>p > a {}</style><script>if (a<b) x('<p>')</script>\
        <h1>Head</h1><p>One\n  <b>bo</b>ld&nbsp;re&shy;hab<br>two<p>Three<!-- no --><div hidden><div>no</div>no</div>\
        <table><tr><td><p>a</p> <td> b<tr><th>c</table><pre>x\n  y</pre><ul><li>i<li>j</ul>";
    let document = &documents_of("a.html", page, &ReadOptions::default())[0];
    assert_eq!(document.text, "Head\n\nOne bold\u{a0}rehab\ntwo\n\nThree\n\na\tb\n\nc\n\nx\n  y\n\ni\n\nj");
    assert_eq!(document.column("title").unwrap(), "A & B");
    assert_eq!(document.id, "a.html");
    assert_eq!(refused(&[("a.html", b"<p>caf\xe9")], "not UTF-8"), Some(Remedy::NameEncoding));
    let latin = ReadOptions { encoding: Some("windows-1252".to_owned()), ..ReadOptions::default() };
    assert_eq!(documents_of("a.htm", b"<p>caf\xe9", &latin)[0].text, "café");
}

#[test]
fn a_page_is_read_in_the_encoding_that_it_declares() {
    check_text("a.html", b"<meta charset=windows-1251><p>\xe4\xe0", "да");
    check_text("a.xls", b"<meta charset=windows-1251><table><tr><td>text<tr><td>\xe4\xe0</table>", "да");
}

#[test]
fn rtf_is_read_also_under_the_name_of_an_old_word_file() {
    for name in ["a.rtf", "a.doc"] {
        check_text(name, r"{\rtf1 caf\'e9}", "café");
    }
}

#[test]
fn markdown_loses_its_marks_whatever_its_line_ends() {
    let source = "---\nauthor: x\n---\n# Head\n\nA *wrapped*\n[link](http://x)[^1] 1 < 2.\n\n| a | b |\n|---|---|\n| c | d |\n\n\
                  - item\n\n```\ncode\nmore\n```\n\n[^1]: Note.\n";
    let expected = "Head\n\nA wrapped link 1 < 2.\n\na\tb\n\nc\td\n\nitem\n\ncode\nmore\n\n¹\n\nNote.";
    check_text("a.md", source, expected);
    check_text("a.md", format!("\u{feff}{}", source.replace('\n', "\r\n")), expected);
}

#[test]
fn parquet_reads_as_a_table_or_as_labelled_records() {
    use parquet::data_type::{ByteArray, ByteArrayType};
    let file = |fields: &str, columns: &[&[&str]]| {
        let schema = parquet::schema::parser::parse_message_type(&format!("message m {{ {fields} }}")).unwrap();
        let mut writer =
            parquet::file::writer::SerializedFileWriter::new(Vec::new(), Arc::new(schema), Arc::default()).unwrap();
        let mut group = writer.next_row_group().unwrap();
        for values in columns {
            let values: Vec<ByteArray> = values.iter().map(|&value| value.into()).collect();
            let repeats: Vec<i16> = (0..values.len()).map(|index| i16::from(index > 0)).collect();
            let mut column = group.next_column().unwrap().unwrap();
            column.typed::<ByteArrayType>().write_batch(&values, Some(&vec![1; values.len()]), Some(&repeats)).unwrap();
            column.close().unwrap();
        }
        group.close().unwrap();
        writer.into_inner().unwrap()
    };
    let table = file("optional binary id (UTF8); optional binary text (UTF8);", &[&["a", "b"], &["Walks.", "Sits."]]);
    let found = documents_of("a.parquet", &table, &ReadOptions::default());
    assert_eq!(found, [Document::new("a", "Walks."), Document::new("b", "Sits.")]);
    refused(&[("a.parquet", &table[..40])], "not a valid Parquet file");

    let list =
        |name| format!("required group {name} (LIST) {{ repeated group list {{ required binary element (UTF8); }} }}");
    let tagged = file(&(list("tokens") + &list("ner_tags")), &[&["Ada", "walks"], &["B-PER", "O"]]);
    assert_eq!(summary(&documents_of("a.parquet", tagged, &ReadOptions::default())[0]), "a-1: Ada=PER");
}
