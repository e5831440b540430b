//! Word vector files: word2vec (binary and text), GloVe, and fastText `.vec` and `.bin`.
//!
//! One pass notes where each word's vector is. A vector is read from the file when it is asked for.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::RangeInclusive;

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

fn key(word: &[u8]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(word)
}

/// FNV-1a as fastText has it, with bytes taken as signed.
pub fn fasttext_hash(bytes: impl IntoIterator<Item = u8>) -> u32 {
    bytes.into_iter().fold(2_166_136_261, |hash, byte| (hash ^ byte as i8 as u32).wrapping_mul(16_777_619))
}

/// The hashes of the character n-grams of `<word>`.
pub fn ngram_hashes(word: &str, lengths: RangeInclusive<usize>) -> Vec<u32> {
    let marked = format!("<{word}>");
    let bounds: Vec<usize> = marked.char_indices().map(|(at, _)| at).chain([marked.len()]).collect();
    let grams = lengths.take(bounds.len()).filter(|&length| length > 0).flat_map(|length| {
        let is_marker = |at: usize| at == 0 || at + 2 == bounds.len();
        let windows = bounds.windows(length + 1).enumerate().filter(move |&(at, _)| length > 1 || !is_marker(at));
        windows.map(move |(_, window)| window[0]..window[length])
    });
    grams.map(|gram| fasttext_hash(marked[gram].bytes())).collect()
}

fn invalid(cause: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.into())
}

fn numbers(text: &[u8]) -> impl DoubleEndedIterator<Item = Option<f32>> {
    let fields = text.split(u8::is_ascii_whitespace).filter(|field| !field.is_empty());
    fields.map(|field| str::from_utf8(field).ok()?.parse().ok().filter(|value: &f32| value.is_finite()))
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

    fn until(&mut self, end: u8, buffer: &mut Vec<u8>) -> io::Result<u64> {
        buffer.clear();
        self.file.by_ref().take(MAX_ENTRY_BYTES).read_until(end, buffer).map(|count| count as u64)
    }

    fn integer<const BYTES: usize>(&mut self) -> io::Result<u64> {
        let mut bytes = [0; 8];
        self.file.read_exact(&mut bytes[..BYTES]).map(|()| u64::from_le_bytes(bytes))
    }

    fn set_dimensions(&mut self, dimensions: usize) -> io::Result<()> {
        self.dimensions = dimensions;
        (1..=MAX_DIMENSIONS)
            .contains(&dimensions)
            .then_some(())
            .ok_or_else(|| invalid("line 1: expected a word and its numbers, or a count and a size"))
    }

    fn scan_word2vec(&mut self) -> io::Result<()> {
        let mut line = Vec::new();
        let mut at = if self.file.fill_buf()?.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        self.file.consume(at as usize);
        let first = self.until(b'\n', &mut line)?;
        let header: Option<Vec<usize>> =
            String::from_utf8_lossy(&line).split_whitespace().map(|field| field.parse().ok()).collect();
        let mut promised = None;
        if let Some(&[count, dimensions]) = header.as_deref() {
            self.set_dimensions(dimensions)?;
            (at, promised) = (at + first, Some(count));
            self.until(b'\n', &mut line)?;
            let is_text =
                str::from_utf8(&line).is_ok_and(|line| !line.contains(|c: char| c.is_control() && !c.is_whitespace()));
            if !is_text || numbers(&line).nth(1).flatten().is_none() {
                self.encoding = Encoding::Binary;
            }
        } else {
            self.set_dimensions(numbers(&line).skip(1).map_while(|number| number).count())?;
        }
        self.file.seek(SeekFrom::Start(at))?;
        for number in 1 + usize::from(promised.is_some()).. {
            let binary = matches!(self.encoding, Encoding::Binary);
            let length = self.until(if binary { b' ' } else { b'\n' }, &mut line)?;
            if length == 0 {
                break;
            } else if line.trim_ascii().is_empty() && !(binary && line.ends_with(b" ")) {
                at += length;
            } else if binary {
                self.index.push((key(line.trim_ascii()), at + length));
                line.resize(4 * self.dimensions, 0);
                self.file.read_exact(&mut line)?;
                at += length + line.len() as u64;
            } else {
                // A few of GloVe's words hold spaces, so the numbers are counted from the end.
                let content = line.trim_ascii_end();
                let gaps = (1..content.len())
                    .rev()
                    .filter(|&at| matches!(content[at], b' ' | b'\t') && content[at - 1] != b' ');
                let split = gaps.into_iter().nth(self.dimensions - 1);
                let split = split.ok_or_else(|| {
                    invalid(format!("line {number}: expected a word and {} numbers", self.dimensions))
                })?;
                self.index.push((key(&content[..split]), at + split as u64));
                at += length;
            }
        }
        match promised {
            Some(count) if count > self.index.len() => Err(io::ErrorKind::UnexpectedEof.into()),
            _ => Ok(()),
        }
    }

    fn scan_fasttext(&mut self) -> io::Result<()> {
        // Magic, version, and twelve arguments from dim to lrUpdateRate; then a double and the dictionary.
        let header = (0..14).map(|_| self.integer::<4>()).collect::<io::Result<Vec<_>>>()?;
        self.set_dimensions(header[2] as usize)?;
        self.integer::<8>()?;
        let [entries, words, _labels] = [self.integer::<4>()?, self.integer::<4>()?, self.integer::<4>()?];
        let (_tokens, pruned, mut word) = (self.integer::<8>()?, self.integer::<8>()? as i64, Vec::new());
        for row in 0..entries {
            self.until(0, &mut word)?;
            self.integer::<8>().and_then(|_count| self.integer::<1>())?;
            self.index.extend(word.strip_suffix(&[0]).filter(|_| row < words).map(|word| (key(word), row)));
        }
        if pruned > 0 || self.integer::<1>()? != 0 {
            return Err(invalid("quantised fastText models are not read; use the .bin or .vec file"));
        }
        let (rows, _cols, matrix_start) = (self.integer::<8>()?, self.integer::<8>()?, self.file.stream_position()?);
        if rows != words + header[10]
            || self.file.seek(SeekFrom::End(0))? < matrix_start + rows * 4 * self.dimensions as u64
        {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let longest = if header[10] == 0 { 0 } else { header[12].min(64) as usize };
        self.encoding = Encoding::FastText(Subwords {
            lengths: header[11] as usize..=longest,
            words,
            buckets: header[10] as u32,
            matrix_start,
        });
        Ok(())
    }

    fn place(&self, word: &str) -> Option<u64> {
        let key = key(word.as_bytes());
        self.index
            .get(self.index.partition_point(|&(other, _)| other < key))
            .filter(|&&(found, _)| found == key)
            .map(|&(_, place)| place)
    }

    pub fn has(&self, word: &str) -> bool {
        self.place(word).is_some()
    }

    fn read_at(&mut self, offset: u64) -> io::Result<Vec<f32>> {
        self.file.seek(SeekFrom::Start(offset))?;
        let mut bytes = vec![0; 4 * self.dimensions];
        let values: Option<Vec<f32>> = if matches!(self.encoding, Encoding::Text) {
            self.until(b'\n', &mut bytes)?;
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
            mean.iter_mut().zip(self.read_at(offset)?).for_each(|(mean, value)| *mean += value / offsets.len() as f32);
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
