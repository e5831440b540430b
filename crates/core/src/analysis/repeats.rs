//! The segments of a document that copy an earlier one, exactly or nearly.
//!
//! What is compared is the *passage*: a segment with the tokens beside it on its line. So "denies pain"
//! never repeats "reports pain". Shingles only suggest sources, and the texts themselves decide.

use std::collections::HashMap;
use std::ops::Range;

use super::alignment::align;
use super::evaluated::EvaluatedSet;
use super::prepared::ScoresHandle;
use super::shingles::{CONTEXT, Segment, Shingles, widened};
use crate::corpus::bits::Bits;
use crate::corpus::offsets::{CharRange, TextIndex};
use crate::corpus::sorting::sort_by_key;
use crate::corpus::tokens::extent;

/// A near copy has at least this share of its tokens from its source.
const LEAST_COPIED: f64 = 0.7;
/// How many earlier segments are compared with a passage word by word.
const CANDIDATES: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repeat {
    pub segment: CharRange,
    /// The segment, with up to four tokens of its line on each side.
    pub passage: CharRange,
    pub source_row: usize,
    /// What stands for the passage in the source's text.
    pub source: CharRange,
    pub likeness: Likeness,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Likeness {
    /// The same tokens in the same order.
    Exact,
    /// It may be a new finding. Each side has the tokens that the other lacks.
    Near { differing: Vec<CharRange>, source_differing: Vec<CharRange> },
}

impl Likeness {
    fn differences(&self) -> usize {
        match self {
            Self::Exact => 0,
            Self::Near { differing, source_differing } => differing.len() + source_differing.len(),
        }
    }
}

/// A document's tokens, with their text.
struct Tokenized<'a> {
    row: usize,
    text: TextIndex<'a>,
    tokens: Vec<CharRange>,
    breaks: Bits,
}

impl<'a> Tokenized<'a> {
    fn of<S: ScoresHandle>(set: &'a EvaluatedSet<S>, row: usize) -> Self {
        let (tokens, breaks) = set.prepared.annotation(row).tokens.unpack();
        Self { row, text: TextIndex::new(set.prepared.text(row)), tokens, breaks }
    }

    fn words(&self, run: &Range<usize>) -> Vec<&'a str> {
        self.tokens[run.clone()].iter().map(|&token| self.text.slice(token)).collect()
    }

    fn passage(&self, segment: &Segment) -> Range<usize> {
        widened(&segment.run, CONTEXT, CONTEXT, &self.breaks)
    }
}

/// An earlier segment that shares shingles with a passage.
struct Candidate<'a> {
    row: usize,
    segment: &'a Segment,
    shared: usize,
}

/// The repeats in `row`, in reading order. Each has its closest source among `earlier_rows`, and of equals the first.
pub fn find<S: ScoresHandle>(
    set: &EvaluatedSet<S>,
    shingles: &Shingles,
    row: usize,
    earlier_rows: &[usize],
) -> Vec<Repeat> {
    let own = Tokenized::of(set, row);
    let mut sources: HashMap<usize, Tokenized> = HashMap::new();
    let mut repeats = Vec::new();
    for (segment, candidates) in shingles.segments(row).iter().zip(candidates(&own, shingles, earlier_rows)) {
        let compared = candidates.iter().filter_map(|candidate| {
            let source = sources.entry(candidate.row).or_insert_with(|| Tokenized::of(set, candidate.row));
            compare(&own, segment, source, candidate.segment)
        });
        repeats.extend(compared.min_by_key(|repeat| repeat.likeness.differences()));
    }
    sort_by_key(&mut repeats, |repeat| repeat.segment);
    repeats
}

/// For each of a document's segments, the earlier ones that have the most of its passage's shingles.
fn candidates<'a>(own: &Tokenized, shingles: &'a Shingles, earlier_rows: &[usize]) -> Vec<Vec<Candidate<'a>>> {
    let segments = shingles.segments(own.row);
    let mut holders: HashMap<usize, Vec<usize>> = HashMap::new();
    let mut is_wanted = Bits::zeros(shingles.distinct());
    for (index, segment) in segments.iter().enumerate() {
        for &shingle in segment.shingles_in(&own.passage(segment)) {
            holders.entry(shingle).or_default().push(index);
            is_wanted.fill(shingle..shingle + 1);
        }
    }
    let mut best: Vec<Vec<Candidate>> = segments.iter().map(|_| Vec::new()).collect();
    for &row in earlier_rows {
        for segment in shingles.segments(row) {
            let mut common: Vec<usize> = segment.shingles.iter().copied().filter(|&one| is_wanted.get(one)).collect();
            common.sort_unstable();
            common.dedup();
            // An index stands here once for each of its passage's shingles that the earlier segment has.
            let mut indices: Vec<usize> = common.iter().flat_map(|shingle| &holders[shingle]).copied().collect();
            indices.sort_unstable();
            for same in indices.chunk_by(|a, b| a == b) {
                keep_if_among_best(&mut best[same[0]], Candidate { row, segment, shared: same.len() });
            }
        }
    }
    best
}

fn keep_if_among_best<'a>(best: &mut Vec<Candidate<'a>>, candidate: Candidate<'a>) {
    let place = best.partition_point(|other| other.shared >= candidate.shared);
    best.insert(place, candidate);
    best.truncate(CANDIDATES);
}

fn compare(own: &Tokenized, segment: &Segment, source: &Tokenized, source_segment: &Segment) -> Option<Repeat> {
    let passage = own.passage(segment);
    // The model may have cut the same text otherwise there.
    let searched = widened(&source_segment.run, passage.len(), passage.len(), &source.breaks);
    let alignment = align(&own.words(&passage), &source.words(&searched))?;
    let copied = passage.len() - alignment.differing.len();
    if (copied as f64) < LEAST_COPIED * passage.len() as f64 {
        return None;
    }

    // Where this line ends early and the source's goes on, the words that it goes on with are a difference.
    let aligned = searched.start + alignment.source.start..searched.start + alignment.source.end;
    let lacking_before = CONTEXT - (segment.run.start - passage.start);
    let lacking_after = CONTEXT - (passage.end - segment.run.end);
    let stretch = widened(&aligned, lacking_before, lacking_after, &source.breaks);
    let changed = alignment.source_differing.iter().map(|word| searched.start + word);
    let source_only = (stretch.start..aligned.start).chain(changed).chain(aligned.end..stretch.end);

    let differing: Vec<CharRange> = alignment.differing.iter().map(|word| own.tokens[passage.start + word]).collect();
    let source_differing: Vec<CharRange> = source_only.map(|token| source.tokens[token]).collect();
    let is_exact = differing.is_empty() && source_differing.is_empty();
    Some(Repeat {
        segment: extent(&own.tokens, &segment.run),
        passage: extent(&own.tokens, &passage),
        source_row: source.row,
        source: extent(&source.tokens, &stretch),
        likeness: if is_exact { Likeness::Exact } else { Likeness::Near { differing, source_differing } },
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::arrangement::Order;
    use crate::analysis::fixtures::{evaluated, notes};
    use crate::analysis::settings::Choices;
    use crate::pacing::{Uninterrupted, at_once};

    /// Tells the repeats of the last text as "SOURCE: its words", then a near copy's "+new -old" tokens.
    #[track_caller]
    fn check(texts: &[&str], expected: &[&str]) {
        let scores = notes(&texts.iter().map(|&text| ("P1", text)).collect::<Vec<_>>());
        let set = evaluated(&scores, &Choices::default());
        let shingles = at_once(set.shingles(&mut Uninterrupted));
        let last = texts.len() - 1;
        let tell = |repeat: Repeat| {
            let own = TextIndex::new(texts[last]);
            let source = TextIndex::new(texts[repeat.source_row]);
            let mut told = format!("{}: {}", repeat.source_row, source.slice(repeat.source));
            if let Likeness::Near { differing, source_differing } = repeat.likeness {
                told.extend(differing.iter().map(|&token| format!(" +{}", own.slice(token))));
                told.extend(source_differing.iter().map(|&token| format!(" -{}", source.slice(token))));
            }
            told
        };
        let earlier: Vec<usize> = (0..last).collect();
        assert_eq!(find(&set, &shingles, last, &earlier).into_iter().map(tell).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_copied_line_repeats_its_first_source_whatever_lines_are_beside_it() {
        let texts = ["seen today\nWALKS WITH A CANE\nno pain", "WALKS WITH A CANE", "slept well\nWALKS  WITH A CANE"];
        check(&texts, &["0: WALKS WITH A CANE"]);
    }

    #[test]
    fn a_source_that_the_model_cut_otherwise_still_holds_the_passage() {
        let source = "this week she WALKS with a cane to the shop and back";
        let mut recut = notes(&[("P1", source), ("P1", "this week she WALKS WITH A CANE to the shop and back")]);
        recut.documents[1].document.text = source.to_owned();
        let set = evaluated(&recut, &Choices::default());
        let found = find(&set, &at_once(set.shingles(&mut Uninterrupted)), 1, &[0]);
        assert_eq!(found.len(), 1);
        assert_eq!(found[0].likeness, Likeness::Exact);
    }

    #[test]
    fn a_new_finding_is_a_near_copy_with_its_difference() {
        check(
            &["GAIT SPEED 0.82 -> 1.12 M/S", "GAIT SPEED 0.24 M/S"],
            &["0: GAIT SPEED 0.82 -> 1.12 M/S +24 -82 -- -> -1 -. -12"],
        );
        check(
            &["SUPINE TO SIT WITH MOD A", "SUPINE TO SIT WITH SUPERVISION"],
            &["0: SUPINE TO SIT WITH MOD A +SUPERVISION -MOD -A"],
        );
    }

    #[test]
    fn the_words_beside_a_segment_count() {
        check(
            &["she reports KNEE PAIN AT REST", "she denies KNEE PAIN AT REST"],
            &["0: she reports KNEE PAIN AT REST +denies -reports"],
        );
        check(&["no longer WALKS TO THE SHOP", "WALKS TO THE SHOP"], &["0: no longer WALKS TO THE SHOP -no -longer"]);
        check(&["she often WALKS to the shop", "he never WALKS on ice"], &[]);
    }

    #[test]
    fn pieces_of_several_documents_are_no_repeat() {
        check(&["A B C D E", "D E F G H", "G H I J K", "A B C D E F G H I J K"], &[]);
    }

    #[test]
    fn an_exact_source_wins_over_an_earlier_near_one() {
        check(
            &["WALKS 50 FT WITH A CANE", "WALKS 90 FT WITH A CANE", "WALKS 90 FT WITH A CANE"],
            &["1: WALKS 90 FT WITH A CANE"],
        );
    }

    #[test]
    fn another_patients_note_is_no_source_in_a_roll_up() {
        let line = "WALKS WITH A CANE";
        let scores = notes(&[("P1", line), ("P2", line), ("P1", line), ("p2", line)]);
        let set = evaluated(&scores, &Choices::default());
        let sources = |group_by: Option<&str>| {
            let order = Order { joint: true, group_by: group_by.map(str::to_owned), ..Order::default() };
            let arranged = at_once(set.arrange(&order, &mut Uninterrupted));
            [0, 1, 2, 3].map(|place| arranged.repeats(&set, place).first().map(|repeat| repeat.source_row))
        };
        assert_eq!(sources(None), [None, Some(0), Some(0), Some(0)]);
        assert_eq!(sources(Some("patient")), [None, Some(0), None, Some(1)]);
    }
}
