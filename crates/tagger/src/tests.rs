//! The crate as a front end uses it: documents in, bytes out, and back.

use crate::recipe::{Preset, Recipe};
use crate::scoring::{BatchScorer, ScoringOptions};
use crate::split::Corpus;
use crate::storage::{self, Saved};
use crate::tagger::Tagger;
use crate::training::{Trained, train};
use crate::{Error, Part, Quiet, Result};
use hare_core::corpus::Document;
use hare_core::corpus::gold::{Gold, Span};
use hare_core::corpus::offsets::CharRange;
use hare_core::scores::set::Mode;

/// ASCII text in which `[...]` is Gait and `{...}` is Pain.
pub fn labelled(marked: &str) -> Document {
    let mut text = String::new();
    let mut gold = Gold::default();
    let mut starts = Vec::new();
    for character in marked.chars() {
        let at = text.len() as u32;
        match character {
            '[' | '{' => starts.push(at),
            ']' => gold.spans.push(Span::new(CharRange::new(starts.pop().unwrap(), at), "Gait")),
            '}' => gold.spans.push(Span::new(CharRange::new(starts.pop().unwrap(), at), "Pain")),
            _ => text.push(character),
        }
    }
    Document { gold: Some(gold), ..Document::new(marked, text) }
}

fn tiny() -> Recipe {
    Recipe { hidden: vec![4], epochs: 1, ..Recipe::new(Preset::Fast, None) }
}

fn trained_on(recipe: &Recipe, documents: &[&str], dev: &[&str]) -> Result<Trained> {
    let documents: Vec<Document> = documents.iter().copied().map(labelled).collect();
    let dev: Vec<Document> = dev.iter().copied().map(labelled).collect();
    train(recipe, None, &Corpus::new(&documents, &dev, None), &Quiet)
}

fn saved(recipe: &Recipe) -> Saved {
    let tagger = trained_on(recipe, &["she [walks] far", "he [walks] now"], &[]).unwrap().tagger;
    storage::to_bytes(&tagger).unwrap()
}

#[test]
fn values_can_move_between_threads() {
    fn is_send<T: Send + Sync>() {}
    is_send::<Error>();
    is_send::<Tagger>();
    is_send::<Trained>();
    is_send::<BatchScorer>();
    is_send::<Corpus>();
    is_send::<crate::features::Features>();
    is_send::<crate::kd::Model>();
    is_send::<crate::request::Request>();
    is_send::<crate::storage::Description>();
    is_send::<crate::validation::OutOfFold>();
    is_send::<crate::weights::Weights>();
}

#[test]
fn a_tagger_comes_back_from_its_bytes_and_scores() {
    let first = saved(&tiny());
    let tagger = storage::from_bytes(&first.description, first.weights.clone().unwrap()).unwrap();
    assert!(storage::to_bytes(&tagger).unwrap() == first);

    let model = tagger.into();
    let scorer = BatchScorer::new(&model, &ScoringOptions::default()).unwrap();
    let scored = scorer.score(vec![Document::new("a", "she walks")], &Quiet).unwrap();
    assert_eq!(scored[0].annotation(0).unwrap().tokens.len(), 2);
}

#[test]
fn the_tagger_that_dev_judged_has_the_weights_that_are_saved() {
    let tagger = trained_on(&tiny(), &["she [walks] far", "he [walks] now"], &[]).unwrap().tagger;
    let Saved { description, weights } = storage::to_bytes(&tagger).unwrap();
    let loaded = storage::from_bytes(&description, weights.unwrap()).unwrap();
    assert!(loaded.members[0].flattened() == tagger.members[0].flattened());
}

#[test]
fn another_runs_weights_and_damaged_ones_are_refused() {
    let own = saved(&tiny());
    let other_run = saved(&Recipe { seed: 2, ..tiny() }).weights.unwrap();
    let mut damaged = own.weights.unwrap();
    *damaged.last_mut().unwrap() ^= 1;
    for weights in [other_run, damaged] {
        assert!(matches!(storage::from_bytes(&own.description, weights), Err(Error::OtherWeights { .. })));
    }
}

#[test]
fn training_needs_text_that_is_not_relevant() {
    let refusal = |recipe: &Recipe, documents: &[&str], dev: &[&str]| match trained_on(recipe, documents, dev) {
        Err(Error::NothingIrrelevant { part, label }) => (part, label),
        _ => panic!("{documents:?} and {dev:?} should be refused"),
    };
    assert_eq!(refusal(&tiny(), &["[walks]", "[walks far]"], &[]), (Part::Training, None));
    assert_eq!(refusal(&tiny(), &["she [walks]"], &["[walks]"]), (Part::Dev, None));

    let by_label = Recipe { mode: Mode::Multilabel, ..tiny() };
    let always_gait = ["[walks {sore}]", "[{aches} walking]"];
    assert_eq!(refusal(&by_label, &always_gait, &[]), (Part::Training, Some("Gait".to_owned())));
    // Each label is the other's irrelevant text.
    assert!(trained_on(&by_label, &["[walks] {sore}", "{aches} [walking]"], &[]).is_ok());
}
