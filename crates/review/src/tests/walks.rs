//! Three reviewers give random commands, add files and merge, and the workspace keeps its laws.

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::desk::{Desk, column, notes};
use super::*;
use crate::event::Portion;
use crate::workspace::{Command, QueueOrder, RowState};

const FIRST_NOTES: usize = 12;
const ALL_NOTES: usize = 24;

#[derive(Clone, Debug)]
enum Move {
    /// On a document, or else on the one that is shown.
    Judge(Option<usize>, Option<bool>),
    Give(Command),
    Order(QueueOrder),
    AddFiles,
    MergeFrom(usize),
}

fn any_move() -> impl Strategy<Value = Move> {
    let portions = vec![
        Portion::All,
        Portion::Rest,
        Portion::Sample(5),
        Portion::Share { number: 1, of: 2 },
        Portion::Share { number: 2, of: 2 },
    ];
    let pair = (0..6_usize, 6..FIRST_NOTES, any::<bool>());
    prop_oneof![
        8 => (prop::option::of(0..FIRST_NOTES), any::<Option<bool>>()).prop_map(|(at, verdict)| Move::Judge(at, verdict)),
        2 => prop::sample::select(vec![Command::Undo, Command::Redo, Command::Turn(1)]).prop_map(Move::Give),
        1 => "[abc](, [abc])?".prop_map(|codes| Move::Give(Command::OfferCodes(codes))),
        1 => "[ab]".prop_map(|code| Move::Give(Command::ToggleCode { code, with_copies: true })),
        2 => prop::sample::select(portions).prop_map(|portion| Move::Give(Command::Take(portion))),
        1 => pair.prop_map(|(a, b, is_joined)| Move::Give(Command::Pair { documents: [a, b], is_joined })),
        1 => prop::sample::select(vec![QueueOrder::Learned, QueueOrder::Sample]).prop_map(Move::Order),
        1 => Just(Move::AddFiles),
        2 => (0..3_usize).prop_map(Move::MergeFrom),
    ]
}

/// What one reviewer has said, by a model that knows nothing of events.
#[derive(Default)]
struct Expected {
    states: Vec<BTreeMap<usize, RowState>>,
    undone: Vec<BTreeMap<usize, RowState>>,
}

impl Expected {
    fn now(&self) -> BTreeMap<usize, RowState> {
        self.states.last().cloned().unwrap_or_default()
    }

    fn act(&mut self, change: impl FnOnce(&mut BTreeMap<usize, RowState>)) {
        let mut state = self.now();
        change(&mut state);
        self.states.push(state);
        self.undone.clear();
    }
}

/// Every draw that the log records.
fn drawn(desk: &Desk) -> Vec<Act> {
    let events = desk.workspace.project().log().events().iter();
    events
        .filter(|own| matches!(own.act, Act::Draw { .. } | Act::BeginSample { .. }))
        .map(|own| own.act.clone())
        .collect()
}

fn members(desk: &mut Desk) -> Vec<String> {
    let order = std::mem::replace(&mut desk.seat.order, QueueOrder::Sample);
    let mut ids = column(&desk.workspace.queue_table(&desk.seat), "id");
    desk.seat.order = order;
    ids.sort();
    ids
}

fn make(desks: &mut [Desk], who: usize, step: Move, expected: &mut Expected) {
    let now = desks.iter().map(|desk| desk.clock.now).max().unwrap();
    let other = if let Move::MergeFrom(other) = step { Some(desks[other].handed_to("")) } else { None };
    let desk = &mut desks[who];
    desk.clock.now = now;
    desk.view();
    match step {
        Move::Judge(at, relevant) => {
            let Some(document) = at.or(desk.seat.spot.map(|spot| spot.document)) else { return };
            let folded: Vec<usize> = desk.workspace.project().duplicates().folded_with(document).collect();
            desk.at(document).judge(relevant);
            expected.act(|states| {
                let judged: Vec<usize> = folded.into_iter().filter(|own| states.contains_key(own)).collect();
                states.extend(
                    judged
                        .into_iter()
                        .chain([document])
                        .map(|own| (own, relevant.map_or(RowState::Unsure, RowState::Judged))),
                );
            });
        }
        Move::Give(command) => match (desk.workspace.apply(&mut desk.seat, desk.clock, command.clone()), command) {
            (Ok(_), Command::Undo) => expected.undone.extend(expected.states.pop()),
            (Ok(_), Command::Redo) => expected.states.extend(expected.undone.pop()),
            (Ok(_), Command::ToggleCode { .. }) => expected.act(|_| {}),
            _ => {}
        },
        Move::Order(order) => desk.seat.order = order,
        Move::AddFiles => {
            let count = desk.workspace.project().documents().len();
            desk.workspace.add_documents(notes(count..ALL_NOTES.min(count + 4)));
        }
        Move::MergeFrom(_) => _ = desk.merge(&other.unwrap()),
    }
}

fn all_merged(desks: &[Desk], order: [usize; 3]) -> impl PartialEq + std::fmt::Debug + use<> {
    let mut desk = desks[order[0]].handed_to("A");
    desk.workspace.add_documents(notes(desk.workspace.project().documents().len()..ALL_NOTES));
    desk.seat.topic = None;
    desk.clock.now = u64::MAX / 2;
    desk.merge(&desks[order[1]]);
    desk.merge(&desks[order[2]]);
    let results = desk.workspace.results(desk.workspace.marked_topics(), None);
    (results.workbook(None).unwrap(), desk.workspace.overview(&desk.seat).topics)
}

proptest! {
    #![proptest_config(hare_core::corpus::strategies::seeded())]

    #[test]
    fn no_decision_is_lost_draws_never_change_and_the_order_of_merging_does_not_matter(
        moves in prop::collection::vec((0..3_usize, any_move()), 1..50),
    ) {
        let first = Desk::new(notes(0..FIRST_NOTES), Unit::Document, "A");
        let mut desks = [first.handed_to("A"), first.handed_to("B"), first.handed_to("C")];
        let mut expected: [Expected; 3] = Default::default();
        for (who, step) in moves {
            let before = (drawn(&desks[who]), members(&mut desks[who]), desks[who].workspace.project().duplicates().originals.clone());
            let takes_portion = matches!(step, Move::Give(Command::Take(_)));
            make(&mut desks, who, step, &mut expected[who]);
            let desk = &mut desks[who];
            prop_assert!(drawn(desk).starts_with(&before.0));
            if !takes_portion && desk.workspace.project().duplicates().originals.starts_with(&before.2) {
                let mut after = members(desk);
                let is_fixed = matches!(desk.workspace.overview(&desk.seat).portion, Portion::Sample(_));
                after.retain(|id| is_fixed || id[1..].parse::<usize>().unwrap() < before.2.len());
                let is_share = matches!(desk.workspace.overview(&desk.seat).portion, Portion::Share { .. });
                // A share also takes in what a colleague's own deal has put in it, so that nobody's reading lacks that.
                prop_assert!(before.1.iter().all(|id| after.contains(id)) && (is_share || after == before.1));
            }
            let spot = desk.seat.spot;
            for (document, state) in expected[who].now() {
                prop_assert_eq!(desk.at(document).view().shown.unwrap().state, state);
            }
            desk.seat.spot = spot;
        }
        let merged = all_merged(&desks, [0, 1, 2]);
        prop_assert!(merged == all_merged(&desks, [2, 1, 0]) && merged == all_merged(&desks, [1, 2, 0]));

        let mut whole = desks[0].handed_to("A");
        whole.workspace.add_documents(notes(whole.workspace.project().documents().len()..ALL_NOTES));
        desks.iter().for_each(|desk| _ = whole.merge(desk));
        for (name, own) in ["A", "B", "C"].into_iter().zip(&expected) {
            whole.seat.reviewer = name.to_owned();
            for (document, state) in own.now() {
                prop_assert_eq!(whole.at(document).view().shown.unwrap().state, state);
            }
        }
    }
}
