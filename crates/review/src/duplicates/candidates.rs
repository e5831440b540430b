//! The pairs of records that are alike, found without comparing every pair.

use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::citation::{Citation, summary};
use super::comparison::{Comparison, Profile};
use crate::sketch::Sketch;
use hare_core::corpus::Document;
use hare_core::ids::{Digest, Id};

/// A shorter title, such as "Editorial", is shared by chance, and a shorter abstract may be a placeholder.
const FEWEST_TITLE_WORDS: usize = 4;
const FEWEST_SUMMARY_WORDS: usize = 10;
/// A value that more different records share is a form's heading, a supplement's DOI or a placeholder.
const MOST_SHARERS: usize = 3;
/// Among the records that share a key, each is compared with this many before it.
const NEIGHBOURS: usize = 12;
const KEY_LETTERS: usize = 24;

pub struct Candidate {
    /// The earlier first.
    pub documents: [usize; 2],
    pub is_sure: bool,
}

pub struct Candidates {
    pub profiles: Vec<Profile>,
    /// In order.
    pub pairs: Vec<Candidate>,
}

fn key(value: impl std::hash::Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// Whether each record's value is its own: few records that differ in `telling` have it too.
fn are_own(values: &[Option<u64>], telling: impl Fn(usize) -> u64) -> Vec<bool> {
    let mut sharers: HashMap<u64, BTreeSet<u64>> = HashMap::new();
    for (index, value) in values.iter().enumerate() {
        if let Some(value) = value {
            sharers.entry(*value).or_default().insert(telling(index));
        }
    }
    values.iter().map(|value| value.is_some_and(|value| sharers[&value].len() <= MOST_SHARERS)).collect()
}

fn profiles(documents: &[Document], digests: &[Digest]) -> Vec<Profile> {
    let citations: Vec<Citation> = documents.iter().map(Citation::of).collect();
    let summary = |index: usize| {
        let own = citations[index].title.as_ref().map(|_| summary(&documents[index]))?;
        own.split_whitespace().nth(FEWEST_SUMMARY_WORDS - 1).map(|_| Sketch::of(own))
    };
    let summaries: Vec<Option<Sketch>> = (0..documents.len()).map(summary).collect();
    let title = |index: usize| key(&citations[index].title);
    let work = |index: usize| match citations[index].author.first() {
        Some(name) => key((name, citations[index].year)),
        None => digests[index].short().0,
    };
    let long_title = |own: &Citation| (own.title_words >= FEWEST_TITLE_WORDS).then(|| key(&own.title));
    let titles = are_own(&citations.iter().map(long_title).collect::<Vec<_>>(), work);
    let dois = are_own(&citations.iter().map(|own| own.doi.as_ref().map(key)).collect::<Vec<_>>(), title);
    let own_summaries = are_own(&summaries.iter().map(|own| own.as_ref().map(key)).collect::<Vec<_>>(), title);
    let profile = |(index, (citation, summary))| {
        let index: usize = index;
        Profile {
            citation,
            text: (!documents[index].text.trim().is_empty()).then_some(digests[index]),
            summary,
            has_own_title: titles[index],
            has_own_doi: dois[index],
            has_own_summary: own_summaries[index],
        }
    };
    citations.into_iter().zip(summaries).enumerate().map(profile).collect()
}

/// Records that are alike share at least one of these.
fn keys(profile: &Profile) -> [Option<u64>; 8] {
    let own = &profile.citation;
    let title = own.title.as_deref().map(str::as_bytes);
    [
        profile.text.map(|text| key((text, &own.about))),
        title.map(key),
        title.map(|title| key(&title[..title.len().min(KEY_LETTERS)])),
        title.map(|title| key(&title[title.len().saturating_sub(KEY_LETTERS)..])),
        own.doi.as_ref().filter(|_| profile.has_own_doi).map(key),
        own.volume.zip(own.first_page).map(key),
        own.author.first().map(|name| key((name, own.year))),
        profile.summary.as_ref().filter(|_| profile.has_own_summary).map(key),
    ]
}

impl Candidates {
    pub fn of(documents: &[Document], digests: &[Digest]) -> Self {
        let profiles = profiles(documents, digests);
        // With the same title side by side, a crowded key still compares the records that matter.
        let place = |own: &Profile| Id::derived_from(own.citation.title.as_deref().unwrap_or_default());
        let mut keyed = Vec::new();
        for (index, profile) in profiles.iter().enumerate() {
            let place = place(profile);
            keyed.extend(
                keys(profile).into_iter().enumerate().filter_map(|(kind, key)| Some((kind, key?, place, index))),
            );
        }
        keyed.sort_unstable();
        let mut near = Vec::new();
        for block in keyed.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            for (at, &(.., later)) in block.iter().enumerate() {
                let earlier = block[at.saturating_sub(NEIGHBOURS)..at].iter().map(|&(.., index)| index);
                near.extend(earlier.map(|earlier| [earlier.min(later), earlier.max(later)]));
            }
        }
        near.sort_unstable();
        near.dedup();
        let candidate = |documents: [usize; 2]| {
            let [first, second] = documents.map(|index| &profiles[index]);
            let comparison = Comparison::of(first, second);
            let is_sure = comparison.is_sure();
            (is_sure || comparison.is_likely(first, second)).then_some(Candidate { documents, is_sure })
        };
        Self { pairs: near.into_iter().filter_map(candidate).collect(), profiles }
    }

    pub fn compare(&self, first: usize, second: usize) -> Comparison {
        Comparison::of(&self.profiles[first], &self.profiles[second])
    }
}
