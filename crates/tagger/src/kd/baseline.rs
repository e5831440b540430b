//! The organisers' baseline, which repeats what it saw in training.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use hare_core::corpus::Document;
use hare_core::corpus::offsets::{CharRange, TextIndex};
use hare_core::kd::{Annotations, Link, Phrase, Scenario};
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
        for document in documents {
            let Some(gold) = &document.gold else { continue };
            let text = TextIndex::new(&document.text);
            for span in &gold.spans {
                let classes = baseline.phrases.entry(text.slice(span.extent()).to_lowercase()).or_default();
                *classes.entry(span.label.clone()).or_default() += 1;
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
        for (class, count) in self.phrases.values().flatten() {
            *totals.entry(class).or_insert(0) += count;
        }
        most_frequent(totals)
    }

    pub fn predict(&self, document: &Document, scenario: Scenario, given: &Annotations) -> Annotations {
        let text = TextIndex::new(&document.text);
        let usual = self.usual_class();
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
        found.relations = self.relations_among(&found, &document.text, &text);
        found
    }

    /// Between the phrases of each line.
    fn relations_among(&self, found: &Annotations, whole: &str, text: &TextIndex) -> Vec<Link> {
        let line_ends: Vec<u32> = whole.chars().zip(0..).filter(|&(c, _)| c == '\n').map(|(_, at)| at).collect();
        let mut lines: BTreeMap<usize, Vec<&Phrase>> = BTreeMap::new();
        for phrase in &found.phrases {
            let line = line_ends.partition_point(|&end| end < phrase.range.start);
            lines.entry(line).or_default().push(phrase);
        }
        let classes = found.class_by_id();
        let with_class = |phrase: &Phrase| (phrase.range, classes.get(&phrase.id).copied().unwrap_or(""));
        let mut links = Vec::new();
        for line in lines.values() {
            for from in line {
                for to in line.iter().filter(|to| to.id != from.id) {
                    let key = pair_key(text, [with_class(from), with_class(to)]);
                    for label in self.relations.get(&key).into_iter().flatten() {
                        links.push(Link { label: label.clone(), from: from.id, to: to.id, confidence: Score::ONE });
                    }
                }
            }
        }
        links
    }
}
