//! Word vector files: word2vec (binary and text), GloVe, and fastText `.vec` and `.bin`.
//!
//! One pass notes where each word's vector is. A vector is read from the file when it is asked for.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::RangeInclusive;

use crate::hashing::ngram_hashes;

const FASTTEXT_MAGIC: u32 = 793_712_314;
const MAX_DIMENSIONS: usize = 10_000;
const MAX_ENTRY_BYTES: u64 = 1 << 20;

enum Encoding {
    Text,
    Binary,
    FastText(Subwords),
}

struct Subwords {
    lengths: RangeInclusive<usize>,
    words: u64,
    buckets: u32,
    matrix_start: u64,
}

pub struct Vectors<R> {
    file: BufReader<R>,
    encoding: Encoding,
    pub dimensions: usize,
    /// Sorted pairs of a word's hash and its place: a byte offset, or a row for fastText.
    index: Vec<(u64, u64)>,
}

fn word_hash(word: &[u8]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(word)
}

fn invalid(cause: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.into())
}

fn numbers(text: &[u8]) -> impl DoubleEndedIterator<Item = Option<f32>> {
    let fields = text.split(u8::is_ascii_whitespace).filter(|field| !field.is_empty());
    fields.map(|field| str::from_utf8(field).ok()?.parse().ok().filter(|value: &f32| value.is_finite()))
}

/// Where the numbers of a line of text start. A few of GloVe's words hold spaces, so they are counted from the end.
fn numbers_start(line: &[u8], dimensions: usize) -> Option<usize> {
    let starts_gap = |&at: &usize| matches!(line[at], b' ' | b'\t') && line[at - 1] != b' ';
    (1..line.len()).rev().filter(starts_gap).nth(dimensions - 1)
}

impl<R: Read + Seek> Vectors<R> {
    pub fn open(file: R) -> io::Result<Self> {
        let mut vectors =
            Self { file: BufReader::new(file), encoding: Encoding::Text, dimensions: 0, index: Vec::new() };
        let scanned = match vectors.file.fill_buf()? {
            [] => Err(invalid("the file is empty")),
            [0x1f, 0x8b, ..] | [b'P', b'K', 3, 4, ..] => {
                Err(invalid("vectors are read in place, so unzip the file first"))
            }
            head if head.starts_with(&FASTTEXT_MAGIC.to_le_bytes()) => vectors.scan_fasttext(),
            _ => vectors.scan_word2vec(),
        };
        scanned.map_err(|error| {
            if error.kind() == io::ErrorKind::UnexpectedEof { invalid("the file is cut off") } else { error }
        })?;
        if vectors.index.is_empty() {
            return Err(invalid("the file holds no vectors"));
        }
        vectors.index.sort_unstable();
        Ok(vectors)
    }

    fn read_until(&mut self, end: u8, buffer: &mut Vec<u8>) -> io::Result<u64> {
        buffer.clear();
        self.file.by_ref().take(MAX_ENTRY_BYTES).read_until(end, buffer).map(|count| count as u64)
    }

    fn integer<const BYTES: usize>(&mut self) -> io::Result<u64> {
        let mut bytes = [0; 8];
        self.file.read_exact(&mut bytes[..BYTES]).map(|()| u64::from_le_bytes(bytes))
    }

    fn set_dimensions(&mut self, dimensions: usize) -> io::Result<()> {
        if !(1..=MAX_DIMENSIONS).contains(&dimensions) {
            return Err(invalid("line 1: expected a word and its numbers, or a count and a size"));
        }
        self.dimensions = dimensions;
        Ok(())
    }

    /// Learns the encoding and the dimensions, and stops at the first word. Returns the count, if there is a header.
    fn read_word2vec_header(&mut self) -> io::Result<Option<usize>> {
        let mut line = Vec::new();
        let mut first_word = if self.file.fill_buf()?.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        self.file.consume(first_word as usize);
        let header_bytes = self.read_until(b'\n', &mut line)?;
        let header: Option<Vec<usize>> =
            String::from_utf8_lossy(&line).split_whitespace().map(|field| field.parse().ok()).collect();
        let mut promised = None;
        if let Some(&[count, dimensions]) = header.as_deref() {
            self.set_dimensions(dimensions)?;
            first_word += header_bytes;
            promised = Some(count);
            self.read_until(b'\n', &mut line)?;
            let is_text =
                str::from_utf8(&line).is_ok_and(|line| !line.contains(|c: char| c.is_control() && !c.is_whitespace()));
            if !is_text || numbers(&line).nth(1).flatten().is_none() {
                self.encoding = Encoding::Binary;
            }
        } else {
            self.set_dimensions(numbers(&line).skip(1).map_while(|number| number).count())?;
        }
        self.file.seek(SeekFrom::Start(first_word))?;
        Ok(promised)
    }

    fn scan_word2vec(&mut self) -> io::Result<()> {
        let promised = self.read_word2vec_header()?;
        let binary = matches!(self.encoding, Encoding::Binary);
        let mut at = self.file.stream_position()?;
        let mut line = Vec::new();
        for number in 1 + usize::from(promised.is_some()).. {
            let length = self.read_until(if binary { b' ' } else { b'\n' }, &mut line)?;
            if length == 0 {
                break;
            } else if line.trim_ascii().is_empty() && !(binary && line.ends_with(b" ")) {
                at += length;
            } else if binary {
                self.index.push((word_hash(line.trim_ascii()), at + length));
                line.resize(4 * self.dimensions, 0);
                self.file.read_exact(&mut line)?;
                at += length + line.len() as u64;
            } else {
                let Some(split) = numbers_start(line.trim_ascii_end(), self.dimensions) else {
                    return Err(invalid(format!("line {number}: expected a word and {} numbers", self.dimensions)));
                };
                self.index.push((word_hash(&line[..split]), at + split as u64));
                at += length;
            }
        }
        if promised.is_some_and(|count| count > self.index.len()) {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(())
    }

    fn scan_fasttext(&mut self) -> io::Result<()> {
        // Magic, version, and twelve arguments from dim to lrUpdateRate; then a double and the dictionary.
        let header = (0..14).map(|_| self.integer::<4>()).collect::<io::Result<Vec<_>>>()?;
        self.set_dimensions(header[2] as usize)?;
        let buckets = header[10];
        let shortest = header[11] as usize;
        let longest = if buckets == 0 { 0 } else { header[12].min(64) as usize };
        let _sampling_threshold = self.integer::<8>()?;
        let entries = self.integer::<4>()?;
        let words = self.integer::<4>()?;
        let _labels = self.integer::<4>()?;
        let _tokens = self.integer::<8>()?;
        let pruned = self.integer::<8>()? as i64;
        let mut entry = Vec::new();
        for row in 0..entries {
            self.read_until(0, &mut entry)?;
            let _count = self.integer::<8>()?;
            let _kind = self.integer::<1>()?;
            if row < words
                && let Some(word) = entry.strip_suffix(&[0])
            {
                self.index.push((word_hash(word), row));
            }
        }
        if pruned > 0 || self.integer::<1>()? != 0 {
            return Err(invalid("quantised fastText models are not read; use the .bin or .vec file"));
        }
        let rows = self.integer::<8>()?;
        let _cols = self.integer::<8>()?;
        let matrix_start = self.file.stream_position()?;
        let file_bytes = self.file.seek(SeekFrom::End(0))?;
        if rows != words + buckets || file_bytes < matrix_start + rows * 4 * self.dimensions as u64 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let subwords = Subwords { lengths: shortest..=longest, words, buckets: buckets as u32, matrix_start };
        self.encoding = Encoding::FastText(subwords);
        Ok(())
    }

    fn place(&self, word: &str) -> Option<u64> {
        let wanted = word_hash(word.as_bytes());
        let &(hash, place) = self.index.get(self.index.partition_point(|&(hash, _)| hash < wanted))?;
        (hash == wanted).then_some(place)
    }

    pub fn has(&self, word: &str) -> bool {
        self.place(word).is_some()
    }

    fn read_at(&mut self, offset: u64) -> io::Result<Vec<f32>> {
        self.file.seek(SeekFrom::Start(offset))?;
        let mut bytes = vec![0; 4 * self.dimensions];
        let values: Option<Vec<f32>> = if matches!(self.encoding, Encoding::Text) {
            self.read_until(b'\n', &mut bytes)?;
            numbers(&bytes).collect()
        } else {
            self.file.read_exact(&mut bytes)?;
            bytes
                .as_chunks()
                .0
                .iter()
                .map(|&value| Some(f32::from_le_bytes(value)).filter(|value| value.is_finite()))
                .collect()
        };
        values
            .filter(|values| values.len() == self.dimensions)
            .ok_or_else(|| invalid(format!("the vector at byte {offset} holds something that is not a number")))
    }

    /// `None` for an unknown word, unless the file has subwords to build it from.
    pub fn get(&mut self, word: &str) -> io::Result<Option<Vec<f32>>> {
        let offsets: Vec<u64> = match &self.encoding {
            Encoding::FastText(subwords) => {
                let grams = ngram_hashes(word, subwords.lengths.clone())
                    .into_iter()
                    .map(|hash| subwords.words + u64::from(hash % subwords.buckets));
                self.place(word)
                    .into_iter()
                    .chain(grams)
                    .map(|row| subwords.matrix_start + row * 4 * self.dimensions as u64)
                    .collect()
            }
            _ => self.place(word).into_iter().collect(),
        };
        let mut mean = vec![0.0; self.dimensions];
        for &offset in &offsets {
            for (mean, value) in mean.iter_mut().zip(self.read_at(offset)?) {
                *mean += value / offsets.len() as f32;
            }
        }
        Ok((!offsets.is_empty()).then_some(mean))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::io::Cursor;

    use super::*;

    #[test]
    fn files_from_gensim_and_fasttext_give_their_own_vectors() {
        let read = |name: &str| {
            std::fs::read(format!("{}/../../tests/fixtures/vectors/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
        };
        let files: BTreeMap<String, BTreeMap<String, Option<Vec<f32>>>> =
            serde_json::from_slice(&read("expected.json")).unwrap();
        assert_eq!(files.len(), 6);
        for (name, words) in files {
            let bytes = read(&name);
            assert!(
                Vectors::open(Cursor::new(&bytes[..bytes.len() / 3 - 40])).is_err() || name == "glove.txt",
                "{name} cut off"
            );
            let mut vectors = Vectors::open(Cursor::new(bytes)).unwrap();
            for (word, expected) in words {
                let found = vectors.get(&word).unwrap();
                assert_eq!(found.is_some(), expected.is_some(), "{name} {word}");
                assert!(
                    found.iter().flatten().zip(expected.iter().flatten()).all(|(a, b)| (a - b).abs() < 1e-4),
                    "{name} {word}"
                );
            }
        }
    }

    #[test]
    fn text_files_take_crlf_and_spaced_words_and_name_a_short_line() {
        let mut vectors = Vectors::open(Cursor::new("\u{feff}a 1 2\r\n\r\n. . . 3 4 \r\n")).unwrap();
        assert_eq!(
            (vectors.get("a").unwrap(), vectors.get(". . .").unwrap()),
            (Some(vec![1.0, 2.0]), Some(vec![3.0, 4.0]))
        );
        assert_eq!(
            Vectors::open(Cursor::new("a 1 2\nb 3\n")).err().unwrap().to_string(),
            "line 2: expected a word and 2 numbers"
        );
    }
}
