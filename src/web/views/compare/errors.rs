//! The chosen set's errors in context, the most confident first.

use hare_core::analysis::mistakes::{self, Fault, Mistake};
use hare_core::analysis::snippet::Excerpt;
use hare_core::corpus::offsets::TextIndex;
use hare_core::report::comparisons::{self, MISTAKE_CONTEXT};
use leptos::prelude::*;
use strum::VariantArray;

use crate::web::job::{Pace, Shared, job};
use crate::web::parts::fields::{anchor, check, download, optional};
use crate::web::parts::figures::{Named, cell, excerpt, figures};
use crate::web::parts::rows::{headings, rows};
use crate::web::parts::text_state::{TextState, WantedText, fetch_text, why_no_text};
use crate::web::state::{EvaluatedSet, app, to_document};
use hare_core::report::wording::grouped;

const ROW_HEIGHT: f64 = 58.0;
const KIND_NAMES: [(&str, Fault); 3] =
    [("Missed", Fault::Missed), ("Spurious", Fault::Spurious), ("Boundary", Fault::Boundary)];

#[derive(Clone, PartialEq)]
struct Request {
    set: Shared<EvaluatedSet>,
    fault: Option<Fault>,
    by_word: bool,
}

struct Entry {
    mistake: Mistake,
    /// How many have its word, if they are grouped by word. Otherwise 1.
    group_size: usize,
}

struct Listed {
    set: Shared<EvaluatedSet>,
    /// By kind, before the filter.
    counts: Named,
    entries: Vec<Entry>,
}

async fn list(Request { set, fault, by_word }: Request, mut pace: Pace) -> Option<Listed> {
    let mut all = mistakes::mistakes(&set, &mut pace).await?;
    let count = |fault: Fault| all.iter().filter(|mistake| mistake.fault == fault).count();
    let counts = KIND_NAMES.map(|(name, fault)| (name, grouped(count(fault)))).into();
    all.retain(|mistake| fault.is_none_or(|fault| mistake.fault == fault));
    let mut entries = Vec::new();
    if by_word {
        for group in mistakes::by_word(&set, all, &mut pace).await? {
            let group_size = group.len();
            entries.extend(group.into_iter().map(|mistake| Entry { mistake, group_size }));
        }
    } else {
        entries.extend(all.into_iter().map(|mistake| Entry { mistake, group_size: 1 }));
    }
    Some(Listed { set, counts, entries })
}

fn cells(listed: &Listed, index: usize) -> Option<AnyView> {
    let Entry { mistake, group_size } = listed.entries.get(index)?;
    let prepared = &listed.set.prepared;
    let id = &prepared.document(mistake.row).id;
    let text = TextIndex::new(prepared.text(mistake.row));
    let context =
        if text.is_empty() { Excerpt::default() } else { Excerpt::new(&text, mistake.range, MISTAKE_CONTEXT) };
    let mut word = mistake.word(&text);
    if *group_size > 1 {
        word += &format!(" ({})", grouped(*group_size));
    }
    let label = prepared.info().span_label(mistake.label).to_owned();
    let cells = view! {
        <td class="document">{anchor(id.clone(), to_document(id.clone(), Some(mistake.range.start)))} {excerpt(context)}</td>
        <td class="where wide">
            <bdi>{word}</bdi>
        </td>
        <td class="kind">
            <span>{mistake.fault.to_string()}</span>
            <bdi class="excerpt" title=label.clone()>{label.clone()}</bdi>
        </td>
        {cell(mistake.confidence.into())}
    };
    Some(cells.into_any())
}

pub fn show() -> AnyView {
    let app = app();
    let fault = app.linked(|link| link.fault);
    let by_word = app.linked(|link| link.by_word);
    // The errors and their counts need no text. Their words do.
    let text = fetch_text(move || app.scores.get().map(WantedText::all));
    let has_text = Memo::new(move |_| text.get() == TextState::Here);
    let request =
        move || Some(Request { set: app.current.get()?, fault: fault.get(), by_word: by_word.get() && has_text.get() });
    let listed = job(request, list);

    let counts = move || match listed.get() {
        Some(listed) => listed.counts.clone(),
        None => KIND_NAMES.map(|(name, _)| (name, "–".to_owned())).into(),
    };
    let kinds = Memo::new(|_| Fault::VARIANTS.iter().map(Fault::to_string).collect());
    let kind = Memo::new(move |_| fault.get().map(|fault| fault.to_string()));
    let set_by_word = Callback::new(move |on| app.go(|link| link.by_word = on));
    let table = move || {
        let listed = listed.get_untracked()?;
        Some(comparisons::mistakes(&listed.set, listed.entries.iter().map(|entry| &entry.mistake)))
    };
    let can_download = move || matches!(text.get(), TextState::Here | TextState::Withheld);
    let columns =
        [("In context", "text"), ("Word", "where wide"), ("Kind and label", "kind"), ("Confidence", "number score")];
    let count = Signal::derive(move || listed.get().map_or(0, |listed| listed.entries.len()));
    let row = move |index| listed.get().and_then(|listed| cells(&listed, index)).into_any();
    view! {
        <div class="row">
            <div class="grow">{figures("Errors by kind", counts)}</div>
            {optional("Kind", "all", kinds, kind, |link, kind| link.fault = kind.and_then(|kind| kind.parse().ok()))}
            {move || has_text.get().then(|| check("Group by word".to_owned(), by_word.into(), set_by_word))}
            {move || can_download().then(|| download("errors", table))}
        </div>
        {why_no_text(text, "the errors' words and context")}
        {rows("Errors", "fill", ROW_HEIGHT, count, headings(&columns), row)}
    }
    .into_any()
}
