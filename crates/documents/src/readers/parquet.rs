//! Parquet, through the `parquet` crate's reader of rows. Native only, since one of its codecs is written in C.

use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use serde_json::Value;

use crate::extracted::{Extracted, Row, Sheet};
use crate::limits::{MAX_CELLS, MAX_UNPACKED_BYTES};
use crate::refusal::Refusal;

/// A file with a list under one of these names is a labelled data set, and reads as its JSON Lines would.
const GOLD_COLUMNS: [&str; 7] = ["tokens", "ner_tags", "label", "labels", "spans", "entities", "annotations"];

fn refusal(error: ParquetError) -> Refusal {
    Refusal::Damaged(error.to_string())
}

pub fn read(bytes: Vec<u8>) -> Result<Extracted, Refusal> {
    if !bytes.ends_with(b"PAR1") {
        return Err(if bytes.ends_with(b"PARE") { Refusal::Locked } else { Refusal::Invalid("Parquet file") });
    }
    let reader = SerializedFileReader::new(bytes::Bytes::from(bytes)).map_err(refusal)?;
    let groups = reader.metadata().row_groups();
    let schema = reader.metadata().file_metadata().schema();
    let declared = |size: i64| u128::from(size.unsigned_abs());
    if groups.iter().map(|group| declared(group.total_byte_size())).sum::<u128>() > MAX_UNPACKED_BYTES.into() {
        return Err(Refusal::UnpacksTooLarge);
    }
    let count: u128 = groups.iter().map(|group| declared(group.num_rows())).sum();
    if count * schema.get_fields().len().max(1) as u128 > MAX_CELLS as u128 {
        return Err(Refusal::TooManyCells);
    }
    let has_gold = schema.get_fields().iter().any(|field| field.is_group() && GOLD_COLUMNS.contains(&field.name()));
    let header = schema.get_fields().iter().map(|field| field.name().to_owned()).collect();
    let mut rows = vec![Row { line: 1, cells: header }];
    let mut lines = String::new();
    // A dictionary can repeat one long text in every row.
    let mut size = 0;
    for record in reader.get_row_iter(None).map_err(refusal)? {
        let record = record.map_err(refusal)?;
        if has_gold {
            lines.push_str(&format!("{}\n", record.to_json_value()));
        } else {
            let cells: Vec<String> = record.into_columns().into_iter().map(|(_, field)| text_of(field)).collect();
            size += cells.iter().map(String::len).sum::<usize>();
            rows.push(Row { line: rows.len() + 1, cells });
        }
        if (size + lines.len()) as u64 > MAX_UNPACKED_BYTES {
            return Err(Refusal::UnpacksTooLarge);
        }
    }
    Ok(if has_gold { Extracted::JsonLines(lines) } else { Extracted::Sheet(Sheet { rows, ..Sheet::default() }) })
}

fn text_of(field: Field) -> String {
    match field {
        Field::Str(text) => text,
        // Some writers do not mark their strings as such.
        Field::Bytes(bytes) if bytes.as_utf8().is_ok() => bytes.as_utf8().unwrap_or_default().to_owned(),
        other => match other.to_json_value() {
            Value::Null => String::new(),
            Value::String(text) => text,
            value => value.to_string(),
        },
    }
}
