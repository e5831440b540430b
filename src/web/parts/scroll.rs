//! Keeps where something was scrolled to: for Back and Forward, and in the link.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use web_sys::Element;

use crate::web::browser::now;
use crate::web::state::{App, app};

/// How long to wait for the content to grow tall enough.
const PATIENCE_MS: f64 = 10_000.0;
/// A browser keeps every address, so one is written only once the scrolling rests.
const RESTING_MS: u32 = 250;

/// Something that scrolls, and the unit of a place in it. The top is 0.
#[derive(Clone, Copy)]
pub struct Scroller {
    pub place: Callback<(), Option<u32>>,
    /// Gives whether it got there.
    pub go_to: Callback<u32, bool>,
    /// Where it starts with no place to return to. `None` leaves that to its view.
    pub start: Option<u32>,
    /// For how many frames it must be put there, while its layout settles.
    pub frames_to_settle: usize,
}

impl Scroller {
    pub fn in_pixels(element: Callback<(), Option<Element>>) -> Self {
        let place = move |()| Some(element.try_run(())??.scroll_top().max(0) as u32);
        let go_to = move |top: u32| {
            element.try_run(()).flatten().is_some_and(|element| {
                element.set_scroll_top(top as i32);
                element.scroll_top().abs_diff(top as i32) <= 1
            })
        };
        Self { place: Callback::new(place), go_to: Callback::new(go_to), start: Some(0), frames_to_settle: 1 }
    }

    /// Keeps its place under `name`, and in the link under `key`, for as long as the caller is shown.
    pub fn keep(self, name: &'static str, key: String) {
        let app = app();
        let keeper = Keeper {
            app,
            scroller: self,
            key: StoredValue::new(key.clone()),
            remembered: app.remembered(name),
            pending: StoredValue::new(None),
            resting: StoredValue::new_local(None),
        };
        keeper.start();
        // Whatever next takes the name starts at the top, unless Back has just brought a place for it.
        let remembered = ArcRwSignal::from(keeper.remembered);
        on_cleanup(move || {
            if !app.has_just_arrived() {
                remembered.update_untracked(|place| *place = None);
                app.history.set_scroll(&key, 0);
                app.history.write_scrolls();
            }
        });
    }
}

#[derive(Clone, Copy)]
struct Keeper {
    app: App,
    scroller: Scroller,
    key: StoredValue<String>,
    remembered: RwSignal<Option<String>>,
    /// The place to return to, until it is reached or the user moves on.
    pending: StoredValue<Option<u32>>,
    resting: StoredValue<Option<Timeout>, LocalStorage>,
}

impl Keeper {
    fn start(self) {
        Effect::new(move || {
            let remembered = self.remembered.get().and_then(|place| place.parse().ok());
            let linked = self.app.history.scroll(&self.key.read_value());
            self.pending.set_value(remembered.or(linked).or(self.scroller.start));
            self.restore(now() + PATIENCE_MS, self.scroller.frames_to_settle);
        });
        // Scroll events do not bubble, so they are caught on their way down.
        let listen = |kind: &'static str, take: fn(Self)| {
            let options = EventListenerOptions::run_in_capture_phase();
            EventListener::new_with_options(&window(), kind, options, move |_| take(self))
        };
        let give_up = |keeper: Self| keeper.pending.set_value(None);
        StoredValue::new_local([
            listen("scroll", Self::note),
            listen("wheel", give_up),
            listen("pointerdown", give_up),
            listen("keydown", give_up),
        ]);
    }

    fn note(self) {
        let is_free = self.pending.get_value().is_none();
        let Some(place) = self.scroller.place.try_run(()).flatten().filter(|_| is_free) else { return };
        self.remembered.update_untracked(|known| *known = Some(place.to_string()));
        let history = self.app.history;
        history.set_scroll(&self.key.read_value(), place);
        self.resting.set_value(Some(Timeout::new(RESTING_MS, move || history.write_scrolls())));
    }

    fn restore(self, deadline: f64, frames_left: usize) {
        let Some(place) = self.pending.try_get_value().flatten() else { return };
        let is_reached = self.scroller.go_to.try_run(place) == Some(true);
        let frames_left = frames_left - usize::from(is_reached);
        if frames_left == 0 || now() > deadline {
            self.pending.set_value(None);
        } else {
            request_animation_frame(move || self.restore(deadline, frames_left));
        }
    }
}

/// Keeps the scroll of a view's page.
pub fn keep_scroll(view: &'static str, element: Callback<(), Option<Element>>) {
    Scroller::in_pixels(element).keep(view, view.to_owned());
}
