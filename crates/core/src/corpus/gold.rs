//! Gold spans and relations, whole or partial, and what they say about each token.

use std::collections::{BTreeMap, BTreeSet};

use super::bits::Bits;
use super::coverage::{Coverage, Extent};
use super::offsets::{CharRange, union};
use super::tokens::overlapping;

/// The label that carries partial gold through other tools. `_Reviewed-Pain` covers one label only.
const REVIEWED: &str = "_Reviewed";

/// What a span says if it is no gold, but marks a reviewed range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker<'a> {
    AllLabels,
    Label(&'a str),
}

impl<'a> Marker<'a> {
    /// People type the marker in any letter case.
    pub fn parse(label: &'a str) -> Option<Self> {
        let (start, rest) = label.split_at_checked(REVIEWED.len())?;
        if !start.eq_ignore_ascii_case(REVIEWED) {
            return None;
        }
        if rest.is_empty() { Some(Self::AllLabels) } else { rest.strip_prefix('-').map(Self::Label) }
    }

    pub fn label(self) -> String {
        match self {
            Self::AllLabels => REVIEWED.to_owned(),
            Self::Label(label) => format!("{REVIEWED}-{label}"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
        let end = self.fragments.iter().map(|fragment| fragment.end).max().unwrap_or(0);
        CharRange::new(start, end)
    }

    /// Whether its label was looked for in any part of it.
    fn is_within(&self, coverage: &Coverage) -> bool {
        self.fragments.iter().any(|&fragment| coverage.covers(&self.label, fragment))
    }
}

/// A directed link between two spans, by their indices.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Relation {
    pub from: usize,
    pub to: usize,
    pub label: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Gold {
    pub spans: Vec<Span>,
    pub relations: Vec<Relation>,
    pub coverage: Coverage,
}

/// Two golds for one text that cannot both be right.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("one has a span of {:?} at {}, where the other looked for that label and has no such span", .0.label, .0.extent())]
pub struct Conflict(pub Span);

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
        let is_reviewed = self.reviewed.as_ref().is_none_or(|reviewed| reviewed.get(token));
        is_reviewed.then(|| self.relevant.get(token))
    }
}

impl Gold {
    /// What a review found, having looked for all of `labels` and no other. `None` is the whole text.
    pub fn reviewed_for(labels: &[String], spans: Vec<Span>, reviewed: Option<Vec<CharRange>>) -> Self {
        Self { spans, relations: Vec::new(), coverage: Coverage::for_labels(labels, &Extent::of(reviewed)) }
    }

    pub fn fragments(&self) -> impl Iterator<Item = (CharRange, &str)> {
        self.spans.iter().flat_map(|span| span.fragments.iter().map(|&range| (range, span.label.as_str())))
    }

    /// The spans that lie at least partly where their label was looked for.
    pub fn counted_spans(&self) -> impl Iterator<Item = &Span> {
        self.spans.iter().filter(|span| span.is_within(&self.coverage))
    }

    /// `None` where this gold says nothing about the topic.
    pub fn on_tokens(&self, tokens: &[CharRange], topic: &LabelFilter) -> Option<TokenGold> {
        let mark = |ranges: &[CharRange]| {
            Bits::from_ranges(tokens.len(), ranges.iter().map(|&range| overlapping(tokens, range)))
        };
        let of_topic = self.fragments().filter(|(_, label)| topic.includes(label));
        let relevant = mark(&union(of_topic.map(|(range, _)| range).collect()));
        let Extent::Parts(parts) = self.coverage.of_topic(&topic.labels) else {
            return Some(TokenGold { relevant, reviewed: None });
        };
        let reviewed = mark(&parts);
        (reviewed.count() > 0).then(|| TokenGold { relevant: relevant.and(&reviewed), reviewed: Some(reviewed) })
    }

    /// Spans that tell a tool without partial gold what was reviewed in a text of `length`.
    pub fn review_markers(&self, length: u32) -> Vec<Span> {
        if self.coverage.is_whole() {
            return Vec::new();
        }
        let by_label = self.coverage.by_label().map(|(label, extent)| (Marker::Label(label), extent));
        let whole_text = union(vec![CharRange::new(0, length)]);
        let mut markers = Vec::new();
        for (marker, extent) in [(Marker::AllLabels, self.coverage.for_all())].into_iter().chain(by_label) {
            let ranges = extent.parts().unwrap_or(&whole_text);
            markers.extend(ranges.iter().map(|&range| Span::new(range, marker.label())));
        }
        markers
    }

    /// Whether nothing at all was reviewed, so that the document is as good as unlabelled.
    pub fn is_void(&self) -> bool {
        self.coverage.is_empty()
    }

    /// The labels that it has spans of, or that were looked for by name.
    pub fn labels(&self) -> impl Iterator<Item = &String> {
        self.spans.iter().map(|span| &span.label).chain(self.coverage.labels())
    }

    /// What it says of `labels`, if anything.
    pub fn of_labels(&self, labels: &[String]) -> Option<Self> {
        let spans = self.spans.iter().filter(|span| labels.contains(&span.label)).collect();
        let mut kept = self.combined(self, spans);
        kept.coverage.keep_labels(labels);
        (!kept.is_void()).then_some(kept)
    }

    /// All that this and `other` say of one text. Where both looked for a label, they must have the same spans.
    pub fn joined(&self, other: &Self) -> Result<Self, Conflict> {
        Ok(self.combined(other, [self.spans_beside(other)?, other.spans_beside(self)?].concat()))
    }

    /// The spans of both, for passes that each looked for some of the spans and do not say which.
    pub fn pooled(&self, other: &Self) -> Self {
        self.combined(other, self.spans.iter().chain(&other.spans).collect())
    }

    /// Each of `spans` once, with the relations that either gold has between them.
    fn combined(&self, other: &Self, spans: Vec<&Span>) -> Self {
        let mut combined = Self { coverage: self.coverage.joined(&other.coverage), ..Self::default() };
        let mut indices: BTreeMap<&Span, usize> = BTreeMap::new();
        for span in spans {
            if !indices.contains_key(span) {
                indices.insert(span, combined.spans.len());
                combined.spans.push(span.clone());
            }
        }
        let mut linked = BTreeSet::new();
        for gold in [self, other] {
            for Relation { from, to, label } in &gold.relations {
                let Some(&from) = indices.get(&gold.spans[*from]) else { continue };
                let Some(&to) = indices.get(&gold.spans[*to]) else { continue };
                let relation = Relation { from, to, label: label.clone() };
                if linked.insert(relation.clone()) {
                    combined.relations.push(relation);
                }
            }
        }
        combined
    }

    /// The spans that stand beside `rival`. One that nobody here vouched for gives way to the rival's review.
    fn spans_beside(&self, rival: &Self) -> Result<Vec<&Span>, Conflict> {
        let theirs: BTreeSet<&Span> = rival.spans.iter().collect();
        let mut kept = Vec::new();
        for span in &self.spans {
            let is_denied = span.is_within(&rival.coverage) && !theirs.contains(span);
            if !is_denied {
                kept.push(span);
            } else if span.is_within(&self.coverage) {
                return Err(Conflict(span.clone()));
            }
        }
        Ok(kept)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corpus::tokens::tokenize;

    const TEXT: &str = "walks far then hurts";

    fn review(label: &str, spans: &[(u32, u32)], reviewed: Option<(u32, u32)>) -> Gold {
        let spans = spans.iter().map(|&range| Span::new(range.into(), label)).collect();
        Gold::reviewed_for(&[label.to_owned()], spans, reviewed.map(|range| vec![range.into()]))
    }

    /// A character per token: relevant, not relevant or unknown. Empty where the gold says nothing.
    fn said(gold: &Gold, labels: &[&str], any_label: bool) -> String {
        let topic = LabelFilter { labels: labels.iter().map(|&label| label.to_owned()).collect(), any_label };
        let Some(gold) = gold.on_tokens(&tokenize(TEXT), &topic) else { return String::new() };
        (0..4).map(|token| gold.get(token).map_or('?', |relevant| if relevant { '+' } else { '-' })).collect()
    }

    #[test]
    fn partial_gold_speaks_only_of_what_was_reviewed() {
        let gold = review("Gait", &[(1, 3), (15, 20)], Some((0, 9)));
        assert_eq!(said(&gold, &["Gait"], false), "+-??");
        assert_eq!(said(&gold, &["Pain"], false), "");
        assert_eq!(said(&review("Gait", &[], None), &["Pain"], false), "");
        assert_eq!(gold.counted_spans().count(), 1);
    }

    #[test]
    fn joined_reviews_keep_their_ranges_by_label() {
        let gait = review("Gait", &[(0, 5)], Some((0, 14)));
        let pain = review("Pain", &[(15, 20)], Some((10, 20)));
        for joined in [gait.joined(&pain).unwrap(), pain.joined(&gait).unwrap()] {
            assert_eq!(said(&joined, &["Gait"], false), "+--?");
            assert_eq!(said(&joined, &["Pain"], false), "??-+");
            assert_eq!(said(&joined, &["Gait", "Pain"], true), "??-?");
            assert_eq!(said(&joined, &[], true), "??-?");
            assert_eq!(said(&joined, &["Gait", "Sleep"], true), "");
        }
        assert_eq!(gait.joined(&gait), Ok(gait));
    }

    #[test]
    fn reviews_of_one_label_join_only_if_they_agree() {
        let start = review("Gait", &[(0, 5)], Some((0, 9)));
        let end = review("Gait", &[], Some((6, 20)));
        assert_eq!(said(&start.joined(&end).unwrap(), &["Gait"], false), "+---");
        let denial = review("Gait", &[], None);
        let conflict = Err(Conflict(start.spans[0].clone()));
        assert_eq!(start.joined(&denial), conflict);
        assert_eq!(denial.joined(&start), conflict);
    }

    #[test]
    fn a_join_makes_no_gold_of_an_unreviewed_span() {
        let mut gait = review("Gait", &[(0, 5)], None);
        gait.spans.insert(0, Span::new(CharRange::new(6, 9), "Pain"));
        gait.spans.push(Span::new(CharRange::new(10, 14), "Gait"));
        gait.relations = [(0, 1), (1, 2)].map(|(from, to)| Relation { from, to, label: "then".into() }).into();
        let joined = gait.joined(&review("Pain", &[], None)).unwrap();
        assert_eq!(said(&joined, &["Pain"], false), "----");
        assert_eq!(joined.relations, [Relation { from: 0, to: 1, label: "then".into() }]);
    }

    #[test]
    fn gold_of_some_labels_says_nothing_of_a_review_for_another() {
        let both = review("Gait", &[(0, 5)], None).joined(&review("Pain", &[(15, 20)], None)).unwrap();
        assert_eq!(both.of_labels(&["Pain".to_owned()]), Some(review("Pain", &[(15, 20)], None)));
        assert_eq!(both.of_labels(&["Sleep".to_owned()]), None);
    }

    #[test]
    fn a_marker_is_known_in_any_letter_case() {
        assert_eq!(Marker::parse("_reviewed"), Some(Marker::AllLabels));
        assert_eq!(Marker::parse("_REVIEWED-Knee-pain"), Some(Marker::Label("Knee-pain")));
        assert_eq!(Marker::parse("_ReviewedBy"), None);
    }
}
