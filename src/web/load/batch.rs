//! Files as the readers take them. Their bytes stay in the browser's memory, and pass through wasm a piece at a time.

use std::io::{self, Read};

use js_sys::Uint8Array;
use send_wrapper::SendWrapper;

use hare_formats::input::file::File;

/// Files that were chosen together, and their folder if they came as one.
#[derive(Clone)]
pub struct Batch {
    pub files: Vec<File>,
    pub folder: Option<String>,
}

impl Batch {
    /// That of the folder, or else of the first file.
    pub fn name(&self) -> Option<String> {
        self.folder.clone().or_else(|| Some(self.files.first()?.name.clone()))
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
