//! Lexicalization: the words by their mean score, each leading to its occurrences.

use hare_core::analysis::lexicon::{DEFAULT_MIN_FREQUENCY, Lexicon, Word, WordOrder};
use hare_core::analysis::metrics::printed;
use hare_core::report::listings;
use leptos::prelude::*;

use super::occurrences;
use super::subject::Subject;
use crate::web::job::{Pace, Shared, job};
use crate::web::link::Link;
use crate::web::parts::fields::{Limits, download, labelled, number};
use crate::web::parts::figures::{Named, cell, figures};
use crate::web::parts::messages::hint;
use crate::web::parts::rows::rows;
use crate::web::parts::text_state::{TextState, fetch_text, why_no_text};
use crate::web::state::{App, app};
use hare_core::report::wording::grouped;

const ROW_HEIGHT: f64 = 34.0;

async fn count_words(subject: Subject, mut pace: Pace) -> Option<Lexicon> {
    let prepared = &subject.prepared;
    let mut lexicon = Lexicon::default();
    for row in subject.rows.clone() {
        lexicon.add(
            prepared.text(row),
            &prepared.annotation(row).tokens.ranges(),
            &prepared.tracks[row],
            subject.blanks,
        );
        pace.yield_if_due().await?;
    }
    Some(lexicon)
}

#[derive(Clone, Copy)]
struct WordList {
    app: App,
    lexicon: ReadSignal<Option<Shared<Lexicon>>>,
    min_frequency: Memo<usize>,
    has_gold: Memo<bool>,
    /// Those that are frequent enough, in the chosen order.
    frequent: Memo<Shared<Vec<Word>>>,
    /// Those of them that the search leaves.
    listed: Memo<Shared<Vec<Word>>>,
    // These two are words of the text, so they stay out of the link.
    search: RwSignal<Option<String>>,
    chosen: RwSignal<Option<String>>,
}

impl WordList {
    fn new(subject: Memo<Option<Subject>>, has_gold: Memo<bool>) -> Self {
        let app = app();
        let lexicon = job(move || subject.get(), count_words);
        let min_frequency = app.linked(|link| link.min_frequency.unwrap_or(DEFAULT_MIN_FREQUENCY));
        let order = app.linked(|link| link.words_by);
        let reversed = app.linked(|link| link.words_reversed);
        let frequent = Memo::new(move |_| {
            let mut words = lexicon.get().map(|lexicon| lexicon.words(min_frequency.get())).unwrap_or_default();
            order.get().sort(&mut words, reversed.get());
            Shared::new(words)
        });
        let search = app.remembered("word search");
        let listed = Memo::new(move |_| {
            let wanted = search.get().unwrap_or_default().trim().to_lowercase();
            if wanted.is_empty() {
                return frequent.get();
            }
            let is_found = |word: &&Word| word.word.to_lowercase().contains(&wanted);
            Shared::new(frequent.get().iter().filter(is_found).cloned().collect())
        });
        Self { app, lexicon, min_frequency, has_gold, frequent, listed, search, chosen: app.remembered("word") }
    }

    fn summary(self) -> Named {
        let lexicon = self.lexicon.get();
        let count = if lexicon.is_some() { grouped(self.frequent.read().len()) } else { "–".to_owned() };
        let mut named = vec![("Words", count)];
        if self.has_gold.get() {
            let rho = lexicon.and_then(|lexicon| lexicon.spearman(self.min_frequency.get()));
            named.push(("Lexicalization ρ", printed(rho)));
        }
        named
    }

    fn fields(self) -> impl IntoView {
        let least = Signal::derive(move || Some(self.min_frequency.get() as f64));
        let set_least = Callback::new(move |least| self.app.go(|link| link.min_frequency = Some(least as usize)));
        view! {
            <label class="field grow">
                <span>"Find a word"</span>
                <input
                    type="search"
                    autocomplete="off"
                    prop:value=move || self.search.get().unwrap_or_default()
                    on:input=move |event| self.search.set(Some(event_target_value(&event)))
                />
            </label>
            {labelled("Minimum frequency", number("Minimum frequency".into(), Limits::whole(1.0, 1e9), least, set_least))}
        }
    }

    fn heading(self, name: &'static str, own: WordOrder) -> impl IntoView {
        let direction = move || {
            let link = self.app.link.read();
            let starts_ascending = own == WordOrder::Word;
            let is_ascending = starts_ascending != link.words_reversed;
            (link.words_by == own).then_some(if is_ascending { "ascending" } else { "descending" })
        };
        let sort = move |link: &mut Link| {
            link.words_reversed = link.words_by == own && !link.words_reversed;
            link.words_by = own;
        };
        view! {
            <th scope="col" class=if own == WordOrder::Word { "text" } else { "number" } aria-sort=direction>
                <button on:click=move |_| self.app.go(sort)>{name}</button>
            </th>
        }
    }

    fn header(self) -> AnyView {
        let with_gold = move || {
            view! {
                {self.heading("Gold share", WordOrder::Gold)}
                {self.heading("Score less gold", WordOrder::ScoreLessGold)}
            }
        };
        view! {
            {self.heading("Word", WordOrder::Word)}
            {self.heading("Mean score", WordOrder::Score)}
            {self.heading("Count", WordOrder::Frequency)}
            {move || self.has_gold.get().then(with_gold)}
        }
        .into_any()
    }

    fn cells(self, index: usize) -> Option<impl IntoView> {
        let word = self.listed.read().get(index)?.clone();
        let text = StoredValue::new(Some(word.word.clone()));
        let is_chosen = move || (self.chosen.get() == text.get_value()).to_string();
        let with_gold = || [word.gold_share, word.score_less_gold].map(|figure| cell(figure.into()));
        Some(view! {
            <td class="text">
                <button class="word" aria-pressed=is_chosen on:click=move |_| self.chosen.set(text.get_value())>
                    <bdi>{word.word.clone()}</bdi>
                </button>
            </td>
            {cell(word.mean_score.into())}
            {cell(word.frequency.into())}
            {self.has_gold.get().then(with_gold)}
        })
    }

    fn card(self) -> impl IntoView {
        let count = Signal::derive(move || self.listed.read().len());
        let is_empty = move || self.lexicon.read().is_some() && count.get() == 0;
        let advice = "No word to list. Lower the minimum frequency, or clear the search.";
        view! {
            <section class="card">
                <div class="row heading">
                    <h2>"Lexicalization"</h2>
                    {download("words", move || Some(listings::words(&self.listed.get_untracked())))}
                </div>
                {figures("Lexicalization", move || self.summary())}
                <div class="row">{self.fields()}</div>
                {move || is_empty().then(|| hint(advice))}
                {rows("Words", "short words", ROW_HEIGHT, count, self.header(), move |index| self.cells(index).into_any())}
            </section>
        }
    }
}

pub fn show(subject: Memo<Option<Subject>>, has_gold: Memo<bool>) -> AnyView {
    let text = fetch_text(move || subject.read().as_ref().map(Subject::wanted_text));
    let with_text = Memo::new(move |_| if text.get() == TextState::Here { subject.get() } else { None });
    let list = WordList::new(with_text, has_gold);
    let cards = move || view! { <div class="cards">{list.card()} {occurrences::show(with_text, list.chosen)}</div> };
    view! {
        {why_no_text(text, "the word list")}
        {move || (text.get() == TextState::Here).then(cards)}
    }
    .into_any()
}
