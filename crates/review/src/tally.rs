//! One topic's outcome on every open document.

use std::collections::{BTreeMap, BTreeSet};

use crate::answers::answer_rows;
use crate::catalog::Catalog;
use crate::project::Project;
use crate::rival_answers::rival_units;
use crate::team::{Rivalry, Status, TeamMarks, TeamVerdict};
use crate::topic::Topic;

#[derive(Clone, Debug)]
pub struct Tally {
    pub topic: Topic,
    /// By document.
    pub marks: Vec<Option<TeamMarks>>,
}

impl Tally {
    /// `catalog` is in the topic's unit. `only` is the one reviewer to count, if others are hidden.
    pub fn of(project: &Project, catalog: &Catalog, topic: Topic, only: Option<&str>) -> Self {
        let of_document = |document| TeamMarks::of(project, catalog, topic.id, document, only, None);
        let mut tally = Self { marks: (0..project.documents().len()).map(of_document).collect(), topic };
        if tally.topic.seeks_answers() && only.is_none() {
            tally.dispute_rival_answers(project, catalog);
        }
        // A duplicate that a person judged otherwise than its original counts for itself.
        for document in (0..tally.marks.len()).filter(|&document| catalog.is_folded(document)) {
            let original = tally.outcomes_of(catalog.entries()[document].original).first().map(|own| own.status);
            for own in tally.marks[document].iter_mut().flat_map(|marks| &mut marks.outcomes) {
                own.is_folded = Some(own.status) == original || own.status == Status::Unread;
            }
        }
        tally
    }

    fn dispute_rival_answers(&mut self, project: &Project, catalog: &Catalog) {
        for row in answer_rows(project.documents(), self.topic.rows_by()) {
            let outcomes: Vec<_> = row.documents.iter().flat_map(|&document| self.outcomes_of(document)).collect();
            let Some(units) = rival_units(&outcomes) else { continue };
            let rivalry = Rivalry::of(project, catalog, self.topic.id, units);
            for document in row.documents {
                self.marks[document] = TeamMarks::of(project, catalog, self.topic.id, document, None, Some(&rivalry));
            }
        }
    }

    /// Whether the document is left to its original wherever each is counted once.
    pub fn is_folded(&self, catalog: &Catalog, document: usize) -> bool {
        self.outcomes_of(document).first().map_or(catalog.is_folded(document), |own| own.is_folded)
    }

    pub fn outcomes_of(&self, document: usize) -> &[TeamVerdict] {
        self.marks[document].as_ref().map_or(&[], |marks| &marks.outcomes)
    }

    /// In the order of the units.
    pub fn outcomes(&self) -> impl Iterator<Item = &TeamVerdict> {
        self.marks.iter().flatten().flat_map(|marks| &marks.outcomes)
    }

    /// The same, with a document and its duplicates counted once.
    pub fn distinct_outcomes(&self) -> impl Iterator<Item = &TeamVerdict> {
        self.outcomes().filter(|outcome| !outcome.is_folded)
    }

    pub fn count(&self, status: Status) -> usize {
        self.distinct_outcomes().filter(|outcome| outcome.status == status).count()
    }

    /// The units of each conflict. One that lies only in duplicates is left to their originals.
    pub fn disputes(&self, are_settled: bool) -> impl Iterator<Item = Vec<&TeamVerdict>> {
        let is_wanted =
            |own: &&TeamVerdict| if are_settled { own.settlement.is_some() } else { own.status == Status::Conflict };
        let mut units: BTreeMap<usize, Vec<&TeamVerdict>> = BTreeMap::new();
        for outcome in self.outcomes().filter(is_wanted) {
            units.entry(outcome.dispute()).or_default().push(outcome);
        }
        self.distinct_outcomes().filter_map(move |own| units.remove(&own.dispute()))
    }

    /// Those with an opinion on these documents, by name.
    pub fn reviewers(&self) -> Vec<&str> {
        let names = self.outcomes().flat_map(|outcome| &outcome.opinions).map(|opinion| opinion.reviewer.as_str());
        names.collect::<BTreeSet<_>>().into_iter().collect()
    }
}
