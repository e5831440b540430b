//! Draws a chart on a canvas with plotters, at the screen's own density.

use leptos::prelude::window;
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters_canvas::CanvasBackend;
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, CssStyleDeclaration, HtmlCanvasElement};

use super::chart::{Chart, Landmark, Series, Stroke, count_tick, plain_tick};

// Around the plotting area, in CSS pixels. The top margin holds the legend, and grows with it.
pub const LEFT: f64 = 58.0;
pub const RIGHT: f64 = 14.0;
pub const BOTTOM: f64 = 44.0;
pub const LEAST_TOP: f64 = 30.0;

const FONT: &str = "sans-serif";
const FONT_SIZE: f64 = 15.0;
const LEGEND_ROW: f64 = 18.0;
const MOST_LEGEND_ROWS: usize = 4;
/// The room for a stroke's sample before its name, and the gap after the name.
const SAMPLE: f64 = 24.0;
const LEGEND_GAP: f64 = 12.0;
/// How many `--series-N` the style sheet has.
pub const SERIES_COLOURS: usize = 6;

type Plane<'a> = ChartContext<'a, CanvasBackend, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// Gives the top margin that the legend took.
pub fn draw(chart: &Chart, canvas: &HtmlCanvasElement) -> Option<f64> {
    let painter = Painter::new(canvas)?;
    painter.area.fill(&colour(&painter.style, "--paper")?).ok()?;
    let top = painter.legend(&chart.series)?;
    let mut plane = ChartBuilder::on(&painter.area)
        .margin_top(painter.px(top))
        .margin_right(painter.px(RIGHT))
        .x_label_area_size(painter.px(BOTTOM))
        .y_label_area_size(painter.px(LEFT))
        .build_cartesian_2d(chart.x.low..chart.x.high, chart.y.low..chart.y.high)
        .ok()?;
    painter.axes(&mut plane, chart)?;
    if chart.diagonal {
        let corners = [(chart.x.low, chart.y.low), (chart.x.high, chart.y.high)];
        plane.draw_series(LineSeries::new(corners, painter.ink.mix(0.5))).ok()?;
    }
    for index in 0..chart.series.len() {
        painter.series(&mut plane, chart, index)?;
    }
    if let Some(landmark) = &chart.landmark {
        painter.landmark(&mut plane, chart, landmark)?;
    }
    painter.area.present().ok()?;
    Some(top)
}

fn colour(style: &CssStyleDeclaration, property: &str) -> Option<RGBColor> {
    let value = style.get_property_value(property).ok()?;
    let [_, red, green, blue] = u32::from_str_radix(value.trim().strip_prefix('#')?, 16).ok()?.to_be_bytes();
    Some(RGBColor(red, green, blue))
}

struct Dashes {
    dash: f64,
    gap: f64,
}

fn dashes(stroke: Stroke) -> Option<Dashes> {
    match stroke {
        Stroke::Dashed => Some(Dashes { dash: 7.0, gap: 4.0 }),
        Stroke::Dotted => Some(Dashes { dash: 2.0, gap: 3.0 }),
        _ => None,
    }
}

/// Its methods take lengths in CSS pixels.
struct Painter {
    area: DrawingArea<CanvasBackend, Shift>,
    context: CanvasRenderingContext2d,
    style: CssStyleDeclaration,
    scale: f64,
    width: f64,
    height: f64,
    ink: RGBColor,
    font: TextStyle<'static>,
}

impl Painter {
    fn new(canvas: &HtmlCanvasElement) -> Option<Self> {
        let scale = window().device_pixel_ratio().max(1.0);
        let width = f64::from(canvas.client_width());
        let height = f64::from(canvas.client_height());
        canvas.set_width((width * scale).round() as u32);
        canvas.set_height((height * scale).round() as u32);
        let style = window().get_computed_style(canvas).ok()??;
        let ink = colour(&style, "--muted")?;
        let font = (FONT, FONT_SIZE * scale).into_font().color(&ink);
        let area = CanvasBackend::with_canvas_object(canvas.clone())?.into_drawing_area();
        let context = canvas.get_context("2d").ok()??.unchecked_into();
        Some(Self { area, context, style, scale, width, height, ink, font })
    }

    fn px(&self, length: f64) -> i32 {
        (length * self.scale).round() as i32
    }

    fn at(&self, x: f64, y: f64) -> (i32, i32) {
        (self.px(x), self.px(y))
    }

    fn pen(&self, series: usize) -> Option<ShapeStyle> {
        let own = colour(&self.style, &format!("--series-{}", series % SERIES_COLOURS))?;
        Some(own.stroke_width(self.px(2.0) as u32))
    }

    fn thin(&self, pen: ShapeStyle) -> ShapeStyle {
        pen.stroke_width(self.px(1.0) as u32)
    }

    /// plotters would measure in an element with an inline style, which the page's policy forbids.
    fn width_of(&self, text: &str) -> f64 {
        self.context.set_font(&format!("{FONT_SIZE}px {FONT}"));
        self.context.measure_text(text).map_or(0.0, |metrics| metrics.width())
    }

    /// Cuts out the middle of a text that is too wide, since the names of related sets differ at their ends.
    fn fitted(&self, text: &str, room: f64) -> String {
        let letters: Vec<char> = text.chars().collect();
        let mut shown = text.to_owned();
        let mut each_end = letters.len() / 2;
        while each_end > 1 && self.width_of(&shown) > room {
            each_end = each_end * 9 / 10;
            shown = letters[..each_end].iter().chain(&['…']).chain(&letters[letters.len() - each_end..]).collect();
        }
        shown
    }

    /// Gives the height that it takes.
    fn legend(&self, all: &[Series]) -> Option<f64> {
        let room = self.width - LEFT;
        let room_each = room / all.len().div_ceil(MOST_LEGEND_ROWS).max(1) as f64;
        let mut left = 0.0;
        let mut top = 0.0;
        for (index, series) in all.iter().enumerate() {
            let name = self.fitted(&series.name, room_each - SAMPLE - LEGEND_GAP);
            let width = SAMPLE + self.width_of(&name) + LEGEND_GAP;
            if left > 0.0 && left + width > room {
                left = 0.0;
                top += LEGEND_ROW;
            }
            self.sample(series.stroke, self.pen(index)?, LEFT + left, top + 13.0)?;
            self.area.draw_text(&name, &self.font, self.at(LEFT + left + SAMPLE, top + 7.0)).ok()?;
            left += width;
        }
        Some(LEAST_TOP + top)
    }

    fn sample(&self, stroke: Stroke, pen: ShapeStyle, left: f64, middle: f64) -> Option<()> {
        let line = [self.at(left, middle), self.at(left + 20.0, middle)];
        let block = [self.at(left + 6.0, middle - 6.0), self.at(left + 18.0, middle + 6.0)];
        let drawn = match (stroke, dashes(stroke)) {
            (_, Some(Dashes { dash, gap })) => {
                self.area.draw(&DashedPathElement::new(line, self.px(dash), self.px(gap), pen))
            }
            (Stroke::Solid, _) => self.area.draw(&PathElement::new(line, pen)),
            (Stroke::Dots, _) => self.area.draw(&Circle::new(self.at(left + 14.0, middle), self.px(3.5), pen.filled())),
            (Stroke::HollowBars, _) => self.area.draw(&Rectangle::new(block, self.thin(pen))),
            _ => self.area.draw(&Rectangle::new(block, pen.filled())),
        };
        drawn.ok()
    }

    fn axes(&self, plane: &mut Plane, chart: &Chart) -> Option<()> {
        plane
            .configure_mesh()
            .x_labels(6)
            .y_labels(if chart.counts { 9 } else { 6 })
            .max_light_lines(0)
            .bold_line_style(colour(&self.style, "--rule")?)
            .axis_style(self.ink)
            .x_label_formatter(&plain_tick)
            .y_label_formatter(if chart.counts { &count_tick } else { &plain_tick })
            .set_all_tick_mark_size(self.px(4.0))
            .label_style(self.font.clone())
            .axis_desc_style(self.font.clone())
            .x_desc(self.fitted(&chart.x.label, self.width - LEFT - RIGHT))
            .y_desc(self.fitted(&chart.y.label, self.height - BOTTOM))
            .draw()
            .ok()
    }

    fn series(&self, plane: &mut Plane, chart: &Chart, index: usize) -> Option<()> {
        let series = &chart.series[index];
        let pen = self.pen(index)?;
        let floor = chart.y.low;
        let points = chart.placed(index);
        let dot = |point| Circle::new(point, self.px(3.5), pen.color.mix(0.75).filled());
        let bar = |(x, y): (f64, f64)| {
            let [left, right] = chart.bar_at(index, x);
            let style = if series.stroke == Stroke::Bars { pen.filled() } else { self.thin(pen) };
            Rectangle::new([(left, floor), (right, y)], style)
        };
        let drawn = match (series.stroke, dashes(series.stroke)) {
            (_, Some(Dashes { dash, gap })) => {
                plane.draw_series(DashedLineSeries::new(points, self.px(dash), self.px(gap), pen))
            }
            (Stroke::Solid, _) => plane.draw_series(LineSeries::new(points, pen)),
            (Stroke::Dots, _) => plane.draw_series(points.into_iter().map(dot)),
            _ => plane.draw_series(points.into_iter().filter(|&(_, y)| y > floor).map(bar)),
        };
        drawn.ok().map(drop)
    }

    fn landmark(&self, plane: &mut Plane, chart: &Chart, Landmark { x, name }: &Landmark) -> Option<()> {
        let line = [(*x, chart.y.low), (*x, chart.y.high)];
        plane.draw_series(DashedLineSeries::new(line, self.px(3.0), self.px(3.0), self.thin(self.ink.into()))).ok()?;
        let (across, down) = plane.backend_coord(&line[0]);
        let shift = if chart.x.share(*x) > 0.5 { -6.0 - self.width_of(name) } else { 6.0 };
        self.area.draw_text(name, &self.font, (across + self.px(shift), down - self.px(18.0))).ok()
    }
}
