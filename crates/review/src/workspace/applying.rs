//! Sends each command to its rule.

use super::command::{Applied, Clock, Command, Declined};
use super::seat::Seat;
use super::state::Workspace;
use super::topics::{recoding, relabelling, searchable};
use crate::event::{Act, Decision};
use crate::migration::StoredMarks;
use crate::topic::Topic;

impl Workspace {
    /// Carries out a command of the reader in `seat`, and moves the seat as the command does.
    pub fn apply(&mut self, seat: &mut Seat, clock: Clock, command: Command) -> Result<Applied, Declined> {
        let known = self.project.log().events().len();
        let mut applied = Applied::default();
        self.carry_out(seat, clock, command, &mut applied)?;
        self.record_draws(seat, clock);
        applied.events = self.project.log().events()[known..].to_vec();
        Ok(applied)
    }

    fn carry_out(
        &mut self,
        seat: &mut Seat,
        clock: Clock,
        command: Command,
        applied: &mut Applied,
    ) -> Result<(), Declined> {
        let just = |act: Act| move |_: &Self, _: &Topic| Ok(vec![act]);
        match command {
            Command::Find(plan) => self.take_up(seat, clock, &self.topic_for(plan)?),
            Command::AddTopic(plan) => _ = self.add_topics(seat, clock, vec![plan])?,
            Command::FindLike { examples, unit } => applied.taught = self.find_like(seat, clock, &examples, unit)?,
            Command::AddExamples(examples) => applied.taught = self.add_examples(seat, clock, &examples)?,
            Command::WithdrawExamples(action) => self.withdraw_examples(seat, clock, action)?,
            Command::SwitchTo(topic) => self.switch_to(seat, clock, topic)?,
            Command::Rename(name) => self.describe(seat, clock, |own, topic| own.renaming(topic, &name))?,
            Command::Relabel(list) => self.describe(seat, clock, |_, _| relabelling(&list))?,
            Command::DeleteTopic => {
                self.describe(seat, clock, just(Act::Delete))?;
                seat.turn_to(None);
            }
            Command::AddQuery(query) => {
                self.describe(seat, clock, just(Act::adding_query(searchable(&query)?.to_owned())))?
            }
            Command::DropQuery(query) => self.describe(seat, clock, just(Act::DropQuery(query)))?,
            Command::ReplaceQueries(query) => self.describe(seat, clock, |own, topic| own.requerying(topic, &query))?,
            Command::AimAt(aim) => {
                self.describe(seat, clock, |_, _| Ok(vec![Act::ReadBy(aim.unit()), Act::Aim(aim)]))?;
                seat.turn_to(seat.topic);
            }
            Command::Promise(recall) => self.describe(seat, clock, |own, topic| own.promising(topic, recall))?,
            Command::DrawFrom(source) => {
                self.describe(seat, clock, |own, topic| own.staging(topic, source))?;
                seat.turn_to(seat.topic);
            }
            Command::OfferCodes(list) => self.describe(seat, clock, |_, topic| Ok(recoding(topic, &list)))?,
            Command::Namesakes { topics, are_one } => {
                self.answer_namesakes(seat, clock, topics, are_one).ok_or(Declined::NoTopic)?;
            }

            Command::Judge { relevant, with_copies } => self.judge(seat, clock, relevant, with_copies)?,
            Command::Answer { value, selection, stays } => self.answer(seat, clock, &value, selection, stays)?,
            Command::NoneSeen => self.see_none(seat, clock)?,
            Command::Confirm { topic, spot } => self.confirm(seat, clock, topic, spot)?,
            Command::Mark(marking, pointer) => applied.cursor = Some(self.mark(seat, clock, marking, &pointer)?),
            Command::MarkFor(topic, pointer) => self.mark_for(seat, clock, topic, &pointer)?,
            Command::ToggleComplete => self.toggle_complete(seat, clock)?,
            Command::ToggleCode { code, with_copies } => self.toggle_code(seat, clock, code, with_copies)?,
            Command::Note { topic, spot, text } => {
                self.decide_at(seat, clock, topic, spot, Decision::Note(text.trim().to_owned()))?;
            }
            Command::Value { topic, spot, text } => self.correct_value(seat, clock, topic, spot, &text)?,
            Command::Turn(by) => seat.spot = self.turned(seat, by).or(seat.spot),
            Command::Undo => *applied = self.reverse(seat, clock, true)?,
            Command::UndoIn(topic) => {
                let mut there = Seat { reviewer: seat.reviewer.clone(), topic: Some(topic), ..Seat::default() };
                self.reverse(&mut there, clock, true)?;
            }
            Command::Redo => *applied = self.reverse(seat, clock, false)?,

            Command::TakeName { name, keeps_verdicts } => self.take_name(seat, clock, &name, keeps_verdicts)?,
            Command::ClaimUnnamed => {
                self.sign(seat, clock, "");
                seat.spot = None;
            }
            Command::Take(portion) => {
                self.describe(seat, clock, just(Act::Take(portion)))?;
                seat.spot = None;
            }
            Command::Finish { topic, is_done } => self.record(&seat.reviewer, clock, topic, vec![Act::Finish(is_done)]),
            Command::Settle { topic, spot, favoured } => {
                self.settle(seat, clock, topic, spot, favoured).ok_or(Declined::NoTopic)?;
            }
            Command::Reopen(settling) => {
                let event = self.project.log().get(settling).filter(|event| event.is_settling());
                let topic = event.ok_or(Declined::NothingToUndo)?.topic;
                self.record(&seat.reviewer, clock, topic, vec![Act::Undo(settling)]);
            }
            Command::Pair { documents, is_joined } => self.pair(seat, clock, documents, is_joined)?,

            Command::Merge { file, marks: StoredMarks::Topics(plans) } => {
                applied.merged = Some(self.load_topics(seat, clock, &file, plans)?);
            }
            Command::Merge { file, marks } => applied.merged = Some(self.merge(seat, clock, &file, marks)?),
            Command::AdoptOldMarks { into_seat } => self.adopt_old_marks(seat, into_seat),
        }
        Ok(())
    }
}
