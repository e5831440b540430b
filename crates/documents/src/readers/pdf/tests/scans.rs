use std::sync::Mutex;

use super::*;
use crate::engine::{Engine, GreyPicture};
use crate::original::Original;
use crate::recognition::transcribe;
use crate::word_boxes::unpack;

const SCAN: &str = "q 600 0 0 800 0 0 cm /Picture Do Q ";
const SENTENCE: [&str; 2] = ["The patient walked to the shops on most days and had rehabili-", "tation at home."];

/// Gives its answers in turn.
#[derive(Debug)]
struct Scripted(Mutex<Vec<String>>);

impl Engine for Scripted {
    fn hocr(&self, _: &GreyPicture) -> Result<String, String> {
        Ok(self.0.lock().unwrap().remove(0))
    }
}

/// The first line is 72 points from the left and 120 from the top, with six points to a character.
fn hocr(lines: &[&str], confidence: u8) -> String {
    let mut written = "<html><p class='ocr_par'>".to_owned();
    for (bottom, line) in (500..).step_by(50).zip(lines) {
        let top = bottom - 40;
        written += &format!("<span title='bbox 300 {top} 2000 {bottom}; baseline 0 0; x_size 42'>");
        let mut left = 300;
        for word in line.split(' ') {
            let right = left + 25 * word.len();
            let title = format!("bbox {left} {top} {right} {bottom}; x_wconf {confidence}");
            written += &format!("<span class='ocrx_word' title='{title}'>{word}</span>");
            left = right + 25;
        }
        written += "</span>";
    }
    written + "</p></html>"
}

/// The engine is expected to be asked once for each of its `answers`.
fn recognised(pages: &[String], answers: &[String]) -> Result<Prose, Refusal> {
    let engine = Scripted(Mutex::new(answers.to_vec()));
    let original = Original::open(pdf(pages)).unwrap();
    let mut scans = Scans::default();
    _ = super::super::read(pdf(pages), &mut scans);
    for page in std::mem::take(&mut scans.unrecognised) {
        let transcript = transcribe(&original, page, &engine).map_err(|refusal| refusal.to_string());
        scans.transcripts.insert(page, transcript);
    }
    assert!(engine.0.lock().unwrap().is_empty());
    let Some(Extracted::Prose(prose)) = super::super::read(pdf(pages), &mut scans)?.extracted else { panic!() };
    assert!(scans.unrecognised.is_empty());
    Ok(prose)
}

fn verdicts(prose: &Prose) -> Vec<(u32, bool)> {
    prose.recognised_pages.iter().map(|own| (own.page, own.is_poor)).collect()
}

#[test]
fn a_scanned_page_takes_its_place_among_typed_ones() {
    let prose = recognised(&[at(50, 700, "Typed."), SCAN.to_owned()], &[hocr(&SENTENCE, 95)]).unwrap();
    assert_eq!(prose.text, "Typed.\n\nThe patient walked to the shops on most days and had rehabilitation at home.");
    assert_eq!((verdicts(&prose), prose.doubts.len()), (vec![(2, false)], 0));
    assert_eq!(unpack(&prose.recognised_pages[0].boxes)[0].bounds, [72.0, 112.0, 90.0, 122.0]);
}

#[test]
fn a_page_that_is_upside_down_is_turned_and_its_boxes_are_turned_back() {
    let prose = recognised(&[SCAN.to_owned()], &[hocr(&["ayy quatjed payjem"], 30), hocr(&SENTENCE, 95)]).unwrap();
    assert!(prose.text.starts_with("The patient"));
    assert_eq!(unpack(&prose.recognised_pages[0].boxes)[0].bounds, [510.0, 678.0, 528.0, 688.0]);
}

#[test]
fn a_typed_stamp_is_kept_as_typed_and_only_once() {
    let stamped = format!("{SCAN}{}", at(72, 656, "ABC-001"));
    let prose = recognised(&[stamped], &[hocr(&[SENTENCE[0], SENTENCE[1], "ABC-OO1"], 95)]).unwrap();
    assert_eq!(prose.text.matches("ABC").count(), 1);
    assert!(prose.text.ends_with("ABC-001"));
}

#[test]
fn an_empty_or_unsure_page_is_poor_and_a_file_with_no_words_is_refused() {
    let pages = [at(50, 700, "Typed."), SCAN.to_owned(), SCAN.to_owned()];
    let answers = [vec![hocr(&[], 0); 4], vec![hocr(&SENTENCE, 40); 4]];
    assert_eq!(verdicts(&recognised(&pages, &answers.concat()).unwrap()), [(2, true), (3, true)]);
    assert_eq!(recognised(&pages[1..2], &answers[0]), Err(Refusal::NothingRecognised));
}

#[test]
fn a_huge_picture_costs_only_its_page() {
    let huge = "q 600 0 0 800 0 0 cm BI /W 60000 /H 60000 /CS /G /BPC 1 /F /AHx ID 00> EI Q".to_owned();
    let prose = recognised(&[at(50, 700, "Typed."), huge.clone()], &[]).unwrap();
    assert_eq!(prose.doubts, [Doubt::LeftOut(format!("the scan on page 2 ({})", Refusal::TooManyPixels))]);
    assert_eq!(recognised(&[huge], &[]), Err(Refusal::Unrecognised(Refusal::TooManyPixels.to_string())));
}
