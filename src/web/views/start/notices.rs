//! The licences of what the page holds. They are read only once they are asked for.

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::web::lazy_part;

pub fn show() -> AnyView {
    let text = RwSignal::new(None);
    let load = move |_| {
        spawn_local(async move {
            let loaded = lazy_part::text("hare-notices.txt").await.unwrap_or_else(|cause| format!("{cause}."));
            text.try_set(Some(loaded));
        });
    };
    view! {
        <details class="licences" on:toggle=load>
            <summary>"Licences and notices"</summary>
            <pre tabindex="0" role="group" aria-label="Licences and notices">
                {move || text.get().unwrap_or_else(|| "Loading…".to_owned())}
            </pre>
        </details>
    }
    .into_any()
}
