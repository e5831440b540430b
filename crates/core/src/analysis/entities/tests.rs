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

#[test]
fn decoding_keeps_neighbours_apart_and_gives_a_span_one_type() {
    let column = |values: [f64; 6]| Column::new(&values.map(Score::nearest));
    let label = |scores, begins| LabelScores {
        begins: Some(column(begins)),
        transitions: Some(TokenTransitions { after_irrelevant: column([0.0; 6]), after_relevant: column([0.0; 6]) }),
        ..column(scores).into()
    };
    let person = label([0.9, 0.9, 0.9, 0.0, 0.0, 0.55], [0.9, 0.1, 0.8, 0.0, 0.0, 0.0]);
    let place = label([0.0, 0.0, 0.0, 0.0, 0.9, 0.4], [0.0, 0.0, 0.0, 0.0, 0.9, 0.0]);
    let document = Document::new("", TEXT);
    let labels = ["PER", "LOC"].map(Label::named).into();
    let set = SetInfo { mode: Mode::Multiclass, labels, ..SetInfo::binary("model") };
    let annotation = Annotation::new(Tokens::in_text(TEXT, &document.tokens(), set.breaks), vec![person, place]);
    let settings = Choices::default().settings(&set);
    let found = entities(Highlights { annotation: &annotation, tracks: &[], settings: &settings }, &set);
    let found: Vec<Span> = found.into_iter().map(|entity| Span::new(entity.range, entity.label)).collect();
    assert_eq!(found, spans(&[(0, 7, "PER"), (8, 11, "PER"), (16, 24, "LOC")]));
}
