//! A report with none of its users' words.

use std::collections::{BTreeMap, BTreeSet};

use super::Methods;
use crate::team::name_of;

/// What each of `names` is called instead, such as "Code 1".
fn numbered<'a>(noun: &str, names: impl Iterator<Item = &'a String>) -> BTreeMap<String, String> {
    let distinct: BTreeSet<&String> = names.collect();
    let width = distinct.len().to_string().len();
    distinct.into_iter().zip(1..).map(|(name, number)| (name.clone(), format!("{noun} {number:0width$}"))).collect()
}

impl Methods {
    /// Whatever was typed may be words of the documents, and so may a file's name.
    pub fn without_text(mut self) -> Self {
        self.topic.clear();
        self.queries.clear();
        self.files_with_notes.clear();
        if let Some(prisma) = &mut self.prisma {
            prisma.change_each_stage(&|stage| stage.sources.clear());
        }
        self.number_codes();
        self.number_reviewers();
        self
    }

    fn number_codes(&mut self) {
        let reasons = self.prisma.iter().flat_map(|prisma| prisma.stages()).flat_map(|stage| stage.reasons.keys());
        let numbers = numbered("Code", self.codes.keys().chain(reasons));
        let renamed = |counts: &BTreeMap<String, usize>| {
            counts.iter().map(|(code, &count)| (numbers[code].clone(), count)).collect()
        };
        self.codes = renamed(&self.codes);
        if let Some(prisma) = &mut self.prisma {
            prisma.change_each_stage(&|stage| stage.reasons = renamed(&stage.reasons));
        }
    }

    fn number_reviewers(&mut self) {
        let names = self.reviewers.iter().map(|reviewer| &reviewer.name);
        let paired = self.agreement.iter().flat_map(|pair| [&pair.first, &pair.second]);
        let numbers = numbered("Reviewer", names.chain(paired).filter(|&name| name != name_of("")));
        let number = |name: &String| numbers.get(name).unwrap_or(name).clone();
        for reviewer in &mut self.reviewers {
            reviewer.name = number(&reviewer.name);
        }
        for pair in &mut self.agreement {
            pair.rename([number(&pair.first), number(&pair.second)]);
        }
    }
}
