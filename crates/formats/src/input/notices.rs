//! What could not be kept as it was: how many, and where.

use std::cell::RefCell;
use std::fmt::Display;
use std::rc::Rc;

const PLACES_SHOWN: usize = 5;

/// Clones share one list, so a lazy reader can keep reporting.
#[derive(Clone, Debug, Default)]
pub struct Notices(Rc<RefCell<Vec<Notice>>>);

#[derive(Debug)]
struct Notice {
    what: &'static str,
    count: usize,
    places: Vec<String>,
}

impl Notices {
    pub fn add(&self, what: &'static str, place: impl Display) {
        let mut notices = self.0.borrow_mut();
        let index = notices.iter().position(|notice| notice.what == what).unwrap_or_else(|| {
            notices.push(Notice { what, count: 0, places: Vec::new() });
            notices.len() - 1
        });
        let notice = &mut notices[index];
        notice.count += 1;
        if notice.count <= PLACES_SHOWN {
            notice.places.push(place.to_string());
        }
    }

    /// One sentence per kind of notice since the last call.
    pub fn take(&self) -> Vec<String> {
        let sentence = |Notice { what, count, mut places }| {
            places.dedup();
            format!("{what}: {count} ({}{})", places.join("; "), if count > PLACES_SHOWN { "; …" } else { "" })
        };
        self.0.take().into_iter().map(sentence).collect()
    }
}
