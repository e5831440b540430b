//! What an earlier HARE kept readable in a browser, sealed so that each pile can take its own part.
//!
//! The documents are not at hand when that is done, but their digests are. So each text's marks are sealed under a key
//! from its digest, together with the keys of their topics. Once the readable events are erased, only the text gives it.

use std::collections::{BTreeMap, BTreeSet};

use hare_core::ids::{Digest, Id};
use serde::{Deserialize, Serialize};

use crate::event::{Act, Event};
use crate::migration::OldMarks;
use crate::vault::Key;

/// What one row holds.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bequest {
    /// As JSON, a line each.
    pub events: Vec<String>,
    /// Version 1 files, as they were stored.
    pub old_marks: Vec<String>,
    /// The secrets of the rows that describe the events' topics.
    pub topics: BTreeSet<Digest>,
    /// The name under which the browser's user read.
    pub reviewer: String,
}

/// Of a text, or of a topic's secret.
pub fn key_of(secret: Digest) -> Key {
    Key::derived("earlier marks", secret.bytes())
}

/// A topic with no marks yet is known by the pile that it was taken up with.
pub fn secret_of_pile(pile: Id) -> Digest {
    Digest::of(format!("pile {pile}"))
}

/// Takes the earlier storage a record at a time.
#[derive(Default)]
pub struct Estate {
    by_secret: BTreeMap<Digest, (Bequest, BTreeSet<Id>)>,
    by_topic: BTreeMap<Id, Vec<String>>,
    latest: Option<(u64, Digest)>,
}

impl Estate {
    /// `json` is the event as it was stored.
    pub fn add_event(&mut self, event: &Event, json: String) {
        let secret = match event.act {
            Act::Judge(ref judging) => judging.text,
            Act::KeepApart { text, .. } => text,
            Act::TakeUp(pile) => secret_of_pile(pile),
            _ => return self.by_topic.entry(event.topic).or_default().push(json),
        };
        let (bequest, topics) = self.by_secret.entry(secret).or_default();
        bequest.events.push(json);
        topics.insert(event.topic);
        self.latest = self.latest.max(Some((event.at, secret)));
    }

    pub fn add_old_marks(&mut self, marks: &[OldMarks], json: &str) {
        for text in marks.iter().map(|old| old.content).collect::<BTreeSet<_>>() {
            self.by_secret.entry(text).or_default().0.old_marks.push(json.to_owned());
        }
    }

    /// Each row's secret, and what it holds. `chance` makes the topics' secrets, and must not be guessable.
    pub fn divide(mut self, reviewer: &str, chance: &[u8]) -> Vec<(Digest, Bequest)> {
        let secret_of = |topic: &Id| Digest::of([chance, &topic.0.to_be_bytes()].concat());
        // A topic that met no pile has no key of its own. It goes with what was read last, so that it is not lost.
        let claimed: BTreeSet<Id> = self.by_secret.values().flat_map(|(_, topics)| topics).copied().collect();
        if let Some((_, topics)) = self.latest.and_then(|(_, secret)| self.by_secret.get_mut(&secret)) {
            topics.extend(self.by_topic.keys().filter(|topic| !claimed.contains(topic)));
        }
        let of_topic = |(topic, events)| {
            (secret_of(&topic), Bequest { events, reviewer: reviewer.to_owned(), ..Bequest::default() })
        };
        let of_text = |(secret, (bequest, topics)): (Digest, (Bequest, BTreeSet<Id>))| {
            (secret, Bequest { topics: topics.iter().map(secret_of).collect(), ..bequest })
        };
        self.by_topic.into_iter().map(of_topic).chain(self.by_secret.into_iter().map(of_text)).collect()
    }
}
