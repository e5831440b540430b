//! The paper's static features: the mean vector of a token and its neighbours.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, Result};

use super::vectors::Vectors;
use super::{Fingerprint, skipgram};
use crate::input::Input;
use crate::nn::matrix::{Matrix, add_scaled};

pub struct VectorFile {
    path: PathBuf,
    vectors: Mutex<Vectors<File>>,
    pub dimensions: usize,
    pub fingerprint: String,
}

impl VectorFile {
    pub fn open(path: &Path) -> Result<Self> {
        let open = || -> std::io::Result<_> {
            let (mut file, mut fingerprint) = (File::open(path)?, Fingerprint::default());
            let size = file.metadata()?.len();
            for part in 0..64 {
                let mut sample = Vec::new();
                file.seek(SeekFrom::Start(size / 64 * part))?;
                file.by_ref().take(1 << 16).read_to_end(&mut sample)?;
                fingerprint.add(&sample);
            }
            file.rewind()?;
            Ok((Vectors::open(file)?, fingerprint.finish()))
        };
        let (vectors, fingerprint) = open().with_context(|| path.display().to_string())?;
        Ok(Self { path: path.to_owned(), dimensions: vectors.dimensions, vectors: vectors.into(), fingerprint })
    }

    fn lock(&self) -> MutexGuard<'_, Vectors<File>> {
        self.vectors.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    /// The word as written if the file has it, else in lower case if the file has that.
    fn spelling(&self, word: &str) -> Option<String> {
        let vectors = self.lock();
        [word.to_owned(), word.to_lowercase()].into_iter().find(|spelling| vectors.has(spelling))
    }

    fn vector(&self, word: &str) -> Result<Option<Vec<f32>>> {
        let spelling = self.spelling(word).unwrap_or_else(|| word[..word.floor_char_boundary(100)].to_owned());
        self.lock().get(&spelling).with_context(|| self.path.display().to_string())
    }

    pub fn coverage(&self, inputs: &[&Input]) -> String {
        let words = || inputs.iter().flat_map(|input| (0..input.len()).map(|token| input.word(token)));
        let distinct: HashSet<&str> = words().collect();
        let known: HashSet<&str> = distinct.iter().copied().filter(|word| self.spelling(word).is_some()).collect();
        let percent = |part: usize, whole: usize| 100.0 * part as f64 / whole.max(1) as f64;
        let tokens = percent(words().filter(|word| known.contains(word)).count(), words().count());
        format!(
            "The vectors cover {tokens:.1}% of tokens and {:.1}% of distinct words.",
            percent(known.len(), distinct.len())
        )
    }
}

#[derive(Clone, Copy)]
pub enum Words<'a> {
    Learned(&'a Matrix),
    File(&'a VectorFile),
}

impl Words<'_> {
    /// Words with no vector are left out of the mean.
    pub fn window_means(self, input: &Input, context: usize) -> Result<Matrix> {
        let mut known = HashMap::new();
        for word in (0..input.len()).map(|token| input.word(token)) {
            if let Entry::Vacant(entry) = known.entry(word) {
                entry.insert(match self {
                    Self::Learned(table) => Some(skipgram::vector(table, word)),
                    Self::File(file) => file.vector(word)?,
                });
            }
        }
        let vectors: Vec<Option<&[f32]>> = (0..input.len()).map(|token| known[input.word(token)].as_deref()).collect();
        let mut means = Matrix::zeros(
            input.len(),
            if let Self::File(file) = self { file.dimensions } else { skipgram::DIMENSIONS },
        );
        for passage in &input.passages {
            for token in passage.clone() {
                let window =
                    &vectors[token.saturating_sub(context).max(passage.start)..passage.end.min(token + context + 1)];
                let share = (window.iter().flatten().count() as f32).recip();
                window.iter().flatten().for_each(|vector| add_scaled(means.row_mut(token), vector, share));
            }
        }
        Ok(means)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use hare_core::corpus::Document;
    use hare_core::corpus::tokens::Breaks;

    #[test]
    fn windows_stop_at_breaks_and_skip_unknown_words() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "a 2\nb 4\nc 9\n").unwrap();
        let (vectors, document) = (VectorFile::open(file.path()).unwrap(), Document::new("", "A b zz c\na"));
        let input = Input::new(&document, Breaks::Line, None);
        assert_eq!(Words::File(&vectors).window_means(&input, 1).unwrap().data, [3.0, 3.0, 6.5, 9.0, 2.0]);
        assert_eq!(vectors.coverage(&[&input]), "The vectors cover 80.0% of tokens and 80.0% of distinct words.");
    }
}
