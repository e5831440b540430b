//! Version 1 of the scores file, line by line. `docs/scores.schema.json` describes the same shapes.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::packed::{Column, Tokens};
use super::score::Score;
use super::set::SetInfo;
use super::{Annotation, LabelScores, Rationale, ScoredDocument, TokenTransitions};
use crate::corpus::gold::{Gold, Relation, Span};
use crate::corpus::offsets::{CharRange, char_count};
use crate::corpus::{Document, Metadata, tokens};

pub const FORMAT: &str = "hare-scores";
pub const VERSION: u32 = 1;
pub const CLOSING_LINE: &str = "]}";
/// Packed numbers hold 30 bits.
const MAX_OFFSET: u32 = 1 << 28;

/// The part of the header that every version shares, so that a newer file is known as such.
#[derive(Deserialize)]
pub struct Stamp {
    format: String,
    version: u32,
}

impl Stamp {
    pub fn check(&self, format: &str, newest: u32) -> Result<(), String> {
        match self.version {
            _ if self.format != format => Err(format!("the format is {:?}, not {format:?}", self.format)),
            version if version > newest => Err(format!(
                "this is version {version} of {format}, newer than the version {newest} that this HARE reads; upgrade HARE"
            )),
            0 => Err(format!("{format} has no version 0")),
            _ => Ok(()),
        }
    }
}

pub fn check_sets(sets: &[SetInfo]) -> Result<(), String> {
    let mut names = BTreeSet::new();
    for set in sets {
        let labels: BTreeSet<_> = set.labels.iter().map(|label| &label.name).collect();
        if !names.insert(&set.name) {
            return Err(format!("two sets are named {:?}", set.name));
        } else if labels.is_empty() || labels.len() != set.labels.len() {
            return Err(format!("set {:?} needs at least one label, each named once", set.name));
        }
    }
    Ok(())
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("stored types have string keys only")
}

pub fn header_line(sets: &[SetInfo]) -> String {
    format!("{{\"format\":\"{FORMAT}\",\"version\":{VERSION},\"sets\":{},\"documents\":[\n", json(&sets))
}

/// The comma leads, so a line is final once written and the file can be appended to.
pub fn document_line(scored: &ScoredDocument, sets: &[SetInfo], first: bool) -> String {
    format!("{}{}\n", if first { "" } else { "," }, json(&StoredDocument::new(scored, sets)))
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredDocument<'a> {
    id: Id<'a>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    text: Option<Cow<'a, str>>,
    #[serde(default, skip_serializing_if = "Metadata::is_empty")]
    meta: Metadata,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    gold: Option<StoredGold>,
    #[serde(default)]
    sets: BTreeMap<Cow<'a, str>, StoredAnnotation<'a>>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "an id must be a string or a whole number")]
enum Id<'a> {
    Text(Cow<'a, str>),
    Number(i64),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredGold {
    spans: Vec<StoredSpan>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    relations: Vec<(usize, usize, String)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reviewed: Option<Vec<CharRange>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    covered: Option<Vec<String>>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a gold span must be [start, end, label] or [[[start, end], ...], label]")]
enum StoredSpan {
    Whole(u32, u32, String),
    Discontinuous(Vec<CharRange>, String),
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct StoredAnnotation<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    tokens: Option<Cow<'a, str>>,
    #[serde(skip_serializing)]
    starts: Option<Vec<u32>>,
    #[serde(skip_serializing)]
    ends: Option<Vec<u32>>,
    /// Short for `labels` in a set with one label.
    #[serde(skip_serializing)]
    scores: Option<StoredColumn<'a>>,
    labels: BTreeMap<Cow<'a, str>, StoredLabel<'a>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredLabel<'a> {
    scores: StoredColumn<'a>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    begins: Option<StoredColumn<'a>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    transitions: Option<[StoredColumn<'a>; 2]>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    rationales: Cow<'a, [Rationale]>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "scores must be an array of numbers, {floor, tokens, scores} or a packed string")]
enum StoredColumn<'a> {
    Packed(Cow<'a, str>),
    Plain(Vec<f64>),
    Sparse { floor: f64, tokens: Vec<usize>, scores: Vec<f64> },
}

impl<'a> StoredDocument<'a> {
    fn new(scored: &'a ScoredDocument, sets: &'a [SetInfo]) -> Self {
        let Document { id, text, meta, gold, .. } = &scored.document;
        let annotation = |(index, set): (usize, &'a SetInfo)| {
            Some((Cow::from(&set.name), StoredAnnotation::new(scored.annotation(index)?, set)))
        };
        Self {
            id: Id::Text(id.into()),
            text: (!scored.text_withheld).then(|| text.into()),
            meta: meta.clone(),
            gold: gold.as_ref().map(StoredGold::new),
            sets: sets.iter().enumerate().filter_map(annotation).collect(),
        }
    }

    pub fn check(self, sets: &[SetInfo]) -> Result<ScoredDocument, String> {
        let id = match self.id {
            Id::Text(id) => id.into_owned(),
            Id::Number(id) => id.to_string(),
        };
        let in_document = |message| format!("document {id:?}: {message}");
        let length = self.text.as_deref().map_or(MAX_OFFSET, char_count);
        let gold = self.gold.map(|gold| gold.check(length)).transpose().map_err(in_document)?;
        let mut annotations = vec![None; sets.len()];
        for (name, stored) in self.sets {
            let index = sets.iter().position(|set| set.name == name);
            let index = index.ok_or_else(|| in_document(format!("set {name:?} is not in the header")))?;
            let annotation = stored.check(&sets[index], self.text.as_deref(), length);
            annotations[index] = Some(annotation.map_err(|message| in_document(format!("set {name:?}: {message}")))?);
        }
        let text_withheld = self.text.is_none();
        let text = self.text.unwrap_or_default().into_owned();
        let document = Document { id, text, meta: self.meta, given_tokens: None, gold };
        Ok(ScoredDocument { document, annotations, text_withheld })
    }
}

impl StoredGold {
    fn new(gold: &Gold) -> Self {
        let span = |span: &Span| match span.fragments[..] {
            [only] => StoredSpan::Whole(only.start, only.end, span.label.clone()),
            _ => StoredSpan::Discontinuous(span.fragments.clone(), span.label.clone()),
        };
        Self {
            spans: gold.spans.iter().map(span).collect(),
            relations: gold.relations.iter().map(|link| (link.from, link.to, link.label.clone())).collect(),
            reviewed: gold.reviewed.clone(),
            covered: gold.covered.clone(),
        }
    }

    fn check(self, length: u32) -> Result<Gold, String> {
        let span = |stored| match stored {
            StoredSpan::Whole(start, end, label) => Span::new(CharRange::new(start, end), label),
            StoredSpan::Discontinuous(fragments, label) => Span { fragments, label },
        };
        let spans: Vec<Span> = self.spans.into_iter().map(span).collect();
        if spans.iter().any(|span| span.fragments.is_empty()) {
            return Err("a gold span has no offsets".to_owned());
        }
        let ranges = spans.iter().flat_map(|span| &span.fragments).chain(self.reviewed.iter().flatten());
        check_inside(ranges.copied(), length)?;
        if self.relations.iter().any(|&(from, to, _)| from.max(to) >= spans.len()) {
            return Err("a relation names a span that is not there".to_owned());
        }
        let relations = self.relations.into_iter().map(|(from, to, label)| Relation { from, to, label }).collect();
        Ok(Gold { spans, relations, reviewed: self.reviewed, covered: self.covered })
    }
}

fn check_inside(mut ranges: impl Iterator<Item = CharRange>, length: u32) -> Result<(), String> {
    match ranges.find(|range| range.is_empty() || range.end > length) {
        Some(range) => Err(format!("the span {range} is empty or outside the text's {length} characters")),
        None => Ok(()),
    }
}

impl<'a> StoredAnnotation<'a> {
    fn new(annotation: &'a Annotation, set: &'a SetInfo) -> Self {
        let packed = |column: &'a Column| StoredColumn::Packed(column.as_str().into());
        let label = |scores: &'a LabelScores| StoredLabel {
            scores: packed(&scores.scores),
            begins: scores.begins.as_ref().map(packed),
            transitions: scores.transitions.as_ref().map(|t| [&t.after_irrelevant, &t.after_relevant].map(packed)),
            rationales: (&scores.rationales).into(),
        };
        let names = set.labels.iter().map(|label| Cow::from(&label.name));
        let labels = names.zip(annotation.labels.iter().map(label)).collect();
        Self { tokens: Some(annotation.tokens.as_str().into()), labels, ..Self::default() }
    }

    fn check(mut self, set: &SetInfo, text: Option<&str>, length: u32) -> Result<Annotation, String> {
        let tokens = match (self.tokens, self.starts, self.ends) {
            (Some(packed), None, None) => Tokens::parse(packed.into_owned(), length)?,
            (None, Some(starts), Some(ends)) if starts.len() == ends.len() => {
                let ranges: Vec<CharRange> = starts.into_iter().zip(ends).map(CharRange::from).collect();
                tokens::check(ranges.iter().copied(), length)?;
                Tokens::in_text(text.ok_or("plain offsets need the document's \"text\"")?, &ranges, set.breaks)
            }
            _ => return Err("expected \"starts\" and \"ends\" of equal length, or packed \"tokens\"".to_owned()),
        };
        match (self.scores, &set.labels[..]) {
            (Some(scores), [only]) if self.labels.is_empty() => {
                let label = StoredLabel { scores, begins: None, transitions: None, rationales: Cow::default() };
                self.labels.insert(only.name.clone().into(), label);
            }
            (None, _) if !self.labels.is_empty() || tokens.is_empty() => {}
            _ => return Err("expected \"scores\" for a set with one label, or else \"labels\"".to_owned()),
        }
        let labels = set.labels.iter().map(|label| match self.labels.remove(label.name.as_str()) {
            Some(stored) => stored.check(tokens.len(), length),
            None => Ok(Column::constant(Score::ZERO, tokens.len()).into()),
        });
        let labels = labels.collect::<Result<_, _>>()?;
        match self.labels.keys().next() {
            Some(unknown) => Err(format!("label {unknown:?} is not in the header")),
            None => Ok(Annotation { tokens, labels }),
        }
    }
}

impl StoredLabel<'_> {
    fn check(self, count: usize, length: u32) -> Result<LabelScores, String> {
        let transitions = match self.transitions {
            Some([a, b]) => {
                Some(TokenTransitions { after_irrelevant: a.check(count)?, after_relevant: b.check(count)? })
            }
            None => None,
        };
        for rationale in self.rationales.iter() {
            check_inside(rationale.words.iter().map(|&(word, _)| word).chain([rationale.segment]), length)?;
        }
        Ok(LabelScores {
            scores: self.scores.check(count)?,
            begins: self.begins.map(|begins| begins.check(count)).transpose()?,
            transitions,
            rationales: self.rationales.into_owned(),
        })
    }
}

impl StoredColumn<'_> {
    fn check(self, count: usize) -> Result<Column, String> {
        let score = |value: f64| Score::try_from(value).map_err(|reason| format!("the score {reason}"));
        let uneven = |scores: usize, tokens: usize| Err(format!("there are {scores} scores for {tokens} tokens"));
        match self {
            Self::Packed(packed) => Column::parse(packed.into_owned(), count),
            Self::Plain(values) if values.len() != count => uneven(values.len(), count),
            Self::Plain(values) => Ok(Column::new(&values.into_iter().map(score).collect::<Result<Vec<_>, _>>()?)),
            Self::Sparse { tokens, scores, .. } if tokens.len() != scores.len() => uneven(scores.len(), tokens.len()),
            Self::Sparse { floor, tokens, scores } => {
                let mut all = vec![score(floor)?; count];
                for (token, value) in tokens.into_iter().zip(scores) {
                    *all.get_mut(token).ok_or_else(|| format!("there is no token {token} among {count}"))? =
                        score(value)?;
                }
                Ok(Column::new(&all))
            }
        }
    }
}
