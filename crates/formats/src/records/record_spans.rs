//! The spans and relations of a JSON record, under whichever keys its tool uses.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use crate::input::counting::RawRange;
use crate::input::error::{ReadError, quoted};
use crate::input::locate::RawSpan;
use crate::input::remedy::Remedy;
use crate::input::spans::{RawGold, RawRelation, Unread};
use crate::records::entry::Origin;
use crate::records::json::{self, Object, elements, range, range_of, scalar, take_list};
use crate::records::keys::{END_KEYS, START_KEYS, is_span};
use crate::records::predictions;
use crate::{Format, ReadOptions};

const SPAN_KEYS: [&str; 6] = ["label", "labels", "entities", "spans", "ents", "annotations"];

/// The spans under one key.
struct Group {
    /// The label of those that have none.
    name: Option<String>,
    spans: Vec<Value>,
}

fn take_groups(record: &mut Object) -> Vec<Group> {
    let mut groups = Vec::new();
    // A list of names or numbers is the document's classes.
    while let Some(spans) = take_list(record, &SPAN_KEYS, |item| !item.is_string() && !item.is_number()) {
        groups.push(Group { name: None, spans });
    }
    // Argilla's key holds other things in other kinds of task.
    groups.extend(take_list(record, &["annotation"], is_span).map(|spans| Group { name: None, spans }));
    let is_span_list = |value: &Value| value.is_array() && elements(value).iter().all(is_span);
    let has_span_groups = record
        .get("spans")
        .and_then(Value::as_object)
        .is_some_and(|by_name| !by_name.is_empty() && by_name.values().all(is_span_list));
    if has_span_groups && let Some(Value::Object(by_name)) = record.remove("spans") {
        for (name, spans) in by_name {
            groups.push(Group { name: Some(name), spans: json::list(spans, "").unwrap_or_default() });
        }
    }
    groups
}

/// Adds to the gold that a record's tags gave. `None` if there is neither that nor a list of spans.
/// `is_judged` says that a person gave an answer on the spans, so that their scores do not make them a model's.
pub fn take(
    record: &mut Object,
    mut raw: Option<RawGold>,
    is_judged: bool,
    origin: Origin,
    reading: &ReadOptions,
) -> Result<Option<RawGold>, ReadError> {
    for Group { name, spans } in take_groups(record) {
        if spans.first().is_some_and(predictions::is_entity) {
            return Err(origin.error(predictions::HOLDS_OUTPUT).with(Remedy::ReadAs(Format::HuggingFace)));
        }
        if !is_judged && spans.first().is_some_and(predictions::is_scored) {
            let remedy = Remedy::ReadAs(Format::HuggingFace);
            reading.notices.add_with("records with scored spans read as gold", remedy, origin.place());
        }
        let gold = raw.get_or_insert_default();
        if spans.iter().any(|span| span["answer"] == "ignore") {
            gold.leave_unread(Unread::Regions);
        }
        let kept = &mut gold.spans;
        // spaCy lists a span both as an entity and in a group.
        let earlier: BTreeSet<_> = kept.iter().map(|span| (span.ranges[0], span.label.clone())).collect();
        for given in spans {
            if given["answer"] == "reject" || given["answer"] == "ignore" {
                reading.notices.add("rejected spans left out", origin.place());
                continue;
            }
            let mut span = raw_span(given, origin.line).map_err(|cause| origin.error(cause))?;
            span.id.get_or_insert_with(|| kept.len().to_string());
            if span.label.is_empty() {
                span.label = name.clone().unwrap_or_default();
            }
            if name.is_none() || !earlier.contains(&(span.ranges[0], span.label.clone())) {
                kept.push(span);
            }
        }
    }
    if let (Some(links), Some(raw)) = (take_list(record, &["relations"], Value::is_object), &mut raw) {
        raw.relations = raw_relations(&links, &raw.spans, origin.line);
    }
    Ok(raw)
}

fn raw_span(span: Value, line: usize) -> Result<RawSpan, String> {
    match span {
        Value::Array(parts) if parts.len() >= 3 => {
            // Argilla puts the label first.
            let is_name = |part: &Value| part.as_str().is_some_and(|text| text.trim().parse::<f64>().is_err());
            let (label, offsets) = if is_name(&parts[0]) && parts[2].is_number() {
                (&parts[0], &parts[1..])
            } else {
                (&parts[2], &parts[..])
            };
            Ok(RawSpan::new(range(offsets.first(), offsets.get(1))?, scalar(label).unwrap_or_default(), line))
        }
        Value::Object(mut fields) => {
            let start = json::take(&mut fields, &START_KEYS);
            let end = json::take(&mut fields, &END_KEYS);
            let mut text = |keys: &[&str]| json::take(&mut fields, keys).as_ref().and_then(scalar);
            Ok(RawSpan {
                ranges: vec![range(start.as_ref(), end.as_ref())?],
                label: text(&["label", "entity_group", "tag", "type"]).unwrap_or_default(),
                quote: text(&["text"]),
                id: text(&["id"]),
                line,
            })
        }
        other => Err(format!("a span must be [start, end, label] or an object, found {}", quoted(&other.to_string()))),
    }
}

/// doccano names a relation's ends by id, and Prodigy by offsets.
fn raw_relations(links: &[Value], spans: &[RawSpan], line: usize) -> Vec<RawRelation> {
    let first_at: HashMap<RawRange, &RawSpan> = spans.iter().rev().map(|span| (span.ranges[0], span)).collect();
    let end = |link: &Value, by_id: &str, by_offsets: &str| {
        let placed = || first_at.get(&range_of(link.get(by_offsets)?).ok()?)?.id.clone();
        link.get(by_id).and_then(scalar).or_else(placed).unwrap_or_default()
    };
    let relation = |link: &Value| RawRelation {
        from: end(link, "from_id", "head_span"),
        to: end(link, "to_id", "child_span"),
        label: link.get("type").or(link.get("label")).and_then(scalar).unwrap_or_default(),
        line,
    };
    links.iter().map(relation).collect()
}
