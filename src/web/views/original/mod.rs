//! A passage in its document's text, or on the page of the PDF or the scan that it was read from.

mod asking;
mod drawing;
mod layout;
mod pages;
mod pointing;
mod sheet;
mod viewer;

use leptos::html::Div;
use leptos::prelude::*;

use crate::web::job::Shared;
use crate::web::keys::shortcuts;
use crate::web::parts::fields::check;
use crate::web::parts::reader::{Appearance, Reader};
use crate::web::review::{Review, review};
use crate::web::state::OpenDocument;
use crate::web::worker::Worker;
use hare_core::corpus::offsets::CharRange;
use hare_core::corpus::origin::TextSource;
use hare_core::report::wording::counted;
use viewer::Subject;

const SWITCH_KEY: &str = "o";
const MOST_POOR_PAGES_NAMED: usize = 8;

/// The choice to put the original files in the project's own, if there are any.
pub fn keep_originals(review: Review) -> AnyView {
    let originals = review.originals;
    let offer = move || {
        let count = originals.files.read().len();
        let megabytes = (originals.added_size() as f64 / 1e5).ceil() / 10.0;
        let label = format!("Keep {} in the project (adds {megabytes} MB)", counted(count, "original file"));
        (count > 0).then(|| check(label, originals.are_kept.into(), Callback::new(move |on| review.keep_originals(on))))
    };
    offer.into_any()
}

/// A page that gave no text has no passage, so this is the only way to it.
fn poor_pages(open: &OpenDocument, show: Callback<u32>) -> Option<AnyView> {
    let document = open.document();
    let pages = 1..=document.page_starts().count() as u32;
    let poor: Vec<u32> =
        pages.filter(|&page| document.source_of_pages(page..=page) == TextSource::PoorlyRecognised).collect();
    let link = |&page: &u32| {
        view! { <button class="quiet" on:click=move |_| show.run(page)>"page "{document.page_label(page)}</button> }
    };
    let links: Vec<_> = poor.iter().take(MOST_POOR_PAGES_NAMED).map(link).collect();
    let more = poor.len() - links.len();
    let more = (more > 0).then(|| format!("and {more} more"));
    (!poor.is_empty()).then(|| view! { <span class="poor-pages">"Read poorly: "{links}{more}</span> }.into_any())
}

/// Its properties are a [`Reader`]'s, and `selected_range` serves both.
#[component]
pub fn TextOrPage(
    document: Memo<Option<OpenDocument>>,
    appearance: Memo<Option<Shared<Appearance>>>,
    cursor: RwSignal<Option<u32>>,
    frame: NodeRef<Div>,
    #[prop(into)] focus: Signal<Option<CharRange>>,
    #[prop(into)] key_sentence: Signal<Option<CharRange>>,
) -> impl IntoView {
    let review = review();
    let originals = review.originals;
    let subject = Subject {
        appearance,
        cursor,
        frame,
        focus,
        key_sentence,
        zoom: RwSignal::new(1.0),
        asked_page: RwSignal::default(),
    };
    let fingerprint = Memo::new(move |_| document.get()?.document().fingerprint().filter(|_| Worker::is_carried()));
    let is_at_hand = Memo::new(move |_| fingerprint.get().is_some_and(|own| originals.files.read().contains_key(&own)));
    let source = Memo::new(move |_| {
        let range = focus.get().unwrap_or(CharRange::new(0, u32::MAX));
        document.get().map(|open| open.document().source_of(range)).unwrap_or_default()
    });
    // What was chosen for one passage does not hold for a poorly read one that follows.
    let place = Memo::new(move |_| (document.get(), focus.get()));
    let chosen_at = RwSignal::new(None);
    let shows_page = Memo::new(move |_| {
        let is_poor = source.get() == TextSource::PoorlyRecognised && chosen_at.get() != Some(place.get());
        fingerprint.get().is_some() && (originals.shows_pages.get() || (is_poor && is_at_hand.get()))
    });
    let choose = move |page: bool| {
        chosen_at.set(Some(place.get_untracked()));
        review.show_pages(page);
    };
    shortcuts(&[SWITCH_KEY], move |key| {
        let is_used = key == SWITCH_KEY && fingerprint.get_untracked().is_some();
        is_used.then(|| choose(!shows_page.get_untracked())).is_some()
    });
    let show_page = Callback::new(move |page| {
        subject.asked_page.set(Some(page));
        choose(true);
    });
    let tab = move |name: &'static str, page: bool| {
        let is_pressed = move || (shows_page.get() == page).to_string();
        view! { <button aria-pressed=is_pressed aria-keyshortcuts=SWITCH_KEY on:click=move |_| choose(page)>{name}</button> }
    };
    let has_pages = Memo::new(move |_| fingerprint.get().is_some());
    let bar = move || {
        view! {
            <div class="row tight original-bar">
                <span class="switch" role="group" aria-label="Show as">{tab("Text", false)}{tab("Page", true)}</span>
                <kbd aria-hidden="true">{SWITCH_KEY}</kbd>
                {move || poor_pages(&document.get()?, show_page)}
            </div>
        }
    };
    let paged = Memo::new(move |_| document.get().filter(|_| shows_page.get()).zip(fingerprint.get()));
    let text = move || view! { <Reader document appearance cursor frame focus key_sentence /> }.into_any();
    let shown = move || match paged.get() {
        Some((open, fingerprint)) if is_at_hand.get() => pages::show(subject, open, fingerprint),
        Some((open, _)) => view! { {asking::for_file(open)}{text()} }.into_any(),
        None => text(),
    };
    view! {
        <div class="text-or-page">
            {move || has_pages.get().then(bar)}
            {shown}
        </div>
    }
    .into_any()
}
