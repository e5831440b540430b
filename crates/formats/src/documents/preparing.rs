//! Has a file made ready elsewhere, for a program that lacks the heavy readers. The page asks, and its worker answers.

use std::io::Read;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::extracted::{Prepared, file_in};
use super::{Extracted, Kind, Member};
use crate::ReadOptions;
use crate::input::encoding;
use crate::input::error::ReadError;
use crate::input::file::File;

/// What must be done to a file, with every option that bears on it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Need {
    Extract { kind: Kind, encoding: Option<String>, sheet: Option<String>, text_column: Option<String> },
    Unpack,
    Decode { encoding: Option<String> },
}

impl Need {
    /// `None` for a file that any program can read as it is.
    pub fn of(file: &File, reading: &ReadOptions) -> Option<Self> {
        let encoding = file.choices.encoding.clone().or(reading.encoding.clone());
        let ReadOptions { sheet, text_column, .. } = file.choices.over(reading);
        match Kind::of(file, reading) {
            Some(Kind::Zip) => Some(Self::Unpack),
            Some(kind @ Kind::Workbook) => Some(Self::Extract { kind, encoding: None, sheet, text_column }),
            Some(kind) => {
                let encoding = encoding.filter(|_| matches!(kind, Kind::Html | Kind::Markdown));
                Some(Self::Extract { kind, encoding, sheet: None, text_column: None })
            }
            None => needs_decoding(file, encoding.as_deref()).then_some(Self::Decode { encoding }),
        }
    }
}

fn needs_decoding(file: &File, named: Option<&str>) -> bool {
    let mut start = Vec::new();
    if let Ok(bytes) = file.unprepared().bytes() {
        let _ = bytes.take(3).read_to_end(&mut start);
    }
    match encoding::declared(&start) {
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

/// It travels beside the decoded text, or beside a zip's files laid end to end.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Made {
    Extracted(Extracted),
    /// Each file's name and length, or why it could not be unpacked.
    Unpacked(Vec<(String, Result<usize, String>)>),
    Decoded,
}

#[cfg(feature = "documents")]
pub fn fulfil(order: &Order, bytes: &[u8]) -> Result<(Made, Vec<u8>), ReadError> {
    let mut file = File::in_memory(&order.name, bytes);
    file.path.clone_from(&order.path);
    match order.need.clone() {
        Need::Extract { kind, encoding, sheet, text_column } => {
            let reading = ReadOptions { encoding, sheet, text_column, ..ReadOptions::default() };
            Ok((Made::Extracted(super::heavy::extract(&file, kind, &reading)?), Vec::new()))
        }
        Need::Unpack => {
            let mut lengths = Vec::new();
            let mut all = Vec::new();
            for Member { name, bytes } in super::heavy::unpack(&file)? {
                lengths.push((name, bytes.as_ref().map(Vec::len).map_err(String::clone)));
                all.extend(bytes.unwrap_or_default());
            }
            Ok((Made::Unpacked(lengths), all))
        }
        Need::Decode { encoding } => Ok((Made::Decoded, file.read_in(encoding.as_deref())?.into_string()?.into())),
    }
}

impl File {
    /// Attaches what [`fulfil`] gave.
    pub fn take_prepared(&mut self, need: Need, answer: Result<(Made, Vec<u8>), ReadError>) {
        self.prepared = Some(match answer {
            Ok((Made::Extracted(extracted), _)) => Prepared::Extracted(Arc::new(extracted)),
            Ok((Made::Unpacked(lengths), all)) => Prepared::Unpacked(members(self, lengths, &all)),
            Ok((Made::Decoded, text)) => Prepared::Decoded(text.into()),
            Err(error) => Prepared::Failed(error),
        });
        self.prepared_for = Some(need);
    }
}

fn members(zip: &File, lengths: Vec<(String, Result<usize, String>)>, mut rest: &[u8]) -> Vec<File> {
    let mut files = Vec::new();
    for (name, length) in lengths {
        let bytes = length.map(|length| rest.split_off(..length).unwrap_or_default().to_vec());
        files.push(file_in(zip, Member { name, bytes }));
    }
    files
}

#[cfg(all(test, feature = "documents"))]
mod tests {
    use std::io::{Cursor, Write};

    use super::*;
    use crate::input::source::read_all;

    fn prepare(file: &mut File, reading: &ReadOptions) {
        let Some(need) = Need::of(file, reading) else { return };
        let mut bytes = Vec::new();
        file.bytes().unwrap().read_to_end(&mut bytes).unwrap();
        let order = Order { need: need.clone(), name: file.name.clone(), path: file.path.clone() };
        file.take_prepared(need, fulfil(&order, &bytes));
        if let Some(Prepared::Unpacked(files)) = &mut file.prepared {
            for inner in files {
                prepare(inner, reading);
            }
        }
    }

    #[test]
    fn prepared_files_give_the_documents_that_they_give_when_read_here() {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in [("a.md", &b"# One\n\n*two*"[..]), ("b.txt", b"caf\xe9"), ("c.pdf", b"no PDF")] {
            zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(bytes).unwrap();
        }
        let files = vec![
            File::in_memory("more.zip", zip.finish().unwrap().into_inner()),
            File::in_memory("wide.txt", &b"\xff\xfeh\0i\0"[..]),
            File::in_memory("page.html", &b"<p>na\xefve</p>"[..]),
        ];
        let options = || ReadOptions { encoding: Some("windows-1252".to_owned()), ..ReadOptions::default() };
        let read = |files| {
            let reading = options();
            (read_all(files, Some("pile"), &reading).unwrap(), reading.account.entries())
        };

        let mut prepared = files.clone();
        for file in &mut prepared {
            prepare(file, &options());
            assert!(file.prepared.is_some());
        }
        let (scores, account) = read(prepared);
        let texts: Vec<&str> = scores.documents.iter().map(|scored| scored.document.text.trim()).collect();
        assert_eq!(texts, ["One\n\ntwo", "café", "naïve", "hi"]);
        assert_eq!((scores, account), read(files));
    }
}
