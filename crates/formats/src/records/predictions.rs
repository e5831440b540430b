//! Turns an outside model's scored spans into annotation sets, and our segments into scored spans.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::ReadOptions;
use crate::Stream;
use crate::columns::tagged::Tag;
use crate::input::error::quoted;
use crate::input::file::File;
use crate::records::json::{Entry, offset, scalar};
use hare_core::analysis::predicted::{Predicted, annotation};
use hare_core::corpus::offsets::{CharRange, TextIndex};
use hare_core::corpus::tokens::is_ideograph;
use hare_core::scores::ScoredDocument;
use hare_core::scores::score::Score;
use hare_core::scores::set::{Label, Mode, SetInfo};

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
pub fn hugging_face(entities: Vec<Value>, text: &str) -> Result<Vec<Predicted>, String> {
    let (index, mut predicted) = (TextIndex::new(text), Vec::new());
    for entity in entities {
        let name = ["entity_group", "entity", "label"].iter().find_map(|key| scalar(entity.get(key)?));
        let name = name.ok_or("an entity has no label")?;
        if name == "LABEL_0" {
            return Err("the model's labels have no names, so LABEL_0 may mean no entity; set id2label in its config"
                .to_owned());
        } else if entity["start"].is_null() {
            return Err("an entity has no offsets; run the pipeline with a fast tokenizer".to_owned());
        }
        let range = CharRange::new(offset(entity.get("start"))?, offset(entity.get("end"))?);
        if range.end < range.start || range.end > index.len() {
            return Err(format!("the entity at {range} is outside the text's {} characters", index.len()));
        }
        if let Some(word) = entity["word"].as_str().filter(|word| !could_be_decoded_from(word, index.slice(range))) {
            return Err(format!(
                "the entity should read {}, but its offsets give {}",
                quoted(word),
                quoted(index.slice(range))
            ));
        }
        let score = score(&entity["score"])?;
        let label = Tag::parse(&name).map_or(Some(name.as_str()), |tag| tag.label);
        predicted.extend(label.map(|label| Predicted { range, label: label.to_owned(), score }));
    }
    Ok(predicted)
}

/// A pipeline's `word` has been through the tokenizer, which changes case, accents and spacing.
fn could_be_decoded_from(word: &str, original: &str) -> bool {
    let letters =
        |text: &str| text.bytes().filter(u8::is_ascii_alphanumeric).map(|b| b.to_ascii_lowercase()).collect::<Vec<_>>();
    let (decoded, kept) = (letters(word), letters(original));
    let mut rest = decoded.iter();
    let is_unknown = word.contains("[UNK]") || word.contains("<unk>");
    let latin_agrees =
        if original.is_ascii() { decoded == kept } else { kept.iter().all(|letter| rest.any(|other| other == letter)) };
    is_unknown || (latin_agrees && other_scripts_agree(word, original))
}

/// Greek, Cyrillic and ideographs pass through a tokenizer but for case and the odd accent.
fn other_scripts_agree(word: &str, original: &str) -> bool {
    let (word, original) = (word.to_lowercase(), original.to_lowercase());
    let letters: Vec<char> = word.chars().filter(|&c| is_ideograph(c) || (c >= 'α' && c.is_lowercase())).collect();
    letters.len() < 2 || 2 * letters.iter().filter(|&&c| original.contains(c)).count() >= letters.len()
}

/// Each model gives a binary set, and a second set with its own labels if it has several.
pub fn into_sets(entries: Vec<(usize, Entry)>, file: &File, reading: &ReadOptions) -> Stream {
    let mut models: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (model, spans) in entries.iter().flat_map(|(_, entry)| &entry.predictions) {
        models.entry(model.clone()).or_default().extend(spans.iter().map(|span| span.label.clone()));
    }
    let mut sets = Vec::new();
    for (model, labels) in models {
        let provenance = [("imported from".to_owned(), file.name.clone())].into();
        let binary = SetInfo { breaks: reading.breaks, provenance, ..SetInfo::binary(&model) };
        let labels: Vec<Label> = labels.into_iter().map(Label::named).collect();
        let by_label = (labels.len() > 1).then(|| SetInfo {
            name: format!("{model} by label"),
            mode: Mode::Multilabel,
            labels,
            ..binary.clone()
        });
        sets.extend([binary].into_iter().chain(by_label).map(|set| (model.clone(), set)));
    }
    let infos = sets.iter().map(|(_, set)| set.clone()).collect();
    let records = entries.into_iter().map(move |(line, Entry { document, predictions })| {
        let annotate = |(model, set): &(String, SetInfo)| {
            predictions.iter().rfind(|(name, _)| name == model).map(|(_, spans)| annotation(&document, spans, set))
        };
        Ok((Some(line), ScoredDocument { annotations: sets.iter().map(annotate).collect(), ..document.into() }))
    });
    Stream { sets: infos, records: Box::new(records) }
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
