//! One thing that a reader did. These shapes are stored: add to them, and never change one.

use serde::{Deserialize, Serialize};

use super::ids::{Digest, Id};
use super::portion::Portion;
use crate::corpus::offsets::CharRange;
use crate::passages::Unit;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Event {
    pub id: Id,
    /// In milliseconds since 1970, and later than every event that its reviewer had seen.
    pub at: u64,
    /// Empty for a reader who gave no name.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reviewer: String,
    pub topic: Id,
    /// The first event of the same action, such as a verdict on several copies. They are undone together.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part_of: Option<Id>,
    pub act: Act,
}

/// An event's place in the one order that every copy of a log agrees on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub at: u64,
    id: Id,
}

impl Event {
    pub fn moment(&self) -> Moment {
        Moment { at: self.at, id: self.id }
    }

    pub fn action(&self) -> Id {
        self.part_of.unwrap_or(self.id)
    }

    pub fn judging(&self) -> Option<&Judging> {
        match &self.act {
            Act::Judge(judging) => Some(judging),
            _ => None,
        }
    }

    pub fn is_settling(&self) -> bool {
        self.judging().is_some_and(|judging| matches!(judging.decision, Decision::Settle(_)))
    }
}

impl Judging {
    /// Whether it holds for a document's duplicates too, whose offsets are their own.
    pub fn is_of_whole_record(&self) -> bool {
        use Decision::{Code, Note, Relevant, Settle, Unsure};
        self.extent == Extent::Document
            && matches!(self.decision, Relevant(_) | Unsure | Code { .. } | Note(_) | Settle(_))
    }

    /// The text that it is about, which may lie outside what was being read.
    pub fn footprint(&self) -> CharRange {
        match self.decision {
            Decision::Accept(range) | Decision::Reject(range) | Decision::Unmark(range) => range,
            _ => self.extent.range(),
        }
    }
}

impl Moment {
    pub fn event(self) -> Id {
        self.id
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Act {
    Name(String),
    /// The gold labels that the topic stands for.
    StandFor(Vec<String>),
    AddQuery(String),
    DropQuery(String),
    ReadBy(Unit),
    /// The codes that the topic offers, in the order of their keys.
    Codes(Vec<String>),
    /// The reviewer takes on this part of the pile.
    Take(Portion),
    /// The reviewer puts their name to these events, in place of the name that they had.
    Sign(Vec<Id>),
    /// Whether a text that only has another's DOI or title is kept apart from it, in every topic.
    KeepApart {
        text: Digest,
        is_apart: bool,
    },
    /// The reader turned to the topic with these documents open.
    TakeUp(Id),
    Delete,
    Judge(Judging),
    /// Withdraws an action.
    Undo(Id),
    Redo(Id),
}

/// A decision on a text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Judging {
    pub text: Digest,
    /// What was being read.
    pub extent: Extent,
    pub reached: Reached,
    pub decision: Decision,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Extent {
    Document,
    Passage(CharRange),
}

impl Extent {
    pub fn range(self) -> CharRange {
        match self {
            Self::Document => CharRange::new(0, u32::MAX),
            Self::Passage(range) => range,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Decision {
    /// The verdict on the extent.
    Relevant(bool),
    /// Whether the extent holds nothing relevant beyond what is accepted.
    Complete(bool),
    Accept(CharRange),
    Reject(CharRange),
    Unmark(CharRange),
    /// Sets the extent aside, in place of any verdict.
    Unsure,
    Code {
        code: String,
        applies: bool,
    },
    /// Replaces the note on the extent. An empty one removes it.
    Note(String),
    /// Settles a conflict on the extent in favour of the reviewer of this event.
    Settle(Id),
}

/// How the reader came to a text. Advice on stopping depends on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reached {
    /// It was the first unread one in a queue of the documents that `scope` names.
    Head {
        queue: Queue,
        scope: Id,
    },
    Search,
    Browsing,
    /// It was judged along with an identical text.
    Copy,
    /// Version 1 marks do not say.
    Unrecorded,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Queue {
    Learner,
    Ranking,
    RollUp,
    Joint,
    /// The unread, in random order.
    Sample,
}
