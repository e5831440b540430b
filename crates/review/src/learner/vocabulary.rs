//! Numbers a pile's words, and the terms that the learner weighs: each word, its stem, and each pair of stems in a row.

use std::cmp::Reverse;

use memchr::memmem;
use rustc_hash::FxHashMap;

use super::language::{Languages, key_of};
use hare_core::search::wildcards::fits;
use hare_core::search::words::fold;

/// A stemmer's stem is cut to this many letters, which joins `indemnify` and `indemnity`.
const STEM_LETTERS: usize = 6;
/// Where there is no stemmer, a word's first few letters serve.
const CRUDE_STEM_LETTERS: usize = 5;
/// A shorter word has no ending for a stemmer to take.
const STEMMED_LETTERS: usize = 3;
/// Two forms of a word share at least this many first letters.
const ROOT_LETTERS: usize = 4;
/// A root this long is also looked for inside compounds, as `triptan` is in `sumatriptan`.
const COMPOUND_ROOT_LETTERS: usize = 6;

pub type WordId = u32;
pub type Term = u32;

pub struct Word {
    /// As the pile has it, and in lower case if it ever is.
    pub spelling: Box<str>,
    pub term: Term,
    /// The same as `term`, for a word that shares no stem.
    pub stem: Term,
    pub is_function: bool,
    /// Where its key starts in the vocabulary's list.
    key_start: u32,
}

impl Word {
    pub fn terms(&self) -> [Term; 2] {
        [self.term, self.stem]
    }

    pub fn is_readable(&self) -> bool {
        self.spelling.chars().filter(|c| c.is_alphabetic()).count() > 1
    }
}

#[derive(Default)]
pub struct Vocabulary {
    pub languages: Languages,
    words: Vec<Word>,
    ids: FxHashMap<Box<str>, WordId>,
    stems: FxHashMap<Box<str>, Term>,
    pairs: FxHashMap<(Term, Term), Term>,
    /// Every word's key, each followed by a space, so that one scan finds all that hold a root.
    keys: String,
    term_count: Term,
}

fn first_letters(key: &str, count: usize) -> &str {
    key.char_indices().nth(count).map_or(key, |(end, _)| &key[..end])
}

/// Whether `other` is `key` with another ending. That is judged by length alone, but for the plural of many languages.
fn is_form_of(key: &str, other: &str) -> bool {
    let key = key.strip_suffix('s').unwrap_or(key);
    let other = other.strip_suffix('s').unwrap_or(other);
    let shared = key.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
    let dropped = key.chars().count() - shared;
    let added = other.chars().count() - shared;
    key == other || (dropped <= 3 && added <= 3 && dropped.min(added) + ROOT_LETTERS <= shared)
}

impl Vocabulary {
    pub fn new(languages: Languages) -> Self {
        Self { languages, ..Self::default() }
    }

    /// `None` for a word that shares no stem.
    fn stem_key(&self, spelling: &str, key: &str) -> Option<String> {
        let start = first_letters(key, CRUDE_STEM_LETTERS);
        let letters = key.chars().count();
        match start.bytes().filter(u8::is_ascii_digit).count() {
            0 if self.languages.is_function_word(key) || letters < STEMMED_LETTERS => None,
            0 => match self.languages.stem(spelling) {
                Some(stem) => Some(first_letters(&stem, STEM_LETTERS).to_owned()),
                None => (letters >= CRUDE_STEM_LETTERS).then(|| start.to_owned()),
            },
            1 => Some(start.to_owned()),
            // Long numbers seldom repeat, and their shape does, so that of `2019` is `0000`.
            _ => Some(start.replace(|c: char| c.is_ascii_digit(), "0")),
        }
    }

    pub fn pair_terms(&self) -> impl Iterator<Item = Term> {
        self.pairs.values().copied()
    }

    pub fn term_count(&self) -> usize {
        self.term_count as usize
    }

    pub fn words(&self) -> &[Word] {
        &self.words
    }

    pub fn word(&self, id: WordId) -> &Word {
        &self.words[id as usize]
    }

    pub fn find(&self, word: &str) -> Option<WordId> {
        self.ids.get(key_of(word).as_str()).copied()
    }

    pub fn pair(&self, first: WordId, second: WordId) -> Option<Term> {
        self.pairs.get(&(self.word(first).stem, self.word(second).stem)).copied()
    }

    pub fn stem_of(&self, word: &str) -> Option<Term> {
        self.stems.get(self.stem_key(word, &key_of(word))?.as_str()).copied()
    }

    /// The pile's words that a search for `word` should find: itself, its inflections, and compounds that end in them.
    pub fn forms_of(&self, word: &str) -> Vec<WordId> {
        let key = key_of(word);
        let letters = key.chars().count();
        if letters < ROOT_LETTERS - 1 || key.contains(char::is_numeric) {
            return self.find(word).into_iter().collect();
        }
        let compound_root = first_letters(&key, COMPOUND_ROOT_LETTERS.max(letters - 1));
        let mut forms = Vec::new();
        for at in memmem::find_iter(self.keys.as_bytes(), first_letters(&key, ROOT_LETTERS - 1)) {
            let id = self.words.partition_point(|word| word.key_start as usize <= at) - 1;
            let from_root = self.keys[at..].split(' ').next().unwrap_or_default();
            let may_start_here = at == self.words[id].key_start as usize
                || (letters >= COMPOUND_ROOT_LETTERS && from_root.starts_with(compound_root));
            if may_start_here && is_form_of(&key, from_root) {
                forms.push(id as WordId);
            }
        }
        forms.dedup();
        forms
    }

    /// The pile's words that a word with wildcards stands for, in order.
    pub fn fitting(&self, pattern: &str) -> Vec<WordId> {
        let pattern = key_of(pattern);
        let longest_piece = pattern.split(['*', '?']).max_by_key(|piece| piece.len()).unwrap_or_default();
        let word_at = |at: usize| self.words.partition_point(|word| word.key_start as usize <= at) - 1;
        let mut holders: Vec<usize> = memmem::find_iter(self.keys.as_bytes(), longest_piece).map(word_at).collect();
        holders.dedup();
        let key = |id: usize| self.keys[self.words[id].key_start as usize..].split(' ').next().unwrap_or_default();
        holders.into_iter().filter(|&id| fits(&pattern, key(id))).map(|id| id as WordId).collect()
    }

    /// `key` is room to work in.
    pub fn add_word(&mut self, spelling: &str, key: &mut String) -> WordId {
        fold(spelling, key);
        if let Some(&id) = self.ids.get(key.as_str()) {
            let known = &mut self.words[id as usize].spelling;
            if known.starts_with(char::is_uppercase) && spelling.starts_with(char::is_lowercase) {
                *known = spelling.into();
            }
            return id;
        }
        let id = self.words.len() as WordId;
        let term = next(&mut self.term_count);
        let stem = match self.stem_key(spelling, key) {
            Some(stem_key) => *self.stems.entry(stem_key.into()).or_insert_with(|| next(&mut self.term_count)),
            None => term,
        };
        let is_function = self.languages.is_function_word(key);
        self.words.push(Word { spelling: spelling.into(), term, stem, is_function, key_start: self.keys.len() as u32 });
        self.ids.insert(key.as_str().into(), id);
        self.keys.push_str(key);
        self.keys.push(' ');
        id
    }

    pub fn add_pair(&mut self, first: WordId, second: WordId) -> Term {
        let stems = (self.word(first).stem, self.word(second).stem);
        *self.pairs.entry(stems).or_insert_with(|| next(&mut self.term_count))
    }

    /// Numbers the terms from the one with most `holders` down, so that the weights most needed lie together in the
    /// processor's cache. Most pairs are in one unit only and can teach nothing, so they are forgotten. Returns each
    /// term's new number.
    pub fn renumber(&mut self, holders: &[u32]) -> Vec<Option<Term>> {
        let mut is_kept: Vec<bool> = holders.iter().map(|&count| count > 1).collect();
        for word in &self.words {
            is_kept[word.term as usize] = true;
            is_kept[word.stem as usize] = true;
        }
        let mut kept: Vec<usize> = (0..holders.len()).filter(|&term| is_kept[term]).collect();
        kept.sort_unstable_by_key(|&term| (Reverse(holders[term]), term));
        let mut numbers = vec![None; holders.len()];
        self.term_count = 0;
        for term in kept {
            numbers[term] = Some(next(&mut self.term_count));
        }

        let number = |term: Term| numbers[term as usize];
        let word_number = |term: Term| number(term).expect("words and stems are kept");
        for word in &mut self.words {
            word.term = word_number(word.term);
            word.stem = word_number(word.stem);
        }
        for stem in self.stems.values_mut() {
            *stem = word_number(*stem);
        }
        let renumbered = |(&(first, second), &pair): (&(Term, Term), &Term)| {
            Some(((number(first)?, number(second)?), number(pair)?))
        };
        self.pairs = self.pairs.iter().filter_map(renumbered).collect();
        numbers
    }
}

fn next(count: &mut Term) -> Term {
    *count += 1;
    *count - 1
}
