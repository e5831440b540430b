//! All that a reader can do, and what comes of it.

use hare_core::corpus::offsets::CharRange;
use hare_core::passages::Unit;
use serde::{Deserialize, Serialize};

use super::examples::Examples;
use super::seat::Spot;
use crate::aim::{Aim, RecallTarget};
use crate::editing::Resize;
use crate::event::{Event, Portion};
use crate::migration::StoredMarks;
use crate::plan::TopicPlan;
use hare_core::ids::Id;

/// The caller's time, and the chance that makes the ids of events unique.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Clock {
    /// In milliseconds since 1970.
    pub now: u64,
    pub seed: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Command {
    /// Starts a topic, or goes on with the one that its words started.
    Find(TopicPlan),
    /// Adds one to read later.
    AddTopic(TopicPlan),
    /// Starts one from known examples.
    FindLike {
        examples: Examples,
        unit: Option<Unit>,
    },
    AddExamples(Examples),
    /// Takes back the examples that this action gave.
    WithdrawExamples(Id),
    /// A deleted topic is thereby restored.
    SwitchTo(Id),
    Rename(String),
    /// Takes labels with commas between.
    Relabel(String),
    DeleteTopic,
    AddQuery(String),
    DropQuery(String),
    /// Puts other words in place of all the queries.
    ReplaceQueries(String),
    AimAt(Aim),
    /// It can be lowered only before the first decision.
    Promise(RecallTarget),
    /// Makes another topic's finds the pile, or else all of the documents.
    DrawFrom(Option<Id>),
    /// Takes codes with commas between.
    OfferCodes(String),
    /// Answers whether two topics of one name are one.
    Namesakes {
        topics: [Id; 2],
        are_one: bool,
    },

    /// Gives a verdict on the seat's unit, and moves on. `None` is unsure.
    Judge {
        relevant: Option<bool>,
        with_copies: bool,
    },
    Mark(Marking, Pointer),
    /// Marks text as relevant to another topic.
    MarkFor(Id, Pointer),
    /// Says that nothing else in the unit is relevant, or takes that back.
    ToggleComplete,
    ToggleCode {
        code: String,
        with_copies: bool,
    },
    /// Says that the passage is relevant, with a value that may be empty. A selection gives both instead.
    Answer {
        value: String,
        selection: Option<CharRange>,
        /// Whether to go on in the same row, to find more.
        stays: bool,
    },
    /// Says that the passage is not relevant, and leaves its row with no answer.
    NoneSeen,
    /// Accepts a passage that the grid suggests.
    Confirm {
        topic: Id,
        spot: Spot,
    },
    /// It may come after the reader has moved on, so it says where it was written.
    Note {
        topic: Id,
        spot: Spot,
        text: String,
    },
    /// Corrects the value of a passage that has given its answer. Like a note, it says where it was written.
    Value {
        topic: Id,
        spot: Spot,
        text: String,
    },
    /// Moves along the list with no verdict.
    Turn(isize),
    Undo,
    /// Undoes in a topic that is not being read, as after `Confirm`.
    UndoIn(Id),
    Redo,

    TakeName {
        name: String,
        keeps_verdicts: bool,
    },
    /// Puts the reader's name to the verdicts that have none.
    ClaimUnnamed,
    Take(Portion),
    /// Says whether the reader has finished a topic, and may see the others' verdicts.
    Finish {
        topic: Id,
        is_done: bool,
    },
    /// Settles a conflict in favour of the reviewer of an event.
    Settle {
        topic: Id,
        spot: Spot,
        favoured: Id,
    },
    /// Takes a settling back.
    Reopen(Id),
    /// Joins two documents as one record, or parts them.
    Pair {
        documents: [usize; 2],
        is_joined: bool,
    },

    Merge {
        file: String,
        marks: StoredMarks,
    },
    /// Gives the version 1 marks that name no topic to the seat's, or else to one of their own.
    AdoptOldMarks {
        into_seat: bool,
    },
}

impl Command {
    /// Whether it takes the reader to another unit or topic.
    pub fn moves(&self) -> bool {
        use Command::{AimAt, ClaimUnnamed, DeleteTopic, DrawFrom, Find, Redo, SwitchTo, Take, TakeName, Undo};
        let changes_pile = matches!(self, Find(_) | SwitchTo(_) | DeleteTopic | AimAt(_) | DrawFrom(_) | Take(_));
        let teaches = matches!(self, Self::FindLike { .. } | Self::AddExamples(_) | Self::WithdrawExamples(_));
        changes_pile || teaches || self.reads_on() || matches!(self, Undo | Redo | TakeName { .. } | ClaimUnnamed)
    }

    /// Whether it is a step of plain reading, which changes nothing but a verdict and the place.
    pub fn reads_on(&self) -> bool {
        matches!(self, Self::Judge { .. } | Self::Answer { .. } | Self::NoneSeen | Self::Turn(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Marking {
    Accept,
    Reject,
    Unmark,
    Resize(Resize),
}

/// What the reader points at.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pointer {
    pub selection: Option<CharRange>,
    pub cursor: Option<u32>,
    /// The marks and highlights on screen. With no selection, the one at the cursor is meant.
    pub segments: Vec<CharRange>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Applied {
    /// What the log gained, for the front end to store.
    #[serde(skip)]
    pub events: Vec<Event>,
    /// The text that was marked, or whose mark was taken back.
    pub cursor: Option<u32>,
    /// What undo or redo has reversed, in words.
    pub reversed: Option<String>,
    pub merged: Option<MergeReport>,
    /// Sentences on what came of known examples.
    pub taught: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MergeReport {
    pub sentences: Vec<String>,
    /// Where a reviewer's own two decisions disagree, by topic.
    pub conflicts: Vec<(Id, Spot)>,
    /// Whether it changed nothing, and has nothing to ask.
    pub is_idle: bool,
}

/// Why a command changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error, Serialize, Deserialize)]
pub enum Declined {
    #[error("Start a topic first.")]
    NoTopic,
    #[error("There is nothing on screen to decide on.")]
    NothingShown,
    #[error("Type a few words that the passages are likely to hold, or paste one that you already have.")]
    EmptyQuery,
    #[error("{0}")]
    Malformed(String),
    /// Says why examples cannot be used.
    #[error("{0}")]
    Unusable(String),
    #[error("Papers and earlier decisions are of whole documents. Read this topic a document at a time first.")]
    ReadByPassage,
    #[error("It cannot be empty.")]
    Empty,
    #[error("Another topic has that name.")]
    NameTaken,
    #[error("Select some text first, or click a word.")]
    PointFirst,
    #[error("This is marked relevant, so accept the relevant text first.")]
    SayWhere,
    #[error("The whole passage is marked relevant. Judge it not relevant, or undo.")]
    WholePassage,
    #[error("An answer has been found here. Judge that passage not relevant first, or undo.")]
    Answered,
    #[error("There is no mark here.")]
    NoMark,
    #[error("That end cannot move any further.")]
    NoRoom,
    #[error("There is nothing to undo.")]
    NothingToUndo,
    #[error("There is nothing to redo.")]
    NothingToRedo,
    #[error("Type a name or initials first.")]
    NoName,
    #[error("{0} has verdicts already, and yours would be mixed with them. Choose another name.")]
    NameInUse(String),
    #[error("Choose two different documents.")]
    NoPair,
    #[error("Reading has begun, so the promise can be raised but not lowered. To promise less, start another topic.")]
    TooLateToLower,
    #[error("That topic's pile comes from this one.")]
    StagesInACircle,
    #[error("This document is not in the pile of “{0}”.")]
    OutsideStage(String),
    #[error("{0}")]
    Damaged(String),
}
