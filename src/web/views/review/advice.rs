//! Found against read, and whether the reader may stop.

use leptos::prelude::*;

use super::answering;
use super::deciding::OnScreen;
use super::waiting::read_at_random;
use crate::web::link::ReviewOrder;
use crate::web::parts::chart::{Axis, Chart, Point, Series, Stroke};
use crate::web::parts::fields::button;
use crate::web::parts::meter::meter;
use crate::web::parts::plot::plot;
use crate::web::review::Review;
use hare_core::report::wording::{counted, grouped};
use hare_review::advice::{Advice, Promise};
use hare_review::event::{Portion, Queue, Reached};

/// After this many verdicts that are all alike, the reader is told what would help.
const ONE_SIDED: usize = 8;

/// The units that the advice is about, where they are not all that are open.
fn scope_in_words(review: Review) -> String {
    let mut words = String::new();
    if let Some(guide) = review.guiding.set.get()
        && guide.documents.len() < guide.scores.documents.len()
    {
        words.push_str(&format!(" that “{}” scored", guide.info().name));
    }
    let portion = review.with_overview(|overview| overview.portion);
    if portion != Portion::All {
        words.push_str(&format!(" in {portion}"));
    }
    if let Some(filter) = review.seat.get().and_then(|seat| seat.filter) {
        words.push_str(&format!(" where {} is {}", filter.column, filter.value));
    }
    words
}

fn promise(review: Review, advice: &Advice) -> String {
    let noun = review.noun();
    let scope = scope_in_words(review);
    let recall = review.topic.read().as_ref().map(|topic| topic.recall).unwrap_or_default().percent();
    match advice.promise {
        Promise::PagesToCome => "There is no advice on stopping until the scans are recognised.".to_owned(),
        Promise::AllRead => {
            format!("You have read every {noun}{scope}. See Results, or start another topic.")
        }
        Promise::MayStop => {
            format!(
                "You may stop: you have found at least {recall}% of the relevant {noun}s{scope}, with 95% confidence."
            )
        }
        Promise::OnlyUnsureLeft => format!("Only the {noun}s that you set aside are left. They now come round again."),
        Promise::NothingFound if advice.read == 0 => format!("Say whether each {noun} is what you are looking for."),
        Promise::NothingFound => format!("Nothing has been found yet in the {noun}s{scope}."),
        Promise::KeepReading if advice.at_most_missed.is_none() => "There is no advice on stopping yet.".to_owned(),
        Promise::KeepReading => {
            format!("Keep reading: over {}% of the relevant {noun}s{scope} may be unread.", 100 - recall)
        }
    }
}

fn why_no_evidence(reached: Reached) -> &'static str {
    match reached {
        Reached::Head { queue: Queue::RollUp, .. } => {
            "This order reads a poor part of one group before the rich part of the next"
        }
        Reached::Head { queue: Queue::Joint, .. } => "This order puts repeated text last, however relevant it is",
        Reached::Head { queue: Queue::Answers, .. } => "Your last verdict was given while reading for answers",
        Reached::Head { .. } => "Your last verdict was given with other documents in the queue",
        Reached::Search => "Your last verdict came from a search",
        Reached::Browsing | Reached::Copy | Reached::Aside { .. } => {
            "Your last verdict was not on the first unread item of the queue"
        }
        Reached::Known => "Your known examples were decided before this review",
        Reached::Unrecorded => "Your earlier marks do not record how they were reached",
    }
}

fn next_step(advice: &Advice) -> Option<String> {
    if matches!(advice.promise, Promise::AllRead | Promise::MayStop | Promise::OnlyUnsureLeft) {
        return None;
    }
    if advice.read >= ONE_SIDED && advice.found == 0 {
        return Some(
            "Search for other words, or paste a passage like the ones that you want into the search.".to_owned(),
        );
    }
    if let Some(reached) = advice.not_evidence {
        let remedy = "For advice, read from the top of the plain queue, or a random sample of the unread.";
        return Some(format!("{}, so it says nothing about what is unread. {remedy}", why_no_evidence(reached)));
    }
    let has_only_yeses = advice.read >= ONE_SIDED && advice.found == advice.read;
    has_only_yeses
        .then(|| "All are relevant so far. Read on: the first that is not will teach the queue most.".to_owned())
}

fn hint() -> AnyView {
    view! {
        <p class="message hinting">
            <span>
                <strong>"Finds have dried up. "</strong>
                "That is only a hint, and it often comes early, while too much is still unread. To check it, read a "
                "random sample."
            </span>
        </p>
    }
    .into_any()
}

fn counts(review: Review, advice: Memo<Option<Advice>>) -> AnyView {
    let counts = Memo::new(move |_| advice.get().map(|own| [own.found, own.read, own.total]).unwrap_or_default());
    let missed = move || {
        // A bound that allows all that is unread says nothing.
        let most = advice.get().and_then(|own| own.at_most_missed.filter(|&most| most < own.total - own.read))?;
        Some(view! { " · "<span data-figure="Missed">{format!("at most {}", grouped(most))}</span>" missed" })
    };
    view! {
        <p>
            <strong data-figure="Read">{move || counts.with(|[_, read, total]| format!("{} of {}", grouped(*read), grouped(*total)))}</strong>
            {move || format!(" {}s read", review.noun())}
        </p>
        {meter(counts.into())}
        <p class="hint" hidden=move || counts.get()[1] == 0>
            <span data-figure="Found">{move || grouped(counts.get()[0])}</span>" found"{missed}
        </p>
    }
    .into_any()
}

pub fn found_against_read(curve: &[[usize; 2]]) -> Chart {
    let [read, found] = curve.last().copied().unwrap_or_default();
    let points = curve.iter().map(|&[read, found]| Point::new(read as f64, found as f64)).collect();
    let axis = |label: &str, most: usize| Axis { high: (most + 1).next_multiple_of(5) as f64, ..Axis::unit(label) };
    let series = vec![Series::new("Found", Stroke::Solid, points)];
    Chart { x: axis("Read", read), y: axis("Found", found), ..Chart::new("Read", "Found", series) }
}

fn steps(screen: OnScreen, advice: Memo<Option<Advice>>) -> AnyView {
    let review = screen.review;
    let is_sampling = review.app.linked(|link| link.queue == ReviewOrder::Sample);
    let has_unread =
        Memo::new(move |_| advice.get().is_some_and(|advice| advice.read > 0 && advice.promise != Promise::AllRead));
    let is_astray = Memo::new(move |_| screen.head.get().is_some_and(|head| screen.spot.get() != Some(head)));
    let leave_sample = move || {
        review.app.go(|link| {
            link.queue = ReviewOrder::default();
            link.leave_place();
        });
    };
    let sample = move || {
        if is_sampling.get() {
            return Some(button("Leave the random sample", "", leave_sample));
        }
        has_unread.get().then(|| {
            let draw = move || {
                review.search.set(String::new());
                read_at_random(review);
            };
            button("Read a random sample", "", draw)
        })
    };
    view! { <div class="row tight">{sample}{move || is_astray.get().then(|| button("Go to the first unread", "", move || screen.go_to_head()))}</div> }
        .into_any()
}

pub fn show(screen: OnScreen) -> AnyView {
    let shown = move || if screen.seeks_answers.get() { answering::progress(screen) } else { stopping(screen) };
    let to_come = move || {
        let pages = screen.review.guidance.get()?.advice.pages_to_come;
        let told = format!("Still to come, and not counted: {}.", counted(pages, "scanned page"));
        (pages > 0).then(|| view! { <p class="hint">{told}</p> })
    };
    view! { {shown}{to_come} }.into_any()
}

fn stopping(screen: OnScreen) -> AnyView {
    let review = screen.review;
    let advice = Memo::new(move |_| Some(review.guidance.get()?.advice.clone()));
    let sample = move || {
        let sample = advice.get()?.sample?;
        let read = counted(sample.size, review.noun());
        Some(view! { <p>{format!("In the random sample: {} relevant of {read}.", sample.relevant)}</p> })
    };
    let unsure = move || {
        let count = advice.get().filter(|advice| advice.unsure > 0)?.unsure;
        Some(view! { <p class="hint">{format!("Set aside as unsure, and so still unread: {}.", grouped(count))}</p> })
    };
    let has_hint = Memo::new(move |_| advice.get().is_some_and(|advice| advice.hint));
    let has_read = Memo::new(move |_| advice.get().is_some_and(|advice| advice.read > 0));
    let is_open = RwSignal::new(false);
    let is_ended = move || advice.get().is_some_and(|own| matches!(own.promise, Promise::AllRead | Promise::MayStop));
    let chart = Memo::new(move |_| advice.get().map(|advice| found_against_read(&advice.curve)));
    view! {
        {counts(review, advice)}
        <div class="advice" aria-live="polite">
            <p class:ended=is_ended>{move || advice.get().map(|advice| promise(review, &advice))}</p>
            <p class="hint">{move || advice.get().and_then(|advice| next_step(&advice))}</p>
            {move || has_hint.get().then(hint)}
            {sample}
            {unsure}
        </div>
        {steps(screen, advice)}
        <details hidden=move || !has_read.get() on:toggle=move |event| is_open.set(event_target::<web_sys::Element>(&event).has_attribute("open"))>
            <summary>"How the advice is made"</summary>
            {move || is_open.get().then(|| plot("Found against read", "review-progress", chart, Signal::stored(None), None))}
            <p class="hint">
                "It assumes that your verdicts are right, and that the top of the queue is at least as rich as the rest. "
                "A random sample needs only the first. Near copies are evidence as one family, since they are found or missed "
                "together. What may be missed is a bound with 95% "
                "confidence. The test is that of Callaghan and Müller-Hansen (2020)."
            </p>
        </details>
    }
    .into_any()
}
