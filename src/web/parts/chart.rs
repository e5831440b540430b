//! What a plot shows, and how plotters draws it on a canvas.

use leptos::prelude::window;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters_canvas::CanvasBackend;
use web_sys::HtmlCanvasElement;

use hare_core::report::table::Cell;
use hare_core::report::table::Table;

/// Around the plotting area, in CSS pixels. The legend is in the top one.
pub const LEFT: f64 = 58.0;
pub const RIGHT: f64 = 14.0;
pub const TOP: f64 = 30.0;
pub const BOTTOM: f64 = 44.0;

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

#[derive(Clone, PartialEq)]
pub struct Series {
    pub name: String,
    pub stroke: Stroke,
    pub points: Vec<(f64, f64)>,
}

impl Series {
    pub fn new(name: impl Into<String>, stroke: Stroke, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { name: name.into(), stroke, points: points.into_iter().collect() }
    }
}

#[derive(Clone, PartialEq)]
pub struct Chart {
    pub x_label: &'static str,
    pub y_label: &'static str,
    pub x_range: (f64, f64),
    pub y_range: (f64, f64),
    /// Counts go on a logarithmic axis, and `y_range` is then in powers of ten.
    pub counts: bool,
    pub series: Vec<Series>,
    /// A vertical line, with its name.
    pub mark: Option<(f64, String)>,
    /// Whether to draw the line from corner to corner.
    pub diagonal: bool,
}

impl Chart {
    /// With both axes from 0 to 1.
    pub fn new(x_label: &'static str, y_label: &'static str, series: Vec<Series>) -> Self {
        Self {
            x_label,
            y_label,
            x_range: (0.0, 1.0),
            y_range: (0.0, 1.0),
            counts: false,
            series,
            mark: None,
            diagonal: false,
        }
    }

    pub fn table(&self) -> Table {
        let row = |series: &Series, (x, y): (f64, f64)| vec![series.name.as_str().into(), Cell::from(x), Cell::from(y)];
        let rows = self.series.iter().flat_map(|series| series.points.iter().map(move |&point| row(series, point)));
        Table::new(["Series", self.x_label, self.y_label]).with_rows(rows)
    }

    /// Draws at the screen's own density.
    pub fn draw(&self, canvas: &HtmlCanvasElement) -> Option<()> {
        let scale = window().device_pixel_ratio().max(1.0);
        let px = |length: f64| (length * scale).round() as i32;
        canvas.set_width(px(canvas.client_width().into()) as u32);
        canvas.set_height(px(canvas.client_height().into()) as u32);
        let style = window().get_computed_style(canvas).ok()??;
        let colour = |name: &str| {
            let rgb = u32::from_str_radix(style.get_property_value(name).ok()?.trim().strip_prefix('#')?, 16)
                .ok()?
                .to_be_bytes();
            Some(RGBColor(rgb[1], rgb[2], rgb[3]))
        };
        let (ink, rule, width) = (colour("--muted")?, colour("--rule")?, px(2.0) as u32);
        let font = ("sans-serif", 15.0 * scale).into_font().color(&ink);
        let area = CanvasBackend::with_canvas_object(canvas.clone())?.into_drawing_area();
        area.fill(&colour("--paper")?).ok()?;
        let mut builder = ChartBuilder::on(&area);
        builder.margin_top(px(TOP)).margin_right(px(RIGHT)).x_label_area_size(px(BOTTOM)).y_label_area_size(px(LEFT));
        let ((left, right), (low, high)) = (self.x_range, self.y_range);
        let mut chart = builder.build_cartesian_2d(left..right, low..high).ok()?;
        let plain = |value: &f64| ((value * 100.0).round() / 100.0).to_string();
        let y_tick = |value: &f64| match (self.counts, *value as usize) {
            (false, _) => plain(value),
            (true, _) if value.fract().abs() > 1e-6 => String::new(),
            (true, power) => format!("{}{}", 10usize.pow(power as u32 % 3), ["", "k", "M", "G"][(power / 3).min(3)]),
        };
        let mut mesh = chart.configure_mesh();
        mesh.x_labels(6)
            .y_labels(if self.counts { 9 } else { 6 })
            .max_light_lines(0)
            .bold_line_style(rule)
            .axis_style(ink);
        mesh.x_label_formatter(&plain).y_label_formatter(&y_tick).set_all_tick_mark_size(px(4.0));
        mesh.label_style(font.clone())
            .axis_desc_style(font.clone())
            .x_desc(self.x_label)
            .y_desc(self.y_label)
            .draw()
            .ok()?;

        if self.diagonal {
            chart.draw_series(LineSeries::new([(left, low), (right, high)], ink.mix(0.5))).ok()?;
        }
        let mut legend_at = px(LEFT);
        let mut legend = |name: &str, stroke: Stroke, pen: ShapeStyle| {
            let (start, end) = ((legend_at, px(13.0)), (legend_at + px(20.0), px(13.0)));
            let block = [(start.0 + px(6.0), px(7.0)), (end.0 - px(2.0), px(19.0))];
            match (stroke, dashes(stroke)) {
                (_, Some((dash, gap))) => area.draw(&DashedPathElement::new([start, end], px(dash), px(gap), pen)),
                (Stroke::Solid, _) => area.draw(&PathElement::new([start, end], pen)),
                (Stroke::HollowBars, _) => area.draw(&Rectangle::new(block, pen.stroke_width(width / 2))),
                (Stroke::Dots, _) => area.draw(&Circle::new((end.0 - px(6.0), end.1), px(3.5), pen.filled())),
                _ => area.draw(&Rectangle::new(block, pen.filled())),
            }
            .ok()?;
            area.draw_text(name, &font, (end.0 + px(4.0), px(7.0))).ok()?;
            legend_at = end.0 + px(14.0 + 6.3 * name.chars().count() as f64);
            Some(())
        };
        for (index, series) in self.series.iter().enumerate() {
            let pen = colour(&format!("--series-{}", index % 6))?.stroke_width(width);
            let points = series.points.iter().map(|&(x, y)| (x, if self.counts { y.log10().max(low) } else { y }));
            let bar = |(x, y): (f64, f64)| {
                let slot = (right - left) / series.points.len() as f64;
                let share = slot * 0.86 / self.series.len() as f64;
                let start = x - slot * 0.43 + share * index as f64;
                Rectangle::new(
                    [(start, low), (start + share * 0.88, y)],
                    if series.stroke == Stroke::Bars { pen.filled() } else { pen.stroke_width(width / 2) },
                )
            };
            match (series.stroke, dashes(series.stroke)) {
                (_, Some((dash, gap))) => {
                    chart.draw_series(DashedLineSeries::new(points.collect::<Vec<_>>(), px(dash), px(gap), pen))
                }
                (Stroke::Solid, _) => chart.draw_series(LineSeries::new(points, pen)),
                (Stroke::Dots, _) => {
                    chart.draw_series(points.map(|point| Circle::new(point, px(3.5), pen.color.mix(0.75).filled())))
                }
                _ => chart.draw_series(points.filter(|&(_, y)| y > low).map(bar)),
            }
            .ok()?;
            legend(&series.name, series.stroke, pen)?;
        }
        if let Some((x, name)) = &self.mark {
            chart
                .draw_series(DashedLineSeries::new(
                    [(*x, low), (*x, high)],
                    px(3.0),
                    px(3.0),
                    ink.stroke_width(width / 2),
                ))
                .ok()?;
            let (across, down) = chart.backend_coord(&(*x, low));
            let on_left = *x > (left + right) / 2.0;
            let from = across + if on_left { -px(6.0 + 6.3 * name.chars().count() as f64) } else { px(6.0) };
            area.draw_text(name, &font, (from, down - px(18.0))).ok()?;
        }
        area.present().ok()
    }
}

fn dashes(stroke: Stroke) -> Option<(f64, f64)> {
    match stroke {
        Stroke::Dashed => Some((7.0, 4.0)),
        Stroke::Dotted => Some((2.0, 3.0)),
        _ => None,
    }
}
