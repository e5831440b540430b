//! The kinds of output: what each may replace, and what it may be called.

use std::path::Path;

use anyhow::{Result, bail};

use super::held::Held;
use super::paths::inner_extension;
use crate::api::support::{inputs, progress};
use hare_documents::format::Kind;
use hare_formats::kd::bundle::CONFIDENCES;
use hare_formats::kd::files;
use hare_model::storage::{DESCRIPTION, WEIGHTS};

/// The extensions of text that tell a program how to read it.
const TELLING: [&str; 6] = ["json", "csv", "tsv", "txt", "html", "md"];

#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Scores,
    /// Documents in another tool's format.
    Corpus,
    /// CSV or TSV.
    Table,
    Workbook,
    Viewer,
    /// JSON that is neither scores nor a corpus.
    Json,
    /// Such as plain text, a picture or a report.
    Other,
}

/// What a folder that is replaced whole holds.
#[derive(Clone, Copy)]
pub enum FolderContent {
    Model,
    /// Texts, with or without brat's annotations.
    Texts,
    /// eHealth-KD's.
    Submission,
}

impl FolderContent {
    /// Whether such a folder may have a file with this path within it.
    pub(super) fn includes(self, name: &Path) -> bool {
        let file = inputs::named_file(name);
        match self {
            Self::Model => [DESCRIPTION, WEIGHTS].iter().any(|own| name == Path::new(own)),
            Self::Texts => file.has_suffix(&[".txt", ".ann", ".conf", ".stats_cache"]),
            Self::Submission => files::is_output(&file) || name == Path::new(CONFIDENCES),
        }
    }
}

impl Content {
    /// Whether this is a rerun of what wrote `held`, and not a slip in the output's name.
    pub(super) fn is_like(self, held: Held) -> bool {
        match self {
            Self::Scores => held == Held::Scores,
            Self::Corpus => matches!(held, Held::Corpus | Held::OtherJson),
            Self::Table => held == Held::Table,
            Self::Workbook => held == Held::Workbook,
            Self::Viewer => held == Held::Viewer,
            Self::Json => held == Held::OtherJson,
            Self::Other => held == Held::OtherPage,
        }
    }

    /// What it is written as, and the extensions that suit that, the usual one first.
    fn form(self) -> Option<(&'static str, &'static [&'static str])> {
        match self {
            Self::Scores | Self::Json => Some(("JSON", &["json"])),
            Self::Table => Some(("a table", &["csv", "tsv", "txt"])),
            Self::Viewer => Some(("a web page", &["html"])),
            Self::Corpus | Self::Workbook | Self::Other => None,
        }
    }

    /// Refuses a name under which nothing could open the output, and warns of one that only misleads.
    pub(super) fn check_name(self, path: &Path) -> Result<()> {
        let shown = path.display();
        let extension = inner_extension(path);
        let is_text = Kind::of_name(&shown.to_string()).is_none_or(|kind| matches!(kind, Kind::Markdown | Kind::Html));
        if !is_text && self != Self::Workbook {
            bail!("cannot write {shown}: this command writes no .{extension} files; tables are .csv, and scores .json");
        }
        if let Some((form, suitable)) = self.form()
            && TELLING.contains(&extension.as_str())
            && !suitable.contains(&extension.as_str())
        {
            progress::warn(format_args!("{shown} will hold {form}, so its name should end in .{}", suitable[0]));
        }
        Ok(())
    }
}
