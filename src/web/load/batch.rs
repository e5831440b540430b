//! Files as the readers take them. Their bytes stay in the browser's memory, and pass through wasm a piece at a time.

use std::collections::HashMap;
use std::io::{self, Read};

use js_sys::Uint8Array;
use send_wrapper::SendWrapper;

use super::choice::Choice;
use super::recogniser::ScannedFile;
use crate::web::review::{OriginalFiles, RememberedChoices};
use hare_documents::input::file::Prepared;
use hare_formats::ReadOptions;
use hare_formats::input::account::Account;
use hare_formats::input::choices::Choices;
use hare_formats::input::file::File;
use hare_formats::input::namesakes::FilePaths;
use hare_formats::input::notices::Notices;

/// Standoff annotations, which are read together with their texts.
const COMPANIONS: [&str; 2] = [".ann", ".knowtator.xml"];

/// One file of an opening, with each copy of it that was added again.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct FileAt {
    pub folder: Option<String>,
    pub path: String,
}

impl FileAt {
    pub fn full_path(&self) -> String {
        self.folder.as_ref().map_or_else(|| self.path.clone(), |folder| format!("{folder}/{}", self.path))
    }
}

/// One or more files that were chosen together, and their folder if they came as one.
#[derive(Clone)]
pub struct Batch {
    pub files: Vec<File>,
    pub folder: Option<String>,
    /// Whether their spans are predictions, and no gold.
    pub is_predicted: bool,
    /// The PDFs and pictures among them and within them, once they are prepared.
    pub originals: OriginalFiles,
    /// Those of these with pages that are yet to be recognised.
    pub scanned: Vec<ScannedFile>,
    /// Whether they are left out until then.
    pub holds_scans_back: bool,
    /// A file that was removed, by which a link still knows the folder.
    removed_first: Option<File>,
    /// What the user has said about how to read them.
    choices: Vec<Choice>,
    /// And about single files, by their paths.
    file_choices: HashMap<String, Choices>,
}

/// In lower case, and looking past `.gz`.
fn extension(file: &File) -> Option<String> {
    let name = file.name.to_lowercase();
    let (_, extension) = name.trim_end_matches(".gz").rsplit_once('.')?;
    Some(extension.to_owned())
}

impl Batch {
    pub fn new(first: File, folder: Option<String>) -> Self {
        Self {
            files: vec![first],
            folder,
            is_predicted: false,
            originals: OriginalFiles::new(),
            scanned: Vec::new(),
            holds_scans_back: false,
            removed_first: None,
            choices: Vec::new(),
            file_choices: HashMap::new(),
        }
    }

    /// That of the folder, or else of the first file.
    pub fn name(&self) -> String {
        self.folder.clone().unwrap_or_else(|| self.files[0].name.clone())
    }

    /// The file from which the alias of its folder is made: the first, as it was picked.
    pub fn known_by(&self) -> Option<&File> {
        self.files.iter().chain(&self.removed_first).min_by_key(|file| &file.name)
    }

    pub fn remove(&mut self, is_removed: impl Fn(&Self, &File) -> bool) {
        let (removed, kept): (Vec<File>, _) = self.files.iter().cloned().partition(|file| is_removed(self, file));
        self.files = kept;
        self.removed_first = removed.into_iter().chain(self.removed_first.take()).min_by(|a, b| a.name.cmp(&b.name));
    }

    pub fn full_path(&self, path: &str) -> String {
        self.place_of(path).full_path()
    }

    pub fn place_of(&self, path: &str) -> FileAt {
        FileAt { folder: self.folder.clone(), path: path.to_owned() }
    }

    /// Gives a number to each file that has the path of another.
    pub fn number_namesakes(&mut self, paths: &mut FilePaths) {
        let folder = self.full_path("");
        for file in &mut self.files {
            file.path = paths.give(&format!("{folder}{}", file.path), file.checksum).split_off(folder.len());
        }
    }

    /// Those within others too, once they are prepared.
    pub fn all_files(&self) -> Vec<&File> {
        let mut all: Vec<&File> = self.files.iter().collect();
        let mut next = 0;
        while let Some(&file) = all.get(next) {
            if let Some(Prepared::Read(contents)) = &file.prepared {
                all.extend(&contents.embedded);
            }
            next += 1;
        }
        all
    }

    /// The pages of a file that is held back.
    pub fn pages_to_come(&self) -> HashMap<&str, usize> {
        let held = self.scanned.iter().filter(|_| self.holds_scans_back);
        held.map(|own| (own.file.path.as_str(), own.pages.len())).collect()
    }

    pub fn choices_for(&self, file: &File) -> Choices {
        self.file_choices.get(&file.path).cloned().unwrap_or_default()
    }

    /// Takes up what was said of `file` on an earlier visit, unless something has been said since. Gives whether it did.
    pub fn recall(&mut self, file: &File, answers: &RememberedChoices) -> bool {
        let earlier = answers.of(&self.full_path(&file.path));
        let Some(earlier) = earlier.filter(|_| !self.file_choices.contains_key(&file.path)) else { return false };
        self.file_choices.insert(file.path.clone(), earlier);
        true
    }

    pub fn remember(&self, answers: &mut RememberedChoices) {
        for (path, choices) in &self.file_choices {
            answers.set(&self.full_path(path), choices);
        }
    }

    pub fn choose_for(&mut self, path: &str, choice: &Choice) {
        choice.apply_to_file(self.file_choices.entry(path.to_owned()).or_default());
    }

    /// With notices and an account of its own.
    pub fn options(&self, shared: &ReadOptions) -> ReadOptions {
        let mut options = ReadOptions {
            notices: Notices::default(),
            account: Account::default(),
            skips_bad_files: true,
            names_files: true,
            ..shared.clone()
        };
        for choice in &self.choices {
            choice.apply(&mut options);
        }
        options
    }

    /// Makes a choice about the file whose path `place` starts with. It holds for the whole of a folder. Among loose
    /// files it holds for those with the same extension, so the others are split off.
    pub fn with_choice(mut self, choice: Choice, place: &str) -> Vec<Self> {
        if let Choice::Sheet(_) = choice {
            let paths = self.all_files().into_iter().map(|file| file.path.clone());
            let path = paths.filter(|path| place.starts_with(path)).max_by_key(String::len);
            self.choose_for(&path.unwrap_or_default(), &choice);
            return vec![self];
        }
        let mut others = Self { files: Vec::new(), ..self.clone() };
        let is_one_corpus = self.folder.is_some() || self.files.iter().any(|file| file.has_suffix(&COMPANIONS));
        let named = self.files.iter().filter(|file| place.starts_with(&file.path)).max_by_key(|file| file.path.len());
        if !is_one_corpus && let Some(wanted) = named.map(extension) {
            others.files = self.files.extract_if(.., |file| extension(file) != wanted).collect();
        }
        self.choices.push(choice);
        [others, self].into_iter().filter(|batch| !batch.files.is_empty()).collect()
    }

    /// The files, each with its folder in its name.
    pub fn with_folder(&self) -> Vec<File> {
        let mut files = self.files.clone();
        if let Some(folder) = &self.folder {
            for file in &mut files {
                file.name = format!("{folder}/{}", file.name);
            }
        }
        files
    }
}

/// Removes the loose files that `is_wanted`, and gives them.
pub fn take_out(batches: &mut Vec<Batch>, is_wanted: impl Fn(&File) -> bool) -> Vec<File> {
    let mut taken = Vec::new();
    for batch in batches.iter_mut().filter(|batch| batch.folder.is_none()) {
        taken.extend(batch.files.extract_if(.., |file| is_wanted(file)));
    }
    batches.retain(|batch| !batch.files.is_empty());
    taken
}

/// A file must be `Send`, which JavaScript's arrays are not. The page has one thread, so they can be wrapped.
struct ChunkReader {
    /// What is left of the chunk being read.
    rest: SendWrapper<Uint8Array>,
    later: SendWrapper<std::vec::IntoIter<Uint8Array>>,
}

impl Read for ChunkReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.rest.length() == 0 {
            let Some(next) = self.later.next() else { return Ok(0) };
            *self.rest = next;
        }
        let count = self.rest.length().min(buffer.len() as u32);
        self.rest.subarray(0, count).copy_to(&mut buffer[..count as usize]);
        *self.rest = self.rest.subarray(count, self.rest.length());
        Ok(count as usize)
    }
}

pub fn file_of(name: &str, chunks: Vec<Uint8Array>) -> File {
    let chunks = SendWrapper::new(chunks);
    File::new(name.to_owned(), name.to_owned(), move || {
        let rest = SendWrapper::new(Uint8Array::new_with_length(0));
        let later = SendWrapper::new(Vec::clone(&chunks).into_iter());
        Ok(Box::new(ChunkReader { rest, later }))
    })
}
