//! Turns an outside model's scored spans into annotation sets.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::columns::tagged::Tag;
use crate::input::error::{ReadError, quoted};
use crate::input::file::File;
use crate::records::entry::{Entry, Prediction};
use crate::records::json::{range_of, scalar};
use crate::{ReadOptions, Record, Stream};
use hare_core::analysis::predicted::{Predicted, annotation, sets_for};
use hare_core::corpus::offsets::{CharRange, TextIndex};
use hare_core::corpus::tokens::is_ideograph;
use hare_core::corpus::wrapping::suitable_breaks;
use hare_core::scores::score::Score;
use hare_core::scores::set::SetInfo;
use hare_core::scores::{Annotation, ScoredDocument};

pub const HOLDS_OUTPUT: &str = "the record holds a model's output";

pub fn is_scored(item: &Value) -> bool {
    item.get("score").is_some()
}

pub fn is_entity(item: &Value) -> bool {
    is_scored(item) && (item.get("entity_group").is_some() || item.get("entity").is_some())
}

/// Reads a score that may be written as a string, as NumPy's numbers often are.
pub fn score(value: &Value) -> Result<Score, String> {
    scalar(value).unwrap_or_else(|| value.to_string()).parse().map_err(|cause| format!("bad score: {cause}"))
}

/// The output of a `token-classification` pipeline, grouped into entities or not.
pub fn hugging_face(model: &str, entities: Vec<Value>, text: &str) -> Result<Prediction, String> {
    let text = TextIndex::new(text);
    let mut spans: Vec<Predicted> = Vec::new();
    let mut continuations = Vec::new();
    let mut is_open = false;
    for entity in entities {
        let name = ["entity_group", "entity", "label"].iter().find_map(|key| scalar(entity.get(key)?));
        let name = name.ok_or("an entity has no label")?;
        if name == "LABEL_0" {
            let cause = "the model's labels have no names, so LABEL_0 may mean no entity; set id2label in its config";
            return Err(cause.to_owned());
        }
        let range = checked_range(&entity, &text)?;
        let score = score(&entity["score"])?;
        let tag = Tag::parse(&name);
        let Some(label) = tag.map_or(Some(name.as_str()), |tag| tag.label) else { continue };
        let is_subword = entity["word"].as_str().is_some_and(|word| word.starts_with("##"));
        let goes_on = spans.last().is_some_and(|last| {
            let is_next = last.range.end <= range.start
                && text.slice(CharRange::new(last.range.end, range.start)).trim().is_empty();
            is_next && last.label == label && (is_subword || (is_open && !tag.is_some_and(|tag| tag.opens)))
        });
        // Only ungrouped output has this key.
        continuations.push(goes_on && entity.get("entity").is_some());
        is_open = !tag.is_some_and(|tag| tag.closes);
        spans.push(Predicted { range, label: label.to_owned(), score });
    }
    Ok(Prediction { model: model.to_owned(), spans, continuations })
}

/// The spans, with the pieces of each entity joined under their first one's score.
fn grouped(prediction: &Prediction) -> Vec<Predicted> {
    let mut entities: Vec<Predicted> = Vec::new();
    for (at, span) in prediction.spans.iter().enumerate().filter(|(_, span)| !span.range.is_empty()) {
        match entities.last_mut() {
            Some(last) if prediction.continuations.get(at) == Some(&true) => last.range.end = span.range.end,
            _ => entities.push(span.clone()),
        }
    }
    entities
}

fn checked_range(entity: &Value, text: &TextIndex) -> Result<CharRange, String> {
    if entity["start"].is_null() {
        return Err("an entity has no offsets; run the pipeline with a fast tokenizer".to_owned());
    }
    let given = range_of(entity)?;
    let range = CharRange::new(given.start, given.end);
    if range.end < range.start || range.end > text.len() {
        return Err(format!("the entity at {range} is outside the text's {} characters", text.len()));
    }
    let found = text.slice(range);
    match entity["word"].as_str() {
        Some(word) if !could_be_decoded_from(word, found) => {
            Err(format!("the entity should read {}, but its offsets give {}", quoted(word), quoted(found)))
        }
        _ => Ok(range),
    }
}

/// A pipeline's `word` has been through the tokenizer, which changes case, accents and spacing.
fn could_be_decoded_from(word: &str, original: &str) -> bool {
    let is_unknown = word.contains("[UNK]") || word.contains("<unk>");
    is_unknown || (latin_agrees(word, original) && other_scripts_agree(word, original))
}

fn latin_agrees(word: &str, original: &str) -> bool {
    let letters = |text: &str| text.to_ascii_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "");
    let decoded = letters(word);
    let kept = letters(original);
    if original.is_ascii() {
        return decoded == kept;
    }
    // A letter that lost its accent is one more in the word.
    let mut rest = decoded.chars();
    kept.chars().all(|letter| rest.any(|other| other == letter))
}

/// Greek, Cyrillic and ideographs pass through a tokenizer but for case and the odd accent.
fn other_scripts_agree(word: &str, original: &str) -> bool {
    let is_of_other_script = |&c: &char| is_ideograph(c) || (c >= 'α' && c.is_lowercase());
    let letters: Vec<char> = word.to_lowercase().chars().filter(is_of_other_script).collect();
    let original = original.to_lowercase();
    let shared = letters.iter().filter(|&&c| original.contains(c)).count();
    letters.len() < 2 || 2 * shared >= letters.len()
}

struct ModelSet {
    model: String,
    info: SetInfo,
}

/// Each model gives a binary set, and a second set with its own labels if it has several.
fn sets<'a>(entries: impl Iterator<Item = &'a Entry> + Clone, file: &File, reading: &ReadOptions) -> Vec<ModelSet> {
    let texts = entries.clone().map(|entry| entry.document.text.as_str());
    let breaks = reading.breaks.unwrap_or_else(|| suitable_breaks(texts));
    let mut labels_by_model: BTreeMap<&String, BTreeSet<&str>> = BTreeMap::new();
    for prediction in entries.flat_map(|entry| &entry.predictions) {
        labels_by_model
            .entry(&prediction.model)
            .or_default()
            .extend(prediction.spans.iter().map(|span| span.label.as_str()));
    }
    let mut sets = Vec::new();
    for (model, labels) in labels_by_model {
        let provenance = [("imported from".to_owned(), file.name.clone())].into();
        let binary = SetInfo { breaks, provenance, ..SetInfo::binary(model) };
        sets.extend(sets_for(binary, &labels).into_iter().map(|info| ModelSet { model: model.clone(), info }));
    }
    sets
}

fn scored(entry: Entry, sets: &[ModelSet]) -> Record {
    let annotate = |set: &ModelSet| {
        let latest = entry.predictions.iter().rfind(|prediction| prediction.model == set.model)?;
        Some(Annotation { entities: grouped(latest), ..annotation(&entry.document, &latest.spans, &set.info) })
    };
    let annotations = sets.iter().map(annotate).collect();
    Record { line: Some(entry.line), scored: ScoredDocument { annotations, ..entry.document.into() } }
}

pub fn into_sets(entries: Vec<Result<Entry, ReadError>>, file: &File, reading: &ReadOptions) -> Stream {
    let sets = sets(entries.iter().flatten(), file, reading);
    let infos = sets.iter().map(|set| set.info.clone()).collect();
    let records = entries.into_iter().map(move |entry| Ok(scored(entry?, &sets)));
    Stream { sets: infos, shards: None, records: Box::new(records) }
}

#[cfg(test)]
mod tests {
    use super::could_be_decoded_from;

    #[test]
    fn a_quoted_word_is_checked_in_any_script() {
        for (word, original) in
            [("cafe", "Café"), ("маи", "Май"), ("東 京", "東京"), ("ĠcafÃ©", "café"), ("ハク", "バグ")]
        {
            assert!(could_be_decoded_from(word, original), "{word}");
        }
        for (word, original) in [("cafe", "Cake"), ("москва", "живёт"), ("東 京", "に住")] {
            assert!(!could_be_decoded_from(word, original), "{word}");
        }
    }
}
