//! The viewer as a folder for a file server.
//!
//! The folder may hold other things, such as a CNAME, so files are replaced one by one.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::output::{Folder, Guard, Held};
use super::page::{self, DATA_NAME, INDEX_NAME, Load, MODEL_NAME};
use super::progress;
use crate::api::support::lazy_part::compressed;
use hare_core::scores::text_parts::{self, TextParts};

/// A large site's text, by part and then by document.
pub type TextApart = (TextParts, Vec<Vec<String>>);

/// Refuses to replace an input, or a file that is not as an earlier export left it.
pub fn check(folder: &Path, inside: &Load, mut guard: Guard) -> Result<()> {
    let is_own_site = Held::by(&folder.join(INDEX_NAME)) == Some(Held::Viewer);
    for (name, content) in page::site(inside.clone(), None)? {
        let path = folder.join(name);
        // The index is written last, so an export that was killed has none.
        guard = guard.side_file(&path, || is_own_site || fs::read(&path).is_ok_and(|found| found == content))?;
    }
    Ok(())
}

pub fn write(folder: &Path, inside: Load, apart: Option<TextApart>) -> Result<()> {
    let staged = Folder::within(folder)?;
    let mut names = Vec::new();
    if let Some((parts, texts)) = &apart {
        for (number, texts) in texts.iter().enumerate() {
            let name = parts.file_name(number);
            staged.add(&name, &compressed(&serde_json::to_vec(texts)?)?)?;
            names.push(name);
        }
    }
    for (name, content) in page::site(inside, apart.as_ref().map(|(parts, _)| parts))? {
        staged.add(name, &content)?;
        names.push(name.to_owned());
    }
    staged.finish_by_file(&names, &outdated(folder, &names)?)
}

/// An earlier export's text or model must not be published with this one.
fn outdated(folder: &Path, written: &[String]) -> Result<Vec<PathBuf>> {
    let index = fs::read_to_string(folder.join(INDEX_NAME)).unwrap_or_default();
    let had_data = page::opens_data(&index);
    let earlier_parts = page::listed_parts(&index);
    let mut outdated = Vec::new();
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let path = folder.join(&name);
        if written.contains(&name) {
            continue;
        }
        let was_part = name == MODEL_NAME || earlier_parts.contains(&name.as_str());
        if name.starts_with(text_parts::PREFIX) || was_part || (name == DATA_NAME && had_data) {
            outdated.push(path);
        } else if name == DATA_NAME {
            progress::warn(format_args!("{} is no part of this site, but would be published with it", path.display()));
        }
    }
    Ok(outdated)
}
