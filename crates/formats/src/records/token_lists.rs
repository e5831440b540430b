//! The `tokens` of a JSON record: words with a tag each, as in Hugging Face datasets, or objects with offsets.

use serde_json::Value;

use crate::ReadOptions;
use crate::columns::tagged::{Joiner, SpanBuilder, Tag, not_a_tag};
use crate::input::error::{ReadError, quoted};
use crate::input::remedy::Remedy;
use crate::input::spans::RawGold;
use crate::records::entry::Origin;
use crate::records::json::{Object, list, range_of, scalar, take, take_list};
use hare_core::corpus::offsets::{CharRange, TextIndex, char_count};
use hare_core::corpus::{Document, tokens};

pub fn take_tags(record: &mut Object) -> Option<Value> {
    take(record, &["ner_tags", "tags"]).or_else(|| {
        let tags = take_list(record, &["labels", "label"], |tag| scalar(tag).is_some())?;
        (!tags.is_empty()).then_some(Value::Array(tags))
    })
}

/// Where the record has its text too, the words are found in it.
pub fn tagged_document(
    id: String,
    text: Option<String>,
    words: &[Value],
    tags: Option<Value>,
    origin: Origin,
    reading: &ReadOptions,
) -> Result<(Document, Option<RawGold>), ReadError> {
    let words: Vec<&str> = words.iter().filter_map(Value::as_str).map(str::trim).collect();
    let document = document(id, text, &words).map_err(|cause| origin.error(cause))?;
    let Some(tags) = tags else { return Ok((document, None)) };
    let tags = list(tags, "tags").map_err(|cause| origin.error(cause))?;
    // A test split hides its tags so.
    if !tags.is_empty() && tags.iter().all(|tag| *tag == -1) {
        return Ok((document, None));
    }
    if tags.len() != words.len() {
        return Err(origin.error(format!("there are {} tags for {} tokens", tags.len(), words.len())));
    }
    let mut spans = SpanBuilder::new(reading);
    let mut ranges = document.tokens().into_iter();
    for (tag, word) in tags.iter().zip(words) {
        match (parse_tag(tag, origin, reading), word) {
            (Ok(tag), "") => spans.skip(tag),
            (Err(_), "") => {}
            (tag, _) => spans.push(ranges.next().unwrap_or_default(), tag?, origin.line),
        }
    }
    Ok((document, Some(RawGold::of(spans.finish()))))
}

fn document(id: String, text: Option<String>, words: &[&str]) -> Result<Document, String> {
    let filled = words.iter().copied().filter(|word| !word.is_empty());
    if let Some(text) = text {
        return Ok(Document { given_tokens: Some(find_in(&text, filled)?), ..Document::new(id, text) });
    }
    let mut joiner = Joiner::default();
    for word in filled {
        joiner.push(word);
    }
    Ok(joiner.into_document(id))
}

fn parse_tag<'a>(tag: &'a Value, origin: Origin, reading: &'a ReadOptions) -> Result<Tag<'a>, ReadError> {
    let named = || reading.tag_names.get(usize::try_from(tag.as_u64()?).ok()?).map(String::as_str);
    let Some(name) = tag.as_str().or_else(named) else {
        return Err(origin.error(format!("the tag {tag} is a number with no name")).with(Remedy::NameTags));
    };
    Tag::parse(name).ok_or_else(|| origin.error(not_a_tag(name)))
}

fn find_in<'a>(text: &str, words: impl Iterator<Item = &'a str>) -> Result<Vec<CharRange>, String> {
    let mut ranges = Vec::new();
    let mut rest = text;
    let mut reached = 0;
    for word in words {
        let Some((skipped, after)) = rest.split_once(word) else {
            return Err(format!("the token {} is not in the text", quoted(word)));
        };
        let start = reached + char_count(skipped);
        reached = start + char_count(word);
        rest = after;
        ranges.push(CharRange::new(start, reached));
    }
    Ok(ranges)
}

/// Prodigy's and spaCy's tokens, which carry offsets. Those made of white space are not tokens here.
pub fn placed(words: &[Value], text: &str) -> Result<Option<Vec<CharRange>>, String> {
    let range = |word: &Value| range_of(word).ok().map(|given| CharRange::new(given.start, given.end));
    let mut ranges: Vec<CharRange> = words.iter().map(range).collect::<Option<_>>().unwrap_or_default();
    if ranges.is_empty() {
        return Ok(None);
    }
    let index = TextIndex::new(text);
    ranges.retain(|&range| range.end > index.len() || !index.slice(range).trim().is_empty());
    tokens::check(ranges.iter().copied(), index.len()).map_err(|fault| fault.to_string())?;
    Ok((!ranges.is_empty()).then_some(ranges))
}
