//! Whether two records are surely one, likely one, or two.

use std::collections::HashSet;

use super::citation::Citation;
use crate::sketch::Sketch;
use hare_core::ids::Digest;

/// Shares of word pairs. Databases add a copyright line or headings to one abstract.
const SAME_ABSTRACT: f32 = 0.6;
const OTHER_ABSTRACT: f32 = 0.35;
/// The share of the shorter title's runs of three letters that the longer has.
const SIMILAR_TITLE: f32 = 0.85;
const FEWEST_TITLE_LETTERS: usize = 20;

/// A record as it is compared. A value that is a placeholder, or that many records share, is no evidence.
pub struct Profile {
    pub citation: Citation,
    /// `None` for a text that is blank.
    pub text: Option<Digest>,
    pub summary: Option<Sketch>,
    pub has_own_title: bool,
    pub has_own_doi: bool,
    pub has_own_summary: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Agrees,
    Differs,
    Unknown,
}
use Field::{Agrees, Differs, Unknown};

#[derive(Clone, Copy)]
pub struct Comparison {
    about: Field,
    text: Field,
    title: Field,
    doi: Field,
    summary: Field,
    author: Field,
    year: Field,
    journal: Field,
    volume: Field,
    page: Field,
    issue: Field,
    has_own_title: bool,
}

fn field(agrees: Option<bool>) -> Field {
    agrees.map_or(Unknown, |agrees| if agrees { Agrees } else { Differs })
}

fn equal<T: PartialEq>(first: &Option<T>, second: &Option<T>) -> Field {
    field(first.as_ref().zip(second.as_ref()).map(|(first, second)| first == second))
}

fn evidence(field: Field, is_own: bool) -> Field {
    if field == Agrees && !is_own { Unknown } else { field }
}

/// Whether each word of one name starts a later word of the other, as `J Clin Oncol` does.
fn abbreviates(short: &[String], long: &[String]) -> bool {
    let mut rest = long.iter();
    short.iter().all(|word| rest.any(|other| other.starts_with(word)))
}

fn are_titles_similar(first: &Citation, second: &Citation) -> bool {
    let Some((first, second)) = first.title.as_ref().zip(second.title.as_ref()) else { return false };
    let [first, second] = [first, second].map(|title| title.as_bytes().windows(3).collect::<HashSet<_>>());
    let shorter = first.len().min(second.len());
    shorter >= FEWEST_TITLE_LETTERS && first.intersection(&second).count() as f32 >= SIMILAR_TITLE * shorter as f32
}

impl Comparison {
    pub fn of(first: &Profile, second: &Profile) -> Self {
        let (a, b) = (&first.citation, &second.citation);
        let is_other_person = |(name, value): &(String, String)| b.about.iter().any(|b| b.0 == *name && b.1 != *value);
        let summary = match first.summary.as_ref().zip(second.summary.as_ref()).map(|(a, b)| a.likeness(b)) {
            Some(likeness) if likeness >= SAME_ABSTRACT => Agrees,
            Some(likeness) if likeness < OTHER_ABSTRACT => Differs,
            _ => Unknown,
        };
        let have = |words: fn(&Citation) -> &Vec<String>| !words(a).is_empty() && !words(b).is_empty();
        let shares_name = a.author.iter().any(|name| b.author.contains(name)) || a.author.concat() == b.author.concat();
        let is_one_journal = abbreviates(&a.journal, &b.journal) || abbreviates(&b.journal, &a.journal);
        Self {
            about: if a.about.iter().any(is_other_person) { Differs } else { Unknown },
            text: equal(&first.text, &second.text),
            title: equal(&a.title, &b.title),
            doi: evidence(equal(&a.doi, &b.doi), first.has_own_doi),
            summary: evidence(summary, first.has_own_summary && second.has_own_summary),
            author: field(have(|own| &own.author).then_some(shares_name)),
            year: match a.year.zip(b.year).map(|(a, b)| a.abs_diff(b)) {
                Some(0) => Agrees,
                // A paper is often online a year before it is in print.
                Some(1) | None => Unknown,
                Some(_) => Differs,
            },
            journal: field(have(|own| &own.journal).then_some(is_one_journal)),
            volume: equal(&a.volume, &b.volume),
            page: equal(&a.first_page, &b.first_page),
            issue: equal(&a.issue, &b.issue),
            has_own_title: first.has_own_title && second.has_own_title,
        }
    }

    fn is_at_one_place(self) -> bool {
        self.volume == Agrees && self.page == Agrees
    }

    pub fn has_contradiction(self) -> bool {
        // Databases name a journal and number its issues in many ways, which a DOI or a page overrules.
        let is_placed = self.doi == Agrees || self.is_at_one_place();
        let fields = [self.about, self.title, self.doi, self.summary, self.author, self.year, self.volume, self.page];
        fields.contains(&Differs) || (!is_placed && [self.journal, self.issue].contains(&Differs))
    }

    pub fn is_sure(self) -> bool {
        let [author, year, journal, summary] =
            [self.author, self.year, self.journal, self.summary].map(|field| field == Agrees);
        let by_doi = self.doi == Agrees && (self.has_own_title || author);
        let by_place = self.is_at_one_place() && author && (self.has_own_title || (year && journal));
        let by_summary = self.has_own_title && summary && (year || (author && journal));
        let by_journal = self.has_own_title && author && year && journal && [self.volume, self.page].contains(&Agrees);
        self.title == Agrees && !self.has_contradiction() && (by_doi || by_place || by_summary || by_journal)
    }

    pub fn is_likely(self, first: &Profile, second: &Profile) -> bool {
        let could_be_one = self.author != Differs && self.year != Differs;
        let by_title = self.title == Agrees && self.has_own_title && (could_be_one || self.year == Agrees);
        let by_text = self.text == Agrees && could_be_one;
        let by_place = self.is_at_one_place() && self.year != Differs && self.author == Agrees;
        let is_near = (self.author == Agrees && self.year != Differs) || self.is_at_one_place();
        let is_alike = by_title || by_text || by_place || self.doi == Agrees || self.summary == Agrees;
        self.about != Differs && (is_alike || (is_near && are_titles_similar(&first.citation, &second.citation)))
    }

    /// The names of the fields that agree.
    pub fn agreeing(self) -> Vec<&'static str> {
        let named = [
            (self.text, "text"),
            (self.title, "title"),
            (self.doi, "DOI"),
            (if self.text == Agrees { Unknown } else { self.summary }, "abstract"),
            (self.author, "first author"),
            (self.year, "year"),
            (self.journal, "journal"),
            (self.volume, "volume"),
            (self.page, "first page"),
        ];
        named.into_iter().filter(|(field, _)| *field == Agrees).map(|(_, name)| name).collect()
    }
}
