//! Which languages a pile is in, as its function words tell.

use frostem::{Algorithm, Stemmer};
use hare_core::search::words::{fold, words};
use rustc_hash::{FxHashMap, FxHashSet};

/// So many texts are sampled, evenly, and so much from the middle of each.
const SAMPLED_TEXTS: usize = 400;
const SAMPLED_BYTES: usize = 2000;
/// A language is there if its function words, less those of the pile's other languages, are one word in this many.
const WORDS_TO_A_FUNCTION_WORD: usize = 16;
const ENGLISH: &str = "en";
/// Those of formal writing, which the usual list lacks.
const MORE_ENGLISH: &str = "across along already also although among another anybody anyone anything around cannot could \
    either else etc even ever every hereby herein hereof hereto hereunder however many may might much must neither never \
    nobody none nothing often onto otherwise per shall since somebody someone something still thereafter thereby therefore \
    therein thereof thereto though throughout thus toward towards unless upon us via whereas whether whose within without \
    would yet";

#[derive(Clone, Debug, Default)]
pub struct Languages {
    /// The commonest first.
    codes: Vec<&'static str>,
    /// Folded.
    function_words: FxHashSet<String>,
    /// For the commonest.
    stemmer: Option<Algorithm>,
}

pub(super) fn key_of(word: &str) -> String {
    let mut key = String::new();
    fold(word, &mut key);
    key
}

fn function_words(code: &str) -> FxHashSet<String> {
    let more = MORE_ENGLISH.split(' ').filter(|_| code == ENGLISH);
    stop_words::get(code).iter().copied().chain(more).map(key_of).collect()
}

/// How often the sample has each word.
fn sampled_words(texts: &[&str]) -> FxHashMap<String, usize> {
    let mut counts = FxHashMap::default();
    for text in texts.iter().step_by(texts.len().div_ceil(SAMPLED_TEXTS).max(1)) {
        let start = text.floor_char_boundary(text.len().saturating_sub(SAMPLED_BYTES) / 2);
        let part = &text[start..text.floor_char_boundary(start + SAMPLED_BYTES)];
        for word in words(part).into_iter().map(|word| &part[word]).filter(|word| word.contains(char::is_alphabetic)) {
            *counts.entry(key_of(word)).or_default() += 1;
        }
    }
    counts
}

impl Languages {
    pub fn of(texts: &[&str]) -> Self {
        let mut counts = sampled_words(texts);
        let least = counts.values().sum::<usize>().div_ceil(WORDS_TO_A_FUNCTION_WORD).max(1);
        // A single letter is a word in too many languages to tell of any.
        counts.retain(|word, _| word.len() > 1);
        // The list for Hinglish holds all of English, and English is last so that it wins a tie.
        let others = stop_words::available_languages().iter().filter(|&&code| code.len() == 2 && code != ENGLISH);
        let lists: Vec<_> = others.chain([&ENGLISH]).map(|&code| (code, function_words(code))).collect();
        let mut languages = Self::default();
        loop {
            let uses = |list: &FxHashSet<String>| list.iter().filter_map(|word| counts.get(word)).sum::<usize>();
            let commonest = lists.iter().max_by_key(|(_, list)| uses(list));
            let Some((code, list)) = commonest.filter(|(_, list)| uses(list) >= least) else { break };
            counts.retain(|word, _| !list.contains(word));
            languages.codes.push(code);
            languages.function_words.extend(list.iter().cloned());
        }
        languages.stemmer = languages.codes.first().and_then(|code| Algorithm::from_name(code).ok());
        // Notes in shorthand have too few function words to tell their language by.
        if languages.codes.is_empty() {
            languages.function_words = function_words(ENGLISH);
        }
        languages
    }

    pub(super) fn is_function_word(&self, key: &str) -> bool {
        self.function_words.contains(key)
    }

    /// The word without its endings, folded. A stemmer needs the accents, so it comes first.
    pub(super) fn stem(&self, word: &str) -> Option<String> {
        Some(key_of(&Stemmer::new(self.stemmer?).stem(&word.to_lowercase())))
    }

    pub fn is_english(&self) -> bool {
        self.codes == [ENGLISH]
    }
}
