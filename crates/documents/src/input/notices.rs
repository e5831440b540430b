//! What could not be kept as it was: how many, and where.

use std::fmt::{self, Display};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use crate::input::remedy::Remedy;

const PLACES_SHOWN: usize = 5;

/// Clones share one list, so a lazy reader can keep reporting.
#[derive(Clone, Debug, Default)]
pub struct Notices(Arc<Mutex<Vec<Notice>>>);

/// All the cases of one kind.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notice {
    /// A plural, such as "empty spans left out".
    pub what: String,
    pub count: usize,
    /// The first few.
    pub places: Vec<String>,
    /// That of the first case.
    pub remedy: Option<Remedy>,
}

impl Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let more = if self.count > PLACES_SHOWN { "; …" } else { "" };
        write!(f, "{}: {} ({}{more})", self.what, self.count, self.places.join("; "))
    }
}

impl Notices {
    pub fn add(&self, what: &'static str, place: impl Display) {
        self.count(what, None, &place);
    }

    pub fn add_with(&self, what: &'static str, remedy: Remedy, place: impl Display) {
        self.count(what, Some(remedy), &place);
    }

    /// One sentence for each kind of notice since they were last taken.
    pub fn take(&self) -> Vec<String> {
        self.take_with_remedies().iter().map(Notice::to_string).collect()
    }

    pub fn take_with_remedies(&self) -> Vec<Notice> {
        std::mem::take(&mut self.list())
    }

    fn count(&self, what: &str, remedy: Option<Remedy>, place: &dyn Display) {
        let mut notices = self.list();
        let index = notices.iter().position(|notice| notice.what == what).unwrap_or(notices.len());
        if index == notices.len() {
            notices.push(Notice { what: what.to_owned(), count: 0, places: Vec::new(), remedy });
        }
        let notice = &mut notices[index];
        notice.count += 1;
        if notice.count <= PLACES_SHOWN {
            notice.places.push(place.to_string());
            notice.places.dedup();
        }
    }

    /// The list is sound even if a reader panicked while it held it.
    fn list(&self) -> MutexGuard<'_, Vec<Notice>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
