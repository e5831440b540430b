//! The original HARE's transitions file.

use crate::input::error::{ReadError, quoted};
use crate::input::file::File;
use crate::input::lines::FilledLines;
use crate::input::notices::Notices;
use hare_core::scores::set::Transitions;

type Matrix = [[f64; 2]; 2];

/// Two rows of two numbers: probabilities or counts, from the row's state to the column's.
pub fn read(file: &File, notices: &Notices) -> Result<Transitions, ReadError> {
    let mut rows: Vec<[f64; 2]> = Vec::new();
    for line in FilledLines::of(file.read()?) {
        let line = line?;
        match numbers(&line.content).as_deref() {
            Some([]) => {}
            Some(&[first, second]) if rows.len() < 2 => rows.push([first, second]),
            None if line.content.starts_with('#') => {}
            _ => {
                let cause = format!("expected two rows of two numbers, found {}", quoted(&line.content));
                return Err(file.line(line.number).error(cause));
            }
        }
    }
    let mut matrix: Matrix = rows.try_into().map_err(|_| file.whole().error("expected two rows of two numbers"))?;
    // Segments are entered as often as they are left, so counts normalised by column are the transpose.
    let transposed = [0, 1].map(|column| matrix.map(|row| row[column]));
    if !rows_sum_to_one(matrix) && rows_sum_to_one(transposed) {
        notices.add("transition matrices normalised by column, and so transposed", &file.path);
        matrix = transposed;
    } else if !rows_sum_to_one(matrix) {
        notices.add("transition matrices whose rows were scaled to sum to 1", &file.path);
    }
    Transitions::try_from(matrix).map_err(|cause| file.whole().error(cause))
}

fn rows_sum_to_one(matrix: Matrix) -> bool {
    matrix.iter().all(|row| (row.iter().sum::<f64>() - 1.0).abs() < 1e-3)
}

/// A comma is a decimal point, unless nothing else separates the numbers.
fn numbers(line: &str) -> Option<Vec<f64>> {
    let spaced = line.replace([';', '|', '"', '[', ']'], " ").replace(", ", " ");
    let mut fields: Vec<&str> = spaced.split_whitespace().collect();
    if let [only] = fields[..] {
        fields = only.split(',').filter(|field| !field.is_empty()).collect();
    }
    fields.iter().map(|field| field.trim_end_matches(',').replace(',', ".").parse().ok()).collect()
}
