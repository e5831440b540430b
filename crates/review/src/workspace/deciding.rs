//! What a reader does to the unit on screen.

use hare_core::corpus::offsets::CharRange;
use hare_core::corpus::tokens::tokenize;
use hare_core::passages::Unit;

use super::aside::to_reverse;
use super::command::{Applied, Clock, Declined, Marking, Pointer};
use super::seat::{QueueOrder, Seat, Spot};
use super::sitting::Sitting;
use super::state::Workspace;
use crate::editing::{replacing, resized, segment_at, whole_words};
use crate::event::{Act, Decision, Judging, Queue, Reached};
use crate::marks::Marks;
use crate::project::Project;
use hare_core::ids::Id;

/// The unit on screen, and all that a decision on it needs.
pub(super) struct Deciding<'a> {
    pub project: &'a Project,
    pub reader: &'a Sitting,
    pub unit: usize,
    pub reached: Reached,
}

pub(super) fn pointed_at(tokens: &[CharRange], pointer: &Pointer) -> Option<CharRange> {
    match pointer.selection {
        Some(selection) => whole_words(tokens, selection),
        None => segment_at(tokens, &pointer.segments, pointer.cursor?),
    }
}

/// Names an action by its first decision.
fn in_words(decision: &Decision) -> String {
    match decision {
        Decision::Relevant(true) => "your yes".to_owned(),
        Decision::Relevant(false) | Decision::NoneSeen { .. } => "your no".to_owned(),
        Decision::Unsure => "your unsure".to_owned(),
        Decision::Value(value) if value.is_empty() => "the removal of a value".to_owned(),
        Decision::Value(value) => format!("the value “{value}”"),
        Decision::Code { code, .. } => format!("a change to the code “{code}”"),
        Decision::Note(_) => "a change to the note".to_owned(),
        Decision::Settle(_) => "a settling".to_owned(),
        Decision::Complete(_) | Decision::Accept(_) | Decision::Reject(_) | Decision::Unmark(_) => "a mark".to_owned(),
    }
}

impl Deciding<'_> {
    pub fn act(&self, unit: usize, decision: Decision) -> Act {
        let reached = if unit == self.unit { self.reached } else { Reached::Copy };
        self.reader.catalog().judging(self.project, unit, reached, decision)
    }

    pub fn document(&self) -> usize {
        self.reader.catalog().entries()[self.unit].document
    }

    pub fn marks(&self) -> Marks {
        self.reader.verdicts.marks(self.project, self.document())
    }

    /// The identical units that a verdict on this one may stand for: the unread, and those that went along before.
    pub fn open_copies(&self) -> Vec<usize> {
        let catalog = self.reader.catalog();
        let mut copies: Vec<usize> = match catalog.unit() {
            // Each document's answer is read in that document.
            Unit::Passage if self.reader.topic.seeks_answers() => Vec::new(),
            Unit::Passage => catalog.copies(self.unit).collect(),
            Unit::Document if self.project.text(self.unit).trim().is_empty() => Vec::new(),
            Unit::Document => {
                let is_apart =
                    |&twin: &usize| catalog.entries()[twin].original != catalog.entries()[self.unit].original;
                self.project.records().twins(self.unit).iter().copied().filter(is_apart).collect()
            }
        };
        copies.retain(|&copy| self.reader.verdicts.verdict(copy).is_none_or(|own| own.reached == Reached::Copy));
        copies
    }

    /// The verdict, for the unit and for all that it stands for. A copy takes the unit's codes too.
    fn verdict(&self, relevant: Option<bool>, with_copies: bool, reviewer: &str) -> Vec<Act> {
        let (catalog, topic) = (self.reader.catalog(), self.reader.topic.id);
        let decision = relevant.map_or(Decision::Unsure, Decision::Relevant);
        let mut acts = vec![self.act(self.unit, decision.clone())];
        if catalog.unit() == Unit::Document {
            // A folded duplicate follows with no event, unless it has a verdict of its own, which this corrects.
            let judged =
                catalog.copies(self.unit).filter(|&own| self.project.who_judged(topic, own).contains(reviewer));
            acts.extend(judged.map(|duplicate| self.act(duplicate, decision.clone())));
        }
        let copies = if with_copies { self.open_copies() } else { Vec::new() };
        let codes = if copies.is_empty() { Vec::new() } else { self.marks().codes(catalog.extent(self.unit)) };
        for copy in copies {
            acts.push(self.act(copy, decision.clone()));
            acts.extend(codes.iter().map(|code| self.act(copy, Decision::Code { code: code.clone(), applies: true })));
        }
        acts
    }

    fn toggle_code(&self, code: String, with_copies: bool) -> Vec<Act> {
        let applies = !self.marks().has_code(self.reader.catalog().extent(self.unit), &code);
        let mut units = if with_copies { self.open_copies() } else { Vec::new() };
        units.retain(|&copy| !self.reader.verdicts.is_waiting(copy));
        units.insert(0, self.unit);
        units.into_iter().map(|unit| self.act(unit, Decision::Code { code: code.clone(), applies })).collect()
    }

    fn toggle_complete(&self) -> Result<Vec<Act>, Declined> {
        let (marks, extent) = (self.marks(), self.reader.catalog().extent(self.unit));
        if marks.is_relevant_somewhere(extent) {
            return Err(Declined::SayWhere);
        }
        Ok(vec![self.act(self.unit, Decision::Complete(!marks.is_complete(extent)))])
    }

    /// With the text that is then marked.
    fn mark(&self, marking: Marking, pointer: &Pointer) -> Result<(Vec<Act>, CharRange), Declined> {
        let tokens = tokenize(self.project.text(self.document()));
        let mut range = pointed_at(&tokens, pointer).ok_or(Declined::PointFirst)?;
        let decisions = match marking {
            Marking::Accept => vec![Decision::Accept(range)],
            Marking::Reject => vec![Decision::Reject(range)],
            Marking::Unmark => {
                let marks = self.marks();
                let touches = |ranges: &[CharRange]| ranges.iter().any(|own| own.overlaps(range));
                if !touches(&marks.accepted) && !touches(&marks.rejected) {
                    return Err(if touches(&marks.found) { Declined::WholePassage } else { Declined::NoMark });
                }
                vec![Decision::Unmark(range)]
            }
            Marking::Resize(resize) => {
                let old = range;
                range = resized(&tokens, old, resize).ok_or(Declined::NoRoom)?;
                replacing(old, range)
            }
        };
        Ok((decisions.into_iter().map(|decision| self.act(self.unit, decision)).collect(), range))
    }

    /// Records what was unread, if a decision here is the first of a random sample.
    fn sample_start(&self) -> Option<Act> {
        let Sitting { verdicts, scope, .. } = self.reader;
        let Reached::Head { queue: Queue::Sample, .. } = self.reached else { return None };
        let last = verdicts.read().rev().find(|(_, verdict)| verdict.reached != Reached::Copy);
        if last.is_some_and(|(_, verdict)| verdict.reached == self.reached) {
            return None;
        }
        let unread = scope.distinct.iter().filter(|&&unit| verdicts.verdict(unit).is_none()).count();
        Some(Act::BeginSample { unread, unsure: verdicts.unsure_count(self.reader.catalog(), scope) })
    }

    /// Records the encoder for the report, the first time that it leads to a decision.
    fn meaning_start(&self) -> Option<Act> {
        let Reached::Head { queue: Queue::Learner | Queue::Answers, .. } = self.reached else { return None };
        let act = Act::OrderByMeaning(self.reader.model()?.encoder()?.to_owned());
        self.project.log().descriptions(self.reader.topic.id).all(|event| event.act != act).then_some(act)
    }
}

impl Workspace {
    /// Records as one action what `decide` makes of the seat's unit.
    pub(super) fn decide<T>(
        &mut self,
        seat: &Seat,
        clock: Clock,
        decide: impl FnOnce(&Deciding) -> Result<(Vec<Act>, T), Declined>,
    ) -> Result<T, Declined> {
        let (reader, project) = self.reader(seat).ok_or(Declined::NoTopic)?;
        let unit = reader.unit_at(project, seat.spot).ok_or(Declined::NothingShown)?;
        let reached = reader.arrive_at(unit);
        let deciding = Deciding { project, reader, unit, reached };
        let (mut acts, result) = decide(&deciding)?;
        acts.extend(deciding.sample_start());
        acts.extend(deciding.meaning_start());
        let topic = reader.topic.clone();
        self.record_in(&seat.reviewer, clock, &topic, acts);
        Ok(result)
    }

    pub(super) fn judge(
        &mut self,
        seat: &mut Seat,
        clock: Clock,
        relevant: Option<bool>,
        with_copies: bool,
    ) -> Result<(), Declined> {
        let unit =
            self.decide(seat, clock, |own| Ok((own.verdict(relevant, with_copies, &seat.reviewer), own.unit)))?;
        if relevant == Some(true) {
            self.move_on(seat, unit)
        } else {
            self.read_on_in_row(seat, unit)
        };
        Ok(())
    }

    /// On down a list that stays as it is, and to the head of any other. A search that is used up is left.
    pub(super) fn move_on(&mut self, seat: &mut Seat, unit: usize) -> Option<()> {
        let (reader, _) = self.reader(seat)?;
        let order = reader.order.as_ref()?;
        let stays = !matches!(order.queue, Some(Queue::Learner | Queue::Answers | Queue::Sample));
        let position = if stays { order.units.iter().position(|&listed| listed == unit) } else { None };
        let below = position.and_then(|position| reader.verdicts.head(&order.units[position..]));
        match below.or_else(|| reader.head()) {
            None if order.queue.is_none() => {
                seat.search.clear();
                self.move_on(seat, unit)?;
            }
            None if seat.order == QueueOrder::SecondLook => {
                seat.order = QueueOrder::default();
                self.move_on(seat, unit)?;
            }
            next => seat.spot = Some(reader.spot_of(next.or_else(|| reader.next_unsure(Some(unit)))?)),
        }
        Some(())
    }

    /// Gives where the mark starts.
    pub(super) fn mark(&mut self, seat: &Seat, clock: Clock, marking: Marking, at: &Pointer) -> Result<u32, Declined> {
        self.decide(seat, clock, |own| own.mark(marking, at)).map(|range| range.start)
    }

    pub(super) fn toggle_complete(&mut self, seat: &Seat, clock: Clock) -> Result<(), Declined> {
        self.decide(seat, clock, |own| Ok((own.toggle_complete()?, ())))
    }

    pub(super) fn toggle_code(
        &mut self,
        seat: &Seat,
        clock: Clock,
        code: String,
        copies: bool,
    ) -> Result<(), Declined> {
        self.decide(seat, clock, |own| Ok((own.toggle_code(code, copies), ())))
    }

    /// A decision on a unit that need not be on screen.
    pub(super) fn decide_at(
        &mut self,
        seat: &Seat,
        clock: Clock,
        topic: Id,
        spot: Spot,
        decision: Decision,
    ) -> Result<(), Declined> {
        let topic = self.topic_named_by(seat, topic)?;
        let catalog = self.catalog(topic.unit);
        let unit = catalog.unit_at(spot.document, spot.offset).ok_or(Declined::NothingShown)?;
        let act = catalog.judging(&self.project, unit, Reached::Browsing, decision);
        self.record_in(&seat.reviewer, clock, &topic, vec![act]);
        Ok(())
    }

    /// Undoes or redoes an action on a document that can be shown, and shows it.
    pub(super) fn reverse(&mut self, seat: &mut Seat, clock: Clock, is_undo: bool) -> Result<Applied, Declined> {
        let (reader, project) = self.reader(seat).ok_or(Declined::NoTopic)?;
        let (log, topic) = (project.log(), reader.topic.id);
        let is_open =
            |own: &Judging| project.records().of(own).is_some_and(|document| reader.can_show(project, document));
        let nothing = if is_undo { Declined::NothingToUndo } else { Declined::NothingToRedo };
        let event = to_reverse(log, topic, &seat.reviewer, is_undo, is_open).ok_or(nothing)?;
        let act = if is_undo { Act::Undo(event.id) } else { Act::Redo(event.id) };
        let reversed = event.judging().map(|own| in_words(&own.decision));
        let reversed_in = log.standing_for(event.topic);
        if reversed_in != topic {
            self.record(&seat.reviewer, clock, reversed_in, vec![act]);
            return Ok(Applied { reversed, ..Applied::default() });
        }
        let judging = event.judging().ok_or(Declined::NothingToUndo)?;
        let offset = judging.extent.range().start;
        seat.spot = project.records().of(judging).map(|document| Spot { document, offset });
        let cursor = match judging.decision {
            Decision::Accept(range) | Decision::Reject(range) | Decision::Unmark(range) => Some(range.start),
            _ => None,
        };
        self.record(&seat.reviewer, clock, topic, vec![act]);
        Ok(Applied { cursor, reversed, ..Applied::default() })
    }
}
