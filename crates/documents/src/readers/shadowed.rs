//! Of a zip's entries with one name, the `zip` crate shows only the last. Each of the others is cut out here as a zip
//! of its own. The layouts are those of sections 4.3.7, 4.3.12 and 4.3.16 of PKWARE's APPNOTE.

const RECORD_SIGNATURE: &[u8] = b"PK\x01\x02";
const RECORD_BYTES: usize = 46;
const LOCAL_HEADER_BYTES: usize = 30;

/// An entry's record in the central directory.
pub struct DirectoryRecord<'a> {
    /// Where it starts in the file.
    pub place: u64,
    bytes: &'a [u8],
}

/// The little-endian number of `width` bytes at `at`.
fn number(bytes: &[u8], at: usize, width: usize) -> Option<usize> {
    Some(bytes.get(at..)?.get(..width)?.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte)))
}

pub fn directory(zip: &[u8], mut place: u64) -> impl Iterator<Item = DirectoryRecord<'_>> {
    std::iter::from_fn(move || {
        let rest = zip.get(place as usize..).filter(|rest| rest.starts_with(RECORD_SIGNATURE))?;
        let [name, extra, comment] = [28, 30, 32].map(|at| number(rest, at, 2));
        let record = DirectoryRecord { place, bytes: rest.get(..RECORD_BYTES + name? + extra? + comment?)? };
        place += record.bytes.len() as u64;
        Some(record)
    })
}

impl DirectoryRecord<'_> {
    /// `start` is where the zip begins, after any program that unpacks it.
    pub fn as_zip(&self, zip: &[u8], start: u64) -> Option<Vec<u8>> {
        const PACKED_SIZE: usize = 20;
        const OFFSET: usize = 42;
        let local = zip.get(start as usize..)?.get(number(self.bytes, OFFSET, 4)?..)?;
        let header = LOCAL_HEADER_BYTES + number(local, 26, 2)? + number(local, 28, 2)?;
        let entry = local.get(..header.checked_add(number(self.bytes, PACKED_SIZE, 4)?)?)?;
        let mut record = self.bytes.to_vec();
        record[OFFSET..OFFSET + 4].fill(0);
        let [record_size, record_offset] = [record.len(), entry.len()].map(|size| (size as u32).to_le_bytes());
        let end_of_one_entry = b"PK\x05\x06\0\0\0\0\x01\0\x01\0";
        Some([entry, &record, end_of_one_entry, &record_size, &record_offset, &[0, 0]].concat())
    }
}
