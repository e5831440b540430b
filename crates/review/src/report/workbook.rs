//! The workbook: every table that has something to say, with a summary by which its recipient can judge it.

use hare_core::report::table::{Cell, Table};

use super::methods::Methods;
use super::results::answers::key_table;
use super::results::tables::{NoSuchTable, TableName};
use super::results::{Results, TopicResults};
use crate::aim::Aim;

fn summary_row(own: &TopicResults, methods: &Methods) -> Vec<Cell> {
    let topic = &own.tally.topic;
    let aim = match &topic.aim {
        Aim::Answers { rows_by } => format!("an answer for each {}", rows_by.as_deref().unwrap_or("document")),
        Aim::Passages => "every passage about it".to_owned(),
        Aim::Documents => "the documents about it".to_owned(),
    };
    let pile = own
        .earlier
        .as_ref()
        .map_or("all the documents".to_owned(), |own| format!("what “{}” found", own.tally.topic.name));
    [topic.name.clone(), topic.queries.join("\n"), aim, pile, methods.conclusion()].map(Cell::from).into()
}

impl Results<'_> {
    /// Only a last stage has PRISMA's counts, since they include those of the stages before it.
    fn summary_and_flow(&self) -> (Table, Table) {
        let mut summary = Table::new(["topic", "its words", "aim", "pile", "how far it was read"]);
        let mut flow = Table::new(["topic", "step", "records"]);
        for own in &self.topics {
            let (topic, methods) = (&own.tally.topic, Methods::of(self, own));
            summary.rows.push(summary_row(own, &methods));
            let is_next_stage = |other: &TopicResults| {
                other.tally.topic.draws_from == Some(topic.id) && other.tally.topic.aim == Aim::Documents
            };
            let last_stage = methods.prisma.iter().filter(|_| !self.topics.iter().any(is_next_stage));
            let row = |(step, count): (String, usize)| vec![topic.name.as_str().into(), step.into(), count.into()];
            flow.rows.extend(last_stage.flat_map(|prisma| prisma.steps()).map(row));
        }
        (summary, flow)
    }

    /// Each table by its sheet's name.
    pub fn workbook(&self, group_by: Option<&str>) -> Result<Vec<(&'static str, Table)>, NoSuchTable> {
        let (summary, flow) = self.summary_and_flow();
        let filled = |(sheet, name)| Some((sheet, self.table(name, None).ok().filter(|own| !own.rows.is_empty())?));
        let mut records = filled(("Records", TableName::Records));
        // A screening opens on its decisions.
        let is_screening = self.topics.iter().all(|own| own.tally.topic.aim == Aim::Documents);
        let mut sheets = Vec::from_iter(records.take_if(|_| is_screening));
        let passages = ("Passages", self.table(TableName::Passages, None)?);
        if self.seeks_answers() {
            let answers = ("Answers", self.table(TableName::Answers, group_by)?);
            sheets.extend([answers, ("Key", key_table()), ("Summary", summary), passages]);
        } else {
            sheets.extend([passages, ("Summary", summary)]);
        }
        sheets.extend((!flow.rows.is_empty()).then_some(("PRISMA", flow)));
        sheets.push(("Documents", self.documents_table(None)));
        if group_by.is_some() {
            sheets.push(("Groups", self.table(TableName::Documents, group_by)?));
        }
        sheets.extend(records);
        let others = [
            ("Set aside", TableName::SetAside),
            ("Duplicates", TableName::Duplicates),
            ("Verdicts", TableName::Verdicts),
            ("Portions", TableName::Portions),
            ("Files", TableName::Files),
        ];
        sheets.extend(others.into_iter().filter_map(filled));
        Ok(sheets)
    }
}
