//! Workbooks, and what is named as one.

use std::io::{Cursor, Write};

use super::documents::{documents_of, links, zipped};
use super::*;

/// Rows are parted by `;` and cells by `,`. A cell such as `@45292` is a date, and `#42` is padded to five digits.
/// After a `|` come merged cells, such as `A2:A3`. A sheet whose name starts with `_` is hidden.
pub fn xlsx(sheets: &[(&str, &str)]) -> Vec<u8> {
    let cell = |text: &str| match (text.split_at_checked(1), text.parse::<f64>()) {
        (Some(("@", days)), _) => format!(r#"<c s="1"><v>{days}</v></c>"#),
        (Some(("#", number)), _) => format!(r#"<c s="2"><v>{number}</v></c>"#),
        (_, Ok(_)) => format!("<c><v>{text}</v></c>"),
        _ => format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#),
    };
    let row = |row: &str| format!("<row>{}</row>", row.split(',').map(cell).collect::<String>());
    let paths: Vec<String> = sheets.iter().map(|(name, _)| format!("/xl/{name}.xml")).collect();
    let mut listed = String::new();
    let mut files = Vec::new();
    for ((name, content), path) in sheets.iter().zip(&paths) {
        let state = if name.starts_with('_') { "hidden" } else { "visible" };
        listed += &format!(r#"<sheet name="{name}" state="{state}" r:id="{path}"/>"#);
        let mut parts = content.split('|');
        let rows: String = parts.next().unwrap().split(';').map(row).collect();
        let merges: String = parts.map(|cells| format!(r#"<mergeCell ref="{cells}"/>"#)).collect();
        let sheet = format!("<worksheet><sheetData>{rows}</sheetData><mergeCells>{merges}</mergeCells></worksheet>");
        files.push((&path[1..], sheet));
    }
    let targets: Vec<_> = paths.iter().map(|path| ("worksheet", path.as_str())).collect();
    let styles = r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts>
        <cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs></styleSheet>"#;
    files.extend([
        ("_rels/.rels", links(&[("officeDocument", "xl/workbook.xml")])),
        ("xl/workbook.xml", format!(r#"<workbook xmlns:r="urn:r"><sheets>{listed}</sheets></workbook>"#)),
        ("xl/_rels/workbook.xml.rels", links(&targets)),
        ("xl/styles.xml", styles.to_owned()),
    ]);
    zipped(&files)
}

/// Each document as `id=text`, followed by its metadata.
fn rows(name: &str, content: impl AsRef<[u8]>, reading: &ReadOptions) -> Vec<String> {
    let row = |document: Document| {
        let values = document.meta.values().map(|value| format!(" | {}", value.as_str().unwrap()));
        format!("{}={}{}", document.id, document.text, values.collect::<String>())
    };
    documents_of(name, content, reading).into_iter().map(row).collect()
}

#[track_caller]
fn check_rows(name: &str, content: impl AsRef<[u8]>, expected: &[&str]) {
    assert_eq!(rows(name, content, &ReadOptions::default()), expected);
}

#[test]
fn every_sheet_of_text_is_read_and_the_others_are_named() {
    let book = xlsx(&[
        ("About", "Exported in May"),
        ("East", "Ward notes;id,text;7,Walks.;8,Sits."),
        ("West", "id,text;7,Runs.;9,Rests."),
        ("More", "text;Stands."),
        ("_Old", "text;Fell."),
        ("Empty", ""),
    ]);
    let reading = ReadOptions::default();
    assert_eq!(
        rows("a.xlsx", &book, &reading),
        ["7=Walks. | East", "8=Sits. | East", "West/7=Runs. | West", "9=Rests. | West", "a-More-1=Stands. | More"]
    );
    assert_eq!(reading.account.entries()[0].note(), r#"sheets not read: "About"; hidden sheets, not read: "_Old""#);
    assert_holds(&reading.notices.take().join("\n"), r#"sheets that were not read: 1 (a.xlsx: "About")"#);

    let of_sheet = |name: &str| ReadOptions { sheet: Some(name.to_owned()), ..ReadOptions::default() };
    assert_eq!(rows("a.xlsx", &book, &of_sheet("more")), ["a-1=Stands."]);
    assert_eq!(rows("a.xlsx", &book, &of_sheet("5")), ["a-1=Fell."]);
    let error = read(&[("a.xlsx", &book)], &of_sheet("Less")).unwrap_err();
    let candidates = ["About", "East", "West", "More"].map(String::from).to_vec();
    assert_eq!(error.remedy(), Some(&Remedy::NameSheet { candidates }));
}

#[test]
fn cells_read_as_they_are_shown_and_an_empty_one_keeps_its_place() {
    let book = xlsx(&[("S", "id,dose,seen,text;#42,2.5,@45292,Walks.;#123456,,@45292.75,Sits.")]);
    check_rows("a.xlsx", book, &["00042=Walks. | 2.5 | 2024-01-01", "123456=Sits. |  | 2024-01-01 18:00:00"]);
}

#[test]
fn a_merged_cell_belongs_to_each_of_its_rows() {
    let wards = "id,ward,text;1,East,Walks.;2,,Sits.;3,,Rests.|B2:B3";
    check_rows("a.xlsx", xlsx(&[("S", wards)]), &["1=Walks. | East", "2=Sits. | East", "3=Rests. | "]);
    let patients = "id,text;P1,Walks.;,Sits.;P2,Rests.|A2:A3";
    check_rows("a.xlsx", xlsx(&[("S", patients)]), &["a-1=Walks. | P1", "a-2=Sits. | P1", "a-3=Rests. | P2"]);
    let tall = "id,Score,,text;,before,after,;1,3,4,Walks.;,,,|A1:A2|B1:C1|D1:D2|A3:A4|D3:D4";
    check_rows("a.xlsx", xlsx(&[("S", tall)]), &["1=Walks. | 3"]);
}

#[test]
fn an_open_document_sheet_has_its_merges_and_its_zeros() {
    let cell = |more: &str, text: &str| format!("<table:table-cell {more}><text:p>{text}</text:p></table:table-cell>");
    let text = |text: &str| cell(r#"office:value-type="string""#, text);
    let id =
        |number: u32| cell(&format!(r#"office:value-type="float" office:value="{number}""#), &format!("{number:04}"));
    let ward = cell(r#"office:value-type="string" table:number-rows-spanned="2""#, "East");
    let rows = [
        [text("id"), text("ward"), text("text")],
        [id(7), ward, text("Walks.")],
        [id(8), "<table:covered-table-cell/>".to_owned(), text("Sits.")],
    ];
    let rows = rows.map(|cells| format!("<table:table-row>{}</table:table-row>", cells.concat())).concat();
    let content = format!(
        r#"<office:document-content><table:table table:name="S">{rows}</table:table></office:document-content>"#
    );
    let book = zipped(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ]);
    check_rows("a.ods", book, &["0007=Walks. | East", "0008=Sits. | East"]);
}

#[test]
fn an_old_excel_sheet_has_its_zeros() {
    let words = |words: &[u16]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>();
    let record = |kind: u16, body: &[u8]| [&words(&[kind, body.len() as u16]), body].concat();
    let string =
        |before: &[u16], text: &str| [&words(before)[..], &words(&[text.len() as u16]), &[0], text.as_bytes()].concat();
    let start = |kind| record(0x0809, &words(&[0x0600, kind, 0, 0, 0, 0, 0, 0]));
    let style = |format| record(0x00e0, &words(&[0, format, 0, 0, 0, 0, 0, 0, 0, 0]));
    let label = |row, column, text| record(0x0204, &string(&[row, column, 0], text));
    let globals = |sheet_start: u16| {
        let sheet = record(0x0085, &[&words(&[sheet_start, 0, 0])[..], b"\x01\0S"].concat());
        [start(0x05), record(0x041e, &string(&[164], "0000")), style(0), style(164), sheet, record(0x0a, &[])].concat()
    };
    let id = record(0x0203, &[&words(&[1, 0, 1])[..], &7f64.to_le_bytes()].concat());
    let cells = [start(0x10), label(0, 0, "id"), label(0, 1, "text"), id, label(1, 1, "Walks."), record(0x0a, &[])];
    let mut book = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    let stream = [globals(globals(0).len() as u16), cells.concat()].concat();
    book.create_stream("Workbook").unwrap().write_all(&stream).unwrap();
    check_rows("a.xls", book.into_inner().into_inner(), &["0007=Walks."]);
}

#[test]
fn a_page_or_a_text_that_is_named_xls_is_a_table() {
    let table = "<table><tr><th>id<th>ward<th>text<tr><td>1<td rowspan=2>East<td>Walks &amp; <b>runs</b>.<br>Daily.\
                 <tr><td>2</td><td><table><tr><td>Sits.</table></td></tr><tr><td colspan=2>3<td>Rests.</table>";
    let expected = ["1=Walks & runs.\nDaily. | East", "2=Sits. | East", "3=Rests. | "];
    check_rows("a.xls", table, &expected);
    check_rows("a.xls", format!("<html><body><table><tr><td>{table}</td></tr></table>"), &expected);
    check_rows("a.xls", "id\ttext\r\n1\tWalks.\r\n", &["1=Walks."]);
    refused(&[("a.xls", "no table")], "not a valid spreadsheet");
    refused(&[("a.xls", "<?xml version=\"1.0\"?><Workbook/>")], "save it as .xlsx");
}
