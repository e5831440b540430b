//! Sets' figures on parts of the corpus, by the length of documents or by their metadata.

use strum::{Display, EnumString, VariantArray};

use super::evaluated::EvaluatedSet;
use super::metrics::Confusion;
use super::outcome::Observation;
use super::prepared::ScoresHandle;
use crate::corpus::Document;
use crate::corpus::metadata::{by_value, natural_order};
use crate::corpus::sorting::sort_by;

/// The longest document in each bucket, in tokens. One more bucket takes the rest.
const DOCUMENT_LENGTHS: [usize; 7] = [50, 100, 200, 500, 1000, 5000, 20_000];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Length {
    SpanLength,
    DocumentLength,
}

/// One set's figures on the documents of a bucket that have gold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BucketFigures {
    pub documents: usize,
    pub confusion: Confusion,
    pub spearman: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Bucket {
    pub name: String,
    pub by_set: Vec<BucketFigures>,
}

/// A document with gold, as one set scored it.
struct Member<'a> {
    set: usize,
    document: &'a Document,
    tokens: usize,
    observation: Observation,
}

fn members<'a, S: ScoresHandle>(sets: &[&'a EvaluatedSet<S>]) -> Vec<Member<'a>> {
    let mut members = Vec::new();
    for (index, set) in sets.iter().enumerate() {
        for row in set.prepared.rows() {
            let Some(observation) = set.evaluation.observation(row) else { continue };
            let tokens = set.evaluation.outcomes[row].model.tokens;
            members.push(Member { set: index, document: set.prepared.document(row), tokens, observation });
        }
    }
    members
}

fn bucket(name: String, members: &[&Member], sets: usize) -> Bucket {
    let figures = |set: usize| {
        let own = members.iter().filter(|member| member.set == set).map(|member| member.observation);
        BucketFigures {
            documents: own.clone().count(),
            confusion: own.clone().map(|observation| observation.confusion).sum(),
            spearman: Observation::spearman(own),
        }
    };
    Bucket { name, by_set: (0..sets).map(figures).collect() }
}

/// `longest` has the greatest length of every bucket but the last.
pub fn length_name(longest: &[usize], bucket: usize) -> String {
    let least = if bucket == 0 { 1 } else { longest[bucket - 1] + 1 };
    match longest.get(bucket) {
        Some(1) => "1 token".to_owned(),
        Some(&most) if most == least => format!("{least} tokens"),
        Some(most) => format!("{least}–{most} tokens"),
        None => format!("{least} tokens or more"),
    }
}

pub fn by_document_length<S: ScoresHandle>(sets: &[&EvaluatedSet<S>]) -> Vec<Bucket> {
    let members = members(sets);
    let bucket_of = |member: &Member| DOCUMENT_LENGTHS.partition_point(|&longest| longest < member.tokens);
    let mut buckets = Vec::new();
    for index in 0..=DOCUMENT_LENGTHS.len() {
        let inside: Vec<&Member> = members.iter().filter(|member| bucket_of(member) == index).collect();
        if !inside.is_empty() {
            buckets.push(bucket(length_name(&DOCUMENT_LENGTHS, index), &inside, sets.len()));
        }
    }
    buckets
}

pub fn by_column<S: ScoresHandle>(sets: &[&EvaluatedSet<S>], column: &str) -> Vec<Bucket> {
    let members = members(sets);
    let documents: Vec<&Document> = members.iter().map(|member| member.document).collect();
    let mut groups = by_value(&documents, column);
    sort_by(&mut groups, |a, b| natural_order(&a.value, &b.value));
    let mut buckets = Vec::new();
    for group in groups {
        let inside: Vec<&Member> = group.members.iter().map(|&index| &members[index]).collect();
        let name = if group.value.is_empty() { "(none)".to_owned() } else { group.value };
        buckets.push(bucket(name, &inside, sets.len()));
    }
    buckets
}
