//! A set's errors in context, the most confident first: all of them, or those that another set does not make.

use hare_core::analysis::mistakes::{self, Fault, Mistake};
use hare_core::analysis::pair::Pair;
use hare_core::analysis::snippet::Excerpt;
use hare_core::corpus::offsets::TextIndex;
use hare_core::report::comparisons::{self, MISTAKE_CONTEXT};
use leptos::prelude::*;
use strum::VariantArray;

use super::sides::{SetPair, Sides};
use crate::web::job::{Pace, Shared, job};
use crate::web::link::{ErrorsOf, Link, Part, View};
use crate::web::parts::fields::{anchor, check, download, optional, select};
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
    /// The set that must be right where this one is wrong.
    rival: Option<Shared<EvaluatedSet>>,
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
    is_of_pair: bool,
    /// By kind, before the filter.
    counts: Named,
    entries: Vec<Entry>,
}

async fn list(Request { set, rival, fault, by_word }: Request, mut pace: Pace) -> Option<Listed> {
    let mut all = match &rival {
        Some(rival) => Pair { first: &set, second: rival }.lone_mistakes(&mut pace).await?,
        None => mistakes::mistakes(&set, &mut pace).await?,
    };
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
    Some(Listed { set, is_of_pair: rival.is_some(), counts, entries })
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
    let to_place = to_document(id.clone(), Some(mistake.range.start));
    let is_of_pair = listed.is_of_pair;
    // What one set alone gets wrong is read with both sets beside each other.
    let open = move |link: &mut Link| {
        to_place(link);
        if is_of_pair {
            link.view = Some(View::Compare);
            link.part = Part::Documents;
        }
    };
    let cells = view! {
        <td class="document">{anchor(id.clone(), open)} {excerpt(context)}</td>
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

fn in_words(of: ErrorsOf, SetPair { first, second }: &SetPair) -> String {
    match of {
        ErrorsOf::Chosen => format!("All of {}", first.name()),
        ErrorsOf::ChosenAlone => format!("{} wrong, {} right", first.name(), second.name()),
        ErrorsOf::VersusAlone => format!("{} wrong, {} right", second.name(), first.name()),
    }
}

fn whose_menu(pair: Memo<Option<SetPair>>, of: Memo<ErrorsOf>) -> AnyView {
    let app = app();
    let named = move |of: ErrorsOf| pair.get().map(|pair| in_words(of, &pair)).unwrap_or_default();
    let options = Memo::new(move |_| ErrorsOf::VARIANTS.iter().copied().map(named).collect::<Vec<_>>());
    let choose = move |name: String| {
        let chosen = ErrorsOf::VARIANTS.iter().copied().find(|&of| untrack(|| named(of)) == name);
        app.go(|link| link.errors_of = chosen.unwrap_or_default());
    };
    select("Whose errors", options.into(), Signal::derive(move || named(of.get())), Callback::new(choose))
}

pub fn show(sides: Sides) -> AnyView {
    let app = app();
    let of = app.linked(|link| link.errors_of);
    let has_pair = Memo::new(move |_| sides.pair.read().is_some());
    let fault = app.linked(|link| link.fault);
    let by_word = app.linked(|link| link.by_word);
    // The errors and their counts need no text. Their words do.
    let text = fetch_text(move || app.scores.get().map(WantedText::all));
    let has_text = Memo::new(move |_| text.get() == TextState::Here);
    let request = move || {
        let pair = (of.get() != ErrorsOf::Chosen).then(|| sides.pair.get()).flatten();
        let (set, rival) = match pair {
            Some(SetPair { first, second }) if of.get() == ErrorsOf::ChosenAlone => (first, Some(second)),
            Some(SetPair { first, second }) => (second, Some(first)),
            None => (app.current.get()?, None),
        };
        Some(Request { set, rival, fault: fault.get(), by_word: by_word.get() && has_text.get() })
    };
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
    let columns = [
        ("In context", "text"),
        ("Surest word", "where wide"),
        ("Kind and label", "kind"),
        ("Confidence", "number score"),
    ];
    let count = Signal::derive(move || listed.get().map_or(0, |listed| listed.entries.len()));
    let row = move |index| listed.get().and_then(|listed| cells(&listed, index)).into_any();
    view! {
        <div class="row">
            <div class="grow">{figures("Errors by kind", counts)}</div>
            {move || has_pair.get().then(|| whose_menu(sides.pair, of))}
            {optional("Kind", "all", kinds, kind, |link, kind| link.fault = kind.and_then(|kind| kind.parse().ok()))}
            {move || has_text.get().then(|| check("Group by word".to_owned(), by_word.into(), set_by_word))}
            {move || can_download().then(|| download("errors", table))}
        </div>
        {why_no_text(text, "the errors' words and context")}
        {rows("Errors", "fill", ROW_HEIGHT, count, headings(&columns), row)}
    }
    .into_any()
}
