//! Which outputs HARE wrote, and whether they are still as it left them.
//!
//! Most formats have no place for a mark of ours, and a mark would outlive an edit. So the user's cache folder keeps a
//! digest of each output, under a digest of its path.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use super::paths::{is_stream, resolved};
use hare_model::pretrained::cache;

/// Receipts are spread over 256 folders, each of which keeps its latest.
const MOST_IN_FOLDER: usize = 256;
const GOLD: &str = " gold";

#[derive(Clone, Copy, PartialEq)]
pub enum Provenance {
    Unchanged,
    Changed,
    /// HARE did not write there, or not for this user on this machine.
    Unknown,
}

pub fn provenance(output: &Path) -> Provenance {
    match read(output) {
        Err(_) => Provenance::Unknown,
        Ok(receipt) if digest(output).is_ok_and(|digest| receipt.starts_with(&digest)) => Provenance::Unchanged,
        Ok(_) => Provenance::Changed,
    }
}

/// Whether what HARE last wrote there was gold, and no model's spans.
pub fn held_gold(output: &Path) -> bool {
    read(output).is_ok_and(|receipt| receipt.ends_with(GOLD))
}

/// Without a receipt a rerun only asks for consent, so a failure stops nothing.
pub fn issue(output: &Path) {
    let _ = digest(output).and_then(|digest| write(output, &digest));
}

/// For an output that was just written.
pub fn note_gold(output: &Path) {
    if !is_stream(output) {
        let _ = read(output).and_then(|digest| write(output, &(digest + GOLD)));
    }
}

fn place(output: &Path) -> io::Result<PathBuf> {
    let key = format!("{:.32x}", Sha256::digest(resolved(output)?.as_os_str().as_encoded_bytes()));
    let (folder, name) = key.split_at(2);
    Ok(cache::root().map_err(io::Error::other)?.join("outputs").join(folder).join(name))
}

fn read(output: &Path) -> io::Result<String> {
    fs::read_to_string(place(output)?)
}

fn write(output: &Path, receipt: &str) -> io::Result<()> {
    let place = place(output)?;
    let folder = place.parent().ok_or(io::ErrorKind::NotFound)?;
    fs::create_dir_all(folder)?;
    fs::write(&place, receipt)?;
    let mut receipts: Vec<_> = fs::read_dir(folder)?.flatten().collect();
    if receipts.len() > MOST_IN_FOLDER {
        receipts.sort_by_cached_key(|receipt| receipt.metadata().and_then(|found| found.modified()).ok());
        fs::remove_file(receipts[0].path())?;
    }
    Ok(())
}

/// Of a file, or of every name and file in a folder.
fn digest(output: &Path) -> io::Result<String> {
    let output = resolved(output)?;
    let mut hasher = Sha256::new();
    for entry in WalkDir::new(&output).sort_by_file_name() {
        let entry = entry?;
        let name = entry.path().strip_prefix(&output).map_err(io::Error::other)?;
        hasher.update(name.as_os_str().as_encoded_bytes());
        hasher.update([0]);
        if entry.file_type().is_file() {
            let length = io::copy(&mut File::open(entry.path())?, &mut hasher)?;
            hasher.update(length.to_le_bytes());
        }
    }
    Ok(format!("{:x}", hasher.finalize()))
}
