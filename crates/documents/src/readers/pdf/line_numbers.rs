//! Takes out the line numbers of pleading paper, transcripts and preprints. Distances in constants are in ems.
//!
//! They count up evenly down an empty strip. So do the numbers of a table's rows and of paragraphs, which must stay.
//! What tells them apart is that sentences run on past line numbers, and that blank lines have them too.

use super::fragments::{Fragment, in_rows};
use super::page::Page;
use super::place::Placed;
use super::sentences::{is_item_label, runs_on};

/// How many of a page's longest counts are looked into.
const COUNTS_TRIED: usize = 8;
/// Ruled paper has at least this many lines.
const RULED_LINES: usize = 20;
/// A line that a sentence runs on from is at least this wide.
const FULL_LINE: f64 = 12.0;

#[derive(Clone, Copy)]
struct Number {
    /// Its position among the page's fragments.
    at: usize,
    value: u32,
    place: Placed,
}

/// Numbers that lie one under another and rise by one, or by five or ten where not every line shows its own.
struct Count {
    numbers: Vec<Number>,
    /// All the text beside it lies to one side.
    is_outermost: bool,
    evidence: Evidence,
}

#[derive(PartialEq)]
enum Evidence {
    None,
    /// It rules the page evenly from 1, as a long list could too.
    Weak,
    Strong,
}

pub fn remove(pages: &mut [Page]) {
    let counts: Vec<Vec<Count>> = pages.iter().map(counts).collect();
    let with = |evidence: Evidence| counts.iter().flatten().filter(move |count| count.evidence == evidence);
    let rules_several_pages = with(Evidence::Weak).count() > 1;
    let is_sure = |count: &Count| match count.evidence {
        Evidence::None => false,
        Evidence::Weak => rules_several_pages,
        Evidence::Strong => true,
    };
    // A title page or a page of tables is numbered in the same strip as the pages of prose.
    let mut strips: Vec<Placed> = Vec::new();
    for count in counts.iter().flatten().filter(|count| is_sure(count) && count.is_outermost) {
        if strips.len() < COUNTS_TRIED && !strips.iter().any(|strip| count.lies_in(strip)) {
            strips.push(count.numbers[0].place);
        }
    }
    for (page, counts) in pages.iter_mut().zip(&counts) {
        let is_in_strip = |count: &Count| count.is_outermost && strips.iter().any(|strip| count.lies_in(strip));
        let mut is_kept = vec![true; page.fragments.len()];
        for count in counts.iter().filter(|count| is_sure(count) || is_in_strip(count)) {
            count.numbers.iter().for_each(|number| is_kept[number.at] = false);
        }
        page.keep(&is_kept);
    }
}

fn counts(page: &Page) -> Vec<Count> {
    let number = |(at, fragment): (usize, &Fragment)| {
        let could_count = is_number(fragment) && fragment.place.is_upright() && !fragment.is_entry;
        let value = fragment.text.parse().ok().filter(|_| could_count);
        Some(Number { at, value: value?, place: fragment.place })
    };
    let mut numbers: Vec<Number> = page.fragments.iter().enumerate().filter_map(number).collect();
    numbers.sort_by(|a, b| a.place.left.total_cmp(&b.place.left));
    let mut sequences = Vec::new();
    for strip in numbers.chunk_by_mut(|a, b| b.place.left < a.place.right + 0.2 * a.place.size) {
        strip.sort_by(|a, b| a.place.baseline.total_cmp(&b.place.baseline));
        let counts_on = |a: &Number, b: &Number| [1, 5, 10].contains(&b.value.wrapping_sub(a.value));
        sequences.extend(strip.chunk_by(counts_on).map(<[_]>::to_vec));
    }
    sequences.sort_by_key(|sequence| std::cmp::Reverse(sequence.len()));
    sequences.into_iter().take(COUNTS_TRIED).filter_map(|numbers| Count::new(numbers, page)).collect()
}

impl Count {
    /// `None` if other text reaches into its strip, as a table's head or a list's introduction does.
    fn new(numbers: Vec<Number>, page: &Page) -> Option<Self> {
        let (first, last) = (numbers.first()?.place, numbers.last()?.place);
        let strip = Placed { left: first.left.min(last.left), right: first.right.max(last.right), ..first };
        let reach = first.baseline - 2.2 * first.size..last.baseline + first.size;
        let is_near = |other: &Fragment| other.place.is_upright() && reach.contains(&other.place.baseline);
        let is_in_strip = |other: &Fragment| other.place.gap_to(&strip) < 0.0;
        // A court's stamp can run across the whole top of the page.
        let is_stamp = |other: &Fragment| other.place.baseline < 0.07 * page.height && other.place.is_wide();
        let intruders = page.fragments.iter().filter(|other| is_near(other) && is_in_strip(other) && !is_stamp(other));
        if intruders.count() > numbers.len() {
            return None;
        }
        let text = in_rows(&page.fragments, |other| is_near(other) && !is_in_strip(other));
        let text: Vec<Vec<&Fragment>> =
            text.iter().map(|row| row.iter().map(|&at| &page.fragments[at]).collect()).collect();
        let has_text = |is_left: bool| text.iter().flatten().any(|other| (other.place.left < strip.left) == is_left);
        let is_outermost = !has_text(true) || !has_text(false);
        let mut count = Self { numbers, is_outermost, evidence: Evidence::None };
        count.evidence = count.weigh(&text, page.height);
        Some(count)
    }

    fn lies_in(&self, strip: &Placed) -> bool {
        let own = &self.numbers[0].place;
        own.gap_to(strip) < 0.0 && (own.size - strip.size).abs() < 0.05 * strip.size
    }

    /// `text` is what lies beside it, in rows.
    fn weigh(&self, text: &[Vec<&Fragment>], page_height: f64) -> Evidence {
        let strip = &self.numbers[0].place;
        let beside = text.iter().filter_map(|row| {
            let nearest = |a: &&&Fragment, b: &&&Fragment| a.place.gap_to(strip).total_cmp(&b.place.gap_to(strip));
            row.iter().filter(|other| !is_item_label(&other.text)).min_by(nearest).copied()
        });
        let lines: Vec<&Fragment> = beside.collect();
        let widest = lines.iter().map(|line| line.place.width()).fold(0.0, f64::max);
        let is_wrapped = |pair: &[&Fragment]| {
            let is_full = pair[0].place.width() > (0.7 * widest).max(FULL_LINE * pair[0].place.size);
            is_full && runs_on(&pair[0].text, &pair[1].text)
        };
        let (mut blank, mut mid_sentence) = (0, 0);
        for number in &self.numbers {
            let at = lines.partition_point(|line| line.place.drop_to(&number.place) > 0.5);
            let drop = lines.get(at).map_or(f64::INFINITY, |line| number.place.drop_to(&line.place));
            blank += usize::from(drop > 0.5);
            mid_sentence += usize::from(drop < 1.5 && at > 0 && is_wrapped(&lines[at - 1..=at]));
        }
        let has_sentences = lines.iter().any(|line| line.text.contains(['.', ',', '?', '。']));
        let is_numbered_prose = self.numbers.len() >= 4 && mid_sentence * 3 >= self.numbers.len() - blank / 2;
        let rules_page = self.rules(page_height);
        if rules_page && blank >= RULED_LINES / 4 {
            Evidence::Strong
        } else if text.iter().filter(|row| has_cells(row, strip)).count() * 2 > text.len() {
            Evidence::None
        } else if (is_numbered_prose && mid_sentence > 1 && has_sentences) || (rules_page && blank + mid_sentence > 1) {
            Evidence::Strong
        } else if rules_page && self.numbers[0].value == 1 {
            Evidence::Weak
        } else {
            Evidence::None
        }
    }

    /// Whether it goes down most of the page's margin in even steps.
    fn rules(&self, page_height: f64) -> bool {
        let steps = || self.numbers.windows(2).map(|pair| pair[1].place.baseline - pair[0].place.baseline);
        let height: f64 = steps().sum();
        let mean = height / (self.numbers.len() as f64 - 1.0);
        let is_even = steps().all(|step| (step - mean).abs() < 0.2 * mean);
        self.is_outermost && self.numbers.len() >= RULED_LINES && height > 0.5 * page_height && is_even
    }
}

/// Whether the row is a table's. A speaker's label, a second column of prose and its own line number are no cells.
fn has_cells(row: &[&Fragment], strip: &Placed) -> bool {
    let is_label = |other: &Fragment| other.text.len() == 1 || other.text.ends_with(':') || is_item_label(&other.text);
    let is_line_number = |other: &Fragment| is_number(other) && (other.place.size - strip.size).abs() < 0.1;
    let rest = if row.first().is_some_and(|first| is_label(first)) { &row[1..] } else { row };
    let lines = rest.iter().filter(|other| other.place.width() > FULL_LINE * other.place.size).count();
    let numbers = if lines > 1 { rest.iter().filter(|other| is_line_number(other)).count() } else { 0 };
    rest.len() > 1 && rest.len() > lines + numbers
}

fn is_number(fragment: &Fragment) -> bool {
    fragment.text.len() <= 5 && fragment.text.bytes().all(|byte| byte.is_ascii_digit())
}
