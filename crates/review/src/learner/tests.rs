use std::sync::Arc;

use super::*;
use hare_core::analysis::outcome::DocumentFigures;
use hare_core::analysis::settings::Choices;
use hare_core::analysis::track::tracks;
use hare_core::corpus::Document;
use hare_core::corpus::offsets::{CharRange, TextIndex};
use hare_core::passages::Unit;
use hare_core::search::query::Query;

const NOTES: [&str; 8] = [
    "Blood pressure is stable on the new dose.",
    "She had two falls at home, and tripped on a rug.",
    "Denies falls. Appetite is good.",
    "He tripped on the stairs and bruised a hip.",
    "Appetite is poor, so the dose was lowered.",
    "A fall in blood pressure followed the dose.",
    "Takes sumatriptan for migraine.",
    "Blood pressure is stable on the new dose.",
];

fn pile(texts: &[&str]) -> Arc<Pile> {
    Pile::new(Unit::Document, texts.iter().copied()).unwrap().into()
}

fn training(query: &str, verdicts: &[(usize, bool)]) -> TrainingSet {
    let judgements = verdicts.iter().map(|&(unit, relevant)| Judgement::new(unit, relevant)).collect();
    TrainingSet { judgements, ..TrainingSet::from_query(query) }
}

fn order(texts: &[&str], training: &TrainingSet) -> Vec<usize> {
    Model::learn(&pile(texts), training).order()
}

fn found(texts: &[&str], query: &str) -> Vec<usize> {
    let mut units = pile(texts).search(&Query::parse(query));
    units.sort_unstable();
    units
}

fn sliced(text: &str, ranges: Vec<CharRange>) -> Vec<&str> {
    ranges.into_iter().map(|range| TextIndex::new(text).slice(range)).collect()
}

/// Texts of made-up words. Every tenth is relevant, and draws some of its words from a small set that has `topic`.
fn generated(count: usize) -> Vec<String> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut text = |unit: usize| {
        let mut words: Vec<String> = (0..12).map(|_| format!("w{}", rng.u64(..300))).collect();
        if unit.is_multiple_of(10) {
            words
                .extend((0..3).map(|_| ["topic", "alpha", "beta", "gamma", "delta"][rng.u64(..5) as usize].to_owned()));
        }
        words.join(" ")
    };
    (0..count).map(&mut text).collect()
}

fn generated_pile(count: usize) -> Arc<Pile> {
    Pile::new(Unit::Document, generated(count).iter().map(String::as_str)).unwrap().into()
}

#[test]
fn a_pile_knows_its_units() {
    let pile =
        Arc::new(Pile::new(Unit::Passage, ["Signed.\n\nIt rained é.\n\nSigned.", " ", "Signed.\n\nsigned."]).unwrap());
    assert_eq!(pile.units()[2], UnitRange { document: 0, range: CharRange::new(23, 30) });
    assert_eq!([0, 1, 2].map(|document| pile.units_of(document)), [0..3, 3..3, 3..5]);
}

#[test]
fn a_pile_past_the_limit_is_refused() {
    let mut builder = PileBuilder::new(Unit::Passage, Languages::default());
    builder.add("a").unwrap();
    // Zeroed pages take no memory until they are written.
    let blank = String::from_utf8(vec![0; MAX_PILE_BYTES]).unwrap();
    assert_eq!(builder.add(&blank), Err(PileTooLarge));
}

#[test]
fn a_search_finds_forms_of_words_and_honours_phrases_and_exclusions() {
    assert_eq!(found(&NOTES, "FALLING"), [1, 2, 5]);
    assert_eq!(found(&NOTES, "triptans hips"), [3, 6]);
    assert_eq!(found(&NOTES, "falls -denies -\"blood pressure\""), [1]);
    assert_eq!(found(&NOTES, "\"the dose\" migraine"), [4, 5]);
    assert_eq!(pile(&NOTES).search(&Query::parse("tripped stairs")), [3, 1]);
    for query in ["", "zebra", "-falls", "\"dose the\"", "\"the zebra\"", "migrant"] {
        assert_eq!(found(&NOTES, query), [0; 0], "{query}");
    }
    assert_eq!(pile(&NOTES).missing_words(&Query::parse("zebra falling \"a rugs\" zebra")), ["zebra", "rugs"]);
}

#[test]
fn a_common_word_matches_only_when_it_is_all_there_is() {
    let texts = [vec!["history of gout"; 30], vec!["two falls"]].concat();
    assert_eq!(found(&texts, "history of falls"), [30]);
    assert_eq!(found(&texts, "history").len(), 30);
}

#[test]
fn matches_are_shown_in_any_text() {
    let text = "Él: no FALLS, a fall; the new dose, the end";
    let ranges = pile(&NOTES).matches_in(&Query::parse("fall \"the new\""), text);
    assert_eq!(sliced(text, ranges), ["FALLS", "fall", "the new"]);
}

#[test]
fn verdicts_bring_up_what_shares_no_word_with_the_query() {
    let model_order = order(&NOTES, &training("falls", &[(1, true), (2, false), (5, false)]));
    assert_eq!(model_order[0], 3);
    assert_eq!(model_order.len(), 5);
}

#[test]
fn it_learns_in_a_script_with_no_spaces() {
    let texts = ["血压稳定。", "患者跌倒，髋部骨折。", "食欲良好。", "滑了一下，髋部骨折。", "倒水时烫伤。"];
    let pile = pile(&texts);
    assert_eq!(pile.search(&Query::parse("跌倒"))[0], 1);
    let model = Model::learn(&pile, &training("跌倒", &[(1, true), (4, false)]));
    assert_eq!(model.best(1), [3]);
    assert!(model.suggestions(5).contains(&"骨折".to_owned()));
}

#[test]
fn phrases_lead_and_exclusions_trail_from_the_start() {
    let model_order = order(&NOTES, &training("falls \"the dose\" -denies", &[]));
    assert_eq!((&model_order[..2], model_order[7]), (&[5, 4][..], 2));
}

#[test]
fn any_evidence_gives_every_unread_unit_a_place() {
    let cases = [
        training("", &[]),
        training("zebra", &[]),
        training("zebra", &[(0, false)]),
        training("falls", &[(0, true)]),
        training("", &[(0, true), (99, false)]),
    ];
    for texts in [&NOTES[..], &["falls"], &["", "?"], &[]] {
        let pile = pile(texts);
        for training in &cases {
            let model = Model::learn(&pile, training);
            assert!(model.scores().iter().all(|score| score.is_finite()), "{texts:?} {training:?}");
            assert_eq!(model.order().len(), texts.len().saturating_sub(training.judgements.len().min(1)));
        }
    }
}

#[test]
fn yeses_alone_and_noes_alone_both_teach() {
    assert_eq!(order(&NOTES, &training("", &[(1, true)]))[0], 3);
    assert_eq!(order(&NOTES, &training("", &[(0, false)]))[6], 7);
}

#[test]
fn a_later_judgement_replaces_an_earlier() {
    let pile = pile(&NOTES);
    let corrected = Model::learn(&pile, &training("falls", &[(1, false), (2, false), (1, true)]));
    assert_eq!(corrected.scores(), Model::learn(&pile, &training("falls", &[(2, false), (1, true)])).scores());
}

#[test]
fn a_marked_part_teaches_more_than_a_verdict() {
    let texts = ["Sleeps badly and wakes early. Uses a cane.", "Sleeps badly and wakes often.", "Uses a cane outside."];
    let mut training = training("", &[(0, true)]);
    assert_eq!(order(&texts, &training), [1, 2]);
    training.judgements[0].marked.push(Marked { text: "Uses a cane".to_owned(), relevant: true });
    assert_eq!(order(&texts, &training), [2, 1]);
}

#[test]
fn a_prior_sets_the_first_order_and_then_gives_way() {
    let prior = vec![0.1, 0.2, 0.9, f32::NAN, 0.5, 0.0, 0.3, 0.3];
    assert_eq!(order(&NOTES, &TrainingSet { prior: Some(prior), ..TrainingSet::default() }), [2, 4, 6, 7, 1, 0, 5, 3]);

    let pile = generated_pile(400);
    let misleading = (0..400).map(|unit| (unit % 10) as f32).collect();
    let verdicts: Vec<(usize, bool)> = (0..300usize).map(|unit| (unit, unit.is_multiple_of(10))).collect();
    let model = Model::learn(&pile, &TrainingSet { prior: Some(misleading), ..training("", &verdicts) });
    assert!(model.best(5).iter().all(|unit| unit.is_multiple_of(10)));
}

#[test]
fn a_find_raises_its_neighbours_but_not_those_in_another_document() {
    let pile = Arc::new(Pile::new(Unit::Passage, ["Oak.\n\nAsh.\n\nElm.", "Falls.\n\nFir.\n\nYew."]).unwrap());
    assert_eq!(Model::learn(&pile, &training("falls", &[(3, true)])).best(2), [4, 5]);
}

#[test]
fn ties_are_in_an_order_that_the_texts_draw_whatever_their_place_in_the_file() {
    let texts: Vec<String> = (0..50).map(|number| format!("w{number}")).collect();
    let as_read = |texts: Vec<&str>| -> Vec<String> {
        order(&texts, &TrainingSet::default()).into_iter().map(|unit| texts[unit].to_owned()).collect()
    };
    let forwards = as_read(texts.iter().map(String::as_str).collect());
    assert_ne!(forwards, texts);
    assert_eq!(forwards, as_read(texts.iter().rev().map(String::as_str).collect()));
}

#[test]
fn the_words_that_count_are_named_as_the_pile_spells_them() {
    let pile = pile(&NOTES);
    let model = Model::learn(&pile, &training("falls", &[(1, true), (2, false), (5, false)]));
    assert_eq!(model.words_for(1), ["falls"]);
    assert!(model.words_against(4).contains(&"Denies".to_owned()));
    let suggestions = model.suggestions(9);
    assert!(suggestions.contains(&"tripped".to_owned()));
    assert!(["falls", "rug", "dose"].iter().all(|word| !suggestions.contains(&word.to_string())), "{suggestions:?}");
    let text = "Good appetite; TRIPPED; a zebra's fall.";
    let highlighted = sliced(text, model.highlights(text));
    assert!(highlighted.contains(&"TRIPPED") && highlighted.contains(&"fall"), "{highlighted:?}");
    assert!(!highlighted.concat().contains("appetite"));
}

#[test]
fn a_word_that_is_as_usual_elsewhere_is_neither_listed_nor_highlighted() {
    let text = |day: usize| {
        let who = if day.is_multiple_of(4) { "he" } else { "she" };
        format!("Day {day}: {who} {}", if day < 6 { "had falls and tripped" } else { "slept" })
    };
    let texts: Vec<String> = (0..40).map(text).collect();
    let pile = Arc::new(Pile::new(Unit::Document, texts.iter().map(String::as_str)).unwrap());
    let model = Model::learn(&pile, &training("falls", &[(0, true), (1, true), (2, true), (4, true)]));
    assert!(model.words_for(20).contains(&"tripped".to_owned()) && !model.words_for(20).contains(&"he".to_owned()));
    assert_eq!(sliced("he tripped", model.highlights("he tripped")), ["tripped"]);
}

/// Each document's outcome at the set's recommended settings.
fn outcomes(model: Model, unit: Unit, texts: &[&str]) -> Vec<DocumentFigures> {
    let set = set_info("topic", unit, &[]);
    let annotator = Annotator::new(model);
    let settings = Choices::default().settings(&set);
    let outcome = |(index, text): (usize, &&str)| {
        let tracks = tracks(&Document::new("", *text), &annotator.annotation(index, text), &set, &settings.preparation);
        DocumentFigures::by_label(&tracks, &settings).next().unwrap()
    };
    texts.iter().enumerate().map(outcome).collect()
}

#[test]
fn the_annotations_rank_documents_as_the_learner_does() {
    let pile = pile(&NOTES);
    let model = Model::learn(&pile, &training("falls", &[(1, true), (2, false)]));
    let scorer = set_info("topic", Unit::Document, &[]).recommended.scorer;
    let order = model.order();
    let keys: Vec<f64> = outcomes(model, Unit::Document, &NOTES).iter().map(|found| found.model.key(scorer)).collect();
    assert_eq!(hare_core::analysis::ranks::descending(&keys), [vec![1], order, vec![2]].concat());
}

#[test]
fn the_segments_are_the_likely_passages() {
    let texts = ["Two falls\nat home.\n\nOne fall outside.\n\nEats well.", "Sleeps well.\n\nNo pain.", ""];
    let pile = Arc::new(Pile::new(Unit::Passage, texts).unwrap());
    let segments = |training: &TrainingSet| -> Vec<usize> {
        outcomes(Model::learn(&pile, training), Unit::Passage, &texts)
            .iter()
            .map(|found| found.model.segments)
            .collect()
    };
    assert_eq!(segments(&training("home outside", &[])), [2, 0, 0]);
    assert_eq!(segments(&training("zebra", &[])), [0, 0, 0]);
    assert_eq!(segments(&training("home", &[(0, false), (4, true)]))[1], 1);
}

#[test]
fn past_a_hundred_verdicts_only_a_marked_part_is_learnt_at_once() {
    let pile = generated_pile(200);
    let scores = |training: &TrainingSet| Model::learn(&pile, training).scores().to_vec();
    let after = |count: usize| training("topic", &(0..count).map(|unit| (unit, unit % 10 == 0)).collect::<Vec<_>>());
    assert_ne!(scores(&after(99)), scores(&after(100)));
    assert_eq!(scores(&after(100)), scores(&after(104)));
    assert_ne!(scores(&after(104)), scores(&after(105)));
    let mut marked = after(101);
    marked.judgements[100].marked.push(Marked { text: "alpha".to_owned(), relevant: true });
    assert_ne!(scores(&marked), scores(&after(101)));
}

#[test]
fn the_hint_waits_for_a_dry_run_that_shortens_as_finds_grow() {
    let is_due = |finds: usize, dry: usize| {
        crate::hint::is_due(1000, &[vec![false; 99], vec![true; finds], vec![false; dry]].concat())
    };
    assert!(!is_due(0, 900));
    assert_eq!([is_due(1, 549), is_due(1, 550)], [false, true]);
    assert_eq!([is_due(25, 149), is_due(25, 150)], [false, true]);
}

#[test]
fn a_title_counts_for_more_than_the_text_under_it() {
    assert_eq!(pile(&["Sleep study\nof falls", "Falls study\nof sleep"]).search(&Query::parse("falls")), [1, 0]);
}
