//! Static features from a file of word vectors.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use super::vectors::Vectors;
use crate::features::frozen::Frozen;
use crate::features::window::window_means;
use crate::features::{Pretrained, Shape};
use crate::fingerprint::Fingerprint;
use crate::input::Input;
use crate::nn::matrix::Matrix;
use crate::{Error, Progress, Result};

/// A file may hold gigabytes, so it is known by samples of it.
const SAMPLES: u64 = 64;
const SAMPLE_BYTES: u64 = 1 << 16;

pub struct VectorFeatures {
    path: PathBuf,
    vectors: Mutex<Vectors<File>>,
    dimensions: usize,
    fingerprint: String,
    /// Words on each side in a window.
    context: usize,
}

fn fingerprint(file: &mut File) -> io::Result<String> {
    let mut fingerprint = Fingerprint::default();
    let size = file.metadata()?.len();
    for part in 0..SAMPLES {
        let mut sample = Vec::new();
        file.seek(SeekFrom::Start(size / SAMPLES * part))?;
        file.by_ref().take(SAMPLE_BYTES).read_to_end(&mut sample)?;
        fingerprint.add(&sample);
    }
    file.rewind()?;
    Ok(fingerprint.finish())
}

impl VectorFeatures {
    pub fn open(path: &Path, context: usize) -> Result<Self> {
        let in_file = |error: io::Error| Error::malformed(path, error);
        let mut file = File::open(path).map_err(in_file)?;
        let fingerprint = fingerprint(&mut file).map_err(in_file)?;
        let vectors = Vectors::open(file).map_err(in_file)?;
        let dimensions = vectors.dimensions;
        Ok(Self { path: path.to_owned(), vectors: Mutex::new(vectors), dimensions, fingerprint, context })
    }

    fn lock(&self) -> MutexGuard<'_, Vectors<File>> {
        self.vectors.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The word as written if the file has it, else in lower case if the file has that.
    fn spelling(&self, word: &str) -> Option<String> {
        let vectors = self.lock();
        [word.to_owned(), word.to_lowercase()].into_iter().find(|spelling| vectors.has(spelling))
    }

    fn vector(&self, word: &str) -> Result<Option<Vec<f32>>> {
        let spelling = self.spelling(word).unwrap_or_else(|| word[..word.floor_char_boundary(100)].to_owned());
        self.lock().get(&spelling).map_err(|error| Error::malformed(&self.path, error))
    }

    fn means(&self, input: &Input) -> Result<Matrix> {
        window_means(input, self.context, self.dimensions, |word| self.vector(word))
    }

    fn coverage(&self, inputs: &[&Input]) -> String {
        let words = || inputs.iter().flat_map(|input| input.words());
        let distinct: HashSet<&str> = words().collect();
        let known: HashSet<&str> = distinct.iter().copied().filter(|word| self.spelling(word).is_some()).collect();
        let percent = |part: usize, whole: usize| 100.0 * part as f64 / whole.max(1) as f64;
        let of_tokens = percent(words().filter(|word| known.contains(word)).count(), words().count());
        let of_words = percent(known.len(), distinct.len());
        format!("The vectors cover {of_tokens:.1}% of tokens and {of_words:.1}% of distinct words.")
    }
}

impl Pretrained for VectorFeatures {
    fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    fn shape(&self) -> Shape {
        Shape { layers: 1, width: self.dimensions }
    }

    fn frozen(&self, inputs: &[&Input]) -> Result<Vec<Frozen>> {
        inputs.par_iter().map(|input| Ok(Frozen::new(&self.means(input)?, None))).collect()
    }

    fn prepare(&self, inputs: &[&Input], progress: &dyn Progress) -> Result<()> {
        progress.note(&self.coverage(inputs));
        Ok(())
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
        let vectors = VectorFeatures::open(file.path(), 1).unwrap();
        let document = Document::new("", "A b zz c\na");
        let input = Input::new(&document, Breaks::Line, None);
        assert_eq!(vectors.means(&input).unwrap().data, [3.0, 3.0, 6.5, 9.0, 2.0]);
        assert_eq!(vectors.coverage(&[&input]), "The vectors cover 80.0% of tokens and 80.0% of distinct words.");
    }
}
