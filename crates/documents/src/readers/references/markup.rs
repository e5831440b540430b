//! Titles and abstracts without the HTML, JATS and placeholders that databases leave in them.

use std::borrow::Cow;
use std::collections::HashSet;

use crate::readers::scripts::{Position, placed};

/// Each database that a record passes through may escape it once more.
const MAX_ESCAPES: usize = 3;
/// These part words.
const BLOCKS: &str = "p br hr div li ul ol h1 h2 h3 h4 h5 h6 tr td th table sec title para simple-para list list-item \
    abstract abstracttext section-title label break";
/// These are tags even where nothing closes them, unlike the `<b>` of `a<b>c`.
const INLINE: &str = "em strong italic bold span font scp sup sub inf img";
const NO_TITLE: [&str; 7] = [
    "not available",
    "no title",
    "no title available",
    "title not available",
    "title unavailable",
    "in process citation",
    "n a",
];
const NO_ABSTRACT: [&str; 19] = [
    "",
    "na",
    "n a",
    "none",
    "null",
    "not available",
    "no abstract",
    "no abstract available",
    "no abstract is available",
    "no abstract available for this article",
    "no abstract is available for this article",
    "no abstract provided",
    "no abstract found",
    "abstract not available",
    "abstract not provided",
    "abstract unavailable",
    "without abstract",
    "this article has no abstract",
    "figure see text",
];

/// Empty for a placeholder such as `[Not Available]`.
pub fn plain_title(written: &str) -> String {
    unless_placeholder(without_markup(written), &NO_TITLE)
}

/// Empty for a placeholder such as `[No abstract available]`.
pub fn plain_abstract(written: &str) -> String {
    unless_placeholder(without_markup(written), &NO_ABSTRACT)
}

fn unless_placeholder(text: String, placeholders: &[&str]) -> String {
    let words = text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    let start = words.take(10).collect::<Vec<_>>().join(" ").to_lowercase();
    if placeholders.contains(&start.as_str()) { String::new() } else { text }
}

struct Tag {
    /// In lower case, without a prefix such as `jats:`.
    name: String,
    is_closing: bool,
    /// It has attributes or closes itself, as no comparison does.
    is_sure: bool,
    length: usize,
}

/// The tag that `text` starts with, if it has a tag's form. That of `<0.05 and n>` or `<b and c>` does not.
fn tag_at(text: &str) -> Option<Tag> {
    let after = text.strip_prefix('<')?;
    let end = after.find(['<', '>']).filter(|&end| after[end..].starts_with('>'))?;
    let inside = &after[..end];
    let core = inside.strip_prefix('/').unwrap_or(inside).trim_end_matches('/').trim_end();
    let (name, attributes) = core.split_once(char::is_whitespace).unwrap_or((core, ""));
    if !is_name(name) || !are_attributes(attributes) {
        return None;
    }
    Some(Tag {
        name: name.rsplit(':').next()?.to_ascii_lowercase(),
        is_closing: inside.starts_with('/'),
        is_sure: attributes.contains('"') || inside.ends_with('/'),
        length: end + 2,
    })
}

fn is_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|character| character.is_ascii_alphanumeric() || ":-_".contains(character))
}

fn are_attributes(mut rest: &str) -> bool {
    while let Some((name, after)) = rest.split_once('=') {
        let after = after.trim_start();
        let split = match after.chars().next() {
            Some(quote @ ('"' | '\'')) => after[1..].split_once(quote),
            _ => after.split_once(' ').or(Some((after, ""))),
        };
        match split {
            Some((_, more)) if is_name(name.trim()) => rest = more,
            _ => return false,
        }
    }
    rest.trim().is_empty()
}

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

fn unescaped(written: &str) -> String {
    let mut text = written.to_owned();
    for _ in 0..MAX_ESCAPES {
        let Cow::Owned(decoded) = html_escape::decode_html_entities(&text) else { break };
        text = decoded;
    }
    if text.contains("<![CDATA[") { text.replace("<![CDATA[", "").replace("]]>", "") } else { text }
}

fn without_markup(written: &str) -> String {
    let text = unescaped(written);
    let tags: Vec<(usize, Tag)> =
        text.match_indices('<').filter_map(|(at, _)| Some((at, tag_at(&text[at..])?))).collect();
    let closed: HashSet<&str> =
        tags.iter().filter(|(_, tag)| tag.is_closing).map(|(_, tag)| tag.name.as_str()).collect();
    let is_markup = |tag: &Tag| {
        tag.is_sure || closed.contains(tag.name.as_str()) || is_among(BLOCKS, &tag.name) || is_among(INLINE, &tag.name)
    };
    let mut plain = String::new();
    let mut position = Position::Level;
    let mut done = 0;
    for (at, tag) in tags.iter().filter(|(_, tag)| is_markup(tag)) {
        push(&mut plain, position, &text[done..*at]);
        done = at + tag.length;
        match tag.name.as_str() {
            "sup" | "sub" | "inf" if tag.is_closing => position = Position::Level,
            "sup" => position = Position::Raised,
            "sub" | "inf" => position = Position::Lowered,
            name if is_among(BLOCKS, name) => push(&mut plain, Position::Level, " "),
            _ => {}
        }
    }
    push(&mut plain, position, &text[done..]);
    plain.trim().to_owned()
}

/// Spaces on both sides of a tag become one.
fn push(plain: &mut String, position: Position, piece: &str) {
    let piece = if plain.ends_with(char::is_whitespace) { piece.trim_start_matches(' ') } else { piece };
    let piece = placed(plain, position, piece);
    plain.push_str(&piece);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_goes_and_its_meaning_stays() {
        let cases = [
            ("CO<inf>2</inf> under <i>Alnus</i> &amp; grass", "CO2 under Alnus & grass"),
            ("&lt;p&gt;Higher (p &amp;lt; 0.05) at 10<SUP>9</SUP>/L.&lt;/p&gt;", "Higher (p < 0.05) at 10⁹/L."),
            ("<jats:sec><jats:title>Aim</jats:title> <jats:p>To walk.</jats:p></jats:sec>", "Aim To walk."),
            ("One.<br>Two, <a href=\"x y\" id=z>here</a>.", "One. Two, here."),
        ];
        for (written, plain) in cases {
            assert_eq!(plain_abstract(written), plain);
        }
    }

    #[test]
    fn comparisons_are_no_markup() {
        for text in
            ["p<0.05 and n>30", "if a<b and c>d", "a<b>c", "age <or=65 or >70", "x<p or y=2 if z>1", "R&D, <ORIGINAL>"]
        {
            assert_eq!(plain_abstract(text), text);
        }
    }

    #[test]
    fn a_placeholder_is_no_text() {
        assert_eq!(plain_abstract("[No abstract available]"), "");
        assert_eq!(plain_abstract("<p>N/A</p>"), "");
        assert_eq!(plain_title("[Not Available]."), "");
        assert_eq!(plain_title("Not available on the NHS"), "Not available on the NHS");
    }
}
