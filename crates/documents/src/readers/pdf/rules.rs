//! The lines that are ruled on a page, and the lattices that they form. Distances are in points.

use hayro_font::kurbo::Rect;

/// Lines this near are one, as the two of a double border are.
const NEAR: f64 = 3.0;
/// A page with more in one direction shows a chart or a map, and the time to join them grows with their square.
const MOST_RULES: usize = 400;

/// It lies at `at` across its direction, and runs `from` and `to` along it.
#[derive(Clone, Copy)]
pub struct Rule {
    pub at: f64,
    from: f64,
    to: f64,
}

impl Rule {
    pub fn reaches(&self, point: f64) -> bool {
        self.from - NEAR <= point && point <= self.to + NEAR
    }

    fn meets(&self, across: &Self) -> bool {
        self.reaches(across.at) && across.reaches(self.at)
    }
}

/// Rules that are all joined to each other.
pub struct Lattice {
    /// Each sorted by `at`.
    pub upright: Vec<Rule>,
    pub level: Vec<Rule>,
    /// The edges of its columns and of its rows, rising. An outer edge need not be ruled.
    pub xs: Vec<f64>,
    pub ys: Vec<f64>,
}

/// Those with at least two columns and two rows. `strokes` are thin boxes.
pub fn lattices(strokes: &[Rect]) -> Vec<Lattice> {
    let (level, upright): (Vec<&Rect>, Vec<&Rect>) = strokes.iter().partition(|line| line.width() > line.height());
    let mut level = merged(level.iter().map(|line| Rule { at: line.center().y, from: line.x0, to: line.x1 }));
    let mut upright = merged(upright.iter().map(|line| Rule { at: line.center().x, from: line.y0, to: line.y1 }));
    let mut found = Vec::new();
    if level.len().max(upright.len()) > MOST_RULES {
        return found;
    }
    while let Some(first) = upright.pop() {
        let (mut own_upright, mut own_level) = (vec![first], Vec::new());
        let mut followed = 0;
        while let Some(&rule) = own_upright.get(followed) {
            followed += 1;
            for across in level.extract_if(.., |across| rule.meets(across)) {
                own_upright.extend(upright.extract_if(.., |other| across.meets(other)));
                own_level.push(across);
            }
        }
        own_upright.sort_by(|a, b| a.at.total_cmp(&b.at));
        own_level.sort_by(|a, b| a.at.total_cmp(&b.at));
        let (xs, ys) = (edges(&own_upright, &own_level), edges(&own_level, &own_upright));
        if xs.len() > 2 && ys.len() > 2 {
            found.push(Lattice { upright: own_upright, level: own_level, xs, ys });
        }
    }
    found
}

/// Many programs draw each side of each cell by itself.
fn merged(pieces: impl Iterator<Item = Rule>) -> Vec<Rule> {
    let mut pieces: Vec<Rule> = pieces.filter(|piece| piece.to - piece.from > NEAR).collect();
    pieces.sort_by(|a, b| a.at.total_cmp(&b.at));
    let mut rules: Vec<Rule> = Vec::new();
    for line in pieces.chunk_by_mut(|a, b| b.at - a.at < NEAR) {
        let at = line[0].at;
        line.sort_by(|a, b| a.from.total_cmp(&b.from));
        for piece in line {
            match rules.last_mut() {
                Some(rule) if rule.at == at && rule.reaches(piece.from) => rule.to = rule.to.max(piece.to),
                _ => rules.push(Rule { at, ..*piece }),
            }
        }
    }
    rules
}

/// Where `rules` lie, and how far those `across` them reach beyond the outermost.
fn edges(rules: &[Rule], across: &[Rule]) -> Vec<f64> {
    let mut edges: Vec<f64> = rules.iter().map(|rule| rule.at).collect();
    edges.dedup();
    let (Some(&first), Some(&last)) = (edges.first(), edges.last()) else { return edges };
    let from = across.iter().map(|rule| rule.from).fold(first, f64::min);
    let to = across.iter().map(|rule| rule.to).fold(last, f64::max);
    edges.splice(..0, (from < first - 2.0 * NEAR).then_some(from));
    edges.extend((to > last + 2.0 * NEAR).then_some(to));
    edges
}
