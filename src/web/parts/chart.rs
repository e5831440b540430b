//! What a plot shows. `canvas` and `svg` draw it, and `plot` puts it on the page.

use hare_core::analysis::curves::Sweep;
use hare_core::analysis::metrics::{Confusion, printed};
use hare_core::analysis::rank_sweep::{STEPS, threshold_at};
use hare_core::report::table::{Cell, Table};

use hare_core::report::wording::grouped;

const FEWEST_IN_A_CURVE: usize = 5;

/// Series differ in more than colour.
#[derive(Clone, Copy, PartialEq)]
pub enum Stroke {
    Solid,
    Dashed,
    Dotted,
    Bars,
    HollowBars,
    Dots,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Point {
    pub x: f64,
    /// `None` where the figure is undefined.
    pub y: Option<f64>,
}

impl Point {
    pub fn new(x: f64, y: f64) -> Self {
        Self { x, y: Some(y) }
    }
}

/// The points of `figure` at every step of the threshold.
pub fn by_threshold(sweep: &Sweep, figure: fn(Confusion) -> Option<f64>) -> Vec<Point> {
    (0..=STEPS)
        .map(threshold_at)
        .map(|threshold| Point { x: threshold.value(), y: figure(sweep.at(threshold)) })
        .collect()
}

pub fn precision_by_recall(sweep: &Sweep) -> Vec<Point> {
    sweep.precision_by_recall().iter().map(|point| Point::new(point.recall, point.precision)).collect()
}

#[derive(Clone, PartialEq)]
pub struct Series {
    pub name: String,
    pub stroke: Stroke,
    pub points: Vec<Point>,
}

impl Series {
    pub fn new(name: impl Into<String>, stroke: Stroke, points: Vec<Point>) -> Self {
        Self { name: name.into(), stroke, points }
    }

    /// A line through a few points would claim values between them that no threshold gives, as for a list of terms.
    pub fn curve_or_dots(name: impl Into<String>, stroke: Stroke, points: Vec<Point>) -> Self {
        Self::new(name, if points.len() < FEWEST_IN_A_CURVE { Stroke::Dots } else { stroke }, points)
    }
}

#[derive(Clone, PartialEq)]
pub struct Axis {
    pub label: String,
    pub low: f64,
    pub high: f64,
}

impl Axis {
    /// From 0 to 1.
    pub fn unit(label: &str) -> Self {
        Self { label: label.to_owned(), low: 0.0, high: 1.0 }
    }

    /// How far along the axis a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }
}

pub fn plain_tick(value: &f64) -> String {
    ((value * 100.0).round() / 100.0).to_string()
}

/// Names the whole powers of ten.
pub fn count_tick(power: &f64) -> String {
    if power.fract().abs() > 1e-6 {
        return String::new();
    }
    let power = *power as usize;
    format!("{}{}", 10usize.pow(power as u32 % 3), ["", "k", "M", "G"][(power / 3).min(3)])
}

/// A vertical line.
#[derive(Clone, PartialEq)]
pub struct Landmark {
    pub x: f64,
    pub name: String,
}

#[derive(Clone, PartialEq)]
pub struct Chart {
    pub x: Axis,
    pub y: Axis,
    /// Counts go on a logarithmic axis, whose ends are then powers of ten.
    pub counts: bool,
    pub series: Vec<Series>,
    /// Where the first series' points are documents, the id of each.
    pub ids: Vec<String>,
    pub landmark: Option<Landmark>,
    /// Whether to draw the line from corner to corner.
    pub diagonal: bool,
}

impl Chart {
    /// With both axes from 0 to 1.
    pub fn new(x_label: &str, y_label: &str, series: Vec<Series>) -> Self {
        Self {
            x: Axis::unit(x_label),
            y: Axis::unit(y_label),
            counts: false,
            series,
            ids: Vec::new(),
            landmark: None,
            diagonal: false,
        }
    }

    /// The points that the pointer and the arrow keys go by: those of the first series.
    pub fn stops(&self) -> &[Point] {
        self.series.first().map_or(&[], |series| &series.points)
    }

    /// A series' points that are defined, in the units of the axes.
    pub fn placed(&self, series: usize) -> Vec<(f64, f64)> {
        let height = |y: f64| if self.counts { y.log10().max(self.y.low) } else { y };
        self.series[series].points.iter().filter_map(|point| Some((point.x, height(point.y?)))).collect()
    }

    /// The two sides of a series' bar at `x`. The series share the middle of each slot, side by side.
    pub fn bar_at(&self, series: usize, x: f64) -> [f64; 2] {
        let slot = (self.x.high - self.x.low) / self.series[series].points.len() as f64;
        let share = slot * 0.86 / self.series.len() as f64;
        let left = x - slot * 0.43 + share * series as f64;
        [left, left + share * 0.88]
    }

    pub fn table(&self) -> Table {
        let first_column = if self.ids.is_empty() { "Series" } else { "Id" };
        let mut table = Table::new([first_column, &self.x.label, &self.y.label]);
        for series in &self.series {
            for (index, point) in series.points.iter().enumerate() {
                let name = self.ids.get(index).unwrap_or(&series.name);
                table.rows.push(vec![name.as_str().into(), Cell::from(point.x), Cell::from(point.y)]);
            }
        }
        table
    }

    /// The stop nearest to a place, which is given as shares of the two axes. Only among documents does height count.
    pub fn nearest_stop(&self, across: f64, up: f64) -> Option<usize> {
        let distance = |point: &Point| {
            let sideways = self.x.share(point.x) - across;
            match point.y {
                Some(y) if !self.ids.is_empty() => sideways.hypot(self.y.share(y) - up),
                _ => sideways.abs(),
            }
        };
        let distances = self.stops().iter().map(distance).enumerate();
        distances.min_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(index, _)| index)
    }

    /// Every series' value at a stop, in words.
    pub fn readout(&self, stop: usize) -> Option<String> {
        let here = *self.stops().get(stop)?;
        if let Some(id) = self.ids.get(stop) {
            return Some(format!("{id} · {} {} · {} {}", self.x.label, here.x, self.y.label, here.y?));
        }
        let mut told = format!("{} {:.3}", self.x.label, here.x);
        told += &self.value_of(&self.series[0], Some(here), here.x);
        for series in &self.series[1..] {
            let nearest = series.points.iter().min_by(|a, b| (a.x - here.x).abs().total_cmp(&(b.x - here.x).abs()));
            told += &self.value_of(series, nearest.copied(), here.x);
        }
        Some(told)
    }

    /// A point that lies elsewhere than `x` says where.
    fn value_of(&self, series: &Series, point: Option<Point>, x: f64) -> String {
        let value = match point.and_then(|point| point.y) {
            Some(count) if self.counts => grouped(count as usize),
            figure => printed(figure),
        };
        match point {
            Some(point) if (point.x - x).abs() >= 0.0005 => format!(" · {} {value} (at {:.3})", series.name, point.x),
            _ => format!(" · {} {value}", series.name),
        }
    }
}
