//! Checks a command's outputs before the work: that they can be written, and that nothing is lost by it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use same_file::{Handle, is_same_file};
use walkdir::WalkDir;

use super::consent::Consent;
use super::content::{Content, FolderContent};
use super::held::Held;
use super::paths::{is_standard_stream, is_stream, resolved};
use crate::api::support::inputs;
use hare_formats::ReadOptions;
use hare_formats::input::account::Outcome;
use hare_formats::input::source::Source;
use hare_model::storage::DESCRIPTION;

/// A command that takes reading options gets one from them, as in
/// `args.read.guard(&args.corpus)?.file(&args.output, Content::Scores)?;`.
pub struct Guard {
    inputs: Vec<PathBuf>,
    /// Resolved.
    outputs: Vec<PathBuf>,
    consent: Consent,
}

impl Guard {
    /// `inputs` are the files and folders that the command reads.
    pub fn new(inputs: impl IntoIterator<Item = impl AsRef<Path>>, consent: Consent) -> Self {
        let inputs = inputs.into_iter().map(|path| path.as_ref().to_owned()).collect();
        Self { inputs, outputs: Vec::new(), consent }
    }

    pub fn without_inputs(consent: Consent) -> Self {
        Self::new(None::<&Path>, consent)
    }

    /// Checks a file that the command will write, if there is one.
    pub fn file<'a>(mut self, path: impl Into<Option<&'a PathBuf>>, content: Content) -> Result<Self> {
        let Some(path) = path.into().filter(|path| !is_stream(path)) else { return Ok(self) };
        if let Some(earlier) = self.claim_file(path)? {
            let held = Held::by(&earlier);
            if let Some(held) = held.filter(|&held| !content.is_like(held)) {
                self.consent.require(path, &format!("holds {held}"))?;
            }
            self.consent.require_unless_own(path, || held.is_some_and(|held| held.looks_own(&earlier)))?;
        }
        content.check_name(path)?;
        Ok(self)
    }

    /// Checks a file whose name the command chooses. `looks_own` decides where HARE has no record of it.
    pub fn side_file(mut self, path: &Path, looks_own: impl FnOnce() -> bool) -> Result<Self> {
        if self.claim_file(path)?.is_some() {
            self.consent.require_unless_own(path, looks_own)?;
        }
        Ok(self)
    }

    /// Checks a folder that the command will replace whole. Even consent does not remove files of another kind.
    pub fn folder(mut self, path: &Path, content: FolderContent) -> Result<Self> {
        let shown = path.display();
        ensure!(!is_stream(path), "{shown} cannot hold a folder; choose another output");
        let output = self.claim(path)?;
        let is_within = |input: &&PathBuf| input.canonicalize().is_ok_and(|input| input.starts_with(&output));
        if let Some(input) = self.inputs.iter().find(is_within) {
            bail!("writing {shown} would replace the input {}; choose another output", input.display());
        }
        ensure!(!output.is_file(), "{shown} cannot hold a folder; choose another output");
        if !output.exists() {
            return Ok(self);
        }
        let mut is_empty = true;
        for entry in WalkDir::new(&output).min_depth(1).sort_by_file_name() {
            let entry = entry?;
            if !entry.file_type().is_dir() {
                let name = entry.path().strip_prefix(&output)?;
                ensure!(content.includes(name), "{shown} already holds {name:?}; choose a new or empty folder");
                is_empty = false;
            }
        }
        if !is_empty {
            self.consent.require_unless_own(path, || Held::by(&output.join(DESCRIPTION)) == Some(Held::Model))?;
        }
        Ok(self)
    }

    /// Gives the resolved path if there is something to lose there.
    fn claim_file(&mut self, path: &Path) -> Result<Option<PathBuf>> {
        let shown = path.display();
        let output = self.claim(path)?;
        let names_folder = output.is_dir() || shown.to_string().ends_with(std::path::is_separator);
        ensure!(!names_folder, "cannot write {shown}: it is a folder; name a file");
        let Ok(earlier) = output.metadata() else { return Ok(None) };
        for input in &self.inputs {
            ensure!(!reads(input, &output), "{shown} is one of this command's inputs; choose another output");
        }
        Ok((earlier.len() > 0).then_some(output))
    }

    /// Gives the resolved path, once it is known to be free and writable.
    fn claim(&mut self, path: &Path) -> Result<PathBuf> {
        let failure = || format!("cannot write {}", path.display());
        let output = resolved(path).with_context(failure)?;
        for other in &self.outputs {
            let overlap = other.starts_with(&output) || output.starts_with(other);
            ensure!(!overlap, "{} is taken by another output of this command", path.display());
        }
        let nearest = output.ancestors().skip(1).find(|folder| folder.exists()).with_context(failure)?;
        ensure!(nearest.is_dir(), "{}: {} is not a folder", failure(), nearest.display());
        tempfile::tempfile_in(nearest).with_context(failure)?;
        self.outputs.push(output.clone());
        Ok(output)
    }
}

/// Whether reading `input` reads `file`, by any name.
fn reads(input: &Path, file: &Path) -> bool {
    if is_standard_stream(input) {
        return Handle::stdin().is_ok_and(|stdin| Handle::from_path(file).is_ok_and(|file| file == stdin));
    }
    if input.is_dir() {
        return folder_reads(input, file);
    }
    inputs::with_companions(input).iter().any(|read| is_same(Path::new(&read.path), file))
}

/// A folder of texts may also hold the scores that were made of it, which are no part of its corpus.
fn folder_reads(folder: &Path, file: &Path) -> bool {
    let mut names = inputs::files_under(folder).unwrap_or_default();
    names.retain(|found| is_same(Path::new(&found.path), file));
    if names.is_empty() {
        return false;
    }
    let reading = ReadOptions::default();
    let Ok(sources) = inputs::sources(&[folder.to_owned()], &reading) else { return true };
    if matches!(sources[..], [Source::Folder(_)]) && Held::by(file) == Some(Held::Scores) {
        return false;
    }
    let mut entries = reading.account.entries();
    entries.retain(|entry| names.iter().any(|name| name.path == entry.path));
    entries.iter().any(|entry| !matches!(entry.outcome, Outcome::Skipped { .. }))
}

fn is_same(a: &Path, b: &Path) -> bool {
    // The comparison opens both, which for a pipe would wait for its writer.
    let size = |path: &Path| path.metadata().ok().filter(|found| found.is_file()).map(|found| found.len());
    size(a).is_some_and(|length| size(b) == Some(length)) && is_same_file(a, b).unwrap_or(false)
}
