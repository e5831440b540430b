//! A corpus in numbers, as in the paper's Table 1.

use std::collections::{BTreeMap, BTreeSet};

use crate::corpus::Document;
use crate::corpus::gold::LabelFilter;
use crate::corpus::tokens::Breaks;
use crate::scores::packed::Tokens;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Statistics {
    pub documents: usize,
    pub labelled_documents: usize,
    pub tokens: usize,
    pub any_label: GoldCounts,
    pub labels: BTreeMap<String, GoldCounts>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GoldCounts {
    pub documents: usize,
    pub tokens: usize,
    pub segments: usize,
}

impl Statistics {
    pub fn add(&mut self, document: &Document, breaks: Breaks) {
        let (tokens, breaks) = Tokens::in_text(&document.text, &document.tokens(), breaks).unpack();
        self.documents += 1;
        self.tokens += tokens.len();
        let Some(gold) = &document.gold else { return };
        self.labelled_documents += 1;
        let count = |counts: &mut GoldCounts, topic: LabelFilter| {
            let Some(gold) = gold.on_tokens(&tokens, &topic) else { return };
            counts.documents += usize::from(gold.relevant.count() > 0);
            counts.tokens += gold.relevant.count();
            counts.segments += gold.relevant.count_runs(&breaks);
        };
        count(&mut self.any_label, LabelFilter::anything());
        for label in gold.spans.iter().map(|span| &span.label).collect::<BTreeSet<_>>() {
            count(self.labels.entry(label.clone()).or_default(), LabelFilter::only(label));
        }
    }
}
