//! The counts of a PRISMA flow diagram, through every stage of screening up to one.

use std::collections::BTreeMap;

use hare_core::passages::Unit;
use serde::Serialize;

use crate::project::Project;
use crate::report::results::TopicResults;
use crate::team::Status;

const MOST_SOURCES: usize = 12;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Prisma {
    /// Those that came to this stage.
    pub identified: usize,
    /// How many records each file gave, where there are a few files of many records.
    pub sources: BTreeMap<String, usize>,
    pub duplicates_removed: usize,
    /// Of those, the ones that a further file held with the same id and text, which the pile has once.
    pub repeated: usize,
    pub screened: usize,
    pub not_screened: usize,
    pub excluded: usize,
    /// By code. A record counts under each of its codes.
    pub reasons: BTreeMap<String, usize>,
    pub excluded_without_reason: usize,
    pub undecided: usize,
    pub included: usize,
    /// The stage whose included records those are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub earlier: Option<Box<Prisma>>,
}

impl Prisma {
    /// `None` unless whole documents were screened.
    pub fn of(project: &Project, own: &TopicResults) -> Option<Self> {
        if own.catalog.unit() != Unit::Document {
            return None;
        }
        let with = |status: Status| own.tally.distinct_outcomes().filter(move |outcome| outcome.status == status);
        let included = with(Status::Relevant).count();
        let excluded = with(Status::NotRelevant).count();
        let undecided = with(Status::Unsure).count() + with(Status::Conflict).count();
        let screened = included + excluded + undecided;
        let members = (0..project.documents().len()).filter(|&document| own.holds(document));
        let further_files = |document: usize| project.documents()[document].listed_files().len().saturating_sub(1);
        let repeated = if own.earlier.is_none() { members.clone().map(further_files).sum() } else { 0 };
        let identified = members.clone().count() + repeated;
        let mut sources: BTreeMap<String, usize> =
            project.files.iter().filter_map(|file| Some((file.path.clone(), file.documents?))).collect();
        if sources.len() > MOST_SOURCES || sources.values().sum::<usize>() != identified {
            sources.clear();
        }
        let folded = members.filter(|&document| own.tally.is_folded(&own.catalog, document)).count();
        let mut reasons = BTreeMap::new();
        for code in with(Status::NotRelevant).flat_map(|outcome| outcome.codes()) {
            *reasons.entry(code.to_owned()).or_default() += 1;
        }
        Some(Self {
            identified,
            sources,
            duplicates_removed: folded + repeated,
            repeated,
            screened,
            not_screened: identified - repeated - folded - screened,
            excluded,
            reasons,
            excluded_without_reason: with(Status::NotRelevant).filter(|own| own.codes().is_empty()).count(),
            undecided,
            included,
            earlier: own.earlier.as_ref().and_then(|earlier| Self::of(project, earlier)).map(Box::new),
        })
    }

    /// From this one back to the first.
    pub fn stages(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |stage| stage.earlier.as_deref())
    }

    pub(super) fn change_each_stage(&mut self, change: &impl Fn(&mut Self)) {
        change(self);
        if let Some(earlier) = &mut self.earlier {
            earlier.change_each_stage(change);
        }
    }

    /// Each box of the diagram with its count, from the top.
    pub fn steps(&self) -> Vec<(String, usize)> {
        let stages: Vec<&Self> = self.stages().collect();
        let first = stages[stages.len() - 1];
        let mut steps = vec![("Records identified".to_owned(), first.identified)];
        steps.extend(first.sources.iter().map(|(file, count)| (format!("– of which from {file}"), *count)));
        steps.push(("Duplicate records removed".to_owned(), first.duplicates_removed));
        if first.repeated > 0 {
            steps.push(("– of which in another file with the same id and text".to_owned(), first.repeated));
        }
        for (number, stage) in (1..).zip(stages.iter().rev()) {
            let named = |step: &str| match stages.len() {
                1 => format!("Records {step}"),
                _ => format!("Stage {number}: records {step}"),
            };
            if number > 1 && stage.duplicates_removed > 0 {
                steps.push((named("removed as duplicates"), stage.duplicates_removed));
            }
            steps.push((named("not screened"), stage.not_screened));
            steps.push((named("screened"), stage.screened));
            steps.push((named("excluded"), stage.excluded));
            steps.extend(
                stage.reasons.iter().map(|(code, count)| (format!("– of which with the reason: {code}"), *count)),
            );
            if !stage.reasons.is_empty() && stage.excluded_without_reason > 0 {
                steps.push(("– of which with no reason given".to_owned(), stage.excluded_without_reason));
            }
            steps.push((named("unsure or in conflict"), stage.undecided));
            steps.push((named("included"), stage.included));
        }
        steps
    }
}
