//! What each reviewer took on and said, from which the report's figures can be computed again.

use hare_core::report::table::{Cell, Table};

use super::{Results, TopicResults, time};
use crate::event::{Portion, Reached};
use crate::portion::{self, Dealer};
use crate::team::{Opinion, TeamVerdict, name_of};

fn yes_or_no(holds: bool) -> Cell {
    if holds { "yes" } else { "no" }.into()
}

impl Results<'_> {
    fn verdict_row(&self, own: &TopicResults, outcome: &TeamVerdict, opinion: &Opinion) -> Vec<Cell> {
        let entry = own.catalog.entries()[outcome.unit];
        let reached = opinion.given.map(|(_, reached)| reached);
        let drawn_from = match reached {
            Some(Reached::Head { scope, .. }) => scope.to_string(),
            _ => String::new(),
        };
        let spans: Vec<String> = opinion.spans.iter().map(ToString::to_string).collect();
        vec![
            own.tally.topic.name.as_str().into(),
            name_of(&opinion.reviewer).into(),
            self.documents[entry.document].id.as_str().into(),
            (entry.range.start as usize).into(),
            (entry.range.end as usize).into(),
            opinion.status.word().into(),
            spans.join("; ").into(),
            opinion.codes.join("; ").into(),
            opinion.note.as_deref().unwrap_or("").into(),
            time(opinion.time).into(),
            reached.map_or("", Reached::in_words).into(),
            drawn_from.into(),
            (own.catalog.families(self.project)[entry.original] + 1).into(),
            yes_or_no(outcome.is_folded),
            if own.holds(entry.document) { outcome.decision() } else { "not in this stage" }.into(),
            outcome.settlement.as_ref().map_or("", |settlement| name_of(&settlement.by)).into(),
        ]
    }

    /// A row for each thing that a reviewer said of a unit, before any settling, in the order in which they read.
    pub fn verdicts_table(&self) -> Table {
        let mut table = Table::new([
            "topic",
            "reviewer",
            "document",
            "start",
            "end",
            "verdict",
            "spans",
            "codes",
            "note",
            "time",
            "reached by",
            "drawn from",
            "family",
            "folded",
            "decision",
            "settled by",
        ]);
        for own in &self.topics {
            let mut said: Vec<_> = own
                .tally
                .outcomes()
                .chain(&own.left_behind)
                .flat_map(|outcome| outcome.opinions.iter().map(move |own| (outcome, own)))
                .collect();
            said.sort_by_key(|(_, own)| (&own.reviewer, own.given.map_or(own.latest, |(given, _)| given)));
            table.rows.extend(said.into_iter().map(|(outcome, opinion)| self.verdict_row(own, outcome, opinion)));
        }
        table
    }

    /// A row for each document in a share, a shared sample or a rest that a reviewer took on.
    pub fn portions_table(&self) -> Table {
        let mut table = Table::new(["topic", "reviewer", "portion", "document"]);
        for own in &self.topics {
            let topic = &own.tally.topic;
            for reviewer in own.tally.reviewers() {
                let dealer = Dealer { project: self.project, catalog: &own.catalog, topic: topic.id, reviewer };
                let portions = portion::history(self.project.log(), topic.id, reviewer);
                for portion in portions.into_iter().filter(|&portion| portion != Portion::All) {
                    let members = self.documents.iter().zip(dealer.members(portion)).filter(|(_, is_in)| *is_in);
                    let name = portion.to_string();
                    let row = |id: &str| [&topic.name, name_of(reviewer), &name, id].map(Cell::from).into();
                    table.rows.extend(members.map(|(document, _)| row(&document.id)));
                }
            }
        }
        table
    }

    pub fn files_table(&self) -> Table {
        let rows = self.project.files.iter().map(|file| {
            let outcome = if file.is_read { "read" } else { "skipped" };
            vec![file.path.as_str().into(), outcome.into(), file.documents.into(), file.note.as_str().into()]
        });
        Table::new(["file", "outcome", "documents", "note"]).with_rows(rows)
    }
}
