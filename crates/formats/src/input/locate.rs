//! Finds the text that a file's offsets mean. Quotes settle how they count, and failing that the edges of words.

use crate::ReadOptions;
use crate::input::counting::{Counting, Offsets, RawRange, Ruler};
use crate::input::error::{Place, ReadError, quoted};
use crate::input::remedy::Remedy;
use hare_core::corpus::offsets::CharRange;

/// A span as its file gives it.
#[derive(Clone, Debug, Default)]
pub struct RawSpan {
    /// What relations call it.
    pub id: Option<String>,
    pub label: String,
    pub ranges: Vec<RawRange>,
    /// The span's text, where the format repeats it.
    pub quote: Option<String>,
    pub line: usize,
}

impl RawSpan {
    pub fn new(range: RawRange, label: impl Into<String>, line: usize) -> Self {
        Self { label: label.into(), ranges: vec![range], line, ..Self::default() }
    }
}

/// What a format says of its offsets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    /// They count this, whatever the user says: the format defines it, or the reader made them.
    Exactly(Offsets),
    /// They count this unless quotes or the user say otherwise, as in HARE's own JSON Lines.
    Declared(Offsets),
    /// The tool mostly counts this, but its versions differ, so the edges of words have a say too.
    Usually(Offsets),
}

/// A text, and what is known of the offsets into it.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub text: &'a str,
    pub convention: Convention,
    /// Some tools count the byte-order mark that the text's file had.
    pub had_bom: bool,
    /// The file that holds the spans.
    pub file: &'a str,
}

impl<'a> Target<'a> {
    pub fn new(text: &'a str, convention: Convention, file: &'a str) -> Self {
        Self { text, convention, had_bom: false, file }
    }
}

/// Each span's fragments.
pub type Located = Vec<Vec<CharRange>>;

/// The first span that does not fit in some counting.
struct Misfit {
    index: usize,
    cause: String,
}

struct Reading {
    offsets: Offsets,
    ranges: Located,
    /// How many quotes fit only without the white space at their ends.
    trimmed: usize,
}

pub fn locate(spans: &[RawSpan], target: Target, reading: &ReadOptions) -> Result<Located, ReadError> {
    if spans.is_empty() {
        return Ok(Vec::new());
    }
    let ruler = Ruler::new(target.text);
    let ways = match (target.convention, reading.offsets) {
        (Convention::Exactly(offsets), _) | (_, Some(offsets)) => vec![offsets],
        (Convention::Declared(usual) | Convention::Usually(usual), _) if ruler.is_ambiguous() => usual.and_others(),
        (Convention::Declared(usual) | Convention::Usually(usual), _) => vec![usual],
    };
    let refusal =
        |misfit: Misfit| Place { file: target.file, line: Some(spans[misfit.index].line) }.error(misfit.cause);
    let attempts = ways.iter().map(|&offsets| attempt(spans, &ruler, offsets, target.had_bom));
    if ways.len() == 1 || spans.iter().any(|span| span.quote.is_some()) {
        let ranges = first_that_fits(attempts).map_err(refusal)?.ranges;
        report_blanked_marks(spans, &ranges, &ruler, target, reading);
        return Ok(ranges);
    }
    let mut attempts: Vec<_> = attempts.collect();
    let place = Place { file: target.file, line: Some(spans[0].line) };
    let best = best_on_word_edges(&attempts, &ruler);
    let is_declared = matches!(target.convention, Convention::Declared(_));
    let is_doubtful =
        attempts.iter().flatten().any(|other| attempts[best].as_ref().is_ok_and(|own| own.ranges != other.ranges));
    match attempts.swap_remove(if is_declared { 0 } else { best }) {
        Err(misfit) if best > 0 => Err(refusal(misfit).with(Remedy::NameOffsets)),
        Err(misfit) => Err(refusal(misfit)),
        Ok(taken) => {
            if is_declared && best > 0 {
                let what = "documents whose spans cut words, and would not if their offsets counted otherwise";
                reading.notices.add_with(what, Remedy::NameOffsets, format_args!("{place}, as {}", ways[best]));
            } else if !is_declared && (is_doubtful || best > 0) {
                reading.notices.add_with(taken_as(taken.offsets), Remedy::NameOffsets, place);
            }
            Ok(taken.ranges)
        }
    }
}

fn taken_as(offsets: Offsets) -> &'static str {
    match offsets {
        Offsets::CodePoints => "documents with no quoted spans, whose offsets were taken as code points",
        Offsets::Utf16 => "documents with no quoted spans, whose offsets were taken as UTF-16 units",
        Offsets::CodePointsCrlfAsOne => {
            "documents with no quoted spans, whose offsets were taken as code points with a CRLF as one"
        }
        Offsets::Utf16CrlfAsOne => {
            "documents with no quoted spans, whose offsets were taken as UTF-16 units with a CRLF as one"
        }
    }
}

fn attempt(spans: &[RawSpan], ruler: &Ruler, offsets: Offsets, had_bom: bool) -> Result<Reading, Misfit> {
    let bom_choices: &[bool] = if had_bom { &[true, false] } else { &[false] };
    first_that_fits(bom_choices.iter().map(|&counts_bom| {
        let mut ranges = Vec::with_capacity(spans.len());
        for (index, span) in spans.iter().enumerate() {
            ranges.push(span.locate(ruler, Counting { offsets, counts_bom }).map_err(|cause| Misfit { index, cause })?);
        }
        let trimmed = spans.iter().zip(&ranges).filter(|(span, ranges)| span.is_trimmed(ranges, ruler)).count();
        Ok(Reading { offsets, ranges, trimmed })
    }))
}

/// One that fits with fewer quotes trimmed goes first. Where none fits, the misfit is that of the attempt that got furthest.
fn first_that_fits(attempts: impl Iterator<Item = Result<Reading, Misfit>>) -> Result<Reading, Misfit> {
    let mut furthest: Option<Misfit> = None;
    let mut loose: Option<Reading> = None;
    for attempt in attempts {
        match attempt {
            Ok(reading) if reading.trimmed == 0 => return Ok(reading),
            Ok(reading) if loose.as_ref().is_none_or(|known| reading.trimmed < known.trimmed) => loose = Some(reading),
            Err(misfit) if furthest.as_ref().is_none_or(|known| misfit.index > known.index) => furthest = Some(misfit),
            _ => {}
        }
    }
    loose.ok_or_else(|| furthest.expect("there is always a counting to try"))
}

fn ragged_ends(ranges: &Located, ruler: &Ruler) -> usize {
    ranges.iter().flatten().map(|&range| ruler.ragged_ends(range)).sum()
}

/// The index of the first attempt, unless it fails or another is clearly better. Annotators do sometimes cut a word.
fn best_on_word_edges(attempts: &[Result<Reading, Misfit>], ruler: &Ruler) -> usize {
    let ragged = |index: usize| attempts[index].as_ref().ok().map(|reading| ragged_ends(&reading.ranges, ruler));
    let fewest = (0..attempts.len()).filter_map(|index| Some((ragged(index)?, index))).min();
    match (fewest, ragged(0)) {
        (Some((_, index)), None) => index,
        (Some((fewest, index)), Some(usual)) if usual >= 2 && 2 * fewest < usual => index,
        _ => 0,
    }
}

/// How one file's offsets count, by the word edges of all its documents. One short span says little by itself.
pub fn vote<'a>(documents: impl Iterator<Item = (&'a str, &'a [RawSpan])>, usual: Offsets) -> Offsets {
    let mut tallies: Vec<(usize, Offsets)> = usual.and_others().into_iter().map(|offsets| (0, offsets)).collect();
    for (text, spans) in documents {
        let ruler = Ruler::new(text);
        if !ruler.is_ambiguous() {
            continue;
        }
        for (ragged, offsets) in &mut tallies {
            *ragged += match attempt(spans, &ruler, *offsets, false) {
                Ok(reading) => ragged_ends(&reading.ranges, &ruler),
                Err(_) => 2 * spans.len() + 1,
            };
        }
    }
    tallies.into_iter().min_by_key(|&(ragged, _)| ragged).map_or(usual, |(_, offsets)| offsets)
}

impl RawSpan {
    fn is_trimmed(&self, ranges: &[CharRange], ruler: &Ruler) -> bool {
        let margins = |text: &str| [text.trim_start(), text.trim_end()].map(|rest| text.len() - rest.len());
        self.quote.as_ref().is_some_and(|quote| margins(quote) != margins(&slices(ranges, ruler).join(" ")))
    }

    fn locate(&self, ruler: &Ruler, counting: Counting) -> Result<Vec<CharRange>, String> {
        let length = ruler.index.len();
        let locate = |&given: &RawRange| match ruler.chars(given, counting) {
            _ if given.end < given.start => Err(format!("the span {given} ends before it starts")),
            None => Err(format!("the span {given} cuts a character in two")),
            Some(range) if range.end > length => {
                let quote = self.quote.as_deref().map(|quote| format!(" ({})", quoted(quote))).unwrap_or_default();
                Err(format!("the span {given}{quote} ends past the text's {length} characters"))
            }
            Some(range) => Ok(range),
        };
        let ranges = self.ranges.iter().map(locate).collect::<Result<Vec<_>, _>>()?;
        let Some(quote) = &self.quote else { return Ok(ranges) };
        let found = slices(&ranges, ruler);
        if quote_matches(quote, &found) || has_marks_blanked(quote, &found) {
            return Ok(ranges);
        }
        Err(format!(
            "the span should read {}, but its offsets give {}; was the text changed after it was labelled?",
            quoted(quote),
            quoted(&found.join(" "))
        ))
    }
}

fn slices<'a>(ranges: &[CharRange], ruler: &Ruler<'a>) -> Vec<&'a str> {
    ranges.iter().map(|&range| ruler.index.slice(range)).collect()
}

/// Tools trim a quote, rewrite its line ends and tabs, and join its fragments, each in its own way.
fn quote_matches(quote: &str, fragments: &[&str]) -> bool {
    // JavaScript trims a byte-order mark too.
    let words = |text: &str| -> Vec<String> {
        text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
            .split_whitespace()
            .map(str::to_owned)
            .collect()
    };
    let agrees_when_joined = |joiner: &&str| {
        let found = words(&fragments.join(joiner));
        let agrees = |quote: &str| words(quote) == found;
        agrees(quote) || agrees(&quote.replace("\\n", "\n"))
    };
    fragments == [quote] || [" ", " ... ", ""].iter().any(agrees_when_joined)
}

/// Whether a quote is its text character for character, but for spaces in place of punctuation.
fn has_marks_blanked(quote: &str, fragments: &[&str]) -> bool {
    let found = fragments.join(" ");
    let agrees = |(given, own): (char, char)| given == own || (given == ' ' && !own.is_alphanumeric());
    let has_word = quote.contains(char::is_alphanumeric);
    has_word && quote.chars().count() == found.chars().count() && quote.chars().zip(found.chars()).all(agrees)
}

fn report_blanked_marks(spans: &[RawSpan], ranges: &Located, ruler: &Ruler, target: Target, reading: &ReadOptions) {
    for (span, ranges) in spans.iter().zip(ranges) {
        if span.quote.as_ref().is_some_and(|quote| !quote_matches(quote, &slices(ranges, ruler))) {
            let place = Place { file: target.file, line: Some(span.line) };
            reading
                .notices
                .add("spans whose quote has spaces for the text's punctuation, read by their offsets", place);
        }
    }
}
