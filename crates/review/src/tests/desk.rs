//! A workspace with a reader at it, as a front end has.

use hare_core::report::table::{Cell, Table};

use super::*;
use crate::advice::Advice;
use crate::migration::StoredMarks;
use crate::report::methods::Methods;
use crate::report::results::tables::TableName;
use crate::workspace::{Applied, Clock, Command, MergeReport, Seat, Snapshot, Spot, Workspace};

pub struct Desk {
    pub workspace: Workspace,
    pub seat: Seat,
    pub clock: Clock,
}

pub fn record(id: &str, text: &str, fields: &[(&str, &str)]) -> Document {
    let mut document = Document::new(id, text);
    document.meta.extend(fields.iter().map(|&(name, value)| (name.to_owned(), value.into())));
    document
}

/// Texts that share no pair of words. Every fifth is about a fall.
pub fn notes(numbers: std::ops::Range<usize>) -> Vec<Document> {
    let text = |at: usize| format!("a{at} {} b{at}", if at.is_multiple_of(5) { "fall" } else { "rest" });
    numbers.map(|at| Document::new(format!("n{at}"), text(at))).collect()
}

pub fn column(table: &Table, name: &str) -> Vec<String> {
    let at = table.header.iter().position(|own| own == name).unwrap();
    let text = |cell: &Cell| if let Cell::Text(text) = cell { text.clone() } else { format!("{cell:?}") };
    table.rows.iter().map(|row| text(&row[at])).collect()
}

impl Desk {
    /// In the topic "fall".
    pub fn new(documents: Vec<Document>, unit: Unit, reviewer: &str) -> Self {
        let seat = Seat { reviewer: reviewer.to_owned(), ..Seat::default() };
        let ids: Vec<_> = documents.iter().map(|document| (&document.id, &document.meta)).collect();
        let clock = Clock { now: 1_000_000, seed: Id::derived_from(&format!("{reviewer} {ids:?}")).0 };
        let mut desk = Self { workspace: Workspace::new(documents), seat, clock };
        desk.apply(Command::Find(TopicPlan::new("fall", Aim::from(unit))));
        desk
    }

    /// The same project, as another person or machine has it from a file.
    pub fn handed_to(&self, reviewer: &str) -> Self {
        let mut workspace = Workspace::new(self.workspace.project().documents().to_vec());
        workspace.restore(self.workspace.project().events_to_save());
        let seat = Seat { reviewer: reviewer.to_owned(), topic: self.seat.topic, ..Seat::default() };
        let seed = Id::derived_from(&format!("{reviewer} {}", self.clock.seed)).0;
        Self { workspace, seat, clock: Clock { seed, ..self.clock } }
    }

    pub fn apply(&mut self, command: Command) -> Applied {
        self.clock.now += 10;
        self.workspace.apply(&mut self.seat, self.clock, command).unwrap()
    }

    pub fn view(&mut self) -> Snapshot {
        let unit = self.workspace.topic_at(&self.seat).unwrap().unit;
        self.workspace.index(unit).unwrap();
        self.workspace.view(&mut self.seat).unwrap()
    }

    pub fn at(&mut self, document: usize) -> &mut Self {
        self.seat.spot = Some(Spot { document, offset: 0 });
        self
    }

    pub fn judge(&mut self, relevant: impl Into<Option<bool>>) -> &mut Self {
        let with_copies = self.view().unit == Unit::Passage;
        self.apply(Command::Judge { relevant: relevant.into(), with_copies });
        self
    }

    /// Reads on down the queue, and gives the documents that were shown.
    pub fn read(&mut self, most: usize) -> Vec<usize> {
        let mut read = Vec::new();
        while let Some(head) = self.view().head.filter(|_| read.len() < most) {
            read.push(head.document);
            self.seat.spot = Some(head);
            self.judge(self.workspace.project().text(head.document).contains("fall"));
        }
        read
    }

    pub fn merge(&mut self, other: &Self) -> MergeReport {
        let marks = StoredMarks::Events(other.workspace.project().events_to_save());
        self.apply(Command::Merge { file: "marks.json".to_owned(), marks }).merged.unwrap()
    }

    pub fn advice(&mut self) -> Advice {
        self.workspace.guidance(&self.seat).unwrap().advice
    }

    pub fn table(&self, name: TableName) -> Table {
        self.workspace.results(self.workspace.marked_topics(), None).table(name, None).unwrap()
    }

    pub fn decisions(&self) -> Vec<String> {
        column(&self.table(TableName::Records), "decision")
    }

    pub fn report(&self) -> Methods {
        let results = self.workspace.results(self.workspace.marked_topics(), None);
        Methods::of(&results, &results.topics[0])
    }
}
