//! The unit on screen in its context, with the buttons that judge it.

use leptos::prelude::*;

use super::actions;
use super::answering::row_noun;
use super::deciding::{Deciding, OnScreen};
use crate::web::link::{ResultsPart, View};
use crate::web::parts::fields::{anchor, check};
use crate::web::views::original::TextOrPage;
use hare_core::corpus::origin::FILE;
use hare_core::report::wording::counted;
use hare_review::workspace::RowState;

/// Its group, its place, and how much of its row has been read.
fn origin(screen: OnScreen) -> Option<String> {
    let open = screen.document.get()?;
    let column = screen.review.topic.read().as_ref().and_then(|topic| topic.rows_by().map(str::to_owned));
    let group = column.and_then(|name| Some(format!("{name} {}", open.document().column(&name)?)));
    let file = open.document().column(FILE).filter(|file| !file.starts_with(open.id())).map(String::from);
    let (place, [read, all]) = screen.with(|shown| (shown.place.clone(), shown.read_here));
    let read_here = (screen.seeks_answers.get() && read > 0)
        .then(|| format!("{read} of {all} read in this {}", row_noun(screen.review)));
    let parts = group.into_iter().chain(file).chain(Some(place).filter(|own| !own.is_empty())).chain(read_here);
    Some(parts.collect::<Vec<_>>().join(" · "))
}

fn heading(screen: OnScreen) -> AnyView {
    // As an effect, it would miss a move within one document.
    let origin = Memo::new(move |_| origin(screen));
    let title = move || screen.document.get().map(|document| document.id().to_owned());
    let verdict = move || match screen.shown.read().as_ref()?.state {
        RowState::Judged(true) => Some("Marked relevant"),
        RowState::Judged(false) => Some("Marked not relevant"),
        RowState::Unsure => Some("Set aside as unsure"),
        RowState::Unread => None,
    };
    view! {
        <div class="row titled">
            <h2 data-reviewing><bdi>{title}</bdi></h2>
            <bdi class="muted origin">{origin}</bdi>
            <span class="judged" aria-live="polite">{verdict}</span>
        </div>
    }
    .into_any()
}

/// The first of some documents by its id, and how many more there are.
fn named(screen: OnScreen, documents: &[usize]) -> Option<AnyView> {
    let id = screen.review.app.opened.get()?.documents.get(*documents.first()?)?.document.id.clone();
    let others = (documents.len() > 1).then(|| format!(" and {} more", documents.len() - 1));
    Some(view! { <bdi>{id}</bdi>{others}". " }.into_any())
}

fn copies(deciding: Deciding) -> AnyView {
    let screen = deciding.screen;
    let related = Memo::new(move |_| screen.with(|shown| (shown.copies, shown.folded.clone(), shown.offered.clone())));
    let shown = move || {
        let (count, folded, offered) = related.get();
        let label = format!("Also judge {}", counted(count, &format!("identical {}", screen.review.noun())));
        let choice = deciding.with_copies();
        let compare = || {
            anchor("Compare them".to_owned(), |link| {
                link.view = Some(View::Results);
                link.results = ResultsPart::Duplicates;
            })
        };
        view! {
            {(count > 0).then(|| check(label, choice.into(), Callback::new(move |on| choice.set(on))))}
            {named(screen, &folded).map(|own| view! { <span class="hint">"Shares its verdict with its duplicate "{own}</span> })}
            {named(screen, &offered).map(|own| view! { <span class="hint">"May be a duplicate of "{own}{compare()}</span> })}
        }
    };
    shown.into_any()
}

pub fn show(deciding: Deciding) -> AnyView {
    actions::take_keys(deciding);
    let Deciding { screen, appearance, cursor, frame, .. } = deciding;
    let focus = Memo::new(move |_| screen.with(|shown| Some(shown.range)).filter(|_| !screen.is_whole_document.get()));
    let key_sentence = Memo::new(move |_| screen.with(|shown| shown.key_sentence.filter(|_| shown.matches.is_none())));
    view! {
        {heading(screen)}
        <div class="page">
            <TextOrPage document=screen.document appearance cursor frame focus key_sentence />
            {actions::selection_bar(deciding)}
        </div>
        <div class="deciding">
            <div class="row tight beside-verdict">
                <p class="status" role="status">{move || deciding.status.get()}</p>
                {copies(deciding)}
            </div>
            {actions::bar(deciding)}
        </div>
    }
    .into_any()
}
