//! What has been opened in this tab, so that Back and Forward can return to it.

use super::batch::Batch;
use super::contents::Contents;
use super::finder::Finder;
use super::read::Remark;
use crate::web::job::Shared;
use crate::web::link::Link;
use crate::web::review::OriginalFiles;
use crate::web::state::Opened;

/// The latest opening is always kept. Earlier ones are, up to these limits.
const MOST_OPENINGS: usize = 8;
const MOST_TEXT_BYTES: usize = 100_000_000;

/// Where documents came from, as a link says it.
#[derive(Clone, Default, PartialEq)]
pub struct Origin {
    pub data: Option<String>,
    pub file: Option<String>,
    pub added: Vec<String>,
}

impl Origin {
    pub fn of(link: &Link) -> Self {
        Self { data: link.data.clone(), file: link.file.clone(), added: link.added.clone() }
    }

    /// Whether this is `other`, or `other` before some files were added.
    pub fn is_part_of(&self, other: &Self) -> bool {
        self.data == other.data && self.file == other.file && self.added.iter().all(|name| other.added.contains(name))
    }
}

#[derive(Clone)]
pub struct Opening {
    /// Tells apart openings of files with the same name.
    pub id: String,
    /// The id of the first opening, where this one was made from that by adding, removing or scoring files.
    pub project: String,
    pub origin: Origin,
    /// They are read again beside any that are added.
    pub batches: Vec<Batch>,
    /// The model that scored them.
    pub finder: Option<Finder>,
    pub opened: Shared<Opened>,
    pub remarks: Vec<Remark>,
    pub contents: Shared<Contents>,
    /// The files that its projects hold.
    pub kept_originals: OriginalFiles,
}

impl Opening {
    fn text_bytes(&self) -> usize {
        self.opened.documents.iter().map(|scored| scored.document.text.len()).sum()
    }
}

/// The oldest first.
#[derive(Default)]
pub struct Openings {
    kept: Vec<Opening>,
    made: usize,
}

impl Openings {
    pub fn next_id(&mut self) -> String {
        self.made += 1;
        self.made.to_string()
    }

    pub fn keep(&mut self, opening: Opening) {
        while self.kept.len() >= MOST_OPENINGS || self.text_bytes() > MOST_TEXT_BYTES {
            self.kept.remove(0);
        }
        self.kept.push(opening);
    }

    fn text_bytes(&self) -> usize {
        self.kept.iter().map(Opening::text_bytes).sum()
    }

    /// The one that an entry in history was made on. For an entry that remembers none, the latest that has the most
    /// of what its link names.
    pub fn find(&self, wanted: &Origin, id: Option<&str>) -> Option<&Opening> {
        let mut candidates = self.kept.iter().filter(|opening| opening.origin.is_part_of(wanted));
        match id {
            Some(id) => candidates.find(|opening| opening.id == id),
            None => candidates.max_by_key(|opening| opening.origin.added.len()),
        }
    }
}
