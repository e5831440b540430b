//! Where things are scrolled to. It is part of the address but not of a `Link`, so scrolling redraws nothing.

use std::collections::BTreeMap;

const PREFIX: &str = "scroll.";

/// By the name of what scrolls. What is at its top is left out.
#[derive(Default)]
pub struct Scrolls(BTreeMap<String, u32>);

impl Scrolls {
    pub fn parse(fragment: &str) -> Self {
        let pairs = form_urlencoded::parse(fragment.trim_start_matches('#').as_bytes());
        let mut scrolls = Self::default();
        for (key, value) in pairs {
            if let Some((name, place)) = Self::read(&key, &value) {
                scrolls.set(name, place);
            }
        }
        scrolls
    }

    /// A name and its place, if the pair is those.
    pub fn read<'a>(key: &'a str, value: &str) -> Option<(&'a str, u32)> {
        let is_plain = |name: &&str| name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
        key.strip_prefix(PREFIX).filter(is_plain).zip(value.parse().ok())
    }

    pub fn get(&self, name: &str) -> Option<u32> {
        self.0.get(name).copied()
    }

    pub fn set(&mut self, name: &str, place: u32) {
        if place == 0 {
            self.0.remove(name);
        } else {
            self.0.insert(name.to_owned(), place);
        }
    }

    /// `fragment`, with these in place of any that it has.
    pub fn put_in(&self, fragment: &str) -> String {
        let others = fragment.trim_start_matches('#').split('&');
        let others = others.filter(|pair| !pair.is_empty() && !pair.starts_with(PREFIX)).map(str::to_owned);
        let own = self.0.iter().map(|(name, place)| format!("{PREFIX}{name}={place}"));
        format!("#{}", others.chain(own).collect::<Vec<_>>().join("&"))
    }
}
