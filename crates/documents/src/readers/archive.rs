//! Zip files, which Word and Excel files also are, unpacked within the limits.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io::{self, Cursor, Read};
use std::sync::Arc;

use zip::ZipArchive;
use zip::result::ZipError;

use super::shadowed;
use super::signatures::COMPOUND_FILE;
use crate::extracted::Member;
use crate::input::file::File;
use crate::limits::{MAX_ENTRIES, MAX_PART_BYTES, MAX_UNPACKED_BYTES};
use crate::refusal::Refusal;

const KIND: &str = "zip file";
/// Past its first 64 MiB, a zip may grow at most this many times, as a gzipped file may.
const MAX_INFLATION: u64 = 200;
/// Annotation tools put a zip for each annotator in a project's zip.
const MAX_NESTING: usize = 2;

pub struct Archive(ZipArchive<Cursor<Arc<[u8]>>>);

/// How much more may be unpacked.
struct Allowance {
    bytes: u64,
    entries: usize,
}

impl Allowance {
    fn for_file(bytes: &[u8]) -> Self {
        Self { bytes: (bytes.len() as u64 * MAX_INFLATION).clamp(64 << 20, MAX_UNPACKED_BYTES), entries: MAX_ENTRIES }
    }
}

fn refusal(error: ZipError) -> Refusal {
    match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => Refusal::Locked,
        other => Refusal::Damaged(other.to_string()),
    }
}

/// An encrypted Office file is a compound file with a stream of this name, which it spells in UTF-16.
pub fn is_encrypted_office(bytes: &[u8]) -> bool {
    let name: Vec<u8> = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes).collect();
    bytes.starts_with(COMPOUND_FILE) && memchr::memmem::find(bytes, &name).is_some()
}

impl Archive {
    /// Checks the sizes that the entries declare. `unpack` holds each to its word.
    fn open(bytes: Arc<[u8]>, kind: &'static str, allowance: &mut Allowance) -> Result<Self, Refusal> {
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(|_| Refusal::Invalid(kind))?;
        allowance.entries = allowance.entries.checked_sub(zip.len()).ok_or(Refusal::TooManyEntries)?;
        for index in 0..zip.len() {
            let size = zip.by_index_raw(index).map_err(refusal)?.size();
            allowance.bytes = allowance.bytes.checked_sub(size).ok_or(Refusal::UnpacksTooLarge)?;
        }
        Ok(Self(zip))
    }

    pub fn open_office(bytes: impl Into<Arc<[u8]>>, kind: &'static str) -> Result<Self, Refusal> {
        let bytes = bytes.into();
        if is_encrypted_office(&bytes) {
            return Err(Refusal::Locked);
        }
        let mut allowance = Allowance::for_file(&bytes);
        Self::open(bytes, kind, &mut allowance)
    }

    fn unpack(&mut self, index: usize, out: &mut impl io::Write) -> Result<(), Refusal> {
        let entry = self.0.by_index(index).map_err(refusal)?;
        let size = entry.size();
        if size > MAX_PART_BYTES {
            return Err(Refusal::UnpacksTooLarge);
        }
        let copied = io::copy(&mut entry.take(size + 1), out).map_err(|error| Refusal::Damaged(error.to_string()))?;
        if copied > size { Err(Refusal::Damaged("an entry is larger than it says".to_owned())) } else { Ok(()) }
    }

    fn bytes(&mut self, index: usize) -> Result<Vec<u8>, Refusal> {
        let mut bytes = Vec::new();
        self.unpack(index, &mut bytes)?;
        Ok(bytes)
    }

    pub fn part(&mut self, name: &str) -> Result<Option<Vec<u8>>, Refusal> {
        self.0.index_for_name(name).map(|index| self.bytes(index)).transpose()
    }

    /// For a file that a reader with no limits of its own is about to open.
    pub fn verify(&mut self) -> Result<(), Refusal> {
        (0..self.0.len()).try_for_each(|index| self.unpack(index, &mut io::sink()))
    }

    /// Its files in the order of its directory, under the names that they have there.
    fn files(&mut self, all: &[u8], allowance: &mut Allowance) -> Result<Vec<Member>, Refusal> {
        let mut by_place = BTreeMap::new();
        for index in 0..self.0.len() {
            let place = self.0.by_index_raw(index).map_err(refusal)?.central_header_start();
            by_place.insert(place, self.member(index)?);
        }
        for entry in shadowed::directory(all, self.0.central_directory_start()) {
            if let Entry::Vacant(place) = by_place.entry(entry.place) {
                let alone = entry.as_zip(all, self.0.offset());
                let alone = alone.ok_or_else(|| Refusal::Damaged("an entry lies outside the file".to_owned()))?;
                allowance.bytes = allowance.bytes.checked_sub(alone.len() as u64).ok_or(Refusal::UnpacksTooLarge)?;
                place.insert(Self::open(alone.into(), KIND, allowance)?.member(0)?);
            }
        }
        let is_file = |name: &str| !name.ends_with('/') && !name.is_empty() && !name.starts_with("__MACOSX/");
        Ok(by_place.into_values().filter(|member| is_file(&member.name)).collect())
    }

    fn member(&mut self, index: usize) -> Result<Member, Refusal> {
        let entry = self.0.by_index_raw(index).map_err(refusal)?;
        // Many programs write UTF-8 without saying so.
        let name = str::from_utf8(entry.name_raw()).unwrap_or(entry.name()).replace('\\', "/");
        drop(entry);
        let name = name.trim_start_matches("./").trim_start_matches('/').to_owned();
        Ok(Member { name, bytes: self.bytes(index).map_err(|refusal| refusal.to_string()) })
    }
}

/// Takes a folder that holds them all off their names.
fn strip_top_folder(files: &mut [Member]) {
    let top = files.first().and_then(|file| file.name.split_inclusive('/').next()).unwrap_or_default().to_owned();
    if top.ends_with('/') && files.iter().all(|file| file.name.starts_with(&top)) {
        for file in files {
            file.name.drain(..top.len());
        }
    }
}

/// The files in a zip. A zip within it becomes a folder.
pub fn read(bytes: Vec<u8>) -> Result<Vec<Member>, Refusal> {
    let mut allowance = Allowance::for_file(&bytes);
    members(bytes, 0, &mut allowance)
}

fn members(bytes: Vec<u8>, nesting: usize, allowance: &mut Allowance) -> Result<Vec<Member>, Refusal> {
    if nesting > MAX_NESTING {
        return Err(Refusal::NestedTooDeep);
    }
    let bytes: Arc<[u8]> = bytes.into();
    let mut files = Archive::open(bytes.clone(), KIND, allowance)?.files(&bytes, allowance)?;
    strip_top_folder(&mut files);
    let mut found = Vec::new();
    for Member { name, bytes } in files {
        let named = File::in_memory(&name, []);
        match bytes {
            Ok(bytes) if named.has_suffix(&[".zip"]) => match members(bytes, nesting + 1, allowance) {
                Ok(inner) => found.extend(
                    inner.into_iter().map(|member| Member { name: named.as_folder() + &member.name, ..member }),
                ),
                Err(refusal) => found.push(Member { name, bytes: Err(refusal.to_string()) }),
            },
            bytes => found.push(Member { name, bytes }),
        }
    }
    Ok(found)
}
