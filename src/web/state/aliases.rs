//! Stand-ins for the names of local files and documents, which are often patients' numbers.
//!
//! A browser keeps every address in its history. So the address of a view of local files has an alias in place of each
//! name. An alias follows from the name and the content, so whoever opens the same files gets the view back.

use std::collections::HashMap;

use super::opened::Opened;
use crate::web::job::Shared;
use crate::web::link::Link;
use hare_core::corpus::metadata::value_key;
use hare_core::ids::Id;

/// How much of a file or a text goes into an alias.
pub const SALT_BYTES: usize = 2000;

#[derive(Default)]
pub struct Aliases {
    of_files: HashMap<String, String>,
    /// By alias, all that this tab has met.
    names: HashMap<String, String>,
}

pub fn is_alias(name: &str) -> bool {
    name.strip_prefix('~').is_some_and(|digits| digits.len() == 16 && digits.parse::<Id>().is_ok())
}

fn alias(name: &str, content: &[u8]) -> String {
    let salted = [name.as_bytes(), &[0], &content[..content.len().min(SALT_BYTES)]].concat();
    format!("~{}", hare_core::ids::Digest::of(salted).short())
}

fn of_document(opened: &Shared<Opened>, index: usize) -> String {
    alias(&opened.documents[index].document.id, opened.text(index).as_bytes())
}

/// A value in any letter case has the alias that its first document gives it.
fn of_value(opened: &Shared<Opened>, value: &str, index: usize) -> String {
    alias(&value_key(value), opened.text(index).as_bytes())
}

impl Aliases {
    pub fn meet_file(&mut self, name: &str, content: &[u8]) {
        let alias = alias(name, content);
        self.names.insert(alias.clone(), name.to_owned());
        self.of_files.insert(name.to_owned(), alias);
    }

    /// Finds the document and the value that a link's aliases stand for.
    pub fn meet_documents(&mut self, opened: &Shared<Opened>, link: &Link) {
        let documents = || opened.documents.iter().map(|scored| &scored.document).enumerate();
        if let Some(wanted) = link.doc.clone().filter(|doc| is_alias(doc)) {
            let found = documents().find(|(index, _)| of_document(opened, *index) == wanted);
            self.names.extend(found.map(|(_, document)| (wanted, document.id.clone())));
        }
        if let Some((column, wanted)) = link.column.as_ref().zip(link.value.clone().filter(|value| is_alias(value))) {
            let mut values = documents().filter_map(|(index, document)| Some((index, document.column(column)?)));
            let found = values.find(|(index, value)| of_value(opened, value, *index) == wanted);
            self.names.extend(found.map(|(_, value)| (wanted, value.into_owned())));
        }
    }

    /// A name that nothing open has gets an alias that only this tab knows.
    fn replace(&mut self, name: &mut String, known: Option<String>) {
        if !is_alias(name) {
            let alias = known.unwrap_or_else(|| alias(name, &TAB.with(|own| *own)));
            self.names.insert(alias.clone(), std::mem::replace(name, alias));
        }
    }

    pub fn disguised(&mut self, mut link: Link, opened: Option<&Shared<Opened>>) -> Link {
        if link.file.is_none() && link.added.is_empty() {
            return link;
        }
        for name in link.file.iter_mut().chain(&mut link.added).chain(&mut link.predicted) {
            self.replace(name, self.of_files.get(name).cloned());
        }
        if let Some(id) = &mut link.doc {
            let known = opened.and_then(|opened| Some(of_document(opened, opened.index_of(id)?)));
            self.replace(id, known);
        }
        if let Some((column, value)) = link.column.as_ref().zip(link.value.as_mut()) {
            let known = opened.and_then(|opened| Some(of_value(opened, value, opened.first_with(column, value)?)));
            self.replace(value, known);
        }
        link
    }

    pub fn revealed(&self, mut link: Link) -> Link {
        let files = link.file.iter_mut().chain(&mut link.added).chain(&mut link.predicted);
        for name in files.chain(&mut link.doc).chain(&mut link.value) {
            if let Some(known) = self.names.get(name) {
                name.clone_from(known);
            }
        }
        link
    }
}

thread_local! {
    static TAB: [u8; 16] = crate::web::browser::random_bytes();
}
