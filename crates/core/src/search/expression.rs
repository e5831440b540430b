//! A Boolean query, and what it finds in a row of words.

use std::fmt;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    /// In lower case, and perhaps with wildcards.
    pub spelling: String,
    /// A word that is not quoted finds its other forms too.
    pub is_quoted: bool,
}

/// `W` is whatever the searcher knows a word by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expression<W = Word> {
    /// Words in a row. Never empty.
    Row(Vec<W>),
    All(Vec<Self>),
    Any(Vec<Self>),
    Not(Box<Self>),
    /// Its sides hold no `All` and no `Not`.
    Near(Box<[Self; 2]>, Distance),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Distance {
    pub most_between: usize,
    pub is_ordered: bool,
}

impl<W> Expression<W> {
    pub fn map<V>(&self, convert: &impl Fn(&W) -> V) -> Expression<V> {
        let each = |parts: &[Self]| parts.iter().map(|part| part.map(convert)).collect();
        match self {
            Self::Row(words) => Expression::Row(words.iter().map(convert).collect()),
            Self::All(parts) => Expression::All(each(parts)),
            Self::Any(parts) => Expression::Any(each(parts)),
            Self::Not(part) => Expression::Not(Box::new(part.map(convert))),
            Self::Near(sides, distance) => {
                Expression::Near(Box::new([sides[0].map(convert), sides[1].map(convert)]), *distance)
            }
        }
    }

    /// The words that are looked for, or else those that are ruled out, in the order typed.
    pub fn words(&self, are_wanted: bool) -> Vec<&W> {
        match self {
            Self::Row(words) => words.iter().filter(|_| are_wanted).collect(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(|part| part.words(are_wanted)).collect(),
            Self::Not(part) => part.words(!are_wanted),
            Self::Near(sides, _) => sides.iter().flat_map(|side| side.words(are_wanted)).collect(),
        }
    }

    /// `is` says whether a word of the query stands for one of the text.
    pub fn holds<T>(&self, text: &[T], is: &impl Fn(&W, &T) -> bool) -> bool {
        match self {
            Self::Row(words) => rows(words, text, is).next().is_some(),
            Self::All(parts) => parts.iter().all(|part| part.holds(text, is)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(text, is)),
            Self::Not(part) => !part.holds(text, is),
            Self::Near(..) => !self.places(text, is).is_empty(),
        }
    }

    /// The runs of the text's words that are looked for, by their start. Of `Near`, only those that have a partner.
    pub fn places<T>(&self, text: &[T], is: &impl Fn(&W, &T) -> bool) -> Vec<Range<usize>> {
        let mut places: Vec<Range<usize>> = match self {
            Self::Row(words) => rows(words, text, is).collect(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(|part| part.places(text, is)).collect(),
            Self::Not(_) => Vec::new(),
            Self::Near(sides, distance) => {
                let [first, second] = [sides[0].places(text, is), sides[1].places(text, is)];
                let mut paired = distance.followed(&first, &second);
                if !distance.is_ordered {
                    paired.extend(distance.followed(&second, &first));
                }
                paired
            }
        };
        places.sort_unstable_by_key(|place| (place.start, place.end));
        places.dedup();
        places
    }
}

fn rows<W, T>(words: &[W], text: &[T], is: &impl Fn(&W, &T) -> bool) -> impl Iterator<Item = Range<usize>> {
    let is_row = move |window: &[T]| words.iter().zip(window).all(|(word, own)| is(word, own));
    text.windows(words.len()).enumerate().filter(move |(_, window)| is_row(window)).map(|(at, row)| at..at + row.len())
}

impl Distance {
    /// The places of both lists where one of `later` comes soon enough after one of `earlier`. Both are by their start.
    fn followed(self, earlier: &[Range<usize>], later: &[Range<usize>]) -> Vec<Range<usize>> {
        let mut ends: Vec<usize> = earlier.iter().map(|place| place.end).collect();
        ends.sort_unstable();
        let leads = |place: &&Range<usize>| {
            let next = later.get(later.partition_point(|other| other.start < place.end));
            next.is_some_and(|next| next.start - place.end <= self.most_between)
        };
        let follows = |place: &&Range<usize>| {
            let last = ends[..ends.partition_point(|&end| end <= place.start)].last();
            last.is_some_and(|end| place.start - end <= self.most_between)
        };
        earlier.iter().filter(leads).chain(later.iter().filter(follows)).cloned().collect()
    }
}

/// With every bracket, so that the reader sees how it was understood.
impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bracketed = |part: &Self| match part {
            Self::Row(_) | Self::Not(_) => part.to_string(),
            _ => format!("({part})"),
        };
        let joined = |parts: &[Self], operator: &str| parts.iter().map(bracketed).collect::<Vec<_>>().join(operator);
        f.write_str(&match self {
            Self::Row(words) => {
                let spellings: Vec<&str> = words.iter().map(|word| word.spelling.as_str()).collect();
                if words[0].is_quoted { format!("\"{}\"", spellings.join(" ")) } else { spellings.join("-") }
            }
            Self::All(parts) => joined(parts, " AND "),
            Self::Any(parts) => joined(parts, " OR "),
            Self::Not(part) => format!("NOT {}", bracketed(part)),
            Self::Near(sides, Distance { most_between, is_ordered }) => {
                joined(&sides[..], &format!(" {}/{most_between} ", if *is_ordered { "PRE" } else { "NEAR" }))
            }
        })
    }
}
