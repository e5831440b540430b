//! Reading by meaning, with a stand-in for the encoder.

use super::desk::Desk;
use super::*;
use crate::meaning::{TextVectors, UnreadableVectors};
use crate::workspace::{Command, EncodedCount};

const NOTES: [&str; 5] = [
    "The dose of the drug was lowered.",
    "A fall in the price of oil.",
    "She slipped on the ice and was hurt.",
    "He eats well and is at home.",
    "The dose of the drug was lowered.",
];

/// It knows that a slip is a fall, and that a price does not.
fn encoded(texts: &[impl AsRef<str>]) -> TextVectors {
    let mut vectors = TextVectors::new("stand-in", 4);
    for text in texts.iter().map(AsRef::as_ref) {
        let has = |word: &str| f32::from(text.contains(word));
        vectors.insert(text, &[f32::from(text == "fall") + has("slip"), has("price"), has("dose"), has("eats")]);
    }
    vectors
}

fn desk(texts: &[&str]) -> Desk {
    let mut desk = Desk::new(numbered(texts), Unit::Passage, "");
    desk.view();
    desk
}

fn encode(desk: &mut Desk, most: usize) -> Vec<String> {
    let texts = desk.workspace.texts_to_encode(&desk.seat, most);
    desk.workspace.add_vectors(encoded(&texts));
    texts
}

#[test]
fn the_query_is_encoded_first_then_the_likeliest_and_each_text_once() {
    let mut desk = desk(&NOTES);
    assert_eq!(encode(&mut desk, 2), ["fall", NOTES[1]]);
    assert_eq!(desk.workspace.encoded_count(&desk.seat), EncodedCount { done: 1, wanted: 5 });
    assert_eq!(encode(&mut desk, 99).len(), 3);
    assert_eq!(desk.workspace.encoded_count(&desk.seat), EncodedCount { done: 5, wanted: 5 });

    desk.workspace.add_documents(numbered(&["It is a new note."]));
    desk.apply(Command::AimAt(Aim::Documents));
    desk.view();
    assert_eq!(encode(&mut desk, 99), ["It is a new note."]);
}

#[test]
fn the_words_of_every_topic_are_encoded() {
    let mut desk = desk(&NOTES);
    desk.apply(Command::Find(TopicPlan::new("dose", Aim::Passages)));
    desk.view();
    assert_eq!(encode(&mut desk, 2), ["dose", "fall"]);
}

#[test]
fn meaning_changes_the_order_and_leaves_the_passage_on_screen() {
    let mut desk = desk(&NOTES);
    encode(&mut desk, 99);
    let snapshot = desk.view();
    assert_eq!((snapshot.shown.unwrap().spot.document, snapshot.head.unwrap().document), (1, 2));
}

#[test]
fn a_query_that_shares_no_word_is_read_by_meaning_once_the_vectors_come() {
    let mut desk = desk(&[NOTES[0], NOTES[2], NOTES[3]]);
    assert!(desk.view().shown.is_err());
    encode(&mut desk, 99);
    assert_eq!(desk.view().shown.unwrap().spot.document, 1);
}

#[test]
fn nothing_is_encoded_in_another_language_or_in_a_mixture() {
    let spanish = ["El asma es una enfermedad de los pulmones.", "Las caídas son más comunes en la vejez."];
    let polish = ["Pacjentka upadła w domu i złamała biodro.", "Ciśnienie krwi jest stabilne po nowej dawce."];
    for texts in [&spanish[..], &polish, &["患者跌倒，髋部骨折。"], &[NOTES[0], NOTES[2], spanish[0], spanish[1]]]
    {
        let mut desk = desk(texts);
        assert_eq!(encode(&mut desk, 99), [""; 0], "{texts:?}");
        assert_eq!(desk.workspace.encoded_count(&desk.seat), EncodedCount::default());
    }
}

#[test]
fn stored_vectors_come_back_whole_or_not_at_all() {
    let bytes = encoded(&NOTES).to_bytes();
    assert_eq!(TextVectors::from_bytes(&bytes), Ok(encoded(&NOTES)));
    for damaged in [&bytes[..bytes.len() - 1], &bytes[1..], &bytes[..20], &[]] {
        assert_eq!(TextVectors::from_bytes(damaged), Err(UnreadableVectors));
    }
}

#[test]
fn another_encoder_starts_afresh() {
    let mut vectors = encoded(&NOTES);
    vectors.extend(TextVectors::new("other", 4));
    assert_eq!((vectors.encoder(), vectors.len()), ("other", 0));
}

#[test]
fn a_unit_with_no_vector_yet_keeps_its_standing() {
    let mut desk = desk(&NOTES);
    desk.workspace.add_vectors(encoded(&["fall", NOTES[0], NOTES[3]]));
    assert_eq!(desk.view().head.unwrap().document, 1);
}

#[test]
fn the_report_names_the_encoder_once_it_has_led_to_a_verdict() {
    let says_so = |desk: &Desk| desk.report().sections()[1].paragraphs.concat().contains("vectors from stand-in");
    let mut desk = desk(&NOTES);
    desk.read(1);
    encode(&mut desk, 99);
    assert!(!says_so(&desk));
    desk.read(2);
    assert!(says_so(&desk.handed_to("")));
}

#[test]
fn meaning_does_not_stand_in_for_a_phrase_that_is_nowhere() {
    let mut desk = desk(&NOTES);
    desk.apply(Command::ReplaceQueries("\"slipped over\"".to_owned()));
    encode(&mut desk, 99);
    assert_eq!(desk.view().head, None);
}

#[test]
fn the_sentence_that_answers_is_given_in_the_offsets_of_its_document() {
    let shown = desk(&["Él is here.\n\nHe eats well. He had a fall. He is home."]).view().shown.unwrap();
    assert_eq!(shown.key_sentence, Some(CharRange::new(27, 41)));
}

#[test]
fn meaning_leads_a_screening_only_to_its_first_finds() {
    let order = |finds: usize, with_vectors: bool| {
        let found: Vec<String> = (0..finds).map(|day| format!("A fall in the slipway, on day {day}.")).collect();
        let texts: Vec<&str> = found.iter().map(String::as_str).chain(NOTES[..4].iter().copied()).collect();
        let mut desk = Desk::new(numbered(&texts), Unit::Document, "");
        desk.view();
        if with_vectors {
            encode(&mut desk, 99);
        }
        for document in 0..finds {
            desk.at(document).judge(true);
        }
        desk.read(4)
    };
    assert_ne!(order(1, true), order(1, false));
    assert_eq!(order(5, true), order(5, false));
}
