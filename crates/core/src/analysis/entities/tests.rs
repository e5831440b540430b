use super::*;
use crate::analysis::predicted::{annotation, sets_for};
use crate::analysis::settings::Choices;
use crate::analysis::track::tracks;
use crate::corpus::Document;
use crate::corpus::gold::{Gold, Span};
use crate::corpus::offsets::CharRange;
use crate::scores::packed::{Column, Tokens};
use crate::scores::score::Score;
use crate::scores::set::Label;
use crate::scores::{LabelScores, TokenTransitions};

const TEXT: &str = "Ann Lee Bob saw New York";

type Spans<'a> = &'a [(u32, u32, &'a str)];

fn spans(spans: Spans) -> Vec<Span> {
    spans.iter().map(|&(start, end, label)| Span::new(CharRange::new(start, end), label)).collect()
}

fn counted(predicted: Spans, gold: &Gold, choices: &Choices) -> EntityCounts {
    let document = Document::new("", TEXT);
    let scored = |span: Span| Predicted { range: span.extent(), label: span.label, score: Score::nearest(0.3) };
    let found: Vec<Predicted> = spans(predicted).into_iter().map(scored).collect();
    let set = sets_for(SetInfo::binary("system"), &predicted.iter().map(|span| span.2).collect()).pop().unwrap();
    let annotation = annotation(&document, &found, &set);
    let settings = choices.settings(&set);
    let tracks = tracks(&document, &annotation, &set, &settings.preparation);
    let mut counts = EntityCounts::default();
    counts.add(Highlights { annotation: &annotation, tracks: &tracks, settings: &settings }, &set, Some(gold));
    counts
}

#[track_caller]
fn check(predicted: Spans, gold: Spans, right: usize, with_right_ends: usize) {
    let counts = counted(predicted, &Gold { spans: spans(gold), ..Gold::default() }, &Choices::default());
    assert_eq!(counts.total(), Tally { predicted: predicted.len(), gold: gold.len(), right });
    assert_eq!(counts.ignoring_types().right, with_right_ends);
}

#[test]
fn an_entity_needs_both_ends_and_its_type() {
    let gold = [(0, 7, "PER"), (8, 11, "PER"), (16, 24, "LOC")];
    check(&gold, &gold, 3, 3);
    check(&[(0, 11, "PER")], &gold, 0, 0);
    check(&[(0, 6, "PER"), (16, 24, "ORG")], &gold, 0, 1);
    check(&[(0, 8, "PER"), (0, 3, "PER")], &gold, 1, 1);
    check(&[(0, 7, "relevant"), (16, 24, "relevant")], &gold, 2, 2);
}

#[test]
fn only_chosen_labels_and_reviewed_text_count() {
    let predicted = [(0, 7, "PER"), (8, 11, "PER"), (16, 24, "LOC")];
    let whole = Gold { spans: spans(&predicted), ..Gold::default() };
    let places = Choices { labels: vec!["LOC".to_owned()], ..Choices::default() };
    assert_eq!(counted(&predicted, &whole, &places).total(), Tally { predicted: 1, gold: 1, right: 1 });
    let partial = Gold::reviewed_for(&["PER".to_owned()], spans(&predicted[..1]), Some(vec![CharRange::new(0, 7)]));
    assert_eq!(counted(&predicted, &partial, &Choices::default()).total(), Tally { predicted: 1, gold: 1, right: 1 });
}

#[test]
fn types_under_other_names_are_pointed_out() {
    let gold = Gold { spans: spans(&[(0, 7, "Person")]), ..Gold::default() };
    assert!(counted(&[(0, 7, "PER")], &gold, &Choices::default()).caveat().is_some());
    assert_eq!(counted(&[(0, 3, "Person")], &gold, &Choices::default()).caveat(), None);
}

/// Each label is its tokens' scores, the shares of them that begin a span, and the chances of going on.
fn decoded(text: &str, labels: &[[&[f64]; 3]]) -> Vec<Span> {
    let column = |values: &[f64]| Column::new(&values.iter().copied().map(Score::nearest).collect::<Vec<_>>());
    let columns = |&[scores, begins, stays]: &[&[f64]; 3]| LabelScores {
        begins: Some(column(begins)),
        transitions: Some(TokenTransitions { after_irrelevant: column(begins), after_relevant: column(stays) }),
        ..column(scores).into()
    };
    let names = ["PER", "LOC"].into_iter().take(labels.len()).map(Label::named).collect();
    let set = SetInfo { mode: Mode::Multiclass, labels: names, ..SetInfo::binary("model") };
    let tokens = Tokens::in_text(text, &Document::new("", text).tokens(), set.breaks);
    let annotation = Annotation::new(tokens, labels.iter().map(columns).collect());
    let settings = Choices::default().settings(&set);
    let found = entities(Highlights { annotation: &annotation, tracks: &[], settings: &settings }, &set);
    found.into_iter().map(|entity| Span::new(entity.range, entity.label)).collect()
}

#[test]
fn decoding_keeps_neighbours_apart_and_gives_a_span_one_type() {
    let person: [&[f64]; 3] =
        [&[0.9, 0.9, 0.9, 0.0, 0.0, 0.46], &[0.9, 0.1, 0.8, 0.0, 0.0, 0.46], &[0.0, 0.9, 0.1, 0.0, 0.0, 0.0]];
    let place: [&[f64]; 3] =
        [&[0.0, 0.0, 0.0, 0.0, 0.9, 0.54], &[0.0, 0.0, 0.0, 0.0, 0.9, 0.0], &[0.0, 0.0, 0.0, 0.0, 0.0, 0.6]];
    assert_eq!(decoded(TEXT, &[person, place]), spans(&[(0, 7, "PER"), (8, 11, "PER"), (16, 24, "LOC")]));
}

#[test]
fn a_span_with_no_likely_ends_is_left_out_unless_it_is_long() {
    assert_eq!(decoded("Ann Lee", &[[&[0.7, 0.35], &[0.7, 0.0], &[0.0, 0.5]]]), []);
    let scores = [0.4, 0.7, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0];
    let begins = [0.4, 0.3, 0.3, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
    assert_eq!(decoded("a b c d e f g h i j", &[[&scores, &begins, &[1.0; 10]]]), spans(&[(0, 19, "PER")]));
}

#[test]
fn no_span_crosses_a_break() {
    let found = decoded("Ann\nLee", &[[&[0.9, 0.9], &[0.9, 0.0], &[0.0, 1.0]]]);
    assert_eq!(found, spans(&[(0, 3, "PER")]));
}
