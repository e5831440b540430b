//! Tells a file that is added again from another that has its path.

use std::collections::{HashMap, HashSet};

use crate::input::file::File;
use hare_core::corpus::Document;
use hare_core::ids::Id;

/// Of a file's bytes, given a piece at a time. It has only to tell apart the files of one path, and quickly.
#[derive(Default)]
pub struct Checksum(flate2::Crc);

impl Checksum {
    pub fn add(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    pub fn finish(self) -> Id {
        Id(u64::from(self.0.amount()) << 32 | u64::from(self.0.sum()))
    }
}

/// The paths under which the files of a pile are listed.
#[derive(Default)]
pub struct FilePaths {
    /// By the path without its number, and the checksum.
    given: HashMap<(String, Id), String>,
    taken: HashSet<String>,
}

impl FilePaths {
    /// The path that the file has already, or else a free one, as in `scan.pdf #2`. A file with no checksum cannot be
    /// told from another, so it keeps its path and leaves it free.
    pub fn give(&mut self, path: &str, checksum: Option<Id>) -> String {
        let Some(checksum) = checksum else { return path.to_owned() };
        let plain = without_number(path);
        let given = self.given.entry((plain.to_owned(), checksum)).or_insert_with(|| {
            let mut free = path.to_owned();
            let mut number = 1;
            while !self.taken.insert(free.clone()) {
                number += 1;
                free = format!("{plain} #{number}");
            }
            free
        });
        given.clone()
    }
}

impl File {
    /// Its name, with the number that [`FilePaths`] gave it.
    pub fn listed_name(&self) -> &str {
        if self.checksum.is_some() { &self.path } else { &self.name }
    }

    /// Names this as the file of `document`, unless that knows its file. It is listed under `folder`, if one is given.
    pub fn sign(&self, document: &mut Document, folder: Option<&str>) {
        document.set_file(&self.name);
        let listed = folder.into_iter().chain([self.listed_name()]).collect::<Vec<_>>().join("/");
        let within = document.file().and_then(|file| file.strip_prefix(&self.name));
        if let Some(within) = within.filter(|_| listed != self.name) {
            document.set_listed_files(vec![format!("{listed}{within}")]);
        }
    }
}

fn without_number(path: &str) -> &str {
    path.rsplit_once(" #").filter(|(_, number)| number.parse::<usize>().is_ok()).map_or(path, |(plain, _)| plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn checksum(pieces: &[&str]) -> Id {
        let mut checksum = Checksum::default();
        pieces.iter().for_each(|piece| checksum.add(piece.as_bytes()));
        checksum.finish()
    }

    /// An empty content stands for one that is not known.
    #[track_caller]
    fn check(files: &[(&str, &str)], expected: &[&str]) {
        let mut paths = FilePaths::default();
        let give =
            |&(path, content): &(&str, &str)| paths.give(path, (!content.is_empty()).then(|| checksum(&[content])));
        assert_eq!(files.iter().map(give).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_checksum_follows_the_bytes_and_not_their_pieces() {
        assert_eq!(checksum(&["She ", "fell."]), checksum(&["She fell."]));
        assert_ne!(checksum(&["She felt."]), checksum(&["She fell."]));
    }

    #[test]
    fn another_file_gets_a_number_and_a_copy_does_not() {
        let files = [("a.pdf", "x"), ("a.pdf", "y"), ("a.pdf", "x"), ("a.pdf", "z"), ("a.pdf", "y"), ("b.pdf", "x")];
        check(&files, &["a.pdf", "a.pdf #2", "a.pdf", "a.pdf #3", "a.pdf #2", "b.pdf"]);
    }

    #[test]
    fn a_number_outlasts_the_file_before_it() {
        check(&[("a.pdf #2", "y"), ("a.pdf", "y"), ("a.pdf", "z")], &["a.pdf #2", "a.pdf #2", "a.pdf"]);
    }

    #[test]
    fn two_piles_that_numbered_their_files_join() {
        let files = [("a.pdf", "x"), ("a.pdf #2", "y"), ("a.pdf", "y"), ("a.pdf #2", "z")];
        check(&files, &["a.pdf", "a.pdf #2", "a.pdf #2", "a.pdf #3"]);
    }

    #[test]
    fn a_file_of_unknown_content_gives_way() {
        check(&[("a.pdf", ""), ("a.pdf", "x"), ("a.pdf", "")], &["a.pdf", "a.pdf", "a.pdf"]);
    }
}
