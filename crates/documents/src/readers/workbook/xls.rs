//! The number formats of an `.xls` file's cells, from its BIFF8 records as [MS-XLS] describes them.

use std::collections::HashMap;
use std::io::{Cursor, Read};

const FORMULA: u16 = 0x0006;
const BOUND_SHEET: u16 = 0x0085;
const MUL_RK: u16 = 0x00bd;
const XF: u16 = 0x00e0;
const NUMBER: u16 = 0x0203;
const RK: u16 = 0x027e;
const FORMAT: u16 = 0x041e;
/// The formats that no file spells out, as far as they change how a number reads.
const BUILT_IN: [(u16, &str); 2] = [(9, "0%"), (10, "0.00%")];

#[derive(Default)]
pub struct Formats {
    codes: HashMap<u16, String>,
    /// The number of each style's format.
    styles: Vec<u16>,
    /// The number of a cell's format, by sheet, row and column.
    cells: HashMap<(usize, usize, usize), u16>,
}

fn word(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

/// After its length, a string says whether its characters have two bytes or one.
fn string(bytes: &[u8]) -> Option<String> {
    let (flags, characters) = bytes.get(2..)?.split_first()?;
    if flags & 1 == 0 {
        return Some(characters.iter().copied().map(char::from).collect());
    }
    let units: Vec<u16> = characters.chunks(2).filter_map(|pair| word(pair, 0)).collect();
    String::from_utf16(&units).ok()
}

impl Formats {
    /// `None` for the older versions, whose stream has another name.
    pub fn read(file: &[u8]) -> Option<Self> {
        let mut stream = Vec::new();
        let mut container = cfb::CompoundFile::open(Cursor::new(file)).ok()?;
        container.open_stream("Workbook").ok()?.take(file.len() as u64).read_to_end(&mut stream).ok()?;
        let mut formats = Self { codes: BUILT_IN.map(|(id, code)| (id, code.to_owned())).into(), ..Self::default() };
        let mut sheets_by_start = HashMap::new();
        let mut sheet = 0;
        let mut at = 0;
        while let (Some(kind), Some(length)) = (word(&stream, at), word(&stream, at + 2)) {
            let Some(record) = stream.get(at + 4..at + 4 + usize::from(length)) else { break };
            sheet = sheets_by_start.get(&at).copied().unwrap_or(sheet);
            if let (BOUND_SHEET, Some(start)) = (kind, record.first_chunk()) {
                sheets_by_start.insert(u32::from_le_bytes(*start) as usize, sheets_by_start.len());
            }
            formats.add(kind, record, sheet);
            at += 4 + record.len();
        }
        Some(formats)
    }

    /// A record that is too short is passed over.
    fn add(&mut self, kind: u16, record: &[u8], sheet: usize) -> Option<()> {
        let cell_count = match kind {
            FORMAT => return self.codes.insert(word(record, 0)?, string(record.get(2..)?)?).map(drop),
            XF => {
                self.styles.push(word(record, 2)?);
                return Some(());
            }
            NUMBER | RK | FORMULA => 1,
            MUL_RK => record.len().checked_sub(6)? / 6,
            _ => return None,
        };
        let row = usize::from(word(record, 0)?);
        let first_column = usize::from(word(record, 2)?);
        for index in 0..cell_count {
            let format = *self.styles.get(usize::from(word(record, 4 + 6 * index)?))?;
            if self.codes.contains_key(&format) {
                self.cells.insert((sheet, row, first_column + index), format);
            }
        }
        Some(())
    }

    pub fn of(&self, sheet: usize, row: usize, column: usize) -> Option<&str> {
        self.codes.get(self.cells.get(&(sheet, row, column))?).map(String::as_str)
    }
}
