//! A document's gold as the scores file holds it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::error::{Fault, check_inside};
use crate::corpus::coverage::{Coverage, Extent};
use crate::corpus::gold::{Gold, Relation, Span};
use crate::corpus::offsets::CharRange;

/// `None` is the whole text.
type Ranges = Option<Vec<CharRange>>;

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredGold {
    spans: Vec<StoredSpan>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    relations: Vec<(usize, usize, String)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reviewed: Ranges,
    /// The labels that `reviewed` holds for. `None` means all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    covered: Option<Vec<String>>,
    /// Written only where labels have different ranges, which the two keys above cannot say.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    reviewed_for: BTreeMap<String, Ranges>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a gold span must be [start, end, label] or [[[start, end], ...], label]")]
enum StoredSpan {
    Whole(u32, u32, String),
    Discontinuous(Vec<CharRange>, String),
}

impl StoredSpan {
    fn new(span: &Span) -> Self {
        match span.fragments[..] {
            [only] => Self::Whole(only.start, only.end, span.label.clone()),
            _ => Self::Discontinuous(span.fragments.clone(), span.label.clone()),
        }
    }

    fn check(self, length: u32) -> Result<Span, Fault> {
        let span = match self {
            Self::Whole(start, end, label) => Span::new(CharRange::new(start, end), label),
            Self::Discontinuous(fragments, _) if fragments.is_empty() => return Err(Fault::SpanWithoutOffsets),
            Self::Discontinuous(fragments, label) => Span { fragments, label },
        };
        check_inside(span.fragments.iter().copied(), length)?;
        Ok(span)
    }
}

fn ranges(extent: &Extent) -> Ranges {
    extent.parts().map(<[_]>::to_vec)
}

fn extent(ranges: Ranges, length: u32) -> Result<Extent, Fault> {
    check_inside(ranges.iter().flatten().copied(), length)?;
    Ok(Extent::of(ranges))
}

/// The extent, if the coverage is just one extent for some labels.
fn shared_extent(coverage: &Coverage) -> Option<&Extent> {
    let mut extents = coverage.by_label().map(|(_, extent)| extent);
    let first = extents.next()?;
    (coverage.for_all().is_empty() && extents.all(|extent| extent == first)).then_some(first)
}

impl StoredGold {
    pub fn new(gold: &Gold) -> Self {
        let coverage = &gold.coverage;
        let mut stored = Self {
            spans: gold.spans.iter().map(StoredSpan::new).collect(),
            relations: gold.relations.iter().map(|link| (link.from, link.to, link.label.clone())).collect(),
            ..Self::default()
        };
        if let Some(extent) = shared_extent(coverage) {
            stored.reviewed = ranges(extent);
            stored.covered = Some(coverage.labels().cloned().collect());
        } else {
            stored.reviewed = ranges(coverage.for_all());
            stored.reviewed_for.extend(coverage.by_label().map(|(label, extent)| (label.to_owned(), ranges(extent))));
        }
        stored
    }

    pub fn check(self, length: u32) -> Result<Gold, Fault> {
        let spans = self.spans.into_iter().map(|span| span.check(length)).collect::<Result<Vec<_>, _>>()?;
        let mut coverage = match (self.covered, self.reviewed) {
            (Some(labels), reviewed) => Coverage::for_labels(&labels, &extent(reviewed, length)?),
            (None, None) if !self.reviewed_for.is_empty() => Coverage::for_all_labels(Extent::NOTHING),
            (None, reviewed) => Coverage::for_all_labels(extent(reviewed, length)?),
        };
        for (label, reviewed) in self.reviewed_for {
            coverage.add(&label, &extent(reviewed, length)?);
        }
        if self.relations.iter().any(|&(from, to, _)| from.max(to) >= spans.len()) {
            return Err(Fault::LooseRelation);
        }
        let relations = self.relations.into_iter().map(|(from, to, label)| Relation { from, to, label }).collect();
        Ok(Gold { spans, relations, coverage })
    }
}
