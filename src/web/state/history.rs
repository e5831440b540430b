//! The browser's history, and what each of its entries remembers beside its address.
//!
//! The browser's own state for an entry is just a number. Browsers write that state to disk, and a remembered value
//! may be a word of the text, so the values stay in memory.

use std::collections::BTreeMap;

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use wasm_bindgen::JsValue;

use crate::web::browser::now;
use crate::web::link::Scrolls;

/// Browsers ignore a page that rewrites its address more than about ten times a second, as a held key would.
const REWRITE_GAP_MS: f64 = 120.0;

type Values = BTreeMap<&'static str, Option<String>>;

#[derive(Default)]
struct Entries {
    /// The number of the entry on show.
    current: u64,
    /// Its values.
    signals: BTreeMap<&'static str, ArcRwSignal<Option<String>>>,
    /// The values of the entries that were left.
    left: BTreeMap<u64, Values>,
    /// The highest number given so far.
    latest: u64,
    /// Whether the browser has gone to this entry, and the user has done nothing since.
    just_arrived: bool,
    /// An address for the entry on show that the browser has yet to be given.
    unwritten: Option<String>,
    rewritten_at: f64,
    /// Those of the entry on show. Every address that the browser is given has them.
    scrolls: Scrolls,
}

impl Entries {
    /// Entries outlast a reload, so numbers start from the time.
    fn next_number(&mut self) -> u64 {
        self.latest = (self.latest + 1).max(js_sys::Date::now() as u64);
        self.latest
    }

    fn move_to(&mut self, number: u64) {
        let mut values = Values::new();
        for (&name, signal) in &self.signals {
            values.insert(name, signal.get_untracked());
        }
        self.left.insert(self.current, values);
        self.current = number;
    }
}

#[derive(Clone, Copy)]
pub struct History {
    entries: StoredValue<Entries>,
}

fn number_in_browser() -> Option<u64> {
    let state = window().history().ok()?.state().ok()?;
    state.as_f64().map(|number| number as u64)
}

/// In a notebook's frame, a fragment alone would be taken for one of the notebook's own address.
pub fn whole_address(fragment: &str) -> String {
    let own = window().location().href().unwrap_or_default();
    format!("{}{fragment}", own.split('#').next().unwrap_or_default())
}

fn replace_in_browser(number: u64, address: Option<&str>) {
    if let Ok(history) = window().history() {
        let _ =
            history.replace_state_with_url(&JsValue::from(number as f64), "", address.map(whole_address).as_deref());
    }
}

impl History {
    pub fn start() -> Self {
        if let Ok(history) = window().history() {
            // The browser would scroll before the view is there.
            let _ = js_sys::Reflect::set(&history, &"scrollRestoration".into(), &"manual".into());
        }
        let history = Self { entries: StoredValue::default() };
        for kind in ["pointerdown", "keydown"] {
            window_event_listener_untyped(kind, move |_| history.entries.write_value().just_arrived = false);
        }
        history
    }

    /// The part of the address after `#`.
    pub fn fragment(self) -> String {
        let unwritten = self.entries.read_value().unwritten.clone();
        unwritten.unwrap_or_else(|| window().location().hash().unwrap_or_default())
    }

    pub fn has_just_arrived(self) -> bool {
        self.entries.read_value().just_arrived
    }

    pub fn value(self, name: &'static str) -> RwSignal<Option<String>> {
        self.entries.write_value().signals.entry(name).or_default().clone().into()
    }

    /// The new entry starts with the values of the one before it.
    pub fn push(self, address: &str) {
        self.write_scrolls();
        self.write_address();
        let mut entries = self.entries.write_value();
        let address = &entries.scrolls.put_in(address);
        entries.just_arrived = false;
        let number = entries.next_number();
        entries.move_to(number);
        if let Ok(history) = window().history() {
            let _ = history.push_state_with_url(&JsValue::from(number as f64), "", Some(&whole_address(address)));
        }
    }

    pub fn replace(self, address: &str) {
        let is_scheduled = self.entries.write_value().unwritten.replace(address.to_owned()).is_some();
        let wait = self.entries.read_value().rewritten_at + REWRITE_GAP_MS - now();
        if wait <= 0.0 {
            self.write_address();
        } else if !is_scheduled {
            Timeout::new(wait as u32, move || self.write_address()).forget();
        }
    }

    pub fn scroll(self, name: &str) -> Option<u32> {
        self.entries.read_value().scrolls.get(name)
    }

    /// The address follows at its next change, or at [`Self::write_scrolls`].
    pub fn set_scroll(self, name: &str, place: u32) {
        self.entries.write_value().scrolls.set(name, place);
    }

    pub fn with_scrolls(self, fragment: &str) -> String {
        self.entries.read_value().scrolls.put_in(fragment)
    }

    pub fn write_scrolls(self) {
        let fragment = self.fragment();
        if self.with_scrolls(&fragment) != Scrolls::parse(&fragment).put_in(&fragment) {
            self.replace(&fragment);
        }
    }

    fn write_address(self) {
        let mut entries = self.entries.write_value();
        if let Some(address) = entries.unwritten.take() {
            replace_in_browser(entries.current, Some(&entries.scrolls.put_in(&address)));
            entries.rewritten_at = now();
        }
    }

    /// Takes up the entry that the browser has gone to.
    pub fn arrive(self) {
        let mut entries = self.entries.write_value();
        entries.unwritten = None;
        entries.scrolls = Scrolls::parse(&window().location().hash().unwrap_or_default());
        entries.just_arrived = true;
        let number = number_in_browser().unwrap_or_else(|| entries.next_number());
        replace_in_browser(number, None);
        entries.move_to(number);
        let mut values = entries.left.remove(&number).unwrap_or_default();
        for (name, signal) in &entries.signals {
            signal.set(values.remove(name).flatten());
        }
    }

    /// Empties the values of the entry on show.
    pub fn forget(self) {
        self.entries.write_value().scrolls = Scrolls::default();
        self.write_scrolls();
        for signal in self.entries.read_value().signals.values() {
            signal.set(None);
        }
    }
}
