//! A review's report as one HTML page to print. It has no script, and loads nothing.

use html_escape::encode_text;

use hare_core::analysis::metrics::printed;
use hare_core::report::table::{Cell, Table};
use hare_core::report::wording::grouped;
use hare_review::report::methods::Methods;
use hare_review::report::methods::prose::Section;

const HEAD: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
@page { margin: 14mm; }
body { max-width: 46rem; margin: 1.5rem auto; padding: 0 1rem; font: 11pt/1.4 system-ui, sans-serif; color: #1d2327; background: #fff; overflow-wrap: anywhere; }
h1 { font-size: 1.4em; margin: 0; }
h2 { font-size: 1.05em; margin: 0.9em 0 0.2em; color: #0b6270; }
p { margin: 0.25em 0; }
table { margin: 0.4em 0; border-collapse: collapse; font-size: 0.9em; }
th, td { padding: 0.1em 0.9em 0.1em 0; text-align: left; vertical-align: top; border-bottom: 1px solid #ccc; overflow-wrap: break-word; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
.wide { overflow-x: auto; }
svg { display: block; width: min(100%, 24em); font-size: 11px; }
@media print { body { max-width: none; margin: 0; padding: 0; font-size: 9pt; } section { break-inside: avoid; } }
</style>
"#;

fn table(table: &Table) -> String {
    let is_number = |column: usize| !matches!(table.rows.first().and_then(|row| row.get(column)), Some(Cell::Text(_)));
    let tagged = |tag: &str, column: usize, text: &str| {
        let class = if is_number(column) { r#" class="number""# } else { "" };
        format!("<{tag}{class}><bdi>{}</bdi></{tag}>", encode_text(text))
    };
    let shown = |cell: &Cell| match cell {
        Cell::Text(text) => text.clone(),
        Cell::Count(count) => grouped(*count),
        Cell::Figure(figure) => printed(*figure),
    };
    let header: String = table.header.iter().enumerate().map(|(column, name)| tagged("th", column, name)).collect();
    let row = |cells: &Vec<Cell>| {
        let cells: String = cells.iter().enumerate().map(|(column, cell)| tagged("td", column, &shown(cell))).collect();
        format!("<tr>{cells}</tr>\n")
    };
    format!(
        "<div class=\"wide\"><table><tr>{header}</tr>\n{}</table></div>\n",
        table.rows.iter().map(row).collect::<String>()
    )
}

fn curve(points: &[[usize; 2]]) -> String {
    let Some(&[read, found]) = points.last().filter(|[read, _]| *read > 0) else { return String::new() };
    let placed = |&[x, y]: &[usize; 2]| {
        format!("{:.1},{:.1} ", 50.0 + 300.0 * x as f64 / read as f64, 110.0 - 100.0 * y as f64 / found.max(1) as f64)
    };
    let line: String = points.iter().map(placed).collect();
    let [read, found] = [read, found.max(1)].map(grouped);
    format!(
        r##"<svg viewBox="0 0 360 130" role="img" aria-label="Found against read">
<path d="M50 10V110H350" fill="none" stroke="#858d93"/><polyline points="{line}" fill="none" stroke="#0b6270" stroke-width="2"/>
<g text-anchor="end"><text x="44" y="16">{found}</text><text x="44" y="64">Found</text><text x="44" y="120">0</text>
<text x="215" y="125">Read</text><text x="350" y="125">{read}</text></g></svg>
"##
    )
}

fn section(section: &Section) -> String {
    let paragraphs: String = section.paragraphs.iter().map(|text| format!("<p>{}</p>\n", encode_text(text))).collect();
    let tables: String = section.tables.iter().map(|sent| table(&sent.0)).collect();
    format!("<section>\n<h2>{}</h2>\n{paragraphs}{tables}{}</section>\n", section.title, curve(&section.curve))
}

pub fn write(methods: &Methods) -> String {
    let title = encode_text(&methods.title()).into_owned();
    let sections: String = methods.sections().iter().map(section).collect();
    format!("{HEAD}<title>{title}</title>\n<main>\n<h1>{title}</h1>\n{sections}</main>\n</html>\n")
}
