//! Hosts the page's workspace. Documents and events travel as the lines that a project file has.

use std::collections::BTreeSet;
use std::error::Error;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use crate::exporting::{Export, export};
use crate::vectors::{VectorSource, add_vectors};
use hare_core::corpus::Document;
use hare_core::ids::Digest;
use hare_core::passages::Unit;
use hare_core::scores::packed::{Column, Tokens};
use hare_core::scores::stored::StoredDocument;
use hare_core::scores::{Annotation, LabelScores, ScoredDocument};
use hare_formats::input::file::File;
use hare_formats::stored::{events, marks, project};
use hare_review::event::Event;
use hare_review::guide::Guide;
use hare_review::learner::Annotator;
use hare_review::migration::StoredMarks;
use hare_review::project::OpenedFile;
use hare_review::workspace::{
    Applied, Clock, Command, Declined, GridQuery, Overview, ResultsQuery, Seat, Snapshot, Workspace,
};

/// About as much text as one request indexes, so that others are not kept waiting.
const INDEXED_AT_A_TIME: usize = 400_000;

/// Each names what its reply holds, if anything.
#[derive(Debug, Serialize, Deserialize)]
pub enum ReviewRequest {
    /// Some documents come with it. They join the workspace with the next request.
    AddDocuments,
    Open(Vec<OpenedFile>),
    /// How many of the events that come with it could not be read.
    Restore,
    Guide(Option<Guide>),
    /// A [`Stepped`], with the new events beside it.
    Step(Step),
    /// The share of the text that is indexed by now. `None` if there is too much.
    Index(Unit),
    /// Whether the project file that comes with it has only these documents. Its new events then come back.
    Absorb,
    /// An `Overview`.
    Overview(Seat),
    /// An `Overview`, and the `Guidance` if there is a topic.
    Advise(Seat),
    LearnAhead(Seat),
    /// At most so many texts that have no vector, the likeliest first, and the `EncodedCount`.
    TextsToEncode(Seat, usize),
    /// Lines of vectors come with it. The name of the workspace's encoder, with those that were new beside it.
    AddVectors(VectorSource),
    /// The `Window` of the list around a row.
    QueueWindow(Seat, usize),
    /// A `ResultsSnapshot`.
    Results(Seat, ResultsQuery),
    /// The `Grid` around a row.
    Grid(Seat, GridQuery, usize),
    /// The `TopicList` of this reviewer.
    Topics(String),
    /// An `Exported`, with the file beside it.
    Export(Seat, Export),
    /// The `Topic` that was read last, if any.
    LastTopic,
    /// The digests of the texts that have marks.
    MarkedTexts,
    /// The `SetInfo` of what was learned, under this name. `Score` then gives its documents.
    BeginScoring(Seat, String),
    /// A [`PackedScores`] for each of the documents.
    Score(Range<usize>),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Step {
    pub seat: Seat,
    pub clock: Clock,
    pub command: Option<Command>,
    /// The name of the file of marks that comes with it, to be merged, and whether they are an opened project's.
    pub marks: Option<(String, bool)>,
    /// Whether a unit is to be shown.
    pub is_reading: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Stepped {
    pub seat: Seat,
    pub applied: Result<Applied, Declined>,
    /// `None` after a verdict, where it can wait until the next unit is on screen.
    pub overview: Option<Overview>,
    pub snapshot: Option<Snapshot>,
    /// The documents that the new events are on.
    pub marked: BTreeSet<usize>,
}

/// A document's tokens and their scores, as a scores file packs them.
#[derive(Debug, Serialize, Deserialize)]
pub struct PackedScores {
    tokens: String,
    scores: String,
    begins: Option<String>,
}

impl PackedScores {
    fn of(Annotation { tokens, labels, .. }: Annotation) -> Self {
        Self {
            tokens: tokens.as_str().to_owned(),
            scores: labels[0].scores.as_str().to_owned(),
            begins: labels[0].begins.as_ref().map(|begins| begins.as_str().to_owned()),
        }
    }

    pub fn unpack(self) -> Option<Annotation> {
        let tokens = Tokens::parse(self.tokens, u32::MAX).ok()?;
        let scores = Column::parse(self.scores, tokens.len()).ok()?;
        let begins = self.begins.and_then(|begins| Column::parse(begins, tokens.len()).ok());
        Some(Annotation::new(tokens, vec![LabelScores { begins, ..scores.into() }]))
    }
}

#[derive(Default)]
pub struct Reviewing {
    workspace: Workspace,
    arriving: Vec<Document>,
    annotator: Option<Annotator>,
}

/// A reply, and the bytes that go with it.
type Reply = Result<(Box<RawValue>, Vec<u8>), Box<dyn Error>>;

fn just(answer: impl Serialize) -> Reply {
    Ok((to_raw_value(&answer)?, Vec::new()))
}

impl Reviewing {
    pub fn answer(&mut self, request: ReviewRequest, attached: &[u8]) -> Reply {
        let workspace = &mut self.workspace;
        match request {
            ReviewRequest::AddDocuments => {
                for line in str::from_utf8(attached)?.lines() {
                    self.arriving.push(serde_json::from_str::<StoredDocument>(line)?.check(&[])?.document);
                }
                just(())
            }
            ReviewRequest::Open(files) => {
                workspace.add_documents(std::mem::take(&mut self.arriving));
                workspace.set_files(files);
                just(())
            }
            ReviewRequest::Restore => {
                let lines = str::from_utf8(attached)?.lines();
                let events: Vec<Event> = lines.clone().filter_map(|line| serde_json::from_str(line).ok()).collect();
                let unreadable = lines.count() - events.len();
                workspace.restore(events);
                just(unreadable)
            }
            ReviewRequest::Guide(guide) => {
                workspace.set_guide(guide);
                just(())
            }
            ReviewRequest::Step(step) => self.step(step, attached),
            ReviewRequest::Index(unit) => just(workspace.index_more(unit, INDEXED_AT_A_TIME).ok()),
            ReviewRequest::Absorb => self.absorb(attached),
            ReviewRequest::Overview(seat) => just(workspace.overview(&seat)),
            ReviewRequest::Advise(seat) => just((workspace.overview(&seat), workspace.guidance(&seat))),
            ReviewRequest::LearnAhead(seat) => {
                workspace.learn_ahead(&seat);
                just(())
            }
            ReviewRequest::TextsToEncode(seat, most) => {
                just((workspace.texts_to_encode(&seat, most), workspace.encoded_count(&seat)))
            }
            ReviewRequest::AddVectors(source) => {
                let (encoder, new) = add_vectors(workspace, &String::from_utf8_lossy(attached), source);
                Ok((to_raw_value(&encoder)?, new))
            }
            ReviewRequest::QueueWindow(seat, middle) => just(workspace.window(&seat, middle)),
            ReviewRequest::Results(seat, query) => just(workspace.view_results(&seat, &query)),
            ReviewRequest::Grid(seat, query, middle) => just(workspace.grid(&seat, &query, middle)),
            ReviewRequest::Topics(reviewer) => just(workspace.topic_list(&reviewer)),
            ReviewRequest::Export(seat, wanted) => {
                let (exported, bytes) = export(workspace, &seat, wanted)?;
                Ok((to_raw_value(&exported)?, bytes))
            }
            ReviewRequest::LastTopic => just(workspace.last_topic()),
            ReviewRequest::MarkedTexts => just(workspace.marked_texts()),
            ReviewRequest::BeginScoring(seat, name) => {
                let (info, annotator) = workspace.learned_set(&seat, &name).ok_or("the documents are not indexed")?;
                self.annotator = Some(annotator);
                just(info)
            }
            ReviewRequest::Score(documents) => {
                let annotator = self.annotator.as_ref().ok_or("the worker was started anew")?;
                let scored = documents.map(|index| annotator.annotation(index, workspace.project().text(index)));
                just(scored.map(PackedScores::of).collect::<Vec<_>>())
            }
        }
    }

    fn absorb(&mut self, bytes: &[u8]) -> Reply {
        let file = File::of_utf8("project.hare", bytes);
        let own = self.workspace.project();
        let is_here = |scored: &ScoredDocument| !own.records().with_text(Digest::of(&scored.document.text)).is_empty();
        let documents = file.read().and_then(project::read);
        let is_same =
            documents.is_ok_and(|mut read| read.records.all(|record| record.is_ok_and(|own| is_here(&own.scored))));
        let mut new = if is_same { project::read_review(&file)?.events } else { Vec::new() };
        new.retain(|event| own.log().get(event.id).is_none());
        Ok((to_raw_value(&is_same)?, events::lines(&new).join("\n").into_bytes()))
    }

    fn step(&mut self, Step { mut seat, clock, command, marks, is_reading }: Step, attached: &[u8]) -> Reply {
        let merge = |(file, is_project): (String, bool)| match marks::read(&File::of_utf8(&file, attached)) {
            Ok(StoredMarks::Events(events)) if is_project => {
                Ok(Command::Merge { file, marks: StoredMarks::Project(events) })
            }
            Ok(marks) => Ok(Command::Merge { file, marks }),
            Err(error) => Err(Declined::Damaged(error.to_string())),
        };
        let is_verdict = command.as_ref().is_some_and(Command::reads_on);
        let applied = match marks.map(merge).or(command.map(Ok)) {
            Some(command) => command.and_then(|command| self.workspace.apply(&mut seat, clock, command)),
            None => Ok(Applied::default()),
        };
        let events = applied.as_ref().map(|applied| events::lines(&applied.events).join("\n")).unwrap_or_default();
        let judgings = applied.iter().flat_map(|applied| &applied.events).filter_map(Event::judging);
        let marked = judgings.filter_map(|judging| self.workspace.project().records().of(judging)).collect();
        let snapshot = is_reading.then(|| self.workspace.view(&mut seat)).flatten();
        let overview = (!is_verdict).then(|| self.workspace.overview(&seat));
        Ok((to_raw_value(&Stepped { seat, applied, overview, snapshot, marked })?, events.into_bytes()))
    }
}

#[cfg(test)]
mod tests {
    use hare_review::aim::Aim;
    use hare_review::plan::TopicPlan;

    use super::*;

    fn opened() -> Reviewing {
        let texts = ["She slept well.", "Then she fell.", "He ate."];
        let lines: String = texts.iter().map(|text| project::line(Document::new(*text, *text))).collect();
        let mut reviewing = Reviewing::default();
        reviewing.answer(ReviewRequest::AddDocuments, lines.as_bytes()).unwrap();
        reviewing.answer(ReviewRequest::Open(Vec::new()), &[]).unwrap();
        reviewing.answer(ReviewRequest::Index(Unit::Passage), &[]).unwrap();
        reviewing
    }

    fn step(reviewing: &mut Reviewing, seat: &Seat, command: Option<Command>) -> (Stepped, Vec<u8>) {
        let step = Step { seat: seat.clone(), clock: Clock::default(), command, marks: None, is_reading: true };
        let (reply, events) = reviewing.answer(ReviewRequest::Step(step), &[]).unwrap();
        (serde_json::from_str(reply.get()).unwrap(), events)
    }

    #[test]
    fn the_events_of_one_worker_bring_another_to_the_same_place() {
        let mut first = opened();
        let (found, begun) =
            step(&mut first, &Seat::default(), Some(Command::Find(TopicPlan::new("fell", Aim::Passages))));
        assert_eq!(found.seat.spot.map(|spot| spot.document), Some(1));
        let verdict = Command::Judge { relevant: Some(true), with_copies: true };
        let (judged, given) = step(&mut first, &found.seat, Some(verdict));

        let mut second = opened();
        let (unreadable, _) =
            second.answer(ReviewRequest::Restore, &[begun, b"{}".to_vec(), given].join(&b'\n')).unwrap();
        assert_eq!(unreadable.get(), "1");
        assert_eq!(step(&mut second, &Seat { spot: None, ..found.seat }, None).0.snapshot, judged.snapshot);
    }
}
