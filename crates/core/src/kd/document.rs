//! A topic as an ordinary labelled document.

use std::collections::HashMap;

use super::{Annotations, Link};
use crate::corpus::Document;
use crate::corpus::gold::{Gold, Relation, Span};
use crate::corpus::offsets::char_count;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("phrase {phrase} of topic {topic:?} ends past the text's {length} characters")]
pub struct PhraseOutside {
    phrase: u64,
    topic: String,
    length: u32,
}

/// With a span per phrase, in the same order.
pub fn document(topic: &str, text: &str, annotations: &Annotations) -> Result<Document, PhraseOutside> {
    let length = char_count(text);
    let classes = annotations.class_by_id();
    let mut gold = Gold::default();
    let mut indices = HashMap::new();
    for phrase in &annotations.phrases {
        if phrase.range.end > length {
            return Err(PhraseOutside { phrase: phrase.id, topic: topic.to_owned(), length });
        }
        indices.insert(phrase.id, gold.spans.len());
        gold.spans.push(Span::new(phrase.range, *classes.get(&phrase.id).unwrap_or(&"Phrase")));
    }
    let relation = |link: &Link| {
        Some(Relation { from: *indices.get(&link.from)?, to: *indices.get(&link.to)?, label: link.label.clone() })
    };
    gold.relations = annotations.relations.iter().filter_map(relation).collect();
    Ok(Document { gold: Some(gold), ..Document::new(topic, text) })
}
