//! Each test draws its own small PDF.

mod files;
mod forms;
mod hidden;
mod layout;
mod margins;
mod originals;
mod places;
mod scans;
mod signs;
mod tables;

use super::*;

fn read(file: Vec<u8>) -> Result<Found, Refusal> {
    super::read(file, &mut Scans::default())
}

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

/// What a file has beside its pages' content. The first four are entries of dictionaries.
#[derive(Default)]
struct Extras<'a> {
    catalog: &'a str,
    page: &'a str,
    fonts: &'a str,
    resources: &'a str,
    /// They are numbered from 6.
    objects: Vec<Vec<u8>>,
}

impl Extras<'_> {
    /// Its pages are 600 by 800 points. They can draw `/Picture`, `/Loop`, a form that draws itself many times, and
    /// `/First`, the first of the objects.
    fn file(&self, contents: Vec<Vec<u8>>) -> Vec<u8> {
        let Self { catalog, page, fonts, resources, .. } = self;
        let first_page = 6 + self.objects.len();
        let kids: String = (0..contents.len()).map(|page| format!("{} 0 R ", first_page + 2 * page)).collect();
        let forms = "/XObject << /Picture 4 0 R /Loop 5 0 R /First 6 0 R >>";
        let shared =
            format!("/MediaBox [0 0 600 800] /Resources << /Font << /F1 3 0 R {fonts} >> {forms} {resources} >>");
        let mut objects = vec![
            format!("<< /Type /Catalog /Pages 2 0 R {catalog} >>").into(),
            format!("<< /Type /Pages /Kids [{kids}] /Count {} {shared} >>", contents.len()).into(),
            b"<< /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /StandardEncoding >>".to_vec(),
            stream("/Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8", b"x"),
            stream("/Subtype /Form /BBox [0 0 1 1]", b"/Loop Do /Loop Do /Loop Do"),
        ];
        objects.extend(self.objects.iter().cloned());
        for content in contents {
            objects.push(format!("<< /Type /Page /Parent 2 0 R /Contents {} 0 R {page} >>", objects.len() + 2).into());
            objects.push(content);
        }
        let mut file = b"%PDF-1.7\n".to_vec();
        let mut table = format!("xref\n0 {}\n0000000000 65535 f \n", objects.len() + 1);
        for (number, object) in (1..).zip(&objects) {
            table += &format!("{:010} 00000 n \n", file.len());
            file.extend([format!("{number} 0 obj\n").as_bytes(), object, b"\nendobj\n"].concat());
        }
        table += &format!("trailer\n<< /Size {} /Root 1 0 R >>\nstartxref\n{}\n%%EOF\n", objects.len() + 1, file.len());
        [file, table.into()].concat()
    }

    fn pdf(&self, pages: &[String]) -> Vec<u8> {
        self.file(pages.iter().map(|content| stream("", content.as_bytes())).collect())
    }

    #[track_caller]
    fn check(&self, drawn: &[String], expected: &str) {
        assert_eq!(prose(self.pdf(&[drawn.concat()])).unwrap().text, expected);
    }
}

fn pdf(pages: &[String]) -> Vec<u8> {
    Extras::default().pdf(pages)
}

/// Also checks that the words' places cover the text, whatever the test is about.
#[track_caller]
fn prose(file: Vec<u8>) -> Result<Prose, Refusal> {
    let Some(Extracted::Prose(prose)) = read(file)?.extracted else { panic!("the file has no text of its own") };
    let characters: Vec<char> = prose.text.chars().collect();
    let placed = prose.word_places.iter().flat_map(|word| word.range.clone()).map(|at| characters[at as usize]);
    assert_eq!(placed.collect::<String>(), prose.text.replace(char::is_whitespace, ""));
    Ok(prose)
}

#[track_caller]
fn text_of(pages: &[String]) -> String {
    prose(pdf(pages)).unwrap().text
}

#[track_caller]
fn check(drawn: &[String], expected: &str) {
    Extras::default().check(drawn, expected);
}

const LEFT: [&str; 4] = [
    "The patient walked to the",
    "shops on most days of the",
    "week and came home by the",
    "bus when it rained or the",
];
const RIGHT: [&str; 4] =
    ["wind was up, and she said", "that the stairs were hard", "on her knees in the later", "part of the day."];
