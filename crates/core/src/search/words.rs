//! The words that search and the learner see: no punctuation, and no letter case or accents.

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use crate::corpus::offsets::ByteRange;
use crate::corpus::tokens::is_ideograph;

const SOFT_HYPHEN: char = '\u{AD}';

/// Whether a character's script puts no spaces between words: Han, kana, Thai, Lao, Myanmar or Khmer.
pub fn is_unspaced(c: char) -> bool {
    is_ideograph(c)
        || matches!(c, '\u{3040}'..='\u{30FF}' | '\u{E00}'..='\u{EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17FF}')
}

/// A citation's number or a power, which is no part of the word before it.
fn is_raised_digit(c: char) -> bool {
    matches!(c, '⁰' | '¹' | '²' | '³' | '⁴'..='⁹')
}

/// Runs of letters and digits. In a script with no spaces each character is a word, and pairs carry the meaning.
pub fn words(text: &str) -> Vec<ByteRange> {
    let mut words = Vec::new();
    let mut start = 0;
    // Nearly every stretch between spaces is ASCII, which needs no tables.
    for stretch in text.as_bytes().split(u8::is_ascii_whitespace) {
        if stretch.is_ascii() {
            push_ascii_words(stretch, start, &mut words);
        } else {
            push_words(&text[start..start + stretch.len()], start, &mut words);
        }
        start += stretch.len() + 1;
    }
    words
}

fn push_ascii_words(stretch: &[u8], mut start: usize, words: &mut Vec<ByteRange>) {
    for word in stretch.split(|byte| !byte.is_ascii_alphanumeric()) {
        if !word.is_empty() {
            words.push(start..start + word.len());
        }
        start += word.len() + 1;
    }
}

fn push_words(stretch: &str, start: usize, words: &mut Vec<ByteRange>) {
    let mut in_word = false;
    for (at, cluster) in stretch.grapheme_indices(true) {
        let range = start + at..start + at + cluster.len();
        let is_plain = cluster.starts_with(char::is_alphanumeric) && !cluster.starts_with(is_raised_digit);
        let is_letter = is_plain || (in_word && cluster.starts_with(SOFT_HYPHEN));
        let joins = is_letter && !cluster.starts_with(is_unspaced);
        match words.last_mut() {
            Some(word) if joins && in_word => word.end = range.end,
            _ if is_letter => words.push(range),
            _ => {}
        }
        in_word = joins;
    }
}

/// Replaces `key` with what all spellings of a word share: lower case, with no accents or ligatures.
pub fn fold(word: &str, key: &mut String) {
    key.clear();
    if word.is_ascii() {
        key.push_str(word);
        key.make_ascii_lowercase();
        return;
    }
    for c in word.nfkd().flat_map(char::to_lowercase) {
        match c {
            // Accents, the vowel points of Hebrew and Arabic, and a hint to hyphenate.
            '\u{300}'..='\u{36F}' | '\u{5B0}'..='\u{5BC}' | '\u{64B}'..='\u{652}' | SOFT_HYPHEN => {}
            'ß' => key.push_str("ss"),
            'ς' => key.push('σ'),
            'ı' => key.push('i'),
            _ => key.push(c),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(text: &str) -> Vec<String> {
        let folded = |word: ByteRange| {
            let mut key = String::new();
            fold(&text[word], &mut key);
            key
        };
        words(text).into_iter().map(folded).collect()
    }

    #[test]
    fn punctuation_parts_words_and_is_none() {
        assert_eq!(keys(" Amb. 50ft\r\nw/RW—“Non-Compete” 🙂"), ["amb", "50ft", "w", "rw", "non", "compete"]);
        assert_eq!(keys("surgery¹² 10⁹/L CO₂"), ["surgery", "10", "l", "co2"]);
    }

    #[test]
    fn spellings_of_a_word_fold_together() {
        assert_eq!(keys("Caída cai\u{301}da CAIDA"), ["caida"; 3]);
        assert_eq!(keys("ﬁbre fi\u{AD}bre ＦＩＢＲＥ"), ["fibre"; 3]);
        assert_eq!(keys("Straße STRASSE"), ["strasse"; 2]);
        assert_eq!(keys("ΠΌΝΟΣ πόνος"), ["πονοσ"; 2]);
    }

    #[test]
    fn only_scripts_with_no_spaces_are_cut_into_characters() {
        assert_eq!(keys("行走10米。ころ"), ["行", "走", "10", "米", "こ", "ろ"]);
        assert_eq!(keys("दर्द боль"), ["दर्द", "боль"]);
    }
}
