//! A button that drops a list of further buttons.

use leptos::html::{Button, Div};
use leptos::prelude::*;

/// Closes what `frame` has opened, at a press anywhere else.
pub fn close_on_a_press_outside(frame: NodeRef<Div>, is_open: RwSignal<bool>) {
    let listener = window_event_listener(leptos::ev::pointerdown, move |event| {
        let is_inside = |frame: web_sys::HtmlDivElement| frame.contains(Some(&event_target::<web_sys::Node>(&event)));
        if is_open.get_untracked() && !frame.get_untracked().is_some_and(is_inside) {
            is_open.set(false);
        }
    });
    on_cleanup(move || listener.remove());
}

/// The items stay in the page while it is closed, since a file dialog answers to the one that opened it.
pub fn dropdown(label: &'static str, is_open: RwSignal<bool>, items: AnyView) -> AnyView {
    let (frame, opener) = (NodeRef::<Div>::new(), NodeRef::<Button>::new());
    close_on_a_press_outside(frame, is_open);
    let focus_opener = move || opener.try_get_untracked().flatten().map(|opener| opener.focus());
    let close = move || {
        is_open.try_set(false);
        focus_opener();
    };
    Effect::new(move || _ = is_open.get().then(focus_opener));
    let chosen = move |event: web_sys::MouseEvent| {
        if event_target::<web_sys::Element>(&event).closest("button, [type=file], a").is_ok_and(|own| own.is_some()) {
            close();
        }
    };
    let escape = move |event: web_sys::KeyboardEvent| _ = (event.key() == "Escape").then(close);
    view! {
        <div class="dropdown" node_ref=frame on:keydown=escape>
            <button node_ref=opener aria-expanded=move || is_open.get().to_string() on:click=move |_| is_open.set(!is_open.get())>
                {label}
            </button>
            <div class="dropped" hidden=move || !is_open.get() on:click=chosen>{items}</div>
        </div>
    }
    .into_any()
}
