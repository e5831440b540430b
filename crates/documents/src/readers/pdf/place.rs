//! Where text lies on a page. Distances in constants are in ems.

use hayro_font::kurbo::{Affine, Point, Vec2};

/// Text within this of a baseline is on its line.
const SAME_LINE: f64 = 0.5;
/// How far a word's box reaches above and below its baseline.
pub const ASCENT: f64 = 0.8;
pub const DESCENT: f64 = 0.2;
/// A wider gap is a space. Justified text shrinks its spaces to about a sixth.
pub const WORD_GAP: f64 = 0.14;
/// A wider gap may be the gutter between columns.
pub const FRAGMENT_GAP: f64 = 0.8;
/// A wider gap parts the cells of a table.
pub const CELL_GAP: f64 = 2.0;
/// Narrower text is a label, a number or a table's cell.
pub const PROSE_WIDTH: f64 = 8.0;
/// How far up the next cell of a table's row, or the next part of a formula, may start.
pub const CELL_HEIGHT: f64 = 8.0;
/// Text further down than this is not the next line of a paragraph or a cell.
pub const NEXT_LINE: f64 = 1.7;

/// The direction of writing, rounded so that the skewed lines of a recognised scan share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Direction {
    right: i8,
    down: i8,
}

impl Direction {
    pub const UPRIGHT: Self = Self { right: 4, down: 0 };

    pub fn is_along_an_edge(self) -> bool {
        self.right == 0 || self.down == 0
    }
}

/// Where text lies, with the page turned so that it runs to the right, and later lines are at greater `baseline`.
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub direction: Direction,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    pub size: f64,
}

impl Placed {
    /// `forward` has length 1.
    pub fn new(origin: Point, forward: Vec2, width: f64, size: f64) -> Self {
        let direction = Direction { right: (forward.x * 4.0).round() as i8, down: (forward.y * 4.0).round() as i8 };
        let forward = if direction.is_along_an_edge() { forward.round() } else { forward };
        let left = forward.dot(origin.to_vec2());
        Self { direction, left, right: left + width, baseline: forward.cross(origin.to_vec2()), size }
    }

    /// On a page that has been turned.
    pub fn moved(self, turning: Affine) -> Self {
        let forward = Vec2::new(self.direction.right.into(), self.direction.down.into()).normalize();
        let origin = (forward * self.left + forward.turn_90() * self.baseline).to_point();
        Self::new(turning * origin, turning * (origin + forward) - turning * origin, self.width(), self.size)
    }

    pub fn width(&self) -> f64 {
        self.right - self.left
    }

    pub fn is_upright(&self) -> bool {
        self.direction == Direction::UPRIGHT
    }

    pub fn is_wide(&self) -> bool {
        self.width() >= PROSE_WIDTH * self.size
    }

    /// How far below this `next` lies, in ems.
    pub fn drop_to(&self, next: &Self) -> f64 {
        (next.baseline - self.baseline) / self.size.max(next.size)
    }

    /// The room between the two along their line, in points. It is negative where one reaches over the other.
    pub fn gap_to(&self, other: &Self) -> f64 {
        (other.left - self.right).max(self.left - other.right)
    }

    pub fn is_level_with(&self, other: &Self) -> bool {
        (self.baseline - other.baseline).abs() < SAME_LINE * self.size.max(other.size)
    }
}

/// Splits items that are sorted by baseline into rows.
pub fn rows<T>(mut rest: &[T], place: impl Fn(&T) -> Placed) -> impl Iterator<Item = &[T]> {
    std::iter::from_fn(move || {
        let first = place(rest.first()?);
        let count = 1 + rest[1..].iter().take_while(|item| place(item).is_level_with(&first)).count();
        rest.split_off(..count)
    })
}
