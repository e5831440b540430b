//! The learner learns the topic, and says so in the topic's words.

use std::sync::Arc;

use super::*;
use hare_core::corpus::offsets::TextIndex;
use hare_core::passages::Unit;

/// The pile is the texts, and then ten dull documents.
fn learnt(texts: &[&str], query: &str, verdicts: &[(usize, bool)]) -> Model {
    let dull: Vec<String> = (0..10).map(|day| format!("It is the end of day {day}.")).collect();
    let pile = Pile::new(Unit::Passage, texts.iter().copied().chain(dull.iter().map(String::as_str))).unwrap();
    let judgements = verdicts.iter().map(|&(unit, relevant)| Judgement::new(unit, relevant)).collect();
    Model::learn(&Arc::new(pile), &TrainingSet { judgements, ..TrainingSet::from_query(query) })
}

fn highlighted<'a>(model: &Model, text: &'a str) -> Vec<&'a str> {
    model.highlights(text).into_iter().map(|range| TextIndex::new(text).slice(range)).collect()
}

#[test]
fn the_clause_is_learnt_and_not_the_parties_of_one_contract() {
    let dull = "It goes on.\n\n".repeat(40);
    let first = format!("Zenith Quarry Holdings keeps insurance cover.\n\n{dull}Zenith Quarry Holdings pays monthly.");
    let texts = [first.as_str(), "Each seller buys insurance yearly."];
    let model = learnt(&texts, "", &[(0, true)]);
    assert!(model.scores()[42] > model.scores()[41]);
    assert!(!model.words_for(9).contains(&"Zenith".to_owned()));
    assert_eq!(model.suggestions(9), ["insurance"]);
    // A name can still be asked for.
    assert_eq!(learnt(&texts, "Zenith yearly", &[(42, false)]).best(2).iter().sum::<usize>(), 41);
}

#[test]
fn a_stemmer_joins_short_words_in_the_language_of_the_pile() {
    assert_eq!(learnt(&["Was running.", "Sits.", "Runs.", "Rung."], "", &[(0, true)]).best(1), [2]);
    let spanish = ["Se cayó de la cama.", "Los pies duelen.", "Tiene el dedo de la mano roto.", "Dos dedos."];
    let pile = Arc::new(Pile::new(Unit::Passage, spanish).unwrap());
    assert_eq!(pile.vocabulary.stem_of("dedos"), pile.vocabulary.stem_of("dedo"));
    assert_ne!(pile.vocabulary.stem_of("dedos"), pile.vocabulary.stem_of("mano"));
}

#[test]
fn function_words_are_never_highlighted_suggested_or_listed() {
    let texts = ["They shall walk without their cane.", "They shall walk without help.", "Whom would she ask?"];
    let model = learnt(&texts, "they can walk without", &[(0, true), (2, false)]);
    assert_eq!(highlighted(&model, "They shall walk without"), ["walk"]);
    assert_eq!(model.words_for(9), ["walk", "cane"]);
    assert_eq!(model.words_against(9), ["ask"]);
    assert_eq!(model.suggestions(9), [""; 0]);
}

#[test]
fn a_phrase_is_suggested_if_it_would_find_something_unread() {
    let texts = ["A fall with a hip fracture, and a sore wrist.", "Hip fracture in May.", "The wrist is sore."];
    let suggestions = learnt(&texts, "fall", &[(0, true)]).suggestions(8);
    assert_eq!(Vec::from_iter(suggestions.iter().filter(|own| own.contains(' '))), ["\"hip fracture\""]);
    assert!(suggestions.contains(&"wrist".to_owned()));
}

#[test]
fn the_sentence_that_answers_is_found_across_wrapped_lines_and_titles() {
    let answer = "Él told Dr. Oak that the laws\nof Ohio govern it.";
    let text = format!("Fees are due. {answer} No law binds the bank.");
    let model = learnt(&[&text], "Ohio law governs", &[]);
    assert_eq!(model.key_sentence(&text).map(|range| &text[range]), Some(answer));
    assert_eq!(model.key_sentence(answer), None);
    assert_eq!(model.key_sentence("Fees are due. Pay them."), None);
}

#[test]
fn a_passing_mention_of_the_query_stays_ahead_after_a_yes_and_a_no() {
    let chatter = |from: usize| Vec::from_iter((from..from + 90).map(|word| format!("w{word}x"))).join(" ");
    let mention = format!("{} walking", chatter(100));
    let texts = [
        "Walking is hard since the stroke in March last year.",
        "Denies trouble walking.",
        "Eating is hard since the stroke in March last year.",
        mention.as_str(),
    ];
    assert_eq!(learnt(&texts, "walking", &[(0, true), (1, false)]).best(1), [3]);
}

#[test]
fn the_place_in_a_document_is_learnt() {
    let texts: Vec<String> = ["oak", "ash", "elm"].map(|tree| format!("A{tree}.\n\nB{tree}.\n\nC{tree}.")).into();
    let model = learnt(&Vec::from_iter(texts.iter().map(String::as_str)), "", &[(2, true), (3, false)]);
    assert!(model.scores()[8] > model.scores()[6]);
}

#[test]
fn an_example_from_outside_the_pile_teaches_either_way() {
    let pile = Arc::new(Pile::new(Unit::Document, ["Falls at home.", "Falls in price.", "Rest."]).unwrap());
    for (relevant, first) in [(true, 1), (false, 0)] {
        let examples = vec![Marked { text: "in price".to_owned(), relevant }];
        assert_eq!(Model::learn(&pile, &TrainingSet { examples, ..TrainingSet::from_query("falls") }).best(1), [first]);
    }
}
