//! The report in words. The page shows it, and a file of it is printed.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::{Deserialize, Serialize};

use super::{Methods, Prisma, Reviewer};
use crate::advice::{Promise, curve};
use crate::learner::{DESCRIPTION, MEANING_DESCRIPTION};
use crate::report::sent_table::SentTable;
use crate::sample::Sample;
use hare_core::passages::Unit;
use hare_core::report::table::Table;
use hare_core::report::wording::{counted, grouped};

/// The JSON has them all.
const MOST_FILES_LISTED: usize = 25;
const STOPPING_RULE: &str = "The stopping rule is the hypergeometric test of Callaghan and Müller-Hansen (2020). It \
    assumes that the verdicts are right, and that what was just read is at least as rich as what is unread. So only \
    verdicts at the head of a ranking or in a random sample are its evidence. Near copies, which share half of their \
    pairs of words, are evidence as one family, and a family that is missed counts at the size of a typical one. \
    Identical passages and folded duplicates count once, and what is set aside as unsure counts as unread.";
const NONE_SEEN: &str = "The likeliest passages of each were read first. “None seen” says that a reviewer read some of \
    them and saw no answer, and not that the rest of the text has none. No recall is promised.";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub title: String,
    pub paragraphs: Vec<String>,
    pub tables: Vec<SentTable>,
    /// Read and found, where the section has that curve.
    pub curve: Vec<[usize; 2]>,
}

fn listed(counts: &BTreeMap<impl Display, usize>) -> String {
    counts.iter().map(|(name, count)| format!("{name} {}", grouped(*count))).collect::<Vec<_>>().join(", ")
}

fn stopping(reviewer: &Reviewer, noun: &str) -> String {
    match (reviewer.promise, reviewer.at_most_missed) {
        (Promise::PagesToCome, _) => "Scans were still being recognised, so the rule says nothing.".to_owned(),
        (Promise::AllRead, _) => "All of it was read, so no stopping rule was needed.".to_owned(),
        (Promise::NothingFound, _) => "Nothing was found, so recall is undefined and the rule says nothing.".to_owned(),
        (Promise::OnlyUnsureLeft, _) => "All of it was read, but what was set aside as unsure is undecided.".to_owned(),
        (Promise::MayStop, None) => "The rule was met, even if all that is unread is relevant.".to_owned(),
        (_, None) => "No verdict was evidence for the rule, so it says nothing.".to_owned(),
        (promise, Some(missed)) => {
            let is_met = if promise == Promise::MayStop { "The rule was met" } else { "The rule was not met" };
            format!(
                "{is_met}: with 95% confidence, at most {} may be unread.",
                counted(missed, &format!("relevant {noun}"))
            )
        }
    }
}

fn sampling(sample: &Sample, noun: &str) -> String {
    let [low, high] = sample.share.map(|share| 100.0 * share);
    let mut words = format!(
        "A random sample of {} from the unread held {} relevant: {low:.1}% to {high:.1}% (exact 95% interval, Clopper \
         and Pearson).",
        counted(sample.size, noun),
        grouped(sample.relevant),
    );
    if let Some((unread, missed)) = sample.unread.zip(sample.missed) {
        let [fewest, most] = missed.map(grouped);
        words += &format!(" So {fewest} to {most} of the {} then left unread may be relevant.", grouped(unread));
    }
    if sample.is_of_other_documents {
        words += " It was drawn under a filter, or before more documents were added, and speaks only of those.";
    }
    if sample.read_since > 0 {
        words += &format!(" It takes no account of the {} given since.", counted(sample.read_since, "verdict"));
    }
    words
}

fn flow(prisma: &Prisma) -> Section {
    let mut paragraphs = vec!["A record with several reasons counts under each.".to_owned()];
    paragraphs
        .extend(prisma.earlier.as_ref().map(|_| "Each stage screens what the one before it included.".to_owned()));
    let rows = prisma.steps().into_iter().map(|(step, count)| vec![step.into(), count.into()]);
    let table = Table::new(["Step", "Records"]).with_rows(rows);
    Section { title: "PRISMA counts".to_owned(), paragraphs, tables: vec![SentTable(table)], curve: Vec::new() }
}

impl Methods {
    pub fn title(&self) -> String {
        if self.topic.is_empty() {
            "Report of a review".to_owned()
        } else {
            format!("Report of a review: {}", self.topic)
        }
    }

    pub fn sections(&self) -> Vec<Section> {
        let ending = if self.answers.is_empty() { self.stopping() } else { self.answering() };
        let mut sections = vec![self.pile(), self.method(), self.reading(), ending, self.reviewers_agreement()];
        sections.extend(self.prisma.as_ref().map(flow));
        sections
    }

    fn noun(&self) -> &'static str {
        if self.unit == Unit::Passage { "passage" } else { "document" }
    }

    fn pile(&self) -> Section {
        let files = format!("{} read, and {} skipped.", counted(self.files_read, "file"), grouped(self.files_skipped));
        let mut paragraphs = vec![format!("{files} They gave {}.", counted(self.documents, "document"))];
        if self.recognised_documents > 0 {
            let documents = counted(self.recognised_documents, "document");
            paragraphs.push(format!(
                "Some or all of the text of {documents} was recognised from scans by Tesseract, and may have errors."
            ));
        }
        paragraphs.extend(self.passed_on.map(|count| {
            format!("This topic was asked only of the {} that an earlier stage found.", counted(count, "document"))
        }));
        let folded = if self.unit == Unit::Document {
            "Each counts once below, with its original."
        } else {
            "Identical passages could be judged once."
        };
        paragraphs.push(match self.duplicates.values().sum() {
            0 => "No document was folded into another as its duplicate.".to_owned(),
            count => format!("{} folded: {}. {folded}", counted(count, "duplicate"), listed(&self.duplicates)),
        });
        if self.offered_duplicates > 0 {
            paragraphs.push(format!(
                "Nobody has ruled on {} of likely duplicates. Each counts as two documents.",
                counted(self.offered_duplicates, "pair")
            ));
        }
        let noted = &self.files_with_notes;
        if noted.len() > MOST_FILES_LISTED {
            paragraphs
                .push(format!("These are {MOST_FILES_LISTED} of the {} files with a remark.", grouped(noted.len())));
        }
        let skipped_first =
            [false, true].into_iter().flat_map(|is_read| noted.iter().filter(move |file| file.is_read == is_read));
        let rows = skipped_first.take(MOST_FILES_LISTED).map(|file| {
            vec![
                file.path.as_str().into(),
                if file.is_read { "read" } else { "skipped" }.into(),
                file.note.as_str().into(),
            ]
        });
        let tables = (!noted.is_empty()).then(|| Table::new(["File", "Outcome", "Remark"]).with_rows(rows));
        Section {
            title: "What was opened".to_owned(),
            paragraphs,
            tables: tables.into_iter().map(SentTable).collect(),
            curve: Vec::new(),
        }
    }

    fn method(&self) -> Section {
        let quoted: Vec<String> = self.queries.iter().map(|query| format!("“{query}”")).collect();
        let queries = match self.query_count {
            0 => "The topic has no query.".to_owned(),
            count if quoted.is_empty() => format!("Queries, whose words are left out here: {count}."),
            _ => format!("Queries: {}.", quoted.join(", ")),
        };
        let mut learner =
            format!("This report is by HARE {}, whose learning queue uses {DESCRIPTION}.", self.hare_version);
        if !self.encoders.is_empty() {
            let encoders = Vec::from_iter(self.encoders.iter().map(String::as_str)).join(" and ");
            learner += &format!(" It also used sentence vectors from {encoders}. {MEANING_DESCRIPTION}.");
        }
        let examples = (self.example_texts + self.known_verdicts > 0).then(|| {
            format!(
                "Known examples were used to teach it: {}, and {} decided before the review. Those count as read, but \
                 are no evidence for stopping and no part of agreement.",
                counted(self.example_texts, "text"),
                counted(self.known_verdicts, self.noun()),
            )
        });
        let paragraphs = [queries, learner].into_iter().chain(examples).collect();
        Section { title: "How it was searched".to_owned(), paragraphs, ..Section::default() }
    }

    fn counts_in_words(&self) -> String {
        format!(
            "Read: {} of {}. Found relevant: {}, in {}. Set aside as unsure: {}.",
            grouped(self.read),
            counted(self.units, self.noun()),
            grouped(self.found),
            counted(self.documents_with_finds, "document"),
            grouped(self.unsure),
        )
    }

    fn reading(&self) -> Section {
        let mut paragraphs = vec![self.counts_in_words()];
        if let (Some(first), Some(last)) = (&self.first_verdict, &self.last_decision) {
            paragraphs.push(format!("The first verdict was given at {first}, and the last decision at {last}."));
        }
        if !self.codes.is_empty() {
            paragraphs.push(format!("Codes of what was found: {}.", listed(&self.codes)));
        }
        Section {
            title: "Read and found".to_owned(),
            paragraphs,
            tables: Vec::new(),
            curve: curve(self.read, &self.finds),
        }
    }

    fn answering(&self) -> Section {
        let rows = self.answers.iter().map(|(state, count)| vec![state.as_str().into(), (*count).into()]);
        let tables = vec![SentTable(Table::new(["State", "Rows of the grid"]).with_rows(rows))];
        Section { title: "Answers".to_owned(), paragraphs: vec![NONE_SEEN.to_owned()], tables, curve: Vec::new() }
    }

    pub fn whole_pile_in_words(&self) -> Option<String> {
        let (whole, noun, recall) = (self.whole_pile.as_ref()?, self.noun(), self.target_recall.percent());
        let left = format!(
            "{} found, and {} unread, unsure or in conflict",
            counted(whole.found, &format!("relevant {noun}")),
            grouped(whole.undecided)
        );
        let bound = format!("With 95% confidence, at most {} of those may be relevant", grouped(whole.at_most_missed));
        Some(match whole.promise {
            Promise::AllRead => format!("In the whole pile, every {noun} has been read and decided."),
            Promise::MayStop => format!("In the whole pile: {left}. {bound}, so recall is at least {recall}%."),
            Promise::PagesToCome => {
                format!("In the whole pile: {left}. Scans were still being recognised, so recall is unknown.")
            }
            Promise::NothingFound => format!("In the whole pile: {left}. Recall is undefined."),
            _ => format!("In the whole pile: {left}. {bound}, so a recall of {recall}% is not yet shown."),
        })
    }

    /// How far the topic was read, and what that allows to be said.
    pub fn conclusion(&self) -> String {
        if !self.answers.is_empty() {
            let counts = self.answers.iter().map(|(state, count)| format!("{state}: {}", grouped(*count)));
            return counts.collect::<Vec<_>>().join("\n");
        }
        let promise = || {
            let aim = format!("The aim was a recall of {}%.", self.target_recall.percent());
            Some(format!("{aim} {}", stopping(self.reviewers.last()?, self.noun())))
        };
        [self.counts_in_words()]
            .into_iter()
            .chain(self.whole_pile_in_words().or_else(promise))
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn stopping(&self) -> Section {
        let recall = self.target_recall.percent();
        let mut paragraphs = vec![format!("The aim was a recall of {recall}%, with 95% confidence.")];
        paragraphs.extend(self.whole_pile_in_words());
        for reviewer in &self.reviewers {
            let who =
                if self.agreement.is_empty() && reviewer.name == "(no name)" { "The reviewer" } else { &reviewer.name };
            paragraphs.push(format!(
                "{who} took {}, read {} of its {} and found {}. Reached by: {}. {}",
                reviewer.portion,
                grouped(reviewer.read),
                counted(reviewer.units, self.noun()),
                grouped(reviewer.found),
                if reviewer.reached.is_empty() { "none".to_owned() } else { listed(&reviewer.reached) },
                stopping(reviewer, self.noun()),
            ));
            if reviewer.drawn_elsewhere > 0 {
                paragraphs.push(format!(
                    "Of those, {} came from a queue of other documents than these: under a filter, in another portion, \
                     or before the pile changed.",
                    grouped(reviewer.drawn_elsewhere)
                ));
            }
            paragraphs.extend(reviewer.samples.iter().map(|sample| sampling(sample, self.noun())));
        }
        paragraphs.push(STOPPING_RULE.to_owned());
        Section { title: "Stopping, and what may be missed".to_owned(), paragraphs, ..Section::default() }
    }

    fn reviewers_agreement(&self) -> Section {
        let mut section = Section { title: "Agreement".to_owned(), ..Section::default() };
        if self.hides_colleagues {
            let why =
                "This report is of one reviewer's verdicts. The others' are left out until that reviewer has finished.";
            section.paragraphs.push(why.to_owned());
            return section;
        }
        if self.agreement.is_empty() {
            section.paragraphs.push("There was one reviewer, so agreement was not measured.".to_owned());
            return section;
        }
        section.paragraphs.push(format!(
            "Conflicts: {} settled, and {} open, which count neither as relevant nor as not. The figures are from \
             before settling, and of what both reviewed. Intervals come from resampling documents.",
            grouped(self.settled),
            grouped(self.conflicts),
        ));
        for pair in &self.agreement {
            let shared = counted(pair.documents, "document");
            section.paragraphs.push(format!(
                "{} and {} both reviewed text in {shared}. {}",
                pair.first,
                pair.second,
                pair.notes.join(" ")
            ));
            section.tables.extend((pair.documents > 0).then(|| SentTable(pair.table())));
        }
        section
    }
}
