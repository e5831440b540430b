//! Has a file made ready elsewhere, for a program that lacks the heavy readers. The page asks, and its worker answers.

use serde::{Deserialize, Serialize};

use crate::Options;
use crate::containers::with_files;
use crate::extracted::{Extracted, Found, Member, Prose};
use crate::format::Kind;
use crate::input::encoding;
use crate::input::error::ReadError;
use crate::input::file::{File, Prepared};
use crate::input::need::Need;
use crate::readers::signatures::is_binary_workbook;

impl Need {
    /// `None` for a file that any program can read as it is.
    pub fn of(file: &File, reading: &Options) -> Option<Self> {
        let Options { encoding, sheet, text_columns, .. } = reading.clone();
        match Kind::of(file, reading.format) {
            Some(kind @ Kind::Workbook) => {
                let encoding = encoding.filter(|_| !file.start().is_some_and(|start| is_binary_workbook(&start)));
                Some(Self::Extract { kind, encoding, sheet, text_column: text_columns.into_iter().next() })
            }
            Some(kind) => {
                let encoding = encoding.filter(|_| matches!(kind, Kind::Html | Kind::Markdown | Kind::Mail));
                Some(Self::Extract { kind, encoding, sheet: None, text_column: None })
            }
            None => needs_decoding(file, encoding.as_deref()).then_some(Self::Decode { encoding }),
        }
    }
}

fn needs_decoding(file: &File, named: Option<&str>) -> bool {
    match encoding::declared(&file.start().unwrap_or_default()) {
        Some((declared, _)) => declared != encoding::UTF8,
        None => named.is_some() && !file.is_always_utf8(),
    }
}

/// It travels beside the file's bytes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Order {
    pub need: Need,
    pub name: String,
    pub path: String,
}

/// It travels beside the decoded text, or beside the embedded files laid end to end.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Made {
    Read {
        extracted: Option<Box<Extracted>>,
        /// Each file's name and length, or why it could not be taken out.
        embedded: Vec<(String, Result<usize, String>)>,
    },
    Decoded,
}

/// What [`fulfil`] gives: what was made, and the bytes that travel beside it.
pub type Delivery = Result<(Made, Vec<u8>), ReadError>;

#[cfg(feature = "heavy")]
pub fn fulfil(order: &Order, bytes: &[u8], scans: &mut crate::transcript::Scans) -> Delivery {
    let mut file = File::in_memory(&order.name, bytes);
    file.path.clone_from(&order.path);
    match order.need.clone() {
        Need::Extract { kind, encoding, sheet, text_column } => {
            let reading =
                Options { encoding, sheet, text_columns: text_column.into_iter().collect(), ..Options::default() };
            let Found { extracted, embedded: members } = crate::heavy::extract(&file, kind, &reading, scans)?;
            let mut embedded = Vec::new();
            let mut all = Vec::new();
            for Member { name, bytes } in members {
                embedded.push((name, bytes.as_ref().map(Vec::len).map_err(String::clone)));
                all.extend(bytes.unwrap_or_default());
            }
            Ok((Made::Read { extracted: extracted.map(Box::new), embedded }, all))
        }
        Need::Decode { encoding } => Ok((Made::Decoded, file.read_in(encoding.as_deref())?.into_string()?.into())),
    }
}

/// Puts a text that was stored in place of what the reader makes of its file today. The files within it stay, and
/// so do a workbook's other sheets.
pub fn with_stored(delivery: Delivery, stored: Extracted) -> Delivery {
    let (today, embedded, bytes) = match delivery {
        Ok((Made::Read { extracted, embedded }, bytes)) => (extracted.map(|boxed| *boxed), embedded, bytes),
        _ => (None, Vec::new(), Vec::new()),
    };
    let extracted = match (today, stored) {
        (Some(Extracted::Workbook(mut workbook)), Extracted::Sheet(stored)) => {
            match workbook.sheets.iter_mut().find(|sheet| sheet.name == stored.name) {
                Some(sheet) => *sheet = stored,
                None => workbook.sheets.insert(0, stored),
            }
            Extracted::Workbook(workbook)
        }
        // An earlier HARE stored neither.
        (Some(Extracted::Prose(today)), Extracted::Prose(stored)) => {
            Extracted::Prose(Prose { fingerprint: today.fingerprint, page_labels: today.page_labels, ..stored })
        }
        (_, stored) => stored,
    };
    Ok((Made::Read { extracted: Some(Box::new(extracted)), embedded }, bytes))
}

impl File {
    pub fn take_prepared(&mut self, need: Need, delivery: Delivery) {
        let prepared = delivery.and_then(|(made, bytes)| match made {
            Made::Read { extracted, embedded } => {
                let extracted = extracted.map(|boxed| *boxed);
                with_files(self, Found { extracted, embedded: members(embedded, &bytes) }).map(Prepared::Read)
            }
            Made::Decoded => Ok(Prepared::Decoded(bytes.into())),
        });
        self.prepared = Some(prepared.unwrap_or_else(Prepared::Failed));
        self.prepared_for = Some(need);
    }
}

fn members(lengths: Vec<(String, Result<usize, String>)>, mut rest: &[u8]) -> Vec<Member> {
    let mut members = Vec::new();
    for (name, length) in lengths {
        let bytes = length.map(|length| rest.split_off(..length).unwrap_or_default().to_vec());
        members.push(Member { name, bytes });
    }
    members
}
