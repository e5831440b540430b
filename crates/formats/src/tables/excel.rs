//! Tables as an Excel workbook, in which text is always text.
//!
//! The ready-made writers store a carriage return as `_x000D_`, which other readers give back as it stands. Here it is
//! a character reference, which every reader takes for what it is.

use std::fmt::Write;

use crate::input::notices::Notices;
use crate::stored::zipped;
use hare_core::report::table::{Cell, Table};

/// In UTF-16 units.
const LONGEST_CELL: usize = 32_767;
const CUT_MARK: &str = " [cut at Excel's limit; the CSV has it all]";
const MOST_ROWS: usize = 1_048_576;
const MOST_COLUMNS: usize = 16_384;

const MAIN: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";
/// Style 1 is the header's. Style 2 is for text, which stays text when it is edited, and 3 for text too long for that.
const STYLES: &str = concat!(
    r#"<fonts><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>"#,
    r#"<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>"#,
    r#"<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs><cellXfs><xf><alignment vertical="top"/></xf>"#,
    r#"<xf numFmtId="49" fontId="1" applyFont="1"/>"#,
    r#"<xf numFmtId="49" applyNumberFormat="1" applyAlignment="1"><alignment vertical="top" wrapText="1"/></xf>"#,
    r#"<xf quotePrefix="1" applyAlignment="1"><alignment vertical="top" wrapText="1"/></xf></cellXfs>"#,
    r#"<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>"#,
);
/// Some versions of Excel show a longer cell of the text format as `###`.
const LONGEST_IN_TEXT_FORMAT: usize = 255;

fn looks_escaped(text: &str) -> bool {
    matches!(text.as_bytes(), [b'_', b'x', a, b, c, d, b'_', ..] if [a, b, c, d].iter().all(|digit| digit.is_ascii_hexdigit()))
}

fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        match c {
            '&' | '<' | '>' | '"' | '\r' => _ = write!(escaped, "&#{};", u32::from(c)),
            '\t' | '\n' => escaped.push(c),
            // XML cannot hold these at all.
            '\0'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => _ = write!(escaped, "_x{:04X}_", u32::from(c)),
            '_' if looks_escaped(&text[at..]) => escaped.push_str("_x005F_"),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// `None` if it fits.
fn cut(text: &str) -> Option<String> {
    if text.len() <= LONGEST_CELL || text.encode_utf16().count() <= LONGEST_CELL {
        return None;
    }
    let mut units = CUT_MARK.len();
    let fits = |c: &char| {
        units += c.len_utf16();
        units <= LONGEST_CELL
    };
    Some(text.chars().take_while(fits).chain(CUT_MARK.chars()).collect())
}

fn column_name(index: usize) -> String {
    let letter = char::from(b'A' + (index % 26) as u8);
    if index < 26 { letter.to_string() } else { format!("{}{letter}", column_name(index / 26 - 1)) }
}

fn width(table: &Table, column: usize) -> usize {
    let length = |row: &Vec<Cell>| if let Some(Cell::Text(text)) = row.get(column) { text.len() } else { 0 };
    let longest = table.rows.iter().take(200).map(length).chain([table.header[column].len()]).max();
    (longest.unwrap_or(0) + 3).clamp(9, 70)
}

struct Writer<'a> {
    strings: String,
    string_count: usize,
    notices: &'a Notices,
}

impl Writer<'_> {
    fn cell(&mut self, sheet: &str, reference: &str, cell: &Cell, is_heading: bool) -> String {
        let text = match cell {
            Cell::Count(count) => return format!(r#"<c r="{reference}"><v>{count}</v></c>"#),
            Cell::Figure(Some(figure)) if figure.is_finite() => {
                return format!(r#"<c r="{reference}"><v>{figure}</v></c>"#);
            }
            Cell::Text(text) if !text.is_empty() => text,
            _ => return String::new(),
        };
        let cut = cut(text);
        if cut.is_some() {
            self.notices.add(
                "cells cut at Excel's limit of 32,767 characters, which CSV lacks",
                format!("{sheet} {reference}"),
            );
        }
        let _ =
            write!(self.strings, r#"<si><t xml:space="preserve">{}</t></si>"#, escaped(cut.as_ref().unwrap_or(text)));
        self.string_count += 1;
        let style = if is_heading { 1 } else { 2 + usize::from(text.len() > LONGEST_IN_TEXT_FORMAT) };
        format!(r#"<c r="{reference}" s="{style}" t="s"><v>{}</v></c>"#, self.string_count - 1)
    }

    fn sheet(&mut self, name: &str, table: &Table) -> String {
        if table.rows.len() >= MOST_ROWS || table.header.len() > MOST_COLUMNS {
            self.notices.add("sheets cut at Excel's limit of rows or columns, which CSV lacks", name);
        }
        let columns: Vec<String> = (0..table.header.len().min(MOST_COLUMNS)).map(column_name).collect();
        let mut xml = format!(r#"<worksheet xmlns="{MAIN}"><sheetViews><sheetView workbookViewId="0">"#);
        xml += r#"<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews><cols>"#;
        for number in 1..=columns.len() {
            let _ = write!(
                xml,
                r#"<col min="{number}" max="{number}" width="{}" customWidth="1"/>"#,
                width(table, number - 1)
            );
        }
        xml += "</cols><sheetData>";
        let header: Vec<Cell> = table.header.iter().map(|name| name.as_str().into()).collect();
        for (number, row) in (1..=MOST_ROWS).zip([&header].into_iter().chain(&table.rows)) {
            let _ = write!(xml, r#"<row r="{number}">"#);
            for (column, cell) in columns.iter().zip(row) {
                xml += &self.cell(name, &format!("{column}{number}"), cell, number == 1);
            }
            xml += "</row>";
        }
        xml + "</sheetData></worksheet>"
    }
}

/// Whether a workbook is still as [`workbook`] wrote it. A spreadsheet that saves it writes the styles anew.
pub fn is_own(bytes: &[u8]) -> bool {
    bytes.windows(STYLES.len()).any(|window| window == STYLES.as_bytes())
}

/// Each name must suit a sheet: at most 31 characters, and none of `[]:*?/\`.
pub fn workbook(sheets: &[(&str, Table)], notices: &Notices) -> Vec<u8> {
    let mut writer = Writer { strings: String::new(), string_count: 0, notices };
    // Each part's kind, path within `xl`, and content.
    let mut parts = Vec::new();
    let mut listed = String::new();
    for (number, (name, table)) in (1..).zip(sheets) {
        parts.push(("worksheet", format!("worksheets/sheet{number}.xml"), writer.sheet(name, table)));
        let _ = write!(listed, r#"<sheet name="{}" sheetId="{number}" r:id="rId{number}"/>"#, escaped(name));
    }
    parts.push((
        "sharedStrings",
        "sharedStrings.xml".to_owned(),
        format!(r#"<sst xmlns="{MAIN}">{}</sst>"#, writer.strings),
    ));
    parts.push(("styles", "styles.xml".to_owned(), format!(r#"<styleSheet xmlns="{MAIN}">{STYLES}</styleSheet>"#)));

    let typed = |path: &str, kind: &str| {
        format!(
            r#"<Override PartName="/xl/{path}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml"/>"#
        )
    };
    let related = |number: usize, kind: &str, path: &str| {
        format!(r#"<Relationship Id="rId{number}" Type="{RELATIONS}/{kind}" Target="{path}"/>"#)
    };
    let relationships =
        |inner: String| format!(r#"<Relationships xmlns="{PACKAGE}/relationships">{inner}</Relationships>"#);
    let mut types =
        r#"<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>"#
            .to_owned();
    types += &typed("workbook.xml", "sheet.main");
    types.extend(parts.iter().map(|(kind, path, _)| typed(path, kind)));
    let relations = (1..).zip(&parts).map(|(number, (kind, path, _))| related(number, kind, path)).collect();

    let mut files = vec![
        ("[Content_Types].xml".to_owned(), format!(r#"<Types xmlns="{PACKAGE}/content-types">{types}</Types>"#)),
        ("_rels/.rels".to_owned(), relationships(related(1, "officeDocument", "xl/workbook.xml"))),
        (
            "xl/workbook.xml".to_owned(),
            format!(r#"<workbook xmlns="{MAIN}" xmlns:r="{RELATIONS}"><sheets>{listed}</sheets></workbook>"#),
        ),
        ("xl/_rels/workbook.xml.rels".to_owned(), relationships(relations)),
    ];
    files.extend(parts.into_iter().map(|(_, path, xml)| (format!("xl/{path}"), xml)));
    for (_, xml) in &mut files {
        xml.insert_str(0, "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n");
    }
    zipped(files)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_named_as_excel_names_them() {
        assert_eq!([0, 25, 26, 701, 702, MOST_COLUMNS - 1].map(column_name), ["A", "Z", "AA", "ZZ", "AAA", "XFD"]);
    }

    #[test]
    fn a_cell_past_the_limit_is_cut_with_a_mark_and_a_notice() {
        assert_eq!(cut(&"é".repeat(LONGEST_CELL)), None);
        let long = "🙂".repeat(LONGEST_CELL / 2 + 1);
        let short = cut(&long).unwrap();
        assert!(short.ends_with(CUT_MARK) && short.encode_utf16().count() <= LONGEST_CELL);

        let notices = Notices::default();
        workbook(&[("Passages", Table::new(["text"]).with_rows([vec![long.into()]]))], &notices);
        assert!(notices.take()[0].ends_with("1 (Passages A2)"));
    }
}
