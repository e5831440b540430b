//! The path that is being built, as far as its outline matters.

use hayro_font::hayro_syntax::content::ops::TypedInstruction as Op;
use hayro_font::hayro_syntax::object::Number;
use hayro_font::kurbo::{Affine, Point, Rect};

use super::canvas::MAX_STROKES;

#[derive(Default)]
pub struct Path {
    /// A box round each of its separate figures. The last takes in all that are past the limit.
    figures: Vec<Rect>,
    /// Its straight stretches that run along the page's edges.
    sides: Vec<Rect>,
    start: Point,
    last: Point,
    is_irregular: bool,
    pub is_clip: bool,
}

impl Path {
    pub fn follow(&mut self, instruction: &Op, transform: Affine) {
        let point = |x: Number, y: Number| transform * Point::new(x.as_f64(), y.as_f64());
        match instruction {
            Op::MoveTo(to) => self.move_to(point(to.0, to.1)),
            Op::LineTo(to) => self.line_to(point(to.0, to.1)),
            Op::CubicTo(to) => self.curve_through(&[point(to.0, to.1), point(to.2, to.3), point(to.4, to.5)]),
            Op::CubicStartTo(to) => self.curve_through(&[point(to.0, to.1), point(to.2, to.3)]),
            Op::CubicEndTo(to) => self.curve_through(&[point(to.0, to.1), point(to.2, to.3)]),
            Op::ClosePath(_) => self.line_to(self.start),
            Op::RectPath(rectangle) => {
                let [x, y, width, height] = [rectangle.0, rectangle.1, rectangle.2, rectangle.3].map(|n| n.as_f64());
                self.move_to(transform * Point::new(x, y));
                for corner in [(x + width, y), (x + width, y + height), (x, y + height), (x, y)] {
                    self.line_to(transform * Point::from(corner));
                }
            }
            Op::ClipNonZero(_) | Op::ClipEvenOdd(_) => self.is_clip = true,
            _ => {}
        }
    }

    fn move_to(&mut self, point: Point) {
        if self.figures.len() < MAX_STROKES {
            self.figures.push(Rect::from_points(point, point));
        }
        self.start = point;
        self.reach(point);
    }

    fn line_to(&mut self, point: Point) {
        let side = Rect::from_points(self.last, point);
        if side.width().min(side.height()) > 0.01 {
            self.is_irregular = true;
        } else if point != self.last && self.sides.len() < MAX_STROKES {
            self.sides.push(side);
        }
        self.reach(point);
    }

    fn curve_through(&mut self, points: &[Point]) {
        self.is_irregular = true;
        points.iter().for_each(|&point| self.reach(point));
    }

    fn reach(&mut self, point: Point) {
        if let Some(figure) = self.figures.last_mut() {
            *figure = figure.union_pt(point);
        }
        self.last = point;
    }

    pub fn bounds(&self) -> Option<Rect> {
        self.figures.iter().copied().reduce(|all, figure| all.union(figure))
    }

    pub fn figures(&self) -> &[Rect] {
        &self.figures
    }

    pub fn sides(&self) -> &[Rect] {
        &self.sides
    }

    pub fn is_rectangle(&self) -> bool {
        !self.is_irregular && self.figures.len() == 1 && (3..=4).contains(&self.sides.len())
    }

    /// Keeps its memory for the next path.
    pub fn clear(&mut self) {
        self.figures.clear();
        self.sides.clear();
        (self.is_irregular, self.is_clip) = (false, false);
    }
}
