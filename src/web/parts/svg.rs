//! A chart as a figure for a paper: one column wide, black on white, with its text as text. Lengths are in points.

use std::fmt::Write;

use super::chart::{Axis, Chart, Stroke, count_tick, plain_tick};

const WIDTH: f64 = 240.0;
const PLOT_HEIGHT: f64 = 140.0;
const LEFT: f64 = 38.0;
const RIGHT: f64 = WIDTH - 10.0;
/// Under the plot, for the ticks' figures and the axis's name.
const BOTTOM_MARGIN: f64 = 28.0;
const FONT_SIZE: f64 = 8.0;
const LINE_HEIGHT: f64 = 10.0;
/// A generous guess, since the font is the reader's.
const LETTER_WIDTH: f64 = 4.6;
/// The room for a stroke's sample before its name, and the gap after the name.
const SAMPLE: f64 = 20.0;
const LEGEND_GAP: f64 = 6.0;
/// Okabe and Ito's, which stay apart under colour blindness.
const COLOURS: [&str; 6] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#000000"];

/// XML can hold no control character.
fn escaped(text: &str) -> String {
    html_escape::encode_text(&text.replace(|letter: char| letter.is_control() || letter == '\u{ffff}', " "))
        .into_owned()
}

fn width_of(text: &str) -> f64 {
    text.chars().count() as f64 * LETTER_WIDTH
}

/// About five round values.
fn ticks(axis: &Axis, is_whole: bool) -> Vec<f64> {
    let least = ((axis.high - axis.low) / 6.0).max(if is_whole { 1.0 } else { 0.01 });
    let unit = 10f64.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0].map(|times| times * unit).into_iter().find(|&step| step >= least).unwrap_or(10.0 * unit);
    let steps = (axis.low / step - 1e-9).ceil() as i64..=(axis.high / step + 1e-9).floor() as i64;
    steps.map(|count| count as f64 * step).collect()
}

/// A series' attributes.
fn paint(stroke: Stroke, index: usize) -> String {
    let colour = COLOURS[index % COLOURS.len()];
    let line =
        |dashes: &str| format!(r#"fill="none" stroke="{colour}" stroke-width="1.1" stroke-dasharray="{dashes}""#);
    match stroke {
        Stroke::Solid => line("none"),
        Stroke::Dashed => line("4 2"),
        Stroke::Dotted => line("1.1 1.6"),
        Stroke::Bars => format!(r#"fill="{colour}""#),
        Stroke::HollowBars => format!(r#"fill="none" stroke="{colour}" stroke-width="0.6""#),
        Stroke::Dots => format!(r#"stroke="{colour}" stroke-width="3" stroke-linecap="round" stroke-opacity="0.75""#),
    }
}

struct Figure<'a> {
    chart: &'a Chart,
    elements: String,
    /// Of the plotting area, which lies under the legend.
    top: f64,
}

impl Figure<'_> {
    fn x(&self, value: f64) -> f64 {
        LEFT + self.chart.x.share(value) * (RIGHT - LEFT)
    }

    fn y(&self, value: f64) -> f64 {
        self.bottom() - self.chart.y.share(value) * PLOT_HEIGHT
    }

    fn bottom(&self) -> f64 {
        self.top + PLOT_HEIGHT
    }

    fn path(&mut self, course: &str, paint: &str) {
        let _ = writeln!(self.elements, r#"<path d="{course}" {paint}/>"#);
    }

    /// A text that is wider than `room` is narrowed to fit.
    fn text(&mut self, text: &str, (x, y): (f64, f64), attributes: &str, room: f64) {
        let is_wide = width_of(text) > room;
        let fit =
            if is_wide { format!(r#" textLength="{room}" lengthAdjust="spacingAndGlyphs""#) } else { String::new() };
        let _ = writeln!(self.elements, r#"<text x="{x:.2}" y="{y:.2}" {attributes}{fit}>{}</text>"#, escaped(text));
    }

    /// Moves the plotting area down by what it takes. A long name goes on over several lines.
    fn legend(&mut self) {
        let mut left = LEFT;
        let mut middle = LINE_HEIGHT / 2.0 + 2.0;
        for (index, series) in self.chart.series.iter().enumerate() {
            if left > LEFT && left + SAMPLE + width_of(&series.name) > WIDTH {
                left = LEFT;
                middle += LINE_HEIGHT;
            }
            let sample = match series.stroke {
                Stroke::Bars | Stroke::HollowBars => format!("M{} {}h7v7h-7z", left + 9.0, middle - 3.5),
                Stroke::Dots => format!("M{} {middle}h0.01", left + 13.0),
                _ => format!("M{left} {middle}h16"),
            };
            self.path(&sample, &paint(series.stroke, index));
            let letters: Vec<char> = series.name.chars().collect();
            for (number, line) in letters.chunks(((WIDTH - LEFT - SAMPLE) / LETTER_WIDTH) as usize).enumerate() {
                middle += if number > 0 { LINE_HEIGHT } else { 0.0 };
                self.text(&String::from_iter(line), (left + SAMPLE, middle + 2.8), r#"text-anchor="start""#, WIDTH);
            }
            left += SAMPLE + width_of(&series.name) + LEGEND_GAP;
        }
        self.top = middle + LINE_HEIGHT;
    }

    fn axes(&mut self) {
        let Chart { x: across, y: up, counts, ids, .. } = self.chart;
        let (top, bottom) = (self.top, self.bottom());
        let mut grid = String::new();
        let mut frame = format!("M{LEFT} {top}V{bottom}H{RIGHT}");
        for value in ticks(across, !ids.is_empty()) {
            let x = self.x(value);
            grid += &format!("M{x:.2} {top}V{bottom}");
            frame += &format!("M{x:.2} {bottom}v3");
            self.text(&plain_tick(&value), (x, bottom + 11.5), r#"text-anchor="middle""#, WIDTH);
        }
        for value in ticks(up, *counts || !ids.is_empty()) {
            let y = self.y(value);
            grid += &format!("M{LEFT} {y:.2}H{RIGHT}");
            frame += &format!("M{LEFT} {y:.2}h-3");
            let figure = if *counts { count_tick(&value) } else { plain_tick(&value) };
            self.text(&figure, (LEFT - 5.0, y + 2.8), r#"text-anchor="end""#, WIDTH);
        }
        self.path(&grid, r##"fill="none" stroke="#e2e2e2" stroke-width="0.4""##);
        self.path(&frame, r##"fill="none" stroke="#000" stroke-width="0.6""##);
        self.text(&across.label, ((LEFT + RIGHT) / 2.0, bottom + 24.0), r#"text-anchor="middle""#, RIGHT - LEFT);
        let turned = r#"text-anchor="middle" transform="rotate(-90)""#;
        self.text(&up.label, (-(top + bottom) / 2.0, 9.0), turned, PLOT_HEIGHT);
    }

    fn guides(&mut self) {
        if self.chart.diagonal {
            let course = format!("M{LEFT} {}L{RIGHT} {}", self.bottom(), self.top);
            self.path(&course, r##"stroke="#888" stroke-width="0.5""##);
        }
        if let Some(landmark) = &self.chart.landmark {
            let x = self.x(landmark.x);
            let course = format!("M{x:.2} {}V{}", self.top, self.bottom());
            self.path(&course, r##"stroke="#555" stroke-width="0.5" stroke-dasharray="2 2""##);
            let is_on_right = self.chart.x.share(landmark.x) > 0.5;
            let (x, anchor) = if is_on_right { (x - 3.0, "end") } else { (x + 3.0, "start") };
            self.text(&landmark.name, (x, self.bottom() - 4.0), &format!(r#"text-anchor="{anchor}""#), WIDTH);
        }
    }

    fn series(&mut self, index: usize) {
        let stroke = self.chart.series[index].stroke;
        let mut course = String::new();
        for (value, height) in self.chart.placed(index) {
            let (x, y) = (self.x(value), self.y(height));
            course += &match stroke {
                Stroke::Dots => format!("M{x:.2} {y:.2}h0.01"),
                Stroke::Bars | Stroke::HollowBars if height <= self.chart.y.low => continue,
                Stroke::Bars | Stroke::HollowBars => {
                    let [left, right] = self.chart.bar_at(index, value).map(|side| self.x(side));
                    format!("M{left:.2} {}V{y:.2}H{right:.2}V{}z", self.bottom(), self.bottom())
                }
                _ => format!("{}{x:.2} {y:.2}", if course.is_empty() { 'M' } else { 'L' }),
            };
        }
        self.path(&course, &paint(stroke, index));
    }
}

pub fn figure(chart: &Chart, title: &str) -> String {
    let mut figure = Figure { chart, elements: String::new(), top: 0.0 };
    figure.legend();
    figure.axes();
    figure.guides();
    (0..chart.series.len()).for_each(|index| figure.series(index));
    let height = figure.bottom() + BOTTOM_MARGIN;
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}pt" height="{height}pt" viewBox="0 0 {WIDTH} {height}" font-family="Helvetica, Arial, sans-serif" font-size="{FONT_SIZE}" stroke-linejoin="round">
<title>{}</title>
<rect width="{WIDTH}" height="{height}" fill="#fff"/>
{}</svg>
"##,
        escaped(title),
        figure.elements
    )
}
