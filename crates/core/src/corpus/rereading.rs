//! Marks know a document by its text, and an earlier release may have read another text from the same file. A document
//! that has marks keeps the text that they are on.

use std::borrow::Cow;
use std::collections::HashSet;

use super::Document;
use super::earlier::{Earlier, EarlierText, Undoing, offsets_undone, undone};
use crate::ids::Digest;

/// What a user can do where marks are on a text that no reader gives any more.
pub const HOW_TO_RECOVER: &str = "if they are on PDF, Word or HTML files that an earlier HARE read, open those files \
    and the marks in that HARE and save a project, which holds the texts";

/// Of a stored text's words, the share that a new reading of its file has too.
const SHARED_WORDS: f64 = 0.8;

impl Document {
    /// For a reader that knows what an earlier release made of the same record. Call it once the text is final.
    pub fn add_earlier_text(&mut self, text: &str) {
        if text == self.text || text.trim().is_empty() || self.earlier_texts().any(|known| known == text) {
            return;
        }
        self.earlier.texts.push(match self.text.strip_suffix(text) {
            Some(head) => EarlierText::Tail(head.len()),
            None => EarlierText::Other(text.to_owned()),
        });
    }

    /// For a reader that can only guess. A wrong guess does no harm, since no mark has its digest.
    pub fn add_undoing(&mut self, undoing: Undoing) {
        self.earlier.texts.push(EarlierText::Undone(undoing));
    }

    pub fn earlier_texts(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.earlier.texts.iter().filter_map(|earlier| self.text_of(earlier))
    }

    fn text_of<'a>(&'a self, earlier: &'a EarlierText) -> Option<Cow<'a, str>> {
        match earlier {
            EarlierText::Tail(start) => self.text.get(*start..).map(Cow::from),
            EarlierText::Other(text) => Some(text.into()),
            EarlierText::Undone(undoing) => {
                let changes = undoing(&self.text);
                (!changes.is_empty()).then(|| undone(&self.text, &changes).into())
            }
        }
    }

    /// For a document of a project that was saved before the readers last changed.
    pub fn set_read_by_earlier_release(&mut self) {
        self.earlier.is_own_text = true;
    }

    /// Whether this is `stored` once more, as its file reads today.
    pub fn is_new_reading_of(&self, stored: &Self) -> bool {
        if self.text == stored.text {
            return false;
        }
        let is_same_file = self.id == stored.id && self.file() == Some(&self.id) && stored.file() == self.file();
        let is_reread = is_same_file && stored.earlier.is_own_text && !self.earlier.is_own_text;
        self.earlier_texts().any(|text| text == stored.text) || (is_reread && has_words_of(&self.text, &stored.text))
    }
}

/// Readers differ mostly in numbers, symbols and spacing.
fn has_words_of(text: &str, other: &str) -> bool {
    fn words(text: &str) -> HashSet<&str> {
        text.split(|character: char| !character.is_alphabetic()).filter(|word| !word.is_empty()).collect()
    }
    let wanted = words(other);
    let shared = words(text).intersection(&wanted).count();
    shared as f64 >= SHARED_WORDS * wanted.len() as f64
}

/// Gives each document that has marks only on an earlier text that text again. Returns how many there were.
///
/// Call it before anything is derived from the texts, and again when more marks are loaded.
pub fn keep_marked_texts<'a>(documents: impl IntoIterator<Item = &'a mut Document>, marked: &HashSet<Digest>) -> usize {
    let is_marked = |text: &str| marked.contains(&Digest::of(text));
    let mut count = 0;
    for document in documents {
        if marked.is_empty() || document.earlier.texts.is_empty() || is_marked(&document.text) {
            continue;
        }
        let mut readings = document.earlier.texts.iter().filter_map(|own| Some((own, document.text_of(own)?)));
        let Some((earlier, text)) = readings.find(|(_, text)| is_marked(text)) else { continue };
        let text = text.into_owned();
        if let EarlierText::Undone(undoing) = earlier {
            let starts =
                offsets_undone(&document.text, &undoing(&document.text), &Vec::from_iter(document.page_starts()));
            document.set_page_starts(starts);
        }
        document.text = text;
        document.earlier = Earlier::default();
        count += 1;
    }
    count
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reference(text: &str, earlier: &[&str]) -> Document {
        let mut document = Document::new("a-1", text);
        for text in earlier {
            document.add_earlier_text(text);
        }
        document
    }

    fn pdf(text: &str) -> Document {
        let mut document = Document::new("a.pdf", text);
        document.set_file("a.pdf");
        document
    }

    #[test]
    fn a_document_keeps_the_text_that_has_its_marks() {
        let mut documents = [
            reference("Gait\n\nIt helps.", &["It helps."]),
            reference("CO2\n\nIt rose.", &["It rose.", "CO<inf>2</inf>\n\nIt rose."]),
            reference("Falls\n\nNone.", &["None."]),
            reference("Sleep\n\nPoor.", &["Poor."]),
            reference("Canes", &[""]),
        ];
        let marked = ["It helps.", "CO<inf>2</inf>\n\nIt rose.", "Poor.", "Sleep\n\nPoor.", ""].map(Digest::of).into();
        assert_eq!(keep_marked_texts(&mut documents, &marked), 2);
        assert_eq!(
            documents.each_ref().map(|document| document.text.as_str()),
            ["It helps.", "CO<inf>2</inf>\n\nIt rose.", "Falls\n\nNone.", "Sleep\n\nPoor.", "Canes"]
        );
        assert_eq!(keep_marked_texts(&mut documents, &marked), 0);
    }

    #[test]
    fn pages_move_with_a_text_that_is_undone() {
        let mut document = pdf("☒ é ☒ b");
        document.set_page_starts(vec![0, 4, 5, 6]);
        document.add_undoing(|text| text.match_indices("☒ ").map(|(at, _)| (at..at + 4, String::new())).collect());
        assert_eq!(keep_marked_texts([&mut document], &[Digest::of("another file")].into()), 0);
        assert_eq!(keep_marked_texts([&mut document], &[Digest::of("é b")].into()), 1);
        assert_eq!((document.text.as_str(), Vec::from_iter(document.page_starts())), ("é b", vec![0, 2, 2, 2]));
    }

    #[test]
    fn a_file_that_reads_differently_is_known_again_only_in_an_earlier_project() {
        assert!(reference("Gait\n\nIt helps.", &["It helps."]).is_new_reading_of(&Document::new("a-1", "It helps.")));

        let mut stored = pdf("Give 109 cells to the patient each day of the week.");
        let today = pdf("1. Give 10⁹ cells to the patient each day of the week.");
        assert!(!today.is_new_reading_of(&stored));
        stored.set_read_by_earlier_release();
        assert!(today.is_new_reading_of(&stored));
        assert!(!pdf("Another report with the same name.").is_new_reading_of(&stored));
    }
}
