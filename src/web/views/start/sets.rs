//! The annotation sets that are open, each with its facts.

use leptos::prelude::*;

use crate::web::job::Shared;
use crate::web::link::View;
use crate::web::parts::fields::anchor;
use crate::web::state::OpenScores;
use hare_core::analysis::settings::Choices;
use hare_core::report::wording::counted;
use hare_core::scores::Scores;

fn facts_of(scores: &Scores, index: usize) -> Vec<(String, String)> {
    let set = &scores.sets[index];
    let documents = scores.scored_by(index).count();
    let tokens = scores.scored_by(index).map(|(.., annotation)| annotation.tokens.len()).sum();
    let gold = match scores.scored_by(index).filter(|(_, document, _)| document.gold.is_some()).count() {
        0 => "none".to_owned(),
        labelled if labelled == documents => "on every document".to_owned(),
        labelled => format!("on {}", counted(labelled, "document")),
    };
    let labels = match set.labels.len() {
        1 => set.span_label(0).to_owned(),
        count => format!("{count} ({})", set.mode),
    };
    let facts = [
        ("size", format!("{}, {}", counted(documents, "document"), counted(tokens, "token"))),
        ("gold", gold),
        ("labels", labels),
        ("recommended", Choices::default().settings(set).to_string()),
    ];
    facts.into_iter().map(|(name, value)| (name.to_owned(), value)).chain(set.provenance.clone()).collect()
}

fn set_card(scores: &Scores, index: usize) -> AnyView {
    let fact = |(name, value): (String, String)| {
        view! {
            <div>
                <dt>{name}</dt>
                <dd>{value}</dd>
            </div>
        }
    };
    let name = scores.sets[index].name.clone();
    let title = anchor(name.clone(), move |link| {
        link.view = Some(View::Ranking);
        link.set = Some(name.clone());
    });
    view! {
        <li class="card">
            <h3>{title}</h3>
            <dl class="facts">{facts_of(scores, index).into_iter().map(fact).collect_view()}</dl>
        </li>
    }
    .into_any()
}

pub fn show(scores: Shared<OpenScores>) -> AnyView {
    view! {
        <h2>"Annotation sets"</h2>
        <ul class="cards sets">{(0..scores.sets.len()).map(|index| set_card(&scores, index)).collect_view()}</ul>
    }
    .into_any()
}
