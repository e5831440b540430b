//! Which set is better, and where.

mod documents;
mod errors;
mod search;
mod sides;
mod summary;

use leptos::prelude::*;
use strum::VariantArray;

use crate::web::link::Part;
use crate::web::parts::fields::{check, select, tabs};
use crate::web::parts::figures::table;
use crate::web::parts::messages::no_gold;
use crate::web::state::app;
use hare_core::report::comparisons::{self, Length};
use sides::Sides;

fn buckets(sides: Sides) -> AnyView {
    let app = app();
    let columns = app.columns();
    let options =
        Memo::new(move |_| Length::VARIANTS.iter().map(Length::to_string).chain(columns.get()).collect::<Vec<_>>());
    let by = Memo::new(move |_| {
        app.link
            .read()
            .bucket
            .clone()
            .filter(|by| options.read().contains(by))
            .unwrap_or(Length::SpanLength.to_string())
    });
    let choose =
        move |by: String| app.go(|link| link.bucket = Some(by).filter(|by| by.parse() != Ok(Length::SpanLength)));
    view! {
        <div class="row">{select("Bucket by", options.into(), by.into(), Callback::new(choose))}</div>
        {table("By bucket", "buckets", sides.table(move |sets| comparisons::buckets(sets, &by.get())))}
    }
    .into_any()
}

#[component]
pub fn Compare() -> impl IntoView {
    let (app, sides) = (app(), Sides::start());
    let (part, has_gold) = (app.linked(|link| link.part), app.has_gold());
    let others = Memo::new(move |_| {
        app.with_current(|current| {
            let names = current.prepared.scores.sets.iter().map(|set| set.name.clone());
            names.filter(|name| *name != current.prepared.info().name).collect::<Vec<_>>()
        })
    });
    let versus =
        Memo::new(move |_| sides.pair.get().map(|[_, second]| second.prepared.info().name.clone()).unwrap_or_default());
    let against = move || {
        view! {
            {select(
                "Against",
                others.into(),
                versus.into(),
                Callback::new(move |name| app.go(|link| link.versus = Some(name))),
            )}
            {check(
                "Same settings for all sets".to_owned(),
                app.linked(|link| link.shared).into(),
                Callback::new(move |on| app.go(|link| link.shared = on)),
            )}
        }
    };
    let has_others = Memo::new(move |_| !others.read().is_empty());
    let shown = move || match part.get() {
        Part::Documents if has_others.get() => documents::show(sides),
        Part::Documents => ().into_any(),
        _ if !has_gold.get() => no_gold("Metrics and errors"),
        Part::Summary => summary::show(sides),
        Part::Errors => errors::show(),
        Part::Buckets => buckets(sides),
    };
    view! {
        <h1 class="unseen">"Compare"</h1>
        <div class="row">
            {tabs("Parts of the comparison", Part::VARIANTS, part, |link, part| link.part = part)}
            {move || has_others.get().then(against)}
        </div>
        {move || {
            (!has_others.get())
                .then(|| {
                    view! {
                        <p class="hint">"There is one set. To compare it with another, add more scores under Start."</p>
                    }
                })
        }}
        {shown}
    }
}
