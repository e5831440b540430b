//! Words' boxes beside Poppler's, and scans with the installed Tesseract. Poppler prints the scans.

use hare_documents::original::Original;
use hare_documents::word_boxes::unpack;

use crate::support::*;

const LINES: [&str; 4] = [
    "The tenant shall keep the garden tidy and shall give ninety days",
    "of written notice before leaving the house for good, unless the",
    "landlord agrees in writing to a shorter time. Rent is 480 dollars",
    "for each month, and is due on its first working day.",
];
const PLAIN: &str = "1 0 0 1 0 0";

fn stream(entries: &str, content: &[u8]) -> Vec<u8> {
    [format!("<< {entries} /Length {} >>\nstream\n", content.len()).as_bytes(), content, b"\nendstream"].concat()
}

/// Of one page, 420 points square. `last` is object 5.
fn pdf(page: &str, content: &str, last: Vec<u8>) -> Vec<u8> {
    let resources = "/Resources << /Font << /F 5 0 R >> /XObject << /P 5 0 R >> >>";
    let objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>".to_vec(),
        b"<< /Type /Pages /Kids [3 0 R] /Count 1 >>".to_vec(),
        format!("<< /Type /Page /Parent 2 0 R /MediaBox [0 0 420 420] /Contents 4 0 R {resources} {page} >>").into(),
        stream("", content.as_bytes()),
        last,
    ];
    let mut file = b"%PDF-1.7\n".to_vec();
    let mut table = "xref\n0 6\n0000000000 65535 f \n".to_owned();
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file.extend([format!("{number} 0 obj\n").as_bytes(), &object, b"\nendobj\n"].concat());
    }
    table += &format!("trailer\n<< /Size 6 /Root 1 0 R >>\nstartxref\n{}\n%%EOF\n", file.len());
    [file, table.into()].concat()
}

/// Its font is not embedded.
fn typed(page: &str, matrix: &str) -> Vec<u8> {
    let lines = LINES.map(|line| format!("({line}) '")).join(" ");
    let font = b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>".to_vec();
    pdf(page, &format!("{matrix} cm BT /F 11 Tf 14 TL 50 330 Td {lines} ET"), font)
}

fn poppler(dir: &Dir, line: &str) -> Vec<u8> {
    let (program, arguments) = line.split_once(' ').unwrap();
    let output = dir.program(program).args(arguments.split(' ')).output().expect("Poppler is installed");
    assert!(output.status.success(), "{line}");
    output.stdout
}

/// Each word of `typed.pdf` with its box.
fn popplers_words(dir: &Dir) -> Vec<(String, [f32; 4])> {
    let listed = String::from_utf8(poppler(dir, "pdftotext -bbox -cropbox typed.pdf -")).unwrap();
    let word = |line: &str| {
        let parts: Vec<&str> = line.trim().strip_prefix("<word ")?.split('"').collect();
        let text = parts[8].strip_prefix('>')?.strip_suffix("</word>")?;
        Some((text.to_owned(), [1, 3, 5, 7].map(|at| parts[at].parse().unwrap())))
    };
    listed.lines().filter_map(word).collect()
}

#[track_caller]
fn assert_near(own: [f32; 4], words: &[(String, [f32; 4])], word: &str, points: f32) {
    let is_near = |other: &[f32; 4]| own.iter().zip(other).all(|(own, other)| (own - other).abs() <= points);
    assert!(words.iter().any(|(text, other)| text == word && is_near(other)), "{word} at {own:?}, among {words:?}");
}

#[test]
fn boxes_are_those_of_pdftotext_however_a_page_is_cropped_and_turned() {
    let dir = Dir::new();
    for crop in ["", "/CropBox [30 100 410 380]"] {
        for degrees in [0, 90, 180, 270] {
            let file = typed(&format!("{crop} /Rotate {degrees}"), PLAIN);
            dir.write("typed.pdf", &file);
            let (text, expected) = (LINES.join(" "), popplers_words(&dir));
            let boxes = Original::open(file).unwrap().word_boxes(1, &text).unwrap();
            assert_eq!(boxes.len(), expected.len());
            for own in boxes {
                assert_near(own.bounds, &expected, &text[own.range.start as usize..own.range.end as usize], 1.0);
            }
        }
    }
}

#[test]
fn a_sideways_scan_is_read_and_its_words_lie_where_they_are_printed() {
    let dir = Dir::new();
    dir.write("typed.pdf", typed("/Rotate 270", PLAIN));
    let picture = poppler(&dir, "pdftoppm -r 180 -gray typed.pdf");
    let entries = "/Subtype /Image /Width 1050 /Height 1050 /ColorSpace /DeviceGray /BitsPerComponent 8";
    let pixels = stream(entries, &picture[picture.len() - 1050 * 1050..]);
    dir.write("scan.pdf", pdf("", "420 0 0 420 0 0 cm /P Do", pixels));
    dir.refuses("convert scan.pdf --to jsonl -o out.jsonl", &["needs OCR", "--ocr"]);

    dir.run("convert scan.pdf --ocr --to jsonl -o out.jsonl");
    let read = &dir.read_jsonl("out.jsonl")[0];
    let (text, expected) = (LINES.join(" "), popplers_words(&dir));
    assert_eq!(read["text"], text);
    for own in unpack(read["meta"]["recognised_pages"][0]["boxes"].as_str().unwrap()) {
        // Tesseract finds a word's ends only to about a letter.
        assert_near(own.bounds, &expected, &text[own.range.start as usize..own.range.end as usize], 9.0);
    }
}

#[test]
fn pictures_are_read_skewed_or_upside_down_and_a_bad_one_costs_only_itself() {
    let dir = Dir::new();
    dir.write("skewed.pdf", typed("", "0.9976 0.0698 -0.0698 0.9976 20 -20"));
    dir.write("inverted.pdf", typed("/Rotate 180", PLAIN));
    let png = poppler(&dir, "pdftoppm -r 200 -png skewed.pdf");
    dir.write("pile/a.png", &png);
    dir.write("pile/b.jpg", poppler(&dir, "pdftoppm -r 200 -jpeg inverted.pdf"));
    for compression in ["ccittfax3", "ccittfax4", "lzw"] {
        let options = format!("-r 200 -mono -singlefile -tiff -tiffcompression {compression}");
        poppler(&dir, &format!("pdftoppm {options} skewed.pdf pile/{compression}"));
    }
    dir.write("pile/cut.png", &png[..png.len() / 2]);
    let entry = |tag: u16, value: u32| [&tag.to_le_bytes()[..], &[4, 0, 1, 0, 0, 0], &value.to_le_bytes()].concat();
    let entries = [(256, 60_000), (257, 60_000), (262, 0), (273, 8), (279, 1)].map(|(tag, value)| entry(tag, value));
    dir.write("pile/huge.tif", [&b"II*\0\x08\0\0\0\x05\0"[..], &entries.concat(), &[0; 4]].concat());

    dir.run("convert pile --ocr --to jsonl -o out.jsonl --account files.csv");
    let documents = dir.read_jsonl("out.jsonl");
    assert_eq!(documents.len(), 5);
    for document in documents {
        assert_holds(document["text"].as_str().unwrap(), "shall give ninety days of written notice");
    }
    let account = dir.read("files.csv");
    assert_holds(&account, "cut.png,skipped");
    assert_holds(&account, "huge.tif,skipped,,the picture has over the limit");
}

#[test]
fn a_missing_program_or_language_is_named_with_how_to_install_it() {
    let dir = Dir::new();
    dir.write("a.pdf", typed("", PLAIN));
    dir.refuses("stats a.pdf --ocr --ocr-language eng,none", &["no language \"none\"", "apt install"]);
    let output = dir.command("stats a.pdf --ocr").env("PATH", dir.path("empty")).output().unwrap();
    assert!(!output.status.success());
    assert_holds(&String::from_utf8_lossy(&output.stderr), "apt install tesseract-ocr");
}
