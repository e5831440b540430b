//! What a reader knows before reading: passages, papers and earlier decisions, and what the topic is not.
//!
//! One that is in the pile becomes a verdict, which teaches and counts as read but is no evidence for stopping.

mod decisions;
mod papers;
mod passages;

use hare_core::ids::Id;
use hare_core::passages::Unit;
use hare_core::report::wording::counted;
use hare_core::search::words::words;
use serde::{Deserialize, Serialize};

use super::command::{Clock, Declined};
use super::seat::Seat;
use super::state::Workspace;
use crate::event::{Act, Decision, Event, Example, Reached};
use crate::topic::{Topic, unused_name};
use crate::verdicts::Verdicts;

/// A message quotes so many lines or values, and so many characters of each.
const MOST_QUOTED: usize = 20;
const QUOTED_CHARS: usize = 70;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Examples {
    /// With blank lines between them.
    Passages { text: String, relevant: bool },
    /// A few words for what the topic is not.
    Contrast(String),
    /// A title, DOI or id on each line.
    Papers { list: String, relevant: bool },
    /// The name of a column of earlier decisions.
    Decisions(String),
}

/// The examples that were given at one time. They are taken back together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExampleBatch {
    pub action: Id,
    pub summary: String,
}

/// What some examples come to in the pile.
#[derive(Default)]
struct Located {
    /// Each with its unit.
    verdicts: Vec<(usize, bool)>,
    texts: Vec<Example>,
    /// Sentences on what could not be used.
    remarks: Vec<String>,
}

impl Examples {
    pub fn are_whole_documents(&self) -> bool {
        matches!(self, Self::Papers { .. } | Self::Decisions(_))
    }
}

fn quoted(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ").replace(char::is_control, "");
    match line.char_indices().nth(QUOTED_CHARS) {
        Some((end, _)) => format!("“{}…”", &line[..end]),
        None => format!("“{line}”"),
    }
}

/// A sentence that names some texts. `None` if there are none.
fn naming(what: &str, texts: &[&str]) -> Option<String> {
    let mut named: Vec<String> = texts.iter().take(MOST_QUOTED).map(|text| quoted(text)).collect();
    named.extend((texts.len() > MOST_QUOTED).then(|| format!("and {} more", texts.len() - MOST_QUOTED)));
    (!texts.is_empty()).then(|| format!("{what}: {}.", named.join(", ")))
}

fn in_words(verdicts: impl Iterator<Item = bool>, unit: Unit) -> String {
    let (yeses, noes): (Vec<bool>, Vec<bool>) = verdicts.partition(|&relevant| relevant);
    format!("{}: {} relevant, {} not", counted(yeses.len() + noes.len(), &unit.to_string()), yeses.len(), noes.len())
}

fn known_verdict(event: &Event) -> Option<bool> {
    let judging = event.judging().filter(|judging| judging.reached == Reached::Known)?;
    if let Decision::Relevant(relevant) = judging.decision { Some(relevant) } else { None }
}

impl Workspace {
    /// Starts a topic that has no query. The same examples go on with the same topic, so that marks merge.
    pub(super) fn find_like(
        &mut self,
        seat: &mut Seat,
        clock: Clock,
        examples: &Examples,
        unit: Option<Unit>,
    ) -> Result<Vec<String>, Declined> {
        let log = self.project.log();
        let id = |generation: usize| Id::derived_from(&format!("examples {examples:?} {generation}"));
        let is_free = |&id: &Id| Topic::of(log, id).is_none_or(|topic| topic.deleted_by.is_none());
        let id = (0..).map(id).find(is_free).expect("a log holds only so many topics");
        let name = if let Examples::Decisions(column) = examples { column } else { "Like my examples" };
        let unit = if examples.are_whole_documents() { Some(Unit::Document) } else { unit };
        let new = || Topic::new(id, &unused_name(log, name), unit.unwrap_or_else(|| self.suited_unit()));
        let topic = Topic::of(log, id).unwrap_or_else(new);
        let told = self.teach(seat, clock, topic.clone(), examples)?;
        self.take_up(seat, clock, &topic);
        Ok(told)
    }

    pub(super) fn add_examples(
        &mut self,
        seat: &mut Seat,
        clock: Clock,
        examples: &Examples,
    ) -> Result<Vec<String>, Declined> {
        let topic = self.topic_at(seat).ok_or(Declined::NoTopic)?;
        let told = self.teach(seat, clock, topic, examples)?;
        seat.spot = None;
        Ok(told)
    }

    pub(super) fn withdraw_examples(&mut self, seat: &mut Seat, clock: Clock, action: Id) -> Result<(), Declined> {
        let topic = self.topic_at(seat).ok_or(Declined::NoTopic)?;
        if self.example_batches(&topic, &seat.reviewer).iter().all(|batch| batch.action != action) {
            return Err(Declined::NothingToUndo);
        }
        self.record(&seat.reviewer, clock, topic.id, vec![Act::Undo(action)]);
        seat.spot = None;
        Ok(())
    }

    fn locate(&self, topic: &Topic, examples: &Examples) -> Result<Located, Declined> {
        match examples {
            Examples::Passages { text, relevant } => {
                passages::locate(&self.project, &self.catalog(topic.unit), topic, text, *relevant)
            }
            Examples::Contrast(text) if words(text).is_empty() => Err(Declined::Empty),
            Examples::Contrast(text) => Ok(Located {
                texts: vec![Example { text: text.trim().to_owned(), relevant: false }],
                ..Located::default()
            }),
            Examples::Papers { list, relevant } => papers::locate(&self.project, list, *relevant),
            Examples::Decisions(column) => decisions::locate(&self.project, column),
        }
    }

    /// Records the examples as one action, and says what came of them.
    fn teach(&mut self, seat: &Seat, clock: Clock, topic: Topic, examples: &Examples) -> Result<Vec<String>, Declined> {
        let changes_unit = examples.are_whole_documents() && topic.unit != Unit::Document;
        if changes_unit && (topic.seeks_answers() || self.project.log().decisions(topic.id).next().is_some()) {
            return Err(Declined::ReadByPassage);
        }
        let unit = if changes_unit { Unit::Document } else { topic.unit };
        let catalog = self.catalog(unit);
        let Located { mut verdicts, mut texts, remarks } = self.locate(&topic, examples)?;
        let given = Verdicts::of(&self.project, &catalog, topic.id, &seat.reviewer);
        let count = verdicts.len();
        // What the reader has decided stands, which may be a correction of an earlier example.
        verdicts.retain(|&(unit, _)| given.is_waiting(unit));
        // The learner may leave the latest verdicts for later, and those must not be all of the finds.
        verdicts.sort_by_key(|&(unit, relevant)| (!relevant, catalog.lot(unit, topic.id)));
        texts.retain(|text| !topic.examples.contains(text));

        let mut told = Vec::new();
        told.extend((!verdicts.is_empty()).then(|| {
            format!("Now counted as read: {}.", in_words(verdicts.iter().map(|&(_, relevant)| relevant), unit))
        }));
        told.extend((!texts.is_empty()).then(|| format!("HARE learns from {}.", counted(texts.len(), "new text"))));
        told.extend((count > verdicts.len()).then(|| {
            format!("Left as you had decided already: {}.", counted(count - verdicts.len(), &unit.to_string()))
        }));
        let judge =
            |(unit, relevant)| catalog.judging(&self.project, unit, Reached::Known, Decision::Relevant(relevant));
        let mut acts: Vec<Act> =
            verdicts.into_iter().map(judge).chain(texts.into_iter().map(Act::AddExample)).collect();
        if changes_unit && !acts.is_empty() {
            acts.push(Act::ReadBy(unit));
            told.push("The topic is now read a document at a time.".to_owned());
        }
        if acts.is_empty() {
            told.push("Nothing new was added.".to_owned());
        } else {
            self.record_in(&seat.reviewer, clock, &topic, acts);
        }
        Ok([told, remarks].concat())
    }

    /// The topic's texts, and the reviewer's own verdicts that were known beforehand, oldest first.
    pub(super) fn example_batches(&self, topic: &Topic, reviewer: &str) -> Vec<ExampleBatch> {
        let log = self.project.log();
        let is_own_verdict = |event: &&Event| known_verdict(event).is_some() && log.reviewer_of(event) == reviewer;
        let is_text = |event: &&Event| matches!(event.act, Act::AddExample(_));
        let events = log.decisions(topic.id).filter(is_own_verdict).chain(log.descriptions(topic.id).filter(is_text));
        let mut firsts: Vec<&Event> = events.filter(|event| event.part_of.is_none()).collect();
        firsts.sort_by_key(|event| event.moment());
        let batch = |first: &Event| {
            let text =
                |event: &Event| if let Act::AddExample(example) = &event.act { Some(example.clone()) } else { None };
            let texts: Vec<Example> = log.parts_of(first.id).filter_map(text).collect();
            let summary = match &texts[..] {
                [] => in_words(log.parts_of(first.id).filter_map(known_verdict), Unit::Document),
                [Example { text, relevant }, others @ ..] => {
                    let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
                    format!("{} {}{more}", if *relevant { "Like" } else { "Not" }, quoted(text))
                }
            };
            ExampleBatch { action: first.id, summary }
        };
        firsts.into_iter().map(batch).collect()
    }
}
