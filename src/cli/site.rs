//! The viewer as a folder for a file server.
//!
//! The folder may hold other things, such as a CNAME, so files are replaced one by one.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::output::{Content, Guard, Held, write_bytes, write_verbatim};
use super::page::{self, DATA_NAME, INDEX_NAME, Load, MODEL_NAME};
use super::progress;
use hare_core::scores::text_parts::{self, TextParts};

/// A large site's text, by part and then by document.
pub type TextApart = (TextParts, Vec<Vec<String>>);

/// Refuses to replace an input, or a file that no earlier export wrote.
pub fn check(folder: &Path, inside: &Load, mut guard: Guard) -> Result<()> {
    let is_own_site = Held::by(&folder.join(INDEX_NAME)) == Some(Held::Viewer);
    for (name, content) in page::site(inside.clone(), None)? {
        let path = folder.join(name);
        guard = guard.file(&path, Content::Bookkeeping)?;
        // The index is written last, so an export that was killed has none.
        let is_own = is_own_site || fs::read(&path).ok().is_none_or(|found| found == content);
        ensure!(is_own, "{} is not from a HARE site; choose another folder, or remove it first", path.display());
    }
    Ok(())
}

pub fn write(folder: &Path, inside: Load, apart: Option<TextApart>) -> Result<()> {
    let had_data = fs::read_to_string(folder.join(INDEX_NAME)).is_ok_and(|index| page::opens_data(&index));
    let mut written = Vec::new();
    if let Some((parts, texts)) = &apart {
        for (number, texts) in texts.iter().enumerate() {
            let name = parts.file_name(number);
            write_bytes(&folder.join(&name), &serde_json::to_vec(texts)?)?;
            written.push(name);
        }
    }
    for (name, content) in page::site(inside, apart.as_ref().map(|(parts, _)| parts))? {
        write_verbatim(&folder.join(name), &content)?;
        written.push(name.to_owned());
    }
    remove_earlier_text(folder, &written, had_data)
}

/// An earlier export's text or model must not be published with this one.
fn remove_earlier_text(folder: &Path, written: &[String], had_data: bool) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let path = folder.join(&name);
        if written.contains(&name) {
            continue;
        }
        if name.starts_with(text_parts::PREFIX) || name == MODEL_NAME || (name == DATA_NAME && had_data) {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        } else if name == DATA_NAME {
            progress::warn(format_args!("{} is no part of this site, but would be published with it", path.display()));
        }
    }
    Ok(())
}
