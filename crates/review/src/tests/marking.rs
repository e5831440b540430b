//! Slips and second thoughts.

use super::*;
use crate::editing::{Resize, resized, whole_words};
use crate::event::Decision::{Accept, Complete, Reject, Relevant, Unmark};
use crate::export::Corrections;
use crate::merge::merge;
use crate::team::Findings;
use hare_core::corpus::tokens::tokenize;

const NOTE: &str = "She walks far\nwith a cane.\n\nNo pain today.";

fn note() -> Reader {
    Reader::new(Unit::Document, &[NOTE])
}

fn corrections(reader: &Reader) -> Corrections {
    let mut corrections = Corrections::default();
    corrections.add(
        Document::new("a", NOTE),
        &Findings::of(&reader.marks(), char_count(NOTE)),
        &Topic::new(TOPIC, "Gait", Unit::Document),
    );
    corrections
}

#[test]
fn complete_taken_back_leaves_a_fresh_note() {
    let mut reader = note();
    assert_eq!(reader.decide(0, Complete(true)).relevant(), Some(false));
    assert!(reader.decide(0, Complete(false)).marks().is_empty());
}

#[test]
fn a_relevant_note_with_no_relevant_text_gives_no_gold() {
    for decisions in [[Relevant(true), Complete(true)], [Complete(true), Relevant(true)]] {
        let mut reader = note();
        for decision in decisions {
            reader.decide(0, decision);
        }
        assert_eq!(reader.relevant(), Some(true));
        assert_eq!(corrections(&reader).documents[0].gold, None);
        assert_eq!(corrections(&reader).relevant_somewhere, 1);
    }
}

#[test]
fn unmarking_takes_back_the_verdict_that_accepting_gave() {
    let mut reader = note();
    assert_eq!(reader.mark(Accept, "walks").relevant(), Some(true));
    assert_eq!(reader.mark(Unmark, "walks").relevant(), None);
    assert_eq!(reader.decide(0, Relevant(false)).mark(Accept, "walks").relevant(), Some(true));
    assert_eq!(reader.mark(Unmark, "walks").relevant(), Some(false));
}

#[test]
fn a_no_put_right_restores_what_was_accepted() {
    let mut reader = note();
    assert!(reader.mark(Accept, "walks far").decide(0, Relevant(false)).spans().is_empty());
    assert_eq!(reader.decide(0, Relevant(true)).spans(), ["walks far"]);
    assert!(reader.marks().rejected.is_empty());
}

#[test]
fn touching_ranges_are_one_span_and_white_space_is_none() {
    assert_eq!(note().mark(Accept, "walks").mark(Accept, "far").spans(), ["walks far"]);
    let mut reader = note();
    reader.mark(Accept, "far\nwith").mark(Unmark, "far").mark(Unmark, "with");
    assert!(reader.marks().is_empty());
}

#[test]
fn an_end_moves_back_over_a_line_end() {
    let (reader, tokens) = (note(), tokenize(NOTE));
    assert_eq!(resized(&tokens, reader.range("walks far\nwith"), Resize::EndEarlier), Some(reader.range("walks far")));
    assert_eq!(resized(&tokens, reader.range("She"), Resize::EndEarlier), None);
    assert_eq!(resized(&tokens, reader.range("She"), Resize::StartEarlier), None);
    assert_eq!(whole_words(&tokens, reader.range("alks f")), Some(reader.range("walks far")));
    assert_eq!(whole_words(&tokens, reader.range("\n\n")), None);
}

#[test]
fn a_relevant_passage_is_a_span_until_a_part_is_singled_out() {
    let mut reader = Reader::new(Unit::Passage, &[NOTE]);
    assert_eq!(reader.decide(0, Relevant(true)).spans(), ["She walks far\nwith a cane."]);
    assert_eq!(reader.mark(Accept, "walks").spans(), ["walks"]);
    assert_eq!(reader.decide(1, Relevant(false)).marks().dismissed, [reader.range("No pain today.")]);
    assert_eq!(reader.relevant(), Some(true));
}

#[test]
fn accepting_alone_gives_no_irrelevant_text() {
    let mut reader = note();
    assert!(!corrections(reader.mark(Accept, "walks")).has_irrelevant_text);
    assert!(corrections(reader.mark(Reject, "pain")).has_irrelevant_text);
}

#[test]
fn a_half_read_note_is_known_until_it_has_a_verdict() {
    let mut reader = note();
    reader.mark(Accept, "walks");
    assert_eq!(reader.verdicts().half_read(&reader.project(), &reader.catalog), Some(0));
    reader.decide(0, Relevant(true));
    assert_eq!(reader.verdicts().half_read(&reader.project(), &reader.catalog), None);
}

#[test]
fn an_older_file_replaces_nothing_and_opposite_verdicts_conflict() {
    let mut reader = note();
    let saved = reader.decide(0, Relevant(false)).clone();
    reader.decide(0, Relevant(true));
    let merged = merge(&mut reader.log, saved.log.events().to_vec()).unwrap();
    assert_eq!((merged.added.len(), merged.known_decisions, merged.conflicts.len()), (0, 1, 0));
    assert_eq!(reader.relevant(), Some(true));

    let mut other = note().in_another_tab(2);
    other.decide(0, Relevant(false));
    let merged = merge(&mut reader.log, other.log.events().to_vec()).unwrap();
    assert_eq!((merged.added.len(), merged.conflicts.len()), (1, 1));
}

#[test]
fn an_edited_event_is_refused() {
    let mut reader = note();
    let mut events = reader.decide(0, Relevant(true)).log.events().to_vec();
    events[0].at += 1;
    assert!(merge(&mut reader.log, events).is_err());
}

#[test]
fn undo_passes_over_texts_that_are_not_open() {
    let mut reader = note();
    reader.decide(0, Relevant(true));
    reader.unread = project_of(&["Another pile."]).into();
    assert!(!reader.undo(TOPIC));
}
