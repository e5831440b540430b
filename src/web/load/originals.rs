//! Original files that come without being read: those in a project, and those that the user is asked for.

use std::collections::BTreeMap;

use js_sys::Uint8Array;

use super::batch::file_of;
use super::picked::PickedFile;
use super::preparing::bytes_of;
use crate::web::job::Pace;
use crate::web::review::{OriginalFile, OriginalFiles};
use hare_core::corpus::origin::fingerprint_of;
use hare_core::ids::Digest;
use hare_documents::limits::MAX_PART_BYTES;
use hare_formats::input::file::File;
use hare_formats::stored::originals;

/// `None` once something else was opened.
pub async fn in_project(project: &File, pace: &mut Pace) -> Option<OriginalFiles> {
    let mut pieces: BTreeMap<Digest, Vec<Uint8Array>> = BTreeMap::new();
    let keep = |piece: Option<(Digest, Vec<u8>)>| {
        if let Some((fingerprint, bytes)) = piece {
            pieces.entry(fingerprint).or_default().push(bytes[..].into());
        }
    };
    pace.each(originals::pieces(project).into_iter().flatten(), keep).await?;
    let mut files = OriginalFiles::new();
    for (fingerprint, pieces) in pieces {
        let size = pieces.iter().map(|piece| u64::from(piece.length())).sum();
        files.insert(fingerprint, OriginalFile { file: file_of(&project.name, pieces), size });
    }
    Some(files)
}

/// Whatever their names are now.
pub async fn fingerprinted(picked: Vec<PickedFile>) -> OriginalFiles {
    let mut files = OriginalFiles::new();
    for own in picked.into_iter().filter(|own| own.file.size() <= MAX_PART_BYTES as f64) {
        let Ok(content) = own.bytes().await else { continue };
        let file = file_of(&own.path, vec![content]);
        if let Ok(bytes) = bytes_of(&file) {
            files.insert(fingerprint_of(&bytes), OriginalFile { file, size: bytes.len() as u64 });
        }
    }
    files
}
