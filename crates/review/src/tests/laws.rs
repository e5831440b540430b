//! What holds of any sequence of actions.

use proptest::prelude::*;

use super::*;
use crate::event::Event;
use crate::export::gold;
use crate::merge::merge;
use crate::team::Findings;
use hare_core::corpus::strategies::seeded;

const TEXTS: [&str; 3] =
    ["She walks 🦯 far.\nHe  rests.\n\nNo pain today.", "A note.\n\nNo pain today.", "A note.\n\nNo pain today."];
const OTHER_TOPIC: Id = Id(2);

#[derive(Clone, Debug)]
enum Step {
    Decide(prop::sample::Index, Decision),
    Undo,
    Redo,
}

fn decision() -> impl Strategy<Value = Step> {
    let range = || (0u32..45, 1u32..20).prop_map(|(start, length)| CharRange::new(start, start + length));
    let decision = prop_oneof![
        any::<bool>().prop_map(Decision::Relevant),
        any::<bool>().prop_map(Decision::Complete),
        Just(Decision::Unsure),
        range().prop_map(Decision::Accept),
        range().prop_map(Decision::Reject),
        range().prop_map(Decision::Unmark),
    ];
    (any::<prop::sample::Index>(), decision).prop_map(|(unit, decision)| Step::Decide(unit, decision))
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    prop::collection::vec(prop_oneof![5 => decision(), 1 => Just(Step::Undo), 1 => Just(Step::Redo)], 0..20)
}

fn reader() -> impl Strategy<Value = Reader> {
    prop::sample::select(vec![Unit::Document, Unit::Passage]).prop_map(|unit| Reader::new(unit, &TEXTS))
}

fn take(reader: &mut Reader, topic: Id, steps: &[Step]) {
    for step in steps {
        match step {
            Step::Undo => _ = reader.undo(topic),
            Step::Redo => _ = reader.redo(topic),
            Step::Decide(unit, decision) => {
                let unit = unit.index(reader.catalog.entries().len());
                reader.record(
                    topic,
                    vec![reader.catalog.judging(&reader.unread, unit, Reached::Browsing, decision.clone())],
                );
            }
        }
    }
}

fn state(reader: &Reader, topic: Id) -> Vec<Marks> {
    (0..TEXTS.len()).map(|document| reader.marks_in(topic, document)).collect()
}

fn merged(ours: &Reader, theirs: &Reader) -> Reader {
    let mut both = ours.clone();
    merge(&mut both.log, theirs.log.events().to_vec()).unwrap();
    both
}

/// The events, and all that follows from them.
fn whole(reader: &Reader) -> (Vec<Event>, Vec<Marks>, Option<Id>) {
    let mut events = reader.log.events().to_vec();
    events.sort_by_key(Event::moment);
    (events, state(reader, TOPIC), reader.log.to_undo(TOPIC, "", |_| true).map(|event| event.id))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn undoing_restores_each_state_and_redoing_the_last(
        mut reader in reader(), earlier in steps(), decisions in prop::collection::vec(decision(), 1..12),
    ) {
        take(&mut reader, TOPIC, &earlier);
        let mut states = Vec::new();
        for step in decisions.chunks(1) {
            states.push(state(&reader, TOPIC));
            take(&mut reader, TOPIC, step);
        }
        let last = state(&reader, TOPIC);
        for before in states.iter().rev() {
            prop_assert!(reader.undo(TOPIC));
            prop_assert_eq!(&state(&reader, TOPIC), before);
        }
        take(&mut reader, TOPIC, &vec![Step::Redo; decisions.len()]);
        prop_assert_eq!(state(&reader, TOPIC), last);
        prop_assert!(!reader.redo(TOPIC));
    }

    #[test]
    fn merging_is_commutative_associative_and_idempotent(
        mut start in reader(), shared in steps(), own in [steps(), steps(), steps()],
    ) {
        take(&mut start, TOPIC, &shared);
        let [a, b, c] = [0, 1, 2].map(|tab| {
            let mut reader = start.in_another_tab(tab as u64 + 1);
            take(&mut reader, TOPIC, &own[tab]);
            reader
        });
        prop_assert_eq!(whole(&merged(&a, &b)), whole(&merged(&b, &a)));
        prop_assert_eq!(whole(&merged(&merged(&a, &b), &c)), whole(&merged(&a, &merged(&b, &c))));
        prop_assert_eq!(whole(&merged(&merged(&a, &b), &b)), whole(&merged(&a, &b)));
        prop_assert_eq!(whole(&merged(&a, &a)), whole(&a));
    }

    #[test]
    fn exported_spans_are_those_shown(mut reader in reader(), steps in steps()) {
        let is_sure = |step: &&Step| !matches!(step, Step::Decide(_, Decision::Unsure));
        take(&mut reader, TOPIC, &steps.iter().filter(is_sure).cloned().collect::<Vec<_>>());
        let marks = reader.marks();
        let mut shown = [marks.accepted.clone(), marks.found.clone()].concat();
        shown.sort();
        let exported = gold(&Findings::of(&marks, char_count(TEXTS[0])), &Topic::new(TOPIC, "Gait", Unit::Document));
        let counted = exported.iter().flat_map(|gold| gold.counted_spans());
        prop_assert_eq!(counted.map(|span| span.extent()).collect::<Vec<_>>(), &shown[..]);

        prop_assert!(shown.windows(2).all(|pair| pair[0].end < pair[1].start));
        prop_assert!(reader.spans().iter().all(|span| !span.is_empty() && *span == span.trim()));
        prop_assert!(shown.iter().all(|span| marks.rejected.iter().all(|rejected| !rejected.overlaps(*span))));
        let is_all_negative = shown.is_empty() && marks.reviewed(char_count(TEXTS[0])).is_none();
        prop_assert_eq!(is_all_negative, reader.relevant() == Some(false));
    }

    #[test]
    fn topics_never_touch(mut reader in reader(), own in steps(), others in steps()) {
        take(&mut reader, TOPIC, &own);
        let before = (state(&reader, TOPIC), reader.verdicts().read().collect::<Vec<_>>());
        take(&mut reader, OTHER_TOPIC, &others);
        reader.record(OTHER_TOPIC, vec![Act::Delete]);
        prop_assert_eq!((state(&reader, TOPIC), reader.verdicts().read().collect::<Vec<_>>()), before);
    }

    #[test]
    fn following_step_by_step_equals_starting_afresh(mut reader in reader(), steps in steps()) {
        let mut verdicts = reader.verdicts();
        for step in steps.chunks(1) {
            take(&mut reader, TOPIC, step);
            verdicts.follow(&reader.project(), &reader.catalog);
            prop_assert_eq!(verdicts.read().collect::<Vec<_>>(), reader.verdicts().read().collect::<Vec<_>>());
        }
    }
}
