//! Writes a document as one JSON record.

use serde_json::{Value, json};

use crate::input::notices::Notices;
use crate::input::spans::{SPLIT_INTO_FRAGMENTS, exported, relations_of};
use crate::records::record::COMMENTS;
use hare_core::corpus::gold::{Relation, Span};
use hare_core::corpus::offsets::{CharRange, TextIndex};
use hare_core::corpus::{Document, tokens};

/// The shapes of record that we write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// `label` triples in code points.
    Hare,
    /// `label` triples in UTF-16 units, for doccano's sequence labelling.
    DoccanoSpans,
    /// `entities` and `relations` in UTF-16 units, for a doccano project with relations.
    DoccanoRelations,
    Prodigy,
    /// `entities` triples, as spaCy's converters take them.
    Spacy,
}

impl Layout {
    /// A doccano project takes one layout for all its documents.
    pub fn doccano_for(documents: &[Document]) -> Self {
        let has_relations = documents.iter().any(|document| !relations_of(document).is_empty());
        if has_relations { Self::DoccanoRelations } else { Self::DoccanoSpans }
    }

    fn is_doccano(self) -> bool {
        matches!(self, Self::DoccanoSpans | Self::DoccanoRelations)
    }

    fn key(self) -> &'static str {
        match self {
            Self::Hare | Self::DoccanoSpans => "label",
            Self::DoccanoRelations | Self::Spacy => "entities",
            Self::Prodigy => "spans",
        }
    }

    /// `number` is the entry's index in its list.
    fn entry(self, number: usize, range: CharRange, label: &str, text: &TextIndex) -> Value {
        let units = text.utf16_from_chars(range);
        match self {
            Self::Hare | Self::Spacy => json!([range.start, range.end, label]),
            Self::DoccanoSpans => json!([units.start, units.end, label]),
            Self::DoccanoRelations => {
                json!({"id": number, "start_offset": units.start, "end_offset": units.end, "label": label})
            }
            Self::Prodigy => json!({"start": range.start, "end": range.end, "label": label, "text": text.slice(range)}),
        }
    }
}

/// Fields stay in the order in which they are added, so the id and text come first.
#[derive(Default)]
struct Fields(Vec<String>);

impl Fields {
    fn add(&mut self, key: &str, value: impl Into<Value>) {
        self.0.push(format!("\"{key}\":{}", value.into()));
    }
}

pub fn line(document: &Document, layout: Layout, notices: &Notices) -> String {
    let text = TextIndex::new(&document.text);
    let mut fields = Fields::default();
    fields.add("id", document.id.as_str());
    fields.add("text", document.text.as_str());
    if let Some(spans) = exported(document) {
        for _ in spans.iter().filter(|span| span.fragments.len() > 1) {
            notices.add(SPLIT_INTO_FRAGMENTS, &document.id);
        }
        add_gold(&mut fields, &spans, relations_of(document), layout, &text);
    }
    if layout.is_doccano() {
        // As in doccano's own exports. It tells a reader that the offsets are doccano's.
        fields.add(COMMENTS, json!([]));
    } else if let Some(given) = &document.given_tokens
        && *given != tokens::tokenize(&document.text)
    {
        let token = |(id, &range): (usize, &CharRange)| json!({"text": text.slice(range), "start": range.start, "end": range.end, "id": id});
        fields.add("tokens", given.iter().enumerate().map(token).collect::<Value>());
    }
    if !document.meta.is_empty() {
        fields.add("meta", json!(document.meta));
    }
    format!("{{{}}}\n", fields.0.join(","))
}

fn add_gold(fields: &mut Fields, spans: &[Span], relations: &[Relation], layout: Layout, text: &TextIndex) {
    let mut entries = Vec::new();
    // A relation links the first fragments of its spans.
    let mut first_entries = Vec::new();
    for span in spans {
        first_entries.push(entries.len());
        for &range in &span.fragments {
            entries.push(layout.entry(entries.len(), range, &span.label, text));
        }
    }
    let link = |relation: &Relation| {
        let from = first_entries[relation.from];
        let to = first_entries[relation.to];
        match layout {
            Layout::Prodigy => json!({"head_span": entries[from], "child_span": entries[to], "label": relation.label}),
            _ => json!({"from_id": from, "to_id": to, "type": relation.label}),
        }
    };
    let links: Vec<Value> = relations.iter().map(link).collect();
    fields.add(layout.key(), entries);
    if !links.is_empty() || layout == Layout::DoccanoRelations {
        fields.add("relations", links);
    }
}
