use std::io::Write;

use super::*;

/// Draws `text`, which is in a PDF string's own notation, in 10-point Courier: six points to a character.
fn at(x: u32, y: u32, text: &str) -> String {
    format!("BT /F1 10 Tf {x} {y} Td ({text}) Tj ET\n")
}

fn lines(x: u32, top: u32, texts: &[&str]) -> Vec<String> {
    (0..).zip(texts).map(|(row, text)| at(x, top - 12 * row, text)).collect()
}

fn stream(entries: &str, content: &[u8]) -> Vec<u8> {
    [format!("<< {entries} /Length {} >>\nstream\n", content.len()).as_bytes(), content, b"\nendstream"].concat()
}

/// Its pages can draw `/Picture`, and `/Loop`, a form that draws itself many times.
fn file_of(contents: Vec<Vec<u8>>) -> Vec<u8> {
    let kids: String = (0..contents.len()).map(|page| format!("{} 0 R ", 6 + 2 * page)).collect();
    let resources = "/Resources << /Font << /F1 3 0 R >> /XObject << /Picture 4 0 R /Loop 5 0 R >> >>";
    let mut objects = vec![
        b"<< /Type /Catalog /Pages 2 0 R >>".to_vec(),
        format!("<< /Type /Pages /Kids [{kids}] /Count {} /MediaBox [0 0 600 800] {resources} >>", contents.len())
            .into(),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /StandardEncoding >>".to_vec(),
        stream("/Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8", b"x"),
        stream("/Subtype /Form /BBox [0 0 1 1]", b"/Loop Do /Loop Do /Loop Do"),
    ];
    for content in contents {
        objects.push(format!("<< /Type /Page /Parent 2 0 R /Contents {} 0 R >>", objects.len() + 2).into());
        objects.push(content);
    }
    let mut file = b"%PDF-1.4\n".to_vec();
    let mut table = format!("xref\n0 {}\n0000000000 65535 f \n", objects.len() + 1);
    for (number, object) in (1..).zip(&objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file.extend([format!("{number} 0 obj\n").as_bytes(), object, b"\nendobj\n"].concat());
    }
    table += &format!("trailer\n<< /Size {} /Root 1 0 R >>\nstartxref\n{}\n%%EOF\n", objects.len() + 1, file.len());
    [file, table.into()].concat()
}

fn pdf(pages: &[String]) -> Vec<u8> {
    file_of(pages.iter().map(|content| stream("", content.as_bytes())).collect())
}

#[track_caller]
fn check(drawn: &[String], expected: &str) {
    assert_eq!(read(pdf(&[drawn.concat()])).unwrap().text, expected);
}

const LEFT: [&str; 4] = [
    "The patient walked to the",
    "shops on most days of the",
    "week and came home by the",
    "bus when it rained or the",
];
const RIGHT: [&str; 4] =
    ["wind was up, and she said", "that the stairs were hard", "on her knees in the later", "part of the day."];

#[test]
fn columns_read_the_same_in_whatever_order_they_were_drawn() {
    let title = vec![at(100, 740, "A title that lies across both columns")];
    let left = lines(50, 700, &LEFT);
    let right = lines(220, 700, &RIGHT);
    let across: Vec<String> = left.iter().zip(&right).flat_map(|(left, right)| [left.clone(), right.clone()]).collect();
    let expected = format!("A title that lies across both columns\n\n{} {}", LEFT.join(" "), RIGHT.join(" "));
    check(&[&title[..], &left, &right].concat(), &expected);
    check(&[&right[..], &left, &title].concat(), &expected);
    check(&[&title[..], &across].concat(), &expected);
}

#[test]
fn a_table_reads_by_row() {
    let rows = [["Drug taken at home", "Dose in milligrams"], ["Metformin, extended", "Five hundred, twice"]];
    let cells = (0..).zip(rows).flat_map(|(row, [a, b])| [at(50, 700 - 12 * row, a), at(220, 700 - 12 * row, b)]);
    check(
        &cells.collect::<Vec<_>>(),
        "Drug taken at home\tDose in milligrams\nMetformin, extended\tFive hundred, twice",
    );
}

#[test]
fn paragraphs_end_at_a_gap_an_indent_or_a_short_line() {
    let mut drawn = lines(50, 700, &["One runs on to the end of", "its line and then it ends."]);
    drawn.extend([
        at(68, 676, "Two is indented and it"),
        at(50, 664, "is short."),
        at(50, 652, "Three follows with no gap."),
    ]);
    drawn.push(at(50, 620, "Four follows after a gap."));
    let expected = "One runs on to the end of its line and then it ends.\n\nTwo is indented and it is short.\n\n\
                    Three follows with no gap.\n\nFour follows after a gap.";
    check(&drawn, expected);
}

#[test]
fn a_hyphen_stays_only_where_it_belongs_to_the_word() {
    let texts = [
        "At follow-up the rehabili-",
        "tation went on, so follow-",
        "up was long, as with COVID-",
        "19 and with any other pre-",
        "and postviral state.",
    ];
    let expected = "At follow-up the rehabilitation went on, so follow-up was long, as with COVID-19 and with any \
                    other pre- and postviral state.";
    check(&lines(50, 700, &texts), expected);
}

#[test]
fn ligatures_accents_kerning_and_false_bold_are_mended() {
    check(&[at(50, 700, r"\256ne \257ow")], "fine flow");
    check(&[r"BT /F1 10 Tf 50 700 Td [(caf\302) 600 (e) -300 (a) 20 (u)] TJ ET".to_owned()], "café au");
    check(&[at(50, 700, "Bold"), at(50, 700, "Bold")], "Bold");
    check(&[format!("/Span << /ActualText <FEFFD83DDE42> >> BDC {} EMC", at(50, 700, "x"))], "🙂");
}

#[test]
fn text_that_is_turned_or_invisible_is_read_and_text_off_the_page_is_not() {
    check(&["BT /F1 10 Tf 0 1 -1 0 100 100 Tm (Runs) Tj 0 -40 Td (Up) Tj ET".to_owned()], "Runs\n\nUp");
    check(&["3 Tr ".to_owned(), at(50, 700, "Recognised"), at(900, 700, "Outside")], "Recognised");
}

#[test]
fn a_sentence_crosses_a_page_without_its_running_lines() {
    let page = |number: u32, body: &[&str]| {
        [at(50, 770, "Ward notes"), lines(50, 700, body).concat(), at(300, 30, &number.to_string())].concat()
    };
    let prose = read(pdf(&[page(7, &LEFT), page(8, &RIGHT), String::new(), at(50, 700, "The end.")])).unwrap();
    assert_eq!(prose.text, format!("Ward notes\n\n{} {}\n\nThe end.", LEFT.join(" "), RIGHT.join(" ")));
    let start = |word| prose.text.find(word).unwrap() as u32;
    assert_eq!(prose.page_starts, [0, start("wind"), start("The end"), start("The end")]);
}

#[test]
fn a_scan_is_refused_and_a_scanned_page_is_reported() {
    let scan = format!("q 600 0 0 800 0 0 cm /Picture Do Q {}", at(50, 20, "Scanned on Monday"));
    assert_eq!(read(pdf(std::slice::from_ref(&scan))), Err(Refusal::NeedsOcr));
    assert_eq!(read(pdf(&[at(50, 700, "Typed."), scan])).unwrap().doubts, [Doubt::ScannedPages(vec![2])]);
}

#[test]
fn what_is_past_a_limit_or_no_pdf_is_refused() {
    assert_eq!(read(b"%PDF-1.4\nnothing more".to_vec()), Err(Refusal::Invalid("PDF")));
    assert_eq!(read(pdf(&vec![String::new(); MAX_PAGES + 1])), Err(Refusal::TooManyPages(MAX_PAGES + 1)));
    assert_eq!(read(pdf(&["/Loop Do".to_owned()])), Err(Refusal::UnpacksTooLarge));
}

#[test]
fn a_stream_that_inflates_past_the_limit_is_refused() {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(&[b' '; 1 << 20]).unwrap();
    encoder.flush().unwrap();
    let first = encoder.get_ref().len();
    encoder.write_all(&[b' '; 1 << 20]).unwrap();
    encoder.flush().unwrap();
    let packed = [&encoder.get_ref()[..first], &encoder.get_ref()[first..].repeat(600)].concat();
    assert_eq!(read(file_of(vec![stream("/Filter /FlateDecode", &packed)])), Err(Refusal::UnpacksTooLarge));
}
