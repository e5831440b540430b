//! The choices that shape the queue: its order and its filter.

use leptos::prelude::*;

use crate::web::link::{Link, ReviewOrder};
use crate::web::parts::fields::{check, csv_button, labelled, optional};
use crate::web::review::Review;
use hare_core::corpus::Document;
use hare_core::corpus::metadata::{by_value, value_key};
use hare_core::report::wording::grouped;
use hare_worker::Export;

/// With more values than this, the reader types one.
const MOST_VALUES: usize = 2000;

fn set_value(link: &mut Link, value: Option<String>) {
    link.value = value;
    link.leave_place();
}

fn value_choice(review: Review, column: &str) -> AnyView {
    let app = review.app;
    let opened = app.opened.get();
    let documents: Vec<&Document> =
        opened.iter().flat_map(|opened| &opened.documents).map(|scored| &scored.document).collect();
    let mut values: Vec<String> = by_value(&documents, column).into_iter().map(|group| group.value).collect();
    values.retain(|value| !value.is_empty());
    let linked = app.linked(|link| link.value.clone());
    if values.len() > MOST_VALUES {
        let typed = move |event| {
            let value = event_target_value(&event);
            app.go(|link| set_value(link, (!value.trim().is_empty()).then_some(value)));
        };
        let hint = format!("Type one of {}", grouped(values.len()));
        let field = view! { <input autocomplete="off" placeholder=hint prop:value=move || linked.get().unwrap_or_default() on:change=typed /> };
        return labelled("Value", field.into_any());
    }
    let values = StoredValue::new(values);
    let chosen = Memo::new(move |_| {
        let linked = linked.get()?;
        let listed = values.read_value().iter().find(|value| value_key(value) == value_key(&linked)).cloned();
        listed.or(Some(linked))
    });
    let options = Memo::new(move |_| {
        let unlisted = chosen.get().filter(|chosen| !values.read_value().contains(chosen));
        values.get_value().into_iter().chain(unlisted).collect()
    });
    optional("Value", "any", options, chosen, set_value)
}

fn filter(review: Review, columns: Memo<Vec<String>>) -> AnyView {
    let column = review.app.linked(|link| link.column.clone());
    let choose = |link: &mut Link, column| {
        link.column = column;
        link.value = None;
    };
    view! {
        {optional("Filter by", "nothing", columns, column, choose)}
        {move || column.get().map(|column| value_choice(review, &column))}
    }
    .into_any()
}

/// Only a trained set has an order of its own.
fn fixed_orders(review: Review, columns: Memo<Vec<String>>) -> AnyView {
    let app = review.app;
    let set_learning = move |on: bool| {
        app.go(|link| {
            link.queue = if on { ReviewOrder::Learned } else { ReviewOrder::Fixed };
            link.joint = false;
            link.group_by = None;
            link.leave_place();
        });
    };
    let set_joint = move |on: bool| {
        app.go(|link| {
            link.joint = on;
            link.leave_place();
        });
    };
    let roll_up = |link: &mut Link, column| {
        link.group_by = column;
        link.leave_place();
    };
    let is_fixed = review.is_fixed();
    let group_by = app.linked(|link| link.group_by.clone());
    view! {
        {move || (!columns.read().is_empty()).then(|| optional("Roll up by", "nothing", columns, group_by, roll_up))}
        {check("Demote repeated text".to_owned(), app.linked(|link| link.joint).into(), Callback::new(set_joint))}
        {check("Learn from my verdicts".to_owned(), Signal::derive(move || !is_fixed.get()), Callback::new(set_learning))}
    }
    .into_any()
}

pub fn show(review: Review) -> AnyView {
    let columns = review.app.columns();
    let has_columns = Memo::new(move |_| !columns.read().is_empty());
    let is_guided = Memo::new(move |_| review.guiding.set.read().is_some());
    let is_arranged =
        review.app.untuned.with_untracked(|link| link.column.is_some() || link.joint || link.group_by.is_some());
    view! {
        <details class="arranging" open=is_arranged>
            <summary>"Arrange the list"</summary>
            <div class="row spread">
                {move || has_columns.get().then(|| filter(review, columns))}
                {move || is_guided.get().then(|| fixed_orders(review, columns))}
                {csv_button("queue", move || review.download(Export::Queue))}
            </div>
        </details>
    }
    .into_any()
}
