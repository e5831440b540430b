//! One sweep of `hare tune` as an SVG plot.

use anyhow::Result;
use plotters::prelude::*;

/// Okabe and Ito's colours, which stay apart under colour blindness.
const COLOURS: [RGBColor; 5] =
    [RGBColor(0, 114, 178), RGBColor(213, 94, 0), RGBColor(0, 158, 115), RGBColor(204, 121, 167), RGBColor(90, 90, 90)];

pub struct Sweep {
    pub option: String,
    pub values: Vec<String>,
    pub series: Vec<Series>,
}

pub struct Series {
    pub name: String,
    /// One for each of the sweep's values.
    pub figures: Vec<f64>,
}

impl Sweep {
    /// The value with the best mean over the series, as the paper chooses.
    pub fn best(&self) -> usize {
        let total = |at: &usize| self.series.iter().map(|series| series.figures[*at]).sum::<f64>();
        (0..self.values.len()).rev().max_by(|a, b| total(a).total_cmp(&total(b))).unwrap_or(0)
    }
}

pub fn svg(sweep: &Sweep, measure: &str) -> Result<String> {
    let mut drawn = String::new();
    let figures = || sweep.series.iter().flat_map(|series| series.figures.iter().copied());
    let low = (figures().fold(1.0, f64::min) - 0.05).max(0.0);
    let high = figures().fold(0.0, f64::max) + 0.02;
    {
        let area = SVGBackend::with_string(&mut drawn, (720, 420)).into_drawing_area();
        area.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&area);
        chart.margin(16).x_label_area_size(44).y_label_area_size(60);
        let mut chart = chart.build_cartesian_2d(-1..sweep.values.len() as i32, low..high)?;
        let value =
            |at: &i32| usize::try_from(*at).ok().and_then(|at| sweep.values.get(at)).cloned().unwrap_or_default();
        let mut mesh = chart.configure_mesh();
        mesh.x_labels(sweep.values.len() + 2)
            .x_label_formatter(&value)
            .max_light_lines(0)
            .label_style(("sans-serif", 15));
        mesh.x_desc(format!("{} (the best is marked)", sweep.option)).y_desc(measure).draw()?;
        let best = sweep.best() as i32;
        chart.draw_series(DashedLineSeries::new([(best, low), (best, high)], 5, 4, BLACK.into()))?;
        for (Series { name, figures }, &colour) in sweep.series.iter().zip(COLOURS.iter().cycle()) {
            let line =
                LineSeries::new((0..).zip(figures.iter().copied()), colour.filled().stroke_width(2)).point_size(3);
            chart
                .draw_series(line)?
                .label(name)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], colour.stroke_width(2)));
        }
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::LowerRight)
            .label_font(("sans-serif", 15))
            .background_style(WHITE)
            .draw()?;
        area.present()?;
    }
    Ok(drawn)
}
