//! What became of each file of an opening, and how its tables start.

use std::collections::HashMap;

use super::batch::{Batch, FileAt};
use crate::web::review::VectorLines;
use hare_core::report::table::Table;
use hare_formats::ReadOptions;
use hare_formats::input::account::{self, Entry};
use hare_formats::input::namesakes::FilePaths;
use hare_formats::input::remedy::Remedy;
use hare_formats::stored::project;
use hare_review::project::OpenedFile;

#[derive(Clone, Default)]
pub struct Contents {
    /// Each path starts with its folder's name.
    pub entries: Vec<Entry>,
    places: Vec<FileAt>,
    /// Where each path is among the entries.
    rows: HashMap<String, usize>,
    /// By the paths of the files that wait for them.
    pages_to_come: HashMap<String, usize>,
    /// Each project's path, and the files that it was made from.
    projects: Vec<(String, Vec<OpenedFile>)>,
    /// How many times a file held a document that was in the pile already.
    pub repeated: usize,
    /// Those that the projects hold.
    pub vectors: Vec<VectorLines>,
}

impl Contents {
    /// A file that was added again keeps one entry.
    pub fn add(&mut self, batch: &Batch, options: &ReadOptions) {
        let to_come = batch.pages_to_come().into_iter();
        self.pages_to_come.extend(to_come.map(|(path, pages)| (batch.full_path(path), pages)));
        let checksums: HashMap<_, _> = batch.files.iter().map(|file| (&file.path, file.checksum)).collect();
        for mut entry in options.account.entries() {
            let place = batch.place_of(&entry.path);
            entry.path = place.full_path();
            // In a folder, the next file of this path is this one mended. A loose one may come from anywhere.
            let gives_way = batch.folder.is_some() && !entry.is_read() && !self.pages_to_come.contains_key(&entry.path);
            entry.checksum = checksums.get(&place.path).copied().flatten().filter(|_| !gives_way);
            let row = *self.rows.entry(entry.path.clone()).or_insert(self.entries.len());
            if row == self.entries.len() {
                self.places.push(place);
                self.entries.push(entry);
            } else if !self.entries[row].is_read() {
                self.entries[row] = entry;
            }
        }
    }

    /// Those of the files, and of the files that the projects were made from.
    pub fn file_paths(&self) -> FilePaths {
        let mut paths = FilePaths::default();
        let stored = self.projects.iter().flat_map(|(_, files)| files).map(|file| (&file.path, file.checksum));
        for (path, checksum) in self.entries.iter().map(|entry| (&entry.path, entry.checksum)).chain(stored) {
            paths.give(path, checksum);
        }
        paths
    }

    pub fn add_project(&mut self, path: String, files: Vec<OpenedFile>) {
        self.projects.push((path, files));
    }

    /// The files that the opened projects were made from, and how many of them were skipped.
    pub fn projects_table(&self) -> (Table, usize) {
        let mut files = project::all_files(Vec::new(), self.projects.clone());
        hare_core::corpus::sorting::sort_by_key(&mut files, |file| file.is_read);
        let row = |file: &OpenedFile| {
            let outcome = if file.is_read { "read" } else { "skipped" };
            vec![file.path.as_str().into(), outcome.into(), file.documents.into(), file.note.as_str().into()]
        };
        let table = Table::new(["file", "outcome", "documents", "note"]).with_rows(files.iter().map(row));
        (table, files.iter().filter(|file| !file.is_read).count())
    }

    /// For a report or a project.
    pub fn opened_files(&self) -> Vec<OpenedFile> {
        let mut files = project::all_files(self.entries.clone(), self.projects.clone());
        for file in files.iter_mut().filter(|file| !file.is_read) {
            file.pages_to_come = self.pages_to_come.get(&file.path).copied().unwrap_or(0);
        }
        files
    }

    pub fn skipped(&self) -> usize {
        self.entries.iter().filter(|entry| !entry.is_read()).count() - self.awaiting_recognition()
    }

    /// The skipped files, with those that the opened projects were made without.
    pub fn unread(&self) -> usize {
        self.opened_files().iter().filter(|file| !file.is_read && file.pages_to_come == 0).count()
    }

    pub fn awaiting_recognition(&self) -> usize {
        self.entries.iter().filter(|entry| !entry.is_read() && self.pages_to_come.contains_key(&entry.path)).count()
    }

    pub fn read_in_part(&self) -> usize {
        self.entries.iter().filter(|entry| entry.is_read_in_part()).count()
    }

    /// The skipped files first, and then those that were read in part.
    pub fn table(&self) -> Table {
        let mut entries = self.entries.clone();
        hare_core::corpus::sorting::sort_by_key(&mut entries, |entry| (entry.is_read(), !entry.is_read_in_part()));
        account::table(entries)
    }

    /// The skipped files that one answer would bring in.
    pub fn remedies(&self) -> Vec<(Remedy, Vec<FileAt>)> {
        let mut remedies: Vec<(Remedy, Vec<FileAt>)> = Vec::new();
        for (entry, place) in self.entries.iter().zip(&self.places) {
            let Some(remedy) = entry.remedy().filter(|remedy| is_for_one_file(remedy)) else { continue };
            match remedies.iter_mut().find(|(known, _)| known == remedy) {
                Some((_, places)) => places.push(place.clone()),
                None => remedies.push((remedy.clone(), vec![place.clone()])),
            }
        }
        remedies
    }
}

fn is_for_one_file(remedy: &Remedy) -> bool {
    use Remedy::{NameEncoding, NameIdColumn, NameSheet, NameTextColumn, NameTextKey, NumberRows};
    matches!(
        remedy,
        NumberRows | NameEncoding | NameTextColumn { .. } | NameTextKey { .. } | NameIdColumn { .. } | NameSheet { .. }
    )
}
