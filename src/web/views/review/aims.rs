//! The choice of what a topic is read for.

use leptos::prelude::*;

use crate::web::parts::fields::select;
use crate::web::review::Review;
use hare_review::aim::{Aim, RecallTarget};
use hare_review::topic::Topic;

const BY_DOCUMENT: &str = "(document)";
pub const WHOLE_PILE: &str = "(all the documents)";
const AIMS: [(&str, Aim); 3] = [
    ("An answer for each document", Aim::Answers { rows_by: None }),
    ("Every passage about it", Aim::Passages),
    ("The documents about it", Aim::Documents),
];

/// A topic as the pile of another.
pub fn finds_of(topic: &Topic) -> String {
    format!("what “{}” found", topic.name)
}

fn row_choice(columns: Memo<Vec<String>>, aim: Memo<Option<Aim>>, choose: Callback<Aim>) -> AnyView {
    let options = Signal::derive(move || [vec![BY_DOCUMENT.to_owned()], columns.get()].concat());
    let chosen = Signal::derive(move || match aim.get() {
        Some(Aim::Answers { rows_by: Some(column) }) => column,
        _ => BY_DOCUMENT.to_owned(),
    });
    let by = move |name: String| choose.run(Aim::Answers { rows_by: (name != BY_DOCUMENT).then_some(name) });
    select("One answer for each", options, chosen, Callback::new(by))
}

fn recall_choice(recall: Signal<RecallTarget>, choose: Callback<RecallTarget>) -> AnyView {
    let name = |recall: RecallTarget| format!("{}% of them", recall.percent());
    let by_name = move |chosen: String| {
        RecallTarget::ALL.into_iter().filter(|&own| name(own) == chosen).for_each(|own| choose.run(own));
    };
    let options = RecallTarget::ALL.map(name).to_vec();
    select("Stop once sure of", options.into(), Signal::derive(move || name(recall.get())), Callback::new(by_name))
}

/// With the one further choice that the chosen aim has. `group` tells its radio buttons from any others.
pub fn choice(
    review: Review,
    group: &'static str,
    (aim, choose): (Memo<Option<Aim>>, Callback<Aim>),
    (recall, promise): (Signal<RecallTarget>, Callback<RecallTarget>),
) -> AnyView {
    let radio = move |(label, own): (&'static str, Aim)| {
        let kind = std::mem::discriminant(&own);
        let is_chosen = move || aim.read().as_ref().map(std::mem::discriminant) == Some(kind);
        view! {
            <label class="check">
                <input type="radio" name=group prop:checked=is_chosen on:change=move |_| choose.run(own.clone()) />
                {label}
            </label>
        }
    };
    let columns = review.app.row_columns();
    let seeks_answers = Memo::new(move |_| aim.get().map(|aim| matches!(aim, Aim::Answers { .. })));
    let further = move || match seeks_answers.get()? {
        true => (!columns.read().is_empty()).then(|| row_choice(columns, aim, choose)),
        false => Some(recall_choice(recall, promise)),
    };
    view! { <div class="aims"><div role="radiogroup" aria-label="Aim">{AIMS.map(radio)}</div>{further}</div> }
        .into_any()
}
