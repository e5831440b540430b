//! A corpus in any format, read as a system's output: its spans are predictions, and no gold.

use std::collections::BTreeSet;

use crate::columns::tagged::UNOPENED;
use crate::input::subjects::Subjects;
use crate::{ReadOptions, Record, Stream};
use hare_core::analysis::predicted::{Predicted, annotation, sets_for};
use hare_core::corpus::Document;
use hare_core::corpus::gold::Span;
use hare_core::corpus::wrapping::suitable_breaks;
use hare_core::scores::score::Score;
use hare_core::scores::set::SetInfo;

fn spans_of(document: &Document) -> impl Iterator<Item = &Span> {
    document.gold.iter().flat_map(|gold| &gold.spans)
}

fn is_unopened(span: &Span) -> bool {
    span.label.starts_with(UNOPENED)
}

fn label_of(span: &Span) -> &str {
    span.label.trim_start_matches(UNOPENED)
}

/// Whether a span begins with B-, as in IOB2. In IOB1 and IO, most begin with I-.
fn has_opening_tags(documents: &[&mut Document]) -> bool {
    let spans = || documents.iter().flat_map(|document| spans_of(document));
    2 * spans().filter(|span| is_unopened(span)).count() <= spans().count()
}

/// A stream that has sets of its own, or no labels at all, stays as it is. `path` names the new sets.
pub(super) fn into_sets(stream: Stream, path: &str, subjects: &Subjects, reading: &ReadOptions) -> Stream {
    if !stream.sets.is_empty() {
        return stream;
    }
    let mut records: Vec<_> = stream.records.collect();
    let mut documents: Vec<&mut Document> =
        records.iter_mut().flatten().map(|record| &mut record.scored.document).collect();
    if documents.iter().all(|document| document.gold.is_none()) {
        return Stream::unscored(records.into_iter());
    }
    if subjects.lend_ids(&mut documents) {
        reading.notices.add("files whose ids are not the gold's, with documents matched by their text", path);
    }
    for document in documents.iter().filter(|document| document.gold.is_none()) {
        reading.notices.add("documents with no list of spans, taken to have no predictions", &document.id);
    }
    let is_strict = has_opening_tags(&documents);
    for document in documents.iter().filter(|_| is_strict) {
        for _ in spans_of(document).filter(|span| is_unopened(span)) {
            let what = "predicted spans that do not begin with B-, which count for token figures and as no entity";
            reading.notices.add(what, &document.id);
        }
    }
    let file = path.trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next().unwrap_or(path);
    let name = file.trim_end_matches(".gz").rsplit_once('.').map_or(file, |(stem, _)| stem);
    let provenance = [("imported from".to_owned(), file.to_owned())].into();
    let labels: BTreeSet<&str> = documents.iter().flat_map(|document| spans_of(document)).map(label_of).collect();
    let breaks = reading.breaks.unwrap_or_else(|| suitable_breaks(documents.iter().map(|own| own.text.as_str())));
    let sets = sets_for(SetInfo { breaks, provenance, ..SetInfo::binary(name) }, &labels);
    let own_sets = sets.clone();
    let records = records.into_iter().map(move |record| Ok(scored(record?, &own_sets, is_strict)));
    Stream { sets, shards: None, records: Box::new(records) }
}

fn scored(mut record: Record, sets: &[SetInfo], is_strict: bool) -> Record {
    let document = &record.scored.document;
    let predicted = |span: &Span, range| Predicted { range, label: label_of(span).to_owned(), score: Score::ONE };
    let fragments = spans_of(document).flat_map(|span| span.fragments.iter().map(move |&range| predicted(span, range)));
    let fragments: Vec<Predicted> = fragments.collect();
    for set in sets {
        let mut annotation = annotation(document, &fragments, set);
        // A discontinuous span is one entity.
        let entities = spans_of(document).filter(|span| !(is_strict && is_unopened(span)));
        annotation.entities = entities.map(|span| predicted(span, span.extent())).collect();
        record.scored.annotations.push(Some(annotation));
    }
    record.scored.document.gold = None;
    record
}
