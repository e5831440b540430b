//! One thing that a reader did. These shapes are stored: add to them, and never change one.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::aim::{Aim, RecallTarget};
use hare_core::corpus::offsets::CharRange;
use hare_core::ids::{Digest, Id};
use hare_core::passages::Unit;
use hare_core::search::query::Query;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Event {
    pub id: Id,
    /// In milliseconds since 1970, and later than every event that its reviewer had seen.
    pub at: u64,
    /// What the reviewer's clock said, where `at` had to be later than that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clock: Option<u64>,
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

    /// When it happened, by its reviewer's clock.
    pub fn time(&self) -> u64 {
        self.clock.unwrap_or(self.at)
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

    /// Whether a reader would count it as a decision. Others come with a verdict.
    pub fn stands_alone(&self) -> bool {
        !matches!(self.decision, Decision::Value(_) | Decision::NoneSeen { .. })
    }

    /// Whether it says yes, no or unsure to all of its extent.
    pub fn is_verdict(&self) -> bool {
        matches!(self.decision, Decision::Relevant(_) | Decision::Unsure)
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
    /// Operators and wildcards in it are words and punctuation, as they were in version 2.
    AddQuery(String),
    AddBooleanQuery(String),
    DropQuery(String),
    AddExample(Example),
    ReadBy(Unit),
    Aim(Aim),
    /// It is void if it lowers the target once anyone has decided anything.
    Promise(RecallTarget),
    /// The topic's pile is what this other one finds, or else all of the documents.
    DrawFrom(Option<Id>),
    /// Version 2's list of codes, which takes the place of any other.
    Codes(Vec<String>),
    /// The codes that the topic offers, in the order of their keys. Those that its writer had not seen stay.
    EditCodes {
        listed: Vec<String>,
        dropped: Vec<String>,
    },
    /// The topic and this other one are one.
    JoinTopic(Id),
    /// The reviewer takes on this part of the pile.
    Take(Portion),
    /// The texts that a share or a shared sample was given, or that were left out of the rest.
    Draw {
        portion: Portion,
        texts: Vec<Id>,
    },
    /// The verdict that this is part of begins a random sample of so many unread units, some of them set aside.
    BeginSample {
        unread: usize,
        unsure: usize,
    },
    /// The verdict that this is part of is the first on a queue that this encoder's vectors helped to order.
    OrderByMeaning(String),
    /// Whether the reviewer has finished reading, and may see the others' verdicts.
    Finish(bool),
    /// The reviewer puts their name to these events, in place of the name that they had.
    Sign(Vec<Id>),
    /// Whether two documents are one record, in every topic.
    Pair {
        records: [(Digest, RecordKey); 2],
        is_joined: bool,
    },
    /// Version 2's word on whether a text is kept apart from all other texts.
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

impl Act {
    pub fn adding_query(query: String) -> Self {
        if Query::has_syntax(&query) { Self::AddBooleanQuery(query) } else { Self::AddQuery(query) }
    }
}

/// A text that shows what a topic is, or what it is not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Example {
    pub text: String,
    pub relevant: bool,
}

/// The part of a pile that one reviewer takes on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Portion {
    #[default]
    All,
    /// `number` counts from 1.
    Share { number: u32, of: u32 },
    /// So many documents, drawn at random.
    Sample(u32),
    /// The documents that other reviewers had not read to the end when it was taken.
    Rest,
}

impl fmt::Display for Portion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All => f.write_str("the whole pile"),
            Self::Rest => f.write_str("what no other reviewer has read"),
            Self::Share { number, of } => write!(f, "share {number} of {of}"),
            Self::Sample(size) => write!(f, "the shared sample of {size} documents"),
        }
    }
}

/// Tells apart documents that have one text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RecordKey {
    /// From its id.
    pub name: Id,
    /// From its citation or its patient, which outlast a change of id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub facts: Option<Id>,
    /// Whether another open document had the same text.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_twin: bool,
}

/// A decision on a text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Judging {
    pub text: Digest,
    /// Versions 1 and 2 do not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub record: Option<RecordKey>,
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
    /// Replaces what the extent gives as the answer, such as "Ohio".
    Value(String),
    /// The reviewer leaves a row of so many documents, having seen no answer in `read` of its passages.
    NoneSeen {
        read: usize,
        rows_by: Option<String>,
        documents: usize,
    },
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
    /// It was seen while reading for another topic.
    Aside {
        from: Id,
    },
    /// It was judged along with an identical text.
    Copy,
    /// It was decided before the review, and given as an example.
    Known,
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
    /// The likeliest passages of each document that has no answer yet.
    Answers,
    /// The unread, in random order.
    Sample,
}

impl Reached {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Head { queue: Queue::Learner, .. } => "the learning queue",
            Self::Head { queue: Queue::Sample, .. } => "a random sample",
            Self::Head { queue: Queue::Answers, .. } => "reading for answers",
            Self::Head { .. } => "a trained model's order",
            Self::Search => "a search",
            Self::Browsing => "browsing",
            Self::Aside { .. } => "reading for another topic",
            Self::Copy => "a copy's verdict",
            Self::Known => "a known example",
            Self::Unrecorded => "a way not recorded",
        }
    }
}
