use proptest::prelude::*;

use super::sentences::LONGEST_BYTES;
use super::*;
use crate::corpus::offsets::TextIndex;
use crate::corpus::strategies::{seeded, text};

fn passages(text: &str) -> Vec<&str> {
    let index = TextIndex::new(text);
    Unit::Passage.ranges(text).into_iter().map(|range| index.slice(range)).collect()
}

/// A bar stands before each passage but the first. The result must not depend on the kind of line end.
#[track_caller]
fn check(marked: &str) {
    for line_end in ["\n", "\r\n", "\r"] {
        let marked = marked.replace('\n', line_end);
        let expected: Vec<&str> = marked.split('|').map(str::trim).collect();
        assert_eq!(passages(&marked.replace('|', "")), expected);
    }
}

#[test]
fn an_empty_line_ends_a_paragraph() {
    check("\n  She walked to the café.\n \n|He sat.\n\n\n|knee pain\n\n|hip pain\n");
    assert!(passages(" \n\n").is_empty());
}

#[test]
fn wrapped_lines_are_joined() {
    check(
        "The Supplier shall keep the books and records of the\n\
         Business for seven years after the end of the Term.\n\
         On ten days' notice the Buyer may inspect them at the\n\
         Supplier's office.\n\
         |Neither party may assign this Agreement to any other\n\
         Person without the written consent of the other party.",
    );
    check("The Buyer shall pay, for each Product that it sells, a\n\nroyalty of five percent.\n\n|Time is short.");
}

#[test]
fn a_note_with_a_line_to_each_paragraph_is_cut_at_its_lines() {
    check(
        "SUBJECTIVE\n\
         Reports that she gets around the house with the walker, but has not been outside.\n\
         |Her husband lifts the right leg into the car, and she denies any fall this year.\n\
         |Sleeps well.\n\
         |OBJECTIVE\n\
         BP: 134/80\nHR: 78\nKnee flexion: 78 degrees, with guarding at the end\n\
         |Gait: 150 ft with a rolling walker and supervision, with a short step on the left",
    );
}

#[test]
fn a_heading_stays_with_what_it_heads() {
    check(
        "ARTICLE 9\n\nGoverning Law\n\nThe law of Ohio governs.\n\n|## Notices\n\nAll are in writing.\n\n|Plan:\n\nwalk",
    );
}

#[test]
fn a_long_paragraph_is_cut_evenly_at_sentences() {
    let text = "She saw Dr. Lee about it, e.g. On Monday, and walked 2.5 km home in the rain. ".repeat(34);
    let pieces = passages(&text);
    assert_eq!(pieces.len(), 3);
    assert!(pieces.iter().all(|piece| piece.starts_with("She saw") && piece.len() > 700), "{pieces:?}");

    let text = "患者昨天在家中跌倒，随后被送往医院。".repeat(40);
    let pieces = passages(&text);
    assert_eq!(pieces.len(), 2);
    assert!(pieces.iter().all(|piece| piece.ends_with('。')));
}

#[test]
fn with_no_sentences_a_cut_spares_words_and_accents() {
    assert!(passages(&"walker ".repeat(500)).iter().all(|piece| piece.ends_with("walker")));
    assert!(passages(&"e\u{301}".repeat(1001)).iter().all(|piece| piece.starts_with('e')));
}

#[test]
fn a_document_is_one_unit_even_when_empty() {
    assert_eq!(Unit::Document.ranges(" é\n\nb "), [CharRange::new(0, 6)]);
    assert_eq!(Unit::Document.ranges(""), [CharRange::new(0, 0)]);
}

#[test]
fn abstracts_are_judged_whole_and_notes_by_the_passage() {
    let summary = format!("A trial of walking.\n{}", "Patients walked further. ".repeat(70));
    let note = "She walked to the door.\n\n".repeat(12);
    assert_eq!(Unit::suited_to([summary.as_str(); 20]), Unit::Document);
    assert_eq!(Unit::suited_to([summary.as_str()]), Unit::Passage);
    assert_eq!(Unit::suited_to([note.as_str(); 20]), Unit::Passage);
    assert_eq!(Unit::suited_to([]), Unit::Passage);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn passages_hold_every_visible_character_once(text in text(), times in 1..60usize) {
        let text = text.repeat(times);
        let pieces = passages(&text);
        let visible = |text: &str| text.replace(char::is_whitespace, "");
        prop_assert_eq!(visible(&pieces.concat()), visible(&text));
        for piece in pieces {
            prop_assert!(!piece.is_empty() && piece == piece.trim() && piece.len() <= LONGEST_BYTES);
        }
    }
}
