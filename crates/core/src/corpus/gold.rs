//! Gold spans and relations, whole or partial, and what they say about each token.

use super::bits::Bits;
use super::offsets::{CharRange, union};
use super::tokens::overlapping;

/// The label that carries partial gold through other tools. `_Reviewed-Pain` covers one label only.
pub const REVIEWED: &str = "_Reviewed";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    /// Never empty. A discontinuous span has several.
    pub fragments: Vec<CharRange>,
    pub label: String,
}

impl Span {
    pub fn new(range: CharRange, label: impl Into<String>) -> Self {
        Self { fragments: vec![range], label: label.into() }
    }

    pub fn extent(&self) -> CharRange {
        let start = self.fragments.iter().map(|fragment| fragment.start).min().unwrap_or(0);
        CharRange::new(start, self.fragments.iter().map(|fragment| fragment.end).max().unwrap_or(0))
    }
}

/// A directed link between two spans, by their indices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relation {
    pub from: usize,
    pub to: usize,
    pub label: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Gold {
    pub spans: Vec<Span>,
    pub relations: Vec<Relation>,
    /// The only ranges that were reviewed. `None` means the whole text.
    pub reviewed: Option<Vec<CharRange>>,
    /// The only labels that were looked for. `None` means all.
    pub covered: Option<Vec<String>>,
}

/// The gold labels that make a token relevant.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LabelFilter {
    /// Partial gold must cover all of these to say anything about the topic.
    pub labels: Vec<String>,
    /// Whether spans with any other label count too.
    pub any_label: bool,
}

impl LabelFilter {
    pub fn anything() -> Self {
        Self { labels: Vec::new(), any_label: true }
    }

    pub fn only(label: &str) -> Self {
        Self { labels: vec![label.to_owned()], any_label: false }
    }

    pub fn includes(&self, label: &str) -> bool {
        self.any_label || self.labels.iter().any(|own| own == label)
    }
}

/// Gold for one topic, token by token.
#[derive(Clone, Debug, PartialEq)]
pub struct TokenGold {
    /// Only ever set where `reviewed` is.
    pub relevant: Bits,
    /// `None` where every token was reviewed.
    pub reviewed: Option<Bits>,
}

impl TokenGold {
    pub fn get(&self, token: usize) -> Option<bool> {
        self.reviewed.as_ref().is_none_or(|reviewed| reviewed.get(token)).then(|| self.relevant.get(token))
    }
}

impl Gold {
    pub fn fragments(&self) -> impl Iterator<Item = (CharRange, &str)> {
        self.spans.iter().flat_map(|span| span.fragments.iter().map(|&range| (range, span.label.as_str())))
    }

    /// The spans that lie at least partly in reviewed text, with a label that was looked for.
    pub fn counted_spans(&self) -> impl Iterator<Item = &Span> {
        let is_reviewed = |span: &Span| {
            self.reviewed
                .as_ref()
                .is_none_or(|ranges| ranges.iter().any(|range| span.fragments.iter().any(|own| own.overlaps(*range))))
        };
        self.spans.iter().filter(move |span| {
            self.covered.as_ref().is_none_or(|covered| covered.contains(&span.label)) && is_reviewed(span)
        })
    }

    /// `None` where this gold says nothing about the topic.
    pub fn on_tokens(&self, tokens: &[CharRange], topic: &LabelFilter) -> Option<TokenGold> {
        if self.covered.as_ref().is_some_and(|covered| !topic.labels.iter().all(|label| covered.contains(label))) {
            return None;
        }
        let mark = |ranges| Bits::from_ranges(tokens.len(), union(ranges).into_iter().map(|r| overlapping(tokens, r)));
        let relevant = mark(self.fragments().filter(|(_, label)| topic.includes(label)).map(|(r, _)| r).collect());
        match self.reviewed.clone().map(mark) {
            None => Some(TokenGold { relevant, reviewed: None }),
            Some(reviewed) if reviewed.count() == 0 => None,
            Some(reviewed) => Some(TokenGold { relevant: relevant.and(&reviewed), reviewed: Some(reviewed) }),
        }
    }

    /// Spans that tell a tool without partial gold what was reviewed in a text of `length`.
    pub fn review_markers(&self, length: u32) -> Vec<Span> {
        let labels: Vec<String> = match (&self.covered, &self.reviewed) {
            (Some(covered), _) => covered.iter().map(|label| format!("{REVIEWED}-{label}")).collect(),
            (None, Some(_)) => vec![REVIEWED.to_owned()],
            (None, None) => Vec::new(),
        };
        let ranges = union(self.reviewed.clone().unwrap_or_else(|| vec![CharRange::new(0, length)]));
        labels.iter().flat_map(|label| ranges.iter().map(move |&range| Span::new(range, label))).collect()
    }

    /// Whether nothing at all was reviewed, so that the document is as good as unlabelled.
    pub fn is_void(&self) -> bool {
        self.reviewed.as_ref().is_some_and(Vec::is_empty) || self.covered.as_ref().is_some_and(Vec::is_empty)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corpus::tokens::tokenize;

    #[test]
    fn partial_gold_speaks_only_of_what_was_reviewed() {
        let tokens = tokenize("walks far then sits");
        let gold = Gold {
            spans: vec![Span::new(CharRange::new(1, 3), "Gait"), Span::new(CharRange::new(15, 19), "Gait")],
            reviewed: Some(vec![CharRange::new(0, 9)]),
            covered: Some(vec!["Gait".into()]),
            ..Gold::default()
        };
        let gait = gold.on_tokens(&tokens, &LabelFilter::only("Gait")).unwrap();
        assert_eq!([0, 1, 2, 3].map(|token| gait.get(token)), [Some(true), Some(false), None, None]);
        assert_eq!(gold.on_tokens(&tokens, &LabelFilter::only("Pain")), None);
    }
}
