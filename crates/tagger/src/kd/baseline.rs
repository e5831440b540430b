//! The organisers' baseline, which repeats what it saw in training.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use hare_core::corpus::Document;
use hare_core::corpus::offsets::{CharRange, TextIndex};
use hare_core::kd::Annotations;
use hare_core::kd::Link;
use hare_core::kd::Phrase;
use hare_core::kd::Scenario;
use hare_core::scores::score::Score;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Baseline {
    /// How often each lower-cased phrase had each class.
    phrases: BTreeMap<String, BTreeMap<String, usize>>,
    /// The relations seen from one phrase and class to another.
    relations: BTreeMap<String, BTreeSet<String>>,
}

fn most_frequent<'a>(counts: impl IntoIterator<Item = (&'a String, usize)>) -> Option<&'a String> {
    counts.into_iter().min_by_key(|&(_, count)| std::cmp::Reverse(count)).map(|(class, _)| class)
}

fn pair_key(text: &TextIndex, ends: [(CharRange, &str); 2]) -> String {
    ends.map(|(range, class)| format!("{}\t{class}", text.slice(range).to_lowercase())).join("\t")
}

impl Baseline {
    pub fn train(documents: &[Document]) -> Self {
        let mut baseline = Self::default();
        for (text, gold) in
            documents.iter().filter_map(|document| Some((TextIndex::new(&document.text), document.gold.as_ref()?)))
        {
            for span in &gold.spans {
                *baseline
                    .phrases
                    .entry(text.slice(span.extent()).to_lowercase())
                    .or_default()
                    .entry(span.label.clone())
                    .or_default() += 1;
            }
            for link in &gold.relations {
                let ends = [link.from, link.to].map(|end| (gold.spans[end].extent(), gold.spans[end].label.as_str()));
                baseline.relations.entry(pair_key(&text, ends)).or_default().insert(link.label.clone());
            }
        }
        baseline
    }

    /// For a given phrase that training never saw.
    fn usual_class(&self) -> Option<&String> {
        let mut totals = BTreeMap::new();
        self.phrases.values().flatten().for_each(|(class, count)| *totals.entry(class).or_insert(0) += count);
        most_frequent(totals)
    }

    pub fn predict(&self, document: &Document, scenario: Scenario, given: &Annotations) -> Annotations {
        let (text, usual) = (TextIndex::new(&document.text), self.usual_class());
        let seen = |range: CharRange| self.phrases.get(&text.slice(range).to_lowercase());
        let words = document.tokens().into_iter().filter(|&word| seen(word).is_some());
        let phrases = words.zip(1..).map(|(range, id)| Phrase { id, range, confidence: Score::ONE }).collect();
        let mut found = Annotations { phrases, ..Annotations::default() }.completed(scenario, given);
        if scenario != Scenario::Relations {
            let class = |range| {
                seen(range)
                    .and_then(|counts| most_frequent(counts.iter().map(|(class, &count)| (class, count))))
                    .or(usual)
            };
            found.classes =
                found.phrases.iter().filter_map(|phrase| Some((phrase.id, class(phrase.range)?.clone()))).collect();
        }
        let line_ends: Vec<u32> =
            document.text.chars().zip(0..).filter(|&(c, _)| c == '\n').map(|(_, at)| at).collect();
        let mut lines: BTreeMap<usize, Vec<&Phrase>> = BTreeMap::new();
        found.phrases.iter().for_each(|phrase| {
            lines.entry(line_ends.partition_point(|&end| end < phrase.range.start)).or_default().push(phrase)
        });
        let (classes, mut relations) = (found.class_by_id(), Vec::new());
        for (from, to) in
            lines.values().flat_map(|line| line.iter().flat_map(move |from| line.iter().map(move |to| (from, to))))
        {
            let key = pair_key(&text, [from, to].map(|end| (end.range, classes.get(&end.id).copied().unwrap_or(""))));
            let labels = self.relations.get(&key).into_iter().flatten().filter(|_| from.id != to.id);
            relations.extend(labels.map(|label| Link {
                label: label.clone(),
                from: from.id,
                to: to.id,
                confidence: Score::ONE,
            }));
        }
        Annotations { relations, ..found }
    }
}
