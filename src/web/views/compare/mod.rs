//! Which set is better, and where.

mod answer;
mod best_settings;
mod disputes;
mod documents;
mod entities;
mod errors;
mod sides;
mod summary;

use hare_core::analysis::buckets::Length;
use hare_core::analysis::settings::UnknownLabel;
use hare_core::report::comparisons;
use leptos::prelude::*;
use strum::VariantArray;

use crate::web::link::Part;
use crate::web::parts::fields::{button, check, select, tabs};
use crate::web::parts::figures::table;
use crate::web::parts::messages::{add_scores, hint, no_gold, with_remedy};
use crate::web::state::{App, app};
use sides::{Sides, lacking_label};

fn buckets(sides: Sides) -> AnyView {
    let app = app();
    let columns = app.columns();
    let options: Memo<Vec<String>> =
        Memo::new(move |_| Length::VARIANTS.iter().map(Length::to_string).chain(columns.get()).collect());
    let by = Memo::new(move |_| match &app.link.read().bucket {
        Some(by) if options.read().contains(by) => by.clone(),
        _ => Length::SpanLength.to_string(),
    });
    let choose = move |by: String| {
        let is_default = by.parse() == Ok(Length::SpanLength);
        app.go(|link| link.bucket = (!is_default).then_some(by));
    };
    let unknown = move || app.untuned.read().bucket.clone().filter(|named| !options.read().contains(named));
    view! {
        {move || unknown().map(|named| hint(format!("No document has a column {named:?}, so spans go by length.")))}
        <div class="row">{select("Bucket by", options.into(), by.into(), Callback::new(choose))}</div>
        {table("By bucket", "buckets", sides.table(move |sets| comparisons::buckets(sets, &by.get())))}
    }
    .into_any()
}

/// The choice of the second set, and of whether settings are shared.
fn against(app: App, sides: Sides) -> impl IntoView {
    let others: Memo<Vec<String>> = Memo::new(move |_| {
        app.with_current(|chosen| {
            let names = chosen.prepared.scores.sets.iter().map(|set| set.name.clone());
            names.filter(|name| name != chosen.name()).collect()
        })
    });
    let versus = Signal::derive(move || sides.versus.get().unwrap_or_default());
    let choose = Callback::new(move |name| app.go(|link| link.versus = Some(name)));
    let share = Callback::new(move |on| app.go(|link| link.shared = on));
    view! {
        {select("Against", others.into(), versus, choose)}
        {check("Same settings for all sets".to_owned(), app.linked(|link| link.shared).into(), share)}
    }
}

fn why_left_out(app: App, UnknownLabel { set, label, .. }: UnknownLabel) -> AnyView {
    let widen = button("Compare on all labels", "", move || app.go(|link| link.choices.labels.clear()));
    with_remedy(format!("Set {set:?} is left out, since it has no label {label:?}."), widen)
}

#[component]
pub fn Compare() -> impl IntoView {
    let app = app();
    let sides = Sides::start();
    let part = app.linked(|link| link.part);
    let has_gold = app.has_gold();
    let has_others = Memo::new(move |_| sides.versus.read().is_some());
    let has_pair = Memo::new(move |_| sides.pair.read().is_some());
    let left_out: Memo<Vec<UnknownLabel>> = Memo::new(move |_| {
        let link = app.link.read();
        app.with_current(|chosen| {
            chosen.prepared.scores.sets.iter().filter_map(|set| lacking_label(&link, set)).collect()
        })
    });
    let is_chosen_left_out = Memo::new(move |_| {
        app.with_current(|chosen| lacking_label(&app.link.read(), chosen.prepared.info()).is_some())
    });
    let shown = move || match part.get() {
        _ if is_chosen_left_out.get() => ().into_any(),
        Part::Documents => has_pair.get().then(|| documents::show(sides)).into_any(),
        _ if !has_gold.get() => no_gold("Metrics and errors"),
        Part::Summary => summary::show(sides),
        Part::Entities => entities::show(sides),
        Part::Errors => errors::show(sides),
        Part::Buckets => buckets(sides),
    };
    let alone = "There is one set. Add another to compare it with.";
    view! {
        <h1 class="unseen">"Compare"</h1>
        <div class="row">
            {tabs("Parts of the comparison", Part::VARIANTS, part, |link, part| link.part = part)}
            {move || has_others.get().then(|| against(app, sides))}
        </div>
        {move || (!has_others.get()).then(|| with_remedy(alone.to_owned(), add_scores()))}
        {move || comparisons::unevenness(sides.sets().iter().map(|set| &**set)).map(hint)}
        {move || left_out.get().into_iter().map(|unknown| why_left_out(app, unknown)).collect_view()}
        {shown}
    }
}
