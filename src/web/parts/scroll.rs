//! Lets Back and Forward return to where something was scrolled to.

use gloo::events::{EventListener, EventListenerOptions};
use leptos::prelude::*;
use web_sys::Element;

use crate::web::browser::now;
use crate::web::state::app;

/// How long to wait for the content to grow tall enough.
const PATIENCE_MS: f64 = 10_000.0;

#[derive(Clone, Copy)]
struct Keeper {
    element: Callback<(), Option<Element>>,
    remembered: RwSignal<Option<String>>,
    /// The place to return to, until it is reached or the user moves on.
    pending: StoredValue<Option<i32>>,
}

impl Keeper {
    fn element(self) -> Option<Element> {
        self.element.try_run(())?
    }

    fn note(self) {
        if self.pending.get_value().is_none()
            && let Some(element) = self.element()
        {
            self.remembered.update_untracked(|place| *place = Some(element.scroll_top().to_string()));
        }
    }

    fn restore(self, deadline: f64) {
        let Some(top) = self.pending.try_get_value().flatten() else { return };
        let is_reached = self.element().is_some_and(|element| {
            element.set_scroll_top(top);
            (element.scroll_top() - top).abs() <= 1
        });
        if is_reached || now() > deadline {
            self.pending.set_value(None);
        } else {
            request_animation_frame(move || self.restore(deadline));
        }
    }
}

/// Keeps the scroll of an element under `name`, for as long as the caller is shown. It starts at the top.
pub fn keep_scroll(name: &'static str, element: Callback<(), Option<Element>>) {
    let app = app();
    let keeper = Keeper { element, remembered: app.remembered(name), pending: StoredValue::new(None) };
    Effect::new(move || {
        let top = keeper.remembered.get().and_then(|top| top.parse().ok());
        keeper.pending.set_value(Some(top.unwrap_or(0)));
        keeper.restore(now() + PATIENCE_MS);
    });
    // Scroll events do not bubble, so they are caught on their way down.
    let listen = |kind: &'static str, take: fn(Keeper)| {
        let options = EventListenerOptions::run_in_capture_phase();
        EventListener::new_with_options(&window(), kind, options, move |_| take(keeper))
    };
    let give_up = |keeper: Keeper| keeper.pending.set_value(None);
    StoredValue::new_local([
        listen("scroll", Keeper::note),
        listen("wheel", give_up),
        listen("pointerdown", give_up),
        listen("keydown", give_up),
    ]);
    // Whatever next takes the name starts at the top, unless Back has just brought a place for it.
    let remembered = ArcRwSignal::from(keeper.remembered);
    on_cleanup(move || {
        if !app.has_just_arrived() {
            remembered.update_untracked(|place| *place = None);
        }
    });
}
