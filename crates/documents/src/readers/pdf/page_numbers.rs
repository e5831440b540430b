//! Which number in a margin's text could be the page's. That of "Visit 2" or of a date could not.

const PAGE_WORDS: [&str; 12] =
    ["page", "p", "pg", "seite", "s", "página", "pagina", "pág", "pag", "side", "sida", "strona"];
const OF_WORDS: [&str; 8] = ["of", "von", "de", "di", "sur", "van", "av", "z"];
/// Between spaces, they part a page's number from a title.
const SEPARATORS: [&str; 6] = ["-", "–", "—", "|", "•", "·"];
/// Longer text is no running line.
const LONGEST_TEXT: usize = 400;

pub struct Numbered {
    pub value: u32,
    /// A word says that it is the page's.
    pub is_labelled: bool,
    /// The text without it. Empty if the text says no more than which page this is.
    pub rest: String,
}

pub fn find(text: &str) -> Vec<Numbered> {
    let mut found = Vec::new();
    if text.len() > LONGEST_TEXT {
        return found;
    }
    let mut start = 0;
    for stretch in text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        let end = start + stretch.len();
        if stretch[0].is_ascii_digit() && stretch.len() <= 6 {
            found.extend(numbered(&text[..start], &text[start..end], &text[end..]));
        }
        start = end;
    }
    found
}

fn numbered(before: &str, digits: &str, after: &str) -> Option<Numbered> {
    let last_word = before.trim_end_matches([' ', '.', ':']).rsplit(|letter: char| !letter.is_alphabetic()).next()?;
    let is_labelled = PAGE_WORDS.contains(&last_word.to_lowercase().as_str());
    let unlabelled =
        if is_labelled { before.trim_end_matches([' ', '.', ':']).strip_suffix(last_word)? } else { before };
    let is_bare = is_ornament(unlabelled) && is_ornament(without_total(after));
    let is_separator = |word: Option<&str>| word.is_some_and(|word| SEPARATORS.contains(&word));
    let is_last = after.is_empty() && before.ends_with(' ') && is_separator(before.split_whitespace().next_back());
    let is_first = before.is_empty() && after.starts_with(' ') && is_separator(after.split_whitespace().next());
    let rest = if is_bare { String::new() } else { format!("{before}#{after}") };
    (is_labelled || is_bare || is_last || is_first).then_some(Numbered {
        value: digits.parse().ok()?,
        is_labelled,
        rest,
    })
}

fn is_ornament(text: &str) -> bool {
    text.chars().all(|character| " -–—−|•·[]()~".contains(character))
}

/// What follows a number, less the "of 12" or "/12" that it may start with.
fn without_total(after: &str) -> &str {
    let rest = after.trim_start();
    let total = OF_WORDS.iter().find_map(|word| rest.strip_prefix(word)).or_else(|| rest.strip_prefix('/'));
    total.map_or(after, |total| total.trim_start().trim_start_matches(|digit: char| digit.is_ascii_digit()))
}
