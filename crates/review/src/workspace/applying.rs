//! Sends each command to its rule.

use hare_core::passages::Unit;

use super::command::{Applied, Clock, Command, Declined};
use super::seat::Seat;
use super::state::Workspace;
use super::topics::{recoding, relabelling, searchable};
use crate::event::{Act, Aim, Decision};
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
            Command::Find { query, unit } => self.find(seat, clock, &query, unit)?,
            Command::FindTerms { name, queries } => {
                let topic = Topic::from_list(self.project.log(), &name, queries, self.suited_unit());
                self.take_up(seat, clock, &topic);
            }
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
            Command::ReadBy(unit) => {
                let aim = |topic: &Topic| (topic.aim != Aim::Everything).then_some(Act::Aim(Aim::Everything));
                self.describe(seat, clock, |_, topic| Ok([Act::ReadBy(unit)].into_iter().chain(aim(topic)).collect()))?;
                seat.spot = None;
            }
            Command::SeekAnswers(rows_by) => {
                let acts = vec![Act::ReadBy(Unit::Passage), Act::Aim(Aim::Answers { rows_by })];
                self.describe(seat, clock, |_, _| Ok(acts))?;
                seat.turn_to(seat.topic);
            }
            Command::OfferCodes(list) => self.describe(seat, clock, |_, topic| Ok(recoding(topic, &list)))?,
            Command::Namesakes { topics, are_one } => {
                self.answer_namesakes(seat, clock, topics, are_one).ok_or(Declined::NoTopic)?;
            }

            Command::Judge { relevant, with_copies } => self.judge(seat, clock, relevant, with_copies)?,
            Command::Answer { value, selection } => self.answer(seat, clock, &value, selection)?,
            Command::NoneSeen => self.see_none(seat, clock)?,
            Command::Confirm { topic, spot } => self.decide_at(seat, clock, topic, spot, Decision::Relevant(true))?,
            Command::Mark(marking, pointer) => applied.cursor = Some(self.mark(seat, clock, marking, &pointer)?),
            Command::ToggleComplete => self.toggle_complete(seat, clock)?,
            Command::ToggleCode { code, with_copies } => self.toggle_code(seat, clock, code, with_copies)?,
            Command::Note { topic, spot, text } => {
                self.decide_at(seat, clock, topic, spot, Decision::Note(text.trim().to_owned()))?;
            }
            Command::Turn(by) => seat.spot = self.turned(seat, by).or(seat.spot),
            Command::Undo => applied.cursor = self.reverse(seat, clock, true)?,
            Command::Redo => applied.cursor = self.reverse(seat, clock, false)?,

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

            Command::Merge { file, marks } => applied.merged = Some(self.merge(seat, clock, &file, marks)?),
            Command::AdoptOldMarks { into_seat } => self.adopt_old_marks(seat, into_seat),
        }
        Ok(())
    }
}
