//! What one set gets wrong and another gets right.

use hare_core::analysis::evaluated::EvaluatedSet;
use hare_core::analysis::pair::Pair;
use hare_core::analysis::predicted::{Predicted, annotation};
use hare_core::analysis::settings::Choices;
use hare_core::corpus::Document;
use hare_core::corpus::gold::{Gold, Span};
use hare_core::corpus::offsets::CharRange;
use hare_core::pacing::{Uninterrupted, at_once};
use hare_core::scores::score::Score;
use hare_core::scores::set::{Label, Mode, SetInfo};
use hare_core::scores::{ScoredDocument, Scores};

const TEXT: &str = "She walks far with a cane at home";
const GOLD: [(&str, &str); 2] = [("walks far", "Gait"), ("cane", "Aid")];

/// A set's labels, with none for a binary one, and each phrase that it marks with its label.
type Marked<'a> = (&'a [&'a str], &'a [(&'a str, &'a str)]);

fn range_of(phrase: &str) -> CharRange {
    let start = TEXT.find(phrase).unwrap() as u32;
    CharRange::new(start, start + phrase.len() as u32)
}

fn scores(sets: [Marked; 2]) -> Scores {
    let spans = GOLD.iter().map(|&(phrase, label)| Span::new(range_of(phrase), label.to_owned())).collect();
    let document = Document { gold: Some(Gold { spans, ..Gold::default() }), ..Document::new("note", TEXT) };
    let mut infos = Vec::new();
    let mut annotations = Vec::new();
    for (labels, marked) in sets {
        let mut info = SetInfo::binary(infos.len().to_string());
        if !labels.is_empty() {
            info =
                SetInfo { mode: Mode::Multilabel, labels: labels.iter().copied().map(Label::named).collect(), ..info };
        }
        let predicted = |&(phrase, label): &(&str, &str)| Predicted {
            range: range_of(phrase),
            label: label.into(),
            score: Score::ONE,
        };
        annotations.push(Some(annotation(&document, &marked.iter().map(predicted).collect::<Vec<_>>(), &info)));
        infos.push(info);
    }
    Scores { sets: infos, documents: vec![ScoredDocument { annotations, ..document.into() }] }
}

#[track_caller]
fn check(first: Marked, second: Marked, expected: &[&str]) {
    let scores = scores([first, second]);
    let [first, second] = [0, 1].map(|set| {
        let settings = Choices::default().settings(&scores.sets[set]);
        at_once(EvaluatedSet::prepare(&scores, set, settings, &mut Uninterrupted))
    });
    let pair = Pair { first: &first, second: &second };
    let found = at_once(pair.lone_mistakes(&mut Uninterrupted));
    let told =
        found.iter().map(|own| format!("{} {}", own.fault, &TEXT[own.range.start as usize..own.range.end as usize]));
    let mut told: Vec<String> = told.collect();
    told.sort();
    assert_eq!(told, expected);
}

#[test]
fn each_kind_of_error_counts_where_the_other_set_is_right() {
    check((&[], &[("walks", ""), ("home", "")]), (&[], &GOLD), &["boundary walks", "missed cane", "spurious home"]);
}

#[test]
fn a_place_where_both_are_wrong_does_not_count_even_if_they_are_wrong_differently() {
    check((&[], &[("walks", ""), ("home", "")]), (&[], &[("far", ""), ("at home", "")]), &[]);
}

#[test]
fn a_set_is_not_right_about_a_label_that_it_does_not_look_for() {
    let gait_alone: Marked = (&["Gait"], &[("walks far", "Gait")]);
    check((&["Aid", "Gait"], &[("home", "Aid")]), gait_alone, &["missed walks far"]);
    check((&[], &[]), gait_alone, &["missed walks far"]);
}
