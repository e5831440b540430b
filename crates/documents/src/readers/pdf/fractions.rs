//! Turns a fraction that is stacked over a bar into one glyph on its line, such as `1/2`. Distances are in ems.

use hayro_font::kurbo::Rect;

use super::canvas::Drawn;
use super::fragments::gather;
use super::place::Placed;

const WIDEST_BAR: f64 = 20.0;
/// How many of the bars between two baselines are looked at, and how many glyphs on each side of one.
const MOST_BARS: usize = 64;
const MOST_GLYPHS: usize = 64;

/// `glyphs` are in the order of drawing, in which a numerator comes just before its denominator.
pub fn join(glyphs: Vec<Drawn>, strokes: &[Rect]) -> Vec<Drawn> {
    let mut bars: Vec<Rect> = strokes.iter().copied().filter(|stroke| stroke.width() > stroke.height()).collect();
    if bars.is_empty() {
        return glyphs;
    }
    bars.sort_by(|a, b| a.y0.total_cmp(&b.y0));
    let mut joined = Vec::with_capacity(glyphs.len());
    let mut rest = glyphs.into_iter();
    loop {
        if let Some(fraction) = find(&joined, rest.as_slice(), &bars) {
            let (whole, above, below) = (fraction.glyph(), fraction.above.len(), fraction.below.len());
            joined.truncate(joined.len() - above);
            joined.push(whole);
            rest.nth(below - 1);
        } else if let Some(glyph) = rest.next() {
            joined.push(glyph);
        } else {
            return joined;
        }
    }
}

/// Each side has at least one glyph.
struct Fraction<'a> {
    above: &'a [Drawn],
    below: &'a [Drawn],
    bar: Rect,
    /// The text on whose line it stands.
    line: Placed,
    meets_word_before: bool,
    meets_word_after: bool,
}

/// The fraction whose numerator ends `before` and whose denominator starts `after`.
fn find<'a>(before: &'a [Drawn], after: &'a [Drawn], bars: &[Rect]) -> Option<Fraction<'a>> {
    let (last, next) = (&before.last()?.place, &after.first()?.place);
    if next.left >= last.right || !(0.6..2.6).contains(&last.drop_to(next)) || !last.is_upright() {
        return None;
    }
    let between = bars[bars.partition_point(|bar| bar.y0 < last.baseline - 0.1 * last.size)..].iter();
    let mut between = between.take(MOST_BARS).take_while(|bar| bar.y1 < next.baseline);
    let bar = *between.find(|bar| spans(bar, last) && spans(bar, next) && bar.width() < WIDEST_BAR * last.size)?;
    let is_on_side = |glyph: &Drawn, side: &Placed| {
        let is_same_side = (glyph.place.baseline < bar.y1) == (side.baseline < bar.y1);
        spans(&bar, &glyph.place) && is_same_side && glyph.place.drop_to(side).abs() < 0.7
    };
    let above = before.iter().rev().take(MOST_GLYPHS).take_while(|glyph| is_on_side(glyph, last)).count();
    let below = after.iter().take(MOST_GLYPHS).take_while(|glyph| is_on_side(glyph, next)).count();
    let (before, above) = before.split_at(before.len() - above);
    let (below, after) = after.split_at(below);
    let is_centred = |side: &[Drawn]| {
        let middle = side.first().zip(side.last()).map(|(first, last)| (first.place.left + last.place.right) / 2.0);
        middle.is_some_and(|middle| (middle - bar.center().x).abs() < 0.3 * last.size)
    };
    // An underlined word or a sum has no text beside it that is level with the bar.
    let is_beside = |glyph: &&Drawn| {
        let Placed { left, right, baseline, size, .. } = glyph.place;
        let gap = (bar.x0 - right).max(left - bar.x1);
        (-0.1..1.2).contains(&(gap / size)) && (0.1..0.5).contains(&((baseline - bar.center().y) / size))
    };
    let (before, after) = (before.last().filter(is_beside), after.first().filter(is_beside));
    let line = before.or(after).filter(|_| is_centred(above) && is_centred(below))?.place;
    let meets_word_before = before.is_some_and(|glyph| glyph.text.ends_with(char::is_alphanumeric));
    let meets_word_after = after.is_some_and(|glyph| glyph.text.starts_with(char::is_alphanumeric));
    Some(Fraction { above, below, bar, line, meets_word_before, meets_word_after })
}

fn spans(bar: &Rect, glyph: &Placed) -> bool {
    let slack = 0.2 * glyph.size;
    bar.x0 - slack < glyph.left && glyph.right < bar.x1 + slack
}

/// In brackets if it has several terms.
fn term(glyphs: &[Drawn]) -> String {
    let fragments = gather(glyphs);
    let text = fragments.iter().map(|fragment| &*fragment.text).collect::<Vec<_>>().join(" ");
    if text.contains([' ', '+', '-', '−', '/']) { format!("({text})") } else { text }
}

impl Fraction<'_> {
    fn glyph(&self) -> Drawn {
        let space = |is_needed| if is_needed { " " } else { "" };
        let (before, after) = (space(self.meets_word_before), space(self.meets_word_after));
        Drawn {
            text: format!("{before}{}/{}{after}", term(self.above), term(self.below)).into(),
            place: Placed { left: self.bar.x0, right: self.bar.x1, ..self.line },
            bounds: self.above.iter().chain(self.below).fold(self.bar, |bounds, glyph| bounds.union(glyph.bounds)),
            ..self.above[0].clone()
        }
    }
}
