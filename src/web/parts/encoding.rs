//! The quiet line that says how far the vectors have come.

use leptos::prelude::*;

use crate::web::review::{Encoding, Review};

/// It shows nothing once they are made. It changes every second, so a screen reader is not told.
pub fn encoding_progress(review: Review) -> AnyView {
    let line = move || match review.encoding.get() {
        Encoding::Idle => ().into_any(),
        Encoding::Running(count) => {
            let percent = (100 * count.done / count.wanted.max(1)).min(99);
            let text = format!("Reading for meaning: {percent}%. The order improves as it goes.");
            view! { <p class="hint encoding">{text}</p> }.into_any()
        }
        Encoding::Stopped(cause) => view! {
            <p class="hint encoding">
                {format!("Reading for meaning stopped: {cause}. The rest is ordered by words alone. ")}
                <button on:click=move |_| review.encoding_retried.notify()>"Try again"</button>
            </p>
        }
        .into_any(),
    };
    line.into_any()
}
